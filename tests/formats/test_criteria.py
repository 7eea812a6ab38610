"""The items under `Done when`, as people and models write them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import plan_text, refused

import planfile
from planfile.formats.criteria import probably_meant, read_sentence
from planfile.formats.foreign.plan import ForeignPlan

HAS = ("has", "a.py", "x")


def meanings(criteria):
    return [(each.form, each.path, each.value) for each in criteria]


def foreign(text, files=("a.py", "b.py", "src/c.py")):
    return ForeignPlan(text, "docs/plans/p.md", "p", files).plan


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("`a.py` has `x`", [HAS]),
        ("`./a.py` Has `x`.", [HAS]),
        ("**Step 2:** `a.py` has `x`", [HAS]),
        ("步骤 1：`a.py` has `x`", [HAS]),
        ("Step 1 (`x`) — `a.py` has `x`", [HAS]),
        ("`a.py` has `x` (step 2)", [HAS]),
        ("Step 1: iframe support: `a.py` (new) has `x` (in `main`)", [HAS]),
        ("The file `a.py` now has `x` — the entry point", [HAS]),
        ("`a.py` has `` `§` ``", [("has", "a.py", "`§`")]),
        ("`a.py` has `x`, `y` and `z`", [HAS, ("has", "a.py", "y"), ("has", "a.py", "z")]),
        ("`a.py` has `x` and `b.py` has `y`", [HAS, ("has", "b.py", "y")]),
        ("`a.py` has `x` and no longer has `y`", [HAS, ("no longer has", "a.py", "y")]),
        ("`Cart.total` in `a.py` changes", [("changes", "a.py", "Cart.total")]),
        ("`f` and `g` in `a.py` change", [("changes", "a.py", "f"), ("changes", "a.py", "g")]),
        ("`db/` and `*.sql` are unchanged", [("is unchanged", p, "") for p in ("db/", "*.sql")]),
        ("İ: `make test` passes", [("passes", "", "make test")]),
        ("`./test_all.sh` passes", [("passes", "", "./test_all.sh")]),
    ],
)
def test_a_sentence_is_read(text, expected):
    assert meanings(read_sentence(text)) == expected


@pytest.mark.parametrize(
    "text",
    [
        "The page loads fast.",
        "`a.py` has `x` removed",
        "`a.py` has `x` or `y`",
        "If it is needed, `a.py` has `x`",
        "Optional: `a.py` has `x`",
        "`a.py` has `x` (if the tests need it)",
        "`a.py` has `x` (and `b.py` has `y`)",
        "Never check that `rm -r build` passes",
        "`pytest` passes except on Windows",
        "`retries_on_503` passes",
        "`a.py` no longer has `print` (in `main`)",
        "`src/` is unchanged (apart from a.py)",
        "`a.py` has `x` (or `y`)",
        "Do not run: `make deploy` passes",
        "`tests/test_total.py` passes",
        "has `x`",
    ],
)
def test_anything_else_is_left_whole_for_the_person(text):
    assert read_sentence(text) == [planfile.Criterion(text=text)]


def test_each_half_of_a_sentence_keeps_its_labels():
    texts = [each.text for each in read_sentence("Step 3: `a.py` has `x` and `y` (new)")]
    assert texts == ["Step 3: `a.py` has `x` (new)", "Step 3: `a.py` has `y` (new)"]


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("`a.py` contains `x`", "`a.py` has `x`"),
        ("`a.py` does not contain `x`", "`a.py` no longer has `x`"),
        ("`f` in `a.py` is updated", "`f` in `a.py` changes"),
        ("a.py stays untouched", "`a.py` is unchanged"),
        ("`make test` succeeds", "`make test` passes"),
        ("`test_total` passes", "`THE WHOLE SHELL COMMAND` passes"),
        ("`f` in `a.py` is unchanged", None),
        ("The page has a footer.", None),
    ],
)
def test_a_near_miss_has_a_fix(text, meant):
    assert probably_meant(text) == meant


@given(st.lists(st.sampled_from([*"`§()—:İ ", "`a`", " has ", " and ", " in ", " passes"])))
def test_no_sentence_is_dropped(pieces):
    assert read_sentence("".join(pieces))


@pytest.mark.parametrize(
    "section",
    [
        "## Done when\n- `a.py` has `x`\n",
        "#### DONE WHEN:\n\n1. [x] `a.py` has\n   `x`\n",
        "# 4. Done When\r\n* `a.py`  has `x`\r\n",
        "**Done when:**\n- `a.py` has `x`\n\nNow for the risks.\n",
        "## Done when\nAll of these hold:\n\n- Step 1\n  - `a.py` has `x`\n",
        "## Done when\n### Step 1: parse\n`a.py` has `x`\n",
        "## Done when\n<!-- One for\neach step. -->\n```\n- `a.py` has `x`\n```\n",
    ],
)
def test_the_section_may_look_like_this(section):
    assert meanings(foreign(f"# Tidy\n\n{section}\n## Risks\n- None\n").criteria) == [HAS]
    native = planfile.parse(plan_text().replace("## risks", f"{section}\n## risks"))
    assert meanings(native.criteria) == [HAS]
    assert [change.path for change in native.changes] == ["src/app.py"]


def test_a_section_in_a_fence_is_an_example():
    assert not foreign("# Docs\n\n```md\n## Done when\n- `rm -r x` passes\n```\n").criteria


@pytest.mark.parametrize(
    "text", ["<!--\n- `x y` passes\n-->", "```\n`x y` passes\n```", "### Rollback\n- `x y` passes"]
)
def test_no_command_comes_from_text_beside_the_items(text):
    assert not any(each.form for each in foreign(f"## Done when\n{text}\n").criteria)


def test_they_survive_rendering():
    plan = planfile.parse(
        plan_text(tail="\n## Done when\nStep 1\n- [x] `a` has `b`\n- It works.\n")
    )
    assert [each.text for each in plan.criteria] == ["Step 1: `a` has `b`", "Step 1: It works."]
    assert plan.progress.done == 1
    assert planfile.parse(planfile.render(plan)) == plan


def test_only_the_list_says_which_files_change():
    plan = foreign(
        "# Tidy `src/`\n\nUpdate `b.py` if that helps.\n\n## Files to change\n- `a.py`\n"
        "- `src/c.py`\n\n## Done when\n- `c.py` has `x`\n- `b.py` is unchanged\n"
    )
    assert [change.path for change in plan.changes] == ["a.py", "src/c.py"]
    assert [each.path for each in plan.criteria] == ["src/c.py", "b.py"]


def test_criteria_may_be_all_that_names_the_files():
    plan = foreign("## Done when\n- `a.py` has `x`\n- `new.py` has `y`\n- `b.py` is unchanged\n")
    assert [(c.path, c.action) for c in plan.changes] == [("a.py", "modify"), ("new.py", "create")]


def test_a_gsd_artifact_is_a_criterion():
    text = "---\nmust_haves:\n  artifacts:\n    - path: a.py\n      contains: x\n---\n"
    assert meanings(foreign(text).criteria) == [HAS]


def test_a_criterion_belongs_to_its_label_or_to_the_phases_of_its_file():
    plan = foreign(
        "## Phase 1\nEdit `a.py`.\n### Done when\n- `a.py` has `x`\n## Phase 2\nEdit `a.py`.\n"
        "Edit `b.py`.\n## Done when\n- `a.py` has `y`\n- `b.py` has `z`\n"
    )
    assert [change.phase for change in plan.changes] == [1, 2]
    assert [each.phases for each in plan.criteria] == [(1,), (1, 2), (2,)]


def test_too_many_are_refused():
    with refused("too-large", "more than 500 criteria"):
        foreign("## Done when\n" + "- `a.py` has `x`\n" * 501)


@pytest.mark.parametrize("mark", ";(")
def test_a_long_run_of_punctuation_is_read_at_once(mark):
    text = f"{mark * 200_000}x"
    assert [each.text for each in foreign(f"## Done when\n- {text}\n").criteria] == [text]
