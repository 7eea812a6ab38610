"""Reading and writing whole files."""

import errno
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from planfile.base.errors import PlanfileError, Refusal
from planfile.base.system import copy_permissions, is_ours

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
        hint = "Shorten it, or split it in two."
        raise Refusal("too-large", f"{name} is larger than the limit of 1 MiB", hint)
    try:
        return data.decode()
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        message = f"{name} is not UTF-8 (line {line})"
        raise Refusal("not-utf8", message, "Save it as UTF-8.") from error


def require_readable(text: str, name: str) -> None:
    """Refuse text that `read_text` could not read back."""
    decode(text.encode(errors="surrogateescape"), name)


def read_bytes(path: str) -> bytes | None:
    """A regular file's content, or None where there is no such file."""
    if not os.path.isfile(path):
        return None
    with open(path, "rb") as file:
        return file.read()


def is_private(path: str) -> bool:
    return not os.stat(path).st_mode & 0o004


def is_read_only(path: str) -> bool:
    """Replacing a file needs only its folder to be writable, and root may write anything."""
    return os.path.isfile(path) and not (os.stat(path).st_mode & 0o222 and os.access(path, os.W_OK))


def stage(staged: str, data: bytes, target: str, *, private: bool = False) -> None:
    """Write the file that will replace `target` through to the disk, with its permissions.

    A `private` one is for its owner alone, whatever they were.
    """
    replaces = os.path.exists(target)
    mode = 0o600 if private or replaces else 0o666
    os.makedirs(os.path.dirname(staged), exist_ok=True)
    with open(staged, "xb", opener=lambda path, flags: os.open(path, flags, mode)) as file:
        if replaces:
            copy_permissions(target, file.fileno(), 0o600 if private else None)
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


def write_text(path: str, text: str, *, private: bool = False) -> None:
    write_texts({path: text}, private=private)


def write_texts(texts: dict[str, str], *, private: bool = False) -> None:
    """Write all of these files or, if one cannot be written, none."""
    for path in texts:
        if is_read_only(path):
            raise Refusal("read-only", f"{path} is read-only", "Make it writable, then try again.")
    with ExitStack() as stack:
        for path, text in reversed(texts.items()):  # The stack replaces the last one first.
            stack.enter_context(_writing(path))
            stack.enter_context(_replacing(path, text.encode(), private))


def replace(path: str, data: bytes, *, private: bool = False) -> None:
    """Replace a file in one step, so that a reader sees the old content or the new."""
    with _replacing(path, data, private):
        pass


@contextmanager
def _replacing(path: str, data: bytes, private: bool) -> Iterator[None]:
    """Stage a file now, and put it in place at the end unless there was an error."""
    target = os.path.realpath(path)
    staged = f"{target}.{os.urandom(4).hex()}.tmp"
    try:
        stage(staged, data, target, private=private)
        yield
        os.replace(staged, target)
    finally:
        remove(staged)


@contextmanager
def _writing(path: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        message = f"cannot write {path}: {error.strerror}"
        raise PlanfileError("unwritable", message, how_to_fix(error)) from error


def how_to_fix(error: OSError, own_folder: str = "") -> str:
    """What lets a failed write succeed, or "". All that is in `own_folder` is planfile's."""
    match error.errno:
        case errno.ENOSPC | errno.EDQUOT:
            return "Free some disk space, then try again."
        case errno.EFBIG:
            return "Free some disk space, or raise `ulimit -f`; then try again."
        case errno.EROFS:
            return "Try again where it can be written, such as outside a sandbox."
        case errno.EEXIST | errno.ENOTDIR | errno.EISDIR | errno.ELOOP if error.filename:
            return f"Move {_nearest(error.filename)} out of the way, then try again."
        case errno.EACCES | errno.EPERM if error.filename:
            return f"Run `{_permission_command(error.filename, own_folder)}`, then try again."
    return ""


def _permission_command(path: str, own_folder: str) -> str:
    from shlex import quote  # The hook seldom needs it.

    blocked = _nearest(path)
    option, target = "", quote(blocked)
    if os.path.isdir(own_folder):
        option, target = " -R", quote(own_folder)
    chmod = f"chmod{option} u+rwX {target}"
    if is_ours(blocked):
        return chmod
    return f'sudo chown{option} "$(id -u)" {target} && {chmod}'


def _nearest(path: str) -> str:
    """The path itself if it exists, or else the nearest one above it that does."""
    path = os.path.abspath(path)
    while not os.path.lexists(path):
        path = os.path.dirname(path)
    return path


def remove(path: str) -> None:
    if os.path.lexists(path):
        os.unlink(path)


def template_dir() -> str:
    """The built-in templates: inside the package in a wheel, at the top of a checkout."""
    package = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
    if os.path.isdir(f"{package}/templates"):
        return f"{package}/templates"
    return os.path.normpath(f"{package}/../../templates")
