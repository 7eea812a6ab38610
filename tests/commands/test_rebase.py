"""Carrying a plan to today's code."""

import pytest
from support import FIVE, FIVE_IN_CONTEXT, NUMBERED, PLAN, block, fields, refused

import planfile

LINE_8_EDITED = {"src/app.py": NUMBERED.replace("line 8\n", "eight\n")}


def rebase(repo, **options):
    return planfile.rebase("task", cwd=repo, **options)


def body(text):
    return text.partition("## goal")[2]


def move(repo, new):
    (repo / new).parent.mkdir(exist_ok=True)
    repo.git("mv", "src/app.py", new)
    repo.commit()


def test_after_an_unrelated_commit_only_the_stamp_changes(repo):
    before = repo.read(repo.plan(blocks=FIVE))
    repo.commit({"README.md": "x\n"})
    result = rebase(repo)
    assert (result.ok, result.warnings, result.staleness.reasons) == (True, [], ["commits"])
    assert (body(repo.read(PLAN)), repo.read(result.revision)) == (body(before), before)
    assert (repo.verdict().stale, repo.mode) == (False, "off")
    assert fields(repo.decisions[-1], "event", "outcome", "stale") == ("rebase", "rebased", True)


def test_it_merges_one_block_keeps_another_and_drops_an_applied_one(repo):
    kept = block("src/app.py", "line 15\n", "line 15\nextra\n")
    applied = block("src/util.py", "helper = 1\n", "helper = 2\n")
    repo.plan(changes="- src/app.py: a\n- src/util.py: b", blocks=FIVE_IN_CONTEXT + kept + applied)
    before = repo.read(PLAN)
    repo.commit(LINE_8_EDITED | {"src/util.py": "helper = 2\n"})
    rebase(repo)
    merged = block("src/app.py", "line 4\nline 5\nline 6\n", "line 4\nfive\nline 6\n")
    expected = before.replace(FIVE_IN_CONTEXT, merged).replace(applied, "")
    assert body(repo.read(PLAN)).split() == body(expected).split()
    assert planfile.check(strict=True, cwd=repo).ok


def test_a_removal_merges_when_others_removed_the_lines_after_it(repo):
    old = "def old():\n    one()\n    two()\n\n"
    others = "def other():\n    three()\n    four()\n\ndef last():\n    five()\n\n"
    repo.commit({"lib.py": f"top\nstart()\n\n{old}keep()\n\n{others}end\n"})
    after = "keep()\n\ndef other():\n"
    removal = block("lib.py", f"start()\n\n{old}{after}", f"start()\n\n{after}")
    repo.plan(changes="- lib.py: remove old", blocks=removal)
    repo.commit({"lib.py": f"top\nstart()\n\n{old}keep()\n\nend\n"})
    assert repo.verdict().blocks[0].state == "merges"
    assert rebase(repo).ok
    assert planfile.act("task", yes=True, cwd=repo).ok
    planfile.apply(cwd=repo)
    assert repo.read("lib.py") == "top\nstart()\n\nkeep()\n\nend\n"


def test_a_dry_run_shows_the_change_and_writes_nothing(repo):
    before = repo.read(repo.plan(blocks=FIVE_IN_CONTEXT))
    repo.commit(LINE_8_EDITED)
    result = rebase(repo, dry_run=True)
    assert "\n-line 8\n" in result.diff
    assert (result.revision, repo.read(PLAN)) == (None, before)
    assert not (repo / ".planfile").exists()


def test_a_conflict_is_named_and_leaves_the_plan_untouched(repo):
    before = repo.read(repo.plan(blocks=FIVE))
    repo.commit({"src/app.py": NUMBERED.replace("line 5\n", "cinq\n")})
    done = repo.run("rebase", "task")
    assert (done.returncode, repo.read(PLAN)) == (1, before)
    assert "block for src/app.py (plan line 21): conflicts" in done.out
    assert fields(repo.decisions[-1], "outcome", "advice") == ("conflict", "replan")


