import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import block, plan_text

import planfile
from planfile.formats.header_edit import set_keys
from planfile.formats.progress import OWN_KEYS, without_progress

RISKS = "# plan: a\n## risks\n"
UNCLOSED = "<<<<<<< SEARCH\n"

# A text, and two things to put in place of its `@`.
PROGRESS = {
    "a tick": (RISKS + "- [@] a: b", " ", "x"),
    "a capital tick": (RISKS + "1. [@] a: b", " ", "X"),
    **{f"the state [{state}]": (RISKS + "- [@] a: b", " ", state) for state in [*"~-/>!?✓", ""]},
    "one state for another": (RISKS + "- [@] a: b", "~", "x"),
    "a tick on a phase": ("# plan: a\n## changes-by-file\n### [@] One\n- a.py: b", " ", "x"),
    "a tick on a typed bullet": (RISKS + "• [@] a: b", " ", "x"),
    "a tick after a comment": (RISKS + "<!-- c --> - [@] a: b", " ", "x"),
    "a tick on the line below its bullet": (RISKS + "-\n  [@] a: b", " ", "x"),
    "a tick below what only resembles a marker": (RISKS + "<<<<< search me\n- [@] a", " ", "x"),
    "a tick below a marker in a comment": (f"{RISKS}<!--\n{UNCLOSED}-->\n- [@] a", " ", "x"),
    "a tick in a fenced plan": ("```md\n# Title\n- [@] a\n```", " ", "x"),
    "a key": ("# plan: a\nmode: @", "plan", "act"),
    "an added key": ("# plan: a\n@## goal", "", "status: done\n"),
    "a key in a bullet": ("# plan: a\n+ **Mode:** @", "plan", "act"),
    "a key below a heading in a comment": ("# plan: a\n<!--\n# note\n-->\nmode: @", "plan", "act"),
    "a key below YAML comments": ("---\n# one\n# two\nmode: @\n---", "plan", "act # c"),
    "line ends": ("# plan: a@mode: plan@## goal@", "\n", "\r\n"),
    "a BOM": ("@# plan: a", "", "\ufeff"),
    "blank lines at the end": ("# plan: a@", "", "\n\n"),
}
AMENDMENTS = {
    "the kind": ("# plan: a\nkind: @", "fix", "review"),
    "a key in the body": ("# plan: a\n## goal\nmode: @", "plan", "act"),
    "a key that ends a comment": ("# plan: a\n<!--\nmode: @\nkind: review\n-->", "x", "-->"),
    "a key that turns front matter into a rule": ("@---\nkind: >\n fix\n---", "", "mode: act\n"),
    "a key that breaks the YAML": ("---\nkind: >\n fix\nhead: @\n---", "none", "["),
    "a key that takes another's value": ("---\nmodel: a\n@  b\n---", "", "branch: c\n"),
    "a key's name within a YAML value": ("---\nmodel: |\n  mode: @\n---", "a", "b"),
    "a box in a block": (plan_text(blocks=block("src/app.py", "", "- [@] a\n")), " ", "x"),
    "a box in a block, below a longer marker": (
        plan_text(blocks=block("src/app.py", "", ">>>>>>>>> REPLACE\n- [@] a\n")),
        " ",
        "x",
    ),
    "a state in a block": (plan_text(blocks=block("src/app.py", "", "- [@] a\n")), "-", "~"),
    "a box in a path": (plan_text(changes="- [@]/a.py: b"), " ", "x"),
    "a carriage return in a block": (
        plan_text(blocks=block("src/app.py", "", "a@b\n")),
        "\n",
        "\r",
    ),
}


@pytest.mark.parametrize("edit", PROGRESS)
def test_progress_is_left_out(edit):
    text, old, new = PROGRESS[edit]
    assert without_progress(text.replace("@", old)) == without_progress(text.replace("@", new))


@pytest.mark.parametrize("edit", AMENDMENTS)
def test_a_change_of_plan_is_kept(edit):
    text, old, new = AMENDMENTS[edit]
    before, after = text.replace("@", old), text.replace("@", new)
    assert content(before) != content(after)
    assert without_progress(before) != without_progress(after)


@pytest.mark.parametrize("header", ["# plan: a\n", "---\ntodos:\n- a\n---\n", "---\nhead:\n---\n"])
def test_setting_planfiles_own_keys_is_progress(header):
    stamp = {"mode": "act", "generated": "2026-05-18T14:22Z", "head": "0" * 40, "branch": 'é/"a"'}
    assert without_progress(set_keys(header, stamp)) == without_progress(header)


def content(text):
    """A plan without planfile's own keys, and without ticks anywhere but in paths and blocks."""
    plan = planfile.parse(text)
    rest = repr(plan.model_dump(exclude={*OWN_KEYS, "progress"}))
    rest = rest.replace("True", "False")
    edits = [(change.path, change.blocks) for change in plan.changes]
    return re.sub(r"\[[xX]\]", "[ ]", rest), edits, plan.progress.total


KEY_LINES = ["mode: act", "- **Status:** done", "head: [", "branch: -->", "  branch: a"]
HEADER_LINES = [
    *KEY_LINES,
    "---",
    "# plan: a",
    "# note",
    "<!--",
    "-->",
    "kind: fix # c",
    "model: m",
]
BODY_LINES = [
    *["## changes-by-file", "## risks", "## approach", "```", "<!--", "-->", "mode: act", ""],
    *["<<<<<<< SEARCH", "=======", ">>>>>>> REPLACE", ">>>>>>>>> REPLACE", "<<<<< search me"],
    *["- [ ] a.py: b", "• [ ] b.py: c", "2) [ ] c", "  - [ ] d", "-\xa0[ ] e", "-\n  [ ] f"],
    *["<!-- c --> * [ ] g", "- [ ]/h.py: i", "- [ ](j.py): k"],
    "<<<<<<< SEARCH\n- [ ] l\n=======\n>>>>>>> REPLACE",
]
headers = st.lists(st.sampled_from(HEADER_LINES), max_size=8)
bodies = st.lists(st.sampled_from(BODY_LINES), min_size=4, max_size=14)


@settings(max_examples=200)
@given(headers, bodies)
def test_a_tick_is_progress_if_it_is_counted_and_never_if_it_changes_the_plan(header, body):
    text = "\n".join([*header, "## changes-by-file", *body])
    for box in re.finditer(r"\[ \]", text):
        ticked = f"{text[: box.start()]}[x]{text[box.end() :]}"
        if without_progress(ticked) == without_progress(text):
            assert content(ticked) == content(text)
        else:
            assert planfile.parse(ticked).progress.done == 0


@settings(max_examples=200)
@given(headers, st.sampled_from(KEY_LINES), st.booleans())
def test_a_key_that_is_progress_leaves_the_rest_of_the_plan(header, key, in_front_matter):
    lines = ["---", *header, "---"] if in_front_matter else header
    lines = [*lines, "## goal", "Do it."]
    text = "\n".join(lines)
    for index in range(len(lines) + 1):
        edited = "\n".join([*lines[:index], key, *lines[index:]])
        if without_progress(edited) == without_progress(text):
            assert content(edited) == content(text)
