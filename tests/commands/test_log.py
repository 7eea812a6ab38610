"""The decision log, and its summary."""

import json
from datetime import UTC, datetime

import pytest
from support import FIVE, PLAN, fields

import planfile

LOG = ".planfile/log.jsonl"
COUNTS = ("tasks", "replanned", "verified", "in_scope", "validated", "passed")


def summary(repo, *names):
    return [fields(tally, *names) for tally in planfile.log(cwd=repo).summary]


def test_an_empty_log(repo):
    assert fields(planfile.log(cwd=repo), "decisions", "summary", "unreadable") == ([], [], 0)
    assert not (repo / ".planfile").exists()


def test_each_step_of_a_task_is_logged_with_the_mode_after_it(repo):
    started = datetime.now(UTC).replace(microsecond=0)
    repo.plan(blocks=FIVE)
    caller = {"by": "a script", "cwd": repo}
    planfile.plan("task", **caller)
    planfile.plan(**caller)
    planfile.rebase(**caller)
    planfile.act(yes=True, **caller)
    for step in (planfile.apply, planfile.verify, planfile.rollback, planfile.done):
        step(**caller)
    decisions = repo.decisions
    assert [fields(decision, "event", "mode", "outcome") for decision in decisions] == [
        ("plan", "plan", None),
        ("replan", "plan", None),
        ("rebase", "plan", "rebased"),
        ("gate", "act", "approved"),
        ("apply", "act", None),
        ("verify", "act", "passed"),
        ("rollback", "act", None),
        ("done", "off", "done"),
    ]
    assert decisions[0].task
    for decision in decisions:
        assert fields(decision, "plan", "slug", "task") == (PLAN, "task", decisions[0].task)
        assert fields(decision, "kind", "by", "user") == ("implement", "a script", "tester")
        assert started <= decision.time <= datetime.now(UTC)


def test_what_only_reads_is_not_logged(repo):
    repo.approve(blocks=FIVE)
    for command in (planfile.show, planfile.check, planfile.stale, planfile.status):
        command(cwd=repo)
    planfile.apply(dry_run=True, cwd=repo)
    planfile.rebase(dry_run=True, cwd=repo)
    assert repo.events == ["gate"]


def test_by_says_how_a_decision_arrived(repo):
    repo.plan()
    planfile.plan("task", cwd=repo)
    repo.run("act", "--yes")
    repo.hook("claude", "UserPromptSubmit", prompt="cancel")
    assert [decision.by for decision in repo.decisions] == ["library", "--yes", "message to claude"]


def test_the_plans_model_is_not_taken_for_the_one_that_acted(repo):
    repo.plan(header="model: small\n")
    planfile.plan("task", cwd=repo)
    planfile.act(yes=True, cwd=repo)
    models = [fields(decision, "model", "plan_model") for decision in repo.decisions]
    assert models == [("small", "small"), (None, "small")]


@pytest.mark.parametrize("damage", ['{"torn', "[]\n", '{"format": 1, "event": "gate"}\n'])
def test_a_damaged_line_is_counted_and_spoils_no_other(repo, damage):
    repo.approve()
    repo.write(LOG, repo.read(LOG) + damage)
    planfile.done(cwd=repo)
    assert (repo.events, planfile.log(cwd=repo).unreadable) == (["gate", "done"], 1)


def test_a_line_from_a_later_version_is_an_error(repo):
    repo.write(LOG, json.dumps({"format": 99}) + "\n")
    with pytest.raises(planfile.PlanfileError, match="newer version of planfile"):
        planfile.log(cwd=repo)


def test_a_log_that_cannot_be_written_does_not_fail_what_was_done(repo):
    (repo / LOG).mkdir(parents=True)
    repo.approve()
    assert repo.mode == "act"