def test_a_conflict_with_the_tasks_own_work_counts(repo):
    repo.approve(blocks=FIVE)
    repo.edit("src/app.py", "line 5\n", "cinq\n")
    assert not rebase(repo).ok


def test_a_file_that_is_gone_stops_it(repo):
    repo.plan()
    (repo / "src/app.py").unlink()
    assert fields(rebase(repo), "ok", "diff", "revision") == (False, "", None)


@pytest.mark.parametrize(
    ("parts", "code"),
    [
        ({"header": "status: done\n"}, "closed"),
        ({"generated": "now"}, "invalid"),
        ({"blocks": FIVE.replace(">>>>>>> REPLACE\n", "")}, "invalid"),
        ({"blocks": block("src/app.py", "Title\n=======\n", "x\n")}, "invalid"),
        ({"blocks": block("src/util.py", "helper = 1\n", "")}, "invalid"),
        ({"approach": f"So:\n{FIVE}"}, "invalid"),
    ],
)
def test_a_closed_plan_or_an_unreadable_stamp_or_block_is_refused(repo, parts, code):
    before = repo.read(repo.plan(**parts))
    with refused(code):
        rebase(repo)
    assert repo.read(PLAN) == before


def test_an_error_elsewhere_is_no_obstacle(repo):
    repo.plan(risks="- bare")
    assert rebase(repo).ok


def test_a_merged_block_voids_the_approval(repo):
    repo.approve(blocks=FIVE_IN_CONTEXT)
    repo.commit(LINE_8_EDITED)
    assert rebase(repo).warnings == ["The plan has changed, so it has to be approved again."]
    assert repo.mode == "plan"


@pytest.mark.parametrize("committed", [False, True])
def test_a_rename_is_followed_in_the_list_the_scope_and_the_blocks(repo, committed):
    repo.plan(scope="in: [src/app.py, lib/src/app.py]\nout: []", blocks=FIVE_IN_CONTEXT)
    (repo / "src/app.py").unlink()
    repo.write("src/main.py", LINE_8_EDITED["src/app.py"])
    if committed:
        repo.git("add", "src")
        repo.commit()
    assert rebase(repo).ok
    plan = planfile.show("task", cwd=repo)
    assert plan.changes[0].path == "src/main.py"
    assert plan.scope.in_ == ("src/main.py", "lib/src/app.py")
    verdict = repo.verdict()
    assert (verdict.advice, verdict.blocks[0].state) == ("proceed", "applies")


def test_a_new_name_is_spelt_so_that_it_reads_back(repo):
    repo.plan(blocks=FIVE)
    move(repo, "src/a.py and b.py")
    rebase(repo)
    (change,) = planfile.show("task", cwd=repo).changes
    assert (change.path, len(change.blocks)) == ("src/a.py and b.py", 1)


@pytest.mark.parametrize(
    ("new", "command", "warned"),
    [("src/main.py", "cat src/main.py", []), ("src/$x.py", "cat src/app.py", [True])],
)
def test_a_validator_gets_the_new_name_unless_it_needs_quoting(repo, new, command, warned):
    repo.plan(validators="- t (cat src/app.py)")
    move(repo, new)
    assert ["needs quoting" in warning for warning in rebase(repo).warnings] == warned
    assert planfile.show("task", cwd=repo).validators[0].command == command


def test_it_refuses_to_follow_a_file_out_of_scope(repo):
    repo.plan()
    move(repo, "vendor/app.py")
    before = repo.read(PLAN)
    assert "out of scope" in repo.json("rebase", "task", status=1)["error"]["message"]
    assert repo.read(PLAN) == before


def test_it_warns_of_a_file_with_no_block_left(repo):
    repo.plan(blocks=FIVE)
    repo.commit({"src/app.py": NUMBERED.replace("line 5\n", "five\n")})
    (warning,) = rebase(repo).warnings
    assert warning.startswith("src/app.py already has its blocks applied.")
