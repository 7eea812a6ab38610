"""What is installed for a host, found without parsing its settings: each prompt asks."""

import os

from planfile.base.files import read_bytes
from planfile.hosts import Event, Host, load
from planfile.hosts.places import project_files

SCRIPT = "planfile-hook"


def installs(host: Host, root: str) -> list[str]:
    """The installs whose hooks the host may run, each by the arguments of its lines."""
    sources = _sources(host)
    found = [install for source in sources for install in in_project(source, root)]
    return found + [f"{source.name} --user" for source in sources if for_user(source)]


def in_project(host: Host, root: str) -> list[str]:
    """For each of a project's files that names the hook, the arguments that it gives it."""
    local = f"{host.name} --local"
    texts = map(_peek, project_files(root, *host.settings_files))
    return [local if local in text else host.name for text in texts if SCRIPT in text]


def for_user(host: Host) -> bool:
    return any(SCRIPT in _peek(host.user_path(path)) for path in host.settings_files[:1])


def unloaded_skill(host: Host, event: Event, root: str, skill: str) -> str | None:
    """The file of a typed skill, such as "review", if the host has not given it to the agent."""
    paths = [source.skill_file.format(name=f"planfile-{skill}") for source in _sources(host)]
    places = [*project_files(root, *paths), host.user_path(paths[0])]
    files = [place for place in places if os.path.isfile(place)]
    copies = len(set(map(os.path.realpath, files)))
    return files[0] if files and not host.has_loaded_skill(event, copies) else None


def _sources(host: Host) -> list[Host]:
    return [host, *map(load, host.runs_hooks_of)]


def _peek(settings: str) -> str:
    try:
        return os.fsdecode(read_bytes(settings) or b"")
    except OSError:  # Then the host cannot read it either.
        return ""
