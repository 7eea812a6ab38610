"""A disk that ignores letter case, as macOS has by default."""

import os

import pytest
from support import block, refused

import planfile

pytestmark = pytest.mark.usefixtures("ignoring_case")
MOVE = "- README.md -> readme.md: rename it"


def codes(repo):
    return [found.code for found in planfile.check(cwd=repo).plans[0].diagnostics]


def move(repo):
    repo.git("mv", "README.md", "readme.md")


@pytest.mark.parametrize("is_committed", [False, True])
def test_a_move_to_another_spelling_is_done_once_it_is_made(repo, is_committed):
    repo.approve(changes=MOVE)
    assert planfile.verify(cwd=repo).missing == ["README.md", "readme.md"]
    move(repo)
    if is_committed:
        repo.commit()
    result = planfile.verify(cwd=repo)
    assert (result.ok, result.done, codes(repo)) == (True, ["README.md", "readme.md"], [])


def test_a_block_under_such_a_move_keeps_the_new_spelling(repo):
    repo.approve(changes=MOVE, blocks=block("README.md", "# app\n", "# shop\n"))
    move(repo)
    assert planfile.apply(cwd=repo).changed == ["readme.md"]
    assert "README.md" not in os.listdir(repo)
    assert repo.read("readme.md") == "# shop\n"


@pytest.mark.parametrize(
    ("name", "path", "search"),
    [("README.md", "readme.md", "# app\n"), ("src", "Src/new.py", "")],
)
def test_another_spelling_is_reported_and_not_written(repo, name, path, search):
    repo.plan(changes=f"- {path}: write it", blocks=block(path, search, "new\n"))
    assert codes(repo) == ["PF608"]
    with refused("unsafe-path", f"is spelt `{name}"):
        planfile.apply("task", dry_run=True, cwd=repo)


def test_a_folder_that_is_respelt_may_get_new_files(repo):
    repo.plan(changes="- src/app.py -> Src/app.py: move it\n- Src/new.py (new): add it")
    assert codes(repo) == []


def test_a_move_that_git_has_not_noticed_would_not_be_committed(repo):
    repo.approve(changes=MOVE)
    repo.git("update-index", "--assume-unchanged", "README.md")  # As git sees it on such a disk.
    repo.write(".git/info/exclude", "readme.md\n")
    (repo / "README.md").rename(repo / "readme.md")
    assert "use `git mv`" in planfile.verify(cwd=repo).reasons["readme.md"]
