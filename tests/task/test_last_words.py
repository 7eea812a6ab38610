"""What a bare `yes` could answer. The messages are model-written and model-labelled."""

import pytest

from planfile.task.last_words import asks_something_else
from planfile.task.words import HOW_TO_CONTINUE, STALE_QUESTION

PLAN = """\
# Plan

1. Add `Cart.discount()` to cart.py.
2. Confirm that the tests pass.

```python
rows = db.execute("select * from coupons where code = ?", [code])  # Should I cache this?
```

"""

ONLY_APPROVAL = [
    "",
    "The plan is in plan.md.",
    "Shall I proceed?",
    "**Shall I proceed?**",
    "Does this look good?",
    "Does this plan look right to you?",
    "How does this plan look?",
    "Want me to go ahead and implement it?",
    "Would you like me to proceed with the implementation?",
    "Should I make these changes?",
    "OK to start, or would you like any changes?",
    "Any changes, or shall I start?",
    "Shall I proceed? Or would you like to adjust anything first?",
    "Shall I proceed? Let me know if you’d like any changes.",
    "Does this look good? Shall I start?",
    "Ready for me to start?",
    "Do you approve this plan?",
    "Sound good?",
    "Good to go?",
    "Proceed? (y/n)",
    "Say go to approve.",
    "Say `go` to approve, or tell me what to change.",
    "Let me know if you want me to proceed.",
    "Let me know if this looks good and I'll get started.",
    "I saved the plan — shall I go ahead?",
    "Shall I carry out\nthe plan?",
    STALE_QUESTION,
    "cart.py has changed. The plan is stale; re-plan or proceed?",
    HOW_TO_CONTINUE,
    "It matches `colou?r` and ``a`?``.",
    "See https://example.com/docs?page=2 for the format.",
    "See [the docs](https://example.com/?q=1). Shall I proceed?",
    "~~~\nwhy?\n~~~",
    "````md\n```\nwhy?\n```\n````",
    "It becomes:\n\n    x = a ? b : c\n\nShall I proceed?",
]

SOMETHING_ELSE = [
    "Should I also migrate the old rows?",
    "Postgres or SQLite?",
    "Want me to add that to the plan?",
    "Let me know if you want the docs updated too.",
    "Should I keep the old API? Shall I proceed?",
    "Shall I proceed? Also, is the cache still used?",
    "Shall I proceed with Postgres?",
    "Shall I proceed and delete the old table?",
    "Shall I proceed, or write the tests first?",
    "Should I start with the tests?",
    "Should I implement this or that?",
    "Should I change the plan?",
    "Should I not proceed?",
    "Would you like any changes?",
    "Any questions before I start?",
    "Let me know if you'd like any changes.",
    "Does this look good? Anything to change?",
    "I assumed that prices are in cents. Is that right?",
    "The docs are out of date too. Want me to do that?",
    "I can also add a benchmark.",
    "Happy to split this in two.",
    "Please confirm that the table is unused.",
    "Reply `yes` to drop the table.",
    "Do you want the docs updated",
    "Drop the old rows and\nproceed?",
    "Overwrite the file (y/n)",
    "Should I use `sqlite3`?",
    "Is it https://example.com/api?",
    "## Open questions\n\n- Do coupons stack?\n\nSay go to approve.",
    "1. Add the column.\n\n    Is it nullable?",
    "```\nAn unclosed fence.\nKeep the old API?",
    "要更新文档吗？",
    "?",
    f"Keep the old API? {STALE_QUESTION}",
]


@pytest.mark.parametrize("before", ["", PLAN], ids=["alone", "after a plan"])
@pytest.mark.parametrize("message", ONLY_APPROVAL)
def test_no_question_or_only_the_approval_question(before, message):
    assert not asks_something_else(before + message)


@pytest.mark.parametrize("before", ["", PLAN], ids=["alone", "after a plan"])
@pytest.mark.parametrize("message", SOMETHING_ELSE)
def test_another_question(before, message):
    assert asks_something_else(before + message)


@pytest.mark.parametrize("piece", ["word ", "`", " ", "\n", "http://", "```\n"])
def test_question_after_a_long_message_is_found(piece):
    assert asks_something_else(piece * 50_000 + "\n\nPostgres or SQLite?")
