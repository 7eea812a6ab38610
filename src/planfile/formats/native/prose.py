"""Telling a check for a person from a command. Prose is never run."""

import re

from planfile.formats.markup import CODE_SPAN

_KIND_OF_CHECK = r"(?:check|test|testing|step|verification|validation|review|inspection|qa)s?"
_MANUAL = rf"(?:manual(?:ly)?(?:(?:[ -]\w+){{0,2}}?[ -]{_KIND_OF_CHECK})?|by hand)"
# `manual: `, `**Manual check:** `, `[manual] `, and `manual` before a bracket or code.
_MANUAL_LABEL = re.compile(
    rf"(?:[*_`]*+{_MANUAL}[*_`]*+\s*+(?::(?:\*\*|__)?|[—–]|--?\s|(?=[(`])|$)"
    rf"|[*_]*+[(\[]{_MANUAL}[)\]][*_]*+:?)\s*",
    re.I,
)
# `Manually open it`, `the layout (manual)`, `smoke (manual: open it)`, `smoke, by hand: open it`.
_SAYS_MANUAL = re.compile(
    rf"^\W*+(?:manually|manual\W* (?:open|run|look|click|verify|confirm|check))\b"
    rf"|\({_MANUAL}(?:\)|[:,;] )|^[^(:`]*\b(?:by hand|manually)\b(?:\s*(?:[(:—–]|--? )|[^(`]*$)",
    re.I,
)

_QUOTED = re.compile(r"""(?<!\w)'[^']*+'|"(?:[^"\\]|\\.)*+\"""")
_SHELL_SIGN = re.compile(r"(?:^|\s)--?[A-Za-z]|[|&$<>=\"]")
_ENGLISH = re.compile(
    r"(?<!\S)(?:the|that|and|or|is|are|it|at|by|with|should|must|never|not|don't|avoid"
    r"|after|before|when|whether|look|looks|see|sure)(?![^\s,.])",
    re.I,
)
_OPENS_A_SENTENCE = re.compile(r"`|(?:run|try|check|verify|confirm|ensure|in|on|should|must)\s")
_USUAL_PROGRAM = re.compile(r"\./|(?:cat|ls|wc|test|sh|bash|pytest|python3?|ruff|mypy|git|go)\s")
_FLAG_OR_PIPE = re.compile(r"\s--?[A-Za-z]|\||&&")
_LOOP_OR_TEST = re.compile(r"\[\[? .* \]|(?:for|while|if) .*; (?:do|then) ")
_SMALL_WORD = re.compile(r"(?<!\S)(?:an?|to|in|on|of|for|if|then)(?!\S)", re.I)
_PRINTS = ("echo ", "printf ")

# What may stand around a command in backticks.
_INTRODUCTION = re.compile(
    r"|.*[:—–)-]|(?:.*[:—–-] )?(?:run|execute)|(?:run .*|\S+) (?:with|via|using)", re.I
)
_FORBIDS = re.compile(r"\b(?:never|not|don't)(?: \w+)? (?:run|use|call)\b", re.I)
_CONCLUSION = re.compile(
    r"|(?:[(:#—–]|--? ).*|to \w+|(?:must |should |still )?"
    r"(?:pass(?:es)?|succeeds?|exits? 0|(?:is|be) (?:green|clean))\b.*",
    re.I,
)
_ASKS_A_PERSON = re.compile(r"\b(?:look|click|watch|eye|visually|manually|by hand|then)\b", re.I)
_NAME = re.compile(  # `lint`, `all unit tests`
    r"(?:[\w-]+ ){0,2}(?:tests?|(?<= )checks?|lint\w*|build|types|typecheck|format\w*|docs|suite)"
    r"|mypy|ruff|pytest|e2e|unit|smoke|vet",
    re.I,
)


def manual_text(bullet: str) -> str | None:
    """What a person is to check, if the bullet says that it is for one."""
    label = _MANUAL_LABEL.match(bullet)
    if not label:
        return bullet if _SAYS_MANUAL.search(bullet) else None
    text = bullet[label.end() :]
    bracketed = re.fullmatch(r"\((.*)\)\.?", text)
    if bracketed and ":" not in label[0] and ") " not in bracketed[1]:
        is_a_name = re.search(_KIND_OF_CHECK, label[0], re.I)  # `manual tests (make demo)`
        return None if is_a_name and not is_prose(bracketed[1]) else bracketed[1].strip()
    return text


def is_manual_heading(title: str) -> bool:
    return bool(_MANUAL_LABEL.fullmatch(title))


def is_prose(text: str) -> bool:
    """Whether the text in a validator's brackets is a sentence.

    A shell would run the code spans in one, so beside those it takes a sign of a command.
    """
    unquoted = _QUOTED.sub('""', text)
    words = CODE_SPAN.sub("_", unquoted)
    if text.startswith(_PRINTS):
        return False
    has_shell_sign = _SHELL_SIGN.search(words)
    english_words = len(_ENGLISH.findall(words))
    opens_a_sentence = bool(_OPENS_A_SENTENCE.match(text))
    if words == unquoted:
        return english_words + opens_a_sentence > 1 and not has_shell_sign
    if _LOOP_OR_TEST.match(text):
        return False
    if english_words or opens_a_sentence or _SMALL_WORD.search(words):
        return True
    return not (_FLAG_OR_PIPE.search(words) or _USUAL_PROGRAM.match(text))


def is_sentence_around(before: str, after: str) -> bool:
    """Whether a code span is only mentioned, and not given as the command."""
    before, after = before.strip(" *_"), after.strip(" *_.")
    if _FORBIDS.search(before) or _ASKS_A_PERSON.search(after) or not _CONCLUSION.fullmatch(after):
        return True
    return not (_INTRODUCTION.fullmatch(before) or _NAME.fullmatch(before))
