"""Manual checks, prose among the validators, and findings without a place."""

import pytest
from support import fields, plan_text

import planfile
from planfile.formats.native.plan import NativePlan
from planfile.formats.native.validators import FILE_LISTS


def read(**parts):
    file = NativePlan(plan_text(**parts))
    return file.plan, [violation.rule.code for violation in file.violations()]


@pytest.mark.parametrize(
    ("validators", "text"),
    [
        ("- manual: open the cart", "open the cart"),
        ("- manual: `make demo`", "`make demo`"),
        ("- manual (run `touch RAN` and look at it)", "run `touch RAN` and look at it"),
        ("- manual (make demo)", "make demo"),
        ("- Manual check: open it (twice)", "open it (twice)"),
        ("- **manual**: open it", "open it"),
        ("- **Manual smoke test:** open it", "open it"),
        ("- [x] [manual] open it", "open it"),
        ("- manual — open it", "open it"),
        ("- Manually run `make demo`", "Manually run `make demo`"),
        ("- smoke, by hand: open it", "smoke, by hand: open it"),
        ("- Manual\n  - open it (twice)\n  - look", "open it (twice); look"),
        ("- the layout (manual)", "the layout (manual)"),
        ("### Manual verification\n- demo (make demo)", "demo (make demo)"),
    ],
)
def test_a_manual_check_is_no_validator(validators, text):
    plan, codes = read(validators=validators)
    assert ([check.text for check in plan.manual_checks], plan.validators, codes) == (
        [text],
        (),
        [],
    )
    assert planfile.parse(planfile.render(plan)) == plan


@pytest.mark.parametrize(
    "bullet",
    [
        "visual (run `touch RAN` and look at it)",
        "visual (inspect `touch RAN` output)",
        "visual (`touch RAN` prints nothing)",
        "visual (open the page and look)",
        "run `touch RAN` and look at it",
        "make sure that nobody calls `touch RAN`",
        "note: `touch RAN` must never be run",
        "visual (start `touch RAN` & click Save)",
        "visual (go to `touch RAN`)",
        "we dropped `touch RAN`",
        "do not run: `touch RAN`",
        "`touch RAN` — then look at the page",
        "see that `total` is 0 (in the browser)",
        "manual:",
    ],
)
def test_prose_is_never_a_command(bullet):
    plan, codes = read(validators=f"- {bullet}")
    assert ([check.command for check in plan.validators], codes) == ([""], ["PF305"])


@pytest.mark.parametrize(
    ("bullet", "command"),
    [
        ("user manual (make manual)", "make manual"),
        ("manual-build (make manual)", "make manual"),
        ("manual tests (make manual)", "make manual"),
        ('t (pytest -k "a and not b")', 'pytest -k "a and not b"'),
        ("t (pytest -m not_slow tests/manual)", "pytest -m not_slow tests/manual"),
        ("t (grep 'the `x` is' README.md)", "grep 'the `x` is' README.md"),
        ("t (test -z `gofmt -l .`)", "test -z `gofmt -l .`"),
        ("t (for f in `ls`; do x $f; done)", "for f in `ls`; do x $f; done"),
        ("t (grep the a.txt)", "grep the a.txt"),
        ("t (pytest `cat list`)", "pytest `cat list`"),
        ("t (echo it is done)", "echo it is done"),
        ("`make test` must pass", "make test"),
        ("`make test` - all of the tests", "make test"),
        ("unit tests `make test`", "make test"),
        ("Run the tests with `make test`.", "make test"),
    ],
)
def test_a_command_is_still_one(bullet, command):
    plan, codes = read(validators=f"- {bullet}")
    assert ([check.command for check in plan.validators], codes) == ([command], [])
    assert planfile.parse(planfile.render(plan)) == plan


def test_verify_does_not_run_a_manual_check(repo):
    repo.approve(validators="- manual (run `touch RAN` and look at it)")
    repo.edit("src/app.py", "line 1\n", "one\n")
    assert planfile.verify(cwd=repo).ok
    assert not (repo / "RAN").exists()


def test_a_file_list_may_have_a_glob():
    found = FILE_LISTS.finditer("x <changed> <affected:src/**/*.py>")
    assert [match.group("list", "glob") for match in found] == [
        ("changed", None),
        ("affected", "src/**/*.py"),
    ]
    assert read(validators="- t (sh -c 'x <changed:*.py>')")[1] == ["PF306"]


@pytest.mark.parametrize(
    ("bullet", "finding"),
    [
        ("a.py: major: it leaks: badly", ("a.py", None, "major", "it leaks: badly")),
        ("`a.py` — **Major**: it leaks", ("a.py", None, "major", "it leaks")),
        ("Makefile: odd: see b.py:3: x: y", ("Makefile", None, "odd", "see b.py:3: x: y")),
        ("major: no tests: none at all", ("", None, "major", "no tests: none at all")),
        ("**Nit:** see a.py:3: x: y", ("", None, "nit", "see a.py:3: x: y")),
        ("general: odd: no tests", ("", None, "odd", "no tests")),
        ("a.py: L3: major: it leaks", ("a.py", 3, "major", "it leaks")),
    ],
)
def test_a_finding_needs_no_line_or_path(bullet, finding):
    plan, codes = read(header="kind: fix\n", tail=f"## findings\n- {bullet}\n")
    assert (fields(plan.findings[0], "path", "line", "severity", "text"), codes) == (finding, [])
    assert planfile.parse(planfile.render(plan)) == plan


@pytest.mark.parametrize("bullet", ["a.py: it is slow", "a.py:3: slow", "it is slow: very: much"])
def test_a_finding_needs_a_severity(bullet):
    assert read(header="kind: fix\n", tail=f"## findings\n- {bullet}\n")[1] == ["PF307"]


def test_a_name_that_only_has_the_word_manually_is_run():
    plan = NativePlan(plan_text(validators="- users added manually are synced (false)")).plan
    assert ([check.command for check in plan.validators], plan.manual_checks) == (["false"], ())


@pytest.mark.parametrize(
    "lists",
    ["<changed:*.py> <changed:*.js>", "<changed:*.py,*.js>", "<changed:a|b>", "<changed:.py>"],
)
def test_a_file_list_that_would_be_skipped_by_mistake_is_an_error(lists):
    text = plan_text(validators=f"- lint (ruff {lists})")
    assert [found.rule.code for found in NativePlan(text).violations()] == ["PF309"]


@pytest.mark.parametrize("bullet", ["a.py: move to b.py (only the parser)", "Move `parse` to b.py"])
def test_a_part_that_moves_is_no_move_of_a_file(bullet):
    changes = NativePlan(plan_text(changes=f"- {bullet}")).plan.changes
    assert "delete" not in [change.action for change in changes]
