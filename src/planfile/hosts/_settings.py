"""The file that holds a host's hooks."""

from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any, NamedTuple

from planfile.base.files import read_text
from planfile.base.system import require_posix
from planfile.hosts import Host
from planfile.hosts._lines import Install


class Hook(NamedTuple):
    """One of planfile's handlers, and where it stands."""

    event: str
    folder: str  # Where its line looks for the script after PATH, if anywhere.
    group: int
    position: int
    handler: dict[str, Any]


class Settings(ABC):
    """One file. A missing file reads as an empty one."""

    hooks: list[Hook]

    def __init__(self, path: Path, host: Host) -> None:
        require_posix()  # For the shell lines.
        self.host = host
        self.text = read_text(str(path)) if path.exists() else None

    @abstractmethod
    def with_hooks(self, install: Install) -> str | None:
        """The file's text with planfile installed."""

    @abstractmethod
    def without_hooks(self) -> str | None:
        """The file's text with planfile removed; None if nothing is left."""
