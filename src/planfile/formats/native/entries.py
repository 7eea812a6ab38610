"""Reading a bullet as a risk or a finding, however it is written."""

import re
from collections.abc import Iterator

from planfile.formats.markup import clean_path, could_be_path, hide_code
from planfile.formats.model import Finding, Risk
from planfile.formats.native.document import Document
from planfile.formats.native.outline import Item
from planfile.formats.rules import Rule

_RISK_LABEL = re.compile(r"^[*_]*+risk[*_]*:[*_]*\s*", re.I)
_MITIGATION_LABEL = re.compile(r"\bmitigations?[*_]*:[*_]*", re.I)
_RISK_SEPARATOR = re.compile(r":(?=\**(?:\s|$))|\s(?:--?|–|->|=>)\s|—|→")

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


def read_risks(document: Document, bullets: list[Item]) -> Iterator[Risk]:
    for bullet in bullets:
        risk, mitigation = split_risk(bullet.text, bullet.nested)
        if not mitigation:
            hint = "Add a colon and what prevents it: `- risk: mitigation`."
            document.report(Rule.NO_MITIGATION, bullet, "this risk has no mitigation", hint)
        yield Risk(risk=risk, mitigation=mitigation, ticked=bullet.ticked, at=bullet.at)


def split_risk(text: str, nested: list[str]) -> tuple[str, str]:
    """A risk and its mitigation, which follows a label or a separator, or is nested under it."""
    risk, mitigation = _RISK_LABEL.sub("", text), ""
    hidden = hide_code(risk)
    separator = _MITIGATION_LABEL.search(hidden)
    if not separator and not nested:
        separator = _RISK_SEPARATOR.search(hidden)
    if separator:
        risk, mitigation = risk[: separator.start()], risk[separator.end() :]
    if risk.startswith("**"):  # **risk:** mitigation
        mitigation = mitigation.removeprefix("**")
    if risk.rstrip().endswith("("):  # risk (mitigation: ...)
        mitigation = mitigation.rstrip(" .").removesuffix(")")
    further = [_MITIGATION_LABEL.sub("", line).strip(" *") for line in nested]
    return risk.strip(" *:;—–-("), "; ".join(filter(None, [mitigation.strip(), *further]))


def read_findings(document: Document, bullets: list[Item]) -> Iterator[Finding]:
    for bullet in bullets:
        finding = split_finding(bullet.whole_text)
        if finding:
            yield finding.model_copy(update={"ticked": bullet.ticked, "at": bullet.at})
        elif not bullet.text.startswith("<"):
            message = "this is not `path:line: severity: text`"
            hint = (
                "Write it like `- src/cart.py:12: major: the total can be negative`. "
                "The line, or the path and the line, may be left out."
            )
            document.report(Rule.MALFORMED_FINDING, bullet, message, hint)


def split_finding(text: str) -> Finding | None:
    """A remark on the whole change, on a file or on a line, whichever fits first."""
    found = _ON_THE_WHOLE.match(text)
    if found and _USUAL_SEVERITY.fullmatch(found["severity"]):  # Any other word could be a path.
        return _finding(found, "")
    found = _ON_A_FILE.match(text)
    if found and not text.startswith("<"):
        if found["path"].strip("*_ ").lower() in _WORDS_FOR_NO_PATH:
            return _finding(found, "")
        path = clean_path(found["path"].strip("`*"))
        if " " not in path or could_be_path(path) or "`" in found["path"]:
            return _finding(found, path)
    found = _AFTER_PATH.search(text)
    if found and (path := clean_path(text[: found.start()].strip("`*"))):
        return _finding(found, path, int(found["line"]))
    return None


def _finding(found: re.Match[str], path: str, line: int | None = None) -> Finding:
    severity = found["severity"].strip().lower()
    return Finding(path=path, line=line, severity=severity, text=found["text"])
