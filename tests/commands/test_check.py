"""Each rule has a plan that breaks it, and a golden file of what `check` prints for that."""

import os
from pathlib import Path

import pytest
from support import FIVE, PLAN, block, plan_text

import planfile
from planfile.cli.check import print_text
from planfile.formats.rules import Rule

GOLDEN = Path(__file__).parent / "diagnostics"
GOOD = plan_text()
RISKS = "## risks\n- It breaks: test it\n\n"
CASES = {
    Rule.UNREADABLE: GOOD.replace("thing", "caf\xe9").encode("latin-1"),
    Rule.OTHER_DIALECT: (
        "# Plan: Add coupons\n\n## Context\nNone yet.\n\n## Files to Modify\n- `src/app.py`\n"
    ),
    Rule.STRAY_TEXT: plan_text(changes="- src/app.py: change it\n\nAlso tidy src/util.py."),
    Rule.UNCLOSED_FENCE: plan_text(approach="```python\nx = 1"),
    Rule.MISSING_TITLE: GOOD.replace("# plan: task\n", ""),
    Rule.MISSING_KEY: GOOD.replace("mode: plan\ngenerated: 2026-05-18T14:22Z\n", ""),
    Rule.REPEATED_KEY: plan_text(header="mode: act\n"),
    Rule.MALFORMED_VALUE: plan_text(
        generated="2026-05-18T14:22", header="head: 3f78685\nstatus: finished\n"
    ),
    Rule.UNKNOWN_KEY: plan_text(header="brnach: main\n"),
    Rule.FUTURE_TIME: plan_text(generated="2999-01-01T00:00Z"),
    Rule.SLUG_MISMATCH: plan_text("other"),
    Rule.BAD_FRONT_MATTER: "---\nmodel: [a\n---\n" + GOOD,
    Rule.MISSING_SECTION: GOOD.replace(RISKS, ""),
    Rule.REPEATED_SECTION: GOOD + "\n" + RISKS,
    Rule.EMPTY_SECTION: plan_text(approach="<!-- later -->", risks="Nothing much can go wrong."),
    Rule.SECTION_ORDER: GOOD.replace(RISKS, "").replace("## scope", RISKS + "## scope"),
    Rule.UNKNOWN_SECTION: GOOD.replace("## approach", "## aproach") + "\n## timeline\nSoon.\n",
    Rule.PLACEHOLDER: plan_text(
        approach="TODO", changes="- src/<name>.py: add it", risks="- Slow: <what prevents it>"
    ),
    Rule.MALFORMED_SCOPE: plan_text(scope="in: [src/, tests/\nout: []"),
    Rule.MALFORMED_CHANGE: plan_text(changes="- Update the cart total"),
    Rule.NO_SUMMARY: plan_text(changes="- src/app.py"),
    Rule.NO_MITIGATION: plan_text(risks="- Totals may go negative"),
    Rule.NO_COMMAND: plan_text(validators="- run the tests\n- tests (pytest) (optional)"),
    Rule.QUOTED_FILE_LIST: plan_text(validators="- lint (sh -c 'ruff check <changed>')"),
    Rule.MALFORMED_FINDING: plan_text(
        header="kind: fix\n", tail="\n## findings\n- src/app.py is slow\n"
    ),
    Rule.MANY_SENTENCES: GOOD.replace("Do the thing.", "Do the thing. Then another."),
    Rule.MALFORMED_FILE_LIST: plan_text(validators="- lint (ruff check <changed: *.py>)"),
    Rule.UNREAD_CRITERION: plan_text(
        tail="\n## done when\n- `src/app.py` contains `five`\n- src/app.py has five\n- Fast.\n"
    ),
    Rule.TOO_MANY_CRITERIA: plan_text(tail="\n## done when\n" + "- It is fast.\n" * 600),
    Rule.MISTAKE: plan_text(
        header="head: BASE\n",
        approach="See src/app.py:90.",
        changes="- src/apps.py: change it\n- README.md (new): write it",
        tail="\n## done when\n- `src/app.py` has `line 3`\n- `total` in `src/util.py` changes\n",
    ),
    Rule.MALFORMED_BLOCK: plan_text(
        blocks=block("src/app.py", "line 1\n", "").replace(">>>>>>> REPLACE\n", "")
    ),
    Rule.AMBIGUOUS_DIVIDER: plan_text(blocks=block("src/app.py", "Changes\n=======\n", "News\n")),
    Rule.HOMELESS_BLOCK: plan_text(approach="So:\n" + block("src/app.py", "line 1\n", "")),
    Rule.LEAKED_MARKER: plan_text(blocks=block("src/app.py", "line 1\n", "one\n+++++++ REPLACE\n")),
    Rule.FILE_LISTED_TWICE: plan_text(changes="- src/app.py: one\n- ./src/app.py: two"),
    Rule.OUT_OF_SCOPE: plan_text(changes="- vendor/lib.py: patch it"),
    Rule.UNLISTED_FILE: plan_text(blocks=block("src/util.py", "helper = 1\n", "")),
    Rule.UNSAFE_PATH: plan_text(
        changes="- ../x.py: a\n- /etc/passwd: b\n- .GIT/config: c\n- .planfile/task.json: d"
    ),
    Rule.NEAR_MISS: plan_text(
        changes="- src/utils.py: a\n- scr/app.py: b\n- app.py: c\n- Reword README.md: d"
    ),
    Rule.SEARCH_NOT_FOUND: plan_text(
        blocks=block("src/app.py", "  line 3\n", "") + block("src/app.py", "line 7\nline 8!\n", "")
    ),
    Rule.SEARCH_AMBIGUOUS: plan_text(
        changes="- twice.py: x", blocks=block("twice.py", "pass\n", "")
    ),
    Rule.BLOCKS_OVERLAP: plan_text(
        blocks=block("src/app.py", "line 1\nline 2\n", "") + block("src/app.py", "line 2\n", "")
    ),
    Rule.FILE_EXISTS: plan_text(header="head: BASE\n", blocks=block("src/app.py", "", "new\n")),
    Rule.BLOCK_UNVERIFIED: plan_text(
        header=f"head: {'1' * 40}\n", blocks=block("src/app.py", "gone\n", "")
    ),
    Rule.WRONG_CASE: plan_text(changes="- readme.md: reword it"),
    Rule.FILE_TOO_LARGE: plan_text(changes="- dump.sql: x", blocks=block("dump.sql", "a\n", "")),
}


