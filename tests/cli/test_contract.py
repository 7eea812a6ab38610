import json
import os
import subprocess
import sys

import jsonschema
import pexpect
import pytest
from markdown_it import MarkdownIt
from support import BIN, Repo, block

import planfile


def test_every_commands_json_fits_its_schema(repo):
    repo.plan(blocks=block("src/app.py", "line 1\n", "one\n"), validators="- t (true)")
    commands = [
        "new x",
        "stamp x",
        "check task",
        "show task",
        "stale",
        "rebase task",
        "plan task",
        "status",
        "act -y",
    ]
    for command in [*commands, "apply", "verify", "rollback", "done", "log", "init --agent claude"]:
        output = repo.json(*command.split(), cwd="src")
        jsonschema.validate(output, planfile.schema(command.split()[0]))
        assert output["schema"] == 1
        assert output.get("path", ".temp/").startswith(".temp/")


@pytest.mark.parametrize(
    "command", ["check nope", "stale --max-age soon", "stale --bogus", "act", "new", "frobnicate"]
)
def test_a_failure_is_json_too(repo, command):
    jsonschema.validate(repo.json(*command.split(), status=2), planfile.schema("error"))


def test_outside_a_repository_and_without_git(repo, tmp_path):
    assert Repo(tmp_path).json("check", status=2)["error"]["code"] == "no-repository"
    repo.plan()
    repo.in_process = False  # GitPython looks for git when it is imported.
    assert (
        repo.json("stale", status=2, PATH=str(tmp_path))["error"]["message"] == "git was not found"
    )


@pytest.mark.parametrize("command", ["check", "stale"])
def test_finding_no_plan_is_said(repo, command):
    assert "No open plans found." in repo.run(command).out
    assert [repo.run(command, *flag).returncode for flag in ([], ["--require-plan"])] == [0, 1]


def test_printed_paths_open_from_the_current_folder(repo):
    assert repo.run("new", "x", cwd="src").out == "../.temp/x/plan.md\n"
    assert repo.run("check", "../.temp/x/plan.md", cwd="src").out.startswith(
        "../.temp/x/plan.md:8:1: error PF206"
    )


@pytest.mark.parametrize("command", ["status", "check"])
@pytest.mark.parametrize(("env", "coloured"), [({}, True), ({"NO_COLOR": "1"}, False)])
def test_colour_only_on_a_terminal(repo, command, env, coloured):
    repo.plan()
    output = pexpect.run(
        f"{BIN}/planfile {command}", cwd=repo.path, env=os.environ | {"TERM": "xterm"} | env
    )
    assert (b"\x1b[32m" in output) is coloured
    assert "\x1b" not in repo.run(command).out


def test_text_from_plans_and_commits_stays_text(repo):
    nasty = "\x1b]0;x\x07 <img src=x> | [a](http://b) @team `c` 100%\r::error::d"
    repo.plan(approach=nasty, risks=f"- {nasty.replace(':', '')}")
    repo.commit({"src/app.py": "\x1b[2J\n```\n"}, nasty.replace("`c` ", ""))
    for command in ("show task", "check", "stale --diff", "stale --diff --format markdown"):
        assert "\x1b" not in repo.run(*command.split()).out
    (annotation,) = repo.run("stale", "--format", "github").out.splitlines()
    assert annotation.startswith(
        "::error file=.temp/task/plan.md,line=1,title=planfile%3A review::"
    )
    assert "100%25" in annotation
    assert repo.run("check", "--format", "github").out.startswith(
        "::error file=.temp/task/plan.md,line=20,col=3,"
    )
    html = (
        MarkdownIt().enable("table").render(repo.run("stale", "--diff", "--format", "markdown").out)
    )
    assert not any(markup in html for markup in ("<img", "<a ", "@team"))
    assert (html.count("<td>"), html.count("<pre>")) == (3, 1)


def test_slugs_are_completed(repo):
    repo.plan("add-coupons")
    repo.plan("other")
    done = repo.run(
        _PLANFILE_COMPLETE="bash_complete", COMP_WORDS="planfile stale ad", COMP_CWORD="2"
    )
    assert done.out == "plain,add-coupons\n"


@pytest.mark.parametrize(
    ("command", "unneeded"),
    [
        ("--help", {"pydantic", "markdown_it", "git", "yaml", "jinja2", "rich", "pendulum"}),
        ("--help", {"planfile.cli.check", "planfile.hosts"}),
        ("check", {"git", "yaml", "jinja2", "rich", "pendulum"}),
        ("check", {"planfile.api", "planfile.commands.stale", "planfile.commands.status"}),
        ("stale --json", {"yaml", "jinja2", "rich", "pendulum"}),
        ("stale --json", {"planfile.api", "planfile.commands.check", "planfile.commands.act"}),
    ],
)
def test_a_command_loads_only_what_it_uses(repo, command, unneeded):
    repo.plan(blocks=block("src/app.py", "line 1\n", "one\n"))
    script = (
        "import sys, json; from planfile.cli import main;"
        "assert main() == 0; print(json.dumps([*sys.modules]))"
    )
    done = subprocess.run(
        [sys.executable, "-c", script, *command.split()], cwd=repo, capture_output=True, check=True
    )
    assert not unneeded & set(json.loads(done.stdout.splitlines()[-1]))


def test_every_public_name_resolves():
    assert all(getattr(planfile, name).__name__ == name for name in planfile.__all__)
    assert {"check", "Plan", "__version__"} <= set(dir(planfile))
    assert not hasattr(planfile, "nothing")


def test_the_hook_and_the_commands_do_not_load_the_whole_library():
    script = (
        "import sys, planfile.hook; from planfile import cli, hosts;"
        "list(cli.planfile.commands.values()); assert 'planfile.api' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
