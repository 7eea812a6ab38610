"""What `apply`, `rollback` and `rebase` do where a write could be wrong, or lose something."""

import os

import pytest
from support import FIVE, NUMBERED, PLAN, block, fields, refused

import planfile
from planfile.base.store import Store
from planfile.edits import transaction


def approve(repo, path, *pairs):
    blocks = "".join(block(path, search, replace) for search, replace in pairs)
    repo.approve(changes=f"- {path}: edit", blocks=blocks)


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(
    ("before", "pairs", "after"),
    [
        (
            "import os\ndef main():\n",
            [("def main():\n", "@cache\ndef main():\n"), ("import os\n", "import os\nimport re\n")],
            "import os\nimport re\n@cache\ndef main():\n",
        ),
        (
            "<h1>a</h1>\n<p>x</p>\n</div>\n",
            [("<h1>a</h1>\n", "<h1>b</h1>\n"), ("<p>x</p>\n", "<p>x</p>\n</div>\n")],
            "<h1>b</h1>\n<p>x</p>\n</div>\n</div>\n",
        ),
    ],
)
def test_a_block_is_not_judged_by_its_neighbours(repo, before, pairs, after, order):
    repo.commit({"a.txt": before})
    approve(repo, "a.txt", *pairs[::order])
    for _ in range(2):
        planfile.apply(cwd=repo)
        assert repo.read("a.txt") == after
    assert planfile.verify(cwd=repo).unapplied == []


@pytest.mark.parametrize("declared", [False, True])
def test_a_file_never_gets_a_second_encoding(repo, declared):
    attributes = "*.txt working-tree-encoding=SHIFT-JIS\n" * declared
    repo.commit({".gitattributes": attributes, "a.txt": "日本\nb\n".encode("shift-jis")})
    approve(repo, "a.txt", ("b\n", "語\n"))
    with refused("encoding", "SHIFT-JIS" if declared else "not UTF-8"):
        planfile.apply(cwd=repo)
    approve(repo, "a.txt", ("b\n", "c\n"))
    planfile.apply(cwd=repo)
    assert (repo / "a.txt").read_bytes() == "日本\nc\n".encode("shift-jis")


def test_a_file_outside_a_sparse_checkout_exists(repo):
    repo.git("sparse-checkout", "set", "docs")
    repo.plan(blocks=block("src/app.py", "", "new\n"))
    assert not planfile.check("task", cwd=repo).ok
    with refused("sparse"):
        planfile.apply("task", dry_run=True, cwd=repo)


def test_a_file_outside_a_sparse_checkout_is_judged_by_what_git_holds(repo):
    repo.plan(blocks=FIVE)
    repo.commit({"src/app.py": NUMBERED + "more\n"})
    repo.git("sparse-checkout", "set", "docs")
    verdict = repo.verdict()
    assert (verdict.advice, verdict.blocks[0].state) == ("review", "applies")
    assert planfile.check("task", cwd=repo).ok


@pytest.mark.parametrize("search", ["line 5\n", "LINE 5\n"])
def test_a_file_with_a_filter_has_no_conflict(repo, search):
    repo.git("config", "filter.case.smudge", "tr a-z A-Z")
    repo.git("config", "filter.case.clean", "tr A-Z a-z")
    repo.commit({".gitattributes": "*.py filter=case\n"})
    (repo / "src/app.py").unlink()
    repo.git("checkout", "src/app.py")
    repo.plan(blocks=block("src/app.py", search, "five\n"))
    repo.commit({"src/app.py": NUMBERED.upper() + "MORE\n"})
    verdict = repo.verdict()
    assert (verdict.advice, verdict.blocks[0].state) == ("review", "applies")


def test_a_file_that_was_saved_after_it_was_read_is_not_written(repo):
    before = repo.files()
    contents = {"src/app.py": b"new\n", "src/util.py": b"new\n"}
    read = {"src/app.py": NUMBERED.encode(), "src/util.py": b"before the save\n"}
    with refused("changed", "src/util.py"):
        transaction.commit(Store(str(repo.path)), contents, read)
    assert repo.files() == before


