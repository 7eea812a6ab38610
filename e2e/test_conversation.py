"""A task of the skills, on a terminal: the person's words, two windows, and a user's install."""

import pytest

from .hosts import Claude, Copilot, OpenCode
from .model import Call, strings
from .test_modes import BODY, PLAN, edit_cart, has_skill, is_edited, only, start, write_plan
from .test_own_plan_mode import CLOSED, propose


def plan(host, window, *steps):
    prompt = f"{host.sigil}planfile-implement add coupons"
    window.say(prompt, *steps, *write_plan(host), "Shall I proceed?")


@pytest.mark.core
def test_planfile_shows_the_plan_and_plain_words_approve_it(host):
    with host.window() as window:
        plan(host, window)
        window.wait_for("changes 1 file.")
        window.say("lgtm, but keep the tax", "Noted.")
        assert "not approved yet" in window.screen
        assert host.mode == "plan"

        window.say("lgtm, go ahead", *edit_cart(host))
        assert (host.mode, is_edited(host)) == ("act", True)


@only(Claude)
def test_a_denial_is_only_its_reason(host):
    with host.window() as window:
        plan(host, window, *edit_cart(host))
        assert "hook error: planfile: denied in plan mode" in window.screen
        assert "planfile-hook" not in window.screen + window.model.results


@only(Claude, Copilot, OpenCode)
def test_two_windows_at_once(host):
    with host.window() as first, host.window() as second:
        plan(host, first)
        second.say("Take a note.", host.write("notes.txt", "x\n"))
        second.say("proceed")
        assert "belongs to another window, and is unchanged" in second.screen
        assert host.mode == "plan"

        first.say("go", *edit_cart(host))
        second.say("One more.", host.write("more.txt", "x\n"))
        verified = host.planfile("verify")
        assert (verified["ok"], verified["other_windows"]) == (True, ["more.txt"])

        first.say("re-plan")
        first.kill()
        second.say("And another.", host.write("last.txt", "x\n"))
    assert sorted(path.name for path in host.repo.glob("*.txt")) == ["more.txt", "notes.txt"]


def test_each_window_has_its_own_task_and_its_commands_know_which(host):
    notes = "# Take notes\n\n## Files to change\n- Create `notes.txt`\n"
    with host.window() as first, host.window() as second:
        plan(host, first)
        propose(host, second, plan=notes)
        second.approve(host.write("notes.txt", "x\n"), "Shall I add a date?")
        second.wait_for("The task stays open for your answer")
        first.say("go", *edit_cart(host), host.shell("planfile verify && planfile done"))
        assert [task["slug"] for task in host.planfile("status")["tasks"]] == ["take-notes"]
        assert "last_verify: passed" in (host.repo / PLAN).read_text()

        second.say("No.", "All right.")
        second.wait_for(CLOSED)


@only(Claude)
def test_a_skill_writes_its_own_file_in_plan_mode_without_a_dialog(host):
    with host.window() as window:
        window.plan_mode()
        plan(host, window)
    assert (host.repo / PLAN).read_text().endswith(BODY)


SUBAGENTS = {
    "copilot": {"agent_type": "general-purpose", "name": "helper", "mode": "sync"},
    "opencode": {"subagent_type": "general"},
}


@only(Copilot, OpenCode)
def test_a_subagent_is_guarded_and_its_task_approves_nothing(host):
    task = {"description": "Help", "prompt": "go", **SUBAGENTS[host.name]}
    model = start(host, *write_plan(host), Call("task", task), *edit_cart(host), "Denied.")
    assert any("denied in plan mode" in text for text in strings(model.requests))
    assert (host.mode, is_edited(host)) == ("plan", False)


@only(OpenCode)
def test_a_skill_that_fails_is_kept_from_the_agent(host):
    with host.window() as window:
        window.say("/planfile-implement add coupons --from-plan gone.md", "That failed.")
        assert "add coupons" not in window.model.heard
        assert "their message was not passed on" in window.model.heard
        assert "The mode has not changed" in window.screen


@only(Copilot)
def test_copilot_drops_a_skill_that_fails(host):
    with host.window() as window:
        window.enter("/planfile-implement add coupons --from-plan gone.md")
        window.wait_for("The mode has not changed")
        window.say("Hello.", "Hello.")
        assert "add coupons" not in window.model.heard


@only(Copilot)
@pytest.mark.parametrize("has_own_hooks", [False, True])
def test_copilot_under_the_hooks_for_claude(host, has_own_hooks):
    host.run("planfile", "init", "--agent", "claude")
    if not has_own_hooks:
        host.run("planfile", "init", "--agent", "copilot", "--remove")
    with host.window() as window:
        plan(host, window, *edit_cart(host))
        assert "denied in plan mode: `edit` may not change" in window.model.results
        assert (host.repo / PLAN).read_text().endswith(BODY)
        window.say("yes", *edit_cart(host), host.shell("planfile done"))
        assert is_edited(host)

        window.plan_mode()
        window.say("Take a note.", *host.propose("# Notes\n\n- Create `notes.txt`\n"))
        window.approve(host.write("notes.txt", "x\n"))
        window.wait_for(CLOSED)
        assert window.screen.count("approved and saved as") == 1
    events = [decision["event"] for decision in host.planfile("log")["decisions"]]
    assert events == ["plan", "gate", "done", "plan", "gate", "verify", "done"]

    host.run("planfile", "plan", "next")
    for script in host.scripts:
        script.unlink()
    assert "reinstall planfile" in host.say("Look.", host.read("cart.py")).results


@pytest.fixture
def for_user(host):
    host.run("planfile", "init", "--agent", host.name, "--user")
    host.review_hooks()
    assert host.planfile("init", "--agent", host.name, "--user", "--check")["problems"] == []
    return host


def test_a_users_install_works_alone_and_from_a_subfolder(for_user):
    host = for_user
    host.run("planfile", "init", "--agent", host.name, "--remove")
    (host.repo / "sub").mkdir()
    start(host, host.shell("touch made.txt"), cwd="sub")
    assert host.mode == "plan"
    assert not (host.repo / "sub/made.txt").exists()


def test_it_is_harmless_beside_the_projects(for_user):
    host = for_user
    with host.window() as window:
        propose(host, window)
        window.approve(*edit_cart(host))
        window.wait_for(CLOSED)
        assert window.screen.count("approved and saved as") == 1
        plan(host, window)
        assert has_skill(window.model)
    events = [decision["event"] for decision in host.planfile("log")["decisions"]]
    assert events == ["plan", "gate", "verify", "done", "plan"]
