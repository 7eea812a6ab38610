"""The units in which a plan is compared with code and with commit messages."""

import re

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[\u3040-\u9fff\uac00-\ud7af]{2}|[^\W\d_a-zA-Z]+")
_ENDING = re.compile(r"(?:ations?|ions?|ing|ed|es|s|e)$")
_FORMATTING = b" \t\r;,'\"`"  # What a formatter may change.
_SHORTEST_LINE = 16
_STEM_LENGTH = 6
_EMPTY_WORDS = """
    a an and as at by for from in into is it of on or the to via with when this that new
    add added adds implement implementation implemented plan plans proposal task tasks feat feature
    fix fixes chore update merge pull request branch change changes phase part step track spec md
    exec design document
"""
_EMPTY = frozenset(_EMPTY_WORDS.split())


def without_formatting(text: bytes) -> bytes:
    return text.translate(None, _FORMATTING)


def lines_in(text: bytes) -> set[bytes]:
    """The lines that are long enough to be told apart, without their formatting."""
    lines = without_formatting(text).split(b"\n")
    return {line for line in lines if len(line) >= _SHORTEST_LINE}


def stems(text: str) -> set[str]:
    """The words of a title or a subject that say something, without their endings."""
    found = {word.lower() for word in _WORD.findall(text)} - _EMPTY
    return {(_ENDING.sub("", word) or word)[:_STEM_LENGTH] for word in found if len(word) > 1}
