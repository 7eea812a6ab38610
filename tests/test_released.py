"""The interface that the user docs show: names, arguments, defaults, JSON keys and exit statuses.

`--update-goldens` writes the list again. A line that goes needs an upgrade step in the changelog.
A default is listed unless it is off or empty. `test_docs.py` holds the rules and the settings
against their pages.
"""

import inspect
from pathlib import Path

import click
from support import FIVE, PLAN, Repo

import planfile
from planfile import cli
from planfile.commands.schema import OUTPUTS

RELEASED = Path(__file__).with_name("released.txt")


def functions():
    for name in planfile.__all__:
        yield f"planfile.{name}"
        if not name.islower():
            continue
        parameters = inspect.signature(getattr(planfile, name)).parameters.values()
        for position, parameter in enumerate(parameters, 1):
            argument = f"planfile.{name}({parameter.name})"
            yield argument
            if parameter.kind is parameter.POSITIONAL_OR_KEYWORD:
                yield f"position {argument} {position}"
            if parameter.default and parameter.default is not parameter.empty:
                yield f"default {argument} {parameter.default!r}"


def commands():
    for name, command in cli.planfile.commands.items():
        yield f"command {name}"
        for param in command.params:
            flags = [flag for flag in param.opts if flag.startswith("-")]
            yield from (f"command {name} {flag}" for flag in flags)
            label = f"{name} {max(flags, key=len, default=param.human_readable_name)}"
            if default := param.to_info_dict()["default"]:
                yield f"default {label} {default!r}"
            if isinstance(param.type, click.Choice):
                yield from (f"choice {label} {choice}" for choice in param.type.choices)


def json_keys():
    for schema in map(planfile.schema, OUTPUTS):
        for model in (schema, *schema.get("$defs", {}).values()):
            yield from (f"json {model['title']}.{key}" for key in model.get("properties", ()))


def exit_statuses(repo, outside):
    """Each command in the situations of one task's life, in order."""

    def run(situation, *lines, place=repo):
        for line in lines:
            yield f"exit {place.run(*line.split()).returncode} {line} ({situation})"

    def hook(situation):
        call = {"tool_name": "Write", "tool_input": {"file_path": "src/app.py"}}
        status = repo.hook("claude", "PreToolUse", **call).returncode
        return f"exit {status} planfile-hook claude (a write, {situation})"

    yield from run("no repository", "status", "schema check", "--help", "bogus", place=outside)
    yield from run("no plan", "check", "check --require-plan", "stale", "stale --require-plan")
    yield from run("no plan", "status", "log", "show task", "act", "apply", "verify", "done")
    yield hook("no task")
    repo.plan(blocks=FIVE, validators="- tests (`true`)")
    yield from run("valid", "check", "show task", "stale", "stamp task", "new task", "plan task")
    yield from run("not approved", "apply --dry-run", "apply", "act")
    yield hook("plan mode")
    repo.commit({"other.txt": "x\n"})
    yield from run("stale", "stale", "stale --fail-on replan", "act --yes", "rebase")
    yield from run("fresh", "act --yes", "verify")
    yield hook("act mode")
    yield from run("approved", "apply", "verify", "rollback")
    yield from run("rolled back", "rollback")
    repo.commit({"src/app.py": "rewritten\n"})
    yield from run("in conflict", "apply", "rebase", "done --abandon")
    yield from run("a template", "new other", "check other", "act other --yes")
    yield from run("no hooks", "init --agent claude --check", "init --agent claude")
    yield from run("hooks", "init --agent claude --check", "init --agent claude --remove")
    repo.write(".planfile.toml", "max_age = 1\n")
    yield from run("bad settings", f"check {PLAN}")


def test_the_interface_is_the_listed_one(golden, repo, tmp_path):
    today = {*functions(), *commands(), *json_keys(), *exit_statuses(repo, Repo(tmp_path))}
    golden(RELEASED, "".join(f"{line}\n" for line in sorted(today)))
