"""What a branch's history says of its plans, whatever shape that history has."""

import shlex

import pytest
from support import FIVE, NUMBERED, PLAN, cannot_run, fields

import planfile

APP, UTIL = "src/app.py", "src/util.py"
BOTH = f"- {APP}: edit\n- {UTIL}: edit"
FOREIGN = "# Coupons\n\n- [ ] Modify `src/app.py`\n"
FIRST_LINE = NUMBERED.replace("line 1\n", "one\n")
LAST_LINE = NUMBERED.replace("line 20\n", "twenty\n")
LATER = "2099-01-01T00:00:00Z"


def verify(repo, base="main", **options):
    return planfile.verify(base=base, cwd=repo, **options)


def report(repo, base="main"):
    (only,) = verify(repo, base).reports
    return only


def widening(repo, base="main"):
    return fields(
        report(repo, base), "widened", "files_added", "scope_in_added", "scope_out_removed"
    )


def amend(repo, old, new):
    repo.edit(PLAN, old, new)
    repo.commit()


def list_util(repo):
    amend(repo, "change it\n", f"change it\n- {UTIL}: edit\n")


@pytest.mark.parametrize(
    ("old", "new", "found"),
    [
        ("change it\n", f"change it\n- {UTIL}: edit\n", (True, [UTIL], [], [])),
        ("in: [src/]", "in: [src/, docs/]", (True, [], ["docs/"], [])),
        ("out: [vendor/**]", "out: []", (True, [], [], ["vendor/**"])),
        ("out: [vendor/**]", "out: [vendor/a/]", (True, [], [], ["vendor/**"])),
        ("out: [vendor/**]", "out: [vendor/, db/]", (False, [], [], [])),
        ("in: [src/]", "in: [src/cart/]", (False, [], [], [])),
        ("change it", "change all of it", (False, [], [], [])),
    ],
)
def test_an_edit_to_the_plan_after_the_work_began(branch, old, new, found):
    branch.commit_plan()
    branch.commit({APP: "x\n"})
    amend(branch, old, new)
    assert widening(branch) == found


@pytest.mark.parametrize(
    ("narrow", "wide"),
    [
        ("db/*/x.py", "db/**/x.py"),
        ("?.lock", "*.lock"),
        ("db/*.py", "*.py"),
        ("db/a/", "db/{a,b}/"),
        ("db/a.py (ours)", "db/"),
    ],
)
@pytest.mark.parametrize("grows", [True, False], ids=["grows", "shrinks"])
@pytest.mark.parametrize("scope", ["in: [{}]\nout: []", "in: []\nout: [{}]"], ids=["in", "out"])
def test_globs_are_compared_by_what_they_match(branch, narrow, wide, grows, scope):
    old, new = (narrow, wide) if grows else (wide, narrow)
    branch.commit_plan(scope=scope.format(f'"{old}"'))
    branch.commit({APP: "x\n"})
    branch.commit_plan(scope=scope.format(f'"{new}"'))
    assert report(branch).widened is (grows == scope.startswith("in: [{"))


@pytest.mark.parametrize(
    ("old", "new"),
    [("db/**", "db/*"), ("db/a, db/b", '"db/{a,b}"'), ("a.py (ours)", "a.py (theirs)")],
)
def test_another_spelling_of_a_scope_is_no_widening(branch, old, new):
    branch.commit_plan(scope=f"in: [{old}]\nout: [{old}]")
    branch.commit({APP: "x\n"})
    branch.commit_plan(scope=f"in: [{new}]\nout: [{new}]")
    assert report(branch).widened is False


def test_widening_before_the_work_is_planning(branch):
    branch.commit_plan()
    list_util(branch)
    branch.commit({APP: "x\n"})
    assert report(branch).widened is False


def test_widening_together_with_the_first_work_counts(branch):
    branch.commit_plan()
    branch.write(APP, "x\n")
    list_util(branch)
    assert report(branch).files_added == [UTIL]


def test_widening_alone_does_not_fail(branch):
    branch.commit_plan()
    branch.commit({APP: "x\n", UTIL: "x\n"})
    list_util(branch)
    assert (verify(branch).ok, report(branch).widened) == (True, True)


def test_a_plan_that_came_with_its_work_cannot_be_told_of(branch):
    branch.write(APP, "x\n")
    branch.commit_plan()
    assert report(branch).widened is None
    list_util(branch)
    assert report(branch).widened is True


