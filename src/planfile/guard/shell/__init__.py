"""What a shell command would do, told from its text alone.

`parser` turns the text into a tree. In plan mode, `checker` walks the tree and holds each program
to its rule in `programs`. In act mode, `approval` and `removal` search the tree for the few
commands that are denied. A hook call seldom needs more than one of them, so each is imported when
it is used.
"""

from collections.abc import Sequence

from planfile import hosts


def objection(
    command: str, *, explore: bool, allow: Sequence[str], cwd: str, root: str, plan: str, slug: str
) -> str | None:
    """Why `command` may not run in plan mode, as a short clause; None if it only reads."""
    from .checker import Checker
    from .planfile_cli import Context

    return Checker(explore, list(allow), Context(cwd, root, plan, slug)).reason_to_deny(command)


def approves(command: str) -> bool:
    """Whether `command` would approve a plan, which only the user may do."""
    # Most commands name no program that can approve, and need no parsing.
    letters = _letters(command)
    if not any(name in letters for name in ("planfile", *hosts.NAMES)):
        return False

    from .approval import ApprovalFinder

    return ApprovalFinder().in_source(command)


def ends_task(command: str, names: Sequence[str]) -> bool:
    """Whether `command` would close or pause the task that is meant, or one of those named."""
    if "planfile" not in _letters(command):
        return False

    from .approval import EndFinder

    return EndFinder(names).in_source(command)


def removes_state(command: str, *, cwd: str, root: str) -> bool:
    """Whether `command` would remove `.planfile/`, or a part of it."""
    if not _may_remove_state(command):
        return False

    from .removal import RemovalFinder

    return RemovalFinder(cwd, root).in_source(command)


def _may_remove_state(command: str) -> bool:
    """A first look, which spares most commands the parser."""
    letters = _letters(command)
    words = letters.translate(str.maketrans(";&|()`/{,", " " * 9)).split()
    flags = "".join(word for word in words if word.startswith("-"))
    if "git" in words and "clean" in words and "x" in flags:
        return True
    if "git" in words and "stash" in words and "a" in flags:
        return True
    if not {"rm", "unlink", "shred", "trash", "mv", "-delete", "-rm"} & set(words):
        return False
    has_hidden_glob = any(word[0] == "." and set(word) & set("*?[") for word in words)
    return has_hidden_glob or "planfile" in letters or "find" in words or "bfs" in words


def _letters(command: str) -> str:
    """The command without its quotes, which can split a name."""
    return command.replace("\\\n", "").translate(str.maketrans("", "", "\\'\"")).lower()
