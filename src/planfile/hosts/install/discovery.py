"""Which hosts a person uses, and which of them have planfile's hooks."""

import os
import shutil

from planfile import hosts
from planfile.hosts import Host
from planfile.hosts.install.installer import installer_for
from planfile.hosts.installed import for_user, in_project


def in_use(root: str | None) -> dict[str, str]:
    """The name of each host that there is a sign of, with that sign."""
    signs = {host.name: _sign_of(host, root) for host in hosts.load_all()}
    return {name: sign for name, sign in signs.items() if sign}


def _sign_of(host: Host, root: str | None) -> str | None:
    signs = installer_for(host).signs
    for path in signs:
        if root and os.path.exists(os.path.join(root, path)):
            return f"this project has {path}"
    if shutil.which(host.programs[0]):
        return f"`{host.programs[0]}` is on PATH"
    for path in map(host.user_path, signs):
        if os.path.exists(path):
            return f"you have {path}"
    return None


def installed(root: str | None, *, user: bool) -> dict[str, str]:
    """The name of each host with hooks in the project or, with `user`, in the user's settings."""
    found = {}
    for host in hosts.load_all():
        if root and in_project(host, root):
            found[host.name] = "installed in this project"
        elif user and for_user(host):
            found[host.name] = "installed for you"
    return found
