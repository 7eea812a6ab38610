"""What `stale` makes of its verdicts: which plans it judges, and when it fails."""

import os

import pytest
from support import FIVE_IN_CONTEXT, LONG_AGO, NUMBERED, block, cannot_run, fields

import planfile

LEVELS = ("stale", "review", "replan", "never")
CONTENTS = {"proceed": NUMBERED, "review": NUMBERED + "more\n", "replan": "rewritten\n"}


def failing_levels(repo):
    return [level for level in LEVELS if not planfile.stale(fail_on=level, cwd=repo).ok]


def arrange(repo, advice, *, stale=False):
    age = {"generated": LONG_AGO} if stale else {}
    repo.plan(blocks=FIVE_IN_CONTEXT, **age)
    repo.write("src/app.py", CONTENTS[advice])
    assert fields(repo.verdict(), "stale", "advice") == (stale, advice)


@pytest.mark.parametrize(
    ("stale", "advice", "levels"),
    [
        (False, "proceed", []),
        (False, "review", ["review"]),
        (False, "replan", ["review", "replan"]),
        (True, "proceed", ["stale"]),
        (True, "review", ["stale", "review"]),
        (True, "replan", ["stale", "review", "replan"]),
    ],
)
def test_fail_on(repo, stale, advice, levels):
    arrange(repo, advice, stale=stale)
    assert failing_levels(repo) == levels
    assert fields(planfile.stale(cwd=repo), "ok", "stale") == (not stale, stale)


@pytest.mark.parametrize(
    ("stale", "advice", "flags", "status"),
    [
        (False, "replan", [], 0),
        (True, "proceed", [], 1),
        (True, "proceed", ["--max-age", "9999w"], 0),
        (True, "proceed", ["--fail-on", "review"], 0),
        (False, "replan", ["--fail-on", "review"], 1),
        (False, "review", ["--fail-on", "re-plan"], 0),
        (True, "replan", ["--fail-on", "never"], 0),
    ],
)
def test_the_exit_status(repo, stale, advice, flags, status):
    arrange(repo, advice, stale=stale)
    assert repo.run("stale", *flags).returncode == status


@pytest.mark.parametrize(
    "parts",
    [{"header": "head: --output=x\n"}, {"generated": "now"}, {"generated": "2999-01-01T00:00Z"}],
)
def test_a_plan_that_cannot_be_judged_is_stale_and_fails_at_every_level(repo, parts):
    repo.plan(**parts)
    verdict = repo.verdict()
    assert (verdict.stale, verdict.reasons, bool(verdict.error)) == (True, [], True)
    assert failing_levels(repo) == list(LEVELS)


def test_an_unreadable_plan_hides_no_other(repo):
    repo.write(".temp/binary/plan.md", b"\xff\xfe")
    repo.plan("good")
    binary, good = planfile.stale(cwd=repo).plans
    assert (binary.slug, binary.stale, bool(binary.error)) == ("binary", True, True)
    assert fields(good, "slug", "stale", "error") == ("good", False, None)


@pytest.mark.parametrize(("old", "fresh"), ["ab", "ba"])
def test_one_stale_plan_fails_the_report_unless_another_is_named(repo, old, fresh):
    repo.plan(old, generated=LONG_AGO)
    repo.plan(fresh)
    assert fields(planfile.stale(cwd=repo), "ok", "stale") == (False, True)
    assert fields(planfile.stale(fresh, cwd=repo), "ok", "stale") == (True, False)


@pytest.mark.parametrize("status", ["done", "abandoned"])
def test_a_closed_plan_is_left_out(repo, status):
    repo.plan(generated=LONG_AGO, header=f"status: {status}\n")
    assert fields(planfile.stale(cwd=repo), "ok", "plans") == (True, [])


def test_require_plan(repo):
    assert planfile.stale(cwd=repo).ok
    assert not planfile.stale(require_plan=True, fail_on="never", cwd=repo).ok
    repo.plan()
    assert planfile.stale(require_plan=True, cwd=repo).ok


def test_a_mistyped_level_is_an_error(repo):
    with cannot_run("usage", "`fail_on` cannot be 're-plan'"):
        planfile.stale(fail_on="re-plan", cwd=repo)


def test_the_diff_is_given_on_request_and_only_of_affected_files(repo):
    repo.plan()
    repo.commit({"src/app.py": NUMBERED + "more\n", "README.md": "x\n"})
    assert repo.verdict().diff is None
    diff = repo.verdict(diff=True).diff
    assert "+more\n" in diff
    assert "README" not in diff


def test_the_diff_only_names_a_binary_file(repo):
    repo.plan()
    repo.write("src/app.py", b"\0")
    assert repo.verdict(diff=True).diff == "Binary file src/app.py differs\n"


def test_git_processes_do_not_grow_with_files_blocks_plans_or_bases(repo, tmp_path):
    blocks = FIVE_IN_CONTEXT + block("src/app.py", "line 15\n", "line 15\nextra\n")
    edited = NUMBERED.replace("line 8", "8").replace("line 15", "15")

    def processes(number):
        names = [f"f{n}.py" for n in range(number)]
        for n, name in enumerate(names):
            repo.commit({name: NUMBERED + f"{number}\n"})
            repo.plan(f"p{n}", changes=f"- {name}: x", blocks=blocks.replace("src/app.py", name))
        repo.commit(dict.fromkeys(names, edited))
        trace = tmp_path / f"trace{number}"
        assert len(repo.json("stale", status=1, GIT_TRACE=os.fspath(trace))["plans"]) == number
        return trace.read_text().count("built-in: git")

    assert processes(2) == processes(12)
