"""Which changes count as a plan's work, and which entry of the plan they answer."""

import pytest
from support import FIVE, NUMBERED, PLAN, Repo, block, fields, plan_text

import planfile


def lists(repo, *names):
    return fields(planfile.verify(cwd=repo), *names)


@pytest.mark.parametrize(
    ("entry", "matching", "other"),
    [
        ("docs/new.md", "docs/new.md", "docs/new.md.bak"),
        ("docs/", "docs/deep/a.md", "docs2/a.md"),
        ("docs/*.md", "docs/a.md", "docs/a.txt"),
        ("app/[id]/p.tsx", "app/[id]/p.tsx", "app/i/p.tsx"),
    ],
)
def test_an_entry_is_done_by_a_file_that_it_names(repo, entry, matching, other):
    repo.approve(changes=f"- {entry}: write it")
    repo.write(other, "x\n")
    assert lists(repo, "done", "missing", "unplanned") == ([], [entry], [other])
    repo.write(matching, "x\n")
    assert lists(repo, "done", "missing", "unplanned") == ([matching], [], [other])


def test_an_entry_that_is_a_link_is_done_by_the_file_behind_it(repo):
    (repo / "link.md").symlink_to("README.md")
    repo.git("add", "link.md")
    repo.commit()
    repo.approve(changes="- link.md: edit")
    repo.write("link.md", "x\n")
    assert lists(repo, "ok", "done") == (True, ["README.md"])


def test_a_dotfile_is_a_change(repo):
    repo.approve()
    repo.write(".env", "x\n")
    assert lists(repo, "unplanned") == ([".env"],)


def test_a_deleted_file_is_a_change(repo):
    repo.approve(changes="- src/app.py: delete it")
    (repo / "src/app.py").unlink()
    (repo / "README.md").unlink()
    assert lists(repo, "done", "unplanned") == (["src/app.py"], ["README.md"])


def test_a_file_that_was_put_back_is_no_change(repo):
    repo.approve()
    repo.commit({"src/app.py": "x\n"})
    repo.write("src/app.py", NUMBERED)
    assert lists(repo, "done", "missing") == ([], ["src/app.py"])


def test_an_edit_from_before_the_approval_is_no_work_until_it_changes(repo):
    repo.write("older.txt", "mine\n")
    repo.approve()
    assert lists(repo, "unplanned") == ([],)
    repo.commit({"older.txt": "mine\n"})
    assert lists(repo, "unplanned") == ([],)
    repo.write("older.txt", "changed\n")
    assert lists(repo, "unplanned") == (["older.txt"],)


def test_a_planned_file_that_was_edited_before_the_approval_is_missing(repo):
    repo.write("src/app.py", "x\n")
    repo.approve()
    assert lists(repo, "missing") == (["src/app.py"],)


def test_without_an_approval_an_edit_from_before_the_plan_is_no_work(repo):
    repo.write("older.txt", "mine\n")
    planfile.new("task", body=plan_text(), cwd=repo)
    assert planfile.verify("task", run=False, cwd=repo).unplanned == []
    assert planfile.verify("task", run=False, base="HEAD", cwd=repo).unplanned == ["older.txt"]


def test_plans_are_no_work(repo):
    repo.approve(changes="- [ ] src/app.py: x")
    repo.edit(PLAN, "[ ]", "[x]")
    repo.plan("another")
    assert lists(repo, "done", "unplanned") == ([], [])


def test_a_plan_that_the_plan_lists_is_work(repo):
    repo.approve(changes="- .temp/another/plan.md: write it")
    another = repo.plan("another")
    assert lists(repo, "ok", "done") == (True, [another])


def test_a_plan_that_lists_itself_is_no_work(repo):
    repo.approve(changes=f"- [ ] {PLAN}: tick this")
    repo.edit(PLAN, "[ ]", "[x]")
    assert lists(repo, "done", "unplanned") == ([], [])


def test_an_ignored_file_is_seen_only_if_it_is_planned(repo):
    repo.commit({".gitignore": "*.env\n"})
    repo.write("old.env", "x\n")
    repo.approve(changes="- new.env: a\n- old.env: b")
    assert lists(repo, "missing") == (["new.env", "old.env"],)
    for name in ("new.env", "old.env", "other.env"):
        repo.write(name, "y\n")
    assert lists(repo, "ok", "done", "unplanned") == (True, ["new.env", "old.env"], [])


