"""How a task moves between the modes, what its approval is bound to, and its damaged record."""

import json
import subprocess

import pytest
from support import BIN, FIVE, NUMBERED, PLAN, block, cannot_run, fields, refused

import planfile

STEPS = {
    "plan": lambda repo: planfile.plan("task", cwd=repo),
    "act": lambda repo: planfile.act("task", yes=True, cwd=repo),
    "decline": lambda repo: planfile.act("task", ask=lambda question: "no", cwd=repo),
    "amend": lambda repo: repo.edit(PLAN, "Edit it.", "Edit it all."),
    "unamend": lambda repo: repo.edit(PLAN, "Edit it all.", "Edit it."),
    "delete": lambda repo: (repo / PLAN).unlink(),
    "apply": lambda repo: planfile.apply(cwd=repo),
    "verify": lambda repo: planfile.verify(cwd=repo),
    "rollback": lambda repo: planfile.rollback(cwd=repo),
    "rebase": lambda repo: planfile.rebase(cwd=repo),
    "cancel": lambda repo: planfile.cancel(cwd=repo),
    "done": lambda repo: planfile.done(cwd=repo),
}


def take(repo, steps):
    for step in steps.split():
        STEPS[step](repo)


@pytest.mark.parametrize(
    ("steps", "mode"),
    [
        ("plan", "plan"),
        ("plan decline", "plan"),
        ("plan rebase", "plan"),
        ("plan act", "act"),
        ("plan cancel", "off"),
        ("plan done", "off"),
        ("act apply verify rollback", "act"),
        ("act rebase", "act"),
        ("act plan", "plan"),
        ("act plan act", "act"),
        ("act amend", "plan"),
        ("act amend unamend", "act"),
        ("act amend decline unamend", "act"),
        ("act amend act", "act"),
        ("act amend act unamend", "plan"),
        ("act delete", "plan"),
        ("act cancel", "off"),
        ("act cancel decline", "off"),
        ("act cancel act", "act"),
        ("act done", "off"),
        ("act done plan", "plan"),
    ],
)
def test_the_mode_after(repo, steps, mode):
    repo.plan(blocks=FIVE)
    take(repo, steps)
    assert repo.mode == mode
    assert (repo / ".planfile/task.json").exists() is (mode != "off")  # The hook lines test for it.


@pytest.mark.parametrize(
    ("steps", "tasks"),
    [("plan act plan act amend act done", 1), ("act cancel act", 1), ("act done plan", 2)],
)
def test_a_task_lasts_until_the_mode_is_left(repo, steps, tasks):
    repo.plan()
    take(repo, steps)
    assert len({decision.task for decision in repo.decisions}) == tasks


def test_a_replan_withdraws_the_approval_of_the_same_text(repo):
    repo.approve(blocks=FIVE)
    approved = repo.read(PLAN)
    take(repo, "plan")
    repo.write(PLAN, approved)
    with refused("not-approved", "is not approved"):
        planfile.apply(cwd=repo)


@pytest.mark.parametrize("steps", ["amend act", "plan act", "rebase act"])
def test_work_counts_from_the_first_approval(repo, steps):
    first = repo.head
    repo.approve()
    repo.commit({"src/app.py": "x\n"})
    repo.write("stray.txt", "x\n")
    take(repo, steps)
    result = planfile.verify(cwd=repo)
    assert fields(result, "base", "done", "unplanned") == (first, ["src/app.py"], ["stray.txt"])


def test_what_was_applied_before_a_cancel_is_still_the_plans_work(repo):
    repo.approve(changes="- src/app.py: a\n- new.py: b", blocks=FIVE + block("new.py", "", "x\n"))
    take(repo, "apply cancel act")
    assert fields(planfile.verify(cwd=repo), "ok", "done") == (True, ["new.py", "src/app.py"])


def test_an_amendment_is_applied_after_its_approval_and_undone_with_the_rest(repo):
    repo.approve(blocks=FIVE)
    planfile.apply(cwd=repo)
    repo.commit(message="The task's own")
    repo.edit(PLAN, FIVE, FIVE + block("src/app.py", "line 9\n", "nine\n"))
    with refused("not-approved", "edited after it was approved"):
        planfile.apply(cwd=repo)
    take(repo, "act apply")
    assert "nine" in repo.read("src/app.py")
    planfile.rollback(cwd=repo)
    assert repo.read("src/app.py") == NUMBERED


