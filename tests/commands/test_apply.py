"""Applying an approved plan's blocks."""

import pytest
from support import FIVE, NUMBERED, PLAN, block, fields, refused

import planfile


def approve(repo, *blocks):
    paths = dict.fromkeys(text.split("\n")[1] for text in blocks)
    repo.approve(changes="\n".join(f"- {path}: x" for path in paths), blocks="".join(blocks))


@pytest.mark.parametrize(
    ("before", "search", "replace", "after"),
    [
        (b"a\r\nb\r\n", "b\n", "x\ny\n", b"a\r\nx\r\ny\r\n"),
        (b"a\r\nb\nc\r\nd\n", "a\nb\nc\nd\n", "A\nb\nc\nD\n", b"A\r\nb\nc\r\nD\n"),
        (b"\xef\xbb\xbfa\nb\n", "a\n", "x\n", b"\xef\xbb\xbfx\nb\n"),
        (b"a\nb", "b\n", "b\nc\n", b"a\nb\nc"),
        (b"a\r\nb", "b\n", "", b"a"),
        (b"caf\xe9\nb\n", "b\n", "c\n", b"caf\xe9\nc\n"),
        (b"Title\n========\nb\n", "Title\n========\n", "T\n=\n", b"T\n=\nb\n"),
        (b"ab\nb\n", "b\n", "", b"ab\n"),
        (b"a\n", "a\n", "", b""),
        (b"", "", "a\n", b"a\n"),
    ],
)
def test_bytes_and_modes_are_kept_and_the_dry_run_is_the_same_patch(
    repo, before, search, replace, after
):
    repo.commit({"my é.sh": before})
    (repo / "my é.sh").chmod(0o751)
    approve(repo, block("my é.sh", search, replace), block("new/deep/empty.py", "", ""))
    start, patch = repo.files(), repo.run("apply", "--dry-run").stdout
    assert repo.files() == start
    planfile.apply(cwd=repo)
    applied = repo.files()
    assert applied[repo / "my é.sh"] == (after, 0o100751)
    assert (planfile.apply(cwd=repo).changed, repo.files()) == ([], applied)
    planfile.rollback(cwd=repo)
    assert repo.files() == start
    repo.git("apply", input=patch)
    assert ((repo / "my é.sh").read_bytes(), repo.read("new/deep/empty.py")) == (after, "")


def test_it_needs_the_approval(repo):
    repo.plan(blocks=block("src/app.py", "line 1\n", ""))
    assert repo.json("apply", "task", status=1)["error"]["code"] == "not-approved"
    assert repo.read("src/app.py") == NUMBERED


def test_a_dry_run_needs_no_approval(repo):
    repo.plan(blocks=FIVE)
    assert planfile.apply("task", dry_run=True, cwd=repo).changed == ["src/app.py"]
    assert repo.read("src/app.py") == NUMBERED


def test_a_closed_plan_is_refused(repo):
    approve(repo, FIVE)
    repo.edit(PLAN, "mode: act", "mode: act\nstatus: done")
    with refused("closed"):
        planfile.apply(cwd=repo)


def test_each_file_is_changed_unchanged_or_remaining(repo):
    repo.approve(changes="- src/app.py: a\n- src/util.py: by hand", blocks=FIVE)
    lists = ("changed", "unchanged", "remaining")
    assert fields(planfile.apply(cwd=repo), *lists) == (["src/app.py"], [], ["src/util.py"])
    assert fields(planfile.apply(cwd=repo), *lists) == ([], ["src/app.py"], ["src/util.py"])
    assert repo.events == ["gate", "apply"]


def test_the_order_of_blocks_does_not_matter(repo):
    approve(
        repo,
        block("src/app.py", "line 2\n", "line 1\n"),
        block("src/app.py", "line 1\n", "line 2\n"),
    )
    planfile.apply(cwd=repo)
    assert repo.read("src/app.py").startswith("line 2\nline 1\nline 3\n")
    assert planfile.apply(cwd=repo).changed == []


