"""The files of an install for all of the user's repositories, by their absolute paths."""

from pathlib import Path

from planfile.base.config import Config
from planfile.hosts import Host
from planfile.hosts._lines import Install
from planfile.hosts._settings import Settings
from planfile.install import skills
from planfile.install.writing import Texts


def settings_path(host: Host) -> str:
    return host.user_path(host.user_settings)


def read_settings(host: Host) -> Settings:
    return host.read_settings(Path(settings_path(host)))


def installed(host: Host, folder: str) -> Texts:
    """No project's settings apply, so the skills name the default models."""
    hooks = read_settings(host).with_hooks(Install("--user", folder))
    texts = {host.user_path(path): text for path, text in skills.render(host, Config({})).items()}
    ours = {path: text for path, text in texts.items() if not skills.is_users(host, Path(path))}
    return {settings_path(host): hooks, **ours}


def removed(host: Host) -> Texts:
    paths = map(host.user_path, skills.files(host))
    ours = [path for path in paths if not skills.is_users(host, Path(path))]
    rest = read_settings(host).without_hooks()
    if rest is None and Path(settings_path(host)).is_symlink():  # The link must lead somewhere.
        rest = "{}\n"
    return {settings_path(host): rest, **dict.fromkeys(ours)}
