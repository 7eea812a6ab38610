"""The templates that new plans start from: a team's own first, then the built-in ones."""

from __future__ import annotations

import os
from collections.abc import Mapping

from planfile.errors import PlanfileError
from planfile.files import read_text, template_dir
from planfile.formats.native.sections import heading_key
from planfile.formats.source import Source

_ENDINGS = (".md", ".md.j2", ".md.jinja")


def _in_folder(folder: str) -> dict[str, str]:
    try:
        names = sorted(os.listdir(folder))
    except OSError as error:
        hint = "Create it, or mend `templates` in the settings."
        raise PlanfileError(
            "bad-config", f"cannot read the templates in {folder}: {error.strerror}", hint
        ) from error
    return {
        n.removesuffix(end): os.path.join(folder, n)
        for n in names
        for end in _ENDINGS
        if n.endswith(end)
    }


def added_sections(own_folder: str | None) -> frozenset[str]:
    """The keys of the headings in a team's templates. Their plans may have these sections."""
    paths = _in_folder(own_folder).values() if own_folder else ()
    lines = (line for path in paths for line in Source(read_text(path)).lines)
    return frozenset(heading_key(line[3:]) for line in lines if line.startswith("## "))


def render_template(name: str, own_folder: str | None, values: Mapping[str, str]) -> str:
    from jinja2 import FileSystemLoader, StrictUndefined
    from jinja2.sandbox import SandboxedEnvironment

    folders = [own_folder, template_dir()] if own_folder else [template_dir()]
    templates = {
        name: path for folder in reversed(folders) for name, path in _in_folder(folder).items()
    }
    if name not in templates:
        hint = f"The templates are: {', '.join(sorted(templates))}."
        raise PlanfileError("no-template", f"there is no template `{name}`", hint)
    text = read_text(templates[name]).removeprefix("\ufeff")
    loader = FileSystemLoader(folders)
    environment = SandboxedEnvironment(
        loader=loader, undefined=StrictUndefined, keep_trailing_newline=True
    )
    try:
        return environment.from_string(text).render(values)
    except Exception as error:  # A template is a small program, and can fail like one.
        hint = f"Mend {templates[name]}. Its variables are: {', '.join(values)}."
        raise PlanfileError(
            "bad-template", f"the template `{name}` fails: {error}", hint
        ) from error
