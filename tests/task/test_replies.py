"""How a person's reply to a plan is read. The table in replies.txt is model-labelled."""

from pathlib import Path

import pytest

from planfile.task.replies import grammar, read_reply
from planfile.task.replies.spelling import split_words

APPROVING = ("approval", "yes")


def read_table() -> list[tuple[str, str]]:
    rows = []
    label = ""
    for line in Path(__file__).with_name("replies.txt").read_text("utf-8").splitlines():
        if line.startswith("["):
            label = line.strip("[]")
        elif line and not line.startswith("#"):
            rows.append((line.replace("\\n", "\n"), label))
    return rows


TABLE = read_table()
APPROVALS = [text for text, label in TABLE if label in APPROVING]


@pytest.mark.parametrize(("text", "label"), TABLE)
def test_reply_is_read_as_labelled(text, label):
    assert read_reply(text) == label


def test_table_is_large_and_half_of_it_does_not_approve():
    assert len(TABLE) >= 240
    assert 0.45 <= len(APPROVALS) / len(TABLE) <= 0.5


@pytest.mark.parametrize(
    "spoiled",
    [
        "{}?",
        "{} 👎",
        "{} 🤔",
        "don't {}",
        "not {}",
        "no, {}",
        "{} later",
        "{}, but",
        "{}, simpler please",
        "{}, only the tests",
        "check with the team, then {}",
        '"{}"',
        "> {}",
    ],
)
def test_doubt_negation_or_an_unknown_word_spoils_every_approval(spoiled):
    texts = [spoiled.format(text) for text in APPROVALS]
    assert [text for text in texts if read_reply(text) in APPROVING] == []


@pytest.mark.parametrize("text", ["", " \n", "...", "*", "\0", "\ud800"])
def test_reply_without_words_is_other(text):
    assert read_reply(text) == "other"


@pytest.mark.parametrize("piece", ["go ", "o", "!", "a.", ":a", "👍", " "])
def test_refusal_after_a_megabyte_is_not_an_approval(piece):
    assert read_reply("lgtm " + piece * 1_000_000 + " no") not in APPROVING


def test_remark_may_be_long():
    assert read_reply("lgtm, but " + "rename the field and " * 50_000) == "remark"


def test_every_entry_is_short_enough_to_match():
    assert max(len(entry.split()) for entry in grammar.ENTRIES) <= grammar.LONGEST_ENTRY


def test_every_entry_is_in_the_standard_spelling():
    assert [entry for entry in grammar.ENTRIES if split_words(entry) != entry.split()] == []
