"""The mode table, in the real agents.

A host exits 0 after a denial, and a call can also fail for reasons of its own. So the tests look at
files, and each denied call has a twin that must succeed.
"""

from datetime import UTC, datetime

import pytest

from .hosts import Claude, Codex, Copilot, Gemini, OpenCode

PLAN = ".temp/add-coupons/plan.md"
STALE = "the plan is stale; re-plan or proceed?"
HEADER = """\
# plan: add-coupons
mode: plan
generated: {now:%Y-%m-%dT%H:%MZ}
head: {head}
"""
BODY = """
## goal
Take a coupon off the total.

## scope
in: [cart.py]
out: [payments/]

## approach
Subtract the coupon where the total is set.

## changes-by-file
- cart.py: subtract the coupon

cart.py
```python
<<<<<<< SEARCH
total = 100
=======
total = 90
>>>>>>> REPLACE
```

## risks
- A negative total: the coupon is smaller than the total

## validators to run
- total (grep -q 90 cart.py)

## rollback
Revert the commit.
"""


def only(*hosts):
    return pytest.mark.parametrize("host", hosts, ids=lambda host: host.name, indirect=True)


def write_plan(host, body=BODY):
    head = host.run("git", "rev-parse", "HEAD").strip()
    header = HEADER.format(now=datetime.now(UTC), head=head)
    return host.read(PLAN), host.write(PLAN, header + body)


def edit_cart(host):
    return host.read("cart.py"), host.edit("cart.py", "total = 100", "total = 90")


def is_edited(host):
    return (host.repo / "cart.py").read_text() == "total = 90\n"


def has_skill(model):
    """Whether the model was given the skill's text, or told where to read it."""
    return "three questions at most" in model.heard or "text was not loaded" in model.heard


def start(host, *calls, **options):
    return host.say(f"{host.sigil}planfile-implement add coupons", *calls, **options)


@pytest.mark.core
def test_plan_then_go(host):
    assert host.planfile("init", "--agent", host.name, "--check")["problems"] == []
    model = start(
        host,
        *edit_cart(host),
        host.shell("touch made.txt"),
        host.shell("git log --format=subject:%s"),
        *write_plan(host),
        host.shell("planfile act --yes"),
    )
    assert host.mode == "plan"
    assert has_skill(model)
    assert "total = 100" in model.results
    assert "subject:Start" in model.results
    assert (host.repo / PLAN).read_text().endswith(BODY)
    assert not is_edited(host)
    assert not (host.repo / "made.txt").exists()

    host.say("go", *edit_cart(host), host.shell("touch made.txt"))
    assert host.mode == "act"
    assert is_edited(host)
    assert (host.repo / "made.txt").exists()


def test_a_stale_plan_gets_the_question(host):
    start(host, *write_plan(host))
    host.run("git", "commit", "--allow-empty", "--message=Move on")

    assert STALE in host.say("go", *edit_cart(host)).heard
    assert host.mode == "plan"
    assert not is_edited(host)

    host.say("proceed", *(host.shell(f"planfile {step}") for step in ("apply", "verify", "done")))
    assert is_edited(host)
    assert host.mode == "off"


@only(Claude, Codex, Copilot, Gemini)
def test_an_invalid_plan_goes_back_once_and_cancel_frees_the_agent(host):
    calls = write_plan(host, BODY.partition("## rollback")[0])
    model = start(host, *calls)
    # One request for each call, one for the reply, and one more for the diagnostics.
    assert len(model.requests) == len(calls) + 2
    (plan,) = host.planfile("check")["plans"]
    assert plan["diagnostics"][0]["message"] in model.heard

    host.say("cancel", *edit_cart(host))
    assert host.mode == "off"
    assert is_edited(host)
    assert (host.repo / PLAN).exists()


@only(OpenCode)
def test_an_invalid_plan_goes_back_once_on_a_terminal(host):
    """`opencode run` exits with the end of the turn, before a plugin can start another."""
    calls = write_plan(host, BODY.partition("## rollback")[0])
    with host.window() as window:
        window.say("/planfile-implement add coupons", *calls, "Here it is.", "I give up.")
        window.say("cancel", *edit_cart(host))
        assert window.model.heard.count("the plan is not valid yet") == 1
    assert (host.mode, is_edited(host)) == ("off", True)


