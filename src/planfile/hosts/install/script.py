"""The `planfile-hook` script: where it is, and whether it runs."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from planfile.base.system import SHELL
from planfile.hosts.install.lines import extend_path
from planfile.hosts.installed import SCRIPT


def folder() -> str:
    """The script's folder, as a hook line spells it. A link on PATH outlasts a reinstall."""
    script = Path(sys.executable).with_name(SCRIPT)
    on_path = shutil.which(SCRIPT)
    if on_path and (not script.exists() or script.samefile(on_path)):
        script = Path(on_path).absolute()
    home = Path(os.path.expanduser("~"))
    if script.parent.is_relative_to(home):
        return f"$HOME/{_escape(script.parent.relative_to(home))}"
    return _escape(script.parent)


def _escape(path: Path) -> str:
    """Escape a path for the inside of a shell's double quotes."""
    return re.sub(r'["$`\\]', r"\\\g<0>", str(path))


def is_on_path() -> bool:
    return shutil.which(SCRIPT) is not None


def failure(folder: str) -> str | None:
    """Why the script does not run, or None. It asks for help, as an event could change a task."""
    try:
        result = subprocess.run(
            [SHELL, "-c", f"{extend_path(folder)}exec {SCRIPT} --help"],
            stdin=subprocess.DEVNULL,
            cwd=os.sep,  # A relative folder on PATH must not lead into a repository.
            capture_output=True,
            text=True,
            errors="replace",
            timeout=30,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        return str(error)
    if result.returncode == 0:
        return None
    last_line = result.stderr.strip().rpartition("\n")[2]
    return last_line or f"exit status {result.returncode}"
