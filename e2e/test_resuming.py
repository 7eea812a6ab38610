"""An agent that has lost its context is told of the plan, and of what is left of it."""

from .hosts import Copilot, Gemini, OpenCode
from .test_modes import edit_cart, only
from .test_own_plan_mode import CLOSED, PLAN, propose

TWO_FILES = f"{PLAN}- `coupons.py` (new)\n"
BRIEFING = "Read it before you go on with it.\nDone: cart.py.\nLeft:\n- `coupons.py`"
QUESTION = "Which coupons are there?"
LONG, TOO_LONG = 20_000, 900_000  # In tokens. Gemini keeps a summary only if it is shorter.


def do_half(host, window):
    window.model.tokens = LONG
    propose(host, window, plan=TWO_FILES)
    window.approve(*edit_cart(host), QUESTION)


def test_the_agent_is_briefed_once_after_a_compaction(host):
    with host.window() as window:
        do_half(host, window)
        assert BRIEFING not in window.model.heard
        window.compact()
        window.say("Only one.", host.read("cart.py"), QUESTION)
        assert window.model.heard.count(BRIEFING) == 1

        window.say("WELCOME.", host.write("coupons.py", "WELCOME = 10\n"))
        window.wait_for(CLOSED)
        assert window.model.heard.count("Read it before you go on") == 1


@only(Copilot, Gemini, OpenCode)
def test_so_it_is_when_the_host_compacts_in_the_middle_of_a_turn(host):
    def length(tokens):
        return lambda: setattr(window.model, "tokens", tokens)

    with host.window() as window:
        do_half(host, window)
        filling = length(TOO_LONG), host.read("cart.py"), length(LONG), host.read("cart.py")
        edits = host.edit("cart.py", "total = 90", "total = 80"), host.edit("cart.py", "80", "70")
        window.say("Take more off.", *filling, *edits, QUESTION)
        assert window.model.heard.count(BRIEFING) == 1


def test_the_agent_is_briefed_after_a_resume(host):
    with host.window() as window:
        do_half(host, window)
        window.quit()
    model = host.say("Only one.", host.write("coupons.py", "WELCOME = 10\n"), resume=True)
    assert QUESTION in model.heard
    assert model.heard.count(BRIEFING) == 1
    assert host.planfile("status")["tasks"] == []
