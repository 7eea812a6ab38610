"""The units in which a plan is compared with code and with commit messages."""

import re

_ONLY_WORDS = re.sub(rb"\W", b" ", bytes(range(256)))  # Far quicker than a search for words.
_SHORTEST_NAME = 6
# `applyCoupon`, `apply_coupon` or `CouponRule`, but no ordinary word.
_COMPOUND = re.compile(rb"[a-z0-9][A-Z]|[A-Za-z0-9]_[A-Za-z0-9]")
_IN_CODE = re.compile(rb"`(?:[\w.]+\.)?([A-Za-z_]\w{3,})(?:\([^`\n]*\))?`")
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


def words(text: bytes) -> set[bytes]:
    return set(text.translate(_ONLY_WORDS).split())


def names_in(text: bytes) -> set[bytes]:
    return {word for word in words(text) if len(word) >= _SHORTEST_NAME and _COMPOUND.search(word)}


def code_words(text: bytes) -> set[bytes]:
    """The names in a plan, and the plain words that it sets as code."""
    return names_in(text) | set(_IN_CODE.findall(text))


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
