"""Another tool's plan as the task, in place."""

import os

import pytest
from chat import SILENCE, Claude
from support import NUMBERED, STALE_QUESTION, fields, refused

import planfile

PATH = "docs/plans/coupons.md"
TEXT = """\
# Coupons

## Files to change
- [ ] `src/app.py`: subtract the coupon
- [ ] `src/coupon.py` (new): the coupon

## Verification
Run `touch ran.txt`.
"""


@pytest.fixture
def acting(repo):
    repo.write(PATH, TEXT)
    assert planfile.act(PATH, yes=True, cwd=repo).ok
    return repo


def do_the_work(repo):
    repo.write("src/app.py", "changed\n")
    repo.write("src/coupon.py", "new\n")


def test_it_goes_from_plan_to_done_and_is_written_to_only_at_the_end(repo):
    repo.write(PATH, TEXT)
    repo.json("plan", PATH)
    assert fields(planfile.status(cwd=repo), "mode", "active_path") == ("plan", PATH)
    assert repo.json("act", "--yes")["mode"] == "act"
    do_the_work(repo)
    assert repo.json("verify")["done"] == ["src/app.py", "src/coupon.py"]
    assert (repo.read(PATH), (repo / "ran.txt").exists()) == (TEXT, False)
    repo.json("done")
    assert (repo.mode, planfile.show(PATH, cwd=repo).status) == ("off", "done")
    planfile.plan(PATH, cwd=repo)
    assert planfile.act(yes=True, cwd=repo).ok


def test_check_stays_strict(acting):
    assert planfile.check(PATH, cwd=acting).plans[0].diagnostics[0].code == "PF002"


def test_the_stamp_is_kept_with_the_task(repo):
    repo.write(PATH, TEXT)
    base = repo.head
    planfile.plan(PATH, cwd=repo)
    repo.commit({"src/app.py": NUMBERED + "more\n"})
    repo.write(PATH, f"{TEXT}\nSaved later.\n")
    gate = planfile.act(yes=True, cwd=repo)
    assert (gate.question, gate.staleness.base, gate.can_rebase) == (STALE_QUESTION, base, False)


def test_an_inferred_base_is_pinned_also_during_a_pause(acting):
    base = acting.head
    planfile.cancel(cwd=acting)
    acting.commit()
    os.utime(acting / PATH)
    assert planfile.stale(PATH, cwd=acting).plans[0].base == base
    assert acting.read(PATH) == TEXT


def test_ticking_and_logging_are_free(acting):
    do_the_work(acting)
    log = "\n## Progress\n- 2026-01-02: finished, and the tests pass.\n"
    log += "- Did not need to change `src/util.py`.\n"
    acting.write(PATH, TEXT.replace("[ ]", "[x]") + log)
    assert acting.mode == "act"
    assert Claude(acting).write("src/app.py") == Claude(acting).shell("touch x") == SILENCE
    assert planfile.act(yes=True, cwd=acting).ok


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("\n## Ver", "- [ ] `src/util.py`: round\n\n## Ver"),
        ("`src/app.py`: subtract the coupon", "Delete `src/app.py`"),
    ],
)
def test_another_file_or_action_voids_the_approval(acting, old, new):
    acting.edit(PATH, old, new)
    assert acting.mode == "plan"
    assert Claude(acting).write("src/app.py").refusal
    assert new.split("\n")[0] in planfile.act(cwd=acting).amendment


def test_the_other_parts_of_a_plan_count(repo):
    repo.write("specs/001-cart/plan.md", "# Cart\n\nAdd coupons.\n")
    planfile.plan("specs/001-cart/plan.md", cwd=repo)
    chat = Claude(repo)
    tasks = "# Tasks\n\n- [ ] T001 Update the total in src/app.py\n"
    assert chat.write("specs/001-cart/tasks.md", tasks) == SILENCE
    assert "modify: `src/app.py`" in chat.stop().notice
    chat.say("lgtm")
    assert chat.write("specs/001-cart/tasks.md", tasks.replace("[ ]", "[x]")) == SILENCE
    assert repo.mode == "act"
    repo.write("specs/001-cart/tasks.md", f"{tasks}- [ ] T002 Update the helper in src/util.py\n")
    assert repo.mode == "plan"


def test_one_that_names_no_file_is_approved_with_a_warning(repo):
    repo.write(PATH, "# Think\n\nHard.\n")
    assert "names no file" in planfile.act(PATH, yes=True, cwd=repo).warning


def test_a_closed_one_is_refused(repo):
    repo.write(PATH, TEXT.replace("[ ]", "[x]"))
    with refused("closed"):
        planfile.act(PATH, yes=True, cwd=repo)
