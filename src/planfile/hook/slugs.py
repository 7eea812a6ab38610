"""The slug for what a person typed after a skill's name.

A slug is the request's words. Where those leave something out, a digest follows, because `--act`
approves whichever plan has the slug.
"""

import hashlib
import os
import re
import unicodedata

from planfile.commands.new import is_slug
from planfile.workspace.loading import load
from planfile.workspace.workspace import Workspace

_MAX_LENGTH = 40
_MAX_BYTES = 120
_MAX_SEARCHED = 300
_PULL_REQUEST = re.compile(r"(?:^|/(?:pull|merge_requests)/|#|\bpr ?)(\d+)\b")
_ONLY_A_PULL_REQUEST = re.compile(
    r"(?:pr ?)?(?:#|[\w.-]+/[\w.-]+#)?\d+|\S*/(?:pull|merge_requests)/\d+(?:[/?#]\S*)?"
)
_URL = re.compile(r"https?://\S*?([^/\s]+/[^/\s]+)/?(?!\S)")  # Its last two parts say most.
_CLOSING_PUNCTUATION = ".,;:!?…。।॥؟\uff01\uff1f"
_WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|(?:com|lpt)\d")  # Git cannot check these out there.


def slug_for(space: Workspace, text: str, template: str) -> str:
    """An open plan's slug names that plan. A closed plan keeps its slug; the next gets a number."""
    names_plan = is_slug(text) and _status(space, text)
    slug = stem = text if names_plan else slugify(text, template)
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


def slugify(text: str, template: str = "implement") -> str:
    """The slug for a request, whether or not a plan has it already."""
    request = _normalized(text)
    prefix = "" if template == "implement" else template
    pull_request = _PULL_REQUEST.search(request, 0, _MAX_SEARCHED) if prefix else None
    if pull_request:
        words = [pull_request[1]]
        is_plain = len(request) <= _MAX_SEARCHED and bool(_ONLY_A_PULL_REQUEST.fullmatch(request))
    else:
        words = _words(_URL.sub(r"\1", request[:_MAX_SEARCHED]) + request[_MAX_SEARCHED:])
        is_plain = " ".join(words) == request.replace("-", " ")

    slug, is_whole = _joined(prefix, words)
    slug = slug or "task"
    if not is_plain or _WINDOWS_DEVICE.fullmatch(slug):
        return f"{slug}-{_digest(request)[:8]}"
    if not is_whole:
        return f"{slug}-{_digest(repr(words))[:4]}"
    return slug


def _normalized(text: str) -> str:
    """Without the differences that do not count: case, spacing, closing punctuation, NFD."""
    text = " ".join(unicodedata.normalize("NFC", text.lower()).split())
    unclosed = text.rstrip(_CLOSING_PUNCTUATION)
    stands_alone = unclosed[-1:] in ("", " ")  # Then it is the subject, as in `support ??`.
    return text if stands_alone else unclosed


def _words(text: str) -> list[str]:
    """Runs of letters and digits, with the marks on them, such as vowel signs."""
    kept = [" "]
    for char in text:
        is_mark = unicodedata.category(char) in ("Mn", "Mc") and kept[-1] != " "
        kept.append(char if char.isalnum() or is_mark else " ")
    return "".join(kept).split()


def _joined(prefix: str, words: list[str]) -> tuple[str, bool]:
    """As many of the words as fit, and whether that is all of them."""
    slug = prefix
    is_whole = True
    for word in words:
        if slug and len(slug) + len(word) >= _MAX_LENGTH:
            is_whole = False
            break
        slug = f"{slug}-{word}".lstrip("-")
    cut = slug[:_MAX_LENGTH].encode()[:_MAX_BYTES].decode(errors="ignore").rstrip("-")
    return cut, is_whole and cut == slug


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()
