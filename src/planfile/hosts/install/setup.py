"""One host's hooks and skills in one place: a project, or the user's home."""

from pathlib import Path

from planfile.base import config
from planfile.base.trust import is_tracked, safe_path, why_refused
from planfile.hosts import Host
from planfile.hosts.install import script, skills
from planfile.hosts.install.installer import installer_for
from planfile.hosts.install.lines import SHARED, Install
from planfile.hosts.install.writing import Texts


class Setup:
    """It only reads. It names a project's files from `root`, and the user's absolutely.

    Without a `root` it is the user's. `local` picks a project's personal file of hooks.
    """

    def __init__(self, host: Host, root: Path | None, local: bool = False) -> None:
        self.host, self.root, self.local = host, root, local
        self.installer = installer_for(host)
        self.base = root or Path.home()
        self.shared = self.installer.settings
        self.files = host.settings_files if root else [self.installer.user_settings]

    def hooked(self) -> dict[str, str]:
        """The files that have planfile's lines, each with the folder that those name, or ""."""
        found = {}
        for path in self.files:
            file = safe_path(str(self.root), path) if self.root else path
            folder = self.installer.folder(Path(file))
            if folder is not None:
                found[path] = folder
        return found

    def folder(self) -> str:
        """Where a check looks for the script after PATH."""
        named = next(reversed(self.hooked().values()), "")
        # A folder that a project's line names may be anybody's, so this install's stands in.
        return script.folder() if named and self.root else named

    def command(self) -> str:
        """The command that renews this install."""
        command = f"planfile init --agent {self.host.name}"
        if not self.root:
            return f"{command} --user"
        hooked = self.hooked()
        return f"{command} --local" if hooked and self.shared not in hooked else command

    def installed(self) -> Texts:
        """The files as they are with planfile installed."""
        paths = {*self.hooked(), self.files[-1] if self.local else self.files[0]}
        # A host runs a line that is in both of a project's files once, so they agree if they can.
        is_same = self.shared in paths and script.is_on_path()
        return self._texts(paths, "" if is_same else script.folder())

    def up_to_date(self) -> Texts:
        """The files of the present install, as this version writes them."""
        return self._texts(set(self.hooked()), self.folder())

    def removed(self) -> Texts:
        """The files as they are with planfile removed."""
        texts = {path: self.installer.without_hooks(self.base / path) for path in self.hooked()}
        if self.local and self.shared in texts:  # The shared hooks stay, and so do their skills.
            del texts[self.shared]
            return texts
        for path, text in texts.items():
            if text is None and not self.root and Path(path).is_symlink():
                texts[path] = "{}\n"  # The link must lead somewhere.
        return texts | self._ours(dict.fromkeys(skills.files(self.installer)))

    def users_skills(self) -> list[str]:
        paths = map(self._placed, skills.files(self.installer))
        return [path for path in paths if self._is_users(path)]

    def _texts(self, paths: set[str], folder: str) -> Texts:
        hooks = {
            path: self.installer.with_hooks(self.base / path, self._install(path, folder))
            for path in sorted(paths)
        }
        # No project's settings apply to the user's skills, so those name the default models.
        settings = config.load(str(self.root)) if self.root else config.Config({})
        return hooks | self._ours(skills.render(self.installer, settings))

    def _install(self, path: str, folder: str) -> Install:
        """The folder goes only into a file that is the user's alone."""
        if not self.root:
            return Install("--user", folder)
        file = self.root / path
        is_shared = path == self.shared or (file.exists() and is_tracked(str(file)))
        return Install("--local", folder) if folder and not is_shared else SHARED

    def _ours(self, skill_texts: Texts) -> dict[str, str | None]:
        placed = {self._placed(path): text for path, text in skill_texts.items()}
        return {path: text for path, text in placed.items() if not self._is_users(path)}

    def _placed(self, path: str) -> str:
        return path if self.root else self.host.user_path(path)

    def _is_users(self, path: str) -> bool:
        """A skill that is linked into a project from outside is not read."""
        if self.root and why_refused(str(self.root), path):
            return (self.root / path).exists()
        return self.installer.is_users(self.base / path)
