"""Undoing `apply`, and how long the undo data lasts."""

import pytest
from support import FIVE, NUMBERED, PLAN, block, cannot_run, fields, refused

import planfile

NINE = block("src/app.py", "line 9\n", "nine\n")


@pytest.fixture
def before(repo):
    """The files before an `apply` that edited one, which had uncommitted work, and created one."""
    repo.write("src/app.py", NUMBERED + "uncommitted\n")
    files = repo.files()
    creation = block("new/deep/a.py", "", "a\n")
    repo.approve(changes="- src/app.py: a\n- new/deep/a.py: b", blocks=FIVE + creation)
    planfile.apply(cwd=repo)
    return files


def restored(repo, plan=None):
    return sorted(planfile.rollback(plan, cwd=repo).restored)


def test_it_restores_the_files_and_removes_the_folders_that_apply_made(repo, before):
    assert restored(repo) == ["new/deep/a.py", "src/app.py"]
    assert (repo.files(), repo.events) == (before, ["gate", "apply", "rollback"])


def test_other_work_is_kept(repo, before):
    repo.write("new/mine.py", "mine\n")
    repo.write("README.md", "mine\n")
    planfile.rollback(cwd=repo)
    assert repo.read("new/mine.py") == repo.read("README.md") == "mine\n"
    assert not (repo / "new/deep").exists()


def test_a_second_rollback_restores_and_logs_nothing(repo, before):
    planfile.rollback(cwd=repo)
    repo.write("src/app.py", "later\n")
    result = planfile.rollback(cwd=repo)
    assert fields(result, "path", "restored", "rollback") == (PLAN, [], "Revert the commit.")
    assert repo.events.count("rollback") == 1


def test_a_file_that_was_put_back_by_hand_is_passed_over(repo, before):
    repo.edit("src/app.py", "five", "line 5")
    assert restored(repo) == ["new/deep/a.py"]


@pytest.mark.parametrize(
    ("edit", "named"),
    [
        (lambda repo: repo.write("src/app.py", "mine\n"), "src/app.py"),
        (lambda repo: (repo / "src/app.py").unlink(), "src/app.py"),
        (lambda repo: repo.write("new/deep/a.py", "mine\n"), "new/deep/a.py"),
    ],
    ids=["edited", "deleted", "created and edited"],
)
def test_one_later_edit_stops_all_of_it(repo, before, edit, named):
    edit(repo)
    edited = repo.files()
    with refused("edited", f"edited since `apply`: {named}$"):
        planfile.rollback(cwd=repo)
    assert (repo.files(), repo.events) == (edited, ["gate", "apply"])


def test_it_never_writes_through_a_link_out_of_the_repository(repo, before, tmp_path):
    (repo / "src").rename(tmp_path / "outside")
    (repo / "src").symlink_to(tmp_path / "outside")
    with pytest.raises(planfile.Refusal):
        planfile.rollback(cwd=repo)
    assert "five" in (tmp_path / "outside/app.py").read_text()


def test_it_works_once_an_edit_between_two_runs_of_apply_is_gone(repo):
    repo.approve(blocks=FIVE)
    planfile.apply(cwd=repo)
    repo.edit("src/app.py", "line 20", "mine")
    repo.approve(blocks=FIVE + NINE)
    planfile.apply(cwd=repo)
    assert repo.json("rollback", status=1)["error"]["code"] == "edited"
    repo.edit("src/app.py", "mine", "line 20")
    planfile.rollback(cwd=repo)
    assert repo.read("src/app.py") == NUMBERED


def test_it_restores_a_file_that_an_amendment_took_out_of_the_plan(repo, before):
    repo.approve(blocks=FIVE + NINE)
    planfile.apply(cwd=repo)
    planfile.rollback(cwd=repo)
    assert repo.files() == before


def close_another(repo):
    planfile.done(repo.plan("other"), cwd=repo)


@pytest.mark.parametrize(
    ("event", "plan"),
    [
        (lambda repo: planfile.done(abandon=True, cwd=repo), "task"),
        (lambda repo: planfile.cancel(cwd=repo), "task"),
        (lambda repo: planfile.plan(cwd=repo), None),
        (lambda repo: planfile.apply(cwd=repo), None),
        (lambda repo: repo.commit(), None),
        (lambda repo: (repo / PLAN).unlink(), None),
        (lambda repo: repo.write(".planfile/task.json", "{"), "task"),
        (close_another, None),
    ],
    ids=["abandon", "cancel", "replan", "apply", "commit", "no plan", "damaged task", "other done"],
)
def test_the_undo_data_outlasts(repo, before, event, plan):
    event(repo)
    planfile.rollback(plan, cwd=repo)
    assert repo.files() == before


def test_done_drops_the_undo_data(repo, before):
    planfile.done(cwd=repo)
    done = repo.run("rollback", "task")
    assert done.returncode == 0
    assert done.out == "There is nothing to restore. The plan says: Revert the commit.\n"


def test_the_undo_data_belongs_to_one_plan(repo, before):
    assert restored(repo, repo.plan("other")) == []
    assert restored(repo) == ["new/deep/a.py", "src/app.py"]


@pytest.mark.parametrize(("old", "new"), [("{", "["), ('"bGluZ', '"!')], ids=["JSON", "base 64"])
def test_damaged_undo_data_restores_nothing(repo, before, old, new):
    applied = repo.files()
    repo.edit(*(repo / ".planfile/undo").iterdir(), old, new)
    with cannot_run("damaged-state"):
        planfile.rollback(cwd=repo)
    assert repo.files() == applied
