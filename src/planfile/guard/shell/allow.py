"""Match a command against a pattern of `guard.allow`."""

from fnmatch import fnmatchcase

from .values import is_known


def matches(pattern: str, argv: list[str]) -> bool:
    """Words match one by one. A last `*` on its own takes any further arguments."""
    words = pattern.split()
    if words[-1:] == ["*"]:
        words.pop()
        argv = argv[: len(words)]
    return len(words) == len(argv) and all(map(_path_matches, words, argv))


def _path_matches(pattern: str, arg: str) -> bool:
    globs, names = pattern.split("/"), arg.split("/")
    return is_known(arg) and len(globs) == len(names) and all(map(_name_matches, globs, names))


def _name_matches(glob: str, name: str) -> bool:
    """Only `*` is special, and it does not lead up a folder."""
    if name == "..":
        return glob == name
    return fnmatchcase(name, glob.replace("[", "[[]").replace("?", "[?]"))