@pytest.mark.parametrize(
    ("validators", "changed", "counts"),
    [
        ("- t (true)", "src/app.py", (1, 0, 1, 1, 1, 1)),
        ("- t (false)", "src/app.py", (1, 0, 1, 1, 1, 0)),
        ("- none", "src/app.py", (1, 0, 1, 1, 0, 0)),
        ("- t (true)", "README.md", (1, 0, 1, 0, 1, 1)),
    ],
)
def test_the_summary_of_a_verified_task(repo, validators, changed, counts):
    repo.approve(validators=validators)
    repo.write(changed, "x\n")
    planfile.verify(cwd=repo)
    assert summary(repo, *COUNTS) == [counts]


def test_the_summary_counts_a_task_once_however_often_it_is_replanned(repo):
    for _ in range(3):
        planfile.plan("task", cwd=repo)
    assert summary(repo, *COUNTS) == [(1, 1, 0, 0, 0, 0)]


def test_an_amended_plan_counts_as_replanned_once_it_is_approved_again(repo):
    repo.approve()
    repo.edit(PLAN, "Edit it.", "Rewrite it.")
    planfile.act(cwd=repo)
    assert summary(repo, "tasks", "replanned") == [(1, 0)]
    planfile.act(yes=True, cwd=repo)
    assert summary(repo, "tasks", "replanned") == [(1, 1)]
    assert [decision.amended for decision in repo.decisions] == [False, True, True]


def test_an_edit_before_the_first_approval_is_no_amendment(repo):
    planfile.plan("task", cwd=repo)
    repo.approve()
    assert summary(repo, "tasks", "replanned") == [(1, 0)]


@pytest.mark.parametrize("through_plan_mode", [False, True])
def test_a_resumed_task_is_not_replanned(repo, through_plan_mode):
    repo.approve()
    planfile.cancel(cwd=repo)
    if through_plan_mode:
        planfile.plan("task", cwd=repo)
    assert planfile.act("task", yes=True, cwd=repo).ok
    assert summary(repo, "tasks", "replanned") == [(1, 0)]


def test_a_task_that_is_confirmed_as_stale_is_not_replanned(repo, clone):
    clone.approve()
    repo.commit({"src/app.py": "theirs\n"})
    clone.git("pull", "-q")
    assert planfile.act(yes=True, if_stale="proceed", cwd=clone).ok
    assert [decision.stale for decision in clone.decisions] == [False, True]
    assert summary(clone, "tasks", "replanned") == [(1, 0)]


def test_the_summary_goes_by_the_last_verify_that_knows(repo):
    repo.approve(validators="- t (test ! -e stray)")
    repo.write("stray", "x\n")
    planfile.verify(cwd=repo)
    (repo / "stray").unlink()
    planfile.verify(run=False, cwd=repo)
    assert summary(repo, "in_scope", "validated", "passed") == [(1, 1, 0)]
    planfile.verify(cwd=repo)
    assert summary(repo, "in_scope", "validated", "passed") == [(1, 1, 1)]


def test_the_summary_leaves_out_a_plan_that_was_never_a_task(repo):
    planfile.act(repo.plan(), cwd=repo)
    assert (repo.events, summary(repo, *COUNTS)) == (["gate"], [])


def test_the_summary_groups_tasks_by_kind_and_planning_model(repo):
    headers = {"a": "model: small\n", "b": "model: small\n", "c": "", "d": "kind: fix\n"}
    for slug, header in headers.items():
        repo.plan(slug, header=header)
        planfile.plan(slug, cwd=repo)
        if slug == "b":
            planfile.plan(cwd=repo)
        planfile.done(cwd=repo)
    groups = [("fix", None, 1), ("implement", None, 1), ("implement", "small", 2)]
    assert summary(repo, "kind", "model", "tasks") == groups
    assert "1/2 (50%)" in repo.run("log", "--summary").out


def test_a_long_log_is_printed_whole_as_text_and_as_json(repo):
    repo.plan()
    planfile.plan("task", cwd=repo)
    repo.write(LOG, repo.read(LOG) * 2500 + "{\n")
    printed = repo.json("log")
    assert (len(printed["decisions"]), printed["unreadable"]) == (2500, 1)
    assert printed["summary"][0]["tasks"] == 1
    header, *rows = repo.run("log").out.splitlines()
    assert header.startswith("time ")
    assert len(rows) == 2500 and all(" task " in row for row in rows)
