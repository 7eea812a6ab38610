import pytest
from support import block, plan_text

import planfile
from planfile.formats.native.plan import NativePlan

HEAD = "0123456" + "7" * 33
CLEAN = plan_text(
    header=f"head: {HEAD}\nbranch: main\n",
    scope="in: [src/cart/, coupon validation]\nout: [src/payments/**]",
    approach="Subtract the discount in `total`.",
    changes="- src/app.py: subtract the discount\n- src/__init__.py: export it",
    blocks=block("src/app.py", "\told\n", "\tnew\n"),
    validators="- lint (ruff check <changed>)",
)


def respelt(*pairs):
    text = CLEAN
    for old, new in zip(pairs[::2], pairs[1::2], strict=True):
        assert old in text
        text = text.replace(old, new)
    return text


SPELLINGS = {
    "bom": "\ufeff" + CLEAN,
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "no final newline": CLEAN.rstrip(),
    "leading blank lines": "\n\n" + CLEAN,
    "headings": respelt(
        "## goal",
        "##  GOAL:",
        "## changes-by-file",
        "## 4. **Changes by File** (x)",
        "## risks",
        "##Risks",
    ),
    "deeper headings": CLEAN.replace("## ", "### "),
    "no-break spaces": CLEAN.replace("## ", "##\xa0")
    .replace("\n- ", "\n-\xa0")
    .replace(" to run", "\xa0to\xa0run"),
    "marked-up keys": respelt(
        "mode: plan", "\n**Mode:** Plan  ", f"head: {HEAD}", f"- HEAD : `{HEAD.upper()}`"
    ),
    "time with offset": respelt("2026-05-18T14:22Z", "2026-05-18 16:22:00 +0200"),
    "time in UTC": respelt("2026-05-18T14:22Z", "2026/05/18 14:22 UTC"),
    "front matter": f"---\nmode: plan\ngenerated: 2026-05-18T14:22Z\nhead: {HEAD} # base\n"
    + "branch: 'main'\n---\n# plan: task\n"
    + CLEAN.partition("branch: main\n")[2],
    "stars": CLEAN.replace("\n- ", "\n* "),
    "numbers": CLEAN.replace("\n- ", "\n1. "),
    "typed bullets": CLEAN.replace("\n- ", "\n• "),
    "backticks": respelt(
        "- src/app.py:", "- `./src/app.py`:", "\nsrc/app.py\n", "\n`src/app.py`:\n"
    ),
    "bold": respelt(
        "- src/app.py:", "- **src/app.py:**", "- src/__init__.py:", "- **`src/__init__.py`** —"
    ),
    "escapes and backslashes": respelt(
        "src/__init__.py", r"src/\_\_init\_\_.py", "- src/app.py", r"- src\app.py"
    ),
    "link and line range": respelt(
        "- src/app.py:", "- [app](src/app.py):", "__init__.py:", "__init__.py:3-9:"
    ),
    "no separator": respelt("- src/app.py: ", "- `src/app.py` "),
    "wrapped": respelt(
        "subtract the",
        "subtract\n  the",
        "Do the",
        "Do\nthe",
        "discount in",
        "discount\nin",
        "cart/, ",
        "cart/,\n  ",
    ),
    "scope as bullets": respelt(
        "in: [src/cart/, coupon validation]", "In scope:\n- `./src/cart/`\n- coupon validation\n"
    ),
    "scope nested": respelt(
        "in: [src/cart/, coupon validation]\nout",
        "- **in**:\n  - src/cart/\n  - coupon validation\n- out",
    ),
    "scope unbracketed": respelt(
        "[src/cart/, coupon validation]", '"src/cart/", coupon validation'
    ),
    "bare block": respelt("```\n", ""),
    "path in fence": respelt("src/app.py\n```\n", "```py\nsrc/app.py\n"),
    "scope as a sentence": respelt("[src/payments/**]", "src/payments/**."),
    "risk in brackets": respelt("It breaks: test it", "It breaks (mitigation: test it)"),
    "path as heading": respelt("\nsrc/app.py\n", "\n### `src/app.py`\n\n"),
    "validator in code": respelt("lint (ruff check <changed>)", "**lint**: `ruff check <changed>`"),
    "validator in both": respelt("(ruff check <changed>)", "(`ruff check <changed>`)."),
    "risk with dash": respelt("It breaks: test it", "It breaks — test it"),
    "risk nested": respelt("It breaks: test it", "**Risk:** It breaks\n  - Mitigation: test it"),
    "comments and rules": respelt("## scope\n", "---\n\n## scope\n<!-- what\n## may change -->\n"),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_harmless_spelling_reads_as_the_clean_file(spelling):
    file = NativePlan(SPELLINGS[spelling])
    assert file.violations() == []
    assert file.plan.model_dump() == planfile.parse(CLEAN).model_dump()


def test_the_clean_file():
    plan = planfile.parse(CLEAN)
    assert (plan.slug, plan.head, plan.generated.isoformat()) == (
        "task",
        HEAD,
        "2026-05-18T14:22:00+00:00",
    )
    assert plan.scope.in_ == ("src/cart/", "coupon validation")
    assert [(change.path, change.at) for change in plan.changes] == [
        ("src/app.py", (18, 3)),
        ("src/__init__.py", (19, 3)),
    ]
    assert [(block.search, block.replace) for block in plan.changes[0].blocks] == [
        ("\told\n", "\tnew\n")
    ]
    assert plan.validators[0].command == "ruff check <changed>"


@pytest.mark.parametrize(
    "path",
    [
        "docs/my notes.md",
        "app/[id]/page.tsx",
        "café/é.py",
        "a/(group)/b.ts",
        "Makefile",
        "@x/y.js",
        "a - b.md",
        "docs/01 - Intro.md",
        "docs/Terms and Conditions.md",
    ],
)
def test_odd_paths(path):
    plan = planfile.parse(
        plan_text(
            scope=f"in: [{path}, b]\nout: []", changes=f"- {path}: x", blocks=block(path, "a\n", "")
        )
    )
    assert (plan.changes[0].path, plan.scope.in_, len(plan.changes[0].blocks)) == (
        path,
        (path, "b"),
        1,
    )


@pytest.mark.parametrize(
    "content",
    [
        "```\n## risks\n```\n",
        "Title\n========\n",
        "    =======\n",
        "\ta\x0cb\u2028c \n\n",
        "a\rb\x00\n",
        "<!--\n",
        "- x\n",
    ],
)
@pytest.mark.parametrize("fence", ["```\n", ""])
def test_blocks_are_read_byte_for_byte(content, fence):
    edit = f"<<<<<<< SEARCH\n{content}=======\n{content * 2}>>>>>>> REPLACE\n"
    blocks = f"\nsrc/app.py\n{fence}{edit}{fence}"
    file = NativePlan(plan_text(blocks=blocks))
    (found,) = file.plan.changes[0].blocks
    assert (found.search, found.replace, file.violations()) == (content, content * 2, [])


def test_a_block_under_a_bullet_is_that_files_and_loses_the_indentation():
    changes = (
        "- a.py: one, as in\n  b.py\n  - a detail\n"
        "  ```\n  <<<<<<< SEARCH\n      x\n\n  =======\n  y\n  >>>>>>> REPLACE\n  ```\n"
        "- b.py: two, unlike\n  c.py\n  <<<<<<< SEARCH\n  =======\n  z\n  >>>>>>> REPLACE"
    )
    first, second = planfile.parse(plan_text(changes=changes)).changes
    assert [(b.search, b.replace) for b in first.blocks + second.blocks] == [
        ("    x\n\n", "y\n"),
        ("", "z\n"),
    ]
    assert (first.summary, len(first.blocks)) == ("one, as in b.py; a detail", 1)


def test_longer_markers_hold_shorter_ones():
    inner = "<<<<<<< SEARCH\n=======\n>>>>>>> REPLACE\n"
    plan = planfile.parse(
        plan_text(blocks=f"<<<<<<<<< SEARCH\n{inner}=========\n>>>>>>>>> REPLACE\n")
    )
    assert plan.changes[0].blocks[0].search == inner


@pytest.mark.parametrize(
    ("bullet", "name", "command"),
    [
        ("""t (python -c "print(')')")""", "t", """python -c "print(')')\""""),
        ("t (echo $(date) && (cd a; make))", "t", "echo $(date) && (cd a; make)"),
        ("`make test`", "make", "make test"),
        ("the team's lint (make lint)", "the team's lint", "make lint"),
        ("t: `pytest` (quick)", "t (quick)", "pytest"),
    ],
)
def test_validators(bullet, name, command):
    (validator,) = planfile.parse(plan_text(validators=f"- {bullet}")).validators
    assert (validator.name, validator.command) == (name, command)


@pytest.mark.parametrize(
    "bullet", ["a.py:12: major: it leaks: badly", "`a.py:12-14`: **Major**: it leaks: badly"]
)
def test_findings(bullet):
    (finding,) = planfile.parse(f"# plan: r\nkind: review\n## findings\n- {bullet}\n").findings
    assert finding.model_dump() == {
        "ticked": None,
        "path": "a.py",
        "line": 12,
        "severity": "major",
        "text": "it leaks: badly",
    }


@pytest.mark.parametrize(
    ("heading", "longer"), [("risks", "Risks and mitigations"), ("rollback", "Rollback strategy")]
)
def test_a_longer_heading_is_one_violation_with_a_fix(heading, longer):
    file = NativePlan(respelt(f"## {heading}", f"## {longer}"))
    (violation,) = file.violations()
    assert file.source.splice(violation.fix) == CLEAN


def test_positions_are_ignored_when_plans_are_compared():
    assert (
        planfile.parse("\n\n" + CLEAN)
        == planfile.parse(CLEAN)
        != planfile.parse(respelt("\tnew", "\tother"))
    )


def test_a_scope_list_has_a_limit():
    globs = ", ".join(f"*.{n}" for n in range(1000))
    (violation,) = NativePlan(respelt("coupon validation", globs)).violations()
    assert violation.message == "the `in` list has more than 1,000 entries"


@pytest.mark.parametrize(
    "caption",
    [
        "#### 1. src/a.py\n```",
        "```python:src/a.py",
        "```python src/a.py",
        '```python title="src/a.py"',
        "<!-- src/a.py -->\n```",
        "In `src/a.py`:\n\n```",
        "Create src/a.py.\n```",
        "`src/a.py` — the new module\n```",
    ],
)
def test_a_block_goes_to_the_file_that_its_caption_names(caption):
    text = plan_text(
        changes="- src/a.py: x\n- src/b.py: y",
        blocks=block("", "", "a\n").replace("```", caption, 1),
    )
    file = NativePlan(text)
    assert [len(change.blocks) for change in file.plan.changes] == [1, 0]
    assert file.violations() == []


@pytest.mark.parametrize(
    ("parts", "code"),
    [
        (
            {"changes": "- a.py: x\n- b.py: y", "blocks": block("In a.py, as in b.py:", "", "a\n")},
            "PF403",
        ),
        ({"blocks": block("### 2. src/other.py", "", "a\n")}, "PF503"),
        ({"changes": "- src/:\n  - db.py: x"}, "PF302"),
        ({"changes": "- Modified:\n  - src/db.py: x"}, "PF302"),
        ({"changes": "- src/app.py: x\n  - src/db.py: y"}, "PF003"),
        ({"changes": "- Note: keep it compatible"}, "PF302"),
        ({"changes": "- No changes to `src/db.py`"}, "PF302"),
        ({"validators": "- `make test` (slow)"}, "PF305"),
        ({"validators": "- Verify that `total` returns zero"}, "PF305"),
    ],
)
def test_what_could_be_misread_is_reported(parts, code):
    assert [violation.rule.code for violation in NativePlan(plan_text(**parts)).violations()] == [
        code
    ]


@pytest.mark.parametrize("tag", ["(new)", "[NEW]", "NEW", "Create", "Add", "🆕", "Modified:"])
def test_a_tag_is_no_part_of_a_path(tag):
    plan = planfile.parse(
        plan_text(changes=f"- {tag} src/a.py: x\n- New Folder/b.py: y\n- c.md and d.json: z")
    )
    assert [change.path for change in plan.changes] == [
        "src/a.py",
        "New Folder/b.py",
        "c.md",
        "d.json",
    ]


@pytest.mark.parametrize(
    "out", ["[`a/b.py` and `c.py`]", "a/b.py, c.py.", "[a/b.py; c.py]", "a/b.py, and c.py"]
)
def test_paths_joined_as_in_a_sentence(out):
    assert planfile.parse(plan_text(scope=f"in: []\nout: {out}")).scope.out == ("a/b.py", "c.py")


@pytest.mark.parametrize(
    "bullet",
    [
        "tests (fast): `make test`",
        "tests (`make test`)",
        "run `make test` to see",
        "check `src/` (make test)",
        "tests for `cart` (make test)",
        "all: `make test` (slow)",
    ],
)
def test_the_command_of_a_validator(bullet):
    assert planfile.parse(plan_text(validators=f"- {bullet}")).validators[0].command == "make test"


@pytest.mark.parametrize(
    "between",
    [
        "\n  It is tested by `src/b.py`.\n\n",
        "  - `Cart.total`: subtract\n",
        "  - mirror src/b.py\n",
    ],
)
def test_a_mention_under_a_bullet_does_not_take_its_block(between):
    edit = "  <<<<<<< SEARCH\n  =======\n  a\n  >>>>>>> REPLACE\n"
    changes = f"- src/a.py: x\n{between}{edit}- src/b.py: y"
    file = NativePlan(plan_text(changes=changes))
    assert [len(change.blocks) for change in file.plan.changes] == [1, 0]
    assert file.violations() == []
