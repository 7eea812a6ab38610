"""Which plans `verify --base` takes, and the work against all of them."""

import jsonschema
import pytest
from support import FIVE, NUMBERED, PLAN, cannot_run, fields

import planfile

APP, UTIL = "src/app.py", "src/util.py"
FOREIGN = "# Coupons\n\n- [ ] Modify `src/app.py`\n"


@pytest.fixture(params=[None, "HEAD"], ids=["work tree", "commit"])
def verify(request, branch):
    return lambda **options: planfile.verify(
        base="main", until=request.param, cwd=branch, **options
    )


def lists(result):
    names = ("done", "missing", "unplanned", "forbidden", "tolerated", "earlier")
    return {name: getattr(result, name) for name in names if getattr(result, name)}


@pytest.mark.parametrize("status", ["open", "done"])
def test_a_plan_that_the_branch_adds(branch, verify, status):
    branch.commit_plan(header=f"head: {branch.head}\nstatus: {status}\n")
    branch.commit({APP: "x\n"})
    result = verify()
    assert fields(result, "ok", "plans", "path", "target") == (True, [PLAN], PLAN, "main")
    assert lists(result) == {"done": [APP]}
    assert not (branch / ".planfile").exists()


@pytest.mark.parametrize(
    ("path", "ok", "found"),
    [
        ("vendor/x.py", False, {"forbidden": ["vendor/x.py"]}),
        ("README.md", False, {"unplanned": ["README.md"]}),
        (UTIL, True, {"unplanned": [UTIL], "tolerated": [UTIL]}),
    ],
)
def test_a_file_that_no_plan_lists(branch, verify, path, ok, found):
    branch.commit_plan()
    branch.commit({APP: "x\n", path: "x\n"})
    assert (verify().ok, lists(verify())) == (ok, {"done": [APP]} | found)


def test_a_planned_file_that_did_not_change(branch, verify):
    branch.commit_plan()
    assert (verify().ok, lists(verify())) == (False, {"missing": [APP]})


@pytest.mark.parametrize("required", [False, True])
def test_a_branch_without_a_plan(branch, verify, required):
    branch.commit({APP: "x\n"})
    result = verify(require_plan=required)
    assert (result.ok, result.plans, result.path, lists(result)) == (not required, [], "", {})


def test_a_plan_that_the_branch_leaves_alone_is_not_taken(branch, verify):
    branch.commit_plan()
    branch.git("branch", "-f", "main")
    branch.commit({"README.md": "x\n"})
    assert verify().plans == []


def test_deleting_a_plan_is_no_work(branch, verify):
    branch.commit({"docs/plans/old.md": FOREIGN})
    branch.git("branch", "-f", "main")
    branch.git("rm", "-q", "docs/plans/old.md")
    branch.commit_plan()
    branch.commit({APP: "x\n"})
    assert (verify().plans, lists(verify())) == ([PLAN], {"done": [APP]})


def test_nothing_is_run(branch, verify):
    branch.commit_plan(validators="- t (touch RAN)\n- manual: look at it")
    branch.commit({APP: "x\n"})
    result = verify(yes=True)
    assert (result.validators, (branch / "RAN").exists()) == ([], False)
    assert result.warning.startswith("no validator was run")
    assert [check.text for check in result.manual_checks] == ["look at it"]


def test_an_active_task_comes_first(branch, verify):
    branch.commit_plan("other")
    branch.approve()
    assert verify(run=False).plans == [PLAN]


def test_each_plan_covers_its_own_files(branch, verify):
    branch.commit_plan("one", scope="in: []\nout: []")
    branch.commit_plan("two", scope="in: []\nout: []", changes=f"- {UTIL}: edit")
    branch.commit({APP: "x\n", UTIL: "x\n"})
    result = verify()
    assert fields(result, "ok", "path", "done") == (True, "", [APP, UTIL])
    assert result.plans == [".temp/one/plan.md", ".temp/two/plan.md"]


def test_a_finding_names_its_plan_among_several(branch, verify):
    branch.commit_plan("one")
    branch.commit_plan("two", changes=f"- {UTIL}: edit")
    branch.commit({APP: "x\n"})
    assert verify().reasons == {UTIL: "two: planned, but not changed"}


def test_one_plan_may_list_what_another_keeps_out(branch, verify):
    branch.commit_plan("one", scope=f"in: []\nout: [{UTIL}]")
    branch.commit_plan("two", changes=f"- {UTIL}: edit")
    branch.commit({APP: "x\n", UTIL: "x\n"})
    result = verify()
    assert lists(result) == {"done": [APP, UTIL]}
    assert result.reports[0].notes == [f"Another plan lists files in its scope.out: {UTIL}."]


def test_one_plans_scope_does_not_lift_anothers_ban(branch, verify):
    branch.commit_plan("one")
    branch.commit_plan("two", scope=f"in: []\nout: [{UTIL}]")
    branch.commit({APP: "x\n", UTIL: "x\n"})
    assert lists(verify()) == {"done": [APP], "forbidden": [UTIL]}


