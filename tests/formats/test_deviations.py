"""The items under `Deviations`, as people and models write them."""

import pytest

from planfile.formats.deviations import read_deviations
from planfile.formats.foreign.plan import ForeignPlan


@pytest.mark.parametrize(
    ("items", "why"),
    [
        ("- **src/a.py**: why", "why"),
        ("- **`./src/a.py`:** why", "why"),
        ("- `src/a.py:12` -- why", "why"),
        ("- `src\\a.py`: why", "why"),
        ("- [a.py](src/a.py): why", "why"),
        ("- [x] `src/a.py`: why", "why"),
        ("- `src/a.py`: --force is gone", "--force is gone"),
        ("- `src/a.py`: **not** needed", "**not** needed"),
        ("- `src/a.py`: One.\n- src/a.py: Two.", "One. Two."),
    ],
)
def test_a_file_has_its_whole_reason(items, why):
    assert read_deviations(["## Deviations", *items.split("\n")]) == {"src/a.py": why}


@pytest.mark.parametrize(("bom", "end"), [("", "\n"), ("\ufeff", "\r\n"), ("", "\r")])
def test_they_are_no_part_of_the_wording(bom, end):
    text = bom + "## Deviations\n- a.py: add `a_b`\n## Steps\nAdd `c_d`.\n".replace("\n", end)
    assert ForeignPlan(text, "p.md", "p", ()).wording.additions == {b"c_d"}
