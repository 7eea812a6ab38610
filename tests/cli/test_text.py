"""What each command prints. A golden file in `text/` holds the transcript of the test it names."""

import os
import re
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pexpect
import pytest
from support import BIN, NUMBERED, block

PLAN = ".temp/task/plan.md"
BLOCK = block("src/app.py", "line 10\n", "ten\n")
FOREIGN = "# Coupons\n\n- [x] Modify `src/app.py`\n- [ ] Read `README.md`\n"
VARYING = {
    r"\b(?:[0-9a-f]{40}|[0-9a-f]{10}|[0-9a-f]{7})\b": "<commit>",
    r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d(:\d\dZ)?": "<time>",
    r"(?<=after )[\d.]+(?= s)": "<seconds>",
}


@pytest.fixture
def expect(request, golden):
    """Compare text, less what varies between runs, with this test's golden file."""

    def compare(text):
        for pattern, placeholder in VARYING.items():
            text = re.sub(pattern, placeholder, text)
        name = request.node.name.removeprefix("test_")
        golden(Path(__file__).parent / "text" / f"{name}.txt", text)

    return compare


def transcript(repo, *commands):
    text = ""
    for command in commands:
        done = repo.run(*command.split())
        errors = "".join(f"stderr: {line}\n" for line in done.err.splitlines())
        text += f"$ planfile {command}\n{done.out}{errors}[exit {done.returncode}]\n"
    return text


def at_terminal(repo, command, *answers):
    """What a terminal shows, with each escape character as `^[`. None answers with Ctrl-D."""
    env = os.environ | {"TERM": "xterm", "COLUMNS": "80"}
    child = pexpect.spawn(f"{BIN}/planfile {command}", cwd=repo.path, env=env, encoding="utf-8")
    shown = ""
    for answer in answers:
        child.expect([r"\]: $", r"\): $", r"\[y/N\] $"])
        shown += child.before + child.after
        if answer is None:
            child.sendeof()
        else:
            child.sendline(answer)
    shown += child.read()
    return shown.replace("\r\n", "\n").replace("\x1b", "^[")


def ago(**span):
    return f"{datetime.now(UTC) - timedelta(**span):%Y-%m-%dT%H:%M:%SZ}"


def approve(repo, **parts):
    repo.plan(**parts)
    repo.json("act", "task", "--yes")


def many_files(repo, number):
    """Commit that many files. Return their names, and a plan's list of changes for them."""
    names = [f"src/f{n:02}.py" for n in range(number)]
    for name in names:
        repo.write(name, NUMBERED)
    repo.git("add", "src")
    repo.commit()
    return names, "\n".join(f"- {name}: edit it" for name in names)


def test_help(repo, expect):
    expect(transcript(repo, "--help", "check --help"))


def test_errors(repo, expect):
    expect(transcript(repo, "show nope", "act a --from-plan b", "show nope --json"))


def test_json_outranks_format(repo):
    assert repo.json("check", "--format", "github")["plans"] == []


def test_schema_is_indented_json(repo):
    assert repo.run("schema", "done").out.startswith('{\n  "')


def test_no_plans(repo, expect):
    formats = ["stale --format github", "stale --format markdown", "check --format markdown"]
    required = "stale --require-plan --format github"
    expect(transcript(repo, "check", "stale", "status", "log", "log --summary", required, *formats))


def test_unlisted_plans(repo, expect):
    repo.commit({"docs/plans/2026-01-01-coupons.md": FOREIGN})
    expect(transcript(repo, "check", "stale"))


def test_new_from_outdated_text(repo, expect):
    repo.commit({"old.md": FOREIGN.replace("[x]", "[ ]")})
    repo.commit({"src/app.py": "changed\n"})
    expect(transcript(repo, "new task --from old.md"))


def test_new_from_text_that_was_carried_out(repo, expect):
    repo.commit({"old.md": f"{FOREIGN}\nCall `apply_coupon`.\n"})
    repo.commit({"src/app.py": "apply_coupon()\n"}, "Add coupons")
    expect(transcript(repo, "new task --from old.md"))


def test_stamp(repo, expect):
    repo.write("old.md", FOREIGN)
    expect(transcript(repo, "stamp old.md"))


def test_show(repo, expect):
    header = f"head: {repo.head}\nbranch: main\n"
    tail = "\n## open questions\n- Why?\n\n## Notes\nOne.\n\nTwo.\n"
    repo.plan(header=header, approach="As in `README.md`.", blocks=BLOCK, tail=tail)
    expect(transcript(repo, "show task"))


def test_show_foreign(repo, expect):
    repo.commit({"a.md": FOREIGN, "b.md": "# Nothing\n\nOnly words.\n"})
    expect(transcript(repo, "show a.md", "show b.md"))


def test_check_for_ci(repo, expect):
    repo.plan(risks="- no mitigation")
    expect(transcript(repo, "check --format github", "check --format markdown"))


def test_check_fix(repo, expect):
    repo.plan()
    repo.edit(PLAN, "mode: plan\n", "")
    expect(transcript(repo, "check", "check --fix"))


