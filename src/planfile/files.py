"""Reading and writing whole files."""

import os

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


def stage(staged: str, data: bytes, target: str, *, private: bool = False) -> None:
    """Write the file that will replace `target` through to the disk, with its permissions."""
    from planfile.system import copy_permissions

    replaces = os.path.exists(target)
    mode = 0o600 if private or replaces else 0o666
    os.makedirs(os.path.dirname(staged), exist_ok=True)
    with open(staged, "xb", opener=lambda path, flags: os.open(path, flags, mode)) as file:
        if replaces and not private:
            copy_permissions(target, file.fileno())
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
        remove(staged)


def remove(path: str) -> None:
    if os.path.lexists(path):
        os.unlink(path)


def template_dir() -> str:
    """The built-in templates: inside the package in a wheel, at the top of a checkout."""
    package = os.path.dirname(os.path.abspath(__file__))
    if os.path.isdir(f"{package}/templates"):
        return f"{package}/templates"
    return os.path.normpath(f"{package}/../../templates")
