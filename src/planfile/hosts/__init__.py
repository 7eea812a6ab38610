"""The hosts: the coding agents that planfile can guard.

A host is a folder with two files. `events.py` defines `HOST`, a `Host`, which the hook imports
before every tool call. `install.py` defines `INSTALLER`, an `Installer`, which only `init` needs.
"""

import os
from importlib import import_module

from planfile.base.errors import PlanfileError
from planfile.hosts.events import SILENCE, Approval, Event, HookOutput, Proposal, Reply, Write
from planfile.hosts.host import Host

__all__ = ["SILENCE", "Approval", "Event", "HookOutput", "Host", "Proposal", "Reply", "Write"]

_HERE = __path__[0]
NAMES = tuple(n for n in sorted(os.listdir(_HERE)) if os.path.isfile(f"{_HERE}/{n}/events.py"))


def load(name: str) -> Host:
    if name not in NAMES:
        hint = f"Choose from {', '.join(NAMES)}."
        raise PlanfileError("unknown-agent", f"unknown agent {name!r}", hint)
    host: Host = import_module(f"{__name__}.{name}.events").HOST
    return host


def load_all() -> list[Host]:
    return [load(name) for name in NAMES]