@pytest.mark.parametrize("rule", Rule, ids=lambda rule: rule.code)
def test_golden(rule, repo, golden, capsys, monkeypatch, request):
    path = "notes/plan.md" if rule is Rule.OTHER_DIALECT else PLAN
    if rule is Rule.WRONG_CASE:
        request.getfixturevalue("ignoring_case")
    repo.write("twice.py", "pass\npass\n")
    repo.write("dump.sql", "a\n")
    os.truncate(repo / "dump.sql", 2**30 if rule is Rule.FILE_TOO_LARGE else 2)
    text = CASES[rule]
    repo.write(path, text if isinstance(text, bytes) else text.replace("BASE", repo.head))
    monkeypatch.chdir(repo)
    report = planfile.check(path)
    print_text(report)
    assert {diagnostic.code for diagnostic in report.plans[0].diagnostics} == {rule.code}
    assert report.ok is (rule.severity == "warning")
    assert not planfile.check(path, strict=True).ok
    golden(GOLDEN / f"{rule.code}-{rule.label}.txt", capsys.readouterr().out)


@pytest.mark.parametrize(
    "parts",
    [
        {},
        {"approach": "Return a `Box<dyn T>`, a List<String> or <b>bold</b> if a < b and c > d."},
        {"approach": "See <https://example.com>."},
        {"approach": "### Steps\n\n```\n## goal\n<a placeholder in code>\n```"},
        {"changes": "- src/new.py: a\n- src/__init__.py: b\n- docs/: c"},
        {"changes": "- src/app.pyx.in: a\n- src/app2.py: b"},
        {"validators": "- vet (go vet ./...)\n- sort (sort < a > b)"},
        {"validators": '- lint (ruff check "<changed>")'},
        {"validators": '- a (ruff <changed:*.py>)\n- b (x "<affected:src/**/*.{ts,tsx}>")'},
        {"validators": "- manual: open `/cart` (twice)"},
        {"changes": "### One\n- src/app.py: a\n### Two\n- src/app.py [delete]"},
        {"header": "kind: fix\n", "tail": "\n## findings\n- src/app.py: nit: a\n- major: b\n"},
        {"risks": "None.", "tail": "\n## Open questions\n- Is it needed?\n"},
    ],
)
def test_no_false_alarm(repo, parts):
    repo.plan(**parts)
    assert planfile.check(cwd=repo).plans[0].diagnostics == []


