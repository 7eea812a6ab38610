"""The files of a host's skills. One without planfile's mark is the user's, and is left alone."""

from pathlib import Path

from jinja2 import FileSystemLoader, StrictUndefined
from jinja2.sandbox import SandboxedEnvironment

from planfile.base.config import Config
from planfile.base.files import read_bytes, template_dir
from planfile.base.trust import why_refused
from planfile.hosts import Host


def render(host: Host, settings: Config) -> dict[str, str]:
    """The text of each file, by its path from a work tree's root or from the user's home."""
    templates = SandboxedEnvironment(
        loader=FileSystemLoader(Path(template_dir(), "skills")),
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    texts = {}
    for path, (skill, wrapper) in files(host).items():
        texts[path] = templates.get_template(f"hosts/{wrapper}").render(
            name=f"planfile-{skill}",
            skill=templates.get_template(f"{skill}.md").module,
            model=settings.act_model if skill == "act" else settings.plan_model,
            mark=host.mark,
        )
    return texts


def files(host: Host) -> dict[str, tuple[str, str]]:
    """Each file's path, with its skill and the template that wraps the skill for the host."""
    return {
        path.format(name=f"planfile-{skill}"): (skill, wrapper)
        for skill in host.skills
        for path, wrapper in host.skill_files.items()
    }


def is_users(host: Host, path: Path) -> bool:
    content = read_bytes(str(path)) or b""
    return path.exists() and host.mark.encode() not in content


def users_in(host: Host, root: Path) -> list[str]:
    """The user's own among a project's skills. One that is linked in from outside is not read."""
    present = [path for path in files(host) if (root / path).exists()]
    return [path for path in present if why_refused(str(root), path) or is_users(host, root / path)]