@pytest.mark.parametrize(
    ("old", "new", "mode"),
    [
        ("- [ ] src", "- [x] src", "act"),
        ("- [ ] src", "- [X] src", "act"),
        ("\n", "\r\n", "act"),
        ("# plan:", "\ufeff# plan:", "act"),
        ("the commit.\n", "the commit.\n\n\n", "act"),
        ("mode: act", "mode: plan", "act"),
        ("mode: act", "mode: act\nstatus: open", "act"),
        ("mode: act", "mode: act\nkind: fix", "plan"),
        ("- [ ] in a block", "- [x] in a block", "plan"),
        ("status: inside", "status: other", "plan"),
        ("status: inside", " status: inside", "plan"),
        ("Edit it.", "edit it.", "plan"),
        ("vendor/**", "", "plan"),
    ],
)
def test_the_approval_is_bound_to_the_content_and_not_to_progress(repo, old, new, mode):
    blocks = block("src/app.py", "line 5\n", "- [ ] in a block\nstatus: inside\n")
    repo.approve(changes="- [ ] src/app.py: x", blocks=blocks)
    assert old in repo.read(PLAN)
    repo.write(PLAN, repo.read(PLAN).replace(old, new))
    assert repo.mode == mode


@pytest.mark.parametrize("marks", ["#", "##", "###"])
def test_a_line_of_the_body_that_looks_like_a_header_key_is_bound(repo, marks):
    repo.plan(validators="- status: `true`")
    repo.write(PLAN, repo.read(PLAN).replace("## ", f"{marks} "))
    assert planfile.act("task", yes=True, cwd=repo).ok
    repo.edit(PLAN, "`true`", "`false`")
    assert repo.mode == "plan"


def test_the_state_is_hidden_from_git(repo):
    repo.approve()
    assert ".planfile" not in repo.git("status", "--porcelain")


def test_of_several_commands_at_once_one_starts_its_task(repo):
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    racers = [
        subprocess.Popen([BIN / "planfile", "plan", slug], cwd=repo, **quiet) for slug in "abcd"
    ]
    assert sorted(racer.wait() for racer in racers) == [0, 1, 1, 1]
    assert len(planfile.status(cwd=repo).plans) == len(repo.decisions) == 1


@pytest.mark.parametrize("leave", [planfile.done, planfile.cancel])
@pytest.mark.parametrize("damage", ["", "{", "[]", '{"format": 1}'])
def test_leaving_sets_a_damaged_record_aside_and_closes_no_plan(repo, leave, damage):
    repo.approve()
    repo.write(".planfile/task.json", damage)
    closing = leave(cwd=repo)
    (kept,) = (repo / ".planfile").glob("task.json.damaged*")
    assert (closing.path, closing.status, kept.read_text()) == (None, None, damage)
    assert closing.warning.endswith(f"it is kept as .planfile/{kept.name}")
    assert (repo.mode, planfile.show("task", cwd=repo).status) == ("off", "open")


@pytest.mark.parametrize("command", ["status", "stale", "plan", "act", "apply", "verify", "rebase"])
def test_a_damaged_record_stops_a_command_and_names_the_way_out(repo, command):
    repo.approve()
    (record,) = (repo / ".planfile").glob("task-*")
    repo.edit(record, '"working"', '"asleep"')
    with cannot_run("damaged-state") as raised:
        getattr(planfile, command)("task", cwd=repo)
    assert "planfile done" in raised.value.hint
    assert record.name in planfile.done(cwd=repo).warning
    assert repo.mode == "off"


def test_deleting_the_hooks_record_pauses_the_task(repo):
    repo.approve()
    repo.write("src/app.py", "x\n")
    (repo / ".planfile/task.json").unlink()
    assert (repo.mode, planfile.status(cwd=repo).plans[0].paused) == ("off", True)
    take(repo, "act")
    assert planfile.verify(cwd=repo).done == ["src/app.py"]


def test_done_closes_a_named_plan_despite_a_damaged_record(repo):
    repo.approve()
    repo.write(".planfile/task.json", "{")
    closing = planfile.done("task", cwd=repo)
    assert (closing.status, repo.mode) == ("done", "off")
    assert "it is kept as" in closing.warning


def test_a_record_from_a_later_version_is_left_alone(repo):
    record = json.dumps({"format": 99})
    repo.write(".planfile/task.json", record)
    with pytest.raises(planfile.PlanfileError, match="newer version of planfile"):
        planfile.done(cwd=repo)
    assert repo.read(".planfile/task.json") == record