def test_work_in_a_merge_commit_has_no_known_beginning(branch):
    branch.commit_plan()
    branch.commit_on("main", {"README.md": "x\n"})
    branch.git("merge", "-q", "--no-commit", "main")
    branch.commit({APP: "x\n", UTIL: "x\n"})
    list_util(branch)
    assert report(branch).widened is None


def test_another_plans_work_is_not_its_beginning(branch):
    branch.commit_plan()
    branch.commit_plan("first", changes="- README.md: edit")
    branch.commit({"README.md": "x\n"})
    list_util(branch)
    branch.commit({APP: "x\n"})
    assert [each.widened for each in verify(branch).reports] == [False, False]


def test_a_plan_is_followed_into_an_archive(branch):
    old, new = "openspec/changes/x/tasks.md", "openspec/changes/archive/2026-05-18-x/tasks.md"
    branch.commit({old: FOREIGN})
    branch.commit({APP: "x\n"})
    branch.git("rm", "-q", old)
    branch.commit({new: f"{FOREIGN}- [ ] Modify `{UTIL}`\n"})
    assert fields(report(branch), "path", "files_added") == (new, [UTIL])


def test_an_archived_plan_that_swaps_a_file_is_still_the_same(branch):
    old, new = "openspec/changes/x/tasks.md", "openspec/changes/archive/2026-05-18-x/tasks.md"
    branch.commit({old: f"- [ ] Modify `{APP}`\n"})
    branch.git("branch", "-f", "main")
    branch.commit({UTIL: "x\n"})
    branch.git("rm", "-q", old)
    branch.commit({new: f"- [x] Modify `{UTIL}`\n"})
    assert report(branch).files_added == [UTIL]


def test_a_removed_plan_whose_name_ends_the_same_is_another_plan(branch):
    branch.commit_plan("coupons", changes=f"- {UTIL}: edit")
    branch.git("branch", "-f", "main")
    branch.git("rm", "-rq", ".temp")
    branch.write(APP, "x\n")
    branch.commit_plan("refund-coupons", changes=BOTH)
    assert widening(branch) == (None, [], [], [])


@pytest.fixture
def name_taken(branch):
    """The target has a closed plan `task`, for both files."""
    branch.commit_plan(header="status: done\n", changes=BOTH, generated="2026-01-01T00:00Z")
    branch.git("branch", "-f", "main")
    return branch


def test_a_closed_plan_of_the_same_name_hides_no_widening(name_taken):
    name_taken.commit_plan()
    name_taken.commit({APP: "x\n"})
    list_util(name_taken)
    assert report(name_taken).files_added == [UTIL]


def test_a_closed_plan_of_the_same_name_is_no_earlier_version(name_taken):
    name_taken.write("README.md", "x\n")
    name_taken.commit_plan(changes="- README.md: edit")
    assert widening(name_taken) == (None, [], [], [])


def checklist(title, *paths, box=" "):
    bullets = "".join(f"- [{box}] Modify `{path}`\n" for path in paths)
    return {"implementation_plan.md": f"# {title}\n\n{bullets}"}


@pytest.mark.parametrize("box", [" ", "x"], ids=["open", "closed"])
def test_a_file_that_is_rewritten_for_each_task_holds_a_new_plan(branch, box):
    branch.commit(checklist("Coupons", APP, UTIL, box=box))
    branch.commit({APP: "x\n", UTIL: "x\n"})
    branch.git("branch", "-f", "main")
    branch.commit(checklist("Search", APP, "README.md"), date=LATER)
    branch.commit({"README.md": "x\n"}, date=LATER)
    assert verify(branch).reasons == {APP: "planned, but not changed"}
    assert fields(report(branch), "widened", "moved", "notes") == (False, [], [])


def test_a_plan_that_gets_another_title_is_still_the_same(branch):
    branch.commit(checklist("Coupons", APP))
    branch.git("branch", "-f", "main")
    branch.commit({APP: "x\n"})
    branch.commit(checklist("Coupons and more", APP, UTIL))
    assert report(branch).files_added == [UTIL]


def test_what_the_target_added_to_the_plan_is_no_widening(branch):
    branch.commit_plan()
    branch.git("branch", "-f", "main")
    branch.commit({APP: "x\n"})
    amend(branch, "Revert the commit", "Revert it")
    branch.git("switch", "-q", "main")
    list_util(branch)
    branch.git("switch", "-q", "topic")
    branch.check_out_merge()
    assert report(branch).widened is False


