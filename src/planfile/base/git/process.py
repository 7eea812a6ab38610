"""Running git, so that it only reads and nothing inherited misleads it."""

import os
import re
from collections.abc import Collection
from subprocess import PIPE

from planfile.base.errors import PlanfileError

# Inside a git hook these describe the repository or index of the hook, and they outrank `git -C`.
_INHERITED = (
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_COMMON_DIR",
    "GIT_OBJECT_DIRECTORY",
    "GIT_PREFIX",
    "GIT_LITERAL_PATHSPECS",
    "GIT_DIFF_OPTS",  # The user's own, which outranks `-U`.
)
# Older git ignores GIT_NO_LAZY_FETCH, but cannot fetch when no protocol is allowed.
_READ_ONLY = {
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_ALLOW_PROTOCOL": "",
    "GIT_LFS_SKIP_SMUDGE": "1",
}


def run(root: str, *args: str, stdin: bytes = b"", ok: Collection[int] = (0,)) -> bytes:
    try:
        from git.cmd import Git as Runner  # It is slow to load, and `check` seldom needs it.
    except ImportError as error:  # GitPython's way of saying that there is no git.
        raise PlanfileError("git", "git was not found", "Install git 2.38 or later.") from error

    command = ["git", "-C", root, *args]
    unset = [f"-u{name}" for name in _INHERITED if name in os.environ]
    if unset:  # GitPython can set variables but not unset them.
        command = ["env", *unset, *command]
    process = Runner().execute(command, istream=PIPE, as_process=True, env=_READ_ONLY)
    output, errors = process.communicate(stdin)
    if process.returncode not in ok:
        _require_version(Runner().execute(["git", "version"], with_exceptions=False))
        reason = " ".join(os.fsdecode(errors).split()).removeprefix("fatal: ")
        raise PlanfileError("git", f"git failed: {reason}")
    return bytes(output)


def _require_version(banner: object) -> None:
    """Blame a failure on git's age, if it is too old. `banner` is what `git version` prints."""
    version = re.search(r"(\d+)\.(\d+)[.\d]*", str(banner))
    if version and (int(version[1]), int(version[2])) < (2, 38):
        message = f"planfile needs git 2.38 or later, and this is git {version[0].rstrip('.')}"
        raise PlanfileError("git", message, "Install a later git, and put it first on PATH.")


def as_lines(items: Collection[str]) -> bytes:
    return os.fsencode("".join(f"{item}\n" for item in items))


def fields_of(output: bytes) -> list[str]:
    return os.fsdecode(output).split("\0")[:-1]
