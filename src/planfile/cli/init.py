import os
from functools import partial

import click

from planfile import hosts
from planfile.base.errors import PlanfileError
from planfile.base.paths import require_root
from planfile.cli import options
from planfile.cli.output import can_ask, confirm, from_here, output_format, respond, say, style
from planfile.commands.init import Installation, init
from planfile.hosts.install import discovery


@options.command(
    "init",
    f"init --agent {hosts.NAMES[0]} --user",
    f"init --agent {hosts.NAMES[1]} --check",
    f"init --agent {hosts.NAMES[2]} --remove",
)
@click.option(
    "--agent",
    "agents",
    type=click.Choice(hosts.NAMES),
    multiple=True,
    help="An agent to set up; may be repeated. Detected if not given.",
)
@click.option("--check", is_flag=True, help="Say whether the hooks will run, and write nothing.")
@click.option("--remove", is_flag=True, help="Remove the hooks and skills.")
@click.option("--local", is_flag=True, help="Use the agent's local settings file, if it has one.")
@click.option("--user", is_flag=True, help="Install once for all your repositories.")
def init_command(
    agents: tuple[str, ...], check: bool, remove: bool, local: bool, user: bool
) -> int:
    def run(*names: str) -> int:
        result = init(names, check=check, remove=remove, local=local, user=user)
        return respond(result, partial(print_text, check=check, remove=remove))

    if agents:
        return run(*agents)
    found = _find(check, remove, local, user)
    needs_consent = not check and (not remove or len(found) > 1)
    if not found or (needs_consent and not can_ask()):
        given = {"--check": check, "--remove": remove, "--local": local, "--user": user}
        raise _choose(found, [flag for flag in given if given[flag]])
    if output_format() == "json":  # The output is one object.
        return run(*found)

    status = 0
    question = "Remove planfile from it?" if remove else "Install planfile for it?"
    for name, sign in found.items():
        say(style(hosts.load(name).title, "strong"), f": {sign}.")
        if check or not can_ask() or confirm(question):
            status = max(status, run(name))
    return status


def _find(check: bool, remove: bool, local: bool, user: bool) -> dict[str, str]:
    """The hosts that the flags could apply to, each with the reason."""
    root = None if user else require_root(None)
    if check or remove:
        found = discovery.installed(root, user=user or check)
    else:
        found = discovery.in_use(root)
    return {name: found[name] for name in found if hosts.load(name).settings_files[1:] or not local}


def _choose(found: dict[str, str], flags: list[str]) -> PlanfileError:
    """The error for a run that has nothing to offer, or nobody to ask."""
    if not found:
        is_install = "--check" not in flags and "--remove" not in flags
        message = "found no coding agent" if is_install else "found no planfile hooks"
        hint = f"Name one with --agent: {', '.join(hosts.NAMES)}."
        if not is_install:
            hint = f"`planfile init` installs them. {hint}"
        return PlanfileError("usage", message, hint)
    listed = ", ".join(f"{name} ({sign})" for name, sign in found.items())
    commands = [" ".join(["planfile init --agent", name, *flags]) for name in found]
    hint = f"Run {', or '.join(f'`{command}`' for command in commands)}."
    return PlanfileError("usage", f"choose an agent with --agent; found {listed}", hint)


def print_text(result: Installation, check: bool, remove: bool) -> None:
    for path in result.changed:
        is_gone = remove and not os.path.exists(from_here(path))
        say(style("removed  " if is_gone else "changed  ", "good"), path)
    for problem in result.problems:
        say(style("problem  ", "bad"), problem)
    for note in result.notes:
        say(style("warning  ") if remove else style("note     ", "hint"), note)
    if result.ok and not result.changed:
        say("The hooks will run." if check else "Nothing to change.")
