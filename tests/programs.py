"""Running `planfile` and `planfile-hook`: within the test's process, or as installed.

Starting Python takes far longer than most commands do. A test that needs a real process sets
`in_process = False` on its repository or its chat, and `pytest --processes` does so for all.
"""

import io
import os
import subprocess
import sys
from contextlib import chdir, contextmanager, redirect_stderr, redirect_stdout
from pathlib import Path
from unittest.mock import patch

from planfile import cli
from planfile.base import lock
from planfile.hook.answering import answer

BIN = Path(sys.executable).parent


def run_installed(command, cwd, env, input):
    program, *arguments = command
    return subprocess.run(
        [BIN / program, *arguments], cwd=cwd, env=os.environ | env, input=input, capture_output=True
    )


def run_command(arguments, cwd, env, input, in_process):
    """The result's streams are bytes."""
    command = ["planfile", *map(os.fsdecode, arguments)]
    if not in_process:
        return run_installed(command, cwd, env, input)
    out, err = _pipe(), _pipe()
    with (
        _as_if_started(command, cwd, env),
        patch.object(sys, "stdin", _pipe(input)),
        patch.object(lock, "on_wait", None),
        redirect_stdout(out),
        redirect_stderr(err),
    ):
        try:
            status = cli.run()
        except SystemExit as ending:  # click ends a shell's completion so.
            status = ending.code
    return subprocess.CompletedProcess(
        command, status, out.buffer.getvalue(), err.buffer.getvalue()
    )


def run_hook(arguments, cwd, env, input, in_process):
    """The result's streams are text."""
    command = ["planfile-hook", *arguments]
    if in_process:
        with _as_if_started(command, cwd, env):
            output = answer(list(arguments), input.encode)
        status = output.status
        streams = [
            text.encode(errors="backslashreplace") for text in (output.stdout, output.stderr)
        ]
    else:
        done = run_installed(command, cwd, env, input.encode())
        status, streams = done.returncode, [done.stdout, done.stderr]
    return subprocess.CompletedProcess(command, status, *map(bytes.decode, streams))


def _pipe(content=b""):
    return io.TextIOWrapper(io.BytesIO(content), "utf-8", "surrogateescape", write_through=True)


@contextmanager
def _as_if_started(command, cwd, env):
    with chdir(cwd), patch.dict(os.environ, env), patch.object(sys, "argv", command):
        yield
