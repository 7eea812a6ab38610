"""A task keeps its plan's stamp, whatever an agent writes over the header."""

import json
import re
from datetime import UTC, datetime

import pytest
from support import FIVE_IN_CONTEXT, LONG_AGO, NUMBERED, PLAN, fields

import planfile


def set_key(repo, key, value):
    """Rewrite a line of the header, or with None delete it."""
    line = "" if value is None else f"{key}: {value}\n"
    repo.write(PLAN, re.sub(rf"(?m)^{key}: .*\n", line, repo.read(PLAN)))


def delete(repo):
    for key in ("generated", "head", "branch"):
        set_key(repo, key, None)


def freshen(repo):
    set_key(repo, "generated", f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}")
    set_key(repo, "head", repo.head)


def garble(repo):
    set_key(repo, "generated", "just now")
    set_key(repo, "head", "latest")


TAMPERINGS = [delete, freshen, garble]


def written_stamp(repo):
    return fields(planfile.parse(repo.read(PLAN)), "generated", "head", "branch")


@pytest.fixture(params=TAMPERINGS)
def stamp(request, repo):
    """The true stamp of a task in plan mode. A commit followed it, and then the tampering."""
    repo.plan(blocks=FIVE_IN_CONTEXT)
    planfile.plan("task", cwd=repo)
    original = written_stamp(repo)
    repo.commit({"src/app.py": NUMBERED.replace("line 8\n", "eight\n")})
    request.param(repo)
    assert written_stamp(repo) != original
    return original


def test_stale_judges_by_it_and_writes_nothing(repo, stamp):
    before = repo.read(PLAN)
    verdict = repo.verdict()
    assert fields(verdict, "reasons", "base", "error") == (["commits"], stamp[1], None)
    assert repo.read(PLAN) == before


def test_status_judges_by_it_and_writes_nothing(repo, stamp):
    before = repo.read(PLAN)
    (row,) = planfile.status(cwd=repo).plans
    assert fields(row, "reasons", "advice", "error") == (["commits"], "review", None)
    assert repo.read(PLAN) == before


def test_verify_counts_from_it(repo, stamp):
    result = planfile.verify(run=False, cwd=repo)
    assert fields(result, "since", "base", "done") == ("base", stamp[1], ["src/app.py"])


def test_act_puts_it_back_and_asks_the_stale_question(repo, stamp):
    assert planfile.act(yes=True, cwd=repo).outcome == "stale"
    assert written_stamp(repo) == stamp


def test_only_check_with_fix_puts_it_back(repo, stamp):
    before = repo.read(PLAN)
    planfile.check(cwd=repo)
    assert repo.read(PLAN) == before
    (checked,) = planfile.check(fix=True, cwd=repo).plans
    assert (checked.ok, checked.fixed, written_stamp(repo)) == (True, True, stamp)


@pytest.mark.parametrize("leave", [planfile.done, planfile.cancel])
def test_leaving_the_mode_puts_it_back(repo, stamp, leave):
    leave(cwd=repo)
    assert written_stamp(repo) == stamp


def test_the_stop_hook_puts_it_back_and_lets_the_turn_end(repo, stamp):
    done = repo.hook("claude", "Stop")
    assert (done.returncode, done.stderr) == (0, "")
    assert "decision" not in json.loads(done.stdout or "{}")
    assert written_stamp(repo) == stamp


def test_rebase_merges_from_it_and_gives_the_task_a_new_one(repo, stamp):
    before = repo.read(PLAN)
    result = planfile.rebase(cwd=repo)
    assert (result.staleness.base, result.staleness.blocks[0].state) == (stamp[1], "merges")
    assert repo.read(result.revision) == before
    assert fields(repo.verdict(), "stale", "base") == (False, repo.head)


def test_a_replan_briefs_from_it_and_gives_the_task_a_new_one(repo, stamp):
    assert fields(planfile.plan(cwd=repo).brief, "base", "reasons") == (stamp[1], ["commits"])
    assert fields(repo.verdict(), "stale", "base") == (False, repo.head)


def test_the_stamp_command_gives_the_task_a_new_one(repo, stamp):
    planfile.stamp("task", cwd=repo)
    assert fields(repo.verdict(), "stale", "base") == (False, repo.head)


@pytest.mark.parametrize("tamper", TAMPERINGS)
def test_an_approved_plan_keeps_its_age_and_its_approval(repo, tamper):
    repo.plan(generated=LONG_AGO)
    planfile.act("task", yes=True, if_stale="proceed", cwd=repo)
    original = written_stamp(repo)
    tamper(repo)
    assert (repo.mode, repo.verdict().reasons) == ("act", ["age"])
    planfile.done(cwd=repo)
    assert written_stamp(repo) == original


def test_a_head_that_the_task_never_had_is_taken_out(repo):
    repo.approve(header="")
    repo.edit(PLAN, "mode: act\n", f"mode: act\nhead: {repo.head}\n")
    planfile.cancel(cwd=repo)
    assert "head:" not in repo.read(PLAN)


def test_it_is_not_applied_to_another_plan(repo):
    planfile.plan("task", cwd=repo)
    repo.commit()
    repo.plan("other")
    assert not planfile.stale("other", cwd=repo).stale


def test_without_a_task_the_header_is_believed(repo):
    planfile.plan("task", goal="Do it.", cwd=repo)
    planfile.cancel(cwd=repo)
    repo.commit()
    freshen(repo)
    assert not repo.verdict().stale
