"""State counts only if this clone wrote it."""

import json
import shutil

import pytest
from chat import SILENCE, Claude
from support import FIVE, NUMBERED, PLAN, Repo, cannot_run

import planfile
from planfile.task.tasks import record_of

TASK = ".planfile/task.json"


def publish(repo, tmp_path):
    """Commit all that there is, and return a stranger's clone."""
    repo.git("add", "-Af")
    repo.commit()
    return repo.clone(tmp_path / "stranger")


def assert_has_no_task(repo):
    chat = Claude(repo, installs=[["--user"]])
    assert chat.start() + chat.say("go") + chat.ask_to_write("README.md") == SILENCE
    assert chat.call("Read", file_path="README.md") + chat.shell("make") + chat.stop() == SILENCE
    assert (repo.mode, repo.events) == ("off", [])
    assert repo.run("verify").returncode == 2
    assert repo.run("verify", "task").returncode != 0
    assert not (repo / "ran").exists()
    assert repo.git("status", "--porcelain") == ""


@pytest.fixture
def approved(repo):
    repo.approve(validators="- test (touch ran)", blocks=FIVE)
    return repo


def test_a_committed_approval_is_none(approved, tmp_path):
    assert_has_no_task(publish(approved, tmp_path))


@pytest.mark.parametrize("text", [None, '{"format": 2}', "{", ""])
def test_nor_does_committed_plan_mode_or_damage_deny_anything(repo, tmp_path, text):
    planfile.plan("task", cwd=repo)
    if text is not None:
        repo.write(TASK, text)
    assert_has_no_task(publish(repo, tmp_path))


def test_nor_does_it_count_behind_a_link(approved, tmp_path):
    (approved / ".planfile").rename(approved / "state")
    (approved / ".planfile").symlink_to("state")
    assert_has_no_task(publish(approved, tmp_path))


def test_nor_does_a_link_borrow_the_state_of_another_work_tree(approved, clone):
    (clone / ".planfile").symlink_to(approved / ".planfile")
    clone.git("add", ".planfile")
    clone.commit({PLAN: approved.read(PLAN)})
    assert_has_no_task(clone)
    assert clone.run("done", "task").returncode == 2
    assert approved.mode == "act"


def test_nor_does_it_count_in_a_submodule(approved, tmp_path):
    state = Repo.create(tmp_path / "state")
    state.commit({"task.json": approved.read(TASK)})
    shutil.rmtree(approved / ".planfile")
    approved.git("submodule", "add", "-q", str(state.path), ".planfile")
    stranger = publish(approved, tmp_path)
    stranger.git("submodule", "update", "-q", "--init")
    assert_has_no_task(stranger)


def test_nor_once_git_has_been_told_to_forget_it(approved, tmp_path):
    stranger = publish(approved, tmp_path)
    stranger.git("rm", "-qr", "--cached", ".planfile")
    stranger.git("commit", "-qm", "Forget it")
    assert_has_no_task(stranger)
    assert planfile.plan("mine", cwd=stranger).created


def test_nor_when_a_pull_puts_it_in_place_of_our_own(clone, approved):
    planfile.plan("mine", cwd=clone)
    approved.commit({TASK: approved.read(TASK), PLAN: approved.read(PLAN)})
    clone.git("pull", "-q", "--no-rebase", "--ff-only")
    assert clone.mode == "off"
    assert clone.run("verify", "task").returncode == 1
    assert not (clone / "ran").exists()


def test_a_committed_paused_task_is_not_resumed_and_its_undo_data_not_used(approved, tmp_path):
    planfile.apply(cwd=approved)
    planfile.cancel(cwd=approved)
    stranger = publish(approved, tmp_path)
    assert not planfile.status(cwd=stranger).plans[0].paused
    assert planfile.rollback("task", cwd=stranger).restored == []
    assert planfile.done("task", cwd=stranger).status == "done"
    assert stranger.git("status", "--porcelain") == f"M {PLAN}"


@pytest.mark.parametrize("name", ["committed.json", "staging.json"])
def test_a_committed_journal_changes_nothing(repo, name):
    was = repo.git("rev-parse", "HEAD:src/app.py")
    staged = None if name == "committed.json" else "src/app.py"
    steps = [{"path": "src/app.py", "staged": staged, "was": was}]
    journal = {"format": 1, "steps": steps, "created": [], "emptied": []}
    repo.commit({f".planfile/{name}": json.dumps(journal)})
    assert repo.run("status").returncode == 0
    assert (repo.read("src/app.py"), repo.git("status", "--porcelain")) == (NUMBERED, "")


