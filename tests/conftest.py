import os
import time
from contextlib import suppress
from functools import lru_cache

import pytest
from hypothesis import HealthCheck, settings
from support import BIN, NUMBERED, Repo

from planfile import hosts

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption(
        "--update-goldens",
        action="store_true",
        help="Rewrite the expected files; then read the diff.",
    )
    parser.addoption(
        "--cases", type=int, default=500, help="How many files to hold against the oracle."
    )
    parser.addoption(
        "--processes", action="store_true", help="Start a process for each command and event."
    )


def pytest_configure(config):
    Repo.in_process = not config.getoption("--processes")


@pytest.fixture(autouse=True)
def sealed(tmp_path_factory, monkeypatch):
    """No test sees the user's home, git settings or agent."""
    for name in list(os.environ):
        if name.startswith(("GIT_", "XDG_", *map(str.upper, hosts.NAMES))):
            monkeypatch.delenv(name)
    home = tmp_path_factory.mktemp("home")
    (home / ".gitconfig").write_text(
        '[user]\nname = tester\nemail = t@example.com\n[protocol "file"]\nallow = always\n'
    )
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("PATH", f"{BIN}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.setattr(os, "fsync", lambda descriptor: None)  # No test cuts the power.


@pytest.fixture(scope="session")
def prepared(tmp_path_factory):
    @lru_cache(maxsize=1)
    def made_in(second):
        made = Repo.create(tmp_path_factory.mktemp("prepared") / "repo")
        for sample in made.path.glob(".git/hooks/*.sample"):
            sample.unlink()
        files = {"src/app.py": NUMBERED, "src/util.py": "helper = 1\n", "README.md": "# app\n"}
        made.commit(files, "Start")
        return made

    return made_in


@pytest.fixture
def repo(prepared, tmp_path):
    """A repository whose one commit was made just now. The tests of one second get copies."""
    return prepared(int(time.time())).copy(tmp_path / "repo")


@pytest.fixture
def clone(repo, tmp_path):
    """A clone of `repo`, from which it can pull other people's commits."""
    return repo.clone(tmp_path / "clone")


@pytest.fixture
def branch(repo):
    """`repo`, on a new branch `topic` off `main`."""
    repo.git("switch", "-qc", "topic")
    return repo


@pytest.fixture
def written(chat, repo):
    """The test's `chat`, with a plan written in its task."""
    chat.skill("implement task")
    repo.plan()
    return chat


@pytest.fixture
def ignoring_case(repo, monkeypatch):
    """Within this process, `repo` is on a disk that ignores letter case."""
    listdir = os.listdir

    def spelt(path):
        if not str(path).startswith(f"{repo.path}/"):
            return path
        folder, name = os.path.split(path)
        folder = spelt(folder)
        with suppress(OSError):
            name = {each.lower(): each for each in listdir(folder)}.get(name.lower(), name)
        return os.path.join(folder, name)

    def folding(function):
        return lambda path, *args, **options: function(spelt(path), *args, **options)

    for name in ("stat", "lstat", "access", "listdir", "scandir"):
        monkeypatch.setattr(os, name, folding(getattr(os, name)))
    monkeypatch.setattr("builtins.open", folding(open))


@pytest.fixture
def golden(request):
    def compare(path, actual):
        if request.config.getoption("--update-goldens"):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(actual)
        assert actual == path.read_text()

    return compare
