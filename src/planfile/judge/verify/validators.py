"""Running a plan's validators. No other module runs text from a plan."""

import os
import re
import shlex
import time
from collections.abc import Collection, Mapping, Sequence

from pydantic import Field

from planfile.base.children import run_script
from planfile.base.file_kinds import tested_by
from planfile.base.model import Model
from planfile.formats.model import Validator
from planfile.formats.native.validators import FILE_LISTS
from planfile.formats.patterns import Patterns, is_glob
from planfile.judge.verify.validator_script import shell_command
from planfile.workspace.workspace import Workspace

_TIMED_OUT = 124  # As `timeout` reports it.
_CANNOT_RUN = 126  # As the shell reports it.
_MAX_OUTPUT_BYTES = 64 * 1024
# Linux takes 128 KiB in one argument, and `npm run` or `sh -c` passes a whole command on as one.
_MAX_BATCH_BYTES = 100_000
_BYTES_PER_REFERENCE = len('"${10000}" ')
_ENDS_IN_EXTENSION = re.compile(r"\.[\w{},]+$")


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
    source: str = Field(default="", exclude=True, repr=False)  # The command as the plan has it.


def file_lists(space: Workspace, changed: Collection[str]) -> dict[str, list[str]]:
    """What `<changed>` and `<affected>` stand for. The latter adds the tests named after a file."""
    stems = {os.path.splitext(os.path.basename(path))[0].lower() for path in changed}
    tests = sorted(path for path in space.git.files if tested_by(path) in stems)
    lists = {"changed": changed, "affected": dict.fromkeys([*changed, *tests])}
    return {
        name: [path for path in paths if os.path.isfile(space.absolute(path))]
        for name, paths in lists.items()
    }


def run_validator(
    validator: Validator, lists: Mapping[str, Sequence[str]], root: str, timeout: float
) -> ValidatorRun:
    """Run it once or, if its lists are too long for one command, once for each batch."""
    name, command = validator.name, validator.command
    paths = []  # For each file list in the command, in order.
    for match in FILE_LISTS.finditer(command):
        matching = _matching(lists[match["list"]], match["glob"])
        if not matching:
            placeholder = match[0].strip("\"'")
            return ValidatorRun(
                name=name, command=command, skipped=f"{placeholder} is empty", source=command
            )
        paths.append([_as_operand(path) for path in matching])

    started = time.monotonic()
    status, output = _run_batches(command, _batches(paths), root, started + timeout)
    return ValidatorRun(
        name=name,
        source=command,
        command=_fill_in(command, [shlex.join(names) for names in paths]),
        exit_code=_TIMED_OUT if status is None else status,
        timed_out=status is None,
        seconds=round(time.monotonic() - started, 2),
        output=output[-_MAX_OUTPUT_BYTES:].decode(errors="replace"),
    )


def _matching(paths: Sequence[str], glob: str | None) -> Sequence[str]:
    if not glob:
        return paths
    # `*.js` means files, and not all that is in a folder `chart.js`. A mark ties it to the end.
    mark = "\0" if is_glob(glob) and _ENDS_IN_EXTENSION.search(glob) else ""
    patterns = Patterns([glob + mark])
    return [path for path in paths if patterns.match(path + mark)]


def _as_operand(path: str) -> str:
    """Keep a path from being taken for an option or an argument file."""
    return f"./{path}" if path.startswith(("-", "+", "@")) else path


def _fill_in(command: str, texts: Sequence[str]) -> str:
    """The command with each file list replaced by its text."""
    remaining = iter(texts)
    return FILE_LISTS.sub(lambda match: next(remaining), command)


def _batches(lists: list[list[str]]) -> list[list[list[str]]]:
    """A part of every list for each run. A short list comes again, since none may be empty."""
    split = [_split(paths, _MAX_BATCH_BYTES // len(lists)) for paths in lists]
    runs = max(map(len, split), default=1)
    return [[parts[run % len(parts)] for parts in split] for run in range(runs)]


def _split(paths: list[str], most_bytes: int) -> list[list[str]]:
    parts: list[list[str]] = []
    room = 0
    for path in paths:
        size = len(os.fsencode(path)) + _BYTES_PER_REFERENCE
        if size > room:
            parts.append([])
            room = most_bytes
        parts[-1].append(path)
        room -= size
    return parts


def _run_batches(
    command: str, batches: list[list[list[str]]], root: str, deadline: float
) -> tuple[int | None, bytes]:
    """The first failure's status, or None on a timeout; and what the failures printed last."""
    first_failure, printed = 0, b""
    for batch in batches:
        status, output = _run(command, batch, root, deadline - time.monotonic())
        if status != 0:
            printed = printed[-_MAX_OUTPUT_BYTES:] + output
        if status is None:
            return None, printed
        first_failure = first_failure or status
    return first_failure, printed


def _run(
    command: str, lists: list[list[str]], root: str, timeout: float
) -> tuple[int | None, bytes]:
    # The paths are the shell's arguments and never part of its script, so nothing in them is code.
    arguments: list[str] = []
    references = []
    for paths in lists:
        numbers = range(len(arguments) + 1, len(arguments) + len(paths) + 1)
        references.append(" ".join(f'"${{{number}}}"' for number in numbers))
        arguments += paths
    output = bytearray()

    def keep_end(piece: bytes) -> None:
        output.extend(piece)
        del output[:-_MAX_OUTPUT_BYTES]

    try:
        shell = shell_command(_fill_in(command, references))
        status = run_script([*shell, *arguments], root, keep_end, timeout)
    except (OSError, ValueError) as error:
        return _CANNOT_RUN, os.fsencode(str(error))
    return status, bytes(output)
