"""The verdict of `verify`, one cause at a time; its refusals, its starting point and its log."""

from contextlib import suppress

import pytest
from chat import Claude
from support import FIVE, LONG_AGO, PLAN, block, cannot_run, fields, refused

import planfile

APP = "src/app.py"


def verdict(repo, *plan, **options):
    """Whether the work passes, and the lists that are not empty."""
    result = planfile.verify(*plan, cwd=repo, **options)
    names = ("done", "missing", "unplanned", "forbidden", "tolerated", "pulled", "unapplied")
    return result.ok, {name: getattr(result, name) for name in names if getattr(result, name)}


def write(repo, *paths):
    for path in paths:
        repo.write(path, "changed\n")


@pytest.mark.parametrize("committed", [False, True])
@pytest.mark.parametrize(
    ("changed", "ok", "lists"),
    [
        ([APP], True, {"done": [APP]}),
        ([], False, {"missing": [APP]}),
        ([APP, "README.md"], False, {"done": [APP], "unplanned": ["README.md"]}),
        ([APP, "src/b"], True, {"done": [APP], "unplanned": ["src/b"], "tolerated": ["src/b"]}),
        ([APP, "vendor/b"], False, {"done": [APP], "forbidden": ["vendor/b"]}),
    ],
    ids=["done", "missing", "unplanned", "tolerated", "forbidden"],
)
def test_each_list_alone(repo, changed, ok, lists, committed):
    repo.approve()
    write(repo, *changed)
    if committed:
        repo.commit(dict.fromkeys(changed, "changed\n"))
    assert verdict(repo) == (ok, lists)


def test_one_missing_file_fails_though_another_is_done(repo):
    repo.approve(changes="- src/app.py: a\n- src/util.py: b")
    write(repo, APP)
    assert verdict(repo) == (False, {"done": [APP], "missing": ["src/util.py"]})


@pytest.mark.parametrize("other", ["a", "z"])
def test_a_tolerated_file_does_not_excuse_an_unplanned_one(repo, other):
    repo.approve()
    write(repo, APP, "src/b", other)
    lists = {"done": [APP], "unplanned": sorted(["src/b", other]), "tolerated": ["src/b"]}
    assert verdict(repo) == (False, lists)


def test_a_file_that_changed_against_its_action_hides_no_other(repo):
    repo.approve(changes="- src/app.py (delete)")
    write(repo, APP, "vendor/b")
    assert verdict(repo) == (False, {"missing": [APP], "forbidden": ["vendor/b"]})


def test_scope_out_wins_over_scope_in(repo):
    repo.approve(scope="in: [src/]\nout: [src/util.py]")
    write(repo, APP, "src/util.py")
    assert verdict(repo) == (False, {"done": [APP], "forbidden": ["src/util.py"]})


def test_a_pulled_file_is_listed_and_passes(repo, clone):
    clone.approve()
    repo.commit({"vendor/theirs.py": "x\n"})
    clone.git("pull", "-q", "--ff-only")
    write(clone, APP)
    assert verdict(clone) == (True, {"done": [APP], "pulled": ["vendor/theirs.py"]})


def test_a_block_that_is_still_to_apply_is_missing(repo):
    repo.approve(blocks=FIVE)
    repo.edit(APP, "line 20", "twenty")
    assert verdict(repo) == (False, {"missing": [APP], "unapplied": [APP]})
    planfile.apply(cwd=repo)
    assert verdict(repo) == (True, {"done": [APP]})


@pytest.mark.parametrize("applied", [False, True])
def test_a_skipped_block_fails_the_summary_and_the_branch_too(branch, applied):
    branch.approve(blocks=FIVE)
    branch.write(APP, branch.read(APP).replace("line 5", "five" if applied else "line 5") + "\n")
    assert (f"missing: `{APP}`" in Claude(branch).stop().notice) != applied
    planfile.done(cwd=branch)
    branch.commit({PLAN: branch.read(PLAN)})
    for until in (None, "HEAD"):
        result = planfile.verify(base="main", until=until, cwd=branch)
        assert fields(result, "ok", "missing") == (applied, [] if applied else [APP])


def test_so_does_one_for_a_file_behind_a_link(branch):
    (branch / "link.py").symlink_to(APP)
    branch.git("add", "link.py")
    start = branch.commit()
    branch.commit_plan(changes="- link.py: edit", blocks=FIVE.replace(APP, "link.py"))
    branch.commit({APP: branch.read(APP) + "\n"})
    assert planfile.verify(base=start, until="HEAD", cwd=branch).missing == ["link.py"]


