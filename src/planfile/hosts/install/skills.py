"""The files of a host's skills, by their paths in a project."""

from pathlib import Path

from jinja2 import FileSystemLoader, StrictUndefined
from jinja2.sandbox import SandboxedEnvironment

from planfile.base.config import Config
from planfile.base.files import template_dir
from planfile.hosts.install.installer import Installer


def files(installer: Installer) -> dict[str, tuple[str, str]]:
    """Each file's path, with its skill and the template that wraps the skill for the host."""
    return {
        path.format(name=f"planfile-{skill}"): (skill, wrapper)
        for skill in installer.skills
        for path, wrapper in installer.skill_templates().items()
    }


def render(installer: Installer, settings: Config) -> dict[str, str]:
    templates = SandboxedEnvironment(
        loader=FileSystemLoader(Path(template_dir(), "skills")),
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    texts = {}
    for path, (skill, wrapper) in files(installer).items():
        texts[path] = templates.get_template(f"hosts/{wrapper}").render(
            name=f"planfile-{skill}",
            skill=templates.get_template(f"{skill}.md").module,
            model=settings.act_model if skill == "act" else settings.plan_model,
            mark=installer.mark,
        )
    return texts
