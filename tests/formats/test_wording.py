"""The steps, the code and the names that each reader hands on."""

import pytest
from support import plan_text

from planfile.formats.foreign.plan import ForeignPlan
from planfile.formats.native.plan import NativePlan
from planfile.formats.wording import words

BODY = """\
### Rates
1. Add `night_rate()` and remove `flatRate`
2. Keep `total`

- [ ] Round it
- An aside

```python
# In cents
night = 3
```

```sh
git commit -m "Charge less at night"
```
"""


@pytest.mark.parametrize(
    "file", [NativePlan(plan_text(approach=BODY)), ForeignPlan(BODY, "a.md", "a", ())]
)
def test_both_readers_see_the_same(file):
    wording = file.wording
    assert {"Rates", "Keep `total`"} <= set(wording.steps)
    assert any("Round it" in step for step in wording.steps)
    assert not {"An aside", "In cents"} & set(wording.steps)
    assert wording.code == ["# In cents", "night = 3"]
    assert wording.names == {b"night_rate", b"flatRate"}
    assert b"total" in wording.code_words
    assert wording.additions == {b"night_rate"}
    assert b"flatRate" in wording.removals
    assert wording.commit_messages == {"charge less at night"}


def test_a_name_stands_apart_from_another_script():
    assert words("调用applyCoupon".encode()) == {"调用".encode(), b"applyCoupon"}
