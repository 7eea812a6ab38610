"""Whole plans in each dialect, and what a plan says of itself."""

import glob
from datetime import UTC, datetime
from pathlib import Path

import pytest

from planfile.formats.foreign.places import WELL_KNOWN
from planfile.formats.foreign.plan import ForeignPlan

# Dialect: where its plan lies, the files it changes and the files it cites.
PLANS = {
    "claude-code": (
        ".claude/plans/quiet-green-heron.md",
        "garden/schedule.py garden/__init__.py",
        "garden/pump.py garden/lights.py",
    ),
    "cursor": (
        ".cursor/plans/labels_0a1b2c3d.plan.md",
        "src/shelves/labels.ts src/printer/queue.ts",
        "src/printer/sizes.ts",
    ),
    "spec-kit": (
        "specs/004-overdue/plan.md",
        "library/notices/compose.py library/notices/send.py library/loans/due.py"
        " tests/test_notices.py",
        "library/members.py",
    ),
    "superpowers": (
        "docs/plans/2026-01-09-tides.md",
        "src/tides.js src/app.js test/tides.test.js docs/tides.md",
        "",
    ),
    "codex-execplan": (
        "docs/execplans/fares.md",
        "src/fare.rs tests/fare.rs",
        "docs/tariff.md src/ticket.rs tests/zones.rs",
    ),
    "openspec": (
        "openspec/changes/scale-recipes/proposal.md",
        "app/recipes/scale.ts app/recipes/view.ts app/forms/recipe.tsx",
        "",
    ),
    "kiro": (
        ".kiro/specs/hives/tasks.md",
        "src/models/hive.py tests/test_hive.py",
        "config/limits.yaml",
    ),
    "humanlayer": (
        "thoughts/shared/plans/ferries.md",
        "lib/board.ex examples/board.exs",
        "lib/harbour.ex lib/buses.ex lib/timetable.ex",
    ),
    "cline": ("implementation_plan.md", "web/vote.js package.json", "web/tally.js"),
    "gsd": (
        ".planning/phases/02-kilns/02-01-PLAN.md",
        "kiln/curve.py tests/test_curve.py kiln/timer.py",
        "kiln/probe.py docs/firing.md",
    ),
    "conductor": ("conductor/tracks/looms_20260301/plan.md", "loom/warp.go loom/warp_test.go", ""),
    "bmad": (
        "_bmad-output/implementation-artifacts/1-2-seed-swap.md",
        "src/swap.ts src/swap.test.ts",
        "src/seeds.ts docs/architecture.md",
    ),
}
every_dialect = pytest.mark.parametrize("dialect", PLANS)


def text_of(dialect: str) -> str:
    return (Path(__file__).parent / "plans" / f"{dialect}.md").read_text(encoding="utf-8")


def read(text, path="plan.md"):
    return ForeignPlan(text, path, "p", ()).plan


def plan_of(dialect):
    return read(text_of(dialect), PLANS[dialect][0])


def summaries(plan):
    return {change.path: change.summary for change in plan.changes}


@every_dialect
def test_changes_are_told_from_cites(dialect: str) -> None:
    plan = plan_of(dialect)
    _, changes, cites = PLANS[dialect]
    assert plan.dialect == dialect
    assert list(summaries(plan)) == changes.split()
    assert list(plan.cites) == cites.split()


@every_dialect
def test_the_text_alone_tells_the_dialect(dialect: str) -> None:
    assert read(text_of(dialect), "/elsewhere/notes.md").dialect == dialect


@every_dialect
def test_a_stamp_changes_only_the_time_and_the_base(dialect: str) -> None:
    text = text_of(dialect)
    stamp = f"generated: 2026-05-18T14:22Z\nhead: {'a' * 40}\n"
    stamp += "" if "\nbranch:" in text else "branch: main\n"
    stamped = f"---\n{stamp}{text[4:]}" if text.startswith("---") else f"---\n{stamp}---\n{text}"
    plan = read(stamped, PLANS[dialect][0])
    stamp_fields = {"generated": datetime(2026, 5, 18, 14, 22, tzinfo=UTC), "head": "a" * 40}
    assert plan == plan_of(dialect).model_copy(update=stamp_fields)


@every_dialect
def test_line_ends_and_a_bom_change_nothing(dialect: str) -> None:
    text = "\ufeff" + text_of(dialect).replace("\n", "\r\n")
    assert read(text, PLANS[dialect][0]) == plan_of(dialect)


def test_the_well_known_places_hold_every_dialect(tmp_path: Path) -> None:
    paths = {path for path, _, _ in PLANS.values()}
    for path in (*paths, "README.md", "vendor/docs/plans/other.md"):
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / path).touch()
    found = (
        glob.glob(place, root_dir=tmp_path, recursive=True, include_hidden=True)
        for place in WELL_KNOWN
    )
    assert set().union(*found) == paths
    assert not any(place.startswith("*") for place in WELL_KNOWN)


