"""The action's steps, run as GitHub's runner runs them, on a pull request's merge commit."""

import json
import os
import re
import subprocess
import sys
import sysconfig
from pathlib import Path
from typing import NamedTuple

import pytest
import yaml
from programs import run_command
from support import FIVE, PLAN, PROJECT, Repo

ACTION = yaml.safe_load((PROJECT / "action.yml").read_text())
_, INSTALL, CHECK = ACTION["runs"]["steps"]
APP = "src/app.py"
CLOSED = "status: done\n"
# A step runs planfile six times. This stand-in hands each call to the test, and waits for it.
RELAY = r"""#!/usr/bin/env bash
printf '%s\0' "$PWD" "$@" > "$0.call"
echo >&"$RELAY_CALLS"
read -r status
cat "$0.out"
cat "$0.err" >&2
exit "$status"
"""


class Outcome(NamedTuple):
    status: int
    log: str
    summary: str
    report: str | None

    def annotations(self, level):
        """The titles of those that GitHub keeps."""
        return re.findall(rf"(?m)^::{level} .*?title=(.*?)::", self.log.replace("%3A", ":"))[:10]


class Runner:
    def __init__(self, folder, python=sys.executable):
        self.temp = folder / "runner temp"
        self.temp.mkdir()
        self.planfile = self.temp / "planfile/bin/planfile"
        self.workspace = Repo.create(folder / "workspace")
        self.python = python
        self.event = {"GITHUB_BASE_REF": ""}

    def check_out(self, origin, target="main", depth=None):
        """What `actions/checkout` does for a pull request."""
        origin.check_out_merge(target)
        origin.git("update-ref", "refs/pull/1/merge", "HEAD")
        refs = ["+refs/pull/1/merge:refs/remotes/pull/1/merge"]
        refs.append(f"--depth={depth}" if depth else "+refs/heads/*:refs/remotes/origin/*")
        self.workspace.git("fetch", "-q", f"file://{origin.path}", *refs)
        self.workspace.git("checkout", "-q", "refs/remotes/pull/1/merge")
        self.event = {
            "GITHUB_BASE_REF": target,
            "GITHUB_REF": "refs/pull/1/merge",
            "GITHUB_SHA": origin.head,
        }

    def receive(self, name, payload, sha, ref="refs/heads/main", target=""):
        """Another event than `pull_request`."""
        (self.temp / "event.json").write_text(json.dumps(payload))
        self.event = {
            "GITHUB_EVENT_NAME": name,
            "GITHUB_EVENT_PATH": str(self.temp / "event.json"),
            "GITHUB_BASE_REF": target,
            "GITHUB_REF": ref,
            "GITHUB_SHA": sha,
        }

    def run(self, step=CHECK, **inputs):
        values = {f"inputs.{name}": each["default"] for name, each in ACTION["inputs"].items()}
        values |= {f"inputs.{name.replace('_', '-')}": value for name, value in inputs.items()}
        values["steps.python.outputs.python-path"] = str(self.python)

        def expand(text):
            return re.sub(r"\$\{\{ (\S+) \}\}", lambda found: values[found[1]], text)

        script, summary, output = (self.temp / name for name in ("step.sh", "summary", "output"))
        for file, text in ((script, step["run"]), (summary, ""), (output, "")):
            file.write_text(text)
        env = os.environ | self.event | {name: expand(text) for name, text in step["env"].items()}
        env |= {"RUNNER_TEMP": str(self.temp), "GITHUB_ACTION_PATH": str(PROJECT)}
        env |= {"GITHUB_STEP_SUMMARY": str(summary), "GITHUB_OUTPUT": str(output)}
        cwd = self.workspace / expand(step.get("working-directory", "."))
        status, log = self.run_script(script, cwd, env)
        report = re.fullmatch(r"(?s)report<<(\S+)\n(.*?)\n?\1\n", output.read_text())
        return Outcome(status, log, summary.read_text(), report and report[2])

    def run_script(self, script, cwd, env):
        reading, writing = os.pipe()
        with open(reading) as calls, (self.temp / "log").open("w") as log:
            shell = subprocess.Popen(
                ["bash", "--noprofile", "--norc", "-e", "-o", "pipefail", script],
                cwd=cwd,
                env=env | {"RELAY_CALLS": str(writing)},
                pass_fds=[writing],
                stdin=subprocess.PIPE,
                stdout=log,
                stderr=log,
                bufsize=0,
            )
            os.close(writing)
            with shell:
                for _ in calls:
                    shell.stdin.write(b"%d\n" % self.answer_relay(env))
        return shell.returncode, (self.temp / "log").read_text()

    def answer_relay(self, env):
        cwd, *arguments = self.planfile.with_suffix(".call").read_text().split("\0")[:-1]
        done = run_command(arguments, cwd, env, b"", Repo.in_process)
        self.planfile.with_suffix(".out").write_bytes(done.stdout)
        self.planfile.with_suffix(".err").write_bytes(done.stderr)
        return done.returncode


