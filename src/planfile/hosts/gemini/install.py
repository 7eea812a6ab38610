"""How planfile is installed for Gemini CLI."""

import os
from collections.abc import Iterator
from pathlib import Path

from planfile.hosts.events import value_at
from planfile.hosts.gemini.events import HOST
from planfile.hosts.install.json_settings import (
    Json,
    JsonInstaller,
    list_at,
    require_list,
    with_list,
)
from planfile.hosts.installed import SCRIPT
from planfile.hosts.lookup import last_set, read
from planfile.hosts.places import project_files

# It also makes a command of each skill in .agents/, and renames both sides of a clash.
_HIDDEN_SKILLS = ("planfile-implement", "planfile-review")


class GeminiInstaller(JsonInstaller):
    host = HOST
    signs = (".gemini", "GEMINI.md")
    notes = (
        "A command cannot switch Gemini's model. Start on the one you want with `gemini -m MODEL`; "
        "the task survives a restart, so you can plan on one model and say `go` to another.",
        "`gemini --skip-trust` and a start from a subfolder both skip a project's hooks.",
        "On Windows, Gemini runs hooks in PowerShell, where these do nothing. Use WSL there.",
    )
    matchers = {"AfterTool": "enter_plan_mode|exit_plan_mode|write_file|replace"}
    reads_comments = True

    def handler(self, event: str, line: str) -> Json:
        """Without a name, it puts the hook's whole line behind each message."""
        return super().handler(event, line) | {"name": SCRIPT}

    def parse(self, text: str) -> Json:
        data = super().parse(text)
        require_list(data, "skills", "disabled")
        return data

    def with_own_keys(self, data: Json) -> Json:
        disabled = list_at(data, "skills", "disabled")
        missing = [skill for skill in _HIDDEN_SKILLS if skill not in disabled]
        return with_list(data, "skills", "disabled", disabled + missing)

    def without_own_keys(self, data: Json) -> Json:
        disabled = list_at(data, "skills", "disabled")
        theirs = [skill for skill in disabled if skill not in _HIDDEN_SKILLS]
        return data if theirs == disabled else with_list(data, "skills", "disabled", theirs)

    def project_traps(self, root: Path, cwd: Path) -> Iterator[str]:
        if not self._is_trusted(root):
            yield (
                "Gemini does not trust this folder, so it skips its hooks. "
                "Start `gemini` here and trust it, or set GEMINI_CLI_TRUST_WORKSPACE=true."
            )
        if cwd != root:
            yield (
                f"Started in this subfolder, Gemini does not load {self.settings}. "
                f"Start it in {root}, or run `planfile init --agent gemini --user`."
            )

    def traps(self, file: Path, root: str | None) -> Iterator[str]:
        files = [self.user_settings, *project_files(root, self.settings)]
        enabled, path = last_set(files, "hooksConfig", "enabled")
        if enabled is False:
            yield f"{path} turns hooksConfig.enabled off. Remove that key."
        for path in files:
            if SCRIPT in str(value_at(read(path), "hooksConfig", "disabled")):
                yield f"{path} lists planfile's hooks in hooksConfig.disabled. Take them out."

    def _is_trusted(self, root: Path) -> bool:
        forced = os.environ.get("GEMINI_CLI_TRUST_WORKSPACE")
        if forced in ("true", "false"):
            return forced == "true"
        if value_at(read(self.user_settings), "security", "folderTrust", "enabled") is False:
            return True
        moved = os.environ.get("GEMINI_CLI_TRUSTED_FOLDERS_PATH")
        rules = read(moved or HOST.user_path(".gemini/trustedFolders.json"))
        for path in sorted(rules, key=len, reverse=True):  # The longest path that applies decides.
            folder = Path(path).parent if rules[path] == "TRUST_PARENT" else Path(path)
            if root.is_relative_to(os.path.realpath(folder)):
                return rules[path] in ("TRUST_FOLDER", "TRUST_PARENT")
        return False


INSTALLER = GeminiInstaller()
