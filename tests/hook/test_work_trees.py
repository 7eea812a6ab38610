"""A task follows its conversation into a work tree, and tasks know of each other."""

import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest
from chat import SILENCE, Claude, Codex, only
from support import PLAN, Repo

import planfile

TEXT = """# Add tax

## Files to change
- `src/app.py`
- `src/tax.py` (new)

## Done when
- `src/app.py` has `tax`
- `src/tax.py` has `RATE`
"""
SAVED = ".temp/claude/add-tax/plan.md"


@pytest.fixture
def chat_in(repo):
    def start(tree=repo, text=TEXT):
        chat = Claude(tree)
        chat.plan_and_approve(text)
        return chat

    return start


def enter(chat, repo):
    assert not chat.call("EnterWorktree").refusal
    tree = repo.add_tree(repo / ".claude/worktrees/side")
    chat.go_to(tree)
    return tree, chat.send("PostToolUse", tool_name="EnterWorktree")


def do_the_work(chat):
    return chat.write("src/app.py", "tax = 1\n") + chat.write("src/tax.py", "RATE = 1\n")


def commit_all(tree):
    tree.git("add", "-A")
    tree.commit()


def test_the_work_is_done_in_the_tree_that_was_entered(chat_in, repo):
    chat = chat_in()
    tree, _ = enter(chat, repo)
    assert do_the_work(chat) == SILENCE
    assert planfile.verify(cwd=tree).ok
    assert chat.stop().notice == "planfile: 2 of 2 met.\nThe task is closed."
    assert planfile.show(SAVED, cwd=repo).status == "done"
    assert repo.git("status", "--porcelain", "--", ":!.claude") == ""


def test_an_unplanned_edit_there_has_its_own_path(chat_in, repo):
    chat = chat_in()
    enter(chat, repo)
    assert chat.write("README.md").notice == "planfile: `README.md` is not in the approved plan."


@only(Codex)
def test_it_follows_a_write_where_the_conversation_cannot_move(chat, repo, tmp_path):
    chat.plan_and_approve(TEXT)
    tree = repo.add_tree(tmp_path / "side")
    assert str(tree.path) in chat.write(tree / "src/app.py", "tax = 1\n").context
    assert chat.write(tree / "src/tax.py", "RATE = 1\n") == SILENCE
    assert repo.run("verify", CODEX_THREAD_ID=chat.session).returncode == 0
    assert "The task is closed." in chat.stop().notice


def test_a_background_session_writes_its_plan_in_its_tree(repo):
    chat = Claude(repo)
    chat.skill("implement task")
    tree, said = enter(chat, repo)
    assert str(tree / PLAN) in said.context and not (repo / PLAN).exists()
    assert not chat.ask_to_write(PLAN).refusal
    assert (
        chat.ask_to_write("src/app.py").refusal and chat.ask_to_write(repo / "src/app.py").refusal
    )
    tree.plan()
    chat.stop()
    assert "approved" in chat.say("go").notice
    assert (tree.mode, repo.read(PLAN)) == ("act", tree.read(PLAN))


def test_a_write_to_another_checkout_is_told_once(chat_in, repo, tmp_path):
    tree = repo.add_tree(tmp_path / "side")
    chat = chat_in(tree)
    assert f"the task's work is in `{tree.path}`" in chat.write(repo / "src/app.py").notice
    assert chat.write(repo / "src/tax.py") == SILENCE
    assert (tree.mode, repo.mode) == ("act", "off")


def test_the_plan_and_the_log_outlive_the_tree(chat_in, repo, tmp_path):
    tree = repo.add_tree(tmp_path / "side")
    chat = chat_in(tree)
    do_the_work(chat)
    chat.stop()
    commit_all(tree)
    repo.git("merge", "-q", "side")
    repo.git("worktree", "remove", str(tree.path))
    assert planfile.show("add-tax", cwd=repo).status == "done"
    assert repo.events == ["plan", "gate", "verify", "done"]
    assert repo.git("status", "--porcelain") == ""


