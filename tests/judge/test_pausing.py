"""`cancel` pauses a task, and acting on its plan resumes it."""

import pytest
from support import FIVE, NUMBERED, PLAN, block, cannot_run, fields

import planfile

BOTH = "- src/app.py: edit\n- src/util.py: edit"


def resume(repo):
    assert planfile.act("task", yes=True, if_stale="proceed", cwd=repo).ok


def lists(repo, *names):
    return fields(planfile.verify(cwd=repo), *names)


def hotfix(repo, path, search, commit=True):
    """Another task, from its plan to `done`."""
    repo.plan("hotfix", changes=f"- {path}: fix", blocks=block(path, search, "fixed\n"))
    assert planfile.act("hotfix", yes=True, if_stale="proceed", cwd=repo).ok
    planfile.apply(cwd=repo)
    if commit:
        repo.git("commit", "-qm", "Fix", path)
    assert lists(repo, "ok", "done", "unplanned") == (True, [path], [])
    planfile.done(cwd=repo)


@pytest.mark.parametrize("replanned", [False, True])
def test_the_half_that_was_committed_stays_done(repo, replanned):
    repo.approve(changes=BOTH)
    repo.commit({"src/app.py": "x\n"})
    planfile.cancel(cwd=repo)
    if replanned:
        planfile.plan("task", cwd=repo)
    resume(repo)
    assert lists(repo, "done", "missing") == (["src/app.py"], ["src/util.py"])
    assert len({decision.task for decision in repo.decisions}) == 1


@pytest.mark.parametrize("committed", [False, True])
def test_a_hotfix_is_not_blamed_and_the_undo_data_outlasts_it(repo, committed):
    repo.approve(blocks=FIVE)
    planfile.apply(cwd=repo)
    planfile.cancel(cwd=repo)
    hotfix(repo, "README.md", "# app\n", committed)
    resume(repo)
    assert lists(repo, "ok", "done", "during_pause") == (True, ["src/app.py"], ["README.md"])
    assert planfile.rollback(cwd=repo).restored == ["src/app.py"]
    assert (repo.read("src/app.py"), repo.read("README.md")) == (NUMBERED, "fixed\n")
    repo.commit()
    assert lists(repo, "unplanned") == ([],)
    repo.write("README.md", "mine\n")
    assert lists(repo, "unplanned", "during_pause") == (["README.md"], [])


@pytest.mark.parametrize("committed", [False, True])
def test_a_hotfix_does_not_do_the_work(repo, committed):
    repo.approve()
    planfile.cancel(cwd=repo)
    hotfix(repo, "src/app.py", "line 9\n", committed)
    resume(repo)
    assert lists(repo, "reasons") == ({"src/app.py": "changed only while the task was paused"},)


def test_a_hotfix_that_is_merged_later_is_not_blamed(repo):
    repo.git("switch", "-qc", "topic")
    repo.approve()
    repo.commit({"src/app.py": "x\n"})
    repo.git("switch", "-q", "main")
    planfile.cancel(cwd=repo)
    hotfix(repo, "README.md", "# app\n")
    repo.git("switch", "-q", "topic")
    resume(repo)
    repo.git("merge", "-q", "--no-edit", "main")
    assert lists(repo, "ok", "done", "during_pause") == (True, ["src/app.py"], ["README.md"])
    assert repo.verdict().commits_since == 1


@pytest.mark.parametrize(
    ("before", "during"),
    [
        ([], ["add vendor", "commit -qam wip"]),
        ([], ["stash -qu", "stash pop -q"]),
        (["add .temp", "commit -qm plan", "stash -qu"], ["stash pop -q"]),
    ],
)
def test_work_that_was_put_aside_is_still_the_tasks(repo, before, during):
    repo.approve()
    repo.write("src/app.py", "x\n")
    repo.write("vendor/x", "")
    for command in before:
        repo.git(*command.split())
    planfile.cancel(cwd=repo)
    for command in during:
        repo.git(*command.split())
    resume(repo)
    assert lists(repo, "done", "forbidden") == (["src/app.py"], ["vendor/x"])


def test_what_was_pulled_and_what_changed_in_a_pause_are_listed_apart(repo, clone):
    clone.approve()
    planfile.cancel(cwd=clone)
    clone.write("paused.txt", "x\n")
    resume(clone)
    repo.commit({"theirs.txt": "x\n"})
    clone.git("pull", "-q", "--ff-only")
    assert lists(clone, "pulled", "during_pause") == (["theirs.txt"], ["paused.txt"])


@pytest.mark.parametrize(("during", "after"), ["ab", "ba"])
def test_a_file_that_changes_again_after_the_pause_is_the_tasks(repo, during, after):
    repo.approve()
    planfile.cancel(cwd=repo)
    repo.write("README.md", during)
    resume(repo)
    repo.write("README.md", after)
    assert lists(repo, "unplanned", "during_pause") == (["README.md"], [])


