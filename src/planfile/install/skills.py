"""The skills' files for a host, and how to tell them from anybody else's."""

from __future__ import annotations

from pathlib import Path

from jinja2 import FileSystemLoader, StrictUndefined
from jinja2.sandbox import SandboxedEnvironment

from planfile.config import Config
from planfile.files import read_bytes, template_dir
from planfile.install.hosts import Host


def render(host: Host, config: Config) -> dict[str, str]:
    """Each file's text, by its path from the root."""
    templates = SandboxedEnvironment(
        loader=FileSystemLoader(Path(template_dir(), "skills")),
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    return {
        path: templates.get_template(f"hosts/{wrapper}").render(
            name=f"planfile-{skill}",
            skill=templates.get_template(f"{skill}.md").module,
            model=config.act_model if skill == "act" else config.plan_model,
            mark=_mark(host),
        )
        for path, (skill, wrapper) in files(host).items()
    }


def files(host: Host) -> dict[str, tuple[str, str]]:
    """The skill and the wrapper that make each file."""
    return {
        path.format(name=f"planfile-{skill}"): (skill, wrapper)
        for skill in host.skills
        for path, wrapper in host.skill_files.items()
    }


def is_foreign(path: Path, host: Host) -> bool:
    return path.exists() and _mark(host).encode() not in (read_bytes(str(path)) or b"")


def _mark(host: Host) -> str:
    # It names the host, since some projects link one host's skills folder to another's.
    return (
        f"Written by `planfile init --agent {host.name}`. Delete this line to keep your own edits."
    )
