"""The test runners that `init` finds."""

import os

import pytest

import planfile
from planfile.install.runners import missing_patterns

PYTEST = ["pytest *", "python -m pytest *"]
JEST = '{"scripts": {"test": "jest"}}'


@pytest.mark.parametrize(
    ("files", "patterns"),
    [
        ({}, []),
        ({"pyproject.toml": "[project]", "uv.lock": ""}, []),
        ({"pyproject.toml": "[tool.pytest.ini_options]"}, PYTEST),
        ({"tests/conftest.py": "", ".venv/bin/pytest": ""}, [*PYTEST, ".venv/bin/pytest *"]),
        ({"pytest.ini": "", "uv.lock": ""}, ["uv run pytest *"]),
        ({"pyproject.toml": '[tool.poetry.dependencies]\npytest = "*"'}, ["poetry run pytest *"]),
        ({"package.json": "\ufeff" + JEST}, ["npm test *"]),
        ({"package.json": JEST, "pnpm-lock.yaml": ""}, ["pnpm test *"]),
        ({"package.json": JEST[:-1] + ', "packageManager": "yarn@4.1.0"}'}, ["yarn test *"]),
        ({"package.json": JEST, "bun.lock": ""}, ["bun test *", "bun run test *"]),
        ({"package.json": '{"scripts": {"test": "echo Error: no test specified"}}'}, []),
        ({"Cargo.toml": "", "go.mod": ""}, ["cargo test *", "go test *"]),
        ({"Makefile": "all:\ntest: all\n"}, ["make test"]),
        ({"Makefile": "test := 1\ntest ::= 1\ntests:\n"}, []),
        ({"justfile": "test *args:\n"}, ["just test"]),
        ({"pom.xml": ""}, ["mvn test"]),
        ({"build.gradle.kts": "", "gradlew": ""}, ["./gradlew test"]),
        ({"Shop.sln": ""}, ["dotnet test *"]),
    ],
)
def test_the_runners_of_a_project(repo, files, patterns):
    for name, text in files.items():
        repo.write(name, text)
    assert missing_patterns(repo.path, []) == patterns


@pytest.mark.parametrize(
    ("in_force", "is_missing"),
    [("cargo test *", False), ("cargo *", False), ("cargo test", True), ("cargo test -*", True)],
)
def test_a_pattern_in_force_must_pass_as_much(repo, in_force, is_missing):
    repo.write("Cargo.toml", "")
    assert bool(missing_patterns(repo.path, [in_force])) == is_missing


@pytest.mark.parametrize("name", ["package.json", "pyproject.toml", "Makefile"])
@pytest.mark.parametrize(
    "content",
    [b"{", b"[]", b"\xff\0", b"[" * 100_000, b'{"scripts": 1, "packageManager": []}', b"9" * 5000],
    ids=["cut", "list", "binary", "deep", "types", "number"],
)
def test_a_broken_file_does_not_fail_init(repo, name, content):
    repo.write(name, content)
    assert planfile.init("claude", cwd=repo).ok


def test_what_is_no_file_does_not_fail_init(repo):
    os.mkfifo(repo / "package.json")
    (repo / "Makefile").mkdir()
    (repo / "setup.cfg").symlink_to("setup.cfg")
    assert planfile.init("claude", cwd=repo).ok
