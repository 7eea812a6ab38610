"""Whether it matters that the code has moved on: the advice, its reason, and the evidence."""

import shutil

import pytest
from support import FIVE, FIVE_IN_CONTEXT, LONG_AGO, NUMBERED, block, fields, plan_text

import planfile

INSERTION = block("src/app.py", "line 15\n", "line 15\nextra\n")
LOST_BASE = f"head: {'1' * 40}\n"
UNCHANGED = ("proceed", "no file that it changes or cites has changed")
ONE_CHANGED = ("review", "1 file that it changes or cites changed")
GONE = ("replan", "a file to edit is gone: src/util.py")
THERE = ("replan", "a file to create is already there: src/new.py")
CONFLICT = ("replan", "conflict in 1 block: src/app.py")
NO_FILE = ("review", "it names no file to change, so there is nothing to compare")


def advice(repo):
    return fields(repo.verdict(), "advice", "why")


def files(repo):
    return {file.path: file.status for file in repo.verdict().files}


def states(repo):
    return [block.state for block in repo.verdict().blocks]


def change(repo, contents):
    """Write these files, and delete those whose content is None."""
    for path, content in contents.items():
        if content is None:
            (repo / path).unlink()
        else:
            repo.write(path, content)


DELETE = {"src/util.py": None}
CREATE = {"src/new.py": "theirs\n"}
CLASH = {"src/app.py": NUMBERED.replace("line 5\n", "cinq\n")}
EDIT = {"src/util.py": "helper = 2\n"}
APPEND = {"src/app.py": NUMBERED + "more\n"}


@pytest.mark.parametrize(
    ("contents", "expected"),
    [
        ({}, UNCHANGED),
        ({"README.md": "x\n"}, UNCHANGED),
        ({"README.md": None}, UNCHANGED),
        (DELETE, GONE),
        (CREATE, THERE),
        (CLASH, CONFLICT),
        (EDIT, ("review", "1 file that it changes or cites changed, and no block conflicts")),
        (
            EDIT | APPEND,
            ("review", "2 files that it changes or cites changed, and no block conflicts"),
        ),
        # Where there are several causes, the gravest is named.
        (DELETE | CREATE, GONE),
        (DELETE | CLASH, GONE),
        (CREATE | CLASH, THERE),
        (CLASH | EDIT, CONFLICT),
    ],
)
def test_each_cause(repo, contents, expected):
    repo.plan(changes="- src/util.py: a\n- src/new.py: b\n- src/app.py: c", blocks=FIVE)
    change(repo, contents)
    assert advice(repo) == expected


@pytest.mark.parametrize(
    ("contents", "expected"), [(EDIT, ONE_CHANGED), (DELETE, ONE_CHANGED), (CREATE, UNCHANGED)]
)
def test_a_file_that_is_only_cited_never_calls_for_a_replan(repo, contents, expected):
    repo.plan(approach="See `src/util.py` and `src/new.py`.")
    change(repo, contents)
    assert advice(repo) == expected


@pytest.mark.parametrize("entry", ["src/", "src/*.py"])
@pytest.mark.parametrize(
    ("contents", "expected"),
    [(DELETE, ONE_CHANGED), (CREATE, ONE_CHANGED), ({"README.md": "x\n"}, UNCHANGED)],
)
def test_a_file_under_a_folder_or_glob_never_calls_for_a_replan(repo, entry, contents, expected):
    repo.plan(changes=f"- {entry}: tidy")
    change(repo, contents)
    assert advice(repo) == expected


def test_a_file_to_delete_may_be_gone_already(repo):
    repo.plan(changes="- src/util.py (delete)")
    change(repo, DELETE)
    assert advice(repo) == ONE_CHANGED


def test_brackets_are_no_glob(repo):
    repo.commit({"app/[id]/p.tsx": "a\n", "app/i/p.tsx": "a\n"})
    repo.plan(changes="- app/[id]/p.tsx: a")
    repo.commit({"app/i/p.tsx": "b\n"})
    assert advice(repo) == UNCHANGED


@pytest.mark.parametrize(("content", "expected"), [("new\n", UNCHANGED), ("theirs\n", THERE)])
def test_a_file_that_a_block_creates_may_be_there_with_that_text(repo, content, expected):
    repo.plan(changes="- src/new.py: a", blocks=block("src/new.py", "", "new\n"))
    repo.write("src/new.py", content)
    assert advice(repo) == expected


def test_a_file_that_a_block_edits_may_be_newer_than_the_base(repo):
    repo.plan(changes="- src/new.py: a", blocks=block("src/new.py", "old\n", "new\n"))
    repo.write("src/new.py", "old\n")
    assert (advice(repo)[0], states(repo)) == ("review", ["applies"])


def test_conflicts_are_counted_by_block_and_named_by_file(repo):
    repo.plan(blocks=FIVE + block("src/app.py", "line 9\n", "nine\n"))
    repo.write("src/app.py", "rewritten\n")
    assert advice(repo) == ("replan", "conflict in 2 blocks: src/app.py")