@pytest.fixture
def runner(tmp_path):
    """One on which planfile is installed already."""
    made = Runner(tmp_path)
    made.planfile.parent.mkdir(parents=True)
    made.planfile.write_text(RELAY)
    made.planfile.chmod(0o755)
    made.planfile.with_name("python").symlink_to(sys.executable)
    return made


def test_no_input_is_pasted_into_a_script():
    assert "${{" not in INSTALL["run"] + CHECK["run"]
    assert ACTION["outputs"]["report"]["value"] == f"${{{{ steps.{CHECK['id']}.outputs.report }}}}"


def test_a_closed_plan_is_reported_and_meets_require_plan(branch, runner):
    branch.commit_plan(header=CLOSED)
    branch.commit({APP: "x\n"})
    runner.check_out(branch)
    runner.workspace.write("build.log", "Left by an earlier step.\n")
    outcome = runner.run(require_plan="true", fail_on_findings="true", working_directory="src")
    assert outcome.report.startswith("### ✅ planfile: The changed files match the plan\n")
    assert (outcome.status, outcome.summary.strip()) == (0, outcome.report)
    assert "::" not in outcome.log


def test_an_open_plan_does_not_fail_on_its_own_work(branch, runner):
    branch.commit_plan(blocks=FIVE)
    branch.commit({APP: "done another way\n"})
    runner.check_out(branch)
    outcome = runner.run()
    assert (outcome.status, outcome.annotations("error")) == (0, [])
    assert outcome.summary.startswith(outcome.report)
    assert "### planfile stale" in outcome.summary


@pytest.mark.parametrize(
    ("inputs", "status", "level"), [({}, 0, "warning"), ({"fail_on_findings": "true"}, 1, "error")]
)
def test_findings_fail_only_if_asked_to(branch, runner, inputs, status, level):
    branch.commit_plan(header=CLOSED)
    branch.commit({APP: "x\n", "vendor/x.py": "x\n"})
    runner.check_out(branch)
    outcome = runner.run(**inputs)
    assert (outcome.status, outcome.annotations(level)) == (status, ["planfile: forbidden"])
    assert "vendor/x.py" in outcome.report


@pytest.mark.parametrize(
    ("required", "status", "level"), [("false", 0, "notice"), ("true", 1, "error")]
)
def test_a_branch_without_a_plan(branch, runner, required, status, level):
    branch.commit({APP: "x\n"})
    runner.check_out(branch)
    outcome = runner.run(require_plan=required)
    assert (outcome.status, outcome.annotations(level)) == (status, ["planfile"])
    assert ("has no plan" in outcome.report, "needs one" in outcome.report) == (True, bool(status))


def test_any_open_plan_still_meets_require_plan(branch, runner):
    branch.commit_plan()
    branch.git("branch", "-f", "main")
    branch.commit({"README.md": "x\n"})
    runner.check_out(branch)
    assert runner.run(require_plan="true").status == 0


