"""Match a command against a pattern of `guard.allow`."""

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
    if "*" not in glob:
        return glob == name
    first, *middle, last = glob.split("*")
    if name == ".." or not name.startswith(first):
        return False
    rest = name.removeprefix(first)
    for piece in filter(None, middle):
        _, found, rest = rest.partition(piece)
        if not found:
            return False
    return rest.endswith(last)