@pytest.mark.parametrize("key", ["status: abandoned", "kind: review"])
def test_a_plan_that_promises_no_work_covers_and_misses_none(branch, verify, key):
    branch.commit_plan(header=f"{key}\n", changes=f"- {APP}: edit\n- {UTIL}: edit")
    branch.commit({APP: "x\n"})
    assert (verify().plans, lists(verify())) == ([PLAN], {"unplanned": [APP]})


@pytest.mark.parametrize(
    ("path", "content", "error"),
    [
        (".temp/bad/plan.md", b"\xff", "is not UTF-8"),
        (".temp/bad/plan.md", b"x" * 2**21, "larger than the limit"),
        (".temp/bad/plan.md", b"# plan: bad\n", "has no `changes-by-file`"),
        ("docs/plans/bad.md", b"# Thoughts\n\nDo better.\n", "it names none"),
    ],
    ids=["encoding", "size", "sections", "no files"],
)
def test_a_plan_that_cannot_be_compared_fails_and_hides_no_other(
    branch, verify, path, content, error
):
    branch.commit_plan()
    branch.commit({APP: "x\n", path: content})
    result = verify()
    assert (result.ok, lists(result)) == (False, {"done": [APP]})
    assert error in result.reports[result.plans.index(path)].error


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("docs/plans/coupons.md", FOREIGN),
        ("web/.cursor/plans/coupons.plan.md", FOREIGN),
        (".temp/claude/x/plan.md", f'---\ngenerated: "2026-05-18T14:22:00Z"\n---\n{FOREIGN}'),
    ],
)
def test_another_tools_plan(branch, verify, path, text):
    branch.commit({path: text, APP: "x\n"})
    assert fields(verify(), "ok", "plans", "done") == (True, [path], [APP])


def test_a_plan_that_the_settings_include(branch, verify):
    branch.commit({".planfile.toml": 'plans = ["notes/*.md"]\n'})
    branch.git("branch", "-f", "main")
    branch.commit({"notes/coupons.md": FOREIGN, APP: "x\n"})
    assert fields(verify(), "ok", "plans") == (True, ["notes/coupons.md"])


def test_a_plan_whose_tasks_alone_changed(branch, verify):
    branch.commit({"specs/001-x/plan.md": "# Coupons\n", "specs/001-x/tasks.md": FOREIGN})
    branch.git("branch", "-f", "main")
    branch.edit("specs/001-x/tasks.md", "[ ]", "[x]")
    branch.commit({APP: "x\n", "specs/001-x/contracts/api.yaml": "x\n"})
    assert (verify().plans, lists(verify())) == (["specs/001-x/plan.md"], {"done": [APP]})


def test_a_name_is_resolved_though_the_branch_deletes_its_file(branch, verify):
    branch.git("rm", "-q", UTIL)
    branch.commit({"docs/plans/x.md": "# Tidy\n\n- Delete `util.py`\n"})
    assert lists(verify()) == {"done": [UTIL]}


def test_later_phases_may_be_left(branch, verify):
    branch.commit_plan(changes=f"### One\n- {APP}: edit\n### Two\n- {UTIL}: edit")
    branch.commit({APP: "x\n"})
    assert [verify(phase=phase).missing for phase in (1, 2)] == [[], [UTIL]]
    with cannot_run("usage", "there is no phase 3"):
        verify(phase=3)


def test_the_size_of_each_change(branch, verify):
    branch.commit_plan()
    branch.git("rm", "-q", UTIL)
    branch.commit({APP: NUMBERED.replace("line 5\n", "a\nb\n"), "logo.png": b"\0"})
    sizes = {path: (size.added, size.removed) for path, size in verify().sizes.items()}
    assert sizes == {APP: (2, 1), UTIL: (0, 1), "logo.png": (None, None)}


def test_uncommitted_files_count_unless_the_work_ends_at_a_commit(branch):
    branch.plan(blocks=FIVE)
    branch.write("new.txt", "a\nb")
    result = planfile.verify(base="main", cwd=branch)
    assert fields(result, "plans", "unplanned", "unapplied") == ([PLAN], ["new.txt"], [APP])
    assert result.sizes["new.txt"] == planfile.Size(added=2, removed=0)
    assert planfile.verify(base="main", until="HEAD", cwd=branch).plans == []


def test_a_branch_that_is_not_checked_out(branch):
    branch.commit_plan()
    branch.commit({APP: "x\n"})
    branch.git("switch", "-q", "main")
    result = planfile.verify(base="main", until="topic", cwd=branch)
    assert fields(result, "ok", "plans", "done") == (True, [PLAN], [APP])


def test_the_json_fits_its_schema(branch):
    branch.approve()
    planfile.done(cwd=branch)
    branch.commit({PLAN: branch.read(PLAN), APP: "x\n"})
    output = branch.json("verify", "--base", "main")
    jsonschema.validate(output, planfile.schema("verify"))
    assert output["reports"][0]["record"]["last_verify"] == "none"


def test_an_open_plan_shows_no_record(branch, verify):
    branch.commit_plan(header="last_verify: passed\n")
    assert verify().reports[0].record is None
