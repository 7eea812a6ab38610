"""Other tools' plans in a work tree: finding, judging, stamping and converting them."""

import os

import frontmatter
import pytest
from support import plan_text

import planfile

PATH = "docs/plans/2026-02-22-speed.md"
THEIRS = """# Plan: Make it quick

## Goal
Halve the start-up time.

## Context
The helper in `util.py` is slow.

## Files to Modify
- `app.py` - cache the table
- `src/cache.py` - new

## Verification
- [x] Run `touch ran.txt`
- [ ] Measure
"""


def test_show_reads_it_and_resolves_bare_names(repo):
    repo.write(PATH, THEIRS)
    plan = repo.json("show", PATH)
    assert (plan["dialect"], plan["title"]) == ("claude-code", "Make it quick")
    assert plan["goal"] == "Halve the start-up time."
    assert [change["path"] for change in plan["changes"]] == ["src/app.py", "src/cache.py"]
    assert (plan["cites"], plan["validators"]) == (["src/util.py"], [])
    assert plan["progress"] == {"done": 1, "total": 2}


@pytest.mark.parametrize("text", [THEIRS, ""])
@pytest.mark.parametrize("command", ["show", "status", "check"])
def test_the_text_names_no_author_for_a_free_form_plan(repo, command, text):
    repo.write(PATH, text)
    shown = repo.run(command, PATH).out
    assert "free-form" in shown and "claude-code" not in shown


def test_the_base_is_the_parent_of_the_commit_that_added_it_even_after_a_move(repo):
    base = repo.head
    repo.commit({"first.md": THEIRS, "src/app.py": "done\n", "src/cache.py": "new\n"})
    (repo / "docs/plans").mkdir(parents=True)
    repo.git("mv", "first.md", PATH)
    repo.commit()
    (verdict,) = planfile.stale(PATH, cwd=repo).plans
    assert (verdict.base, verdict.base_source, verdict.stale) == (base, "inferred", True)
    result = planfile.verify(PATH, yes=True, cwd=repo)
    assert (result.ok, result.done, result.validators) == (True, ["src/app.py", "src/cache.py"], [])
    assert not (repo / "ran.txt").exists()


def test_committing_it_alone_keeps_it_fresh(repo):
    repo.commit({PATH: THEIRS})
    (verdict,) = planfile.stale(PATH, cwd=repo).plans
    assert (verdict.stale, verdict.advice) == (False, "proceed")


def test_an_untracked_one_is_dated_by_its_file(repo):
    base = repo.commit(date="2021-01-01T00:00:00Z")
    repo.commit({"src/util.py": "x\n"}, date="2023-01-01T00:00:00Z")
    repo.write(PATH, THEIRS)
    os.utime(repo / PATH, (1640995200, 1640995200))
    (verdict,) = planfile.stale(PATH, cwd=repo).plans
    assert (verdict.base, verdict.inferred_from, verdict.advice) == (base, "saved", "review")


def test_its_own_commit_field_wins_and_a_branch_cannot_shadow_it(repo):
    base = repo.head
    repo.commit({PATH: f"---\ngit_commit: {base[:8]}\n---\n{THEIRS}"})
    (verdict,) = planfile.stale(PATH, cwd=repo).plans
    assert (verdict.base, verdict.base_source) == (base, "recorded")
    repo.git("branch", base[:8])
    assert planfile.stale(PATH, cwd=repo).plans[0].base != repo.head


def test_no_file_found_is_unknown(repo):
    repo.write(PATH, "# Think\n\nAbout the cart.\n")
    assert planfile.stale(PATH, cwd=repo).plans[0].advice == "review"
    with pytest.raises(planfile.Refusal, match="unknown"):
        planfile.verify(PATH, run=False, cwd=repo)


def test_they_are_mentioned_until_the_suggested_line_includes_them(repo):
    repo.write(PATH, THEIRS)
    repo.write("docs/plans/finished.md", THEIRS.replace("[ ]", "[x]"))
    repo.write("docs/plans/README.md", "# Our plans\n")
    unlisted = planfile.status(cwd=repo).unlisted
    assert unlisted.paths == [PATH, "docs/plans/finished.md"]
    assert unlisted.setting in repo.run("stale").out
    repo.write(".planfile.toml", unlisted.setting)
    assert [plan.path for plan in planfile.status(cwd=repo).plans] == [PATH]
    report = planfile.check(cwd=repo)
    assert (report.ok, report.skipped) == (True, [PATH])