def test_a_missing_base_calls_for_a_review_unless_a_block_conflicts(repo):
    repo.plan(header=LOST_BASE, blocks=FIVE)
    assert advice(repo) == ("review", "its base is missing, so there is nothing to compare")
    change(repo, CLASH)
    assert advice(repo) == CONFLICT


def test_a_plan_dated_before_the_first_commit_has_nothing_to_compare(repo):
    repo.plan(generated=LONG_AGO, header="")
    why = "it is as old as the first commit, so there is nothing to compare"
    assert advice(repo) == ("review", why)


def test_a_plan_that_records_having_no_base_is_compared_with_nothing(repo):
    repo.plan(header="head: none\n")
    assert advice(repo) == ("replan", "a file to create is already there: src/app.py")


@pytest.mark.parametrize(
    ("approach", "expected"),
    [("Think.", NO_FILE), ("See `src/nowhere.py`.", NO_FILE), ("See `src/app.py`.", UNCHANGED)],
)
def test_a_plan_has_to_name_a_file_to_be_compared(repo, approach, expected):
    repo.plan(changes="", approach=approach)
    assert advice(repo) == expected


def test_age_alone_does_not_change_the_advice(repo):
    repo.plan(generated=LONG_AGO)
    assert (repo.verdict().stale, advice(repo)) == (True, UNCHANGED)


@pytest.mark.parametrize("how", ["committed", "staged", "unstaged"])
@pytest.mark.parametrize(
    ("line", "expected", "state"),
    [
        ("line 20\n", "review", "applies"),
        ("line 16\n", "review", "applies"),
        ("line 8\n", "review", "merges"),
        ("line 5\n", "replan", "conflicts"),
    ],
)
def test_an_edit_to_a_planned_file(repo, how, line, expected, state):
    repo.plan(blocks=FIVE_IN_CONTEXT + INSERTION)
    repo.edit("src/app.py", line, "changed\n")
    if how == "staged":
        repo.git("add", "src")
    if how == "committed":
        repo.commit()
    verdict = repo.verdict()
    (file,) = verdict.files
    assert (verdict.advice, verdict.stale) == (expected, how == "committed")
    assert [block.state for block in verdict.blocks] == [state, "applies"]
    assert fields(file, "path", "status", "role") == ("src/app.py", "modified", "changes")
    assert file.uncommitted is (how != "committed")


@pytest.mark.parametrize(
    ("content", "state", "fit"),
    [
        (NUMBERED, "applies", True),
        (NUMBERED.replace("line 5\n", "five\n"), "applied", True),
        (NUMBERED.replace("line 8\n", "eight\n"), "merges", False),
        (NUMBERED.replace("line 5\n", "cinq\n"), "conflicts", False),
        (None, "conflicts", False),
    ],
    ids=["untouched", "applied", "context edited", "line edited", "deleted"],
)
def test_each_state_of_a_block(repo, content, state, fit):
    repo.plan(blocks=FIVE_IN_CONTEXT)
    change(repo, {"src/app.py": content})
    verdict = repo.verdict()
    (status,) = verdict.blocks
    assert fields(status, "path", "line", "state") == ("src/app.py", 21, state)
    assert verdict.blocks_fit is fit


def test_each_block_is_judged_by_itself(repo):
    repo.plan(blocks=FIVE_IN_CONTEXT + INSERTION)
    repo.edit("src/app.py", "line 8\n", "eight\n")
    repo.edit("src/app.py", "line 15\n", "fifteen\n")
    assert states(repo) == ["merges", "conflicts"]


def test_a_change_that_was_undone_does_not_matter(repo):
    repo.plan(blocks=FIVE)
    repo.commit({"src/app.py": "gone\n"})
    repo.write("src/app.py", NUMBERED)
    assert (advice(repo), states(repo)) == (UNCHANGED, ["applies"])


@pytest.mark.parametrize(
    "mention", ["See src/util.py.", "See `util.py:3`.", "(as in [it](./src/util.py))"]
)
def test_a_cited_file_is_watched(repo, mention):
    repo.plan(approach=mention)
    change(repo, EDIT)
    (file,) = repo.verdict().files
    assert (file.path, file.role) == ("src/util.py", "cites")


def test_the_commits_to_a_file_are_named_latest_first(repo):
    repo.plan()
    first = repo.commit({"src/app.py": "1\n"}, "First")
    repo.commit({"README.md": "x\n"}, "Elsewhere")
    second = repo.commit({"src/app.py": "2\n"}, "Second")
    (file,) = repo.verdict().files
    commits = [fields(commit, "id", "author", "subject") for commit in file.commits]
    assert commits == [(second, "tester", "Second"), (first, "tester", "First")]


