"""The templates that new plans start from: a team's own first, then the built-in ones."""

import os
from collections.abc import Mapping

from planfile.errors import PlanfileError
from planfile.files import read_text, template_dir
from planfile.formats.lexer import BOM, split_lines
from planfile.formats.native.sections import heading_key


def added_sections(own_folder: str | None) -> frozenset[str]:
    """The keys of the headings in a team's templates. Their plans may have these sections."""
    if not own_folder:
        return frozenset()
    lines = []
    for path in _templates_in(own_folder).values():
        lines += split_lines(read_text(path))
    return frozenset(heading_key(line[3:]) for line in lines if line.startswith("## "))


def render_template(name: str, own_folder: str | None, values: Mapping[str, str]) -> str:
    from jinja2 import FileSystemLoader, StrictUndefined
    from jinja2.sandbox import SandboxedEnvironment

    folders = [template_dir()]
    templates = _templates_in(template_dir())
    if own_folder:
        folders.insert(0, own_folder)
        templates.update(_templates_in(own_folder))
    if name not in templates:
        hint = f"The templates are: {', '.join(sorted(templates))}."
        raise PlanfileError("no-template", f"there is no template `{name}`", hint)
    text = read_text(templates[name]).removeprefix(BOM)
    environment = SandboxedEnvironment(
        loader=FileSystemLoader(folders), undefined=StrictUndefined, keep_trailing_newline=True
    )
    try:
        return environment.from_string(text).render(values)
    except Exception as error:  # A template is a small program, and can fail like one.
        message = f"the template `{name}` fails: {error}"
        hint = f"Fix {templates[name]}. Its variables are: {', '.join(values)}."
        raise PlanfileError("bad-template", message, hint) from error


def _templates_in(folder: str) -> dict[str, str]:
    """The path of each template in a folder, by its name."""
    try:
        files = sorted(os.listdir(folder))
    except OSError as error:
        message = f"cannot read the templates in {folder}: {error.strerror}"
        hint = "Create it, or fix `templates` in the settings."
        raise PlanfileError("bad-config", message, hint) from error
    templates = {}
    for file in files:
        for extension in (".md", ".md.j2", ".md.jinja"):
            if file.endswith(extension):
                templates[file.removesuffix(extension)] = os.path.join(folder, file)
    return templates