@pytest.mark.parametrize("front", ["", "---\nname: 'x'  # kept\ntodos:\n  - id: a\n---\n"])
def test_stamp_adds_two_lines_and_changes_no_other_byte_even_outside(repo, tmp_path, front):
    outside = tmp_path / "calm-otter.md"
    original = ("\ufeff" + front + THEIRS).replace("\n", "\r\n").encode()
    outside.write_bytes(original)
    planfile.stamp(outside, cwd=repo)
    planfile.stamp(outside, cwd=repo)
    stamped = outside.read_bytes()
    keys = (b"generated: ", b"head: ")
    kept = b"".join(line for line in stamped.splitlines(True) if not line.startswith(keys))
    assert kept.replace(b"---\r\n---\r\n", b"") == original
    assert frontmatter.loads(stamped.decode("utf-8-sig"))["head"] == repo.head
    (verdict,) = planfile.stale(outside, cwd=repo).plans
    assert (verdict.base_source, verdict.stale) == ("recorded", False)


def test_new_from_converts_keeps_the_text_and_leaves_the_rest_to_check(repo):
    repo.write(PATH, THEIRS + "\n```sh\nmake\n```\n")
    plan = planfile.new("quick", source=PATH, cwd=repo)
    assert repo.read(PATH) in repo.read(plan.path)
    assert plan.goal == "Halve the start-up time."
    assert [change.path for change in plan.changes] == ["src/app.py", "src/cache.py"]
    assert {d.code for d in planfile.check(cwd=repo).plans[0].diagnostics} == {"PF206"}


@pytest.mark.parametrize("start", ["# plan", "mode:", "generated:", "## goal", "## validators"])
def test_a_broken_native_plan_is_never_taken_for_another_tools(repo, start):
    text = plan_text().replace("## risks", "## oops")
    repo.write("elsewhere.md", text[text.index(start) :])
    assert planfile.show("elsewhere.md", cwd=repo).dialect == "native"


def test_ticked_gates_alone_do_not_close_it(repo):
    gates = "## Constitution Check\n### Tests\n- [x] First\n"
    repo.write(PATH, f"# P\n{gates}## Steps\n1. Update `src/app.py`\n")
    assert planfile.show(PATH, cwd=repo).status == "open"


def test_the_documents_beside_it_are_plans_too(repo):
    beside = {"specs/1/research.md": "x\n", "specs/1/contracts/api.md": "x\n"}
    repo.commit({"specs/1/plan.md": THEIRS} | beside)
    assert not planfile.stale("specs/1/plan.md", cwd=repo).stale
    assert planfile.verify("specs/1/plan.md", run=False, cwd=repo).unplanned == []


def test_one_in_the_first_commit_has_nothing_to_compare(repo):
    repo.write(PATH, THEIRS)
    repo.git("add", ".")
    repo.git("commit", "-q", "--amend", "--no-edit")
    assert planfile.stale(PATH, cwd=repo).plans[0].advice == "review"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", "---\n{name: a}\n---\n"),
        ("a.md", "+++\nname = 1\n+++\n"),
        ("a.md", "---\ngenerated: true\n---\n"),
        ("a.md", "---\n# Title\nSome text.\n\n---\n"),
    ],
)
def test_stamp_refuses_what_it_would_spoil(repo, name, text):
    repo.write(name, text)
    assert repo.json("stamp", name, status=1)["error"]["code"] == "unstampable"
    assert repo.read(name) == text


def test_converting_an_outdated_plan_warns(repo):
    repo.commit({PATH: THEIRS})
    assert repo.run("new", "a", "--from", PATH).err == ""
    repo.commit({"src/app.py": "x\n"})
    assert repo.run("new", "b", "--from", PATH).err.endswith("these changed: src/app.py\n")
