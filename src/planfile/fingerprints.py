"""A file's fingerprint: the id that git would give its bytes."""

import hashlib
import os


def fingerprint_bytes(content: bytes | None, algorithm: str = "sha1") -> str:
    """The fingerprint of no file is the empty string."""
    if content is None:
        return ""
    blob = b"blob %d\0%s" % (len(content), content)
    return hashlib.new(algorithm, blob, usedforsecurity=False).hexdigest()


def fingerprint(path: str, algorithm: str = "sha1") -> str:
    """As `fingerprint_bytes`, for a file, a link or a submodule's folder."""
    digest = hashlib.new(algorithm, usedforsecurity=False)
    try:
        if os.path.islink(path):
            return fingerprint_bytes(os.fsencode(os.readlink(path)), algorithm)
        if os.path.isfile(path):
            digest.update(b"blob %d\0" % os.path.getsize(path))
            with open(path, "rb") as file:
                hashlib.file_digest(file, lambda: digest)
        elif os.path.isdir(path):
            for name in sorted(set(os.listdir(path)) - {".git"}):
                digest.update(os.fsencode(f"{name}\0{fingerprint(os.path.join(path, name))}"))
        else:
            return ""
    except PermissionError:
        return f"unreadable since {os.lstat(path).st_ctime_ns}"
    return digest.hexdigest()
