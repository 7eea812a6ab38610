"""The docs against the product: examples run, and references list what the code has."""

import inspect
import json
import os
import re
import subprocess
import sys
import tomllib

import click
import pytest
import yaml
from support import BIN, PROJECT, Repo, block

import planfile
from planfile import cli
from planfile.base import config
from planfile.commands.schema import OUTPUTS
from planfile.formats.rules import Rule

PAGES = [PROJECT / "README.md", PROJECT / "CHANGELOG.md", *sorted((PROJECT / "docs").glob("*.md"))]


def page(name):
    return (PROJECT / "docs" / name).read_text()


def fenced(text, language):
    blocks = re.findall(rf"^(`{{3,}}){language}\n(.*?)^\1$", text, re.M | re.S)
    return [content for _, content in blocks]


def rows(text):
    lines = [line for line in text.splitlines() if line.startswith("| ")]
    return [[cell.strip() for cell in line.strip("|").split("|")] for line in lines]


def spans(text):
    return re.findall(r"`([^`]+)`", text)


def run_example(name, scratch):
    env = os.environ | {"PATH": f"{BIN}:{os.environ['PATH']}", "TMPDIR": str(scratch)}
    return subprocess.check_output(PROJECT / "examples" / name, env=env, text=True)


def test_the_tutorial_prints_what_it_shows(tmp_path):
    session = "".join(fenced(page("tutorial.md"), "console"))
    steps = re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", session, re.M)  # A command and its output.
    script = "exec 2>&1\n" + "".join(f"{command}\nprintf '\\0'\n" for command, _ in steps)
    path = f"{BIN}:{os.environ['PATH']}"
    env = os.environ | {"PATH": path, "TMPDIR": str(tmp_path), "PYTHONUNBUFFERED": "1"}
    run = subprocess.run(["sh", "-c", script], cwd=PROJECT, env=env, capture_output=True, text=True)
    for (command, shown), printed in zip(steps, run.stdout.split("\0")[:-1], strict=True):
        pattern = re.sub(r"\b[0-9a-f]{10}\b", r"\\w{10}", re.escape(shown))  # Any commit.
        pattern = pattern.replace(re.escape("...\n"), "(?:.*\n)+")  # Any lines.
        assert re.fullmatch(pattern, printed), f"{command}\n{printed}"


def test_the_readme_opens_with_what_the_example_prints(tmp_path):
    assert fenced(PAGES[0].read_text(), "text")[0] == run_example("skipped-step.sh", tmp_path)


def test_the_readme_report_is_what_the_example_prints(request, tmp_path):
    printed = run_example("pull-request.sh", tmp_path)
    quoted = "".join(f"> {line}".rstrip() + "\n" for line in printed.splitlines())
    readme = PAGES[0].read_text()
    before, shown, after = re.split(r"(?<=<!-- report -->\n)|(?=<!-- /report -->)", readme)
    varying = r"`[0-9a-f]{10}`|\d{4}-\d\d-\d\d \d\d:\d\d"
    is_current = re.sub(varying, "", shown) == re.sub(varying, "", quoted)
    if request.config.getoption("--update-goldens") and not is_current:
        PAGES[0].write_text(before + quoted + after)
    else:
        assert is_current, "Run `make docs`."


def test_the_gitlab_job_reports_on_a_merge_request(branch, tmp_path):
    branch.commit_plan()
    branch.commit({"src/app.py": "x\n", "vendor/x.py": "x\n"})
    checkout = Repo.create(tmp_path / "checkout")  # The runner fetches only the pipeline's ref.
    checkout.git("remote", "add", "origin", str(branch.path))
    checkout.git("fetch", "-q", "origin", "topic")
    checkout.git("checkout", "-q", "FETCH_HEAD")
    job = yaml.safe_load(fenced(page("ci.md"), "yaml")[1])["plans"]
    env = os.environ | {"PATH": f"{BIN}:{os.environ['PATH']}"}
    env["CI_MERGE_REQUEST_TARGET_BRANCH_NAME"] = "main"
    command = ["bash", "-eo", "pipefail", "-c", "\n".join(job["script"])]
    assert subprocess.run(command, cwd=checkout, env=env).returncode == 1
    assert "1 forbidden, 1 as planned." in checkout.read(*job["artifacts"]["paths"])


def test_every_input_of_the_action_is_listed():
    inputs = yaml.safe_load((PROJECT / "action.yml").read_text())["inputs"]
    section = page("ci.md").partition("## GitLab")[0]
    assert [spans(row[0])[0] for row in rows(section)[1:]] == list(inputs)