def test_so_they_do_in_a_bare_repository(chat_in, repo, tmp_path):
    repo.git("clone", "-q", "--bare", ".", str(tmp_path / "bare.git"))
    bare = Repo(tmp_path / "bare.git")
    first, second = bare.add_tree(tmp_path / "a", "a"), bare.add_tree(tmp_path / "b", "b")
    chat_in(first)
    assert [task.branch for task in planfile.status(cwd=second).tasks] == ["a"]
    bare.git("worktree", "remove", "--force", str(first.path))
    assert [plan.slug for plan in planfile.status(cwd=second).plans] == ["add-tax"]
    assert second.events == ["plan", "gate"]


def test_a_copy_never_replaces_another_plan_or_an_edit(repo, tmp_path):
    repo.plan(approach="The main tree's own.")
    tree = repo.add_tree(tmp_path / "side")
    tree.approve(approach="The other one.")
    copy = ".temp/side/task/plan.md"
    assert "main tree's own" in repo.read(PLAN) and "The other one" in repo.read(copy)
    repo.write(copy, "# My notes\n")
    planfile.done(cwd=tree)
    assert repo.read(copy) == "# My notes\n"


def test_the_plan_that_stays_behind_is_in_the_way_of_no_merge(repo):
    chat = Claude(repo)
    chat.skill("implement task")
    repo.plan()
    chat.stop()
    chat.say("go")
    tree, _ = enter(chat, repo)
    chat.write("src/app.py")
    assert planfile.verify("task", cwd=repo).done == ["src/app.py"]
    planfile.done("task", cwd=repo)
    commit_all(tree)
    repo.git("merge", "-q", "side")
    assert (repo.git("ls-files", ".temp"), tree.mode) == (PLAN, "off")


def test_the_task_comes_back_once_its_work_is_merged(chat_in, repo):
    chat = chat_in()
    tree, _ = enter(chat, repo)
    do_the_work(chat)
    commit_all(tree)
    chat.go_to(repo)
    chat.shell("git merge side")
    assert tree.mode == "act"
    repo.commit({"README.md": "Other work.\n"})
    repo.git("merge", "-q", "--no-edit", "side")
    chat.shell("git worktree remove .claude/worktrees/side")
    repo.git("worktree", "remove", str(tree.path))
    assert chat.stop().notice == "planfile: 2 of 2 met.\nThe task is closed."


@pytest.mark.parametrize("fate", ["deleted", "moved", "moved by git"])
def test_a_tree_that_has_gone_breaks_nothing(chat_in, repo, tmp_path, fate):
    chat = chat_in()
    tree, _ = enter(chat, repo)
    chat.write("src/app.py", "tax = 1\n")
    moved = Repo(tmp_path / "moved")
    if fate == "moved by git":
        repo.git("worktree", "move", str(tree.path), str(moved.path))
    else:
        shutil.move(tree, moved)
    if fate == "deleted":
        shutil.rmtree(moved)
    else:
        assert planfile.verify(cwd=moved).missing == ["src/tax.py"]
    chat.go_to(repo)
    assert not (chat.say("Hello.") + chat.shell("ls")).refusal
    assert planfile.status(cwd=repo).plans[0].status == "open"


@pytest.mark.parametrize("is_whole", [True, False])
def test_a_task_outlives_its_tree_if_its_work_was_merged(chat_in, repo, is_whole):
    chat = chat_in()
    tree, _ = enter(chat, repo)
    chat.write("src/app.py", "tax = 1\n")
    if is_whole:
        chat.write("src/tax.py", "RATE = 1\n")
    commit_all(tree)
    repo.git("merge", "-q", "side")
    repo.git("worktree", "remove", str(tree.path))
    chat.go_to(repo)
    said = chat.stop()
    assert "The task is closed." in said.notice if is_whole else "`RATE`" in said.refusal


def test_a_look_at_another_tree_moves_nothing(chat_in, repo, tmp_path):
    tree = repo.add_tree(tmp_path / "side")
    chat = chat_in(tree)
    chat.go_to(repo)
    assert chat.shell("git log") == SILENCE
    assert (tree.mode, repo.mode) == ("act", "off")


