"""Find the commands by which an agent would approve a plan, or end a task.

An approval is `planfile act`, `planfile verify --yes`, `planfile-hook`, or a host's program with a
prompt that the hook would take for one. A command that only mentions them passes, unless it cannot
be parsed: then its bare words decide.
"""

import functools
from collections.abc import Collection

from planfile import hosts

from .finder import Finder, with_previous
from .planfile_cli import PLANFILE_WITH_VALUE

_PLANFILE = ("planfile", "git-planfile", "planfile.cli", "planfile.__main__")
_HOOK = ("planfile-hook", "planfile.hook")
_MAX_PHRASE = 3  # Words, as in `apply this plan`.


class ApprovalFinder(Finder):
    def is_sought(self, name: str, args: list[str], stdin: str) -> bool:
        if name in _PLANFILE:
            return _planfile_approves(args)
        host = _host_started_by(name)
        if host is None:
            return name in _HOOK
        prompts = [arg.removeprefix("--prompt=") for arg in args] + [stdin]
        if "--act" in args:  # Without quotes, a skill and its flag are separate arguments.
            prompts += [f"{arg} --act" for arg in args]
        prompts += _named_skills(args)
        return any(_prompt_approves(prompt, host) for prompt in prompts)

    def bare_arguments(self, name: str, before: list[str], after: list[str]) -> list[str]:
        """A host's prompt may also be piped in, and may be a phrase."""
        if _host_started_by(name) is None:
            return after
        nearby = [*before[-_MAX_PHRASE - 1 :], name, *after]
        phrases = [" ".join(nearby[at : at + _MAX_PHRASE]) for at in range(len(nearby))]
        return after + before[-2:] + phrases


class EndFinder(Finder):
    """Seeks `planfile done` with no plan named, or with one of these names."""

    def __init__(self, names: Collection[str]) -> None:
        super().__init__()
        self.names = names

    def is_sought(self, name: str, args: list[str], stdin: str) -> bool:
        command, *plans = [arg for arg in args if not arg.startswith("-")] or [""]
        is_meant = any(plan in self.names for plan in plans) if plans else "--landed" not in args
        return name in _PLANFILE and command == "done" and is_meant

    def bare_arguments(self, name: str, before: list[str], after: list[str]) -> list[str]:
        return after[:1]


def _named_skills(args: list[str]) -> list[str]:
    """The prompt that `--command NAME` stands for, with the skill's arguments after it."""
    for index, (previous, arg) in enumerate(with_previous(args)):
        if previous == "--command" or arg.startswith("--command="):
            return [" ".join([f"/{arg.removeprefix('--command=')}", *args[index + 1 :]])]
    return []


def _host_started_by(program: str) -> hosts.Host | None:
    for name in hosts.NAMES:  # Loading a host takes time, so its name is looked for first.
        if name in program and program in hosts.load(name).programs:
            return hosts.load(name)
    return None


@functools.lru_cache  # Many commands can share one long input.
def _prompt_approves(prompt: str, host: hosts.Host) -> bool:
    # Few commands start a host, and the others are spared the tables of replies.
    from planfile.guard.messages import read_message

    return read_message(prompt, host).could_approve


def _planfile_approves(args: list[str]) -> bool:
    """Whether the command is `planfile act` or `planfile verify --yes`."""
    with_value = PLANFILE_WITH_VALUE.split()
    for previous, arg in with_previous(args):
        if not arg.startswith("-") and previous not in with_value:
            return arg == "act" or (arg == "verify" and any(map(_is_yes_flag, args)))
    return False


def _is_yes_flag(arg: str) -> bool:
    return arg == "--yes" or (arg.startswith("-") and arg[1:].isalpha() and "y" in arg)
