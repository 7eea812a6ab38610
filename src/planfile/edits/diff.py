"""Unified diffs, in the form that `git apply` reads."""

import re
from difflib import unified_diff

_ESCAPES = str.maketrans({"\t": r"\t", "\n": r"\n", "\r": r"\r", '"': r"\"", "\\": "\\\\"})


def unified(path: str, old: bytes | None, new: bytes | None, moved_to: str | None = None) -> str:
    """None stands for no file. Bytes that are not UTF-8 come out as lone surrogates."""
    if old == new and not moved_to:
        return ""
    old_name, new_name = _quoted(f"a/{path}"), _quoted(f"b/{moved_to or path}")
    lines = [f"diff --git {old_name} {new_name}\n"]
    if moved_to:
        lines.append(f"rename from {_quoted(path)}\nrename to {_quoted(moved_to)}\n")
    if old is None:
        lines.append("new file mode 100644\n")
    elif new is None:
        lines.append("deleted file mode 100644\n")
    labels = _label(old_name, old), _label(new_name, new)
    for line in unified_diff(_lines(old), _lines(new), *labels):
        lines.append(line)
        if not line.endswith("\n"):
            lines.append("\n\\ No newline at end of file\n")
    return "".join(lines)


def _label(name: str, content: bytes | None) -> str:
    if content is None:
        return "/dev/null"
    if " " in name:
        return f"{name}\t"  # How git tells where a name with spaces ends.
    return name


def _lines(content: bytes | None) -> list[str]:
    """Split at line feeds only, as git does, and keep them."""
    return re.findall(r"[^\n]*\n|[^\n]+", (content or b"").decode(errors="surrogateescape"))


def _quoted(name: str) -> str:
    escaped = name.translate(_ESCAPES)
    return name if escaped == name else f'"{escaped}"'
