"""Setting a header's keys keeps every other byte, or is refused."""

import re

from hypothesis import given, settings
from hypothesis import strategies as st

from planfile import Refusal
from planfile.formats.foreign.plan import ForeignPlan
from planfile.formats.header import parse_time
from planfile.formats.native.plan import NativePlan
from planfile.formats.progress import without_progress

HEAD, TIME = "0123456789" * 4, "2026-05-18T14:22:00Z"
BODY = ["## goal", "Do it.", "## changes-by-file", "- src/a.py: update `src/a.py`"]

# In the line of a key that may be set, `«»` marks the value, which alone may change.
YAML_KEYS = [
    *["status: «draft»  # note", "status:    «'draft'»", '"status": «"a # b"» # c', "status:«»"],
    *["mode: «plan» #1", "head : «none»  ", "branch: «'it''s'» # c", "generated: «» # when"],
]
YAML_OTHERS = [
    *["# comment", "", "title: 'a' # b", "model:   m", "tags: [a,  b]", "url: a#b"],
    *["notes: |\n  status: kept\n\n  # kept", "todos:\n- id: a\n  status: pending"],
    *["owner: me\n  # indented", "overview: >+\n  Folded.\n"],
]
BARE_KEYS = [
    *["status: «draft»  # note", "- **Status:** `«open»` <!-- a\tb -->", "mode:   «plan»  "],
    *["**mode: «plan»**\\", "head: «none»<!-- c -->", "branch: «#1-fix» # c", "generated:«»"],
]
BARE_OTHERS = ["", "<!--\nstatus: kept\n-->", "model: m  # c", "Stray prose.", "  indented", "***"]
ODD = [
    *["+++", ";;;", "---toml", 'a = "b"', "{", '{"a": 1}', "}", "{status: draft}"],
    *["# plan: a <!-- c -->", "## Steps", "Edit `src/b.py` first.", "    code", "- item", "```"],
    *[
        "overview: a: b",
        "  # indented",
        "  status: «nested»",
        "last seen: today",
        "\tmode: «x»",
        "<!--",
    ],
    *[
        "status: «|»\n  # text\n  more",
        "status: «[a,»\n  b]",
        "status:«»\n  - a",
        "status: «a»\n  b",
    ],
    *["status: «&s draft»", "copy: *s", 'text: "a\nstatus: «b»\nc"', "? status\n: draft"],
    *["Status: «draft»", "a: b\x85c: d", "a: b\rc: d", "status: «!!str a» # b"],
]

changes = st.fixed_dictionaries(
    {},
    optional={
        "status": st.sampled_from(["done", "abandoned"]),
        "mode": st.just("act"),
        "head": st.sampled_from([HEAD, None]),
        "generated": st.just(TIME),
        "branch": st.sampled_from(["main", "#2-é😀", 'a"b', None]),
    },
).filter(bool)


def key_of(line):
    return re.search(r"\w+|$", line)[0].lower()


def lines_from(*pools):
    lines = st.sampled_from([line for pool in pools for line in pool])
    return st.lists(lines, max_size=7, unique_by=key_of)


front_matter = lines_from(YAML_KEYS, YAML_OTHERS).map(lambda lines: ["---", *lines, "---"])
bare_header = lines_from(BARE_KEYS, BARE_OTHERS).map(lambda lines: ["# plan: a", *lines])
odd_front_matter = st.lists(st.sampled_from([*YAML_KEYS, *YAML_OTHERS, *ODD]), max_size=5)
odd_opening = st.lists(st.sampled_from([*BARE_KEYS, *ODD]) | st.just("---"), max_size=6)
any_header = odd_front_matter.map(lambda lines: ["---", *lines, "..."]) | odd_opening


@st.composite
def marked(draw, headers):
    """A plan, saved in any way, with its values still marked."""
    lines = "\n".join([*draw(headers), *BODY]).split("\n")
    ends = draw(st.sampled_from([["\n"], ["\r\n"], ["\r"], ["\n", "\r\n", "\r\n"]]))
    text = "".join(line + ends[number % len(ends)] for number, line in enumerate(lines))
    return draw(st.sampled_from(["", "\ufeff"])) + draw(st.sampled_from([text, text.rstrip()]))


def read(text, is_native):
    text = re.sub("[«»]", "", text)
    return NativePlan(text) if is_native else ForeignPlan(text, "a.md", "a", ["src/a.py"])


def lines_of(text):
    return re.findall(r"\A\ufeff|[^\r\n]*(?:\r\n|\r|\n)|.+", text)


def lines_added(text, keys, edited):
    """Every line of the text must be among the edited ones, with at most its value changed."""
    left, added = lines_of(edited), []
    for line in lines_of(text):
        is_set = "«" in line and key_of(line) in keys
        parts = re.split("«.*»", line) if is_set else [re.sub("[«»]", "", line)]
        is_kept = re.compile(r"[^\r\n]*".join(map(re.escape, parts))).fullmatch
        is_removed = is_set and keys[key_of(line)] is None and not re.search("#|<!--", parts[1])
        index = next((index for index, each in enumerate(left) if is_kept(each)), None)
        if index is None or (is_removed and index):
            assert is_removed, line
        else:
            added += left[:index]
            del left[: index + 1]
    return added + left


def assert_edited(text, keys, is_native):
    """Returns the text before and after."""
    if not is_native:
        keys = {"status": "done"} | {key: keys[key] for key in keys.keys() & {"head", "generated"}}
    old = read(text, is_native)
    new = read(old.with_keys(keys), is_native)
    added = {line.partition(":")[0].rstrip() for line in lines_added(text, keys, new.text)}
    assert added <= {*keys, "---"}
    values = keys | ({"generated": parse_time(TIME)} if "generated" in keys else {})
    assert new.plan.model_dump() == old.plan.model_dump() | values
    assert new.with_keys(keys) == new.text
    return old.text, new.text


@settings(max_examples=200)
@given(marked(front_matter | bare_header), changes)
def test_an_ordinary_header_takes_planfiles_keys_and_keeps_its_approval(text, keys):
    old, new = assert_edited(text, keys, is_native=True)
    assert without_progress(new) == without_progress(old)


@settings(max_examples=100)
@given(marked(front_matter | st.just([])), changes)
def test_another_tools_ordinary_header_takes_them_too(text, keys):
    assert_edited(text, keys, is_native=False)


@settings(max_examples=500)
@given(marked(any_header), changes, st.booleans())
def test_any_header_keeps_its_other_bytes_or_is_refused(text, keys, is_native):
    try:
        assert_edited(text, keys, is_native)
    except Refusal as refusal:
        assert refusal.code == "bad-front-matter"
