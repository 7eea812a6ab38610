"""Running a plan's validators. No other module runs text from a plan."""

from __future__ import annotations

import os
import re
import shlex
import signal
import subprocess
import tempfile
import time
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress

from planfile.formats.model import Validator
from planfile.formats.native.entries import FILE_LISTS
from planfile.model import Model

_TIMED_OUT, _CANNOT_RUN = 124, 126  # As `timeout` and the shell report them.
_MOST_OUTPUT = 64 * 1024
# Its input is a pipe that closes when planfile ends, however it ends. The validator is then killed too.
_WATCHED = 'exec 3<&0 </dev/null; ( (read -r _ <&3; kill -9 0) & ); exec /bin/sh -c "$@" 3<&-'
_TEST_NAME = re.compile(r"test[_-](.+)\.\w+|(.+?)(?:[._-](?:tests?|spec)|Tests?|Spec)\.\w+")


class ValidatorRun(Model):
    """`command` has its file lists filled in. `exit_code` is None, and `skipped` says why, where it did
    not run. `output` is the end of what a failed one printed."""

    name: str
    command: str
    exit_code: int | None = None
    skipped: str | None = None
    timed_out: bool = False
    seconds: float = 0
    output: str = ""


def tests_named_after(changed: Collection[str], files: Collection[str]) -> list[str]:
    """`test_total.py`, `total_test.go`, `total.spec.ts` and `TotalTest.java` are named after `total`."""
    stems = {os.path.splitext(os.path.basename(path))[0].lower() for path in changed}
    names = ((path, _TEST_NAME.fullmatch(os.path.basename(path))) for path in files)
    return sorted(path for path, name in names if name and (name[1] or name[2]).lower() in stems)


def run_validator(
    validator: Validator, lists: Mapping[str, Sequence[str]], root: str, limit: float
) -> ValidatorRun:
    used = {match[2] for match in FILE_LISTS.finditer(validator.command)}
    if empty := sorted(name for name in used if not lists[name]):
        return ValidatorRun(
            name=validator.name, command=validator.command, skipped=f"<{empty[0]}> is empty"
        )

    # The names are the shell's arguments and never part of its script, so nothing in them is code.
    # `./` keeps one from being taken for an option or an argument file.
    names = {
        name: [f"./{path}" if path[0] in "-+@" else path for path in lists[name]] for name in used
    }
    arguments = list(dict.fromkeys(path for paths in names.values() for path in paths))
    numbers = {path: number for number, path in enumerate(arguments, 1)}
    script = FILE_LISTS.sub(
        lambda m: " ".join(f'"${{{numbers[path]}}}"' for path in names[m[2]]), validator.command
    )
    shown = FILE_LISTS.sub(lambda match: shlex.join(names[match[2]]), validator.command)
    started = time.monotonic()
    code, output = _run(["/bin/sh", "-c", _WATCHED, "sh", script, "sh", *arguments], root, limit)
    return ValidatorRun(
        name=validator.name,
        command=shown,
        exit_code=_TIMED_OUT if code is None else code,
        timed_out=code is None,
        seconds=round(time.monotonic() - started, 2),
        output="" if code == 0 else output,
    )


def _run(command: list[str], root: str, limit: float) -> tuple[int | None, str]:
    # A file and not a pipe, which a child left running in the background would hold open.
    with tempfile.TemporaryFile() as output:
        try:
            process = subprocess.Popen(
                command,
                cwd=root,
                stdin=subprocess.PIPE,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
        except (OSError, ValueError) as error:
            return _CANNOT_RUN, str(error)
        try:
            code = process.wait(limit)
        except subprocess.TimeoutExpired:
            code = None
        finally:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)
            process.communicate()
        output.seek(max(output.seek(0, os.SEEK_END) - _MOST_OUTPUT, 0))
        return code, output.read().decode(errors="replace")
