"""Each host's own plan mode, on a terminal."""

from .hosts import Claude, Codex
from .test_modes import edit_cart, is_edited, only

PLAN = """\
# Add coupons

Take a coupon off the total in `cart.py`.
"""


def propose(host, window, *steps):
    window.plan_mode()
    window.say("Add coupons.", *steps, *host.propose(PLAN))
    assert window.has_dialog


def test_an_approved_plan_is_carried_out(host):
    with host.window() as window:
        propose(host, window)
        assert "Take a coupon off the total" in window.visible
        assert not is_edited(host)

        window.approve(*edit_cart(host), host.shell("touch made.txt"), "Coupons are in.")
        assert is_edited(host)
        assert (host.repo / "made.txt").exists()
        window.wait_for("Coupons are in.")
        window.quit()


def test_a_rejected_plan_is_revised(host):
    with host.window() as window:
        propose(host, window)
        window.reject("Mind the tax.", *host.propose(f"{PLAN}\nThe tax comes last.\n"))
        assert "Mind the tax." in window.model.heard
        assert "The tax comes last." in window.visible
        assert not is_edited(host)

        window.approve(*edit_cart(host))
        assert is_edited(host)


def test_escape_stays_in_plan_mode(host):
    with host.window() as window:
        propose(host, window)
        window.escape()
        assert window.in_plan_mode

        window.say("Show it again.", *host.propose(PLAN))
        assert window.has_dialog


@only(Claude, Codex)
def test_an_approval_can_clear_the_context(host):
    with host.window() as window:
        propose(host, window)
        window.approve_and_clear(*edit_cart(host))
        assert "Add coupons." not in window.model.heard
        assert is_edited(host)


def test_a_commit_can_land_while_the_agent_plans(host):
    def commit():
        host.run("git", "commit", "--allow-empty", "--message=Move on")

    with host.window() as window:
        propose(host, window, host.read("cart.py"), commit)
        assert "total = 100" in window.model.results
        assert "Move on" in host.run("git", "log")


@only(Claude)
def test_a_second_window_works_while_the_first_plans(host):
    (host.repo / "sub").mkdir()
    with host.window() as first, host.window(cwd="sub") as second:
        propose(host, first)
        second.say("Make a file.", host.shell("touch made.txt"))
        assert (host.repo / "sub/made.txt").exists()
        second.kill()

        first.approve(*edit_cart(host))
        assert is_edited(host)
