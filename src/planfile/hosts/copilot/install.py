"""How planfile is installed for Copilot CLI."""

import os
from collections.abc import Iterator
from pathlib import Path

from planfile.hosts.copilot.events import HOST
from planfile.hosts.install.json_settings import (
    Json,
    JsonInstaller,
)
from planfile.hosts.lookup import read
from planfile.hosts.places import project_files

_VERSION = {"version": 1}


class CopilotInstaller(JsonInstaller):
    host = HOST
    signs = (".copilot", ".github/copilot", ".github/copilot-instructions.md")
    notes = (
        "A skill does not switch Copilot's model. Choose it with `/model`; "
        "you can plan on one model and say `go` to another.",
    )
    matchers = {"postToolUse": "exit_plan_mode"}
    line_key = "bash"

    @property
    def settings_in_home(self) -> str:
        return "~/.copilot/hooks/planfile.json"

    def group(self, event: str, line: str) -> Json:
        """Its handlers stand bare in an event's list. planfile does not run on Windows."""
        group = super().group(event, line)
        (handler,) = group.pop("hooks")
        return {**group, **handler, "powershell": "exit 0"}

    def with_own_keys(self, data: Json) -> Json:
        return _VERSION | data

    def without_own_keys(self, data: Json) -> Json:
        return {} if data == _VERSION else data

    def project_traps(self, root: Path, cwd: Path) -> Iterator[str]:
        folders = read(HOST.user_path(".copilot/config.json")).get("trustedFolders")
        trusted = map(str, folders) if isinstance(folders, list) else ()
        if not any(cwd.is_relative_to(os.path.realpath(folder)) for folder in trusted):
            yield (
                "Copilot does not trust this folder, so `copilot -p` silently skips its hooks. "
                "Start `copilot` here, and have it remember that you trust the folder."
            )

    def traps(self, file: Path, root: str | None) -> Iterator[str]:
        files = [str(file), HOST.user_path(".copilot/settings.json")]
        for folder in (".github/copilot", ".claude"):
            files += project_files(root, f"{folder}/settings.json", f"{folder}/settings.local.json")
        for path in files:
            if read(path).get("disableAllHooks"):
                yield f"{path} sets disableAllHooks. Remove that key."


INSTALLER = CopilotInstaller()
