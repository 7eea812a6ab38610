"""Reading one bullet: a change, a risk, a validator or a finding, however it is dressed."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

BULLET = re.compile(r"\s*+(?:[-*+•◦▪–]|\d{1,9}[.)])\s+")
CHECKBOX = re.compile(r"\[([ xX])\]\s+")
FILE_LISTS = re.compile(r"""(["']?)<(changed|affected)>\1""")
_CODE = re.compile(r"``((?:[^`]|`(?!`))++)``|`([^`]++)`")
_LINK = re.compile(r"\[.{1,300}?\]\((\S+)\)")
_DASH = re.compile(r"\s(?:--?|–|—)\s|—")
_RISK_SEPARATOR = re.compile(r":(?=\**(?:\s|$))|\s(?:--?|–|->|=>)\s|—|→")
_MITIGATION = re.compile(r"\bmitigations?[*_]*:[*_]*", re.I)
_LABEL_END = re.compile(r"[:—–-][* ]*$")
_LINES = re.compile(r"(?::|#L)\d+(?:[-–,:]L?\d+){0,9}$")
_EXTENSION = re.compile(r"\.\w{1,12}$")
_FINDING = re.compile(
    r":\s?L?(\d{1,9})(?:[-–:]\d+)?[`*]*+\s*+[:—–-]\s*+[`*\[]*+([^:`*\]]{1,30})[`*\]]*+:\**\s*(.+)"
)
_VERB = (
    r"add(?:ed)?|created?|deleted?|edit(?:ed)?|modif(?:y|ied)|new|removed?|updated?|changed?|notes?"
)
# What may stand before a path: `(new)`, `[NEW]`, `Create`, an emoji. `New Folder/a.py` is a path.
_TAG = re.compile(
    rf"([(\[](?:{_VERB})(?: file)?[)\]]|(?-i:NEW)|(?!new)(?:{_VERB})|[\u2600-\U0001faff]+(?<!\w)) (?=\S+$)",
    re.I,
)


def is_none(text: str) -> bool:
    """Whether the text says, in place of a list, that there is nothing to list."""
    return text.strip(" .*_()").lower() in (
        "none",
        "n/a",
        "nothing",
        "none known",
        "none identified",
    )


def hide_code(text: str) -> str:
    """`text` with its code spans blotted out, character for character."""
    return _CODE.sub(lambda span: "x" * len(span[0]), text) if "`" in text else text


def code_spans(text: str) -> list[str]:
    return [(span[1] or span[2]).strip() for span in _CODE.finditer(text)]


def undress(text: str) -> str:
    """Text without the backticks, bold or quotes around it."""
    text = text.strip()
    for mark in ("**", "`", "`", '"', "'", "**"):
        if len(text) > 2 * len(mark) and text.startswith(mark) and text.endswith(mark):
            inner = text[len(mark) : -len(mark)]
            if not (mark == "**" and inner.startswith("/")):  # `**/build/**` is a glob.
                text = inner.strip()
    return text


def clean_path(text: str) -> str:
    """A path as git spells it. A folder keeps its closing slash."""
    link = _LINK.fullmatch(text := undress(text))
    text = _LINES.sub("", link[1] if link else text)
    if "\\" in text:
        text = re.sub(r"\\([_*\[\]])", r"\1", text).replace("\\", "/")
    return (
        posixpath.normpath(text) + ("/" if text.endswith("/") and text.strip("/") else "")
        if text
        else ""
    )


def _has_extension(text: str) -> bool:
    return bool(_EXTENSION.search(text[-14:]))


def looks_like_path(text: str) -> bool:
    return _has_extension(text) or ("/" in text and " " not in text) or text.endswith("/")


def is_whole_path(text: str) -> bool:
    """Whether a word is a path, and not the start of one with spaces as in `docs/Terms and Conditions.md`."""
    return " " not in text and (_has_extension(text) or text.endswith(("/", "*")))


def is_file_path(text: str) -> bool:
    """Stricter: `Cart.total` and `and/or` look like paths, but have no folder or no extension."""
    return "/" in text and " " not in text and _has_extension(text)


@lru_cache(maxsize=64)  # Each bullet is read to place the blocks, and again for the plan.
def split_change(text: str) -> tuple[Sequence[str], str]:
    """The paths that a bullet lists, most often one, and its summary. No paths if it is prose."""
    head, summary = _cut(text)
    if re.fullmatch(_VERB, verb := head.strip("*"), re.I):
        head, summary = _cut(summary)
        summary = f"{verb}: {summary}".removesuffix(": ")
    elif tag := _TAG.match(head):
        head, summary = head[tag.end() :], f"{tag[1]}: {summary}".removesuffix(": ")
    if head.lower().startswith(("no change", "do not ", "don't ")):
        return [], summary
    if _LINK.fullmatch(head):
        return [clean_path(head)], summary
    if spans := code_spans(head):
        rest = _CODE.sub("", head)
        if rest.strip(" *,&->→").strip() in ("", "and"):
            return [clean_path(span) for span in spans], summary
        words = _CODE.sub("", head, count=1).replace("**", "").strip()
        return [clean_path(spans[0])], f"{words}: {summary}" if summary else words
    name, bracket, remark = head.rpartition(" (")
    if bracket and remark.endswith(")"):
        head, summary = name, f"({remark} {summary}".strip()
    several = [clean_path(part) for part in re.split(r", (?:and )?| and | -> | → ", head)]
    if all(map(is_whole_path, several)):
        return several, summary
    path = clean_path(head)
    return [path] if path and (" " not in path or looks_like_path(path)) else [], summary


def _ends_path(text: str) -> bool:
    return is_whole_path(text.rpartition(" ")[2]) or text.endswith(("`", ")"))


def _cut(text: str) -> tuple[str, str]:
    """A bullet, cut at the colon or dash that follows its path."""
    hidden = hide_code(text)
    colon = re.search(
        r"(?<!^[A-Za-z]):(?!\d+(?:[-–,]\d+){0,9}(?:\W|$))|(?<=^[A-Za-z]):(?![/\\])", hidden
    )
    cut = _DASH.search(hidden, 0, colon.start() if colon else len(hidden))
    if not cut or (
        colon
        and looks_like_path(text[: colon.start()])
        and not _ends_path(text[: cut.start()].strip())
    ):
        cut = colon
    if not cut:
        return text.strip(), ""
    head, rest = text[: cut.start()].strip(), text[cut.end() :]
    if head.startswith("**") and rest.startswith("**"):  # The colon stands inside the bold.
        head, rest = head[2:], rest[2:]
    return head, rest.strip()


def split_risk(text: str, nested: list[str]) -> tuple[str, str]:
    text = re.sub(r"^[*_]*+risk[*_]*:[*_]*\s*", "", text, flags=re.I)
    hidden = hide_code(text)
    cut = _MITIGATION.search(hidden) or (None if nested else _RISK_SEPARATOR.search(hidden))
    risk, mitigation = (text[: cut.start()], text[cut.end() :]) if cut else (text, "")
    if risk.startswith("**") and mitigation.startswith("**"):
        mitigation = mitigation[2:]
    if risk.rstrip().endswith("("):
        mitigation = mitigation.rstrip(" .").removesuffix(")")
    mitigations = [mitigation.strip(), *(_MITIGATION.sub("", line).strip(" *") for line in nested)]
    return risk.strip(" *:;—–-("), "; ".join(filter(None, mitigations))


def split_validator(text: str) -> tuple[str, list[str]]:
    """A validator's name, and whatever in it could be its command. One such thing is right."""
    groups = list(_bracketed(text))
    spans = list(_CODE.finditer(text))
    labelled = [
        span for span in spans if _LABEL_END.search(text, max(span.start() - 6, 0), span.start())
    ]
    if labelled and groups and groups[-1][1] <= labelled[0].start():  # tests (fast): `pytest`
        groups = [span.span() for span in spans if span.start() >= groups[-1][1]]
    elif spans and groups and spans[-1].end() <= groups[0][0] and not labelled:
        # `name (command)`, unless the code in the name could be a command too.
        groups = [span.span() for span in spans if " " in span[0]] + groups
    elif spans and (not groups or spans[0].start() < groups[0][0]):
        before, after = text[: spans[0].start()].split(), text[spans[0].end() :].strip(" .")
        in_prose = (
            not labelled and len(before) > 1 and after and " " not in spans[0][0]
        )  # See that `total` is 0
        groups = [] if in_prose else [span.span() for span in spans]
    commands = [text[start:end] for start, end in groups]
    commands = [(command[1:-1] if command[0] == "(" else command).strip() for command in commands]
    commands = [code_spans(c)[0] if _CODE.fullmatch(c) else c for c in commands if c]
    if len(commands) != 1:
        return text, commands
    start, end = groups[0]
    name = f"{undress(text[:start].rstrip(' :—–-')).strip('*:')} {text[end:].strip(' .')}".strip()
    return name or commands[0].split(" ")[0], commands


def _bracketed(text: str) -> Iterator[tuple[int, int]]:
    """The outermost round brackets. Within them, quotes count as they do to a shell."""
    depth = start = 0
    quote, escaped = "", False
    for index, char in enumerate(text):
        if escaped or (char == "\\" and quote != "'"):
            escaped = not escaped
        elif quote:
            quote = "" if char == quote else quote
        elif char == "`" or (depth and char in "'\""):
            quote = char
        elif char == "(":
            start, depth = start if depth else index, depth + 1
        elif char == ")" and depth:
            depth -= 1
            if not depth:
                yield start, index + 1


def quotes_a_file_list(command: str) -> bool:
    """Whether `<changed>` or `<affected>` is part of a longer quoted string, where a second shell
    might take the file names for code."""
    strings = re.findall(r"""\\.|'[^']*+'|"(?:[^"\\]|\\.)*+\"""", command)
    return any(FILE_LISTS.search(string) and not FILE_LISTS.fullmatch(string) for string in strings)


def split_finding(text: str) -> tuple[str, int, str, str] | None:
    found = _FINDING.search(text)
    path = clean_path(text[: found.start()].strip("`*")) if found else ""
    return (path, int(found[1]), found[2].strip().lower(), found[3]) if found and path else None
