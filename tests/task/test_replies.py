"""How a reply to a plan is read, and what it could answer. The messages are model-labelled."""

import pytest

from planfile.task.replies import invites_yes, may_answer, other_question, read_reply
from planfile.task.words import HOW_TO_CONTINUE, STALE_QUESTION

REPLIES = {
    "approval": """
        go | `go` | Proceed. | apply  this plan | LGTM! | approved | looks good, go ahead, thanks
        LGTM, ship it 🚀 | ok go ahead and implement it, thanks | the plan looks good to me
        Implement the plan. | go for it 👍🏽 | pls go ahead | you may begin | you’re good to go
        I approve this plan | plan looks solid, execute it | great plan, let's go | approved as is
        yep, implement it as planned | proceed with the implementation | lgtm :) | **approved**
        lgtm ✔️ | go-ahead | lgtm - go | looks good — proceed | go go go | ok start | lgtm...
        go ahead when you're ready | no objections, go ahead | I'm happy with the plan | lets go
    """,
    "yes": """
        yes | Yes. | y | OK! | okay | k | sure | yep please | 👍 | 👍🏻 | +1 | do it | let's do it
        please do | sounds good to me | continue | go on | that works | ok thanks | perfect, cheers
        let's go with that | no objections
    """,
    "near": """
        go, but skip the docs | lgtm except step 3 | yes, and also add tests | start with the fix
        go ahead with step 1 only | go ahead and commit | go ahead and update the plan | go?
        proceed without the migration | lgtm if the tests pass | skip step 3, then go ahead | lgtm?
        proceed？ | ok? | looks good I guess | lgtm so far | maybe go ahead | go ahead and | nice
        good start | perfect start! | yeah right | do it right | fine, whatever | lgtm 🤔 | sure 🙄
        approved ❌ | lgtm :( | lgtm /s | can you implement it | go build | yes, I read it | ok, no
        do it faster | ok, no changes please | nope, looks good | he said lgtm | I'll approve it
        permission to proceed | looks good... not | go to line 5 | go test ./... | "go ahead"
        > lgtm | ~~approved~~ | start over | continue planning | implement caching for users
    """,
    "other": """
        don't go ahead | do not implement the plan | not approved | unapproved | wait | no | no go
        no-go | not yet | start.go | --apply | -1 | the go module is broken | I'll do it | let it go
        looks bad | the plan is not good | write the plan | build the plan | thanks | please | ?
        👎 | maybe | let's make changes | nothing looks good | please confirm | the tests look good
        it works now | cancel | re-plan | aproved | ja
    """,
}
TABLE = [
    (text.strip(), label)
    for label, texts in REPLIES.items()
    for text in texts.strip().replace("\n", "|").split("|")
]
APPROVING = ("approval", "yes")


@pytest.mark.parametrize(("text", "label"), TABLE)
def test_reply_is_read_as_labelled(text, label):
    assert read_reply(text) == label


@pytest.mark.parametrize(
    "spoiled",
    ["{}?", "{} 👎", "don't {}", "not {}", "no, {}", "{} later", "{}, but", "{}\n- a test", "> {}"],
)
def test_doubt_negation_or_an_unknown_word_spoils_every_approval(spoiled):
    texts = [spoiled.format(text) for text, label in TABLE if label in APPROVING]
    assert [text for text in texts if read_reply(text) in APPROVING] == []


@pytest.mark.parametrize("text", ["", " \n", "...", "*", "\0", "\ud800"])
def test_reply_without_words_is_other(text):
    assert read_reply(text) == "other"


@pytest.mark.parametrize("piece", ["go ", "o", "!", "a.", "-", "👍", " "])
def test_refusal_after_a_megabyte_is_not_an_approval(piece):
    assert read_reply("lgtm " + piece * 1_000_000 + " no") not in APPROVING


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
    assert other_question(before + message) == ""


@pytest.mark.parametrize("before", ["", PLAN], ids=["alone", "after a plan"])
@pytest.mark.parametrize("message", SOMETHING_ELSE)
def test_another_question(before, message):
    assert other_question(before + message)
    assert may_answer("yes", other_question(before + message))


@pytest.mark.parametrize("piece", ["word ", "`", " ", "\n", "http://", "```\n"])
def test_question_after_a_long_message_is_found(piece):
    assert "Postgres or SQLite?" in other_question(piece * 50_000 + "\n\nPostgres or SQLite?")


LONG = "It has a large standard library and a quick compiler, " * 8


@pytest.mark.parametrize(
    ("asked", "reply"),
    [
        ("Go or Rust?", "Go"),
        ("Go or Rust? Say go to approve.", "go, please"),
        ("Should I write it in Go, or Python?", "Go."),
        ("Should I write it in Rust? Or Go?", "Go"),
        ("Should I change it to Go, or proceed?", "Go"),
        ("Golang or Rust?", "Go"),
        ("Which language do you want?", "Go"),
        ("Reply `Go` or `Rust`.", "Go"),
        ("1. Go 2. Rust. Which one?", "Go"),
        ("Which do you prefer?\n\n1. **Go**\n2. **Rust**", "Go"),
        ("Pick one:\n- go\n- rust", "go"),
        ("I could use Go or Rust. Your call.", "Go"),
        ("I can write it in Go or Rust. Let me know.", "Go"),
        ("- Go\n- Rust\n\nAny preference?", "Go"),
        (f"1. Rust: {LONG}\n2. Go: {LONG}\n\nWhich?", "Go"),
        (f"{LONG} so is it Rust or Go?", "Go"),
        ("Should I apply the migration, or only write it?", "apply it"),
        ("Shall I go ahead and drop the old table too?", "go ahead"),
        ("Does the new name look good?", "looks good"),
    ],
)
def test_a_word_that_the_question_offers_may_answer_it(asked, reply):
    question = other_question(asked)
    assert may_answer(reply, question) and len(question) <= 300
    assert not may_answer("lgtm", question)


@pytest.mark.parametrize(
    "asked",
    [
        "Shall I proceed?",
        "Shall I also update the docs?",
        "1. Run `go test`.\n\nShall I also update the docs?",
        "Say go to approve. Any questions?",
        "Postgres or SQLite? Say `go` to approve.",
        "Say `go` to approve, or tell me if you want the docs updated.",
    ],
)
def test_go_approves_after_any_other_question(asked):
    assert not may_answer("go", other_question(asked))


@pytest.mark.parametrize(
    ("said", "invites"),
    [
        ("Does this look good?", True),
        ("Here's the plan.", True),
        ("Say `go` when you have read it.", True),
        (STALE_QUESTION, True),
        ("It undoes the change.", False),
        ("The rows go to the cache.", False),
        ("Is that clear?", False),
    ],
)
def test_an_explanation_invites_no_yes(said, invites):
    assert invites_yes(said) == invites