def test_check_skips_foreign_plans(repo, expect):
    repo.plan()
    repo.commit({"docs/a.md": FOREIGN, ".planfile.toml": 'plans = ["docs/*.md"]\n'})
    expect(transcript(repo, "check"))


def test_stale_formats(repo, expect):
    repo.plan(blocks=BLOCK)
    repo.commit({"src/app.py": NUMBERED + "```\n"}, "Fix #1 for @team & <b>, see https://x.test")
    repo.plan("fresh")
    github = ["stale --format github", "stale --fail-on never --format github"]
    expect(transcript(repo, "stale --diff", "stale --diff --format markdown", *github))


def test_stale_unreadable(repo, expect):
    repo.write(PLAN, b"\xff")
    expect(transcript(repo, "stale", "stale --format github", "stale --format markdown", "status"))


def test_stale_kinds_of_change(repo, expect):
    repo.plan(changes="- src/app.py: a\n- src/util.py: b", approach="As in `README.md`.")
    repo.git("mv", "src/util.py", "src/tools.py")
    repo.commit({"README.md": "changed\n"})
    repo.write("src/app.py", "uncommitted\n")
    expect(transcript(repo, "stale"))


def test_stale_lost_bases(repo, expect):
    repo.plan("missing", header=f"head: {'a' * 40}\n")
    repo.plan("rewritten")
    repo.git("commit", "--amend", "-qm", "Start again")
    expect(transcript(repo, "stale"))


def test_stale_cuts_long_lists(repo, expect):
    names, changes = many_files(repo, 12)
    blocks = "".join(block(name, "line 10\n", "ten\n") for name in names)
    repo.plan(changes=changes, blocks=blocks)
    for number in range(3):
        repo.commit({names[0]: f"{NUMBERED}{number}\n"})
    for name in names:
        repo.write(name, NUMBERED + "end\n")
    repo.commit({names[-1]: "conflict\n"})
    expect(transcript(repo, "stale"))


@pytest.mark.parametrize(
    ("minutes", "words"), [(5, "5 minutes"), (61, "1 hour"), (2870, "47 hours"), (2880, "2 days")]
)
def test_an_age_is_in_its_largest_unit(repo, minutes, words):
    repo.plan(generated=ago(minutes=minutes))
    assert repo.run("stale", "--max-age", "1m").out.startswith(f"{PLAN}: stale: {words} old\n")


def test_status(repo, expect):
    repo.plan("closed", header="status: done\n")
    repo.plan("invalid", generated=ago(days=3), risks="- no mitigation")
    approve(repo, generated=ago(hours=2))
    expect(transcript(repo, "status --all"))


def test_a_table_colours_all_but_the_name(repo):
    repo.plan("plan", generated=ago(days=3))
    row = "3 days   ^[[32mvalid^[[0m   ^[[33mstale (age)^[[0m   ^[[32mproceed^[[0m"
    assert at_terminal(repo, "status").splitlines()[-1] == f"plan   open     pending   {row}"


def test_status_cuts_overlaps(repo):
    _, changes = many_files(repo, 6)
    repo.plan("a", changes=changes)
    repo.plan("b", changes=changes)
    assert repo.run("status").out.splitlines()[-2:] == [
        "warning: src/f04.py is in several plans: a, b",
        "warning: 1 more file in several plans",
    ]


def test_rebase(repo, expect):
    repo.plan(blocks=BLOCK, generated=ago(hours=1))
    repo.git("mv", "src/app.py", "src/main.py")
    repo.commit()
    expect(transcript(repo, "rebase task"))


def test_rebase_warns_that_an_approval_is_void(repo):
    approve(repo, blocks=BLOCK)
    repo.git("mv", "src/app.py", "src/main.py")
    repo.commit()
    last_line = repo.run("rebase", "--dry-run").out.splitlines()[-1]
    assert last_line == "warning: The plan has changed, so it has to be approved again."


def test_rebase_conflict(repo, expect):
    repo.plan(blocks=BLOCK)
    repo.commit({"src/app.py": "conflict\n"})
    expect(transcript(repo, "rebase task"))


def test_plan_again(repo, expect):
    repo.plan()
    repo.commit({"src/app.py": "changed\n"})
    expect(transcript(repo, "plan task --goal Other"))


def test_act_unconfirmed(repo, expect):
    repo.json("plan", "task")
    repo.plan(blocks=BLOCK)
    repo.write("README.md", "changed in plan mode\n")
    expect(transcript(repo, "act"))


def test_act_on_a_review_says_to_post_it(repo):
    repo.plan(header=f"kind: review\nhead: {repo.head}\n")
    opening = repo.read(PLAN).partition("## approach")[0]
    repo.write(PLAN, f"{opening}## findings\n- src/app.py:1: minor: odd\n")
    last_line = repo.run("act", "task", "--yes").out.splitlines()[-1]
    assert last_line == "act mode: task is approved. Post the findings, then run `planfile verify`."


