"""Why a host would skip hooks that are installed. Reads the user's own settings and never changes them."""

from __future__ import annotations

import hashlib
import json
import os
import re
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from planfile.install.hosts import CLAUDE, CODEX, GEMINI, Host
from planfile.install.settings import Json, Settings


def find(host: Host, root: Path, cwd: Path) -> list[str]:
    """Each obstacle to a host started in `cwd`, with its fix."""
    return list({"claude": _claude, "codex": _codex, "gemini": _gemini}[host.name](root, cwd))


def _claude(root: Path, cwd: Path) -> Iterator[str]:
    shared, local = (root / path for path in CLAUDE.settings_files)
    user = _home("CLAUDE_CONFIG_DIR", ".claude") / "settings.json"
    disabled, path = _setting([local, shared, user], "disableAllHooks")
    if disabled:
        yield f"{path} sets disableAllHooks. Remove that key."
    mode, path = _setting([local, shared, user], "permissions", "defaultMode")
    if mode == "plan":
        yield f"{path} starts Claude Code in its own plan mode, which refuses to write the plan. Remove defaultMode."
    if cwd != root and Settings(local, CLAUDE).folder is None:
        yield (
            f"Started in this subfolder, Claude Code does not load {CLAUDE.settings}. "
            f"Start it in {root}, or run `planfile init --agent claude --local`."
        )


def _codex(root: Path, cwd: Path) -> Iterator[str]:
    user = _home("CODEX_HOME", ".codex") / "config.toml"
    main = _main_work_tree(root)
    enabled, path = _setting([root / ".codex/config.toml", user], "features", "hooks")
    if enabled is False:
        yield f"{path} turns features.hooks off. Remove that key."
    trust = (_setting([user], "projects", str(folder), "trust_level")[0] for folder in (root, main))
    if next(filter(None, trust), None) != "trusted":
        yield "Codex does not trust this project, so it skips its hooks. Start `codex` here and trust it."
    hooks = main / CODEX.settings
    if main != root and Settings(hooks, CODEX).folder is None:
        yield f"In a linked work tree Codex reads {hooks}. Run `planfile init --agent codex` in {main}."
    elif unreviewed := list(_unreviewed(hooks, user)):
        yield (
            f"Codex skips hooks that are new, changed or switched off: {', '.join(unreviewed)}. "
            "Start `codex` here and review them, or use `/hooks`."
        )


def _unreviewed(hooks: Path, user: Path) -> Iterator[str]:
    for event, group, index, handler in Settings(hooks, CODEX).ours():
        label = re.sub(r"\B[A-Z]", r"_\g<0>", event).lower()
        key = ("hooks", "state", f"{hooks}:{label}:{group}:{index}")
        reviewed = _setting([user], *key, "trusted_hash")[0] == _review_hash(label, handler)
        if not reviewed or _setting([user], *key, "enabled")[0] is False:
            yield event


def _review_hash(label: str, handler: Json) -> str:
    """What Codex records on a review: a digest of the handler with its defaults filled in."""
    identity = {"event_name": label, "hooks": [{"async": False, "timeout": 600, **handler}]}
    canonical = json.dumps(identity, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    return f"sha256:{hashlib.sha256(canonical.encode()).hexdigest()}"


def _main_work_tree(root: Path) -> Path:
    """The checkout that a linked work tree belongs to; `root` for any other."""
    if (root / ".git").is_file():
        link = os.fsdecode((root / ".git").read_bytes()).removeprefix("gitdir:").strip()
        git_dir = (root / link).resolve()
        if git_dir.match(".git/worktrees/*"):
            return git_dir.parents[2]
    return root


def _gemini(root: Path, cwd: Path) -> Iterator[str]:
    home = _home("GEMINI_CLI_HOME", "") / ".gemini"
    enabled, path = _setting(
        [root / GEMINI.settings, home / "settings.json"], "hooksConfig", "enabled"
    )
    if enabled is False:
        yield f"{path} turns hooksConfig.enabled off. Remove that key."
    for path in (root / GEMINI.settings, home / "settings.json"):
        if "planfile-hook" in str(_setting([path], "hooksConfig", "disabled")[0]):
            yield f"{path} lists planfile's hooks in hooksConfig.disabled. Take them out."
    if not _gemini_trusts(root, home):
        yield (
            "Gemini does not trust this folder, so it skips its hooks. "
            "Start `gemini` here and trust it, or set GEMINI_CLI_TRUST_WORKSPACE=true."
        )
    if cwd != root:
        yield f"Started in this subfolder, Gemini does not load {GEMINI.settings}. Start it in {root}."


def _gemini_trusts(root: Path, home: Path) -> bool:
    if (forced := os.environ.get("GEMINI_CLI_TRUST_WORKSPACE")) in ("true", "false"):
        return forced == "true"
    if _setting([home / "settings.json"], "security", "folderTrust", "enabled")[0] is False:
        return True
    rules = _load(
        Path(os.environ.get("GEMINI_CLI_TRUSTED_FOLDERS_PATH") or home / "trustedFolders.json")
    )
    for rule in sorted(rules, key=len, reverse=True):
        folder = Path(rule).parent if rules[rule] == "TRUST_PARENT" else Path(rule)
        if root.is_relative_to(os.path.realpath(folder)):
            return rules[rule] in ("TRUST_FOLDER", "TRUST_PARENT")
    return False


def _home(variable: str, default: str) -> Path:
    return Path(os.environ.get(variable) or os.path.expanduser(f"~/{default}"))


def _setting(paths: list[Path], *keys: str) -> tuple[object, Path | None]:
    """A nested key's value in the first file that sets it, and that file."""
    for path in paths:
        value: Any = _load(path)
        for key in keys:
            value = value.get(key) if isinstance(value, dict) else None
        if value is not None:
            return value, path
    return None, None


def _load(path: Path) -> Json:
    """A file of the host's. One that cannot be read sets nothing; the host will complain of it itself."""
    try:
        text = path.read_text(encoding="utf-8-sig")
        data = tomllib.loads(text) if path.suffix == ".toml" else json.loads(text)
    except (OSError, ValueError):
        return {}
    return data if isinstance(data, dict) else {}
