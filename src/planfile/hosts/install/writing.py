"""Bringing files to the text that they should have."""

import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from planfile.base import paths
from planfile.base.errors import PlanfileError
from planfile.base.files import read_bytes, write_text

# The text of each file, by its path from the root. None stands for no file.
Texts = Mapping[str, str | None]


def outdated(root: Path, texts: Texts) -> list[str]:
    """The paths of the files that differ from their text."""
    wanted = {path: None if text is None else text.encode() for path, text in texts.items()}
    return [path for path in wanted if read_bytes(str(root / path)) != wanted[path]]


def require_inside(root: Path, texts: Texts) -> None:
    """In a project, not even the user's own link is followed: it may lead to their home."""
    for path in outdated(root, texts):
        reason = paths.why_unsafe(str(root), path)
        if reason:
            hint = "Replace the symbolic link with a real file or folder. Nothing was changed."
            raise PlanfileError("unwritable", f"{path} {reason}", hint)


def write(root: Path, texts: Texts) -> list[str]:
    """Write or delete the outdated files, and return their paths. Links are followed."""
    changed: dict[str, str] = {}  # Of two paths that links lead to one file, the first counts.
    for path in outdated(root, texts):
        changed.setdefault(os.path.realpath(root / path), path)
    for path in changed.values():
        text = texts[path]
        if text is None:
            _delete(root, path)
        else:
            write_text(str(root / path), text)
    return sorted(changed.values())


def _delete(root: Path, path: str) -> None:
    """Delete a file, and the folders below `root` that this leaves empty."""
    try:
        (root / path).resolve().unlink()
    except OSError as error:
        raise PlanfileError("unwritable", f"cannot delete {path}: {error.strerror}") from error
    with suppress(OSError):
        for folder in (root / path).parents:
            if root in folder.parents:
                folder.rmdir()
