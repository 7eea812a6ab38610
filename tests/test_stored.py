"""What an earlier release stored still opens.

Each folder of `stored/` is a work tree as planfile wrote it in that format. Add a folder for a new
format, and never edit one.

- `format-1` has a task in act mode, just after `apply`.
- `format-1-hosted` has a task from Claude Code's plan mode, a paused task with undo data, a
  revision, a log, and hooks for two hosts.
- `format-2` has a paused task with undo data, and the tasks of two conversations that have ended:
  one at work, and one whose offer is still among its notes.

In the last two, a name that starts with a dot has `dot` in front of it.
"""

import json
import os
import shutil
import subprocess
from contextlib import suppress
from itertools import count
from pathlib import Path

import pytest
from chat import Claude
from support import BIN, Repo

import planfile
from planfile.base.store import Store
from planfile.task.migration import migrate

STORED = Path(__file__).parent / "stored"
NOTES = ".temp/claude/add-notes/plan.md"


@pytest.fixture
def start(tmp_path):
    repo = Repo.create(tmp_path / "repo")
    repo.commit({"app.txt": "old\n", "draft.txt": "one\n"}, "Start", date="2026-01-01T00:00:00Z")
    return repo


@pytest.fixture
def repo(start):
    shutil.copytree(STORED / "format-1/tree", start, dirs_exist_ok=True)
    shutil.copytree(STORED / "format-1/state", start / ".planfile")
    start.write(".planfile/.gitignore", "*\n")
    return start


@pytest.fixture
def hosted(start):
    return unpack(STORED / "format-1-hosted", start)


def unpack(stored, start):
    for file in filter(Path.is_file, stored.rglob("*")):
        name = f"/{file.relative_to(stored)}".replace("/dot.", "/.")
        start.write(name[1:], file.read_bytes())
    return start


def test_a_stored_task_goes_on(repo):
    assert repo.mode == "act"
    assert planfile.check(strict=True, cwd=repo).ok
    assert repo.verdict().advice == "proceed"
    assert repo.events == ["plan", "replan", "gate", "apply"]
    verified = planfile.verify(cwd=repo)
    assert (verified.ok, verified.done) == (True, ["app.txt", "new/file.txt"])
    planfile.rollback(cwd=repo)
    assert (repo.read("app.txt"), repo.read("draft.txt")) == ("old\n", "two\n")
    assert not (repo / "new").exists()


def test_a_stored_task_can_be_paused_and_resumed(repo):
    path = planfile.cancel(cwd=repo).path
    repo.write("hotfix.txt", "x\n")
    assert planfile.act(path, yes=True, if_stale="proceed", cwd=repo).ok
    verified = planfile.verify(cwd=repo)
    assert (verified.ok, verified.done) == (True, ["app.txt", "new/file.txt"])
    assert planfile.apply(cwd=repo).changed == []
    planfile.rollback(cwd=repo)
    assert repo.read("app.txt") == "old\n"


def test_a_stored_task_from_plan_mode_is_watched_and_closes_itself(hosted):
    assert planfile.status(cwd=hosted).active_path == NOTES
    chat = Claude(hosted)
    chat.session = "stored"
    assert "`stray.txt` is not in the approved plan" in chat.ask_to_write("stray.txt").notice
    chat.write("notes.txt")
    assert "changed as planned: `draft.txt`, `notes.txt`." in chat.stop().notice
    assert (hosted.mode, planfile.show(NOTES, cwd=hosted).status) == ("off", "done")


def test_a_stored_paused_task_resumes_with_its_undo_data_revision_and_log(hosted):
    before = ["plan", "replan", "gate", "apply", "verify", "cancel", "plan", "gate"]
    assert hosted.events == before
    revision = hosted.read(".planfile/revisions/renew/1.md")
    assert planfile.plan("renew", cwd=hosted).revision == ".planfile/revisions/renew/2.md"
    assert hosted.read(".planfile/revisions/renew/1.md") == revision
    assert planfile.act(yes=True, cwd=hosted).ok
    verified = planfile.verify(cwd=hosted)
    assert (verified.ok, verified.done, verified.during_pause) == (True, ["app.txt"], ["draft.txt"])
    assert planfile.rollback(cwd=hosted).restored == ["app.txt"]
    assert (hosted.read("app.txt"), hosted.events[: len(before)]) == ("old\n", before)


@pytest.mark.parametrize("settings", [".claude/settings.json", ".codex/hooks.json"])
def test_a_stored_hook_line_still_guards(hosted, settings):
    planfile.plan("renew", cwd=hosted)
    line = json.loads(hosted.read(settings))["hooks"]["PreToolUse"][0]["hooks"][0]["command"]
    call = json.dumps({"tool_name": "Bash", "tool_input": {"command": "rm app.txt"}})
    env = os.environ | {"PATH": f"{BIN}:{os.environ['PATH']}"}
    options = {"cwd": hosted, "env": env, "input": call, "capture_output": True, "text": True}
    done = subprocess.run(["sh", "-c", line], **options)
    assert done.returncode == 2
    assert "denied in plan mode" in done.stderr


def test_the_tasks_of_several_conversations_go_on(start):
    repo = unpack(STORED / "format-2", start)
    status = planfile.status(cwd=repo)
    assert [(task.slug, task.state) for task in status.tasks] == [
        ("add-notes", "working"),
        ("more", "offered"),
    ]
    assert [plan.slug for plan in status.plans if plan.paused] == ["renew"]
    assert planfile.rollback("renew", cwd=repo).restored == ["app.txt"]
    assert planfile.verify(NOTES, cwd=repo).done == ["draft.txt"]
    assert "denied in plan mode" in Claude(repo).write("more.txt").refusal


def state(repo):
    """All that the library tells of the tasks, and the files that hold it."""
    status = planfile.status(cwd=repo)
    paths = [plan.path for plan in status.plans]
    results = [planfile.verify(path, run=False, until="HEAD", cwd=repo) for path in paths]
    names = sorted(str(file.relative_to(repo)) for file in (repo / ".planfile").rglob("*.json"))
    undone = [planfile.rollback(path, cwd=repo).restored for path in paths]
    tasks = [task.model_dump(exclude={"tree"}) for task in status.tasks]
    return tasks, [plan.paused for plan in status.plans], results, names, undone


@pytest.mark.parametrize("stored", ["repo", "hosted"])
def test_the_migration_may_be_interrupted_at_any_point(request, stored, tmp_path, monkeypatch):
    original = request.getfixturevalue(stored)
    expected = state(original.copy(tmp_path / "whole"))
    assert not [name for name in expected[3] if "undo.json" in name or "paused" in name]
    for survivors in count():
        copy = original.copy(tmp_path / str(survivors))
        budget = iter(range(survivors))

        def mortal(function, budget=budget):
            def call(*arguments):
                if next(budget, None) is None:
                    raise KeyboardInterrupt
                return function(*arguments)

            return call

        with monkeypatch.context() as patch, suppress(KeyboardInterrupt):
            for name in ("replace", "unlink", "write"):
                patch.setattr(os, name, mortal(getattr(os, name)))
            migrate(Store(str(copy.path)))
            break
        (copy / ".planfile/lock").unlink(missing_ok=True)  # A killed process lets go of it.
        assert state(copy) == expected
    assert survivors > 4


def test_it_runs_once(hosted):
    def times():
        return {file: file.stat().st_ino for file in (hosted / ".planfile").rglob("*.json")}

    planfile.status(cwd=hosted)
    assert json.loads(hosted.read(".planfile/task.json"))["format"] == 2
    before = times()
    planfile.status(cwd=hosted)
    assert times() == before
