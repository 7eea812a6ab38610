"""The one way to change a plan's header.

Only values are replaced, and only whole lines are added. The result is then read again, and refused
unless it has the new values and all else that it had.
"""

import json
import re
from collections.abc import Iterator, Mapping

from planfile.base.errors import Refusal
from planfile.formats.header import CHOICES, KEYS, WRAPPING, Entry, Header, parse_value
from planfile.formats.source import Splice

# Header keys to set. A value of None removes its key.
Keys = Mapping[str, str | None]

# TOML, JSON, a `---toml` and a script, each of which counts only at the very top.
_OTHER_OPENING = re.compile(r"""(?:\+\+\+|;;;|[{\[])\s*$|\{\s*["}]|\[\s*["{]|---\s*[^-\s]|#!""")
_NESTED = (" ", "\t", "- ")  # How a line of YAML starts that belongs to the key above it.
_NOT_KEYS = "its front matter is not one `key: value` per line"


def set_keys(text: str, keys: Keys, *, bare: bool = True, slug: str | None = None) -> str:
    """`text` after `edit_header`. With `bare` off, the keys are front matter."""
    header = Header(text, bare=bare)
    return header.source.splice(edit_header(header, keys, slug))


def edit_header(header: Header, keys: Keys, slug: str | None = None) -> list[Splice]:
    """The splices that set these keys, and the title's slug. What is unsafe is refused."""
    changes = {key: value for key, value in keys.items() if not _has(header, key, value)}
    if changes and header.front and header.front.start == header.front.end:
        raise _refusal("its first `---` line opens front matter that is not closed")
    splices = [*_title(header, slug), *_keys(header, changes)]
    if splices:
        _require_same_reading(header, splices, changes)
    return splices


def _has(header: Header, key: str, value: str | None) -> bool:
    entry = header.get(key)
    if entry is None or value is None:
        return entry is None and value is None
    if not entry.in_yaml:
        value = value.strip(WRAPPING)
    return (parse_value(key, entry.value) or entry.value) == (parse_value(key, value) or value)


def _title(header: Header, slug: str | None) -> Iterator[Splice]:
    if slug is None or slug == header.slug:
        return
    title, index = f"# plan: {slug}", header.title_index
    if index is None:
        top = header.below_front_matter
        yield Splice(top, top, [title] if header.entries else [title, ""])
    elif header.slug:
        label, _, rest = header.lines[index].partition(":")
        yield Splice(index, index + 1, [f"{label}:{rest.replace(header.slug, slug, 1)}"])
    else:
        comment = "".join(header.lines[index].partition("<!--")[1:])
        yield Splice(index, index + 1, [f"{title} {comment}" if comment else title])


def _keys(header: Header, changes: Keys) -> Iterator[Splice]:
    added = {}
    for key, value in changes.items():
        unset = (each for each in header.by_line.values() if each.key == key)
        entry = header.get(key) or next(unset, None)
        if entry:
            yield _replacement(header, entry, value)
        elif value is not None:
            added[key] = value
    if added:
        yield _addition(header, added)


def _addition(header: Header, keys: Mapping[str, str]) -> Splice:
    """Keys go after the last bare key, else into the front matter, else under the title."""
    bare = [entry.line_index for entry in header.bare_entries() if entry.key in KEYS]
    if bare or (header.bare and not header.front):
        above = max(bare, default=header.title_index)
        index = 0 if above is None else above + 1
        return Splice(index, index, [f"{key}: {value}" for key, value in keys.items()])
    lines = [f"{key}: {_as_yaml(key, value)}" for key, value in keys.items()]
    if header.front:
        _require_front_matter(header)
        return Splice(header.front.end, header.front.end, lines)
    if _OTHER_OPENING.match(next(filter(str.strip, header.lines), "")):
        hint = "It was left as it is. Make the change by hand, or give it YAML front matter."
        raise Refusal("bad-front-matter", "it opens with neither Markdown nor YAML", hint)
    return Splice(0, 0, ["---", *lines, "---"])


def _replacement(header: Header, entry: Entry, value: str | None) -> Splice:
    """A key that is removed keeps its line, without a value, if the line has a comment."""
    index = entry.line_index
    line = header.lines[index]
    before, old, after = line[: entry.start], line[entry.start : entry.end], line[entry.end :]
    if entry.in_yaml:
        _require_front_matter(header)
        _require_one_line(header, entry, old)
        value = value and _as_yaml(entry.key, value, old)
    if value is None:
        return Splice(index, index + 1, [before + after] if entry.has_comment else [])
    if not old:
        value = " " * (not before[-1].isspace()) + value + " " * entry.has_comment
    return Splice(index, index + 1, [before + value + after])


def _as_yaml(key: str, value: str, old: str = "") -> str:
    """In the old value's quotes. Without any, a loader could read a commit id as a number."""
    if old.startswith("'") and "'" not in value and value.isprintable():
        return f"'{value}'"
    if key in CHOICES and not old.startswith('"'):
        return value
    return json.dumps(value, ensure_ascii=not value.isprintable())


def _require_one_line(header: Header, entry: Entry, old: str) -> None:
    """Of a value in YAML. Anything longer is the author's own text."""
    if sum(each.in_yaml and each.key == entry.key for each in header.entries) > 1:
        raise _refusal(f"its front matter has `{entry.key}` twice")
    next_line = next((header.lines[i] for i in header.yaml_lines(after=entry.line_index)), "")
    is_their_list = not header.bare and old.startswith(("[", "{"))
    goes_on = old.startswith(("|", ">")) or next_line.startswith(_NESTED)
    if is_their_list or goes_on or "<!--" in old:
        raise _refusal(f"its own `{entry.key}` is not a single word, and would be overwritten")


def _require_front_matter(header: Header) -> None:
    """What stands between two `---` lines may be prose. Invalid YAML is common, and is no bar."""
    if header.front and header.front.error:
        texts = list(header.yaml_lines())
        outermost = [i for i in texts if not header.lines[i].startswith(_NESTED)]
        if not header.by_line.keys() >= {*texts[:1], *outermost}:
            raise _refusal(_NOT_KEYS)


def _require_same_reading(old: Header, splices: list[Splice], changes: Keys) -> None:
    new = Header(old.source.splice(splices), bare=old.bare)
    for key, value in changes.items():
        if not _has(new, key, value):
            raise _refusal(f"`{key}` would not be read as it was set")
    if _other_keys(old, changes) != _other_keys(new, changes):
        raise _refusal(_NOT_KEYS)
    if old.front and not old.front.error and _other_data(old, changes) != _other_data(new, changes):
        raise _refusal(_NOT_KEYS)


def _other_keys(header: Header, changes: Keys) -> list[str]:
    return [header.lines[each.line_index] for each in header.entries if each.key not in changes]


def _other_data(header: Header, changes: Keys) -> dict[str, object] | None:
    """Nested values are not compared: a few aliases can make one that is too large for that."""
    if header.front is None or header.front.error:
        return None
    data = {key: value for key, value in header.front.data.items() if key.lower() not in changes}
    return {key: value if isinstance(value, str) else type(value) for key, value in data.items()}


def _refusal(cause: str) -> Refusal:
    hint = (
        "It was left as it is. Make the change by hand, or start the plan with one `key: value` "
        "per line between two `---` lines."
    )
    return Refusal("bad-front-matter", cause, hint)