def test_a_named_plan_has_its_history_too(branch):
    branch.commit_plan()
    branch.commit({APP: "x\n"})
    list_util(branch)
    (named,) = verify(branch, plan="task", run=False).reports
    assert named == report(branch)


SHAPES = {
    "left behind": lambda repo: None,
    "target merged in": lambda repo: repo.git("merge", "-q", "-m", "Merge", "main"),
    "rebased": lambda repo: repo.git("rebase", "-q", "main"),
    "merge commit": lambda repo: repo.check_out_merge(),
}


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("stamped", [True, False], ids=["native", "foreign"])
def test_the_targets_work_is_not_the_branchs(branch, shape, stamped):
    if stamped:
        branch.commit_plan(changes=BOTH)
    else:
        branch.commit({"plans/x.md": f"{FOREIGN}- [ ] Modify `{UTIL}`\n"})
    branch.commit({APP: FIRST_LINE})
    branch.commit_on("main", {APP: LAST_LINE, UTIL: "x\n", "vendor/x": "x\n"}, date=LATER)
    SHAPES[shape](branch)
    result = verify(branch)
    assert fields(result, "done", "unplanned", "forbidden") == ([APP], [], [])
    assert result.reasons == {UTIL: "changed only by others' commits"}
    assert result.sizes == {APP: planfile.Size(added=1, removed=1)}
    assert fields(result.reports[0], "moved", "widened") == ([APP, UTIL], False)


@pytest.mark.parametrize("shape", SHAPES)
def test_widening_shows_in_any_shape_of_history(branch, shape):
    branch.commit_plan()
    branch.commit({APP: "x\n"})
    list_util(branch)
    branch.commit_on("main", {"README.md": "x\n"})
    SHAPES[shape](branch)
    assert fields(report(branch), "files_added", "moved") == ([UTIL], [])


def test_a_cited_file_that_the_target_changed(branch):
    branch.commit_plan(approach=f"Call the helper in `{UTIL}`.")
    branch.commit_on("main", {UTIL: "x\n"})
    assert report(branch).moved == [UTIL]


def test_a_base_that_a_rebase_left_behind(branch):
    branch.commit_plan(header=f"head: {'1' * 40}\n")
    branch.commit_on("main", {APP: "x\n"}, date=LATER)
    branch.git("rebase", "-q", "main")
    assert report(branch).moved == [APP]
    assert "compared from the plan's date" in report(branch).notes[0]


@pytest.fixture
def stack(branch):
    """`upper`, with the plan `task`, on `topic`, with another plan for the same file."""
    branch.commit_plan("lower")
    branch.commit({APP: FIRST_LINE})
    branch.git("switch", "-qc", "upper")
    branch.commit_plan(changes=BOTH)
    branch.commit({APP: FIRST_LINE + "more\n", UTIL: "x\n"})
    return branch


def test_a_stacked_branch_has_only_its_own_plan(stack):
    assert fields(verify(stack, "topic"), "ok", "plans") == (True, [PLAN])
    assert fields(report(stack, "topic"), "moved", "widened") == ([], False)


def test_a_whole_stack_has_all_its_plans(stack):
    assert fields(verify(stack), "ok", "plans") == (True, [".temp/lower/plan.md", PLAN])


def test_a_stacked_branch_after_the_lower_one_was_squashed(stack):
    stack.git("switch", "-q", "main")
    stack.git("merge", "-q", "--squash", "topic")
    stack.commit()
    stack.git("switch", "-q", "upper")
    stack.check_out_merge()
    assert fields(verify(stack), "ok", "plans") == (True, [PLAN])
    assert fields(report(stack), "moved", "widened") == ([], False)


@pytest.fixture
def second_phase(branch):
    """`upper` finishes the plan that `topic` began."""
    branch.commit_plan(changes=f"### One\n- {APP}: edit\n{FIVE}\n### Two\n- [ ] {UTIL}: edit")
    branch.commit({APP: NUMBERED.replace("line 5\n", "five\n")})
    branch.git("switch", "-qc", "upper")
    branch.edit(PLAN, "[ ]", "[x]")
    branch.commit({UTIL: "x\n"})
    return branch