def test_a_submodule_changes_with_its_planned_file(repo, tmp_path):
    parent = Repo.create(tmp_path / "parent")
    parent.git("submodule", "-q", "add", f"file://{repo.path}", "lib")
    parent.commit()
    parent.approve(changes="- lib/src/app.py: edit")
    assert lists(parent, "missing") == (["lib/src/app.py"],)
    parent.write("lib/src/app.py", "x\n")
    assert lists(parent, "ok", "unplanned") == (True, [])


@pytest.mark.parametrize("how", ["--rebase", "--no-rebase"])
def test_a_pull_does_not_excuse_the_tasks_own_commit(repo, clone, how):
    clone.approve()
    clone.commit({"mine.txt": "x\n"})
    repo.commit({"theirs.txt": "x\n"})
    clone.git("pull", "-q", "--no-edit", how)
    assert lists(clone, "unplanned", "pulled") == (["mine.txt"], ["theirs.txt"])


def test_a_commit_that_was_pushed_is_still_the_tasks(repo, clone):
    clone.approve()
    clone.commit({"mine.txt": "x\n"})
    clone.git("push", "-q", "origin", "HEAD:topic")
    repo.commit({"theirs.txt": "x\n"})
    clone.git("pull", "-q", "--no-edit", "--no-rebase")
    assert lists(clone, "unplanned", "pulled") == (["mine.txt"], ["theirs.txt"])


@pytest.mark.parametrize("committed", [False, True])
def test_a_pulled_file_that_the_task_changed_too_is_the_tasks(repo, clone, committed):
    clone.approve()
    repo.commit({"README.md": "theirs\n"})
    clone.git("pull", "-q", "--ff-only")
    clone.write("README.md", "and mine\n")
    if committed:
        clone.commit()
    assert lists(clone, "unplanned", "pulled") == (["README.md"], [])


def test_since_a_ref_nothing_counts_as_pulled(repo, clone):
    base = clone.head
    clone.approve()
    repo.commit({"README.md": "theirs\n"})
    clone.git("pull", "-q", "--ff-only")
    result = planfile.verify(base=base, cwd=clone)
    assert (result.unplanned, result.pulled) == (["README.md"], [])


def test_work_merged_from_a_local_branch_is_the_tasks(repo, tmp_path):
    repo.approve()
    repo.git("worktree", "add", "-q", "-b", "side", str(tmp_path / "side"))
    Repo(tmp_path / "side").commit({"vendor/x.py": "x\n"})
    repo.git("merge", "-q", "side")
    assert lists(repo, "forbidden", "pulled") == (["vendor/x.py"], [])


@pytest.mark.parametrize(
    ("blocks", "line_5", "unapplied"),
    [
        (FIVE, "line 5\n", True),
        (FIVE, "five\n", False),
        (FIVE, "line 5  \n\n", True),
        (block("src/app.py", "line 5\n", "line 5\nmore\n"), "line 5\n\n", True),
        (block("src/app.py", "line 5\n", "  line 5\n"), "    line 5\n", False),
        (FIVE, "done another way\n", False),
        (FIVE + block("src/app.py", "line 9\n", "nine\n"), "five\n", True),
        (block("src/app.py", "line 5\n", ""), "line 5\n", True),
        (block("src/app.py", "line 5\n", ""), "", False),
        (block("src/app.py", "line 5\n", "line 5\nmore\n"), "line 5\nother words\n", False),
    ],
    ids=[
        "untouched",
        "applied",
        "spaces",
        "blank",
        "indented",
        "reworded",
        "one of two",
        "kept",
        "removed",
        "insertion",
    ],
)
def test_a_block_is_unapplied_while_the_lines_it_removes_are_there(repo, blocks, line_5, unapplied):
    repo.approve(blocks=blocks)
    repo.edit("src/app.py", "line 5\n", line_5)
    assert planfile.verify(cwd=repo).unapplied == ["src/app.py"] * unapplied