@pytest.mark.parametrize(("fail_on", "status"), [("replan", 1), ("never", 0)])
def test_a_conflict_with_an_open_plan_follows_fail_on(branch, runner, fail_on, status):
    branch.commit_plan(blocks=FIVE)
    branch.commit_on("main", {APP: "rewritten\n"})
    runner.check_out(branch)
    assert runner.run(fail_on=fail_on).status == status


@pytest.mark.parametrize(("strict", "status"), [("false", 0), ("true", 1)])
def test_a_warning_follows_strict(branch, runner, strict, status):
    branch.commit_plan(header=f"head: {branch.head}\nowner: me\n")
    runner.check_out(branch)
    assert runner.run(strict=strict).status == status


def test_an_empty_plan_does_not_hide_replan(branch, runner):
    branch.commit({f".temp/empty{number}/plan.md": "" for number in range(2)})
    branch.commit_plan(blocks=FIVE)
    branch.commit_on("main", {APP: "rewritten\n"})
    runner.check_out(branch)
    assert runner.run(fail_on_findings="true").annotations("error")[0] == "planfile: replan"


@pytest.mark.parametrize("depth", [1, 2])
@pytest.mark.parametrize(("fails", "status"), [("false", 0), ("true", 2)])
def test_a_shallow_checkout_is_told_the_fix(branch, runner, depth, fails, status):
    branch.commit_plan(header=CLOSED)
    branch.commit({APP: "x\n"})
    runner.check_out(branch, depth=depth)
    outcome = runner.run(fail_on_findings=fails)
    assert (outcome.status, "`fetch-depth: 0`" in outcome.report) == (status, True)


def test_a_stacked_pull_request_whose_target_was_rewritten_since(branch, runner):
    branch.commit({"vendor/lower.py": "x\n"})
    branch.git("switch", "-qc", "upper")
    branch.commit_plan(header=CLOSED)
    branch.commit({APP: "x\n"})
    runner.check_out(branch, "topic")
    runner.workspace.git("update-ref", "refs/remotes/origin/topic", "origin/main")
    assert runner.run(fail_on_findings="true").status == 0


def test_a_committed_approval_runs_nothing(branch, runner):
    branch.approve(validators="- t (touch RAN)")
    branch.commit({name: branch.read(name) for name in (PLAN, ".planfile/task.json")})
    runner.check_out(branch)
    assert "own checks were not run" in runner.run().report
    assert not (runner.workspace / "RAN").exists()


@pytest.mark.parametrize("base", ["", "origin/main"])
def test_another_event_has_a_report_only_with_a_base(branch, runner, base):
    branch.commit_plan()
    runner.check_out(branch)
    runner.event = {"GITHUB_BASE_REF": ""}
    outcome = runner.run(base=base)
    assert (outcome.status, bool(outcome.report)) == (0, bool(base))
    assert "### planfile check" in outcome.summary


@pytest.fixture
def payload(branch, runner):
    """Of a pull request with a forbidden file, whose target has moved. The runner has fetched."""
    branch.commit_plan(header=CLOSED)
    work = branch.commit({APP: "x\n", "vendor/x.py": "x\n"})
    branch.git("branch", "release", "main")
    branch.commit_on("main", {"README.md": "x\n", "json.py": "open('RAN', 'w')\n"})
    runner.check_out(branch)
    return {
        "pull_request": {"head": {"sha": work}, "base": {"ref": "main"}},
        "workflow_run": {"head_sha": work},
        "merge_group": {"base_sha": branch.git("rev-parse", "main")},
    }


