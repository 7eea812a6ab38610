"""Reading a bullet as a risk or a validator, however it is written."""

import re

from planfile.formats.markup import CODE_SPAN, code_spans, hide_code, strip_markup
from planfile.formats.native.prose import is_prose, is_sentence_around

FILE_LISTS = re.compile(r"""(["']?)<(?P<list>changed|affected)(?::(?P<glob>[^<>\s]+))?>\1""")
_LIKE_A_FILE_LIST = re.compile(r"<(?:changed|affected)(?::[^<>]*| files?)>")
# Quotes, and what would match no file: `*.py,*.pyi`, `*.py|*.js`, `!*.md`, `.py`.
_NO_GLOB = re.compile(r"""["'|]|:!|,(?![^{]*\})|:\.(?!env>)\w{1,4}>""")
_SHELL_STRING = re.compile(r"""\\.|'[^']*+'|"(?:[^"\\]|\\.)*+\"""")
_WORDS_FOR_NONE = ("none", "n/a", "nothing", "none known", "none identified")
_RISK_LABEL = re.compile(r"^[*_]*+risk[*_]*:[*_]*\s*", re.I)
_MITIGATION_LABEL = re.compile(r"\bmitigations?[*_]*:[*_]*", re.I)
_RISK_SEPARATOR = re.compile(r":(?=\**(?:\s|$))|\s(?:--?|–|->|=>)\s|—|→")
_LABEL_END = re.compile(r"[:—–-][* ]*$")


def is_none(text: str) -> bool:
    """Whether the text says, in place of a list, that there is nothing to list."""
    return text.strip(" .*_()").lower() in _WORDS_FOR_NONE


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


def quotes_a_file_list(command: str) -> bool:
    """Whether a file list is in a longer quoted string, which a second shell might run."""
    strings = _SHELL_STRING.findall(command)
    return any(FILE_LISTS.search(string) and not FILE_LISTS.fullmatch(string) for string in strings)


def malformed_file_list(command: str) -> str | None:
    """What was meant as a file list, but which the shell would take for redirections."""
    for text in _LIKE_A_FILE_LIST.findall(command):
        if not FILE_LISTS.fullmatch(text) or _NO_GLOB.search(text):
            return str(text)
    return None
