"""planfile's own commands: how they are spelt, and which of them only read."""

from __future__ import annotations

import os

from .options import Invocation
from .syntax import Objection, quote
from .values import is_known

VALUED = """
    --format --max-age --fail-on --base --timeout --agent --template --goal --from
    --from-plan --if-stale
"""

_READERS = ("check", "show", "stale", "status", "log", "schema")
_READ_WITH = {"verify": "--no-run", "rebase": "--dry-run", "apply": "--dry-run", "init": "--check"}


class Place:
    """The active task, and the folder that the command starts in: None once a `cd` may have left it."""

    __slots__ = ("cwd", "plan", "root", "slug")

    def __init__(self, cwd: str, root: str, plan: str, slug: str) -> None:
        self.cwd: str | None = cwd
        self.root = root
        self.plan = plan
        self.slug = slug

    def resolve(self, path: str) -> str | None:
        """The real path that an argument names, if that can be told."""
        if path.startswith("~/"):
            path = os.path.expanduser(path)
        if not is_known(path) or path.startswith("~") or not (self.cwd or os.path.isabs(path)):
            return None
        try:
            return (
                os.path.realpath(os.path.join(self.cwd or "", path)) if len(path) < 4096 else None
            )
        except (OSError, ValueError):  # No file can have this name.
            return None

    def enter(self, folder: str) -> None:
        if self.cwd and self.resolve(folder) != self.resolve("."):
            self.cwd = None

    def is_plan(self, arg: str) -> bool:
        return (arg == self.slug and self.cwd is not None) or self.resolve(arg) == os.path.realpath(
            self.plan
        )

    def is_installed(self, program: str) -> bool:
        """Whether `program` is an installed one, as opposed to a project's script of the same name."""
        if "/" not in program:
            return True
        # The folder, because a virtual environment's python is a link to one outside it.
        folder = self.resolve(os.path.dirname(program))
        if folder is None:
            return False
        if not f"{folder}/".startswith(os.path.join(os.path.realpath(self.root), "")):
            return True
        home, name = os.path.split(folder)
        return name == "bin" and (
            home.endswith(("/.venv", "/venv")) or os.path.isfile(f"{home}/pyvenv.cfg")
        )


def is_python(name: str) -> bool:
    return name.rstrip("0123456789.") == "python"


def arguments(argv: list[str], place: Place) -> list[str] | None:
    """The arguments that `argv` gives to the installed planfile, or None if it runs something else."""
    name = os.path.basename(argv[0])
    if name == "planfile" and place.is_installed(argv[0]):
        return argv[1:]
    if is_python(name) and argv[1:3] == ["-m", "planfile"] and place.is_installed(argv[0]):
        return argv[3:]
    return None


def check(args: list[str], place: Place) -> None:
    """Refuse the command unless it only reads, or mends the active plan."""
    call = Invocation("planfile", args, VALUED)
    if not call.operands or (args[-1] == "--help" and len(args) == 2):
        return
    verb, *plans = call.operands
    if verb == "check" and call.has("--fix"):
        if not plans or not all(map(place.is_plan, set(plans))):
            raise Objection(
                f"`planfile check --fix` may only be given the active plan, {quote(place.slug)}"
            )
    elif verb in _READ_WITH:
        if not call.has(_READ_WITH[verb]) or call.has("--remove"):
            raise Objection(f"`planfile {verb}` only reads with `{_READ_WITH[verb]}`")
    elif verb not in _READERS:
        raise Objection(f"{quote('planfile ' + verb)} is not one of planfile's read-only commands")
