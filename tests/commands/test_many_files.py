"""Among thousands of untracked files, most are judged by their size and time."""

import os

import pytest
from support import block, fields

import planfile


@pytest.fixture
def crowded(repo):
    for number in range(2001):
        repo.write(f"data/{number}.txt", f"{number}\n")
    repo.write("src/new.py", "one\ntwo\n")
    return repo


def test_each_kind_of_change_is_still_seen(crowded):
    crowded.approve(scope="in: [src/]\nout: [data/1.txt]")
    crowded.write("src/app.py", "new\n")
    assert planfile.verify(cwd=crowded).ok
    crowded.write("data/1.txt", "9\n")
    (crowded / "data/2.txt").unlink()
    (crowded / "data/3.txt").rename(crowded / "data/moved.txt")
    assert fields(planfile.verify(cwd=crowded), "forbidden", "unplanned") == (
        ["data/1.txt"],
        ["data/2.txt", "data/3.txt", "data/moved.txt"],
    )


def test_committing_them_is_no_work(crowded):
    crowded.approve()
    crowded.write("src/app.py", "new\n")
    crowded.git("add", "data", "src")
    crowded.git("commit", "-qm", "Add the data")
    assert fields(planfile.verify(cwd=crowded), "done", "unplanned") == (["src/app.py"], [])


def test_touching_one_that_the_plan_covers_is_no_change(crowded):
    crowded.approve(changes="- src/: change it", scope="in: [src/]\nout: [data/1*.txt]")
    for path in ("src/new.py", "data/1.txt"):
        os.utime(crowded / path, (1, 1))
    assert fields(planfile.verify(cwd=crowded), "done", "forbidden") == ([], [])


def test_a_planned_one_is_judged_by_its_content(crowded):
    crowded.approve(changes="- src/new.py: change it", blocks=block("src/new.py", "one\n", "1\n"))
    os.utime(crowded / "src/new.py", (1, 1))
    assert planfile.verify(cwd=crowded).missing == ["src/new.py"]
    planfile.apply(cwd=crowded)
    assert planfile.verify(cwd=crowded).ok
