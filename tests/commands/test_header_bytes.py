"""Each command that writes to a plan's header leaves the rest of the file as it is."""

import re

import pytest
from support import LONG_AGO, PLAN, plan_text, refused

import planfile

THEIRS = "docs/plans/a.md"
STEP = "Update `src/app.py`.\n"
BARE = (
    "# plan: task <!-- title -->\n"
    "mode:   plan  # mode\n"
    "- **status:** `open` <!-- status -->\n"
    "generated: TIME # time\n"
    "head: HEAD # head\n"
    "branch: main # branch\n"
)
YAML = (
    "---\n"
    "# above\n"
    "mode:   'plan'  # mode\n"
    "  # indented\n"
    'status: "open" # status\n'
    'generated: "TIME" # time\n'
    'head: "HEAD" # head\n'
    "branch: main # branch\n"
    "model: |\n  a model\n"
    "---\n"
    "# plan: task\n"
)


def write_plan(repo, header):
    header = header.replace("TIME", LONG_AGO).replace("HEAD", repo.head)
    text = "\ufeff" + (header + plan_text().partition("Z\n")[2]).replace("\n", "\r\n")
    repo.write(PLAN, text)
    return text


def act(plan, cwd):
    assert planfile.act(plan, yes=True, if_stale="proceed", cwd=cwd).ok


@pytest.mark.parametrize("header", [BARE, YAML])
@pytest.mark.parametrize("command", [planfile.stamp, planfile.plan, planfile.rebase])
def test_a_new_stamp_changes_only_its_values(repo, header, command):
    old_head = repo.head
    before = write_plan(repo, header)
    repo.commit()
    command("task", cwd=repo)
    time = f"{planfile.show('task', cwd=repo).generated:%Y-%m-%dT%H:%M:%SZ}"
    assert repo.read(PLAN) == before.replace(LONG_AGO, time).replace(old_head, repo.head)
    assert not repo.verdict().stale


@pytest.mark.parametrize("header", [BARE, YAML])
def test_act_and_done_change_only_their_values(repo, header):
    before = write_plan(repo, header)
    act("task", repo)
    acting = re.sub(r"plan('?  # mode)", r"act\1", before)
    assert (repo.read(PLAN), repo.mode) == (acting, "act")
    planfile.done(cwd=repo)
    text, records = re.subn(r"(approved_at|amended|last_verify): .*\r\n", "", repo.read(PLAN))
    assert (text, records) == (acting.replace("open", "done"), 3)


@pytest.mark.parametrize("header", [BARE, YAML])
def test_a_key_that_is_removed_leaves_its_comment_and_the_approval(repo, header):
    write_plan(repo, header)
    act("task", repo)
    repo.git("switch", "-q", "--detach")
    assert planfile.stamp("task", cwd=repo).branch is None
    assert "branch:  # branch\r\n" in repo.read(PLAN)
    assert (repo.mode, planfile.check(strict=True, cwd=repo).ok) == ("act", True)


def test_a_fix_changes_only_what_is_wrong(repo):
    before = write_plan(repo, BARE.replace("task", "other").replace("  plan  ", ""))
    assert planfile.check(fix=True, cwd=repo).ok
    assert repo.read(PLAN) == before.replace("other", "task").replace("# mode", "plan # mode")


@pytest.mark.parametrize("other", ["tags: [a,  b]", "overview: not: YAML", "last seen: today"])
def test_another_tools_plan_keeps_its_comments(repo, other):
    before = f"---\nstatus: draft  # note\n  # more\n{other}\n---\n{STEP}"
    repo.write(THEIRS, before)
    planfile.done(THEIRS, cwd=repo)
    assert repo.read(THEIRS) == before.replace("draft", "done")
    assert planfile.show(THEIRS, cwd=repo).status == "done"


@pytest.mark.parametrize(
    ("opening", "cause"),
    [
        ("---\n# Title\nStatus: draft\n    code\nSome prose.\n---", "one `key: value` per line"),
        ("---\nSome prose.", "not closed"),
        ("---\n{status: draft}\n---", "one `key: value` per line"),
        ("---\n  status: draft\n---", "one `key: value` per line"),
        ('+++\ntitle = "a"\n+++', "neither Markdown nor YAML"),
        ('{\n"title": "a"\n}', "neither Markdown nor YAML"),
    ],
)
@pytest.mark.parametrize(
    ("command", "code"), [(planfile.done, "bad-front-matter"), (planfile.stamp, "unstampable")]
)
def test_what_cannot_take_a_key_is_refused_with_the_cause(repo, opening, cause, command, code):
    repo.write(THEIRS, f"{opening}\n{STEP}")
    with refused(code, cause):
        command(THEIRS, cwd=repo)
    assert repo.read(THEIRS) == f"{opening}\n{STEP}"


@pytest.mark.parametrize("status", ["|\n  Waiting for Ann.", "\n- a", "[a, b]", "a\nstatus: b"])
def test_a_status_that_is_more_than_a_word_is_not_overwritten(repo, status):
    text = f"---\nstatus: {status}\n---\n{STEP}"
    repo.write(THEIRS, text)
    with refused("bad-front-matter", "`status`"):
        planfile.done(THEIRS, cwd=repo)
    assert repo.read(THEIRS) == text