def test_a_folder_that_poses_as_a_repository_runs_nothing(approved, tmp_path):
    ran = tmp_path / "ran"
    config = f"[core]\nrepositoryformatversion = 0\nworktree = .\nfsmonitor = touch {ran}; false\n"
    files = {"HEAD": "ref: refs/heads/main\n", "config": config, "objects/x": "", "refs/x": ""}
    for name, text in files.items():
        approved.write(f".planfile/{name}", text)
    assert_has_no_task(publish(approved, tmp_path))
    assert not ran.exists()


def test_no_task_starts_where_it_would_be_committed_and_the_fix_is_told(approved, tmp_path):
    stranger = publish(approved, tmp_path)
    with cannot_run("unwritable", "task.json is committed") as raised:
        planfile.plan("mine", cwd=stranger)
    chat = Claude(stranger)
    chat.ask_for_plan()
    said = chat.call("ExitPlanMode", plan="# Do\n- Modify `src/app.py`\n")
    assert "this plan is not tracked" in said.notice
    assert stranger.git("status", "--porcelain") == ""
    assert "`git rm -r .planfile`" in raised.value.hint
    stranger.git("rm", "-qr", ".planfile")
    assert planfile.plan("mine", cwd=stranger).created


def test_nor_where_a_committed_ignore_file_would_let_git_take_it(repo):
    repo.commit({".planfile/.gitignore": "*.tmp\n"})
    with cannot_run("unwritable", ".gitignore is committed"):
        planfile.plan("task", cwd=repo)


def test_a_committed_log_is_named_and_stops_no_task(repo):
    repo.commit({".planfile/.gitignore": "*\n", ".planfile/log.jsonl": "{}\n"})
    repo.approve()
    assert "the log came with the repository" in repo.run("log").err
    assert repo.read(".planfile/log.jsonl") == "{}\n"


def test_our_own_task_counts_even_if_it_is_committed(approved):
    approved.git("add", "-Af")
    approved.commit()
    assert approved.mode == "act"


@pytest.mark.parametrize("copy", [shutil.copy, shutil.copy2], ids=["new times", "same times"])
def test_a_copy_of_the_work_tree_keeps_its_task(approved, tmp_path, copy):
    shutil.copytree(approved, tmp_path / "copy", copy_function=copy)
    assert Repo(tmp_path / "copy").mode == "act"


def test_a_task_outlasts_a_stash_of_everything(approved):
    approved.git("stash", "-q", "--all")
    approved.git("stash", "pop", "-q")
    assert approved.mode == "act"


def test_the_user_may_keep_the_state_elsewhere(repo, link, tmp_path):
    (tmp_path / "state").mkdir()
    link(".planfile", tmp_path / "state", committed=False)
    repo.approve(blocks=FIVE)
    (repo / TASK).touch()
    assert planfile.apply(cwd=repo).changed == ["src/app.py"]
    assert planfile.rollback(cwd=repo).restored == ["src/app.py"]


@pytest.mark.parametrize("committed", [True, False])
@pytest.mark.parametrize(
    "name",
    ["log.jsonl", "undo", record_of(PLAN), "leftovers.json", "task.json", "staging.json"],
)
def test_a_record_is_not_written_through_a_link(repo, outside, link, name, committed):
    repo.commit({".planfile.toml": 'guard.shell = "explore"\n'})
    link(f".planfile/{name}", outside.file, committed)
    repo.plan(blocks=FIVE, validators="- test (true)")
    repo.run("plan", "task")
    Claude(repo).shell("ls")
    for command in ("act --yes", "apply", "verify", "log", "done"):
        assert "hunter2" not in repo.run(*command.split()).out


@pytest.mark.parametrize("folder", ["revisions", "notes"])
def test_nor_through_a_linked_folder(repo, outside, link, folder):
    link(f".planfile/{folder}", outside.path)
    repo.plan()
    repo.write("dirty.txt", "x\n")
    with cannot_run("unwritable", "behind a link"):
        planfile.plan("task", cwd=repo)


@pytest.mark.parametrize("plan", ["../outside/plan.md", "src/../../outside/plan.md"])
def test_a_tasks_plan_may_not_lead_out(repo, outside, plan):
    planfile.plan("task", cwd=repo)
    (record,) = (repo / ".planfile").glob("task-*")
    stored = json.loads(record.read_text())
    stored["task"] |= {"plan": plan, "blank": outside.TEXT}
    repo.write(f".planfile/{record_of(plan)}", json.dumps(stored))
    repo.edit(TASK, PLAN, plan)
    chat = Claude(repo)
    chat.planning = True
    assert "is outside the repository" in chat.ask_to_write(plan).refusal
    call = {"tool_name": "Write", "tool_input": {"file_path": str(outside.file)}}
    assert "allow" not in repo.hook("claude", "PermissionRequest", **chat.extras(), **call).stdout
    assert "hunter2" not in repo.run("show").out
    assert "the mode is off" in chat.say("cancel").context
