"""Running a plan's validators. No other module runs text from a plan."""

import os
import re
import shlex
import tempfile
import time
from collections.abc import Collection, Mapping, Sequence

from planfile.formats.model import Validator
from planfile.formats.native.entries import FILE_LISTS
from planfile.model import Model
from planfile.system import run_script
from planfile.workspace.workspace import Workspace

_TIMED_OUT = 124  # As `timeout` reports it.
_CANNOT_RUN = 126  # As the shell reports it.
_MAX_OUTPUT_BYTES = 64 * 1024
# `test_total.py`, `total_test.go`, `total.spec.ts` and `TotalTest.java` are named after `total`.
_TEST_NAME = re.compile(r"test[_-](.+)\.\w+|(.+?)(?:[._-](?:tests?|spec)|Tests?|Spec)\.\w+")


class ValidatorRun(Model):
    """One validator's result.

    `command` has its file lists filled in. `exit_code` is None, and `skipped` says why, where it
    did not run. `output` is the end of what a failed one printed.
    """

    name: str
    command: str
    exit_code: int | None = None
    skipped: str | None = None
    timed_out: bool = False
    seconds: float = 0
    output: str = ""


def file_lists(space: Workspace, changed: Collection[str]) -> dict[str, list[str]]:
    """What `<changed>` and `<affected>` stand for. The latter adds the tests named after a file."""
    stems = {os.path.splitext(os.path.basename(path))[0].lower() for path in changed}
    tests = sorted(path for path in space.git.files if _tested_by(path) in stems)
    lists = {"changed": changed, "affected": dict.fromkeys([*changed, *tests])}
    return {
        name: [path for path in paths if os.path.isfile(space.absolute(path))]
        for name, paths in lists.items()
    }


def _tested_by(path: str) -> str | None:
    match = _TEST_NAME.fullmatch(os.path.basename(path))
    return (match[1] or match[2]).lower() if match else None


def run_validator(
    validator: Validator, lists: Mapping[str, Sequence[str]], root: str, timeout: float
) -> ValidatorRun:
    name, command = validator.name, validator.command
    used = {match[2] for match in FILE_LISTS.finditer(command)}
    empty = [name for name in used if not lists[name]]
    if empty:
        return ValidatorRun(name=name, command=command, skipped=f"<{min(empty)}> is empty")

    # The paths are the shell's arguments and never part of its script, so nothing in them is code.
    arguments: list[str] = []
    references, quoted = {}, {}
    for list_name in used:
        paths = [_as_operand(path) for path in lists[list_name]]
        numbers = range(len(arguments) + 1, len(arguments) + len(paths) + 1)
        references[list_name] = " ".join(f'"${{{number}}}"' for number in numbers)
        quoted[list_name] = shlex.join(paths)
        arguments += paths
    script = FILE_LISTS.sub(lambda match: references[match[2]], command)
    started = time.monotonic()
    status, output = _run(script, arguments, root, timeout)
    return ValidatorRun(
        name=name,
        command=FILE_LISTS.sub(lambda match: quoted[match[2]], command),
        exit_code=_TIMED_OUT if status is None else status,
        timed_out=status is None,
        seconds=round(time.monotonic() - started, 2),
        output="" if status == 0 else output,
    )


def _as_operand(path: str) -> str:
    """Keep a path from being taken for an option or an argument file."""
    return f"./{path}" if path.startswith(("-", "+", "@")) else path


def _run(script: str, arguments: list[str], root: str, timeout: float) -> tuple[int | None, str]:
    # A file and not a pipe, which a child left running in the background would hold open.
    with tempfile.TemporaryFile() as output:
        try:
            status = run_script(script, arguments, root, output, timeout)
        except (OSError, ValueError) as error:
            return _CANNOT_RUN, str(error)
        size = output.seek(0, os.SEEK_END)
        output.seek(max(size - _MAX_OUTPUT_BYTES, 0))
        return status, output.read().decode(errors="replace")
