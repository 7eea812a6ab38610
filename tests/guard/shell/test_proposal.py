"""Which denied commands get a pattern for `guard.allow`, and how narrow it is."""

import pytest

from planfile.guard.shell import missing_patterns, objection

PLACE = {"cwd": "/r", "root": "/r", "plan": "/r/.temp/task/plan.md", "slug": "task"}


def proposed(command, *, explore=True, allow=()):
    return missing_patterns(command, explore=explore, allow=allow, **PLACE)


@pytest.mark.parametrize("explore", [False, True])
@pytest.mark.parametrize(
    ("command", "pattern"),
    [
        ("pytest", "pytest *"),
        ('pytest -k "$name" tests/*.py 2>&1', "pytest *"),
        ("pytest a; pytest b", "pytest *"),
        (".venv/bin/pytest -x", ".venv/bin/pytest *"),
        ("python -m pytest -x", "python -m pytest *"),
        ("python3.12 -W error -m unittest a", "python3.12 -W error -m unittest *"),
        ("python manage.py test shop", "python manage.py test *"),
        ("python tests/test_a.py", "python tests/test_a.py *"),
        ("uv run pytest -q", "uv run pytest *"),
        ("uv run --extra dev python -m pytest", "uv run --extra dev python -m pytest *"),
        ("poetry run mypy src", "poetry run mypy *"),
        ("npm test -- a", "npm test *"),
        ("npm --prefix web run test:unit", "npm --prefix web run test:unit *"),
        ("pnpm --filter web test", "pnpm --filter web test *"),
        ("yarn test:unit a", "yarn test:unit *"),
        ("npx vitest run a", "npx vitest *"),
        ("cargo test a", "cargo test *"),
        ("cargo +nightly test", "cargo +nightly test *"),
        ("go test ./...", "go test *"),
        ("bundle exec rspec a", "bundle exec rspec *"),
        ("bash scripts/run_tests.sh a", "bash scripts/run_tests.sh *"),
        ("make test", "make test"),
        ("make -C lib test V=1", "make -C lib test V=1"),
        ("./gradlew test --tests Cart", "./gradlew test --tests Cart"),
    ],
)
def test_a_test_run_gets_a_narrow_pattern_that_passes_it(command, pattern, explore):
    assert proposed(command, explore=explore) == [pattern]
    assert objection(command, explore=explore, allow=[pattern], **PLACE) is None


@pytest.mark.parametrize(
    "command",
    [
        "rm -rf tests",
        "rm pytest",
        "git commit -m test",
        "pytest > out",
        "pytest | tee out",
        "pytest && rm a",
        "PYTHONPATH=src pytest",
        "pytest 'a",
        "python",
        "python -c pytest",
        "python -m pip install pytest",
        "python scripts/deploy.py",
        "bash scripts/reset-test-db.sh",
        "npm install test",
        "npm run build",
        "pnpm add jest",
        "uv run",
        "uv run --with pytest rm a",
        "uv run --unknown pytest rm a",
        "make",
        "make test deploy",
        "make test $goal",
        "sudo pytest",
        "$folder/pytest",
        "'a b/pytest'",
        "'*/pytest'",
        "'\x1b/pytest'",
        "\ud800/pytest",
        "a" * 300 + "/pytest",
        "planfile act",
    ],
)
def test_no_pattern_where_it_would_not_help_or_is_not_for_tests(command):
    assert proposed(command) == []
    assert proposed(command, explore=False) == []


@pytest.mark.parametrize("command", ["cd a && pytest | tail", "bash -c 'pytest -x'"])
def test_the_rest_of_the_command_must_pass_on_the_list_in_force(command):
    assert proposed(command) == ["pytest *"]
    assert proposed(command, explore=False) == []


def test_a_wrapper_is_part_of_the_pattern_only_where_it_is_not_understood():
    assert proposed("timeout 60 pytest") == ["pytest *"]
    assert proposed("timeout 60 pytest", explore=False) == ["timeout 60 pytest *"]


def test_a_pattern_in_force_is_not_proposed():
    assert proposed("pytest; go test", allow=["pytest *"]) == ["go test *"]
