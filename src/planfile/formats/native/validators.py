"""Reading a bullet as a validator or a manual check, however it is written."""

import re
from collections.abc import Iterator

from planfile.base.text import excerpt
from planfile.formats.markup import CODE_SPAN, code_spans, strip_markup
from planfile.formats.model import ManualCheck, Validator
from planfile.formats.native.document import Document
from planfile.formats.native.outline import Item
from planfile.formats.native.prose import (
    is_manual_heading,
    is_prose,
    is_sentence_around,
    manual_text,
)
from planfile.formats.native.sections import VALIDATORS
from planfile.formats.rules import Rule

FILE_LISTS = re.compile(r"""(["']?)<(?P<list>changed|affected)(?::(?P<glob>[^<>\s]+))?>\1""")
_LIKE_A_FILE_LIST = re.compile(r"<(?:changed|affected)(?::[^<>]*| files?)>")
# Quotes, and what would match no file: `*.py,*.pyi`, `*.py|*.js`, `!*.md`, `.py`.
_NO_GLOB = re.compile(r"""["'|]|:!|,(?![^{]*\})|:\.(?!env>)\w{1,4}>""")
_SHELL_STRING = re.compile(r"""\\.|'[^']*+'|"(?:[^"\\]|\\.)*+\"""")
_LABEL_END = re.compile(r"[:—–-][* ]*$")


def read_checks(document: Document, bullets: list[Item]) -> Iterator[Validator | ManualCheck]:
    under_manual_heading = {
        bullet.index
        for section in document.named(VALIDATORS)
        for heading in section.headings
        if is_manual_heading(heading.title)
        for bullet in heading.bullets
    }
    for bullet in bullets:
        text = manual_text(bullet.whole_text)
        if manual_text(bullet.text) == "":  # A label, with the check nested under it.
            text = "; ".join(bullet.nested)
        elif text is None and bullet.index in under_manual_heading:
            text = bullet.whole_text
        if text:
            yield ManualCheck(text=text, ticked=bullet.ticked, at=bullet.at)
        else:
            yield _validator(document, bullet)


def _validator(document: Document, bullet: Item) -> Validator:
    name, commands = split_validator(bullet.whole_text)
    if len(commands) != 1:
        message = f"this validator has {'more than one' if commands else 'no'} command"
        hint = (
            "Write `- name (command)`, with one pair of brackets and no prose in them, "
            "or `- manual: text` for a check by a person."
        )
        document.report(Rule.NO_COMMAND, bullet, message, hint)
        commands = [""]
    _check_file_lists(document, bullet.index, commands[0])
    return Validator(name=name, command=commands[0], ticked=bullet.ticked, at=bullet.at)


def _check_file_lists(document: Document, index: int, command: str) -> None:
    """The shell would take a malformed list for redirections, and might run a quoted one."""
    meant = _LIKE_A_FILE_LIST.findall(command)
    malformed = [text for text in meant if not FILE_LISTS.fullmatch(text) or _NO_GLOB.search(text)]
    strings = [text for text in _SHELL_STRING.findall(command) if not FILE_LISTS.fullmatch(text)]
    if malformed:
        message = f"`{excerpt(malformed[0])}` is not a file list"
        hint = "Write `<changed>`, `<changed:*.py>` or `<changed:*.{js,ts}>`, with no spaces."
        document.report(Rule.MALFORMED_FILE_LIST, index, message, hint, at=malformed[0])
    elif len({match["glob"] for match in FILE_LISTS.finditer(command)}) > 1:
        message = "these file lists have different globs, so one empty list skips the validator"
        hint = "Give each glob a validator of its own."
        document.report(Rule.MALFORMED_FILE_LIST, index, message, hint, at="<")
    elif any(map(FILE_LISTS.search, strings)):
        message = "a file list is inside quotes"
        hint = "Move it out of the quotes. planfile passes each name as one argument."
        document.report(Rule.QUOTED_FILE_LIST, index, message, hint, at="<")


def split_validator(text: str) -> tuple[str, list[str]]:
    """A validator's name, and each thing in it that could be its command. There should be one."""
    candidates = _command_candidates(text)
    commands = []
    for candidate in candidates:
        command = text[candidate]
        if command.startswith("("):
            command = command[1:-1].strip()
        if CODE_SPAN.fullmatch(command):
            commands += code_spans(command)
        elif command:
            commands.append(command)
    if len(commands) != 1:
        return text, commands
    if _is_in_prose(text, candidates[0]):
        return text, []
    before = strip_markup(text[: candidates[0].start].rstrip(" :—–-")).strip("*:")
    after = text[candidates[0].stop :].strip(" .")
    return f"{before} {after}".strip() or commands[0].split(" ")[0], commands


def _is_in_prose(text: str, candidate: slice) -> bool:
    if text[candidate].startswith("("):
        inside = text[candidate][1:-1].strip()
        return not CODE_SPAN.fullmatch(inside) and is_prose(inside)
    return is_sentence_around(text[: candidate.start], text[candidate.stop :])


def _command_candidates(text: str) -> list[slice]:
    """A command is in brackets or in code. The first of these rules that applies says which.

    1. Code after a label wins over the brackets before it:    tests (fast): `make test`
    2. Brackets win over the code in or after them:            tests (`make test`)
    3. Brackets win over unlabelled words of code before them: check `src/` (make test)
       Code of several words could be the command too:         `make test` (slow)
    4. One unlabelled word of code in a sentence is a mention: see that `total` is 0
    5. Any other code is a command:                            all: `make test` (slow)
    """
    brackets = _outermost_brackets(text)
    code = [slice(*span.span()) for span in CODE_SPAN.finditer(text)]
    if not code:
        return brackets
    labelled = [span for span in code if _LABEL_END.search(text, span.start - 6, span.start)]
    if brackets and labelled and brackets[-1].stop <= labelled[0].start:
        return [span for span in code if span.start >= brackets[-1].stop]
    if brackets and brackets[0].start < code[0].start:
        return brackets
    if brackets and not labelled and code[-1].stop <= brackets[0].start:
        return [span for span in code if " " in text[span]] + brackets
    in_sentence = len(text[: code[0].start].split()) > 1 and text[code[0].stop :].strip(" .")
    if in_sentence and not labelled and " " not in text[code[0]]:
        return []
    return code


def _outermost_brackets(text: str) -> list[slice]:
    """Within round brackets, quotes and backslashes count as they do in a shell."""
    found = []
    opened: list[int] = []
    quote, escaped = "", False
    for index, char in enumerate(text):
        if escaped:
            escaped = False
        elif char == "\\" and quote != "'":
            escaped = True
        elif quote:
            if char == quote:
                quote = ""
        elif char == "`" or (opened and char in "'\""):
            quote = char
        elif char == "(":
            opened.append(index)
        elif char == ")" and opened:
            start = opened.pop()
            if not opened:
                found.append(slice(start, index + 1))
    return found
