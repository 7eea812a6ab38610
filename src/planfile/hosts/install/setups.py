"""One host's hooks and skills in one place: a project, or the user's home."""

import shlex
from abc import ABC, abstractmethod
from collections.abc import Iterator
from pathlib import Path

from planfile.base import config
from planfile.base.git import Git
from planfile.base.trust import is_tracked, safe_path, why_refused
from planfile.hosts import Host
from planfile.hosts.install import script, skills
from planfile.hosts.install.installer import installer_for
from planfile.hosts.install.lines import SHARED, Install
from planfile.hosts.install.writing import Texts


class Setup(ABC):
    """It only reads. It names a project's files from the root, and the user's absolutely."""

    place: str  # Where the host is to be started.

    def __init__(self, host: Host) -> None:
        self.host = host
        self.installer = installer_for(host)

    @abstractmethod
    def hooked(self) -> dict[str, str]:
        """The files that have planfile's lines, each with the folder that those name, or ""."""

    @abstractmethod
    def command(self) -> str:
        """The command that renews this install."""

    @abstractmethod
    def folder(self) -> str:
        """Where a check may look for the script after PATH."""

    @abstractmethod
    def installed(self, *, checking: bool) -> Texts:
        """The files with planfile installed: anew, or the way that it is now."""

    @abstractmethod
    def removed(self) -> Texts: ...

    @abstractmethod
    def users_skills(self) -> list[str]: ...

    @abstractmethod
    def traps(self) -> Iterator[str]: ...

    def notes(self) -> Iterator[str]:
        for path in self.users_skills():
            yield f"{path} was not written by planfile, and was left as it is."

    def _ours(self, skill_texts: Texts) -> dict[str, str | None]:
        theirs = self.users_skills()
        return {path: text for path, text in skill_texts.items() if path not in theirs}


class ProjectSetup(Setup):
    """`local` picks the host's personal file of hooks."""

    def __init__(self, host: Host, root: Path, cwd: Path, local: bool) -> None:
        super().__init__(host)
        self.root, self.cwd, self.local = root, cwd, local
        self.place = str(root)
        self.shared = self.installer.settings

    def hooked(self) -> dict[str, str]:
        files = {path: Path(safe_path(str(self.root), path)) for path in self.host.settings_files}
        folders = {path: self.installer.folder(file) for path, file in files.items()}
        return {path: folder for path, folder in folders.items() if folder is not None}

    def command(self) -> str:
        hooked = self.hooked()
        flag = " --local" if hooked and self.shared not in hooked else ""
        return f"planfile init --agent {self.host.name}{flag}"

    def folder(self) -> str:
        """A folder that a project's line names may be anybody's, so this install's stands in."""
        *_, last = self.hooked().values()
        return script.folder() if last else ""

    def installed(self, *, checking: bool) -> Texts:
        paths = set(self.hooked())
        if checking:
            folder = self.folder()
        else:
            paths.add(self.host.settings_files[-1] if self.local else self.shared)
            # A host runs a line that is in both files only once, so where they can, they agree.
            folder = "" if self.shared in paths and script.is_on_path() else script.folder()
        hooks = {path: self._with_hooks(path, folder) for path in sorted(paths)}
        return hooks | self._ours(skills.render(self.installer, config.load(str(self.root))))

    def _with_hooks(self, path: str, folder: str) -> str | None:
        """The folder goes only into a file that is the user's alone."""
        file = self.root / path
        is_shared = path == self.shared or (file.exists() and is_tracked(str(file)))
        install = Install("--local", folder) if folder and not is_shared else SHARED
        return self.installer.with_hooks(file, install)

    def removed(self) -> Texts:
        texts = {path: self.installer.without_hooks(self.root / path) for path in self.hooked()}
        if self.local and self.shared in texts:  # The shared hooks stay, and so do their skills.
            del texts[self.shared]
            return texts
        return texts | self._ours(dict.fromkeys(skills.files(self.installer)))

    def users_skills(self) -> list[str]:
        """One that is linked in from outside is not read."""
        present = [path for path in skills.files(self.installer) if (self.root / path).exists()]
        return [
            path
            for path in present
            if why_refused(str(self.root), path) or self.installer.is_users(self.root / path)
        ]

    def traps(self) -> Iterator[str]:
        return self.installer.traps(self.root, self.cwd)

    def notes(self) -> Iterator[str]:
        yield from super().notes()
        for path, folder in self.hooked().items():
            if folder and path != self.shared and not Git(str(self.root)).ignored([path]):
                yield f"{path} names a folder of this machine. Add it to .gitignore."
        settings = config.load(str(self.root))
        plan_model, act_model = map(shlex.quote, (settings.plan_model, settings.act_model))
        for note in self.installer.notes:
            yield note.format(plan_model=plan_model, act_model=act_model)


class UserSetup(Setup):
    """`root` is the work tree that the user is in, if any."""

    place = "any git repository"

    def __init__(self, host: Host, root: Path | None) -> None:
        super().__init__(host)
        self.root = root
        self.file = Path(self.installer.user_settings)

    def hooked(self) -> dict[str, str]:
        folder = self.installer.folder(self.file)
        return {} if folder is None else {str(self.file): folder}

    def command(self) -> str:
        return f"planfile init --agent {self.host.name} --user"

    def folder(self) -> str:
        return self.installer.folder(self.file) or ""

    def installed(self, *, checking: bool) -> Texts:
        """No project's settings apply, so the skills name the default models."""
        install = Install("--user", self.folder() if checking else script.folder())
        rendered = skills.render(self.installer, config.Config({}))
        texts = {self.host.user_path(path): text for path, text in rendered.items()}
        return {str(self.file): self.installer.with_hooks(self.file, install)} | self._ours(texts)

    def removed(self) -> Texts:
        rest = self.installer.without_hooks(self.file)
        if rest is None and self.file.is_symlink():  # The link must lead somewhere.
            rest = "{}\n"
        return {str(self.file): rest} | self._ours(dict.fromkeys(self._skill_files()))

    def users_skills(self) -> list[str]:
        return [path for path in self._skill_files() if self.installer.is_users(Path(path))]

    def _skill_files(self) -> list[str]:
        return [self.host.user_path(path) for path in skills.files(self.installer)]

    def traps(self) -> Iterator[str]:
        return self.installer.user_traps(self.root)
