"""Reading and writing files whole."""

from __future__ import annotations

import os
import stat

from planfile.errors import PlanfileError, Refusal

MAX_BYTES = 1024 * 1024


def read_text(path: str) -> str:
    """A plan, template or settings file, with its BOM and line ends kept."""
    try:
        with open(path, "rb") as file:
            return decode(file.read(MAX_BYTES + 1), os.path.basename(path))
    except OSError as error:
        raise PlanfileError("unreadable", f"cannot read {path}: {error.strerror}") from error


def decode(data: bytes, name: str) -> str:
    if len(data) > MAX_BYTES:
        raise Refusal(
            "too-large",
            f"{name} is larger than the limit of 1 MiB",
            "Shorten it, or split it in two.",
        )
    try:
        return data.decode()
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise Refusal(
            "not-utf8", f"{name} is not UTF-8 (line {line})", "Save it as UTF-8."
        ) from error


def read_bytes(path: str) -> bytes | None:
    """A regular file's content, or None where there is no such file."""
    if not os.path.isfile(path):
        return None
    with open(path, "rb") as file:
        return file.read()


def stage(staged: str, data: bytes, like: str) -> None:
    """Write a new file through to the disk, with the permissions of `like` if that exists."""
    os.makedirs(os.path.dirname(staged), exist_ok=True)
    with open(staged, "xb") as file:
        if os.path.exists(like):
            os.fchmod(file.fileno(), stat.S_IMODE(os.stat(like).st_mode))
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


def write_text(path: str, text: str) -> None:
    """Replace a file in one step, so that a reader sees the old text or the new."""
    target = os.path.realpath(path)
    staged = f"{target}.{os.urandom(4).hex()}.tmp"
    try:
        stage(staged, text.encode(), target)
        os.replace(staged, target)
    except OSError as error:
        raise PlanfileError("unwritable", f"cannot write {path}: {error.strerror}") from error
    finally:
        if os.path.lexists(staged):
            os.unlink(staged)


def template_dir() -> str:
    """The built-in templates: inside the package in a wheel, at the top of a checkout."""
    package = os.path.dirname(os.path.abspath(__file__))
    packaged = os.path.join(package, "templates")
    return packaged if os.path.isdir(packaged) else os.path.normpath(f"{package}/../../templates")
