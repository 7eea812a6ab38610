"""Unified diffs, in the form that `git apply` reads."""

from collections.abc import Iterator
from io import BytesIO

from planfile.base.text import to_text
from planfile.edits.hunks import Hunk, hunks_between

_CONTEXT = 3  # Lines.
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
    old_lines, new_lines = BytesIO(old or b"").readlines(), BytesIO(new or b"").readlines()
    groups = _grouped(hunks_between(old_lines, new_lines))
    if groups:
        lines.append(f"--- {_label(old_name, old)}\n+++ {_label(new_name, new)}\n")
    for group in groups:
        lines += _section(group, old_lines, new_lines)
    return "".join(lines)


def _grouped(hunks: list[Hunk]) -> list[list[Hunk]]:
    """Hunks share a section if their context lines would meet."""
    groups: list[list[Hunk]] = []
    for hunk in hunks:
        if groups and hunk.start - groups[-1][-1].end <= 2 * _CONTEXT:
            groups[-1].append(hunk)
        else:
            groups.append([hunk])
    return groups


def _section(hunks: list[Hunk], old: list[bytes], new: list[bytes]) -> Iterator[str]:
    first, last = hunks[0], hunks[-1]
    above, below = min(_CONTEXT, first.start), min(_CONTEXT, len(old) - last.end)
    old_range = _range(first.start - above, last.end + below)
    new_range = _range(first.new_start - above, last.new_end + below)
    yield f"@@ -{old_range} +{new_range} @@\n"
    done = first.start - above
    for hunk in hunks:
        yield from _marked(" ", old[done : hunk.start])
        yield from _marked("-", old[hunk.start : hunk.end])
        yield from _marked("+", new[hunk.new_start : hunk.new_end])
        done = hunk.end
    yield from _marked(" ", old[done : done + below])


def _range(start: int, end: int) -> str:
    if start == end:
        return f"{start},0"
    return str(end) if end == start + 1 else f"{start + 1},{end - start}"


def _marked(mark: str, lines: list[bytes]) -> Iterator[str]:
    for line in lines:
        yield mark + to_text(line)
        if not line.endswith(b"\n"):
            yield "\n\\ No newline at end of file\n"


def _label(name: str, content: bytes | None) -> str:
    if content is None:
        return "/dev/null"
    if " " in name:
        return f"{name}\t"  # How git tells where a name with spaces ends.
    return name


def _quoted(name: str) -> str:
    escaped = name.translate(_ESCAPES)
    return name if escaped == name else f'"{escaped}"'
