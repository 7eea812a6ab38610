"""Each host's own plan mode, on a terminal: what the screen shows, and what the files hold."""

import re

import pytest

from .hosts import Claude, Codex, Copilot, Gemini, OpenCode
from .model import Call, FromRequest, strings
from .test_modes import BODY, STALE, edit_cart, is_edited, only
from .test_modes import PLAN as SKILLS_PLAN

PLAN = """\
# Add coupons

## Files to change
- `cart.py`: take a coupon off the total
"""
WITH_CRITERIA = f"""{PLAN}- `coupons.py` (new)

## Done when
- `cart.py` no longer has `total = 100`
- `coupons.py` has `WELCOME`
- `grep -q WELCOME coupons.py` passes
"""
CLOSED = "The task is closed."


def saved(host):
    return host.repo / f".temp/{host.name}/add-coupons/plan.md"


def is_untouched(host):
    changes = host.run("git", "status", "--porcelain", "--ignored").splitlines()
    return set(changes) <= {"!! .opencode/.gitignore"}  # OpenCode's own.


def propose(host, window, *steps, plan=PLAN):
    window.plan_mode()
    window.say("Add coupons.", *steps, *host.propose(plan))
    assert window.offers_plan


def wait_in_view(window, text):
    """On a busy machine, a host may draw a note after the dialog that it goes with."""
    window.settle(lambda: text in window.visible, repr(text))


@pytest.mark.core
def test_an_approved_plan_is_saved_carried_out_and_closed(host):
    modes = []
    with host.window() as window:
        propose(host, window)
        wait_in_view(window, "planfile: this plan changes 1 file.")
        assert is_untouched(host)

        window.approve(*edit_cart(host), lambda: modes.append(host.mode), "Coupons are in.")
        window.wait_for(CLOSED)
        assert "approved and saved as" in window.screen
        window.quit()
    assert (modes, host.mode) == (["act"], "off")
    assert saved(host).read_text().rstrip().endswith(f"---\n{PLAN.rstrip()}")
    assert host.run("git", "rev-parse", "HEAD").strip() in saved(host).read_text()
    assert host.run("git", "status", "--porcelain") == " M cart.py\n"


@pytest.mark.core
def test_an_agent_that_skips_a_step_is_sent_back_once_and_finishes(host):
    skipping = [*edit_cart(host), "All done."]
    finishing = [
        host.write("coupons.py", "WELCOME = 10\n"),
        host.shell("planfile verify"),
        "Now it is.",
    ]
    with host.window(flags=host.runs_commands) as window:
        propose(host, window, plan=WITH_CRITERIA)
        wait_in_view(window, "grep -q WELCOME coupons.py")
        window.approve(*skipping, *finishing)
        window.wait_for(CLOSED)
        assert "3 of 3 met." in window.screen
        assert "sent the agent back once" in window.screen
        if isinstance(host, Gemini):  # Its screen has the notice twice.
            assert window.model.heard.count("this part of the approved plan is not done") == 1
        else:
            assert window.screen.count("sent the agent back once") == 1
        assert "`coupons.py` has `WELCOME` (there is no coupons.py)" in window.model.heard
        assert "Verified" in window.model.results
    assert host.mode == "off"


def test_a_plan_with_a_mistake_is_sent_back_once(host):
    wrong = WITH_CRITERIA.replace("`cart.py` no longer has", "`carts.py` no longer has")
    with host.window() as window:
        propose(host, window, *host.propose(wrong), plan=wrong + "\nAgain.\n")
        assert window.model.heard.count("the plan does not fit the code") == 1
        wait_in_view(window, "mistake:")


@only(Claude)
def test_a_server_in_the_background_does_not_hold_the_summary_back(host):
    server = Call("Bash", {"command": "sleep 60", "run_in_background": True})
    with host.window() as window:
        propose(host, window)
        window.approve(server, *edit_cart(host))
        window.wait_for(CLOSED)
    assert host.mode == "off"


@only(Codex)
def test_a_prompt_that_quotes_the_plan_approves_it(host):
    host.say(f"PLEASE IMPLEMENT THIS PLAN:\n{PLAN}", *edit_cart(host))
    assert saved(host).read_text().rstrip().endswith(f"---\n{PLAN.rstrip()}")
    assert is_edited(host)


@pytest.mark.core
def test_a_rejection_and_escape_approve_nothing(host):
    revised = f"{PLAN}\nThe tax comes last.\n"
    with host.window() as window:
        propose(host, window)
        window.reject("Mind the tax.", *host.propose(revised))
        assert "The tax comes last." in window.visible
        window.escape()
        assert is_untouched(host)

        window.say("Show it again.", *host.propose(f"{revised}Really.\n"))
        window.approve("Which cart?")
        assert host.mode == "act"
        assert saved(host).read_text().rstrip().endswith("The tax comes last.\nReally.")


@only(Claude, Codex, Copilot, Gemini)
def test_a_plan_without_files_is_sent_back(host):
    with host.window() as window:
        propose(host, window, *host.propose("# Add coupons\n\nSomehow.\n"))
        assert "the plan names no file to change" in window.model.heard
        wait_in_view(window, "planfile: this plan changes 1 file.")
        assert "failed" not in window.screen


def test_a_stale_plan_shows_the_question_with_the_dialog(host):
    def commit():
        (host.repo / "cart.py").write_text("total = 100\ntax = 0\n")
        host.run("git", "commit", "--all", "--message=Add the tax")

    with host.window() as window:
        propose(host, window, host.read("cart.py"), commit)
        wait_in_view(window, STALE)
        assert "Add the tax" in window.visible
        window.approve("Which cart?")
        if isinstance(host, OpenCode):
            assert host.mode == "off"
            window.say("proceed", "Which cart?")
    assert host.mode == "act"
    assert host.planfile("log")["decisions"][-1]["answer"] == "proceed"


