"""The hooks, installed and run by the real pre-commit from real git commands."""

import os
import shutil
import subprocess

import pytest
import yaml
from support import BIN, FIVE, PLAN, PROJECT, Repo

pytestmark = pytest.mark.installs
SOURCES = ("src", "templates", "pyproject.toml", "README.md", ".pre-commit-hooks.yaml")
STAGES = ("pre-commit", "commit-msg", "post-checkout", "pre-push")


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    """Holds the hooks' repository and pre-commit's environment for it, so that it is built once."""
    return tmp_path_factory.mktemp("pre-commit")


@pytest.fixture
def hooked(repo, cache, monkeypatch):
    source = Repo(cache / "planfile")
    if not source.path.exists():
        Repo.create(source.path)
        for name in SOURCES:
            copy = shutil.copytree if (PROJECT / name).is_dir() else shutil.copy
            copy(PROJECT / name, source / name)
        source.git("add", ".")
        source.commit()
    hooks = [{"id": "planfile-check"}, {"id": "planfile-stale"}]
    settings = {"repos": [{"repo": str(source.path), "rev": source.head, "hooks": hooks}]}
    repo.commit({".pre-commit-config.yaml": yaml.safe_dump(settings)})
    monkeypatch.setenv("PRE_COMMIT_HOME", str(cache / "home"))
    paths = [path for path in os.get_exec_path() if path != str(BIN)]
    monkeypatch.setenv("PATH", os.pathsep.join(paths))
    types = [f"--hook-type={stage}" for stage in STAGES]
    subprocess.run([BIN / "pre-commit", "install", "--install-hooks", *types], cwd=repo, check=True)
    return repo


def git(repo, *args):
    done = subprocess.run(["git", *args], cwd=repo, capture_output=True, text=True)
    return done.returncode, done.stdout + done.stderr


def commit(repo):
    repo.git("add", ".")
    return git(repo, "commit", "-m", "Change things")


def test_a_valid_plan_is_committed_and_judged_once(hooked):
    hooked.plan()
    status, output = commit(hooked)
    assert (status, output.count("planfile stale"), output.count("Passed")) == (0, 1, 2)


def test_an_invalid_plan_is_not(hooked):
    hooked.plan(risks="- bare")
    status, output = commit(hooked)
    assert (status, f"{PLAN}:20:3: error PF304" in output) == (1, True)


def test_a_change_that_conflicts_with_an_open_plan_is_not(hooked):
    hooked.commit_plan(blocks=FIVE)
    hooked.write("src/app.py", "rewritten\n")
    status, output = commit(hooked)
    assert (status, "advice: replan" in output) == (1, True)


def test_a_plan_with_its_record_is_committed_with_the_work(hooked):
    hooked.approve()
    hooked.write("src/app.py", "x\n")
    hooked.json("done")
    assert commit(hooked)[0] == 0


def test_a_checkout_judges_no_plan(hooked):
    hooked.plan(blocks=FIVE)
    hooked.write("src/app.py", "rewritten\n")
    status, output = git(hooked, "switch", "-c", "topic")
    assert (status, "planfile stale" in output) == (0, False)
