"""Of the files in a plan's folder, or its tool's, only planning documents are no work."""

import pytest
from chat import Claude

import planfile

APP = "src/app.py"
STEPS = "# Coupons\n\n- [ ] Modify `src/app.py`\n"
SPEC = "specs/001-x/plan.md"
# A plan, a document that belongs with it, and a file that does not.
FOLDERS = [
    (SPEC, "specs/001-x/contracts/api.yaml", "specs/001-x/conftest.py"),
    (SPEC, "specs/001-x/research.md", "specs/001-x/contracts/setup.sh"),
    (SPEC, ".specify/feature.json", "specs/001-x/AGENTS.md"),
    ("openspec/changes/x/proposal.md", "openspec/changes/x/.openspec.yaml", "openspec/specs/a.js"),
    (".kiro/specs/x/tasks.md", ".kiro/specs/x/.config.kiro", ".kiro/specs/x/package.json"),
    ("conductor/tracks/x/plan.md", "conductor/tracks/x/metadata.json", "conductor/tracks/a.py"),
    (".planning/quick/1/1-PLAN.md", ".planning/config.json", ".planning/Makefile"),
    ("docs/stories/1.1.x.md", "docs/stories/sprint-status.yaml", "docs/stories/A.stories.tsx"),
    ("plans/x/plan.md", "plans/x/sketch.png", "plans/x/requirements.txt"),
]


@pytest.mark.parametrize(("plan", "document", "other"), FOLDERS)
def test_verify_and_the_report_show_the_other_file(branch, plan, document, other):
    branch.commit({plan: STEPS, document: "x\n", other: "x\n", APP: "x\n"})
    for result in (
        planfile.verify(base="main", until="HEAD", cwd=branch),
        planfile.verify(plan, base="main", cwd=branch),
    ):
        assert (result.ok, result.done, result.unplanned) == (False, [APP], [other])


@pytest.mark.parametrize(("plan", "document", "other"), FOLDERS)
def test_only_the_other_file_makes_it_stale(repo, plan, document, other):
    repo.commit({plan: STEPS})
    repo.commit({document: "x\n"})
    assert not planfile.stale(plan, cwd=repo).stale
    repo.commit({other: "x\n"})
    assert planfile.stale(plan, cwd=repo).plans[0].reasons == ["commits"]


def test_the_hook_warns_of_the_other_file(repo):
    repo.write(SPEC, STEPS)
    assert planfile.act(SPEC, yes=True, cwd=repo).ok
    chat = Claude(repo)
    assert not chat.write("specs/001-x/research.md").notice
    assert "not in the approved plan" in chat.write("specs/001-x/conftest.py").notice


def test_a_plan_may_list_such_a_file(branch):
    steps = "- [ ] Create `specs/001-x/conftest.py`\n- [ ] Update `specs/001-x/contracts/`\n"
    branch.commit({SPEC: STEPS + steps, "specs/001-x/conftest.py": "x\n", APP: "x\n"})
    result = planfile.verify(base="main", cwd=branch)
    assert (result.ok, result.done) == (True, ["specs/001-x/conftest.py", APP])


def test_a_landed_plans_commits_do_not_hide_it(repo):
    steps = "- [ ] Create `src/coupons.py` with `add_coupon`\n- [ ] Create `src/prices.py`\n"
    repo.commit({"docs/plans/coupons.md": STEPS + steps})
    work = dict.fromkeys([APP, "src/coupons.py", "src/prices.py"], "add_coupon()\n")
    own = repo.commit(work | {"specs/002-y/conftest.py": "", "specs/002-y/spec.md": ""}, "Coupons")
    result = planfile.verify("docs/plans/coupons.md", cwd=repo)
    assert (result.own_commits, result.unplanned) == ([own], ["specs/002-y/conftest.py"])