def test_work_that_stays_behind_is_named(chat_in, repo):
    chat = chat_in()
    chat.write("src/app.py", "tax = 1\n")
    enter(chat, repo)
    assert "its work on `src/app.py` is still only in" in chat.write("src/tax.py").notice


def test_a_tree_on_other_code_gets_the_stale_question(chat_in, repo, tmp_path):
    repo.git("branch", "old")
    repo.commit({"src/app.py": "new = 1\n"})
    chat = chat_in()
    repo.git("worktree", "add", "-q", str(tmp_path / "old"), "old")
    chat.go_to(Repo(tmp_path / "old"))
    assert "the plan is stale" in chat.send("PostToolUse", tool_name="EnterWorktree").notice


def test_a_copy_that_was_committed_is_left_alone(repo, tmp_path):
    tree = repo.add_tree(tmp_path / "side")
    tree.approve()
    commit_all(tree)
    repo.git("merge", "-q", "side")
    planfile.done(cwd=tree)
    assert repo.git("status", "--porcelain") == ""


def test_trees_may_share_the_plans_folder(chat_in, repo, tmp_path):
    (tmp_path / "plans").mkdir()
    (repo / ".temp").symlink_to(tmp_path / "plans")
    first = repo.add_tree(tmp_path / "a", "a")
    (first / ".temp").symlink_to(tmp_path / "plans")
    chat = chat_in(first)
    chat.go_to(repo)
    chat.write("src/app.py")
    assert (repo.mode, list((tmp_path / "plans").rglob("plan.md"))) == (
        "act",
        [tmp_path / "plans/claude/add-tax/plan.md"],
    )


def test_two_plans_that_wait_together_are_named_at_the_second_approval(repo, tmp_path):
    chats = [Claude(repo), Claude(repo.add_tree(tmp_path / "side"))]
    for chat in chats:
        chat.ask_for_plan()
        chat.present(TEXT)
    assert ["overlap" in chat.approve().notice for chat in chats] == [False, True]


def test_parallel_calls_do_not_escape_plan_mode_while_it_moves(repo):
    chat = Claude(repo)
    chat.skill("implement task")
    chat.go_to(repo.add_tree(repo / ".claude/worktrees/side"))
    chat.in_process = False
    with ThreadPoolExecutor(6) as threads:
        assert all(said.refusal for said in threads.map(chat.ask_to_write, ["src/app.py"] * 6))


def test_a_subagents_branch_is_the_tasks_own_work(chat_in, repo):
    chat = chat_in()
    tree = repo.add_tree(repo / ".claude/worktrees/agent")
    for path, text in (("src/app.py", "tax = 1\n"), ("src/tax.py", "RATE = 1\n")):
        call = {"tool_name": "Write", "tool_input": {"file_path": str(tree / path)}}
        assert chat.send("PreToolUse", cwd=str(tree.path), agent_id="a", **call) == SILENCE
        tree.write(path, text)
    commit_all(tree)
    repo.git("merge", "-q", "side")
    verdict = repo.verdict()
    assert (verdict.work, verdict.advice) == ("landed", "proceed")
    assert "The task is closed." in chat.stop().notice


def test_so_it_is_when_the_task_moves_to_that_branch(chat_in, repo):
    chat = chat_in()
    tree = repo.add_tree(repo / ".claude/worktrees/agent")
    call = {"tool_name": "Write", "tool_input": {"file_path": str(tree / "src/app.py")}}
    chat.send("PreToolUse", cwd=str(tree.path), agent_id="a", **call)
    tree.write("src/app.py", "tax = 1\n")
    commit_all(tree)
    chat.go_to(tree)
    chat.write("src/tax.py", "RATE = 1\n")
    assert chat.stop().notice == "planfile: 2 of 2 met.\nThe task is closed."


