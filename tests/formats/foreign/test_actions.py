import pytest

from planfile.formats.foreign.plan import ForeignPlan


@pytest.mark.parametrize(
    ("text", "actions"),
    [
        ("## Files\n- Create: `src/a.py`\n- Modify: `src/b.py`", ["create", "modify"]),
        ("## Files\n- `src/a.py` (deleted)\n- `src/b.py` (new)", ["delete", "create"]),
        ("## Files to delete\n- `src/a.py`\n## New files\n- `src/b.py`", ["delete", "create"]),
        ("| File | Action |\n|---|---|\n| `src/a.py` | Delete |", ["delete"]),
        ("```\nsrc/\n├── a.py  # NEW\n└── b.py  # DELETE\n```", ["create", "delete"]),
        ("1. Delete `src/a.py` and `src/b.py`.", ["delete", "delete"]),
        ("1. Rename `src/a.py` to `src/b.py`.", ["delete", "create"]),
        ("1. Create `src/a.py`.\n2. Update `src/a.py`.", ["create"]),
        ("1. Create `src/a.py`.\n2. Delete `src/a.py`.", ["modify"]),
        ("1. Remove the flag from `src/a.py`.", ["modify"]),
        ("1. Remove `src/a.py` from the build.", ["modify"]),
        ("1. Delete `src/a.py:10-20`.", ["modify"]),
        ("1. Delete `src/a.py` (lines 10-20).", ["modify"]),
        ("## Files\n- `src/a.py`: delete old helper", ["modify"]),
        ("## Files to delete\n- `src/a.py:10-20`", ["modify"]),
    ],
)
def test_an_action_is_read_only_where_it_is_plain(text, actions):
    plan = ForeignPlan(f"# Title\n\n{text}\n", "plan.md", "x", []).plan
    assert [change.action for change in plan.changes] == actions


FILES = frozenset({"src/old.py", "a/__main__.py", "b/__main__.py"})


def read(text):
    return ForeignPlan(f"# Title\n\n{text}\n", "plan.md", "x", FILES)


@pytest.mark.parametrize(
    ("text", "action", "expected"),
    [
        ("Modified: `src/a.py`", "modify", True),
        ("## Files to modify\n- `src/a.py`", "modify", True),
        ("## Files\n- `src/a.py`: update the rates", "modify", True),
        ("## Files\n- `src/a.py:10-20`", "modify", True),
        ("| File | Action |\n|---|---|\n| `src/a.py` | Modify |", "modify", True),
        ("Fix the rounding in `src/a.py`.", "modify", True),
        ("Delete `src/a.py`.", "delete", True),
        ("## Files\n- `src/a.py`", "modify", False),
        ("## Files\n- Create or update `src/old.py`", "modify", False),
        ("<files>src/old.py</files>", "modify", False),
        ("<files>src/a.py</files>", "create", False),
        ("<files>src/a.py</files>\n\nUpdate `src/a.py`.", "modify", True),
        ("## Files\n- `src/a.py` - new migration", "create", False),
        ("## File structure\n```\nsrc/\n└── a.py  # MODIFIED\n```", "modify", True),
        ("Add a flag to `src/a.py`.", "modify", False),
        ("## Files to modify\n- `src/a.py` (new)", "create", False),
        ("Create the toll model in `src/a.py`.", "create", False),
        ("Create the toll model in `src/old.py`.", "modify", False),
        ("**Files:**\n- Test: `src/a.py`", "create", False),
        ("Create `src/a.py`. Then update `src/a.py`.", "create", False),
    ],
)
def test_saying_modify_differs_from_saying_nothing(text, action, expected):
    file = read(text)
    (change,) = file.plan.changes
    assert (change.action, file.expects_to_exist(change.path)) == (action, expected)


@pytest.mark.parametrize(
    ("text", "unresolved"),
    [
        ("Update `__main__.py`.", "__main__.py"),
        ("Modify `src/nowhere.py`.", "src/nowhere.py"),
        ("Delete `src/nowhere.py`.", "src/nowhere.py"),
        ("## Files\n- `lib/*.py`\n- `src/*.py`\n- `a/`", "lib/*.py"),
        ("Update `old.py` and `a/__main__.py`.", ""),
        ("Create `src/new.py`.", ""),
    ],
)
def test_unresolved(text, unresolved):
    assert list(read(text).plan.unresolved) == unresolved.split()


@pytest.mark.parametrize(
    ("text", "paths"),
    [
        ("- [ ] Update `src/a.py` [Source: docs/layout.md#api]", ["src/a.py"]),
        (
            "## Current state\n- `src/a.py` rounds\n\n## Scope\n**In scope**: the files above.",
            ["src/a.py"],
        ),
        ("## Current state\n- `src/a.py` rounds\n\n## Scope\n**Out of scope**: files above.", []),
        ("## Scope\n**Out of scope**:\n- Changing `TollBooth`\n- Add `TollBooth` tests", []),
    ],
)
def test_what_a_plan_takes_in_and_leaves_out(text, paths):
    files = frozenset({"src/a.py", "src/TollBooth.java", "docs/layout.md"})
    plan = ForeignPlan(text, "plans/a.md", "a", files).plan
    assert [change.path for change in plan.changes] == paths
