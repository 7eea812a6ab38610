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