def test_edits_that_were_there_when_the_plan_was_made_do_not_count(repo):
    repo.edit("src/app.py", "line 1\n", "mine\n")
    planfile.new("task", body=plan_text(), cwd=repo)
    assert advice(repo) == UNCHANGED
    repo.commit()
    assert advice(repo) == UNCHANGED
    repo.edit("src/app.py", "line 2\n", "later\n")
    assert advice(repo) == ONE_CHANGED


def test_without_the_local_state_every_edit_counts(repo):
    repo.edit("src/app.py", "line 1\n", "mine\n")
    planfile.new("task", body=plan_text(), cwd=repo)
    shutil.rmtree(repo / ".planfile")
    assert advice(repo) == ONE_CHANGED


def test_the_plans_own_blocks_do_not_count(repo):
    removal = block("src/app.py", "line 2\nline 3\n", "line 2\n")
    creation = block("src/new.py", "", "new\n")
    repo.plan(changes="- src/app.py: a\n- src/new.py: b", blocks=removal + INSERTION + creation)
    applied = NUMBERED.replace("line 3\n", "").replace("15\n", "15\nextra\n")
    repo.commit({"src/app.py": applied, "src/new.py": "new\n"})
    assert (files(repo), states(repo)) == ({}, ["applied"] * 3)
    assert advice(repo) == ("review", "its work is done")


def test_an_edit_beside_an_applied_block_counts(repo):
    repo.plan(blocks=FIVE)
    repo.write("src/app.py", NUMBERED.replace("line 5\n", "five\n") + "more\n")
    assert (files(repo), states(repo)) == ({"src/app.py": "modified"}, ["applied"])


@pytest.mark.parametrize("how", ["committed", "staged", "untracked"])
def test_a_renamed_file_is_followed_and_is_not_gone(repo, how):
    repo.plan(blocks=FIVE_IN_CONTEXT)
    (repo / "src/app.py").rename(repo / "src/main.py")
    repo.edit("src/main.py", "line 8\n", "eight\n")
    if how != "untracked":
        repo.git("add", "src")
    if how == "committed":
        repo.commit()
    verdict = repo.verdict()
    (file,) = verdict.files
    assert fields(file, "path", "status", "renamed_to") == ("src/app.py", "renamed", "src/main.py")
    assert (verdict.advice, verdict.blocks[0].state) == ("review", "merges")


def move(repo, old, new):
    repo.git("mv", old, new)
    repo.commit()


def test_a_file_is_followed_through_renames_and_a_rewrite(repo):
    repo.plan()
    move(repo, "src/app.py", "src/main.py")
    move(repo, "src/main.py", "main.py")
    repo.commit({"main.py": "Nothing is left of it.\n"})
    (file,) = repo.verdict().files
    assert fields(file, "status", "renamed_to") == ("renamed", "main.py")
    assert planfile.status(cwd=repo).plans[0].advice == "review"


def test_a_file_that_is_renamed_and_then_deleted_is_gone(repo):
    repo.plan()
    move(repo, "src/app.py", "src/main.py")
    change(repo, {"src/main.py": None})
    repo.commit()
    assert (files(repo), repo.verdict().advice) == ({"src/app.py": "deleted"}, "replan")


@pytest.mark.parametrize("on_the_side", ["an edit", "a rename and its revert"])
def test_a_rename_is_followed_whatever_a_merged_branch_did(repo, on_the_side):
    repo.plan()
    repo.git("branch", "side")
    move(repo, "src/app.py", "src/main.py")
    repo.git("switch", "-q", "side")
    if on_the_side == "an edit":
        repo.commit({"src/app.py": repo.read("src/app.py") + "more\n"}, date="2090-01-01T00:00Z")
    else:
        repo.commit({"README.md": "So that these commits differ from the others.\n"})
        move(repo, "src/app.py", "src/main.py")
        move(repo, "src/main.py", "src/app.py")
    repo.git("switch", "-q", "main")
    repo.git("merge", "-q", "--no-edit", "side")
    assert files(repo) == {"src/app.py": "renamed"}
    assert planfile.status(cwd=repo).plans[0].advice == "review"


def test_a_file_with_other_content_is_no_rename(repo):
    repo.plan()
    change(repo, {"src/app.py": None, "src/main.py": "line 1\nline 2\n"})
    assert files(repo) == {"src/app.py": "deleted"}


@pytest.mark.parametrize("committed", [False, True])
def test_after_the_approval_the_tasks_own_work_does_not_count(repo, committed):
    repo.approve(blocks=FIVE)
    change(repo, CLASH)
    if committed:
        repo.commit()
    assert (advice(repo), repo.verdict().stale) == (UNCHANGED, False)


def test_after_the_approval_a_pulled_conflict_counts(repo, clone):
    clone.approve(blocks=FIVE)
    repo.commit(CLASH)
    clone.git("pull", "-q", "--ff-only")
    assert advice(clone) == CONFLICT
