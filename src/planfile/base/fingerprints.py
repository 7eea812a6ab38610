"""A file's fingerprint: the id that git would give its bytes, or else its size and time.

The second kind is for files that would take too long to read: a large one, or one of very many.
"""

import hashlib
import os
from collections.abc import Iterable
from stat import S_ISREG

from planfile.base.paths import resolved

LARGE_BYTES = 8 * 1024 * 1024
_UNREAD = "large"  # How the second kind starts.


def fingerprint_bytes(content: bytes | None, algorithm: str = "sha1") -> str:
    """The fingerprint of no file is the empty string."""
    if content is None:
        return ""
    blob = b"blob %d\0%s" % (len(content), content)
    return hashlib.new(algorithm, blob, usedforsecurity=False).hexdigest()


def quick_fingerprint(root: str, path: str) -> str:
    """One that takes no time, however large the file. Outside the work tree there is none."""
    return fingerprint(os.path.join(root, path), quick=True) if _is_inside(root, path) else ""


def still_has(root: str, path: str, noted: str) -> bool:
    """Whether a file has a fingerprint of either kind."""
    is_unread = noted.startswith(_UNREAD)
    if is_unread and _is_inside(root, path) and (found := sizes_and_times(root, [path])):
        return found[path] == noted
    now = quick_fingerprint(root, path)
    if noted and now.startswith(_UNREAD) and not is_unread:
        now = fingerprint(os.path.join(root, path))
    return now == noted


def _is_inside(root: str, path: str) -> bool:
    return resolved(root, os.path.dirname(path) or ".") is not None


def sizes_and_times(root: str, paths: Iterable[str]) -> dict[str, str]:
    """Fingerprints of the second kind, for those paths that are regular files."""
    found = {}
    for path in paths:
        try:
            status = os.lstat(f"{root}/{path}")
        except OSError:
            continue
        if S_ISREG(status.st_mode):
            found[path] = _size_and_time(status)
    return found


def _size_and_time(status: os.stat_result) -> str:
    return f"{_UNREAD} {status.st_size} {status.st_mtime_ns}"


def fingerprint(path: str, algorithm: str = "sha1", *, quick: bool = False) -> str:
    """As `fingerprint_bytes`, for a file, a link or a submodule's folder."""
    digest = hashlib.new(algorithm, usedforsecurity=False)
    try:
        if os.path.islink(path):
            return fingerprint_bytes(os.fsencode(os.readlink(path)), algorithm)
        if os.path.isfile(path):
            status = os.stat(path)
            if quick and status.st_size > LARGE_BYTES:
                return _size_and_time(status)
            digest.update(b"blob %d\0" % status.st_size)
            with open(path, "rb") as file:
                hashlib.file_digest(file, lambda: digest)
        elif os.path.isdir(path):
            names = sorted(set(os.listdir(path)) - {".git"})
            inner = {name: fingerprint(os.path.join(path, name), quick=quick) for name in names}
            digest.update(os.fsencode("".join(f"{name}\0{inner[name]}" for name in names)))
            if any(each.startswith(_UNREAD) for each in inner.values()):
                return f"{_UNREAD} {digest.hexdigest()}"
        else:
            return ""
    except PermissionError:
        return f"unreadable since {os.lstat(path).st_ctime_ns}"
    return digest.hexdigest()