@pytest.mark.parametrize(
    ("event", "key", "base", "cause"),
    [
        ("pull_request_target", "pull_request", "", "is not the pull request"),
        ("pull_request_target", "pull_request", "origin/release", "is not the pull request"),
        ("issue_comment", None, "origin/release", "is not the pull request"),
        ("pull_request", "pull_request", "origin/release", "lacks the commit"),
        ("workflow_run", "workflow_run", "origin/release", "lacks the commit"),
        ("push", None, "origin/main", "no commit that the base lacks"),
        ("push", None, "", "has no base"),
    ],
)
def test_a_checkout_without_the_work_is_no_pass(runner, payload, event, key, base, cause):
    runner.workspace.git("checkout", "-q", "origin/main")
    runner.receive(event, {key: payload.get(key)}, runner.workspace.head)
    outcome = runner.run(base=base, fail_on_findings="true")
    assert (outcome.status, outcome.annotations("error")) == (2, ["planfile"])
    assert cause in outcome.summary and cause in outcome.log
    assert not (runner.workspace / "RAN").exists()


def test_without_fail_on_findings_it_says_that_it_did_not_compare(runner, payload):
    runner.workspace.git("checkout", "-q", "origin/main")
    runner.receive("pull_request_target", payload, runner.workspace.head, target="main")
    outcome = runner.run()
    assert (outcome.status, outcome.annotations("warning")) == (0, ["planfile"])
    assert outcome.report.startswith("### planfile: The work was not compared\n")


@pytest.mark.parametrize(
    ("event", "key", "sha", "ref"),
    [
        ("pull_request_target", "pull_request", "origin/main", "refs/heads/main"),
        ("pull_request_review", "pull_request", "HEAD", "refs/pull/1/merge"),
        ("merge_group", "merge_group", "HEAD", "refs/heads/gh-readonly-queue/main/pr-1"),
    ],
)
def test_any_event_is_compared_if_the_work_is_checked_out(runner, payload, event, key, sha, ref):
    runner.receive(event, {key: payload[key]}, runner.workspace.git("rev-parse", sha), ref)
    outcome = runner.run(fail_on_findings="true")
    assert (outcome.status, outcome.annotations("error")) == (1, ["planfile: forbidden"])


@pytest.mark.parametrize("name", ["fail_on_findings", "fail_on"])
def test_a_mistyped_input_fails(branch, runner, name):
    branch.commit_plan()
    runner.check_out(branch)
    assert runner.run(**{name: "yes"}).status == 2


def test_the_summary_stays_within_its_limit(branch, runner):
    branch.commit_plan(risks="\n".join(f"- risk {number}" for number in range(10_000)))
    runner.check_out(branch)
    summary = runner.run().summary
    assert len(summary.encode()) < 2**20
    assert "The rest is left out" in summary


def moved_python(folder):
    """As in a self-hosted runner's tool cache: its library is beside it, where it does not look."""
    name, libraries = sysconfig.get_config_vars("INSTSONAME", "LIBDIR")
    program = Path(sys.executable).resolve().read_bytes()
    if sys.platform != "linux" or name.encode() not in program:
        return sys.executable  # It needs no library.
    unknown = name.replace("python", "pythox")
    python, standard = folder / "bin/python", Path(sysconfig.get_path("stdlib"))
    python.parent.mkdir(parents=True)
    python.write_bytes(program.replace(name.encode(), unknown.encode()))
    python.chmod(0o755)
    (folder / "lib").mkdir()
    (folder / "lib" / unknown).symlink_to(Path(libraries, name))
    (folder / "lib" / standard.name).symlink_to(standard)
    assert subprocess.run([python, "-V"], capture_output=True).returncode == 127
    return python


@pytest.mark.installs
def test_it_installs_and_runs_with_a_python_that_was_moved(branch, tmp_path):
    branch.commit_plan()
    branch.commit({APP: "x\n"})
    runner = Runner(tmp_path, moved_python(tmp_path / "tool cache"))
    runner.check_out(branch)
    installed = runner.run(INSTALL)
    assert installed.status == 0, installed.log
    outcome = runner.run()
    assert (outcome.status, "The changed files match the plan" in outcome.report) == (0, True)
