"""How planfile is installed for Codex."""

import hashlib
import json
import re
import tomllib
from collections.abc import Iterator
from pathlib import Path

from planfile.base.trust import safe_path
from planfile.base.work_trees import home_of, work_trees
from planfile.hosts.codex.events import HOST
from planfile.hosts.events import value_at
from planfile.hosts.install.json_settings import (
    Hook,
    Json,
    JsonInstaller,
)
from planfile.hosts.lookup import last_set, read
from planfile.hosts.places import project_files

_CONFIG = ".codex/config.toml"
_ON_WINDOWS = {"commandWindows": "exit 0"}  # planfile does not run there.


class CodexInstaller(JsonInstaller):
    host = HOST
    signs = (".codex",)
    notes = (
        "A skill cannot switch Codex's model. Start on the one you want with `codex -m MODEL`; "
        "the task survives a restart, so you can plan on one model and say `go` to another.",
    )

    def skill_templates(self) -> dict[str, str]:
        policy = {".agents/skills/{name}/agents/openai.yaml": "codex.yaml"}
        return super().skill_templates() | policy

    def handler(self, event: str, line: str) -> Json:
        handler = super().handler(event, line) | _ON_WINDOWS
        if event == "SessionEnd":
            handler["timeout"] = 3  # The most that it allows there.
        return handler

    def project_traps(self, root: Path, cwd: Path) -> Iterator[str]:
        main = _main_work_tree(root)
        trust = _user_setting("projects", str(root), "trust_level")
        if not trust:
            trust = _user_setting("projects", str(main), "trust_level")
        if trust != "trusted":
            yield (
                "Codex does not trust this project, so it skips its hooks. "
                "Start `codex` here and trust it."
            )

        file = self._project_file(root)
        if not self.hooks(file):
            yield (
                f"In a linked work tree Codex reads {file}. "
                f"Run `planfile init --agent codex` in {main}."
            )

    def traps(self, file: Path, root: str | None) -> Iterator[str]:
        configs = [HOST.user_path(_CONFIG), *project_files(root, _CONFIG)]
        enabled, path = last_set(configs, "features", "hooks", parse=tomllib.loads)
        if enabled is False:
            yield f"{path} turns features.hooks off. Remove that key."

        if root and file != Path(self.user_settings):
            file = self._project_file(Path(root))
        skipped = [hook.event for hook in self.hooks(file) if not _is_reviewed(hook, file)]
        if skipped:
            yield (
                f"Codex skips hooks that are new, changed or switched off: {', '.join(skipped)}. "
                "Start `codex` here and review them, or use `/hooks`."
            )

    def _project_file(self, root: Path) -> Path:
        return Path(safe_path(str(_main_work_tree(root)), self.settings))


def _user_setting(*keys: str) -> object:
    return value_at(read(HOST.user_path(_CONFIG), tomllib.loads), *keys)


def _is_reviewed(hook: Hook, file: Path) -> bool:
    """A review is a digest of the handler as it runs here, filed under the hook's position."""
    event = re.sub(r"\B[A-Z]", r"_\g<0>", hook.event).lower()  # PreToolUse is pre_tool_use.
    handler = {key: value for key, value in hook.handler.items() if key not in _ON_WINDOWS}
    identity = {"event_name": event, "hooks": [{"async": False, "timeout": 600, **handler}]}
    canonical = json.dumps(identity, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    digest = f"sha256:{hashlib.sha256(canonical.encode()).hexdigest()}"
    review = _user_setting("hooks", "state", f"{file}:{event}:{hook.group}:{hook.position}")
    return value_at(review, "trusted_hash") == digest and value_at(review, "enabled") is not False


def _main_work_tree(root: Path) -> Path:
    """The checkout that a linked work tree belongs to; `root` for any other."""
    home = home_of(str(root))
    return Path(home) if home in work_trees(str(root)) else root  # A bare repository has none.


INSTALLER = CodexInstaller()