def test_a_review_tolerates_no_change(repo):
    body = "## goal\nReview.\n## scope\nin: [src/]\nout: []\n## findings\n- none\n"
    planfile.new("review", body=body, cwd=repo)
    planfile.act("review", yes=True, cwd=repo)
    assert verdict(repo) == (True, {})
    write(repo, APP)
    assert verdict(repo) == (False, {"unplanned": [APP]})


@pytest.mark.parametrize(
    ("validators", "ok", "exit_codes"),
    [
        ("- none", True, []),
        ("- a (true)", True, [0]),
        ("- a (exit 3)", False, [3]),
        ("- a (false)\n- b (true)", False, [1, 0]),
        ("- a (true)\n- b (false)", False, [0, 1]),
        ("- a (no-such-program)", False, [127]),
    ],
)
def test_every_validator_runs_and_has_to_pass(repo, validators, ok, exit_codes):
    repo.approve(validators=validators)
    write(repo, APP)
    result = planfile.verify(cwd=repo)
    assert (result.ok, [run.exit_code for run in result.validators]) == (ok, exit_codes)


def test_a_validator_that_times_out_fails(repo):
    repo.approve(validators="- slow (sleep 60 & sleep 60)")
    write(repo, APP)
    result = planfile.verify(timeout="0.1s", cwd=repo)
    (run,) = result.validators
    assert (result.ok, run.timed_out, run.exit_code) == (False, True, 124)


def test_a_skipped_validator_does_not_fail(repo):
    repo.approve(changes="- src/app.py: delete it", validators="- lint (false <changed>)")
    (repo / APP).unlink()
    result = planfile.verify(cwd=repo)
    (run,) = result.validators
    assert (result.ok, run.exit_code, run.skipped) == (True, None, "<changed> is empty")
    assert "skipped    lint: <changed> is empty\n" in repo.run("verify").out
    assert repo.decisions[-1].validators_passed is None


def test_passing_validators_do_not_excuse_missing_work(repo):
    repo.approve(validators="- a (true)")
    result = planfile.verify(cwd=repo)
    assert (result.ok, result.validators[0].exit_code) == (False, 0)


def test_no_run_only_compares(repo):
    repo.approve(validators="- a (touch ran; false)")
    write(repo, APP)
    result = planfile.verify(run=False, cwd=repo)
    assert (result.ok, result.validators, (repo / "ran").exists()) == (True, [], False)


@pytest.mark.parametrize(
    ("changed", "command", "status", "line"),
    [
        ([APP], "true", 0, "Verified: the files changed since the approval match the plan."),
        ([], "true", 1, "missing    src/app.py (planned, but not changed)"),
        ([APP, "README.md"], "true", 1, "unplanned  README.md (changed, but not in the plan)"),
        ([APP, "src/b"], "true", 0, "unplanned  src/b (tolerated: within scope.in)"),
        ([APP, "vendor/b"], "true", 1, "forbidden  vendor/b (scope.out has vendor/**)"),
        ([APP], "echo oops; exit 3", 1, "failed     t: echo oops; exit 3 (exit 3)\n  | oops"),
    ],
)
def test_the_exit_status_and_the_line_that_explains_it(repo, changed, command, status, line):
    repo.approve(validators=f"- t ({command})")
    write(repo, *changed)
    done = repo.run("verify")
    assert done.returncode == status
    assert f"{line}\n" in done.out
    assert ("Not verified" in done.out) is bool(status)
    assert done.err == f"running    t: {command}\n"


def test_the_timeout_flag(repo):
    repo.approve(validators="- slow (sleep 60)")
    write(repo, APP)
    done = repo.run("verify", "--timeout", "0.1s")
    assert done.returncode == 1
    assert "timed out after" in done.out


# Refusals


def never_approved(repo):
    repo.plan(validators="- t (touch ran)")


def in_plan_mode(repo):
    never_approved(repo)
    planfile.plan("task", cwd=repo)


def edited_after_approval(repo):
    repo.approve(validators="- t (true)")
    repo.edit(PLAN, "(true)", "(touch ran)")


def closed(repo):
    repo.approve(validators="- t (touch ran)")
    planfile.done(cwd=repo)