@pytest.mark.parametrize(
    ("dialect", "title", "goal", "tasks"),
    [
        ("cursor", "Shelf labels", "Print a label for each shelf.", (1, 2)),
        ("spec-kit", "Overdue notices", "Tell borrowers when a book is late.", (0, 0)),
        ("superpowers", "Tide Tables Implementation Plan", "Show the next high tide.", (1, 2)),
        (
            "codex-execplan",
            "Round fares to the cent",
            "A fare never shows a third decimal.",
            (1, 1),
        ),
        ("openspec", "scale-recipes", "Recipes cannot be scaled.", (0, 0)),
        ("kiro", "hives", "", (1, 2)),
        ("gsd", "Ramp the kiln along a curve", "Ramp the kiln along a curve.", (0, 1)),
        ("conductor", "Warp counter", "", (1, 4)),
        ("bmad", "Story 1.2: Seed swap", "As a gardener, I want to swap seeds.", (0, 2)),
        ("cline", "Implementation Plan", "Let the choir vote on songs.", (0, 0)),
    ],
)
def test_title_goal_and_progress(
    dialect: str, title: str, goal: str, tasks: tuple[int, int]
) -> None:
    plan = plan_of(dialect)
    assert (plan.title, plan.goal) == (title, goal)
    assert (plan.progress.done, plan.progress.total) == tasks


def test_summaries() -> None:
    expected = {"web/vote.js": "the ballot", "package.json": "add a script"}
    assert summaries(plan_of("cline")) == expected
    assert summaries(plan_of("humanlayer"))["lib/board.ex"] == "1. Last departure"


@pytest.mark.parametrize(
    ("text", "commit", "branch"),
    [
        (text_of("humanlayer"), "0123abc", "ferry-times"),
        (text_of("spec-kit"), None, "004-overdue"),
        ("# T\n**Base commit:** `abcdef12` (main)\n**Branch**: fix/a", "abcdef12", "fix/a"),
        ("# T\n- **Planned at**: commit `abc1234`, 2026-03-01", "abc1234", None),
        ("# T\n> Written against: main @ 1234567", "1234567", None),
        ("---\nbaseline_revision: 0a1b2c3d\n---\n", "0a1b2c3d", None),
        ("# T\n**Planned at**: 20260301", None, None),
        ("---\ngit_commit: --output=x\n---\n", None, None),
        ("# T\n## Step 1\nCommit: abcdef12\nBranch: other", None, None),
    ],
)
def test_commit_and_branch(text: str, commit: str | None, branch: str | None) -> None:
    plan = read(text)
    assert (plan.head, plan.branch) == (commit, branch)


@pytest.mark.parametrize(
    ("text", "path", "done"),
    [
        ("", "plan.md", False),
        ("- [x] a\n- [X] b", "plan.md", True),
        ("- [x] a\n- [-] b", "plan.md", False),
        *(
            (f"- [x] a\n{task} b", "plan.md", False)
            for task in ("- [/]", "- []", "-[ ]", "- [>]", "1.[ ]", "### [ ]", "[ ]", "- [  ]")
        ),
        ("- [x] a\n-[x] b\n- [✓] c\n- [ x] d\n- [P] e\n- [1](f)", "plan.md", True),
        ("- [x] a\n- [ ]* an optional test", "plan.md", True),
        ("- [x] a\n```sh\nls\n``` and then\n- [ ] b\n```\nls\n```", "plan.md", False),
        ("- [x] a\n```\nls\n```Run `ls`.\n- [ ] b\n```\nls\n```", "plan.md", False),
        ("", "conductor/archive/a/plan.md", True),
        ("", ".planning/milestones/v1.0-phases/01-a/01-01-PLAN.md", True),
        ("## Prerequisites\n### Tools\n- [x] a", "plan.md", False),
        ("## Prerequisites\n- [x] a\n## Steps\n- [x] b", "plan.md", True),
        ("```\n- [x] a\n```", "plan.md", False),
        ("---\nstatus: done\n---", "plan.md", True),
        ("# T\n**Status**: ✅ Completed (May)", "plan.md", True),
        ("# T\n## Status\n\nComplete", "plan.md", True),
        ("# T\nStatus: In progress (phase 1 complete)", "plan.md", False),
        ("# T\nStatus: Complete rewrite pending", "plan.md", False),
        ("# T\n## Research\n**Status**: Complete", "plan.md", False),
        ("", "openspec/changes/archive/2026-01-01-a/tasks.md", True),
        ("", ".cursor/plans/done/a.md", True),
        ("", "packages/archive/docs/plans/a.md", False),
    ],
)
def test_done(text: str, path: str, done: bool) -> None:
    assert read(text, path).status == ("done" if done else "open")


def test_an_abandoned_plan_is_not_done_by_its_ticks():
    assert read("---\nstatus: abandoned\n---\n- [x] a").status == "abandoned"


def test_front_matter_that_is_not_yaml_is_still_read() -> None:
    text = text_of("cursor").replace("Print a label", "Labels: print one")
    plan = read(text)
    assert plan.dialect == "cursor"
    assert plan.goal == "Labels: print one for each shelf."
    assert plan.progress.total == 2
