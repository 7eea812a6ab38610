"""Arguments whose text is only partly known.

An argument is a string in which a control character stands for each unknown stretch, and tells what kind of
text it is. That is enough to pass `git diff $(git merge-base a b)` and to deny `git diff $(cat flags)`.
"""

from __future__ import annotations

# The kinds are ordered, so that `max` gives the one that covers both.
NUMBER = "\x01"
NAME = "\x02"  # Of files or commits. These are trusted not to start with a dash.
TEXT = "\x03"  # Anything at all.
SEVERAL = "\x04"  # Ends an argument that may turn out to be several.
MARKS = NUMBER + NAME + TEXT + SEVERAL


def is_known(arg: str) -> bool:
    return not (NUMBER in arg or NAME in arg or TEXT in arg or SEVERAL in arg)


def may_be_option(arg: str) -> bool:
    """Whether the shell may put a dash at the start of `arg`. A name can be empty."""
    rest = arg.lstrip(NUMBER + NAME)
    return rest.startswith(TEXT) or (rest != arg and rest.startswith("-"))


def kind_of(*args: str) -> str:
    """The narrowest kind that covers `args`, even after they are split, joined or cut at a slash."""
    return max(map(_kind, args), default=NUMBER)


def _kind(arg: str) -> str:
    arg = arg.rstrip(SEVERAL)
    known = arg.replace(NUMBER, "").replace(NAME, "")
    if TEXT in arg or known[-1:].isspace():
        return TEXT
    if any(piece.startswith("-") for piece in known.replace("/", " ").split()):
        return TEXT
    return NAME if NAME in arg or known.strip("0123456789") else NUMBER