@pytest.mark.parametrize(
    ("arrange", "code", "message"),
    [
        (never_approved, "not-approved", "is not approved"),
        (in_plan_mode, "not-approved", "is not approved"),
        (edited_after_approval, "not-approved", "was edited after it was approved"),
        (closed, "closed", "its status is done"),
    ],
)
def test_validators_run_only_when_approved_or_with_yes(repo, arrange, code, message):
    arrange(repo)
    write(repo, APP)
    with refused(code, message):
        planfile.verify("task", cwd=repo)
    assert planfile.verify("task", run=False, cwd=repo).ok
    assert not (repo / "ran").exists()
    assert planfile.verify("task", yes=True, cwd=repo).ok
    assert (repo / "ran").exists()


def test_a_task_that_stands_in_the_way_of_a_branchs_report_can_be_paused(repo):
    in_plan_mode(repo)
    assert "`planfile done --pause`" in repo.run("verify", "--base", "HEAD").err
    assert repo.run("done", "--pause").returncode == 0
    assert repo.json("verify", "--base", "HEAD", status=1)["missing"]


def test_the_approval_of_one_plan_does_not_run_the_validators_of_another(repo):
    repo.approve()
    repo.plan("other", validators="- t (touch ran)")
    assert repo.json("verify", "other", status=1)["error"]["code"] == "not-approved"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("out:", "out"),
        ("## scope", "## reach"),
        ("## changes-by-file", "## appendix"),
        ("- src/app.py: change it", ""),
        ("- src/app.py: change it", "- <path>: <what>"),
        ("- src/app.py: change it", "- change the whole app"),
        ("generated: ", "generated: about "),
    ],
)
def test_a_plan_whose_lists_or_stamp_cannot_be_read_is_refused(repo, old, new):
    repo.edit(repo.plan(), old, new)
    with refused("invalid"):
        planfile.verify("task", run=False, cwd=repo)


@pytest.mark.parametrize("validators", ["", "- run the tests", '- t (echo "files: <changed>")'])
def test_unreadable_validators_matter_only_if_they_are_to_run(repo, validators):
    repo.plan(validators=validators)
    write(repo, APP)
    assert planfile.verify("task", run=False, cwd=repo).ok
    with refused("invalid"):
        planfile.verify("task", yes=True, cwd=repo)


@pytest.mark.parametrize("risks", ["- bare", "", "- <risk>: <mitigation>"])
def test_an_error_in_another_section_is_no_obstacle(repo, risks):
    repo.plan(risks=risks)
    write(repo, APP)
    assert planfile.verify("task", yes=True, cwd=repo).ok


def test_a_foreign_plan_needs_no_approval_but_has_to_name_a_file(repo):
    repo.write("idea.md", "# Idea\n\nMake it faster.\n")
    with refused("unknown-files"):
        planfile.verify("idea.md", cwd=repo)
    repo.write("idea.md", "# Idea\n\n## Files to Modify\n- `src/app.py`\n")
    assert verdict(repo, "idea.md") == (False, {"missing": [APP]})
    write(repo, APP)
    assert verdict(repo, "idea.md") == (True, {"done": [APP]})


def test_without_a_task_the_plan_has_to_be_named(repo):
    repo.plan()
    with cannot_run("no-task"):
        planfile.verify(cwd=repo)


def test_the_plan_may_be_given_by_keyword(repo):
    assert planfile.verify(plan=repo.plan(), run=False, cwd=repo).path == PLAN


# Where the work is counted from


def start(repo, **options):
    result = planfile.verify("task", run=False, cwd=repo, **options)
    return fields(result, "since", "base", "inferred_from")


def test_from_the_approval_and_not_from_the_plans_base(repo):
    repo.plan()
    approved_at = repo.commit({"README.md": "before the approval\n"})
    planfile.act("task", yes=True, if_stale="proceed", cwd=repo)
    repo.commit({APP: "x\n"})
    assert start(repo) == ("approval", approved_at, None)
    assert verdict(repo) == (True, {"done": [APP]})


def test_from_the_plans_base_without_an_approval(repo):
    base = repo.head
    repo.plan()
    repo.commit({APP: "x\n"})
    assert start(repo) == ("base", base, None)
    assert verdict(repo, "task", run=False) == (True, {"done": [APP]})