def test_the_example_plan_is_valid(repo):
    repo.commit({"src/cart/total.py": "def total():\n    return subtotal\n"})
    text = re.sub(r"head: \w+", f"head: {repo.head}", fenced(page("format.md"), "markdown")[0])
    repo.write(".temp/add-coupons/plan.md", text)
    assert repo.json("check", "--strict")["plans"][0]["diagnostics"] == []


def test_the_library_example_runs(repo):
    repo.plan("add-coupons", blocks=block("src/app.py", "line 1\n", "one\n"))
    example = fenced(page("library.md"), "python")[0]
    subprocess.run([sys.executable, "-c", example], cwd=repo, check=True)
    assert repo.read("src/app.py").startswith("one\n")
    assert planfile.show("add-coupons", cwd=repo).status == "done"


def test_the_figures_for_approvals_are_what_the_snippet_prints():
    accuracy = page("accuracy.md")
    command = [sys.executable, "-c", fenced(accuracy, "python")[0]]
    printed = subprocess.check_output(command, cwd=PROJECT, text=True)
    counts = re.findall(r"\((\w+), '(?:approval|yes)'\): (\d+)", printed)
    assert {label for label, _ in counts} == {"True"}
    assert f"{sum(int(count) for _, count in counts)} are recognised" in accuracy


def test_every_command_and_flag_is_listed():
    section = r"^### `planfile (\w+) ?(.*?)`\n(.*?)(?=^##)"
    listed = {}
    for name, usage, body in re.findall(section, page("commands.md"), re.M | re.S):
        listed[name] = (usage, [span.split()[0] for row in rows(body) for span in spans(row[0])])
    actual = {}
    for name, command in cli.planfile.commands.items():
        usage = " ".join(command.collect_usage_pieces(click.Context(command))[1:])
        options = [param for param in command.params if isinstance(param, click.Option)]
        flags = [flag for option in options for flag in option.opts if flag != "--json"]
        actual[name] = (usage, flags)
    assert listed == actual


def test_every_rule_is_listed():
    listed = [row[:3] for row in rows(page("rules.md")) if row[0] != "Code"]
    assert listed == [[rule.code, rule.label, rule.severity] for rule in Rule]


def test_the_settings_shown_are_the_defaults():
    shown = fenced(page("configuration.md"), "toml")[0]
    assert config.parse(".planfile.toml", shown) == config.DEFAULTS


def test_every_function_and_argument_is_listed():
    listed = {}
    for row in rows(page("library.md")):
        call = re.fullmatch(r"`(\w+)\(\*?(\w*)\)`", row[0])  # A function and its first argument.
        if call:
            listed[call[1]] = (call[2].split() + spans(row[2]), spans(row[1])[0])
    actual = {}
    for name in filter(str.islower, planfile.__all__):
        signature = inspect.signature(getattr(planfile, name))
        arguments = [word for word in signature.parameters if word not in ("cwd", "by")]
        returns = inspect.formatannotation(signature.return_annotation).strip("'")
        actual[name] = (arguments, re.sub(r"\w+\.", "", returns))  # Without the modules' names.
    assert listed == actual


def test_every_error_code_is_listed():
    source = "".join(path.read_text() for path in (PROJECT / "src").rglob("*.py"))
    for name in ("PlanfileError", "Refusal"):
        (row,) = (row for row in rows(page("library.md")) if row[0] == f"`{name}`")
        assert spans(row[2]) == sorted(set(re.findall(rf'{name}\(\s*"([\w-]+)",', source)))


def test_the_layers_are_the_enforced_ones():
    settings = tomllib.loads((PROJECT / "pyproject.toml").read_text())
    contract = settings["tool"]["importlinter"]["contracts"][0]
    table = rows(page("architecture.md").partition("\n## ")[0])[1:]
    assert [" | ".join(spans(row[0])) for row in table] == contract["layers"]


@pytest.mark.parametrize("command", OUTPUTS)
def test_the_schemas_are_current(command, golden):
    schema = json.dumps(planfile.schema(command), indent=2)
    golden(PROJECT / f"docs/schemas/{command}.json", f"{schema}\n")


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_links_lead_somewhere(path):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]+)#?([^)]*)\)", path.read_text()):
        assert (path.parent / target).exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", (path.parent / target).read_text(), re.M)
            assert anchor in [heading.lower().replace(" ", "-") for heading in headings], target
    assert path == PAGES[0] or f"({path.relative_to(PROJECT)})" in PAGES[0].read_text()
