import os
import shutil

import pytest
from support import NUMBERED, block, plan_text

import planfile

WIDE = block(
    "src/app.py",
    "line 4\nline 5\nline 6\nline 7\nline 8\n",
    "line 4\nfive\nline 6\nline 7\nline 8\n",
)
LATE = block("src/app.py", "line 15\n", "line 15\nextra\n")
PLAN = ".temp/task/plan.md"


def judged(repo, **options):
    (verdict,) = planfile.stale(cwd=repo, **options).plans
    return verdict


def seen(repo):
    verdict = judged(repo)
    return (
        verdict.advice,
        {file.path: file.status for file in verdict.files},
        [b.state for b in verdict.blocks],
    )


@pytest.mark.parametrize("how", ["committed", "staged", "unstaged"])
@pytest.mark.parametrize(
    ("old", "advice", "states"),
    [
        ("line 20\n", "review", ["applies", "applies"]),
        ("line 16\n", "review", ["applies", "applies"]),
        ("line 8\n", "review", ["merges", "applies"]),
        ("line 5\n", "replan", ["conflicts", "applies"]),
    ],
)
def test_an_edit_to_a_planned_file(repo, how, old, advice, states):
    repo.plan(blocks=WIDE + LATE)
    repo.edit("src/app.py", old, "changed\n")
    {"committed": repo.commit, "staged": lambda: repo.git("add", "src"), "unstaged": lambda: None}[
        how
    ]()
    assert seen(repo) == (advice, {"src/app.py": "modified"}, states)
    assert judged(repo).stale is (how == "committed")


def test_each_block_is_judged_by_itself(repo):
    repo.plan(blocks=WIDE + LATE)
    repo.commit(
        {"src/app.py": NUMBERED.replace("line 8\n", "eight\n").replace("line 15\n", "fifteen\n")}
    )
    assert seen(repo)[2] == ["merges", "conflicts"]


def test_unrelated_and_undone_changes_do_not_matter(repo):
    repo.plan(blocks=WIDE)
    repo.commit({"README.md": "x\n", "src/app.py": "gone\n"})
    repo.write("src/app.py", NUMBERED)
    assert seen(repo) == ("proceed", {}, ["applies"])
    statuses = [
        repo.run("stale", "--fail-on", level).returncode
        for level in ("stale", "review", "replan", "never")
    ]
    assert statuses == [1, 0, 0, 0]


@pytest.mark.parametrize(
    "mention", ["See src/util.py.", "See `util.py:3`.", "(as in [it](./src/util.py))"]
)
def test_a_cited_file_is_watched_and_its_commits_named(repo, mention):
    repo.plan(approach=mention)
    repo.commit({"src/util.py": "helper = 2\n"}, "Double the helper")
    repo.commit({"README.md": "x\n"})
    verdict = judged(repo, diff=True)
    (file,) = verdict.files
    assert (verdict.advice, file.role, [(c.author, c.subject) for c in file.commits]) == (
        "review",
        "cites",
        [("tester", "Double the helper")],
    )
    assert "+helper = 2\n" in verdict.diff
    assert "README" not in verdict.diff


def test_a_file_to_edit_is_gone_or_one_to_create_is_there(repo):
    repo.plan(changes="- src/app.py: edit\n- src/new.py: create")
    repo.write("src/new.py", "x\n")
    assert seen(repo)[:2] == ("replan", {"src/new.py": "added"})
    (repo / "src/new.py").unlink()
    (repo / "src/app.py").unlink()
    assert seen(repo)[:2] == ("replan", {"src/app.py": "deleted"})


def test_a_plan_that_names_no_file_cannot_be_compared(repo):
    planfile.new("draft", cwd=repo)
    assert seen(repo) == ("review", {}, [])


def test_brackets_are_no_glob_but_folders_and_globs_are_watched(repo):
    repo.commit({"app/[id]/p.tsx": "a\n", "app/i/p.tsx": "a\n"})
    repo.plan(changes="- app/[id]/p.tsx: a\n- docs/: b\n- src/*.md: c")
    repo.commit({"app/i/p.tsx": "b\n", "docs/a.md": "a\n", "src/b.md": "b\n"})
    assert seen(repo)[:2] == ("review", {"docs/a.md": "added", "src/b.md": "added"})


def test_edits_that_were_there_when_the_plan_was_made_do_not_count(repo):
    repo.edit("src/app.py", "line 1\n", "mine\n")
    planfile.new("task", body=plan_text(), cwd=repo)
    assert seen(repo)[0] == "proceed"
    repo.commit()
    assert seen(repo)[0] == "proceed"
    shutil.move(repo / ".planfile", repo / ".git/away")
    assert seen(repo)[0] == "review"
    shutil.move(repo / ".git/away", repo / ".planfile")
    repo.edit("src/app.py", "line 2\n", "later\n")
    assert seen(repo)[0] == "review"


def test_the_plans_own_blocks_do_not_count(repo):
    blocks = (
        block("src/app.py", "line 2\nline 3\n", "line 2\n")
        + LATE
        + block("src/new.py", "", "new\n")
    )
    repo.plan(changes="- src/app.py: a\n- src/new.py: b", blocks=blocks)
    repo.commit(
        {
            "src/app.py": NUMBERED.replace("line 3\n", "").replace("15\n", "15\nextra\n"),
            "src/new.py": "new\n",
        }
    )
    assert seen(repo) == ("proceed", {}, ["applied"] * 3)


