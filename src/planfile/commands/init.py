"""`init`: install a host's hooks and skills, check them, or remove them."""

import os
import shlex
import shutil
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from planfile import hosts
from planfile.base import config, paths
from planfile.base.errors import PlanfileError
from planfile.base.git import Git
from planfile.base.model import Model
from planfile.base.system import require_posix
from planfile.commands.switching import disown
from planfile.hosts import Host, installed
from planfile.hosts.install import script
from planfile.hosts.install.setup import Setup
from planfile.hosts.install.writing import outdated, require_inside, write
from planfile.hosts.installed import SCRIPT
from planfile.task.index import has_tasks
from planfile.workspace.workspace import open_workspace


class Installation(Model):
    """What `init` did and found.

    `problems` says why the hooks will not run, each with its fix. Only a check fails on them:
    straight after installing, the person has yet to give the host their trust. `notes` has traps
    and next steps. `agent` has the names of several hosts with commas between them.
    """

    ok: bool
    agent: str
    changed: list[str]
    problems: list[str]
    notes: list[str]


def init(
    agent: str | Sequence[str],
    *,
    check: bool = False,
    remove: bool = False,
    local: bool = False,
    user: bool = False,
    cwd: str | os.PathLike[str] | None = None,
) -> Installation:
    """Install the hooks and skills for one agent or several, or `check` or `remove` them.

    `local` picks the host's personal settings file. Without it, `remove` cleans both files.
    `user` installs for all of the user's repositories, and writes into none.
    """
    names = list(dict.fromkeys([agent] if isinstance(agent, str) else agent))
    chosen = [hosts.load(name) for name in names]
    _require_usable(chosen, check, remove, local, user)
    require_posix()  # For the shell lines.
    start = Path(cwd or os.curdir).resolve()
    root = paths.find_root(str(start)) if user else paths.require_root(start)
    project = Path(root) if root and not user else None
    setups = [Setup(host, project, local) for host in chosen]
    had_hooks = [setup for setup in setups if setup.hooked()]
    changed = [] if check else _change(setups, project, remove)
    if project and changed and not remove and has_tasks(str(project)):
        with suppress(PlanfileError):  # Then `verify` reports them.
            disown(open_workspace(project), changed)

    problems: list[str] = []
    notes: list[str] = []
    if remove:
        notes = [warning for setup in had_hooks for warning in _left_behind(setup, root)]
    else:
        for setup in map(_in_force, setups):
            problems += _problems(setup, root, start, check)
            notes += _notes(setup)
    return Installation(
        ok=not (check and problems),
        agent=",".join(names),
        changed=changed,
        problems=list(dict.fromkeys(problems)),
        notes=list(dict.fromkeys(notes)),
    )


def _require_usable(chosen: list[Host], check: bool, remove: bool, local: bool, user: bool) -> None:
    if not chosen:
        raise PlanfileError("usage", "no agent was named", f"Choose from {', '.join(hosts.NAMES)}.")
    if check and remove:
        raise PlanfileError("usage", "cannot both check and remove", "Give --check or --remove.")
    for host in chosen:
        if local and not host.settings_files[1:]:
            message = f"{host.title} has no local settings file"
            raise PlanfileError("usage", message, "Leave out --local.")
    if local and user:
        raise PlanfileError("usage", "--local is for one project", "Give --local or --user.")


def _change(setups: list[Setup], project: Path | None, remove: bool) -> list[str]:
    """All texts are made first: if one host's files cannot be used, no other's change."""
    texts: dict[str, str | None] = {}
    for setup in setups:
        texts |= setup.removed() if remove else setup.installed()
    if project:
        require_inside(project, texts)
    return write(project or Path.home(), texts)


def _in_force(setup: Setup) -> Setup:
    """A project without hooks may have the user's."""
    falls_back = not setup.hooked() and installed.for_user(setup.host)
    return Setup(setup.host, None) if falls_back else setup


def _problems(setup: Setup, root: str | None, cwd: Path, check: bool) -> Iterator[str]:
    if not setup.hooked():
        yield f"The hooks are not installed. Run `{setup.command()}`."
        return
    differing = outdated(setup.base, setup.up_to_date()) if check else []
    if differing:
        yield f"Missing or out of date: {', '.join(differing)}. Run `{setup.command()}`."
    yield from _script_problems(setup)
    if setup.root:
        yield from setup.installer.project_traps(setup.root, cwd)
    yield from setup.installer.traps(setup.base / setup.files[0], root)


def _script_problems(setup: Setup) -> Iterator[str]:
    host, folder = setup.host, setup.folder()
    if not folder and not script.is_on_path():
        # The user's own hooks may do the work.
        folder = "" if host.runs_one_install else Setup(host, None).folder()
        if not folder:
            yield (
                f"{SCRIPT} is not on PATH, so this project's hooks guard nothing: a shared file "
                f"names no folder of yours. Add {script.folder()} to PATH, or use "
                f"`planfile init --agent {host.name} --user` instead."
            )
            return
    failure = script.failure(folder)
    if failure:
        fix = f"Reinstall planfile, then run `{setup.command()}`."
        yield f"{SCRIPT} does not run ({failure}). {fix}"


def _notes(setup: Setup) -> Iterator[str]:
    if not setup.hooked():
        return
    place = setup.root or "any git repository"
    yield (
        f"Start {setup.host.title} in {place}. Use its own plan mode, or type "
        f"`{setup.host.sigil}planfile-implement <what to build>` for a plan that is checked."
    )
    if not shutil.which("planfile"):
        yield "`planfile` is not on PATH, and the agent needs it: add its folder."
    for path in setup.users_skills():
        yield f"{path} was not written by planfile, and was left as it is."
    if not setup.root:
        return
    for path, folder in setup.hooked().items():
        if folder and path != setup.shared and not Git(str(setup.root)).ignored([path]):
            yield f"{path} names a folder of this machine. Add it to .gitignore."
    settings = config.load(str(setup.root))
    plan_model, act_model = map(shlex.quote, (settings.plan_model, settings.act_model))
    for note in setup.installer.notes:
        yield note.format(plan_model=plan_model, act_model=act_model)


def _left_behind(setup: Setup, root: str | None) -> Iterator[str]:
    host = setup.host
    for path in setup.hooked().keys() & setup.removed().keys():
        yield f"{path} has your own edits, so it stays and still runs {SCRIPT}. Delete it."
    if not root or not has_tasks(root):
        return
    if not installed.in_project(host, root) and not installed.for_user(host):
        yield (
            f"A task is still active, and is no longer enforced in {host.title}. "
            "End it with `planfile done`, or pause it with `planfile done --pause`."
        )
