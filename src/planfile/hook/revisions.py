"""What has changed in a plan since the version that was turned down, or approved before."""

import re
from collections.abc import Iterator
from difflib import unified_diff

from planfile.base.text import excerpt, listing, one_line
from planfile.formats.markup import as_code
from planfile.formats.model import Plan
from planfile.formats.progress import without_progress
from planfile.formats.protocol import PlanFile

_MOST_ENTRIES, _MOST_LINES, _LONGEST_LINE = 5, 10, 160
_BULLET = re.compile(r"^\s*[-*+] ")


def revision(before: PlanFile, now: PlanFile) -> list[str]:
    """Files and criteria first, then the lines of the prose, cut to fit."""
    lines = list(_entries(before.plan, now.plan))
    told = [each.text for plan in (before.plan, now.plan) for each in plan.criteria]
    paths = {change.path for change in before.plan.changes} ^ {c.path for c in now.plan.changes}
    old, new = (without_progress(file.full_text()) for file in (before, now))
    changed = [line for line in list(unified_diff(old, new, n=0))[2:] if line[0] in "+-"]
    prose = [line for line in changed if line[1:].strip() and not _is_told(line[1:], told, paths)]
    lines += [f"{line[0]} {_BULLET.sub('', line[1:]).strip()}" for line in prose[:_MOST_LINES]]
    if len(prose) > _MOST_LINES:
        lines.append(f"and {len(prose) - _MOST_LINES:,} more lines")
    return [excerpt(one_line(line), _LONGEST_LINE) for line in lines]


def _entries(before: Plan, now: Plan) -> Iterator[str]:
    for label, old, new in (("dropped", before, now), ("added", now, before)):
        kept = {(change.path, change.action) for change in new.changes}
        files = [
            as_code(each.path) + ("" if each.action == "modify" else f" ({each.action})")
            for each in old.changes
            if (each.path, each.action) not in kept
        ]
        if files:
            yield f"files {label}: {listing(list(dict.fromkeys(files)), _MOST_ENTRIES)}"
    for label, old, new in (("dropped", before, now), ("added", now, before)):
        meanings = {criterion.meaning for criterion in new.criteria}
        texts = [each.text for each in old.criteria if each.meaning not in meanings]
        yield from (f"criterion {label}: {text}" for text in texts[:_MOST_ENTRIES])
        if texts[_MOST_ENTRIES:]:
            yield f"and {len(texts) - _MOST_ENTRIES:,} more criteria {label}"


def _is_told(line: str, criteria: list[str], paths: set[str]) -> bool:
    """Whether a line is no more than a criterion, or the entry of a file, that is named above."""
    item = line.strip().lstrip("-*+0123456789. ")
    is_entry = item.removesuffix(" (new)").strip("`") in paths
    return is_entry or (bool(item) and any(text.endswith(item) for text in criteria))
