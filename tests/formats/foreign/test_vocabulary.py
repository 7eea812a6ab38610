"""How a table of words is read, and which topic a heading announces."""

import re

import pytest

from planfile.formats.foreign.headings import Topic, topic_of
from planfile.formats.foreign.vocabulary import one_of, whole_word


@pytest.mark.parametrize(
    ("table", "matching", "other"),
    [
        ("add,\n    clean up", ["add", "clean up"], "clean"),
        ("file(s)", ["file", "files"], "s"),
        ("link/point(s/ing) to", ["link to", "links to", "pointing to"], "link"),
        ("no (code )change", ["no change", "no code change"], "no code"),
        ("as.is", ["as is", "as-is"], "asis"),
    ],
)
def test_a_table_matches_its_phrases(table, matching, other):
    matched = [text for text in (*matching, other) if re.fullmatch(one_of(table), text)]
    assert matched == matching


def test_only_a_language_with_spaces_needs_a_word_to_stand_alone():
    assert re.findall(whole_word("file", "文件"), "profile file 修改文件") == ["file", "文件"]


@pytest.mark.parametrize(
    ("title", "topic"),
    [
        ("Step 2: Verification", Topic.WORK),
        ("The fix", Topic.WORK),
        ("Key risks & costs", Topic.BACKGROUND),
        ("Current state", Topic.BACKGROUND),
        ("Options considered", Topic.BACKGROUND),
        ("What we're not doing", Topic.BACKGROUND),
        ("Files that will be changed", Topic.CHANGES),
        ("Modified source files (3)", Topic.CHANGES),
        ("Create or modify", Topic.CHANGES),
        ("変更ファイル", Topic.CHANGES),
        ("2.1 Test files involved", Topic.FILES),
        ("File(s)", Topic.FILES),
        ("Project structure", Topic.LAYOUT),
        ("Update references", None),
        ("Night tolls", None),
    ],
)
def test_topic_of_a_heading(title, topic):
    assert topic_of(title) is topic