@pytest.mark.parametrize(
    ("now", "said"),
    [
        ("helper = 10\n", "nearest text is at line 1.*\nhelper = 10"),
        ("helper = 1\n" * 2, "more than once"),
    ],
)
def test_one_mismatch_writes_nothing(repo, now, said):
    approve(
        repo,
        block("src/app.py", "line 1\n", ""),
        block("src/util.py", "helper = 1\n", "helper = 2\n"),
    )
    repo.write("src/util.py", now)
    start = repo.files()
    with pytest.raises(planfile.Refusal, match=said):
        planfile.apply(cwd=repo)
    assert repo.files() == start


@pytest.mark.parametrize("target", ["..", ".git", ".planfile"])
def test_it_never_writes_through_a_link_made_after_approval(repo, target):
    approve(repo, block("link/evil", "", "x\n"))
    (repo / "link").symlink_to(target)
    with pytest.raises(planfile.Refusal, match=r"is outside the repository|is inside"):
        planfile.apply(cwd=repo)
    assert not (repo / "link/evil").exists()


def test_a_link_within_the_repository_stays_a_link(repo):
    (repo / "link.py").symlink_to("src/util.py")
    repo.git("add", "link.py")
    repo.commit()
    approve(repo, block("link.py", "helper = 1\n", "x\n"))
    planfile.apply(cwd=repo)
    assert (repo / "link.py").is_symlink()
    assert repo.read("src/util.py") == "x\n"
    assert planfile.verify(cwd=repo).ok


def test_an_amended_block_takes_the_place_of_the_applied_one(repo):
    approve(repo, FIVE)
    planfile.apply(cwd=repo)
    repo.edit(PLAN, "five", "FIVE")
    assert planfile.act(yes=True, cwd=repo).ok
    planfile.apply(cwd=repo)
    assert repo.read("src/app.py") == NUMBERED.replace("line 5\n", "FIVE\n")


@pytest.mark.parametrize("replace", ["five\n", "line 5\nfive\n", "five\nline 5\n"])
def test_a_block_that_was_undone_is_applied_again_and_one_that_was_edited_is_not(repo, replace):
    approve(repo, block("src/app.py", "line 5\n", replace))
    planfile.apply(cwd=repo)
    repo.write("src/app.py", NUMBERED + "more\n")
    assert planfile.apply(cwd=repo).changed == ["src/app.py"]
    assert repo.read("src/app.py") == NUMBERED.replace("line 5\n", replace) + "more\n"
    repo.edit("src/app.py", "five", "cinq")
    assert planfile.apply(cwd=repo).changed == []


def test_a_replacement_that_stands_elsewhere_is_not_taken_for_the_block(repo):
    approve(repo, block("src/app.py", "line 5\n", "line 9\n"))
    repo.edit("src/app.py", "line 5\n", "five\n")
    assert repo.json("apply", status=1)["error"]["code"] == "mismatch"
    assert repo.json("rebase", status=1)["staleness"]["blocks"][0]["state"] == "conflicts"


def test_an_insertion_is_made_once_even_if_the_base_has_such_a_line(repo):
    repo.commit({"src/app.py": "a\ndoc\nb\n"})
    approve(repo, block("src/app.py", "a\n", "a\ndoc\n"))
    planfile.apply(cwd=repo)
    assert planfile.apply(cwd=repo).changed == []
    assert repo.read("src/app.py") == "a\ndoc\ndoc\nb\n"


def test_an_amended_insertion_takes_the_place_of_the_earlier_one_or_is_refused(repo):
    for text in ("one", "two"):
        approve(repo, block("src/app.py", "line 5\n", f"line 5\n{text}\n"))
        planfile.apply(cwd=repo)
    assert repo.read("src/app.py") == NUMBERED.replace("line 5\n", "line 5\ntwo\n")
    repo.edit("src/app.py", "line 20", "mine")
    approve(repo, block("src/app.py", "line 5\n", "line 5\nthree\n"))
    assert "amended after it was applied" in repo.json("apply", status=1)["error"]["message"]


def test_two_lines_that_were_swapped_stay_so_after_another_edit(repo):
    approve(
        repo,
        block("src/app.py", "line 5\n", "line 6\n"),
        block("src/app.py", "line 6\n", "line 5\n"),
    )
    planfile.apply(cwd=repo)
    repo.edit("src/app.py", "line 20", "mine")
    assert planfile.apply(cwd=repo).changed == []
