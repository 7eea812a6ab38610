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
from planfile.base.trust import is_tracked
from planfile.guard.allow_line import how_to_allow
from planfile.hosts import Host
from planfile.hosts._lines import SCRIPT, SHARED, Install
from planfile.hosts._settings import Settings
from planfile.install import explore, runners, script, skills, user_wide
from planfile.install.writing import Texts, outdated, require_inside, write, write_in_home
from planfile.task.task import has_task

# What the hooks are for that an older install may lack.
_USES = {
    "result": "to detect an approval in the agent's own plan mode",
    "permission": "to let the skills write their plan in that mode",
    "end": "to release a task when its window closes",
}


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
    if user:
        tree = paths.find_root(os.fspath(cwd or os.curdir))
        for host in chosen:  # If one host's files cannot be used, no other's change.
            user_wide.read_settings(host)
        results = [_init_for_user(host, check, remove, tree) for host in chosen]
    else:
        root, start = Path(paths.require_root(cwd)), Path(cwd or os.curdir).resolve()
        wanted = _removed if remove else _installed
        for host in [] if check else chosen:  # The same here.
            require_inside(root, outdated(root, wanted(host, root, local)))
        results = [_init_in(root, host, check, remove, local, start) for host in chosen]
    return Installation(
        ok=all(result.ok for result in results),
        agent=",".join(names),
        changed=sorted({path for result in results for path in result.changed}),
        problems=list(dict.fromkeys(text for result in results for text in result.problems)),
        notes=list(dict.fromkeys(text for result in results for text in result.notes)),
    )


def _require_usable(chosen: list[Host], check: bool, remove: bool, local: bool, user: bool) -> None:
    if not chosen:
        raise PlanfileError("usage", "no agent was named", f"Choose from {', '.join(hosts.NAMES)}.")
    if check and remove:
        raise PlanfileError("usage", "cannot both check and remove", "Give --check or --remove.")
    for host in chosen:
        if local and not host.local_settings:
            message = f"{host.title} has no local settings file"
            raise PlanfileError("usage", message, "Leave out --local.")
    if local and user:
        raise PlanfileError("usage", "--local is for one project", "Give --local or --user.")


def _init_in(
    root: Path, host: Host, check: bool, remove: bool, local: bool, cwd: Path
) -> Installation:
    if check and not _files_with_hooks(host, root) and host.is_installed_for_user():
        return _init_for_user(host, check, remove, str(root))

    if remove:
        changed = write(root, _removed(host, root, local))
        notes = [] if local else _left_in_place(host, root / host.settings)
        if changed:
            notes += _unenforced_task(host, str(root))
        return Installation(ok=True, agent=host.name, changed=changed, problems=[], notes=notes)
    changed = []
    if not check:
        changed = write(root, _installed(host, root, local))
    problems = list(_problems(host, root, cwd))
    notes = list(_notes(host, root)) if _files_with_hooks(host, root) else []
    ok = not (check and problems)
    return Installation(ok=ok, agent=host.name, changed=changed, problems=problems, notes=notes)


def _init_for_user(host: Host, check: bool, remove: bool, root: str | None) -> Installation:
    if remove:
        changed = write_in_home(user_wide.removed(host))
        notes = _left_in_place(host, Path(host.user_path(host.user_settings)))
        if changed and root:
            notes += _unenforced_task(host, root)
        return Installation(ok=True, agent=host.name, changed=changed, problems=[], notes=notes)
    changed = [] if check else write_in_home(user_wide.installed(host, script.folder()))
    tree = Path(root) if root else None
    problems = list(_user_problems(host, tree))
    notes = list(_user_notes(host, tree)) if user_wide.read_settings(host).hooks else []
    ok = not (check and problems)
    return Installation(ok=ok, agent=host.name, changed=changed, problems=problems, notes=notes)


def _installed(host: Host, root: Path, local: bool) -> Texts:
    """The files as they are with planfile installed."""
    target = host.local_settings if local and host.local_settings else host.settings
    files = {target: host.read_project_settings(root, target)} | _files_with_hooks(host, root)
    # A host runs a line that is in both of its files only once, so where it can, they agree.
    is_same = host.settings in files and script.is_on_path()
    texts = _hooks_and_skills(host, root, files, "" if is_same else script.folder())
    if host.searches_by_shell:
        return {**texts, **explore.turned_on(root)}
    return texts


def _removed(host: Host, root: Path, local: bool) -> Texts:
    """The files as they are with planfile removed, except for what other hooks still need."""
    files = _files_with_hooks(host, root)
    texts = {path: settings.without_hooks() for path, settings in files.items()}
    if local and host.settings in texts:  # The shared hooks stay, and so do their skills.
        del texts[host.settings]
        return texts
    theirs = skills.users_in(host, root)
    texts |= {path: None for path in skills.files(host) if path not in theirs}
    others = [other for other in hosts.load_all() if other is not host]
    if not any(_needs_explore(other, root) for other in others):
        texts.update(explore.turned_off(root))
    return texts


def _left_in_place(host: Host, settings: Path) -> list[str]:
    if not host.read_settings(settings).hooks:
        return []
    return [f"{settings} has your own edits, so it stays and still runs {SCRIPT}. Delete it."]


def _unenforced_task(host: Host, root: str) -> list[str]:
    """A warning if a task is active, and the host has no hooks left to enforce it."""
    if host.installs_in(root) or host.is_installed_for_user():
        return []
    if not has_task(root):
        return []
    return [
        f"A task is still active, and is no longer enforced in {host.title}. "
        "End it with `planfile done`, or pause it with `planfile done --pause`."
    ]


