"""planfile's own commands: how they are spelt, and which of them only read."""

import os

from .denials import Denied, quote
from .rules import Arguments
from .values import is_known

PLANFILE_WITH_VALUE = """
    --format --max-age --fail-on --base --timeout --agent --template --goal --from --from-plan
    --if-stale --until --phase
"""
_READ_ONLY = ("check", "show", "stale", "status", "log", "schema")
_NEEDS_FLAG = {"verify": "--no-run", "rebase": "--dry-run", "apply": "--dry-run", "init": "--check"}
_MAX_PATH = 4096


class Context:
    """Where a command runs, and the active task's plan."""

    def __init__(self, cwd: str, root: str, plan: str, slug: str) -> None:
        self.cwd: str | None = cwd  # None once a `cd` may have left it.
        self.root = root
        self.plan = plan
        self.slug = slug

    def resolve(self, path: str) -> str | None:
        """The real path that an argument names, if that can be told."""
        if path.startswith("~/"):
            path = os.path.expanduser(path)
        if not is_known(path) or path.startswith("~") or len(path) >= _MAX_PATH:
            return None
        if not self.cwd and not os.path.isabs(path):
            return None
        try:
            return os.path.realpath(os.path.join(self.cwd or "", path))
        except (OSError, ValueError):  # No file can have this name.
            return None

    def change_folder(self, folder: str) -> None:
        if self.cwd and self.resolve(folder) != self.resolve("."):
            self.cwd = None

    def is_active_plan(self, arg: str) -> bool:
        if arg == self.slug and self.cwd is not None:
            return True
        return self.resolve(arg) == os.path.realpath(self.plan)

    def is_installed(self, program: str) -> bool:
        """Whether `program` is an installed one, and not a project's script of the same name."""
        if "/" not in program:
            return True
        # Only the folder is resolved: a virtual environment's python is a link to one outside it.
        folder = self.resolve(os.path.dirname(program))
        if folder is None:
            return False
        if not f"{folder}/".startswith(os.path.join(os.path.realpath(self.root), "")):
            return True
        parent, name = os.path.split(folder)
        in_venv = parent.endswith(("/.venv", "/venv")) or os.path.isfile(f"{parent}/pyvenv.cfg")
        return name == "bin" and in_venv


def is_python(name: str) -> bool:
    return name.rstrip("0123456789.") == "python"


def planfile_arguments(argv: list[str], context: Context) -> list[str] | None:
    """The arguments that `argv` gives to the installed planfile; None if it runs something else."""
    name = os.path.basename(argv[0])
    if name == "planfile" and context.is_installed(argv[0]):
        return argv[1:]
    if is_python(name) and argv[1:3] == ["-m", "planfile"] and context.is_installed(argv[0]):
        return argv[3:]
    return None


def check_planfile(args: list[str], context: Context) -> None:
    """Deny the command unless it only reads, or fixes the active plan."""
    parsed = Arguments("planfile", args, PLANFILE_WITH_VALUE)
    if not parsed.operands or args[1:] == ["--help"]:
        return
    command, *plans = parsed.operands
    if command == "check" and parsed.has("--fix"):
        if not plans or not all(map(context.is_active_plan, set(plans))):
            slug = quote(context.slug)
            raise Denied(f"`planfile check --fix` may only be given the active plan, {slug}")
    elif command in _NEEDS_FLAG:
        if not parsed.has(_NEEDS_FLAG[command]) or parsed.has("--remove"):
            raise Denied(f"`planfile {command}` only reads with `{_NEEDS_FLAG[command]}`")
    elif command not in _READ_ONLY:
        raise Denied(f"{quote('planfile ' + command)} is not one of planfile's read-only commands")
