"""One run of the hook."""

from typing import NamedTuple

from planfile.hosts import Event, Host


class HookRun(NamedTuple):
    host: Host
    event: Event
    root: str  # The work tree of the conversation's task, or else its own. Empty outside any.
    install: str  # The arguments of the line that started it, which tell installs apart.
    here: str  # The same, unless the conversation stands in another tree of that repository.