@only(Claude)
def test_what_was_not_the_tasks_work_stays_so_in_another_tree(chat, chat_in, repo, tmp_path):
    chat.plan_and_approve(TEXT)
    chat.write("src/app.py", "tax = 1\n")
    chat.stop()
    chat.end()
    repo.commit()
    other = repo.add_tree(tmp_path / "other", "other")
    beside = chat_in(other, "# Notes\n\n## Files to change\n- `notes.txt` (new)\n")
    beside.write("notes.txt", "Notes.\n")
    assert "closed" in beside.stop().notice
    commit_all(other)
    repo.git("merge", "-q", "other")
    repo.write("by_hand.txt", "A fix.\n")
    repo.commit()
    later = Claude(repo)
    later.start()
    later.say("continue the plan")
    enter(later, repo)
    later.write("src/tax.py", "RATE = 1\n")
    assert later.stop().notice == "planfile: 2 of 2 met.\nThe task is closed."


@pytest.mark.parametrize("has_the_work", [True, False])
def test_an_edit_in_a_new_tree_takes_up_the_task_whose_work_is_there(chat_in, repo, has_the_work):
    chat = chat_in()
    chat.write("src/app.py", "tax = 1\n")
    chat.give_up()
    chat.end()
    if has_the_work:
        repo.commit()
    later = Claude(repo)
    later.start()
    enter(later, repo)
    assert bool(later.write("src/tax.py", "RATE = 1\n").notice) == has_the_work
    assert ("The task is closed." in later.stop().notice) == has_the_work


def test_status_judges_a_copy_by_the_work_in_its_tree(chat_in, repo, tmp_path):
    do_the_work(chat_in(repo.add_tree(tmp_path / "side")))
    assert [plan.work for plan in planfile.status(cwd=repo).plans] == ["landed"]


def test_another_trees_task_is_named_before_approval(chat, chat_in, repo, tmp_path):
    tree = repo.add_tree(tmp_path / "side")
    chat_in(tree)
    chat.ask_for_plan()
    notice = chat.present("# Trim\n\n## Files to change\n- `src/app.py`\n- `README.md`\n").notice
    assert "overlap: the open task `add-tax`, on `side`, also changes `src/app.py`\n" in notice
    assert "add-tax" not in chat.approve().notice + chat.write("src/app.py").notice


def test_a_terminal_sees_every_trees_tasks(chat_in, repo, tmp_path):
    chat_in(repo.add_tree(tmp_path / "side"))
    assert f"in {tmp_path}/side on side" in repo.run("status").out
    assert "Other work trees have one" in repo.run("verify").err
    repo.plan()
    assert "the open task add-tax, on side, also changes src/app.py" in repo.run("act", "task").out


def test_a_conversation_in_a_new_tree_takes_up_a_plan_by_name(chat_in, repo, tmp_path):
    chat_in().end()
    chat = Claude(repo.add_tree(tmp_path / "side"))
    assert "`add-tax` (0 of 2 met)" in chat.start().notice
    assert SAVED in chat.say("Implement add-tax.").context
    do_the_work(chat)
    assert "The task is closed." in chat.stop().notice


def test_another_windows_task_does_not_hold_in_a_tree(chat_in, repo):
    chat_in()
    other = Claude(repo)
    enter(other, repo)
    assert other.write("src/app.py") + other.write("README.md") + other.stop() == SILENCE
    assert repo.mode == "act"


def test_a_planned_file_may_lie_in_a_submodule(chat_in, repo, tmp_path):
    inner = Repo.create(tmp_path / "inner")
    inner.commit({"src/app.py": "def total():\n    return 1\n"})
    repo.git("submodule", "add", "-q", str(inner.path), "lib")
    repo.commit()
    text = "# Fix\n\n## Files to change\n- `lib/src/app.py`: add tests\n\n## Done when\n"
    chat = chat_in(text=f"{text}- `total` in `lib/src/app.py` changes\n")
    assert chat.write("lib/src/app.py", "def total():\n    return 2\n") == SILENCE
    assert "lib/src/app.py" in planfile.verify(cwd=repo).done
    assert chat.stop().notice == "planfile: 1 of 1 met.\nThe task is closed."


def test_the_hosts_own_copy_of_the_plan_is_not_work(repo):
    chat = Claude(repo)
    chat.plan_file = repo / "plans/quiet-otter.md"
    chat.plan_and_approve(TEXT)
    assert do_the_work(chat) + chat.write(chat.plan_file, f"{TEXT}\nAll done.\n") == SILENCE
    assert "The task is closed." in chat.stop().notice