def test_an_edit_outside_the_plan_is_told_and_then_the_person_moves_on(host):
    with host.window() as window:
        propose(host, window)
        window.approve(*edit_cart(host), host.write("notes.txt", "x\n"))
        window.wait_for("planfile: unplanned:")
        assert window.times_shown("is not in the approved plan") == 1
        assert "`notes.txt` is not in the approved plan" in window.model.heard
        assert host.mode == "act"

        window.say("Now something else.", host.write("other.txt", "x\n"))
        assert (host.repo / "other.txt").exists()
        assert window.times_shown("is not in the approved plan") == 1
        assert window.screen.count("planfile: unplanned:") == 1


@only(Claude, Codex)
def test_an_approval_that_clears_the_context_carries_the_task_over(host):
    with host.window() as window:
        propose(host, window)
        window.approve_and_clear(*edit_cart(host))
        assert "Add coupons." not in window.model.heard
        window.wait_for(CLOSED)
    assert is_edited(host)
    assert saved(host).read_text().rstrip().endswith(f"---\n{PLAN.rstrip()}")


@only(Claude)
def test_escape_and_clear_approves_nothing(host):
    with host.window() as window:
        propose(host, window)
        window.escape()
        window.enter("/clear")
        window.say("Hello.", host.read("cart.py"))
    assert is_untouched(host)


@only(Claude)
def test_the_note_is_in_view_on_a_long_plan_in_full_screen_too(host):
    with host.window(env={"CLAUDE_CODE_NO_FLICKER": "1"}) as window:
        propose(host, window, plan=PLAN + "\nA step.\n" * 80)
        assert "planfile: this plan changes 1 file." in window.visible


@only(Copilot)
@pytest.mark.parametrize("installs", [["copilot"], ["claude"], ["copilot", "claude"]], ids="+".join)
def test_the_note_is_in_a_dialog_that_covers_the_screen(host, installs):
    host.run("planfile", "init", "--agent", "copilot", "--remove")
    for name in installs:
        host.run("planfile", "init", "--agent", name)
    plan = PLAN + "\nA step.\n" * 80
    with host.window() as window:
        window.plan_mode()
        window.say("Add coupons.", Call("exit_plan_mode", {"summary": plan}))
        assert window.visible.count("planfile: this plan changes 1 file.") == 1
        window.approve(*edit_cart(host))
        window.wait_for(CLOSED)
        assert "changed while the dialog was open" not in window.screen
    assert saved(host).read_text().endswith(f"---\n{plan}")


@only(Gemini)
def test_a_headless_approval_is_nobodys(host):
    enter = Call("enter_plan_mode", {"reason": "To plan."})
    model = host.say("Add coupons.", enter, *host.propose(PLAN))
    assert "Plan approved" in model.results
    assert is_untouched(host)


@only(Copilot)
def test_an_exit_without_running_and_an_approval_of_nobodys_start_no_task(host):
    with host.window() as window:
        propose(host, window)
        with window.turn(["I will wait."]):
            window.choose("Exit to Interactive")
        assert "Plan approved!" in window.model.results
    assert is_untouched(host)

    done = Call("task_complete", {"summary": "Done."})
    steps = *host.propose(PLAN), host.shell("true"), done
    model = host.say("Add coupons.", *steps, flags=["--plan", "--mode", "autopilot"])
    assert "Plan approved!" in model.results
    assert is_untouched(host)


@only(Copilot)
def test_an_approval_for_autopilot_counts(host):
    modes = []
    with host.window(flags=["--allow-all"]) as window:
        propose(host, window)
        done = Call("task_complete", {"summary": "Done."})
        window.model.steps = [*edit_cart(host), lambda: modes.append(host.mode), done]
        window.choose("Accept plan and continue in Autopilot")
        window.wait_for(CLOSED)
    assert modes == ["act"]


@only(OpenCode)
def test_a_plan_that_was_undone_is_not_approved(host):
    with host.window() as window:
        propose(host, window)
        window.reject("Take a note instead.", "# Notes\n\n- Create `notes.txt`\n")
        for count in ("1 message", "2 message"):  # The first is planfile's note.
            window.press("C-x", "u")
            window.settle(lambda count=count: count in window.visible, "the undo")
        window.press("C-c")  # Undoing puts the message back in the field.
        window.approve("Shall I carry it out?")
        assert "the last plan was undone" in window.visible
        window.say("go", "Which cart?")
    assert saved(host).read_text().endswith(PLAN.rstrip() + "\n")


@only(OpenCode)
def test_the_experimental_dialog_approves_the_plans_file(host):
    def write(request):
        file = re.findall(r"/\S+/\.opencode/plans/[\w-]+\.md", "\n".join(strings(request)))[-1]
        return host.write(file, PLAN)

    with host.window(env={"OPENCODE_EXPERIMENTAL_PLAN_MODE": "1"}) as window:
        window.plan_mode()
        window.say("Add coupons.", FromRequest(write), Call("plan_exit", {}))
        assert "this plan changes 1 file." in window.visible
        with window.turn(edit_cart(host)):
            window.press("Enter")
        window.wait_for(CLOSED)
    assert saved(host).read_text().endswith(PLAN)


def test_a_skill_works_with_plan_mode_on(host):
    with host.window() as window:
        window.plan_mode()
        steps = host.propose_for_task(BODY)
        window.say(f"{host.sigil}planfile-implement add coupons", *steps)
        window.wait_for("may run:")
        assert host.mode == "plan"

        window.approve(*edit_cart(host))
        assert (host.mode, is_edited(host)) == ("act", True)
        assert "## rollback" in (host.repo / SKILLS_PLAN).read_text()
