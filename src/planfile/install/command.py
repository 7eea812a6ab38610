"""The shell line that a host runs for each event.

It is committed, so it also runs for teammates without planfile. It names no variable of its own,
because Gemini fills in any `$name` that its environment happens to define.
"""

from __future__ import annotations

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from planfile.install.hosts import Host

HOOK = "planfile-hook"
_FOUND = f"command -v {HOOK} >/dev/null"
_WAY_OUT = f"{HOOK} failed: the user must reinstall planfile or delete .planfile/task.json"
# The folder may hold nothing that the shell would run, as `failure` hands it to one.
_OURS = re.compile(rf'PATH="\$PATH:((?:\$HOME)?(?:[^"$`\\]|\\.)*)"; {_FOUND}')


def lines(host: Host, folder: str) -> dict[str, str]:
    """The line for each event. `folder` is spelt for the inside of double quotes."""
    start = f'PATH="$PATH:{folder}"; {_FOUND}'
    task = f'"$({host.git} rev-parse --show-toplevel 2>/dev/null)/.planfile/task.json"'
    # A crash denies the call, but only during a task. The hosts' `onFailure` cannot tell the difference.
    guard = (
        f"{start} && {HOOK} {host.name}; case $? in 0) ;; 2) exit 2;; "
        f"*) [ -e {task} ] || exit 0; echo '{_WAY_OUT}' >&2; exit 2;; esac"
    )
    # Gemini takes any status above 1 for a veto, so a broken script would swallow every prompt.
    turn = f"{start} || exit 0; {HOOK} {host.name} || exit $(($? == 2 ? 2 : 1))"
    return dict.fromkeys(host.tool_events, guard) | dict.fromkeys(host.turn_events, turn)


def folder_of(line: object) -> str | None:
    """The folder in one of our lines; None for anybody else's."""
    match = _OURS.match(line) if isinstance(line, str) else None
    return match[1] if match else None


def own_folder() -> str:
    """Where this installation's hook is, by its link on PATH if it has one: teammates may have that too."""
    script = Path(sys.executable).with_name(HOOK)
    found = shutil.which(HOOK)
    if found and (not script.exists() or script.samefile(found)):
        script = Path(found).absolute()
    home = Path(os.path.expanduser("~"))
    if script.parent.is_relative_to(home):
        return f"$HOME/{_escape(script.parent.relative_to(home))}"
    return _escape(script.parent)


def _escape(path: Path) -> str:
    return re.sub(r'["$`\\]', r"\\\g<0>", str(path))


def failure(folder: str, root: Path) -> str | None:
    """What keeps the hook from starting, if anything. A real event could write to a task's state."""
    try:
        result = subprocess.run(
            ["/bin/sh", "-c", f'PATH="$PATH:{folder}"; exec {HOOK} --help'],
            stdin=subprocess.DEVNULL,
            cwd=root,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=30,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        return str(error)
    if result.returncode == 0:
        return None
    return result.stderr.strip().rpartition("\n")[2] or f"exit status {result.returncode}"
