"""The file that holds a host's hooks, and the shell lines that planfile puts in it.

The lines are committed, so they also run for teammates without planfile. They set no variable of
their own, because a host may fill in any `$name` that its environment happens to define.
"""

import re
from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any, NamedTuple

from planfile.files import read_text
from planfile.hosts import NAMES, Host, load
from planfile.system import require_posix

SCRIPT = "planfile-hook"
_FIND_SCRIPT = f"command -v {SCRIPT} >/dev/null"
_WAY_OUT = f"{SCRIPT} failed: the user must reinstall planfile or delete .planfile/task.json"
# How our lines start. The folder holds nothing that a shell would run, as `init` hands it to one.
_OUR_LINE = re.compile(rf'PATH="\$PATH:(?P<folder>(?:\$HOME)?(?:[^"$`\\]|\\.)*)"; {_FIND_SCRIPT}')


class Hook(NamedTuple):
    """One of planfile's handlers, and where it stands."""

    event: str
    folder: str  # Where its line looks for the script.
    group: int
    position: int
    handler: dict[str, Any]


class Settings(ABC):
    """One file. A missing file reads as an empty one."""

    hooks: list[Hook]

    def __init__(self, path: Path, host: Host) -> None:
        require_posix()  # For the shell lines.
        self.host = host
        self.text = read_text(str(path)) if path.exists() else None

    @abstractmethod
    def with_hooks(self, folder: str, *, user_wide: bool) -> str | None:
        """The file's text with planfile installed."""

    @abstractmethod
    def without_hooks(self) -> str | None:
        """The file's text with planfile removed; None if nothing is left."""


def hook_line(host: Host, kind: str, folder: str, user_wide: bool) -> str:
    """The line for a kind of event. `folder` is escaped for the inside of double quotes."""
    run = f"{SCRIPT} {host.name} --user" if user_wide else f"{SCRIPT} {host.name}"
    found = f'PATH="$PATH:{folder}"; {_FIND_SCRIPT}'
    if kind != "tool":
        # A host may take any status above 1 for a veto: a broken script would drop every prompt.
        return f"{found} || exit 0; {run} || exit $(($? == 2 ? 2 : 1))"
    # A crash denies the call, but only during a task, which no setting of a host can express.
    task = f'"$({host.git} rev-parse --show-toplevel 2>/dev/null)/.planfile/task.json"'
    on_stdout = _echo_denial(host)
    return (
        f"{found} && {run}; case $? in 0) ;; 2) exit 2;; "
        f"*) [ -e {task} ] || exit 0; {on_stdout}echo '{_WAY_OUT}' >&2; exit 2;; esac"
    )


def _echo_denial(host: Host) -> str:
    """Commands that deny a call in the JSON of this host, or of another that runs its hooks."""
    denial = host.deny(_WAY_OUT).stdout
    commands = f"echo '{denial}'; " if denial else ""
    for guest in map(load, NAMES):
        if host.name in guest.runs_hooks_of:
            is_guest = f'[ -n "${guest.project_variable}" ]'
            commands = f"if {is_guest}; then {_echo_denial(guest)}else {commands}fi; "
    return commands


def folder_in(line: object) -> str | None:
    """Where one of planfile's lines looks for the script. None for any other line."""
    found = _OUR_LINE.match(line) if isinstance(line, str) else None
    return found["folder"] if found else None
