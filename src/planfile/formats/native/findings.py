"""Reading a bullet as a finding: `path:line: severity: text`, where the place may be left out."""

import re

from planfile.formats.markup import clean_path, could_be_path
from planfile.formats.model import Finding

NO_PATH = "general"
_WORDS_FOR_NO_PATH = (NO_PATH, "overall", "(general)", "(none)", "none", "n/a", "-", "")
_USUAL_SEVERITY = re.compile(
    r"block(?:er|ing)|critical|major|minor|nit(?:pick)?|high|medium|low|info|note|suggestion"
    r"|question|praise|warning|error|bug|issue|important|optional|p\d|(?:must|should|may).\w+",
    re.I,
)
_AFTER_PATH = re.compile(
    r":\s?L?(?P<line>\d{1,9})(?:[-–:]\d+)?[`*]*+\s*+[:—–-]\s*+"
    r"[`*\[]*+(?P<severity>[^:`*\]]{1,30})[`*\]]*+:\**\s*(?P<text>.+)"
)
_SEVERITY_AND_TEXT = (
    r"[`*\[]*+(?!L\d)(?P<severity>[^\W\d][\w-]{0,29}(?: have| fix)?)[`*\]]*+:\**\s+(?P<text>.+)"
)
_ON_THE_WHOLE = re.compile(_SEVERITY_AND_TEXT)
_ON_A_FILE = re.compile(rf"(?P<path>[^:]{{0,1000}}?)(?::\**|\s[—–-])\s++{_SEVERITY_AND_TEXT}")


def read_finding(bullet: str) -> Finding | None:
    return _on_the_whole(bullet) or _on_a_file(bullet) or _on_a_line(bullet)


def _on_the_whole(bullet: str) -> Finding | None:
    """Only a usual severity can stand first, since any other word could be a path."""
    found = _ON_THE_WHOLE.match(bullet)
    if not found or not _USUAL_SEVERITY.fullmatch(found["severity"]):
        return None
    return _finding(found, "", None)


def _on_a_file(bullet: str) -> Finding | None:
    found = _ON_A_FILE.match(bullet)
    if not found or bullet.startswith("<"):
        return None
    if found["path"].strip("*_ ").lower() in _WORDS_FOR_NO_PATH:
        return _finding(found, "", None)
    path = clean_path(found["path"].strip("`*"))
    if " " in path and not could_be_path(path) and "`" not in found["path"]:
        return None
    return _finding(found, path, None)


def _on_a_line(bullet: str) -> Finding | None:
    found = _AFTER_PATH.search(bullet)
    if not found:
        return None
    path = clean_path(bullet[: found.start()].strip("`*"))
    return _finding(found, path, int(found["line"])) if path else None


def _finding(found: re.Match[str], path: str, line: int | None) -> Finding:
    severity = found["severity"].strip().lower()
    return Finding(path=path, line=line, severity=severity, text=found["text"])
