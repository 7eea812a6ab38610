"""Unified diffs, in the form that `git apply` reads."""

from __future__ import annotations

import re
from difflib import unified_diff
from itertools import islice

_ESCAPES = {"\t": r"\t", "\n": r"\n", "\r": r"\r", '"': r"\"", "\\": "\\\\"}


def diff(path: str, before: bytes | None, after: bytes | None, moved_to: str | None = None) -> str:
    """None stands for no file. Bytes that are not UTF-8 come out as lone surrogates."""
    if before == after and not moved_to:
        return ""
    old, new = _quoted(f"a/{path}"), _quoted(f"b/{moved_to or path}")
    out = [f"diff --git {old} {new}\n"]
    if moved_to:
        out.append(f"rename from {_quoted(path)}\nrename to {_quoted(moved_to)}\n")
    if before is None or after is None:
        out.append(f"{'new' if before is None else 'deleted'} file mode 100644\n")
    hunks = list(islice(unified_diff(_lines(before), _lines(after)), 2, None))
    if hunks:
        for mark, name, content in (("---", old, before), ("+++", new, after)):
            tab = "\t" if " " in name else ""  # How git tells where a name with spaces ends.
            out.append(f"{mark} /dev/null\n" if content is None else f"{mark} {name}{tab}\n")
    out += [
        line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n" for line in hunks
    ]
    return "".join(out)


def _lines(content: bytes | None) -> list[str]:
    return re.findall(r"[^\n]*\n|[^\n]+", (content or b"").decode(errors="surrogateescape"))


def _quoted(name: str) -> str:
    escaped = "".join(_ESCAPES.get(char, char) for char in name)
    return name if escaped == name else f'"{escaped}"'