def test_the_undo_data_outlasts_a_stash(repo):
    repo.approve(blocks=FIVE)
    planfile.apply(cwd=repo)
    repo.git("stash", "-q")
    assert planfile.rollback(cwd=repo).restored == []
    repo.git("stash", "pop", "-q")
    assert planfile.rollback(cwd=repo).restored == ["src/app.py"]
    assert repo.read("src/app.py") == NUMBERED


def test_the_undo_data_is_private(repo):
    (repo / "src/app.py").chmod(0o600)
    repo.approve(blocks=FIVE)
    planfile.apply(cwd=repo)
    for name in ("src/app.py", *(repo / ".planfile/undo").iterdir()):
        assert (repo / name).stat().st_mode & 0o777 == 0o600


def test_a_read_only_file_is_refused(repo):
    (repo / "src/app.py").chmod(0o444)
    repo.approve(blocks=FIVE)
    with refused("read-only", "src/app.py"):
        planfile.apply(cwd=repo)
    assert repo.read("src/app.py") == NUMBERED


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can write another's file")
def test_the_owner_is_kept(repo):
    os.chown(repo / "src/app.py", 1234, 5678)
    repo.approve(blocks=FIVE)
    planfile.apply(cwd=repo)
    assert fields((repo / "src/app.py").stat(), "st_uid", "st_gid") == (1234, 5678)


def test_a_file_that_is_left_empty_is_named(repo):
    approve(repo, "README.md", ("# app\n", ""))
    assert "emptied    README.md" in repo.run("apply").out


def test_a_block_that_the_plan_drops_is_taken_out_and_named(repo):
    approve(repo, "src/app.py", ("line 5\n", "five\n"), ("line 9\n", "nine\n"))
    planfile.apply(cwd=repo)
    approve(repo, "src/app.py", ("line 9\n", "nine\n"))
    assert planfile.apply(cwd=repo).reverted == ["src/app.py"]
    assert repo.read("src/app.py") == NUMBERED.replace("line 9\n", "nine\n")


@pytest.mark.parametrize("name", ["src/`a`.py", "src/a: b.py", "src/a -> b.py", "src/a, b.py"])
def test_rebase_never_writes_a_plan_that_check_refuses(repo, name):
    repo.plan(blocks=FIVE)
    before = repo.read(PLAN)
    repo.git("mv", "src/app.py", name)
    repo.commit()
    if repo.run("rebase", "task").returncode:
        assert repo.read(PLAN) == before
    else:
        assert planfile.check("task", cwd=repo).ok
        assert planfile.show("task", cwd=repo).changes[0].path == name


@pytest.mark.parametrize("undo", ["stash -q", "checkout -q src"])
def test_a_block_that_was_undone_is_not_applied_because_a_teammate_changed_it(repo, clone, undo):
    clone.approve(blocks=FIVE)
    planfile.apply(cwd=clone)
    clone.git(*undo.split())
    repo.commit({"src/app.py": NUMBERED.replace("line 5\n", "theirs\n")})
    clone.git("pull", "-q")
    with refused("mismatch"):
        planfile.apply(cwd=clone)
    assert not planfile.rebase(cwd=clone).ok


def test_a_block_that_was_edited_after_it_was_applied_is_named(repo):
    repo.approve(blocks=FIVE)
    planfile.apply(cwd=repo)
    repo.edit("src/app.py", "five", "mine")
    assert "edited     src/app.py" in repo.run("apply").out


def test_a_file_that_has_left_the_plan_is_named_while_it_has_its_block(repo):
    repo.approve(blocks=FIVE)
    planfile.apply(cwd=repo)
    approve(repo, "README.md", ("# app\n", "# x\n"))
    assert planfile.apply(cwd=repo).dropped == ["src/app.py"]
    repo.git("checkout", "src")
    assert planfile.apply(cwd=repo).dropped == []


