"""The slug for what a person typed after a skill's name."""

import hashlib
import os
import re

from planfile.workspace.loading import load
from planfile.workspace.workspace import Workspace

_MAX_LENGTH = 40
_MAX_SEARCHED = 300
_PULL_REQUEST = re.compile(r"(?:^|/(?:pull|merge_requests)/|#|\bPR ?)(\d+)\b", re.IGNORECASE)
_URL = re.compile(r"https?://\S*?([^/\s]+/[^/\s]+)/?(?!\S)")  # Its last two parts say most.


def slug_for(space: Workspace, text: str, template: str) -> str:
    """An open plan's slug names that plan. A closed plan keeps its slug; the next gets a number."""
    is_slug = re.fullmatch(r"\w[\w.-]*", text) and _status(space, text)
    slug = stem = text if is_slug else _slugify(text, template)
    number = 1
    while _status(space, slug) not in (None, "open"):
        number += 1
        slug = f"{stem}-{number}"
    return slug


def _status(space: Workspace, slug: str) -> str | None:
    path = space.plans.path_for(slug)
    if not os.path.isfile(space.absolute(path)):
        return None
    return load(space, path).plan.status


def _slugify(text: str, template: str) -> str:
    slug = ""
    if template != "implement":
        slug = template
        pull_request = _PULL_REQUEST.search(text, 0, _MAX_SEARCHED)
        if pull_request:
            text = pull_request[1]
    text = _URL.sub(r"\1", text[:_MAX_SEARCHED]) + text[_MAX_SEARCHED:]
    words = re.findall(r"[^\W_]+", text.lower())
    for word in words:
        if slug and len(slug) + len(word) >= _MAX_LENGTH:
            digest = hashlib.sha256(repr(words).encode()).hexdigest()
            return f"{slug}-{digest[:4]}"  # Two requests may differ only in what is cut off.
        slug = f"{slug}-{word[:_MAX_LENGTH]}".lstrip("-")
    return slug or "task"