def _problems(host: Host, root: Path, cwd: Path) -> Iterator[str]:
    files = _files_with_hooks(host, root)
    command = f"planfile init --agent {host.name}"
    if not files:
        yield f"The hooks are not installed. Run `{command}`."
        return
    if host.settings not in files:
        command += " --local"
    first_file, *_ = files.values()
    *_, last_file = files.values()
    # A folder that a project's line names may be anybody's, so only this install's is looked in.
    folder = script.folder() if last_file.hooks[0].folder else ""
    differing = outdated(root, _hooks_and_skills(host, root, files, folder))
    yield from _install_problems(first_file, differing, command)
    yield from _script_problems(host, folder, command)
    yield from host.traps(root, cwd)


def _user_problems(host: Host, root: Path | None) -> Iterator[str]:
    settings = user_wide.read_settings(host)
    command = f"planfile init --agent {host.name} --user"
    if not settings.hooks:
        yield f"The hooks are not installed. Run `{command}`."
        return
    home = Path(os.path.expanduser("~"))
    differing = outdated(home, user_wide.installed(host, settings.hooks[0].folder))
    yield from _install_problems(settings, differing, command)
    yield from _script_problems(host, settings.hooks[0].folder, command)
    yield from host.user_traps(root)


def _install_problems(settings: Settings, differing: list[str], command: str) -> Iterator[str]:
    hooked = {hook.event for hook in settings.hooks}
    additions = [
        f"{event}, {_USES[kind]}" if kind in _USES else event
        for event, kind in settings.host.events.items()
        if event not in hooked
    ]
    if additions:
        yield f"The installed hooks keep working. `{command}` would add: {'; '.join(additions)}."
    if differing:
        yield f"Missing or out of date: {', '.join(differing)}. Run `{command}`."


def _script_problems(host: Host, folder: str, command: str) -> Iterator[str]:
    is_found = bool(folder) or script.is_on_path()
    if not is_found and not host.runs_one_install:  # The user's own hooks may do the work.
        folder = next((hook.folder for hook in user_wide.read_settings(host).hooks), "")
    if not is_found and not folder:
        yield (
            f"{SCRIPT} is not on PATH, so this project's hooks guard nothing: a shared file names "
            f"no folder of yours. Add {script.folder()} to PATH, or use "
            f"`planfile init --agent {host.name} --user` instead."
        )
        return
    failure = script.failure(folder)
    if failure:
        yield f"{SCRIPT} does not run ({failure}). Reinstall planfile, then run `{command}`."


def _notes(host: Host, root: Path) -> Iterator[str]:
    settings = config.load(str(root))
    yield from _first_steps(host, str(root))
    if host.searches_by_shell and settings.shell == "explore":
        yield (
            f'{host.title} searches through the shell; guard.shell is "explore" in '
            f"{explore.ConfigFile(root).name}, which lets it read and search in plan mode."
        )
    elif host.searches_by_shell:
        yield (
            f"{host.title} searches through the shell; the strict list denies that in plan mode. "
            'Set guard.shell = "explore" to allow it.'
        )
    yield from _on_test_runners(root, settings)
    for path in skills.users_in(host, root):
        yield f"{path} was not written by planfile, and was left as it is."
    for path, file in _files_with_hooks(host, root).items():
        is_private = path == host.local_settings and file.hooks[0].folder
        if is_private and not Git(str(root)).ignored([path]):
            yield f"{path} names a folder of this machine. Add it to .gitignore."
    plan_model, act_model = map(shlex.quote, (settings.plan_model, settings.act_model))
    for note in host.notes:
        yield note.format(plan_model=plan_model, act_model=act_model)


def _user_notes(host: Host, root: Path | None) -> Iterator[str]:
    yield from _first_steps(host, "any git repository")
    if root:
        with suppress(PlanfileError):  # One project's settings are no concern of this install.
            yield from _on_test_runners(root, config.load(str(root)))
    for path in map(host.user_path, skills.files(host)):
        if skills.is_users(host, Path(path)):
            yield f"{path} was not written by planfile, and was left as it is."


def _first_steps(host: Host, place: str) -> Iterator[str]:
    yield (
        f"Start {host.title} in {place}. Use its own plan mode, or type "
        f"`{host.sigil}planfile-implement <what to build>` for a plan that is checked."
    )
    if not shutil.which("planfile"):
        yield "`planfile` is not on PATH, and the agent needs it: add its folder."


def _on_test_runners(root: Path, settings: config.Config) -> Iterator[str]:
    patterns = runners.missing_patterns(root, settings.allow)
    if patterns:
        how = how_to_allow(str(root), settings.allow, patterns)
        yield f"To let the agent run the tests while it plans, {how}."


def _files_with_hooks(host: Host, root: Path) -> dict[str, Settings]:
    files = {path: host.read_project_settings(root, path) for path in host.settings_files}
    return {path: settings for path, settings in files.items() if settings.hooks}


def _hooks_and_skills(host: Host, root: Path, files: dict[str, Settings], folder: str) -> Texts:
    """`folder` goes only into a file that is the user's alone."""
    texts = {}
    for path, settings in files.items():
        is_private = bool(folder) and path == host.local_settings
        if is_private and settings.text is not None:
            is_private = not is_tracked(str(root / path))
        texts[path] = settings.with_hooks(Install("--local", folder) if is_private else SHARED)
    theirs = skills.users_in(host, root)
    rendered = skills.render(host, config.load(str(root)))
    return texts | {path: text for path, text in rendered.items() if path not in theirs}


def _needs_explore(host: Host, root: Path) -> bool:
    """Judged without parsing, so that one host's broken settings do not stop another's removal."""
    return host.searches_by_shell and bool(host.installs_in(str(root)))