def test_act_invalid(repo, expect):
    repo.plan(risks="- no mitigation")
    expect(transcript(repo, "act task"))


def test_act_amended(repo, expect):
    approve(repo)
    repo.edit(PLAN, "Edit it.", "Rewrite it.")
    repo.write("src/app.py", "begun\n")
    expect(transcript(repo, "act --yes"))


def test_act_stale(repo, expect):
    repo.plan()
    repo.commit()
    expect(transcript(repo, "act task --yes", "act task --if-stale re-plan"))


def test_act_conflict(repo, expect):
    repo.plan(blocks=BLOCK)
    repo.commit({"src/app.py": "conflict\n"})
    expect(transcript(repo, "act task --yes", "act task --yes --if-stale proceed"))


def test_act_questions_at_a_terminal(repo, expect):
    repo.plan(blocks=BLOCK, tail="\n## open questions\n- Why?\n")
    repo.commit({"src/app.py": NUMBERED + "end\n"})
    expect(at_terminal(repo, "act task", "review", "pro", "proceed", "Because.", "y"))


@pytest.mark.parametrize("answer", ["n", "No", "cancel", None])
def test_the_stale_question_can_be_declined(repo, answer):
    repo.plan()
    repo.commit()
    assert "Run `planfile act task` when it is ready" in at_terminal(repo, "act task", answer)


def test_apply_and_rollback(repo, expect):
    changes = "- src/app.py: a\n- src/new.py: b\n- src/util.py: c"
    approve(repo, changes=changes, blocks=BLOCK + block("src/new.py", "", "new\n"))
    expect(transcript(repo, "apply", "apply", "apply --dry-run", "rollback", "rollback"))


def test_apply_dry_run_at_a_terminal(repo, expect):
    approve(repo, blocks=block("src/app.py", "line 10\n", "\x07ten\n"))
    expect(at_terminal(repo, "apply --dry-run"))


def test_verify_paths(repo, expect):
    approve(repo, changes="- src/app.py: a\n- src/util.py: b", blocks=BLOCK)
    for name in ("src/util.py", "src/extra.py", "vendor/lib.py", "two\nlines"):
        repo.write(name, "work\n")
    expect(transcript(repo, "verify"))


def test_verify_validators(repo, expect):
    approve(repo, validators="- good (true)\n- bad (echo oh; echo no; exit 3)\n- slow (sleep 30)")
    repo.write("src/app.py", "work\n")
    expect(transcript(repo, "verify --timeout 1s", "verify --no-run --base HEAD"))


def test_verify_says_why_a_validator_was_skipped(repo):
    approve(repo, validators="- lint (true <changed>)")
    assert "skipped    lint: <changed> is empty" in repo.run("verify").out.splitlines()


def test_verify_from_an_inferred_base(repo, expect):
    repo.commit({"old.md": FOREIGN})
    repo.commit({"src/app.py": "work\n"})
    expect(transcript(repo, "verify old.md"))


def test_verify_cuts_long_lists(repo):
    _, changes = many_files(repo, 32)
    approve(repo, changes=changes)
    assert repo.run("verify").out.splitlines()[30] == "missing    and 2 more files"


def test_done_with_work_applied(repo, expect):
    approve(repo, blocks=BLOCK)
    repo.json("apply")
    expect(transcript(repo, "done --abandon"))


def test_done_without_the_plan(repo, expect):
    approve(repo)
    (repo / PLAN).unlink()
    expect(transcript(repo, "done"))


def test_log(repo, expect):
    repo.plan(blocks=BLOCK, validators="- good (true)")
    repo.commit()
    for command in ("act task -y", "act task -y --if-stale proceed", "apply", "verify", "done"):
        repo.run(*command.split())
    repo.write(".planfile/log.jsonl", repo.read(".planfile/log.jsonl") + "damaged\n")
    expect(transcript(repo, "log", "log --summary"))


def test_init_labels_each_line(repo):
    result = repo.json("init", "--agent", "codex")
    repo.json("init", "--agent", "codex", "--remove")
    assert repo.run("init", "--agent", "codex").out.splitlines() == [
        *(f"changed  {path}" for path in result["changed"]),
        *(f"problem  {problem}" for problem in result["problems"]),
        *(f"note     {note}" for note in result["notes"]),
    ]


def test_init_with_nothing_to_remove(repo):
    assert repo.run("init", "--agent", "claude", "--remove").out == "Nothing to change.\n"


def test_a_spinner_shows_during_a_silence_and_leaves_nothing(repo):
    approve(repo, validators="- slow: `until [ -e .git/seen ]; do sleep 0.1; done`")
    repo.write("src/app.py", "new\n")
    env = os.environ | {"TERM": "xterm", "NO_COLOR": "1"}
    child = pexpect.spawn(f"{BIN}/planfile verify", cwd=repo.path, env=env, encoding="utf-8")
    child.expect(r"planfile verify, \d+ s")
    repo.write(".git/seen", "")
    first_line = child.read().partition("\r\n")[0]
    assert first_line.rpartition("\r\x1b[K")[2] == "done       src/app.py"