def test_from_an_inferred_base(repo):
    repo.git("checkout", "-q", "--orphan", "dated")
    base = repo.commit(date=LONG_AGO)
    repo.commit({APP: "x\n"})
    repo.plan(generated="2020-01-02T00:00Z", header="")
    assert start(repo) == ("base", base, "generated")


def test_from_a_ref_even_with_an_approval(repo):
    earlier = repo.head
    repo.commit({"README.md": "before the approval\n"})
    repo.approve()
    write(repo, APP)
    assert start(repo, base="HEAD~") == ("ref", earlier, None)
    assert verdict(repo, base="HEAD~") == (False, {"done": [APP], "unplanned": ["README.md"]})


def test_in_ci_from_where_the_branch_left_the_ref_and_with_no_state_written(repo):
    fork = repo.head
    repo.git("checkout", "-qb", "topic")
    repo.git("add", repo.plan(header="status: done\n", validators="- t (touch ran)"))
    repo.commit({APP: "x\n"})
    repo.git("checkout", "-q", "main")
    repo.commit({"README.md": "moved on\n"})
    repo.git("checkout", "-q", "topic")
    result = repo.json("verify", "task", "--no-run", "--base", "main")
    assert (result["base"], result["done"]) == (fork, [APP])
    assert repo.git("status", "--porcelain", "--ignored") == ""


@pytest.mark.parametrize("ref", ["nowhere", "--output=x"])
def test_a_ref_that_names_no_commit(repo, ref):
    repo.plan()
    with cannot_run("no-base", "is not a commit"):
        start(repo, base=ref)


def test_a_ref_with_no_commit_in_common(repo):
    repo.git("checkout", "-q", "--orphan", "unrelated")
    repo.commit()
    repo.plan()
    with cannot_run("no-base", "have no common commit"):
        start(repo, base="main")


def test_a_base_that_this_clone_lacks(repo):
    repo.plan(header=f"head: {'1' * 40}\n")
    assert repo.json("verify", "task", "--no-run", status=2)["error"]["code"] == "no-base"
    assert start(repo, base="HEAD") == ("ref", repo.head, None)


# The log


@pytest.mark.parametrize(
    ("changed", "validators", "outcome", "in_scope", "validators_passed"),
    [
        ([APP], "- t (true)", "passed", True, True),
        ([APP], "- none", "passed", True, None),
        ([APP], "- t (false)", "failed", True, False),
        ([], "- t (true)", "failed", True, True),
        ([APP, "src/b"], "- t (true)", "passed", True, True),
        ([APP, "README.md"], "- t (true)", "failed", False, True),
        ([APP, "vendor/b"], "- t (true)", "failed", False, True),
    ],
)
def test_what_is_logged(repo, changed, validators, outcome, in_scope, validators_passed):
    repo.approve(validators=validators)
    write(repo, *changed)
    planfile.verify(by="a script", cwd=repo)
    _, logged = repo.decisions
    assert fields(logged, "event", "mode", "by", "outcome") == (
        "verify",
        "act",
        "a script",
        outcome,
    )
    assert (logged.in_scope, logged.validators_passed) == (in_scope, validators_passed)


def test_nothing_is_logged_before_the_approval(repo):
    in_plan_mode(repo)
    planfile.verify(run=False, cwd=repo)
    assert repo.events == ["plan"]


@pytest.mark.parametrize("by_apply", [True, False])
def test_lines_that_a_block_inserts_may_be_edited(repo, by_apply):
    inserted = "first\nsecond\nthird\nline 5\n"
    repo.approve(blocks=block("src/app.py", "line 5\n", inserted))
    if by_apply:
        planfile.apply(cwd=repo)
    else:
        repo.edit("src/app.py", "line 5\n", inserted)
    repo.edit("src/app.py", "second", "2nd")
    assert planfile.verify(cwd=repo).done == ["src/app.py"]
    with suppress(planfile.Refusal):
        planfile.apply(cwd=repo)
    assert repo.read("src/app.py").count("first") == 1


def test_what_init_writes_during_a_task_is_not_its_work(repo):
    repo.approve()
    repo.write(APP, "new\n")
    planfile.init("claude", cwd=repo)
    assert planfile.verify(cwd=repo).ok
    repo.write(".claude/settings.json", "{}\n")
    assert planfile.verify(cwd=repo).unplanned == [".claude/settings.json"]
