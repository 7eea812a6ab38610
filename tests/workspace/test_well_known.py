"""Finding plans without settings, and plans that are more than one file."""

import pytest
from support import cannot_run

import planfile
from planfile.workspace.loading import load
from planfile.workspace.workspace import open_workspace

STEP = "# Plan: tolls\n\nUpdate `src/app.py`.\n"
PLANS = """
    .agent/plans/tolls.md
    .claude/thoughts/plans/tolls.md
    .kiro/specs/tolls/tasks.md
    .planning/phases/01-tolls/01-01-PLAN.md
    _bmad-output/implementation-artifacts/1-2-tolls.md
    conductor/tracks/tolls/plan.md
    docs/plans/add-summary.md
    docs/plans/done/fines.md
    docs/plans/fines-design.md
    openspec/changes/fines/tasks.md
    openspec/changes/tolls/proposal.md
    plans/tolls/plan.md
    specs/001-tolls/plan.md
    thoughts/shared/plans/tolls.md
    web/openspec/changes/tolls/proposal.md
"""
OTHERS = """
    .kiro/specs/tolls/design.md
    .planning/phases/01-tolls/01-01-SUMMARY.md
    _bmad-output/implementation-artifacts/epic-1-retro-2026-01-02.md
    _bmad-output/planning-artifacts/prd.md
    conductor/tracks/tolls/spec.md
    docs/plans/README.md
    docs/plans/_template.md
    docs/plans/add-summary-design.md
    docs/plans/research/tolls.md
    docs/plans/tolls-summary.md
    openspec/changes/tolls/tasks.md
    plans/tolls/phase-1.md
    specs/001-tolls/tasks.md
    src/billing/plans/gold.md
    tests/fixtures/openspec/changes/tolls/proposal.md
    thoughts/searchable/shared/plans/tolls.md
"""


@pytest.fixture
def crowded(repo):
    for path in PLANS.split():
        repo.write(path, STEP)
    for path in OTHERS.split():
        repo.write(path, "# Tolls\n")
    repo.write(".gitignore", ".claude/\n")
    return repo


def test_each_plan_is_found_once_and_nothing_else(crowded):
    finder = open_workspace(crowded).plans
    assert finder.all(widely=True) == PLANS.split()
    assert finder.all() == []


def test_a_plan_behind_a_link_is_found_once(repo):
    repo.write("docs/plans/tolls.md", STEP)
    (repo / "plans").symlink_to("docs/plans")
    assert open_workspace(repo).plans.all(widely=True) == ["docs/plans/tolls.md"]


def test_the_suggested_setting_takes_in_what_was_found(crowded):
    unlisted = open_workspace(crowded).plans.unlisted()
    crowded.write(".planfile.toml", unlisted.setting)
    finder = open_workspace(crowded).plans
    assert finder.unlisted() is None
    assert "openspec/changes/tolls/tasks.md" not in finder.all()


@pytest.mark.parametrize(
    ("folder", "plans"),
    [
        ("openspec", "openspec/changes/fines/tasks.md openspec/changes/tolls/proposal.md"),
        (".kiro/specs/tolls/", ".kiro/specs/tolls/tasks.md"),
        ("specs/001-tolls", "specs/001-tolls/plan.md"),
        ("src/billing/plans", "src/billing/plans/gold.md"),
    ],
)
def test_a_folder_means_the_plans_in_it(crowded, folder, plans):
    assert open_workspace(crowded).plans.select([folder]) == plans.split()


def test_a_command_for_one_plan_refuses_a_folder_of_several_or_none(crowded):
    with cannot_run("usage", "several plans"):
        planfile.show("openspec", cwd=crowded)
    with cannot_run("no-plan"):
        planfile.stale("src", cwd=crowded)


@pytest.mark.parametrize("lead", ["specs/001-a/plan.md", "openspec/changes/a/proposal.md"])
def test_the_tasks_beside_a_plan_give_its_progress_and_files(repo, lead):
    tasks = lead.rpartition("/")[0] + "/tasks.md"
    repo.write(lead, STEP + "- [x] A gate\n")
    repo.write(tasks, "- [x] T001 Create src/toll.py\n- [ ] T002 Measure\n")
    for path in (lead, tasks):
        file = load(open_workspace(repo), path)
        assert [change.path for change in file.plan.changes] == ["src/app.py", "src/toll.py"]
        assert (file.plan.status, file.plan.progress.total) == ("open", 2)
        assert "A gate" in file.full_text()
        assert "T002" in file.full_text()
    repo.edit(tasks, "[ ]", "[x]")
    assert planfile.show(lead, cwd=repo).status == "done"


GSD = ".planning/phases/01-a/01-02-"
TRACK = "conductor/tracks/a/"
STORIES = "_bmad-output/implementation-artifacts/"
REGISTRY = "- [x] **Track: {}**\n*Link: ./tracks/{}/*\n- [ ] **Track: C**\n*Link: ./tracks/c/*\n"


@pytest.mark.parametrize(
    ("plan", "record", "text", "status"),
    [
        (f"{GSD}PLAN.md", f"{GSD}SUMMARY.md", "", "done"),
        (f"{GSD}PLAN.md", ".planning/phases/01-a/01-01-SUMMARY.md", "", "open"),
        (f"{TRACK}plan.md", "conductor/tracks.md", REGISTRY.format("A", "a"), "done"),
        (f"{TRACK}plan.md", "conductor/tracks.md", REGISTRY.format("A", "a_2"), "open"),
        (f"{TRACK}plan.md", f"{TRACK}metadata.json", '{"status": "completed"}', "done"),
        (f"{TRACK}plan.md", f"{TRACK}metadata.json", '{"status": "cancelled"}', "abandoned"),
        (f"{STORIES}1-2-a.md", f"{STORIES}sprint-status.yaml", "s:\n  1-2-a: done # May", "done"),
        (f"{STORIES}1-2-a.md", f"{STORIES}sprint-status.yaml", "s:\n  1-2-a: review", "open"),
    ],
)
def test_a_tools_own_records_close_a_plan(repo, plan, record, text, status):
    repo.write(plan, STEP)
    repo.write(record, text)
    file = load(open_workspace(repo), plan)
    assert (file.plan.status, file.has_document(record)) == (status, True)


@pytest.mark.parametrize(
    ("plan", "other", "belongs"),
    [
        ("openspec/changes/a/proposal.md", "openspec/changes/a/.openspec.yaml", True),
        ("specs/001-a/plan.md", "specs/001-a/contracts/api.yaml", True),
        ("specs/001-a/plan.md", "specs/002-b/contracts/api.yaml", False),
        ("docs/plans/a.md", "docs/plans/build.py", False),
        ("web/plan.md", "web/app.py", False),
    ],
)
def test_the_documents_in_a_plans_own_folder_are_part_of_it(repo, plan, other, belongs):
    repo.write(plan, STEP)
    assert load(open_workspace(repo), plan).has_document(other) is belongs


def test_an_ignored_file_is_not_unresolved(repo):
    repo.write(".gitignore", ".env\n")
    repo.write(".env", "")
    repo.write("docs/plans/a.md", "Update `.env` and `src/nowhere.py`.")
    assert planfile.show("a", cwd=repo).unresolved == ("src/nowhere.py",)


@pytest.mark.parametrize(
    ("change", "expected"),
    [("a.py: round down", False), ("a.py (modify): round down", True), ("a.py (delete): x", True)],
)
def test_a_native_plan_may_say_that_a_file_exists(repo, change, expected):
    path = repo.plan(changes=f"- {change}")
    assert load(open_workspace(repo), path).expects_to_exist("a.py") is expected
