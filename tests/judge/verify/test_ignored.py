"""Files that git ignores and `scope.out` protects."""

import pytest
from chat import SILENCE, Claude

import planfile

IGNORED = ".env*\n*.pem\nsecrets/\n__pycache__/\n*.o\n*.log\nnode_modules/\nlocal/\ndata/*\n"


@pytest.fixture
def repo(repo):
    repo.commit({".gitignore": IGNORED, "config/app.toml": "a = 1\n"})
    for path in (".env", "config/.env", "certs/key.pem", "secrets/db/token", "node_modules/a.pem"):
        repo.write(path, "old\n")
    for path in (".envs/prod", "config/local/key.pem", "data/app.db"):
        repo.write(path, "old\n")
    repo.write("config/fast.o", b"\0old")
    repo.write("config/__pycache__/a.txt", "old\n")
    return repo


def approve(repo, out):
    repo.approve(scope=f"in: [src/]\nout: [{out}]")
    repo.write("src/app.py", "x\n")


def forbidden(repo):
    result = planfile.verify(cwd=repo)
    assert (result.ok, result.unplanned) == (not result.forbidden, [])
    return result.forbidden


@pytest.mark.parametrize(
    ("out", "path"),
    [
        (".env", ".env"),
        (".env*", "config/.env"),
        ("config/", "config/.env"),
        ("*.pem", "certs/key.pem"),
        ("secrets/", "secrets/db/token"),
        (".env*", ".envs/prod"),
        ("config/", "config/local/key.pem"),
        ("*.pem", "config/local/key.pem"),
        ("data/", "data/app.db"),
        ("config/fast.o", "config/fast.o"),
        ("secrets/db/**", "secrets/db/token"),
    ],
)
def test_one_that_is_rewritten_or_deleted_is_forbidden_until_it_is_put_back(repo, out, path):
    approve(repo, out)
    assert forbidden(repo) == []
    old = repo.read(path)
    repo.write(path, "new\n")
    assert forbidden(repo) == [path]
    (repo / path).unlink()
    assert forbidden(repo) == [path]
    repo.write(path, old)
    assert forbidden(repo) == []


def test_a_link_is_protected_with_its_target(repo):
    (repo / ".env").rename(repo / ".env.local")
    (repo / ".env").symlink_to(".env.local")
    approve(repo, ".env")
    repo.write(".env", "new\n")
    assert planfile.verify(cwd=repo).unplanned == [".env.local"]


@pytest.mark.parametrize(("out", "path"), [(".env*", ".env.local"), ("secrets/", "secrets/new")])
def test_so_is_a_new_one_even_after_another_approval(repo, out, path):
    approve(repo, out)
    repo.write(path, "new\n")
    repo.commit()
    planfile.plan(cwd=repo)
    assert planfile.act(yes=True, cwd=repo).ok
    assert forbidden(repo) == [path]


def test_caches_and_packages_are_not_protected_by_chance(repo):
    approve(repo, "config/, *.pem, *.json, .planfile/")
    repo.git("worktree", "add", "-q", "local/tree")
    repo.write("local/tree/package.json", "{}\n")
    repo.write(".cache/.gitignore", "*\n")
    repo.write(".cache/data.json", "{}\n")
    for path in ("config/__pycache__/a.txt", "config/fast.o", "config/a.log", "node_modules/a.pem"):
        repo.write(path, b"\0new")
    assert forbidden(repo) == []


def test_one_in_a_large_folder_is_judged_by_its_time(repo):
    paths = [f"secrets/many/{number}" for number in range(1100)]
    for path in paths:
        repo.write(path, "old\n")
    approve(repo, "secrets/")
    assert forbidden(repo) == []
    for path in paths:
        repo.write(path, "new\n")
    assert forbidden(repo) == sorted(paths)


@pytest.mark.parametrize(("out", "path"), [(".env", ".env"), ("config/", "config/new.log")])
def test_the_hook_warns_of_the_edit_and_the_summary_has_it(repo, out, path):
    approve(repo, out)
    chat = Claude(repo)
    assert chat.write("certs/key.pem") == SILENCE
    assert f"`{path}` is excluded by the plan's scope" in chat.write(path).notice
    assert f"forbidden: `{path}`" in chat.stop().notice
    assert forbidden(repo) == [path]


@pytest.mark.parametrize("path", [".env", ".env.new"])
@pytest.mark.parametrize("is_own", [False, True])
def test_an_edit_during_a_pause_is_not_the_tasks_unless_it_had_begun_there(repo, is_own, path):
    approve(repo, ".env*")
    if is_own:
        repo.write(path, "mine\n")
    for text in ("new\n", "newer\n"):
        planfile.cancel(cwd=repo)
        repo.write(path, text)
        assert planfile.act("task", yes=True, cwd=repo).ok
        assert forbidden(repo) == [path] * is_own