@pytest.mark.parametrize("shape", ["left behind", "merge commit"])
def test_what_the_lower_branch_did_of_the_same_plan_is_not_missing(second_phase, shape):
    if shape == "merge commit":
        second_phase.check_out_merge("topic")
    result = verify(second_phase, "topic")
    assert fields(result, "ok", "done", "earlier") == (True, [UTIL], [APP])
    assert result.reports[0].moved == []


def test_somebody_elses_change_on_the_target_is_no_earlier_work(branch):
    branch.commit_plan(changes=BOTH, blocks=FIVE)
    branch.commit({APP: LAST_LINE})
    branch.git("branch", "-f", "main")
    branch.edit(PLAN, "mode: plan\n", "mode: plan\nstatus: done\n")
    branch.commit({UTIL: "x\n"})
    assert fields(verify(branch), "missing", "earlier") == ([APP], [])


@pytest.mark.parametrize(("generated", "missing"), [("2026-05-18", []), ("2026-06-01", [APP])])
def test_a_plan_that_was_closed_expects_nothing_unless_it_was_planned_again(
    branch, generated, missing
):
    branch.commit_plan(header="status: done\n", generated="2026-05-18T14:22Z")
    branch.git("branch", "-f", "main")
    branch.commit_plan(header="status: done\n", generated=f"{generated}T14:22Z", approach="Typo.")
    assert verify(branch).missing == missing


def test_only_the_whole_branch_is_excused_what_a_closed_plan_listed(name_taken):
    amend(name_taken, "Edit it.", "Edit them.")
    closed = "It was closed on the target already."
    excused = "The changes that it listed when it was closed are not expected here."
    assert report(name_taken).notes == [closed, excused]
    named = verify(name_taken, plan="task", run=False)
    assert (named.missing, named.reports[0].notes) == ([APP, UTIL], [closed])


@pytest.fixture
def finished(branch):
    branch.commit_plan()
    branch.commit({APP: "x\n"})
    branch.commit_on("main", {"README.md": "x\n"})
    return branch


def test_a_shallow_clone_is_told_a_command_that_fixes_it(finished, tmp_path):
    clone = finished.clone(tmp_path / "shallow", "--depth=1")
    with cannot_run("no-base") as raised:
        verify(clone, "origin/main")
    assert "fetch-depth: 0" in raised.value.hint
    clone.git(*shlex.split(raised.value.hint.split("`")[-2])[1:])
    assert verify(clone, "origin/main").ok


def test_a_shallow_clone_with_both_parents_of_the_merge_is_not_enough(finished, tmp_path):
    finished.check_out_merge()
    finished.git("switch", "-qc", "merge")
    clone = finished.clone(tmp_path / "shallow", "--depth=2")
    with cannot_run("no-base", "lacks some of the commits"):
        verify(clone, "HEAD^1")
    (named,) = verify(clone, "HEAD^1", plan="task", run=False).reports
    assert fields(named, "widened", "moved") == (None, None)
    assert all("fetch-depth: 0" in note for note in named.notes)


def test_a_partial_clone_says_what_it_lacks(finished, tmp_path):
    amend(finished, "Edit it.", "Edit it all.")
    finished.git("config", "uploadpack.allowFilter", "true")
    clone = finished.clone(tmp_path / "partial", "--filter=blob:none")
    result = verify(clone, "origin/main", until="HEAD")
    assert fields(result, "ok", "done", "sizes") == (True, [APP], {})
    assert result.reports[0].widened is None
    assert "--no-filter" in result.reports[0].notes[0]


def test_stale_takes_the_branchs_changes_for_its_plans_work(branch):
    branch.commit_plan(blocks=FIVE)
    branch.commit({APP: "rewritten\n"})
    assert branch.verdict().advice == "replan"
    assert fields(branch.verdict(base="main"), "advice", "stale") == ("review", True)


def test_stale_still_sees_the_targets_conflict(branch):
    branch.commit_plan(changes=BOTH, blocks=FIVE)
    branch.commit({UTIL: "x\n"})
    branch.commit_on("main", {APP: "rewritten\n"})
    branch.check_out_merge()
    assert branch.verdict(base="main").advice == "replan"


def test_stale_still_sees_the_branchs_conflict_with_another_plan(branch):
    branch.commit_plan(blocks=FIVE)
    branch.git("branch", "-f", "main")
    branch.commit({APP: "rewritten\n"})
    assert branch.verdict(base="main").advice == "replan"
