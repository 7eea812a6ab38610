"""The slug for what a person typed after a skill's name."""

from __future__ import annotations

import hashlib
import os
import re

from planfile.workspace.loading import load
from planfile.workspace.workspace import Workspace

_LONGEST, _SEARCHED = 40, 300
_PULL_REQUEST = re.compile(r"(?:^|/(?:pull|merge_requests)/|#|\bPR ?)(\d+)\b", re.I)
_URL = re.compile(r"https?://\S*?([^/\s]+/[^/\s]+)/?(?!\S)")  # Its last two parts say most.


def slug_for(space: Workspace, given: str, template: str) -> str:
    """An open plan's own slug names that plan. A closed plan keeps its slug, and the new one gets a number."""

    def status(slug: str) -> str | None:
        path = space.path_for(slug)
        return load(space, path).plan.status if os.path.isfile(space.absolute(path)) else None

    slug = stem = (
        given if re.fullmatch(r"\w[\w.-]*", given) and status(given) else _derived(given, template)
    )
    number = 1
    while status(slug) not in (None, "open"):
        number += 1
        slug = f"{stem}-{number}"
    return slug


def _derived(given: str, template: str) -> str:
    slug = "" if template == "implement" else template
    if slug and (number := _PULL_REQUEST.search(given, 0, _SEARCHED)):
        given = number[1]
    words = re.findall(r"[^\W_]+", (_URL.sub(r"\1", given[:_SEARCHED]) + given[_SEARCHED:]).lower())
    for word in words:
        if slug and len(slug) + len(word) >= _LONGEST:
            return f"{slug}-{hashlib.sha256(repr(words).encode()).hexdigest()[:4]}"  # The rest may be what differs.
        slug = f"{slug}-{word[:_LONGEST]}".lstrip("-")
    return slug or "task"
