"""`init`: work out every file's new text, and only then write."""

from __future__ import annotations

import os
import shutil
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from planfile import config, paths
from planfile.errors import PlanfileError
from planfile.files import read_bytes, read_text, write_text
from planfile.install import command, explore, hosts, obstacles, skills
from planfile.install.hosts import Host
from planfile.install.settings import Settings
from planfile.model import Model

# New text by path from the root. None stands for no file.
Texts = dict[str, str | None]


class Installation(Model):
    """What `init` did and found.

    `problems` says why the hooks will not run, each with its fix. Only a check fails on them: straight
    after installing, the person has yet to give the host their trust. `notes` has traps and next steps.
    """

    ok: bool
    agent: str
    changed: list[str]
    problems: list[str]
    notes: list[str]


def init(
    agent: str,
    *,
    check: bool = False,
    remove: bool = False,
    local: bool = False,
    cwd: str | os.PathLike[str] | None = None,
) -> Installation:
    """Install the hooks and skills for `agent`, or `check` or `remove` them.

    `local` picks Claude Code's personal settings file. Without it, `remove` cleans both files.
    """
    host = hosts.named(agent)
    if check and remove:
        raise PlanfileError("usage", "cannot both check and remove", "Give --check or --remove.")
    if local and not host.local_settings:
        raise PlanfileError(
            "usage", f"{host.title} has no local settings file", "Leave out --local."
        )
    root = Path(paths.require_root(cwd))
    if remove:
        changed = _write(root, _removal(host, root, local))
        return Installation(ok=True, agent=agent, changed=changed, problems=[], notes=[])
    changed = [] if check else _write(root, _installation(host, root, local))
    problems = list(_problems(host, root, Path(cwd or ".").resolve()))
    notes = list(_notes(host, root))
    return Installation(
        ok=not (check and problems), agent=agent, changed=changed, problems=problems, notes=notes
    )


def _installation(host: Host, root: Path, local: bool) -> Texts:
    target = (local and host.local_settings) or host.settings
    # Claude Code runs a line that is in both of its files once, so the two must stay the same.
    files = {target: Settings(root / target, host)} | _hooked(host, root)
    folder = command.own_folder()
    texts: Texts = {path: settings.installed(folder) for path, settings in files.items()}
    texts |= _skills(host, root)
    if host.searches_by_shell:
        path, text = _config(root)
        table = explore.table_in(path)
        if not explore.is_chosen(text, table) and (spliced := explore.turned_on(text, table)):
            texts[path] = spliced
    return texts


def _removal(host: Host, root: Path, local: bool) -> Texts:
    hooked = _hooked(host, root)
    texts: Texts = {
        path: settings.removed()
        for path, settings in hooked.items()
        if not local or path == host.local_settings
    }
    if hooked.keys() - texts.keys():
        return texts
    texts |= {path: None for path in skills.files(host) if not skills.is_foreign(root / path, host)}
    others = [
        other for other in hosts.HOSTS.values() if other is not host and other.searches_by_shell
    ]
    if not any(_is_installed(other, root) for other in others):
        path, text = _config(root)
        if (rest := explore.turned_off(text)) != text:
            texts[path] = rest or None
    return texts


def _hooked(host: Host, root: Path) -> dict[str, Settings]:
    """The host's settings files that hold hooks of ours."""
    files = {path: Settings(root / path, host) for path in host.settings_files}
    return {path: settings for path, settings in files.items() if settings.folder is not None}


def _is_installed(host: Host, root: Path) -> bool:
    """Judged without parsing, so that one host's broken settings do not hold up another's removal."""
    return any(
        command.HOOK.encode() in (read_bytes(str(root / path)) or b"")
        for path in host.settings_files
    )


def _skills(host: Host, root: Path) -> Texts:
    rendered = skills.render(host, config.load(str(root)))
    return {
        path: text for path, text in rendered.items() if not skills.is_foreign(root / path, host)
    }


def _config(root: Path) -> tuple[str, str]:
    """The name and text of the configuration in force, or of the one to create."""
    path = config.locate(str(root))
    return (os.path.relpath(path, root), read_text(path)) if path else (".planfile.toml", "")


def _differing(root: Path, texts: Texts) -> Texts:
    return {
        path: text
        for path, text in texts.items()
        if read_bytes(str(root / path)) != (None if text is None else text.encode())
    }


def _write(root: Path, texts: Texts) -> list[str]:
    changes = _differing(root, texts)
    for path in changes:
        if reason := paths.why_unsafe(str(root), path):
            hint = "Replace the symbolic link with a real file or folder. Nothing was changed."
            raise PlanfileError("unwritable", f"{path} {reason}", hint)
    for path, text in changes.items():
        if text is None:
            _delete(root, path)
        else:
            write_text(str(root / path), text)
    return sorted(changes)


def _delete(root: Path, path: str) -> None:
    """Delete a file, and the folders that this leaves empty."""
    try:
        (root / path).resolve().unlink()
    except OSError as error:
        raise PlanfileError("unwritable", f"cannot delete {path}: {error.strerror}") from error
    with suppress(OSError):
        os.removedirs((root / path).parent)  # It stops at the root, which holds .git.


def _problems(host: Host, root: Path, cwd: Path) -> Iterator[str]:
    hooked = _hooked(host, root)
    fix = f"`planfile init --agent {host.name}{' --local' if hooked and host.settings not in hooked else ''}`"
    if not hooked:
        yield f"The hooks are not installed. Run {fix}."
        return
    # A teammate may have installed them from another folder. That is fine as long as the hook runs.
    folder = next(filter(None, (settings.folder for settings in hooked.values())), "")
    texts = {path: settings.installed(folder) for path, settings in hooked.items()} | _skills(
        host, root
    )
    if outdated := _differing(root, texts):
        yield f"Missing or out of date: {', '.join(outdated)}. Run {fix}."
    if failure := command.failure(folder, root):
        yield f"{command.HOOK} does not run ({failure}). Reinstall planfile, then run {fix}."
    yield from obstacles.find(host, root, cwd)


def _notes(host: Host, root: Path) -> Iterator[str]:
    settings = config.load(str(root))
    yield f"Start {host.title} in {root} and type `{host.sigil}planfile-implement <what to build>`."
    if not shutil.which("planfile"):
        yield "`planfile` is not on PATH. The hooks do not need that, but the agent does: add its folder."
    if host.searches_by_shell:
        state = (
            f'guard.shell is "explore" in {_config(root)[0]}, which lets it read and search in plan mode.'
            if settings.shell == "explore"
            else 'the strict list denies that in plan mode. Set guard.shell = "explore" to allow it.'
        )
        yield f"{host.title} searches through the shell; {state}"
    for path in skills.files(host):
        if skills.is_foreign(root / path, host):
            yield f"{path} is not planfile's, and was left as it is."
    for note in host.notes:
        yield note.format(plan_model=settings.plan_model, act_model=settings.act_model)
