"""Claude Code's ways into a work tree, and a plan that is taken up on another day."""

import time

from .hosts import Claude
from .model import Call, FromRequest
from .terminal import TIMEOUT
from .test_modes import BODY, STALE, is_edited, only, write_plan
from .test_modes import PLAN as SKILLS_PLAN
from .test_own_plan_mode import CLOSED, PLAN, propose, saved, wait_in_view
from .test_resuming import QUESTION, TWO_FILES

pytestmark = only(Claude)

TREE = ".claude/worktrees/side"
ENTER = Call("EnterWorktree", {"name": "side"})


def test_a_task_enters_a_work_tree_and_closes_there(host):
    cart = f"{TREE}/cart.py"
    with host.window() as window:
        propose(host, window)
        window.approve(ENTER, host.read(cart), host.edit(cart, "100", "90"))
        window.wait_for(CLOSED)
        assert "not in the approved plan" not in window.screen + window.model.heard
    assert ((host.repo / cart).read_text(), is_edited(host)) == ("total = 90\n", False)
    assert host.planfile("show", str(saved(host)))["status"] == "done"


def test_a_plan_that_overlaps_another_trees_is_told_before_approval(host):
    with (
        host.window(flags=["--worktree", "side"]) as first,
        host.window(flags=["--worktree", "other"]) as second,
    ):
        propose(host, first)
        first.approve(QUESTION)
        propose(host, second, plan=PLAN.replace("Add coupons", "Add tax"))
        wait_in_view(second, "task `add-coupons`, on `worktree-side`, also changes `cart.py`")
        second.approve(QUESTION)
    branches = {task["slug"]: task["branch"] for task in host.planfile("status")["tasks"]}
    assert branches == {"add-coupons": "worktree-side", "add-tax": "worktree-other"}


def test_a_background_session_writes_its_plan_in_its_tree(host):
    read, write = write_plan(host)
    plan = host.repo / TREE / SKILLS_PLAN
    writing = host.read(plan), host.write(plan, write.arguments["content"])
    steps = read, write, ENTER, *writing, host.write(f"{TREE}/notes.txt", "x\n"), "Shall I proceed?"
    with host.background("/planfile-implement add coupons", *steps) as model:
        deadline = time.monotonic() + TIMEOUT
        while [task["state"] for task in host.planfile("status")["tasks"]] != ["offered"]:
            assert time.monotonic() < deadline, model.results
    assert "EnterWorktree" in model.results  # It refuses any write until then.
    assert plan.read_text().endswith(BODY)
    assert "denied in plan mode" in model.results and not (host.repo / TREE / "notes.txt").exists()


def test_a_subagents_merged_branch_is_the_tasks_own_work(host):
    def with_its_tree(make):
        return FromRequest(lambda _: make(next(host.repo.glob(".claude/worktrees/*"))))

    steps = [
        Call("Agent", {"description": "Help", "prompt": "Do it.", "isolation": "worktree"}),
        with_its_tree(lambda tree: host.write(tree / "coupons.py", "WELCOME = 10\n")),
        host.shell("echo 'total = 90' > cart.py && git add . && git commit --message=Subtract"),
        "It is committed.",
        with_its_tree(lambda tree: host.shell(f"git merge worktree-{tree.name}")),
    ]
    # In the background, it would race its parent for the steps.
    with host.window(env={"CLAUDE_CODE_DISABLE_BACKGROUND_TASKS": "1"}) as window:
        propose(host, window, plan=TWO_FILES)
        window.approve(*steps)
        window.wait_for(CLOSED)
        assert "not in the approved plan" not in window.screen
    assert is_edited(host) and (host.repo / "coupons.py").exists()


def test_a_new_conversation_goes_on_after_a_teammates_rename(host):
    with host.window() as window:
        propose(host, window, plan=TWO_FILES)
        window.approve(host.write("coupons.py", "WELCOME = 10\n"), QUESTION)
        window.quit()
    host.run("git", "clone", ".", "../mate")
    host.run("git", "mv", "cart.py", "basket.py", cwd="../mate")
    host.run("git", "commit", "--message=Rename", "--author=Mate <m@example.com>", cwd="../mate")
    host.run("git", "pull", "../mate")

    with host.window() as window:
        window.wait_for("planfile: unfinished: `add-coupons`")
        window.say("continue the plan", STALE)
        for told in (window.screen, window.model.heard):
            assert "cart.py: renamed to basket.py" in told and STALE in told
        window.say("proceed", host.read("basket.py"), host.edit("basket.py", "100", "90"))
        window.wait_for(CLOSED)
        assert "not in the approved plan" not in window.screen
