"""Arguments whose text is only partly known.

An argument is a string in which a placeholder, a control character, stands for each unknown
stretch and tells its kind. That is enough to pass `git diff $(git merge-base a b)` and to deny
`git diff $(cat flags)`.
"""

# The kinds, from the narrowest to the widest: `max` gives the one that covers the others.
NUMBER = "\x01"  # Digits, or nothing at all.
NAME = "\x02"  # Of files or commits. These are trusted not to start with a dash.
TEXT = "\x03"  # Anything.
SEVERAL = "\x04"  # Not a kind: it ends an argument that may turn out to be several.
PLACEHOLDERS = NUMBER + NAME + TEXT + SEVERAL


def is_known(arg: str) -> bool:
    return not (NUMBER in arg or NAME in arg or TEXT in arg or SEVERAL in arg)


def may_be_option(arg: str) -> bool:
    """Whether an unknown stretch may put a dash at the start of `arg`. A name can be empty."""
    rest = arg.lstrip(NUMBER + NAME)
    return rest.startswith(TEXT) or (rest != arg and rest.startswith("-"))


def kind_of(*args: str) -> str:
    """The narrowest kind that covers `args`, even after they are split, joined or cut at a `/`."""
    kind = NUMBER
    for arg in args:
        known = arg.rstrip(SEVERAL).replace(NUMBER, "").replace(NAME, "")
        has_option = any(piece.startswith("-") for piece in known.replace("/", " ").split())
        if TEXT in arg or has_option or known[-1:].isspace():
            return TEXT
        if NAME in arg or known.strip("0123456789"):
            kind = NAME
    return kind