def test_work_from_before_the_pause_that_was_put_back_is_nobodys(repo):
    repo.approve()
    repo.write("README.md", "x\n")
    planfile.cancel(cwd=repo)
    resume(repo)
    repo.git("restore", "README.md")
    repo.git("switch", "-qc", "topic")
    repo.commit({"src/app.py": "x\n"})
    assert lists(repo, "unplanned", "pulled", "during_pause") == ([], [], [])


def test_two_pauses_add_up(repo):
    repo.approve()
    for name in ("a.txt", "b.txt"):
        planfile.cancel(cwd=repo)
        repo.commit({name: "x\n"})
        resume(repo)
    assert lists(repo, "unplanned", "during_pause") == ([], ["a.txt", "b.txt"])


def test_a_paused_task_guards_nothing_and_has_to_be_approved_again(repo):
    repo.approve(blocks=FIVE)
    assert repo.run("done", "--pause").out == f"Paused. To resume: `planfile act {PLAN}`.\n"
    assert not (repo / ".planfile/task.json").exists()
    assert " paused " in repo.run("status").out
    assert repo.json("apply", "task", status=1)["error"]["code"] == "not-approved"
    assert repo.json("act", "task", status=1)["outcome"] == "unconfirmed"
    resume(repo)
    assert not planfile.status(cwd=repo).plans[0].paused


@pytest.mark.parametrize("more", ["--landed", "--abandon"])
def test_pause_takes_nothing_else(repo, more):
    repo.approve()
    assert (repo.run("done", "--pause", more).returncode, repo.mode) == (2, "act")


def close_and_reopen(repo):
    planfile.done("task", cwd=repo)
    planfile.plan("task", cwd=repo)


def delete_and_create(repo):
    text = repo.read(PLAN)
    (repo / PLAN).unlink()
    planfile.new("task", body=text, cwd=repo)


@pytest.mark.parametrize("end", [close_and_reopen, delete_and_create])
def test_a_plan_that_has_ended_starts_afresh(repo, end):
    repo.approve()
    repo.commit({"src/app.py": "x\n"})
    planfile.cancel(cwd=repo)
    end(repo)
    resume(repo)
    assert lists(repo, "missing") == (["src/app.py"],)


def test_a_damaged_record_names_the_way_out(repo):
    repo.approve()
    planfile.cancel(cwd=repo)
    (record,) = (repo / ".planfile").glob("task-*")
    record.write_text("{")
    with cannot_run("damaged-state", record.name):
        resume(repo)
    record.unlink()
    resume(repo)


def test_a_second_pause_does_not_make_the_first_ones_edit_the_tasks(repo):
    repo.approve()
    planfile.cancel(cwd=repo)
    repo.write("src/app.py", "hotfix\n")
    resume(repo)
    repo.commit()
    planfile.cancel(cwd=repo)
    resume(repo)
    assert lists(repo, "missing") == (["src/app.py"],)


def test_work_that_is_still_in_the_stash_is_missing(repo):
    repo.approve()
    repo.edit("src/app.py", "line 1\n", "mine\n")
    planfile.cancel(cwd=repo)
    repo.git("stash", "-q")
    hotfix(repo, "src/app.py", "line 9\n")
    resume(repo)
    assert lists(repo, "missing") == (["src/app.py"],)
    repo.git("stash", "pop", "-q")
    assert lists(repo, "ok") == (True,)


def test_a_pull_after_a_pause_is_not_blamed(repo, clone):
    clone.approve()
    clone.write("README.md", "mine\n")
    planfile.cancel(cwd=clone)
    resume(clone)
    clone.git("checkout", "README.md")
    repo.commit({"README.md": "theirs\n"})
    clone.git("pull", "-q")
    assert lists(clone, "unplanned", "pulled") == ([], ["README.md"])


def test_a_paused_task_is_verified_by_its_own_record(repo):
    repo.approve(changes=BOTH)
    repo.write("src/app.py", "x\n")
    planfile.cancel(cwd=repo)
    repo.commit({"src/util.py": "hotfix\n"})
    result = planfile.verify("task", run=False, cwd=repo)
    assert fields(result, "since", "done", "missing") == (
        "approval",
        ["src/app.py"],
        ["src/util.py"],
    )


def test_a_hotfix_on_another_branch_does_not_stand_in_for_the_work(repo):
    repo.git("switch", "-qc", "topic")
    repo.approve()
    repo.commit({"src/app.py": "x\n"})
    planfile.cancel(cwd=repo)
    repo.git("switch", "-q", "main")
    hotfix(repo, "src/app.py", "line 9\n")
    resume(repo)
    assert lists(repo, "missing") == (["src/app.py"],)


def test_a_hotfix_that_is_cherry_picked_later_is_not_blamed(repo):
    repo.approve()
    planfile.cancel(cwd=repo)
    repo.git("switch", "-qc", "fix")
    hotfix(repo, "README.md", "# app\n")
    repo.git("switch", "-q", "main")
    resume(repo)
    repo.commit({"src/app.py": "x\n"})
    repo.git("cherry-pick", "fix")
    assert lists(repo, "ok", "unplanned") == (True, [])