@pytest.mark.parametrize("how", ["committed", "staged", "untracked"])
def test_renames_are_followed_and_rebased(repo, how):
    repo.plan(scope="in: [src/app.py, lib/src/app.py]\nout: []", blocks=WIDE)
    (repo / "src/app.py").rename(repo / "src/main.py")
    repo.edit("src/main.py", "line 8\n", "eight\n")
    if how != "untracked":
        repo.git("add", "src")
    if how == "committed":
        repo.commit()
    assert seen(repo) == ("review", {"src/app.py": "renamed"}, ["merges"])
    assert planfile.rebase("task", cwd=repo).ok
    plan = planfile.show("task", cwd=repo)
    assert (plan.changes[0].path, plan.scope.in_) == (
        "src/main.py",
        ("src/main.py", "lib/src/app.py"),
    )
    assert seen(repo) == ("proceed", {}, ["applies"])


def test_rebase_rewrites_only_what_it_must_and_keeps_the_earlier_text(repo):
    done = block("src/util.py", "helper = 1\n", "helper = 2\n")
    before = repo.read(
        repo.plan(changes="- src/app.py: a\n- src/util.py: b", blocks=WIDE + LATE + done)
    )
    repo.commit(
        {"src/app.py": NUMBERED.replace("line 8\n", "eight\n"), "src/util.py": "helper = 2\n"}
    )
    assert "-line 8" in planfile.rebase("task", dry_run=True, cwd=repo).diff
    assert repo.read(PLAN) == before
    result = planfile.rebase("task", cwd=repo)
    new = block("src/app.py", "line 4\nline 5\nline 6\n", "line 4\nfive\nline 6\n")
    assert (
        repo.read(PLAN).partition("## goal")[2].split()
        == before.replace(WIDE, new).replace(done, "").partition("## goal")[2].split()
    )
    assert repo.read(result.revision) == before
    assert (judged(repo).stale, planfile.check(strict=True, cwd=repo).ok) == (False, True)


def test_rebase_names_a_conflict_and_leaves_the_plan_untouched(repo):
    before = repo.read(repo.plan(blocks=WIDE))
    repo.commit({"src/app.py": NUMBERED.replace("line 5\n", "cinq\n")})
    done = repo.run("rebase", "task")
    assert (done.returncode, repo.read(PLAN)) == (1, before)
    assert "block for src/app.py (plan line 21): conflicts" in done.out


def test_status_warns_of_two_plans_on_one_file(repo):
    repo.plan("a")
    repo.plan("b", risks="- bare")
    repo.plan("c", header="status: done\n")
    report = planfile.status(cwd=repo)
    assert [(plan.slug, plan.valid, plan.advice) for plan in report.plans] == [
        ("a", True, "proceed"),
        ("b", False, "proceed"),
    ]
    assert [overlap.model_dump() for overlap in report.overlaps] == [
        {"path": "src/app.py", "plans": ["a", "b"]}
    ]
    assert len(planfile.status(closed=True, cwd=repo).plans) == 3


def test_git_processes_do_not_grow_with_files_blocks_plans_or_bases(repo, tmp_path, monkeypatch):
    def processes(number):
        for n in range(number):
            repo.commit({f"f{n}.py": NUMBERED + f"{number}\n"})
            repo.plan(
                f"p{n}",
                changes=f"- f{n}.py: x",
                blocks=(WIDE + LATE).replace("src/app.py", f"f{n}.py"),
            )
        repo.commit(
            {
                f"f{n}.py": NUMBERED.replace("line 8", "8").replace("line 15", "15")
                for n in range(number)
            }
        )
        trace = tmp_path / f"trace{number}"
        assert len(repo.json("stale", status=1, GIT_TRACE=os.fspath(trace))["plans"]) == number
        return trace.read_text().count("built-in: git")

    assert processes(2) == processes(12)


def test_rebase_puts_no_code_into_a_validator_and_says_what_is_left(repo):
    repo.plan(blocks=block("src/app.py", "line 5\n", "five\n"), validators="- t (cat src/app.py)")
    (repo / "vendor").mkdir()
    repo.git("mv", "src/app.py", "vendor/$x.py")
    repo.commit({"vendor/$x.py": NUMBERED.replace("line 5\n", "five\n")})
    applied, quoting, scope = planfile.rebase("task", cwd=repo).warnings
    assert (
        "remove its bullet" in applied,
        "needs quoting" in quoting,
        "out of scope" in scope,
    ) == (True, True, True)
    assert planfile.show("task", cwd=repo).validators[0].command == "cat src/app.py"


def test_rebase_spells_a_new_name_so_that_it_reads_back(repo):
    repo.plan(blocks=block("src/app.py", "line 5\n", "five\n"))
    repo.git("mv", "src/app.py", "src/a.py and b.py")
    repo.commit()
    planfile.rebase("task", cwd=repo)
    assert [(c.path, len(c.blocks)) for c in planfile.show("task", cwd=repo).changes] == [
        ("src/a.py and b.py", 1)
    ]