def test_an_amended_block_is_applied_once_the_earlier_one_is_taken_out(repo):
    repo.approve(blocks=FIVE)
    planfile.apply(cwd=repo)
    repo.edit("src/app.py", "line 20", "mine")
    approve(repo, "src/app.py", ("line 5\n", "V\n"))
    with refused("mismatch", "amended"):
        planfile.apply(cwd=repo)
    repo.edit("src/app.py", "five", "line 5")
    planfile.apply(cwd=repo)
    assert repo.read("src/app.py") == NUMBERED.replace("line 5", "V").replace("line 20", "mine")


@pytest.mark.parametrize("applied_first", [False, True])
def test_a_block_follows_a_planned_move(repo, applied_first):
    repo.approve(changes="- src/app.py -> src/z.py", blocks=FIVE)
    if applied_first:
        planfile.apply(cwd=repo)
    repo.git("mv", "src/app.py", "src/z.py")
    assert bool(planfile.verify(cwd=repo).unapplied) != applied_first
    for _ in range(2):
        planfile.apply(cwd=repo)
        assert repo.read("src/z.py") == NUMBERED.replace("line 5", "five")
    assert fields(planfile.verify(cwd=repo), "ok", "unapplied") == (True, [])


INSERTION = "line 5\n", "line 5\nnew\n"


@pytest.mark.parametrize("committed", [False, True])
@pytest.mark.parametrize("stamp_again", [planfile.plan, planfile.stamp])
def test_an_insertion_is_not_repeated_after_a_new_stamp(repo, stamp_again, committed):
    approve(repo, "src/app.py", INSERTION)
    repo.edit("src/app.py", *INSERTION)
    if committed:
        repo.commit()
    for _ in range(2):
        stamp_again("task", cwd=repo)
    assert planfile.act(yes=True, if_stale="proceed", cwd=repo).ok
    assert planfile.apply(cwd=repo).changed == []


@pytest.mark.parametrize("committed", [False, True])
def test_a_block_that_is_amended_in_a_replan_replaces_the_applied_one(repo, committed):
    approve(repo, "src/app.py", INSERTION)
    planfile.apply(cwd=repo)
    if committed:
        repo.commit()
    planfile.plan(cwd=repo)
    approve(repo, "src/app.py", ("line 5\n", "line 5\nnewer\n"))
    for _ in range(2):
        planfile.apply(cwd=repo)
        assert repo.read("src/app.py") == NUMBERED.replace("line 5\n", "line 5\nnewer\n")


def test_a_block_does_not_go_to_a_line_that_was_written_anew_elsewhere(repo):
    repo.commit({"a.py": "def f():\n    return 1\ndef g():\n    return 2\n"})
    approve(repo, "a.py", ("    return 1\n", "    return 10\n"))
    repo.write("a.py", "def f():\n    return 3\ndef g():\n    return 2\ndef h():\n    return 1\n")
    with refused("mismatch"):
        planfile.apply(cwd=repo)
    repo.write("a.py", "def g():\n    return 2\ndef f():\n    return 1\n")
    planfile.apply(cwd=repo)
    assert repo.read("a.py").endswith("def f():\n    return 10\n")


def test_a_new_plan_does_not_inherit_the_undo_data_of_its_namesake(repo):
    repo.approve(blocks=FIVE)
    planfile.apply(cwd=repo)
    planfile.done(abandon=True, cwd=repo)
    (repo / PLAN).unlink()
    planfile.new("task", cwd=repo)
    assert planfile.rollback("task", cwd=repo).restored == []


def test_a_hard_link_is_neither_broken_nor_written_through(repo, tmp_path):
    os.link(repo / "src/app.py", tmp_path / "other")
    repo.approve(blocks=FIVE)
    with refused("unsafe-path", "hard link"):
        planfile.apply(cwd=repo)
    assert ((repo / "src/app.py").stat().st_nlink, repo.read("src/app.py")) == (2, NUMBERED)
