"""Actions, moves and phases."""

import pytest
from support import block, fields, plan_text

import planfile
from planfile.formats.native.plan import NativePlan

CREATE = [
    "a.py (new)",
    "a.py (new file): the cart",
    "a.py [new]: the cart",
    "`a.py` (NEW) — the cart",
    "(new) a.py",
    "Create a.py",
    "Create a.py (the cart)",
    "Add `a.py`: the cart",
    "**Created:** a.py",
    "🆕 a.py",
    "a.py: new",
    "a.py: create",
    "a.py: new file with the cart",
    "a.py: (new) the cart",
]
DELETE = [
    "a.py (delete)",
    "a.py (removed): unused",
    "a.py (delete, replaced by b.py)",
    "a.py [deleted]",
    "a.py [delete]: old helpers",
    "[deleted] a.py",
    "`a.py` (to be deleted)",
    "Delete a.py",
    "Delete a.py (obsolete)",
    "Remove `a.py`: unused",
    "Delete the file `a.py`",
    "Deleted: a.py",
    "a.py: delete",
    "a.py: **Delete**.",
    "a.py: delete it",
    "a.py: delete (no longer used)",
    "a.py: delete, unused",
    "a.py: delete; b.py takes over",
    "a.py — remove this file",
    "a.py: delete the file, since nothing imports it",
]
MODIFY = [
    "a.py: change it",
    "a.py: remove the unused import",
    "a.py: delete old helper",
    "a.py: remove unused imports",
    "a.py: remove - unused import",
    "a.py: remove: `helper`",
    "a.py: delete, rename and add helpers",
    "a.py: remove its cache",
    "a.py: remove it from the list",
    "a.py: remove the file handle",
    "a.py: delete the file when the upload ends",
    "a.py: delete() takes a flag",
    "a.py: do not delete",
    "a.py: delete\n  - the helper\n  - its import",
    "a.py (remove the helper)",
    "a.py (remove `helper`)",
    "a.py (lines 3-9): delete",
    "a.py:3-9: delete",
    "Delete a.py:3-9",
    "Remove a.py (the unused import)",
    "Remove the import from `a.py`",
    "Modify a.py: delete",
    "a.py: new helper",
    "a.py: create the table",
    "a.py: new file format",
    "a.py: move the helper to b.py",
    "a.py: rename to Cart.total",
]


def read(changes, blocks=""):
    """The plan, which must be valid and survive being rendered, also by way of JSON."""
    file = NativePlan(plan_text(changes=changes, blocks=blocks))
    assert file.violations() == []
    copy = planfile.Plan.model_validate_json(file.plan.model_dump_json())
    assert planfile.parse(planfile.render(copy)) == file.plan
    return file.plan


@pytest.mark.parametrize(
    ("bullet", "action"),
    [
        *((bullet, "create") for bullet in CREATE),
        *((bullet, "delete") for bullet in DELETE),
        *((bullet, "modify") for bullet in MODIFY),
    ],
)
def test_the_action(bullet, action):
    (change,) = read(f"- {bullet}").changes
    assert fields(change, "path", "action") == ("a.py", action)


@pytest.mark.parametrize(
    ("bullet", "summary"),
    [("a.py (delete): old", "(delete) old"), ("Create a.py", "Create"), ("a.py: delete", "delete")],
)
def test_the_words_of_an_action_stay_in_the_summary(bullet, summary):
    assert read(f"- {bullet}").changes[0].summary == summary


@pytest.mark.parametrize(("search", "action"), [("", "create"), ("x\n", "modify")])
def test_a_block_says_more_than_a_lone_verb(search, action):
    assert read("- a.py: remove", block("a.py", search, "")).changes[0].action == action


@pytest.mark.parametrize(
    "bullet",
    [
        "a.py -> b.py",
        "a.py → b.py: move",
        "a.py => b.py (rename)",
        "`a.py` -> `b.py` (rename): clearer",
        "**a.py** -> **b.py**",
        "Move a.py -> b.py",
        "Rename `a.py` to `b.py`",
        "Renamed: a.py -> b.py",
        "a.py: rename to b.py",
        "a.py (moved to `b.py`)",
        "[x] a.py -> b.py",
    ],
)
def test_a_move_is_a_delete_and_a_create(bullet):
    changes = read(f"- {bullet}").changes
    assert [fields(change, "path", "action", "moved_to", "moved_from") for change in changes] == [
        ("a.py", "delete", "b.py", None),
        ("b.py", "create", None, "a.py"),
    ]


@pytest.mark.parametrize(
    "changes", ["- a.py -> b.py: copy", "- a.py, b.py: x", "- a.py: move to b.py\n- b.py: take it"]
)
def test_what_is_no_move(changes):
    assert [change.action for change in read(changes).changes] == ["modify", "modify"]


def test_ticks_survive_rendering_and_a_shared_box_counts_once():
    changes = "- [x] a.py, b.py: x\n- [x] c.py: y\n- [~] d.py: z\n- e.py: z"
    plan = planfile.parse(plan_text(changes=changes))
    assert planfile.parse(planfile.render(plan)).changes == plan.changes
    assert [change.ticked for change in plan.changes] == [True, True, True, False, None]
    assert fields(plan.progress, "done", "total") == (2, 3)


def test_a_file_has_a_change_and_blocks_in_each_of_its_phases():
    one, two = block("a.py", "1\n", ""), block("a.py", "2\n", "")
    plan = read(f"- top.py: x\n### Model\n- a.py: x\n{one}### Views\n#### Web\n- a.py: y\n{two}")
    assert plan.phases == ("Model", "Views")
    assert [(c.path, c.phase, [b.search for b in c.blocks]) for c in plan.changes] == [
        ("top.py", 1, []),
        ("a.py", 1, ["1\n"]),
        ("a.py", 2, ["2\n"]),
    ]


@pytest.mark.parametrize(
    ("changes", "phases"),
    [
        ("### Phase 1\n### Phase 2\n- a.py: x", ("Phase 1", "Phase 2")),
        ("### [x] CI/CD\n- a.py: x\n### Blocks", ("CI/CD",)),
        ("### Create a.py\n- a.py: x\n### Node.js\n- b.py: y", ("Create a.py", "Node.js")),
        ("### One\n### a.py\n- a.py: x", ("One",)),
        ("### a.py\n- a.py: x\n### 2. `b.py` (new)\n- b.py: y", ()),
        ("- a.py: x\n- b.py: y\n### a.py", ()),
        ("- a.py: x\n- b.py: y\n### Step 1: a.py", ()),
    ],
)
def test_which_headings_are_phases(changes, phases):
    edit = block("" if changes.endswith("a.py") else "a.py", "x\n", "")
    plan = read(changes, edit)
    assert (plan.phases, len(plan.changes[0].blocks)) == (phases, 1)
    assert (plan.changes[0].phase is None) == (not phases)


def test_a_file_stands_once_in_a_phase():
    file = NativePlan(plan_text(changes="### One\n- a.py: x\n### Two\n- a.py: y\n- a.py: z"))
    assert [violation.rule.code for violation in file.violations()] == ["PF501"]
