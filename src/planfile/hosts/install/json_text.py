"""Changing a JSON text by splicing, so that its layout and comments stay."""

import json
import re
from itertools import zip_longest
from typing import Any, NamedTuple

from planfile.hosts.lookup import STRING_OR_COMMENT, without_comments

_SEPARATORS = re.compile(r"[\s,:\ufeff]*")
_SPACE = " \t\r\n"  # Other white space can only be part of a comment.
_ABSENT = object()


def spliced(text: str, data: dict[str, Any]) -> str:
    """A valid text, changed as little as it takes to hold `data`."""
    source = _Source(text)
    if not source.plain.strip("\ufeff \t\r\n"):
        line_end = source.newline if text.strip() and not text.endswith("\n") else ""
        return text + line_end + source.render(data, 0) + source.newline
    start = source.skip(0)
    old, end = source.value_at(start)
    return text[:start] + source.change(start, end, old, data, 0) + text[end:]


class _Member(NamedTuple):
    """An object's key and value, or a list's item, with the text around it up to the commas."""

    before: str
    key: str  # As it is written, with its colon.
    start: int
    end: int
    after: str


class _Source:
    def __init__(self, text: str) -> None:
        self.text = text
        self.plain = without_comments(text)
        self.newline = "\r\n" if "\r\n" in text else "\n"
        indent = re.search(r'(?m)^[ \t]++(?=")', self.plain)  # That of the first key.
        self.indent = text[indent.start() : indent.end()] if indent else "  "
        if self.indent.strip():  # A comment stands in it.
            self.indent = "  "

    def skip(self, position: int) -> int:
        found = _SEPARATORS.match(self.plain, position)
        return found.end() if found else position

    def value_at(self, position: int) -> tuple[Any, int]:
        return json.JSONDecoder().raw_decode(self.plain, position)

    def line(self, depth: int) -> str:
        return self.newline + self.indent * depth

    def render(self, value: object, depth: int) -> str:
        text = json.dumps(value, indent=self.indent, ensure_ascii=False)
        return text.replace("\n", self.line(depth))

    def change(self, start: int, end: int, old: Any, new: Any, depth: int) -> str:
        """The text for `new`, in place of the value `old`."""
        if old == new:
            return self.text[start:end]
        if type(old) is not type(new) or not isinstance(old, dict | list):
            return self.render(new, depth)
        members, tail = self._members(start, end)
        steps = _align(old, new)
        left = sum(value is not _ABSENT for _, _, value in steps)
        line = self.line(depth + 1)
        pieces = []
        comments = ""  # Those that wait for the next piece.
        for key, before, after in steps:
            if before is _ABSENT:
                if not members:  # The comments at the end stay with the line that they are on.
                    comments = _join(comments, tail.rstrip(_SPACE), line)
                    tail = tail[len(tail.rstrip(_SPACE)) :]
                label = "" if key is None else f"{self.render(key, 0)}: "
                piece = line + label + self.render(after, depth + 1)
            elif after is _ABSENT:
                comments = _join(comments, self._comments(members.pop(), line), line)
                continue
            else:
                member = members.pop()
                value = self.change(member.start, member.end, before, after, depth + 1)
                piece = member.before + member.key + value + member.after
            left -= 1
            pieces.append(_join(comments, piece, line) + ("," if left else ""))
            comments = ""
        closing = tail + self.text[end - 1]
        if not old and not tail:
            closing = self.line(depth) + closing
        return self.text[start] + "".join(pieces) + _join(comments, closing, self.line(depth))

    def _members(self, start: int, end: int) -> tuple[list[_Member], str]:
        """A container's members, the last one first, and what stands before its closing bracket."""
        text = self.text
        members = []
        position = start + 1
        while (first := self.skip(position)) < end - 1:
            value = self.skip(self.value_at(first)[1]) if text[start] == "{" else first
            last = self.value_at(value)[1]
            comma = self.plain.find(",", last, self.skip(last))
            after = text[last:comma] if comma > 0 else ""
            members.append(_Member(text[position:first], text[first:value], value, last, after))
            position = comma + 1 if comma > 0 else last
        return members[::-1], text[position : end - 1]

    def _comments(self, member: _Member, line: str) -> str:
        """What is left of a member that goes."""
        rest = member.key + self.text[member.start : member.end] + member.after
        inside = filter(None, re.findall(STRING_OR_COMMENT, rest))
        return member.before.rstrip(_SPACE) + "".join(line + comment for comment in inside)


def _join(comments: str, text: str, line: str) -> str:
    """A comment may run to the end of its line, so no JSON may follow it there."""
    is_clear = not comments or not text or text.lstrip(" \t").startswith(("\r", "\n"))
    return comments + text if is_clear else comments + line + text.lstrip(" \t")


def _align(old: Any, new: Any) -> list[tuple[str | None, Any, Any]]:
    """Each member's key, its old value and its new one. The old members keep their order."""
    if isinstance(old, dict):
        return [(key, old.get(key, _ABSENT), new.get(key, _ABSENT)) for key in old | new]
    same = 0  # How many items at the end.
    while same < min(len(old), len(new)) and old[-1 - same] == new[-1 - same]:
        same += 1
    heads = zip_longest(old[: len(old) - same], new[: len(new) - same], fillvalue=_ABSENT)
    ends = ((item, item) for item in old[len(old) - same :])
    return [(None, before, after) for before, after in (*heads, *ends)]
