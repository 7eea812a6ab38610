"""The record that `done` writes into a plan's header."""

import re
from datetime import UTC, datetime

import pytest
from support import PLAN, plan_text

import planfile

RECORD = "approved_at: 2026-05-18T14:30:00Z\namended: no\nlast_verify: passed\n"


def record(repo, path=PLAN):
    return dict(re.findall(r'(?m)^(approved_at|amended|last_verify): "?([^"\n]*)', repo.read(path)))


def closed(repo):
    planfile.done("task", cwd=repo)
    return record(repo)


def test_the_time_is_that_of_the_first_approval(repo):
    before = datetime.now(UTC).replace(microsecond=0)
    repo.approve()
    after = datetime.now(UTC)
    assert before <= datetime.fromisoformat(closed(repo)["approved_at"]) <= after


@pytest.mark.parametrize(
    ("validators", "work", "options", "outcome"),
    [
        ("- t (true)", "src/app.py", {}, "passed"),
        ("- t (true)", "src/app.py", {"run": False}, "compared"),
        ("- t (true <changed:*.go>)", "src/app.py", {}, "compared"),
        ("- none", "src/app.py", {"run": False}, "passed"),
        ("- t (false)", "src/app.py", {}, "validator-failed"),
        ("- t (true)", "README.md", {}, "differs"),
    ],
)
def test_how_the_last_verify_ended(repo, validators, work, options, outcome):
    repo.approve(validators=validators)
    repo.write(work, "x\n")
    planfile.verify(cwd=repo, **options)
    assert closed(repo)["last_verify"] == outcome


def test_an_amendment_that_was_approved(repo):
    repo.approve()
    repo.edit(PLAN, "Edit it.", "Rewrite it.")
    assert planfile.act(yes=True, cwd=repo).ok
    assert closed(repo)["amended"] == "yes"


def test_an_amendment_that_was_never_approved(repo):
    repo.approve()
    repo.edit(PLAN, "Edit it.", "Rewrite it.")
    assert closed(repo)["amended"] == "unapproved"


def test_ticking_and_resuming_are_no_amendment(repo):
    repo.approve(changes="- [ ] src/app.py: edit")
    repo.edit(PLAN, "[ ]", "[x]")
    planfile.cancel(cwd=repo)
    assert record(repo) == {}
    assert planfile.act("task", yes=True, cwd=repo).ok
    assert closed(repo)["amended"] == "no"


def test_a_paused_task_leaves_its_record(repo):
    repo.approve()
    planfile.verify(cwd=repo)
    planfile.cancel(cwd=repo)
    assert closed(repo)["last_verify"] == "differs"


def test_its_keys_void_no_approval_and_done_overwrites_them(repo):
    repo.approve()
    repo.edit(PLAN, "mode: act\n", f"mode: act\n{RECORD}")
    assert repo.mode == "act"
    assert closed(repo)["last_verify"] == "none"


def test_a_plan_that_was_never_approved_keeps_no_record(repo):
    repo.plan(header=RECORD)
    assert closed(repo) == {}


def test_closing_again_keeps_it(repo):
    repo.approve()
    first = closed(repo)
    assert closed(repo) == first != {}


def test_an_authors_own_key_of_the_same_name_is_left(repo):
    repo.approve(header=f"head: {repo.head}\namended: after the review\n")
    assert closed(repo)["amended"] == "after the review"
    (checked,) = planfile.check("task", cwd=repo).plans
    assert [(each.code, each.severity) for each in checked.diagnostics] == [("PF105", "warning")]


@pytest.mark.parametrize("front_matter", [False, True])
def test_the_closed_plan_is_valid(repo, front_matter):
    planfile.new("task", body=plan_text(), front_matter=front_matter, cwd=repo)
    assert planfile.act("task", yes=True, cwd=repo).ok
    assert len(closed(repo)) == 3
    assert planfile.check("task", strict=True, cwd=repo).ok


def test_a_replan_drops_it(repo):
    repo.approve()
    closed(repo)
    planfile.plan("task", cwd=repo)
    assert record(repo) == {}


def test_a_copy_drops_it(repo):
    repo.plan(header=f"status: done\n{RECORD}")
    assert record(repo, planfile.new("copy", source=PLAN, cwd=repo).path) == {}


def test_stamping_a_closed_plan_keeps_it(repo):
    repo.plan(header=f"status: done\n{RECORD}")
    planfile.stamp("task", cwd=repo)
    assert len(record(repo)) == 3


def test_another_tools_plan_gets_none(repo):
    repo.write("plans/x.md", "# Coupons\n\n- Modify `src/app.py`\n")
    planfile.done("plans/x.md", cwd=repo)
    assert repo.read("plans/x.md").startswith("---\nstatus: done\n---\n# Coupons")


@pytest.mark.parametrize(
    ("then", "holds"),
    [
        (lambda repo: repo.write("src/app.py", "broken\n"), False),
        (lambda repo: repo.git("checkout", "src/app.py"), False),
        (lambda repo: repo.write("new.py", "x\n"), False),
        (lambda repo: repo.commit(), True),
        (lambda repo: repo.edit(PLAN, "[ ]", "[x]"), True),
    ],
    ids=["edited", "undone", "added", "committed", "ticked"],
)
def test_a_result_holds_only_for_its_tree(repo, then, holds):
    repo.approve(approach="- [ ] A step", validators="- test (touch cache.txt)")
    repo.write("src/app.py", "x\n")
    assert planfile.verify(cwd=repo).ok
    then(repo)
    warning = planfile.done(cwd=repo).warning or ""
    assert ("have changed since the last `verify`" not in warning) == holds
    assert f"last_verify: {'passed' if holds else 'none'}" in repo.read(PLAN)
