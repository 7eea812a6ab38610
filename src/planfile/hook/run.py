"""One run of the hook."""

from typing import NamedTuple

from planfile.hosts import Event, Host


class HookRun(NamedTuple):
    host: Host
    event: Event
    root: str  # Empty outside a work tree.
    install: str  # The arguments of the line that started it, which tell installs apart.