def test_every_error_is_reported_in_one_run_in_order(repo):
    repo.plan(header="head: x\n", changes="- ../a.py: x", risks="- bare", validators="- bare")
    found = planfile.check(cwd=repo).plans[0].diagnostics
    assert [(d.code, d.line, d.column) for d in found] == [
        ("PF104", 4, 7),
        ("PF601", 17, 3),
        ("PF304", 20, 3),
        ("PF305", 23, 3),
    ]


def test_fix_applies_the_safe_fixes_and_touches_nothing_else(repo):
    broken = CASES[Rule.SECTION_ORDER].replace("plan: task", "plan: x")
    broken = broken.replace("mode: plan\n", "").replace("## goal", "## goals")
    repo.write(PLAN, broken.replace("\n", "\r\n"))
    report = planfile.check(fix=True, cwd=repo)
    assert (report.ok, report.plans[0].fixed) == (True, True)
    mode, generated = "mode: plan\n", "generated: 2026-05-18T14:22Z\n"
    expected = GOOD.replace(mode + generated, generated + mode)
    assert repo.read(PLAN) == expected.replace("\n", "\r\n")
    assert not planfile.check(fix=True, cwd=repo).plans[0].fixed


def test_a_block_that_was_right_at_the_base_is_no_error(repo):
    repo.plan(blocks=FIVE)
    repo.commit({"src/app.py": "all new\n"})
    assert planfile.check(cwd=repo).plans[0].diagnostics == []


def test_a_link_out_of_the_repository_is_unsafe(repo, tmp_path):
    (repo / "out").symlink_to(tmp_path)
    repo.plan(changes="- out/x.py: a")
    assert [d.code for d in planfile.check(cwd=repo).plans[0].diagnostics] == ["PF601"]


def test_an_oversized_plan_is_refused_and_does_not_hide_the_others(repo):
    repo.plan("big", approach="x" * 2**20)
    repo.plan("small")
    big, small = planfile.check(cwd=repo).plans
    assert ("1 MiB" in big.diagnostics[0].message, big.ok, small.ok) == (True, False, True)


def test_several_processes_give_the_report_of_one(repo):
    for number in range(310):
        repo.plan(f"p{number}", header="", risks="- unmitigated" if number % 50 == 0 else "- none")
    repo.write(".temp/p299/plan.md", b"\xff")
    alone = planfile.check(cwd=repo)
    assert planfile.check(cwd=repo, jobs=3) == alone
    assert (len(alone.plans), sum(not plan.ok for plan in alone.plans)) == (310, 8)


def test_an_error_in_another_process_is_raised(repo):
    for number in range(200):
        repo.plan(f"p{number:03}", header="")
    last = ".temp/p199/plan.md"
    repo.edit(last, "mode: plan\n", "")
    long_name = repo / ("x" * 247 + ".md")  # No room for a temporary name beside it.
    (repo / last).rename(long_name)
    (repo / last).symlink_to(long_name)
    with pytest.raises(planfile.PlanfileError, match="cannot write"):
        planfile.check(cwd=repo, fix=True, jobs=2)


def test_html_in_the_approach_is_no_placeholder(repo):
    repo.plan(approach="<details>\n<summary>Why</summary>\n\n    <Button>\n</details>")
    assert planfile.check(cwd=repo).plans[0].diagnostics == []


@pytest.mark.parametrize("path", ["src", "src/app.py/x.py"])
def test_a_block_cannot_create_a_file_where_something_is_in_the_way(repo, path):
    repo.plan(changes=f"- {path}: x", blocks=block(path, "", "x\n"))
    assert [d.code for d in planfile.check(cwd=repo).plans[0].diagnostics] == ["PF606"]


def test_an_overlap_is_reported_as_one_even_if_the_file_has_the_replacement(repo):
    removal = block("src/app.py", "line 1\nline 2\n", "")
    repo.plan(blocks=removal + block("src/app.py", "line 2\n", "line 2\nline 3\n"))
    assert [d.code for d in planfile.check(cwd=repo).plans[0].diagnostics] == ["PF605"]