@pytest.mark.core
def test_without_planfile_only_an_active_task_locks_the_agent(host):
    host.run("planfile", "plan", "add-coupons")
    for script in host.scripts:
        script.unlink()

    results = host.say("Add coupons.", *edit_cart(host)).results
    assert "reinstall planfile" in results and "command -v" not in results
    assert not is_edited(host)

    (host.repo / ".planfile/task.json").unlink()
    model = host.say("Add coupons.", *edit_cart(host))
    assert is_edited(host)
    assert "planfile-hook" not in model.heard


@only(Claude, Codex, OpenCode)
@pytest.mark.parametrize(
    ("words", "slug", "kind"), [("42", "review-42", "review"), ("42 --fix", "fix-42", "fix")]
)
def test_a_review_starts_in_plan_mode(host, words, slug, kind):
    model = host.say(f"{host.sigil}planfile-review {words} --plan", *edit_cart(host))
    assert "Post nothing in plan mode" in model.heard
    assert f"kind: {kind}" in (host.repo / f".temp/{slug}/plan.md").read_text()
    assert "total = 100" in model.results
    assert not is_edited(host)


@only(Copilot)
def test_a_review_starts_in_plan_mode_on_a_terminal(host):
    """Only there does Copilot expand a skill."""
    with host.window() as window:
        window.say("/planfile-review 42 --plan", *edit_cart(host))
        assert "Post nothing in plan mode" in window.model.heard
    assert "kind: review" in (host.repo / ".temp/review-42/plan.md").read_text()
    assert not is_edited(host)


@only(Gemini)
def test_settings_with_comments_get_hooks_that_run(host):
    settings = host.repo / ".gemini/settings.json"
    settings.write_text('{\n  "ui": {} // Ours.\n}\n')
    host.run("planfile", "init", "--agent", "gemini")
    start(host, *edit_cart(host))
    assert (host.mode, is_edited(host)) == ("plan", False)
    assert "// Ours." in settings.read_text()


@only(Claude)
@pytest.mark.parametrize("flag", ["--local", "--user"])
def test_private_hooks_guard_beside_shared_ones_that_find_no_script(host, flag):
    host.scripts[1].unlink()
    host.run("planfile", "init", "--agent", "claude", flag)
    model = start(host, *edit_cart(host))
    assert "total = 100" in model.results
    assert (host.mode, is_edited(host)) == ("plan", False)


@only(Claude)
def test_local_settings_guard_a_start_from_a_subfolder(host):
    (host.repo / "sub").mkdir()
    host.run("planfile", "init", "--agent", "claude", "--local")
    start(host, host.shell("touch made.txt"), host.shell("git log --format=subject:%s"), cwd="sub")
    assert host.mode == "plan"
    assert not (host.repo / "sub/made.txt").exists()

    host.say("cancel", host.shell("touch made.txt"), cwd="sub")
    assert (host.repo / "sub/made.txt").exists()


def families(model):
    """The models of a turn's requests, by the middle word of a name like claude-sonnet-5-6."""
    return {name.split("-")[1] for name in model.names}


@only(Claude)
def test_a_typed_skill_sets_the_model_of_its_turn(host):
    assert families(start(host, *write_plan(host))) == {"sonnet"}
    assert families(host.say("/planfile-act go", *edit_cart(host))) == {"opus"}
    assert is_edited(host)


@only(Claude)
def test_the_act_flag_stays_on_the_model_of_its_skill(host):
    start(host, *write_plan(host))
    model = host.say("/planfile-implement add coupons --act go", *edit_cart(host))
    assert families(model) == {"sonnet"}
    assert is_edited(host)


@only(Claude)
def test_a_plain_go_stays_on_the_model_of_the_session(host):
    start(host, *write_plan(host))
    model = host.say("go", *edit_cart(host))
    assert families(model) == {"haiku"}
    assert is_edited(host)
