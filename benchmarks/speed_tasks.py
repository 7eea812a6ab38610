"""The events that need git, in a task from Claude Code's plan mode whose plan has criteria."""

import shutil
import sys
from pathlib import Path
from subprocess import PIPE

from projects import git, name, repository, write
from speed_hook import hook
from timing import Job, command, compare, medians, print_row

CRITERIA = 30
UNTRACKED = 50_000


def plan(numbers):
    files = "".join(f"- `{name(n)}`\n" for n in numbers)
    criteria = "".join(f"- `{name(n)}` has `def coupon_{n}`\n" for n in numbers)
    return f"# Change {numbers[0]}\n\n## Files to modify\n\n{files}\n## Done when\n\n{criteria}"


def event(folder, session, kind, **fields):
    return hook(folder, {"session_id": session, "hook_event_name": kind} | fields)


def approval(folder, session, numbers):
    """The person's yes. Before each run, the plan is put to them."""
    text, mode = {"plan": plan(numbers)}, {"permission_mode": "plan"}
    tool = {"tool_name": "ExitPlanMode"}

    def present():
        event(folder, session, "UserPromptSubmit", prompt="Add coupons.", **mode).run()
        event(folder, session, "PreToolUse", tool_input=text, **tool, **mode).run()

    yes = event(folder, session, "PostToolUse", tool_response=text, **tool)
    return yes._replace(prepare=present)


def first_approval(folder):
    yes = approval(folder, "bench", range(CRITERIA))

    def start_over():
        for records in (".planfile", ".temp"):
            shutil.rmtree(folder / records, ignore_errors=True)
        yes.prepare()

    return yes._replace(prepare=start_over)


def end_of_turn(folder, session, numbers):
    """Of a task that has done all but its last step, and so stays open."""
    approval(folder, session, numbers).seconds()
    for number in numbers[:-1]:
        with (folder / name(number)).open("a") as file:
            file.write(f"def coupon_{number}():\n    return {number}\n")
    stop = event(folder, session, "Stop", last_assistant_message="Done.", stop_hook_active=True)
    assert b"planfile: " in stop.run(stdout=PIPE)
    return stop


def unplanned_edit(folder):
    def forget_warning():
        for record in folder.glob(".planfile/calls-*"):
            record.write_text("")

    approval(folder, "bench", range(CRITERIA)).seconds()
    arguments = {"file_path": name(999)}
    edit = event(folder, "bench", "PreToolUse", tool_name="Edit", tool_input=arguments)
    assert name(999).encode() in edit.run(stdout=PIPE)
    return edit._replace(prepare=forget_warning)


def source_tree(folder, untracked=0):
    repository(folder, 1000, 100)
    for number in range(untracked):
        write(folder / f"data/{number // 100}/{number}.json", f'{{"id": {number}}}\n' * 100)
    return folder


def many_criteria(folder, size):
    return end_of_turn(source_tree(folder), "bench", range(size))


def many_tasks(folder, size):
    source_tree(folder)
    return [end_of_turn(folder, f"s{n}", range(3 * n, 3 * n + 3)) for n in range(size)][-1]


def many_trees(folder, size):
    source_tree(folder)
    for n in range(size):
        git(folder, "worktree", "add", f"{folder}-{n}")
        end_of_turn(Path(f"{folder}-{n}"), f"s{n}", range(3 * n, 3 * n + 3))
    return command(folder, "status")


def measure(scratch, runs):
    folder = source_tree(scratch / "task")
    python = Job(folder, [sys.executable, "-c", "pass"])
    stop = end_of_turn(folder, "bench", range(CRITERIA))
    compare(f"The end of a turn, {CRITERIA} criteria, against `python -c pass`", stop, python, runs)
    edit = unplanned_edit(source_tree(scratch / "edit"))
    compare("An unplanned edit, against `python -c pass`", edit, python, runs)

    folders = source_tree(scratch / "untracked", UNTRACKED), source_tree(scratch / "clean")
    status = Job(folders[0], ["git", "status", "-uall"])
    for work, job_in in (
        ("Approval", first_approval),
        ("The end of a turn", lambda folder: end_of_turn(folder, "bench", range(CRITERIA))),
    ):
        crowded, start_up, theirs = medians(runs, *map(job_in, folders), status)
        work += f": what {UNTRACKED:,} untracked files add, against `git status -uall`"
        print_row(work, crowded - start_up, theirs)
