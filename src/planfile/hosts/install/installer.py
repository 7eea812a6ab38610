"""The install side of a host: its file of hooks, its skills, and what keeps them from running."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from importlib import import_module
from pathlib import Path

from planfile.base.files import read_bytes, read_text
from planfile.hosts import Host
from planfile.hosts.install.lines import Install, hook_line


class Installer(ABC):
    host: Host
    signs: Sequence[str] = ()  # Paths, in a project or a home, that show the host to be in use.
    skills: Sequence[str] = ("implement", "review")
    notes: Sequence[str] = ()  # Printed by `init`, with {plan_model} and {act_model} filled in.
    git = "git"  # How a hook line starts git in the project.

    @abstractmethod
    def folder(self, file: Path) -> str | None:
        """Where the file's lines look for the script after PATH. None if it has none of ours."""

    @abstractmethod
    def with_hooks(self, file: Path, install: Install) -> str | None:
        """The file's text with planfile installed."""

    @abstractmethod
    def without_hooks(self, file: Path) -> str | None:
        """The file's text with planfile removed; None if nothing is left."""

    def traps(self, file: Path, root: str | None) -> Iterator[str]:
        """Why the host would skip this file's hooks in a work tree, or in any; each with a fix."""
        yield from ()

    def project_traps(self, root: Path, cwd: Path) -> Iterator[str]:
        """The further reasons to skip a project's, if the host is started in `cwd`."""
        yield from ()

    def skill_templates(self) -> dict[str, str]:
        """Where each file of the skill {name} goes, and its template in `skills/hosts/`."""
        return {self.host.skill_file: self.host.name + Path(self.host.skill_file).suffix}

    @property
    def settings(self) -> str:
        """A project's shared file of hooks."""
        return self.host.settings_files[0]

    @property
    def user_settings(self) -> str:
        return self.host.user_path(self.settings)

    @property
    def settings_in_home(self) -> str:
        """The user's file of hooks as a shared line spells it, which is the same for everybody."""
        return f"~/{self.settings}"

    def line(self, kind: str, install: Install) -> str:
        return hook_line(self.host, kind, install, self.git, self.settings_in_home)

    @property
    def mark(self) -> str:
        """What stands in each file that is wholly planfile's."""
        # It names the host, since some projects link one host's skills folder to another's.
        command = f"planfile init --agent {self.host.name}"
        return f"Written by `{command}`. Delete this line to keep your own edits."

    def is_users(self, file: Path) -> bool:
        """A skill or a plugin without the mark is the user's, and is left alone."""
        return file.exists() and self.mark.encode() not in (read_bytes(str(file)) or b"")


def installer_for(host: Host) -> Installer:
    installer: Installer = import_module(f"planfile.hosts.{host.name}.install").INSTALLER
    return installer


def text_of(file: Path) -> str | None:
    return read_text(str(file)) if file.exists() else None
