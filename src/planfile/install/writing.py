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
    differing = []
    for path, text in texts.items():
        wanted = None if text is None else text.encode()
        if read_bytes(str(root / path)) != wanted:
            differing.append(path)
    return differing


def require_inside(root: Path, changed: list[str]) -> None:
    """Not even the user's own link is written through: it may lead to their home's settings."""
    for path in changed:
        reason = paths.why_unsafe(str(root), path)
        if reason:
            hint = "Replace the symbolic link with a real file or folder. Nothing was changed."
            raise PlanfileError("unwritable", f"{path} {reason}", hint)


def write(root: Path, texts: Texts) -> list[str]:
    """Write or delete the outdated files, provided that all are safe, and return their paths."""
    changed = outdated(root, texts)
    require_inside(root, changed)
    return _write(root, texts, changed)


def write_in_home(texts: Texts) -> list[str]:
    """As `write`, for absolute paths. Links are followed: many keep their settings elsewhere."""
    home = Path(os.path.expanduser("~"))
    return _write(home, texts, outdated(home, texts))


def _write(root: Path, texts: Texts, changed: list[str]) -> list[str]:
    for path in changed:
        text = texts[path]
        if text is None:
            _delete(root, path)
        else:
            write_text(str(root / path), text)
    return sorted(changed)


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
