"""YAML front matter, read as plain strings.

A typed load would turn the commit `0123456` into a number and reject month 13 with a traceback.
"""

from functools import lru_cache
from typing import NamedTuple

_MOST_CHARACTERS = 64 * 1024


class FrontMatter(NamedTuple):
    """`start` and `end` index the two `---` lines. They are equal if the closing one is missing."""

    start: int
    end: int
    data: dict[str, object]
    error: str | None = None
    error_line: int = 0


def read_front_matter(lines: list[str]) -> FrontMatter | None:
    start = next((index for index, line in enumerate(lines) if line.strip()), None)
    if start is None or lines[start].rstrip() != "---":
        return None
    below = range(start + 1, len(lines))
    end = next((index for index in below if lines[index].rstrip() in ("---", "...")), start)
    if start == end:
        return FrontMatter(start, end, {}, "it has no closing `---` line", start)
    text = "".join(f"{line}\n" for line in lines[start + 1 : end])
    if len(text) > _MOST_CHARACTERS:
        return FrontMatter(start, end, {}, "it is larger than 64 KiB", start)
    return _load(text, start, end)


@lru_cache(maxsize=2)  # Reading one plan asks several times, and YAML is slow.
def _load(text: str, start: int, end: int) -> FrontMatter:
    import yaml  # Slow to load, and most plans have no front matter.
    from frontmatter.default_handlers import YAMLHandler

    try:
        data = YAMLHandler().load(text, Loader=yaml.BaseLoader) or {}
    except yaml.MarkedYAMLError as error:
        line = start + 1 + (error.problem_mark.line if error.problem_mark else 0)
        return FrontMatter(start, end, {}, "it is not valid YAML", min(line, end - 1))
    except (yaml.YAMLError, RecursionError, ValueError, OverflowError):
        return FrontMatter(start, end, {}, "it is not valid YAML", start)
    if not isinstance(data, dict):
        return FrontMatter(start, end, {}, "it does not consist of `key: value` lines", start + 1)
    return FrontMatter(start, end, data)
