"""The templates that new plans start from: a team's own first, then the built-in ones.

A team's template is a small program that came with the repository, and the hook renders it.
"""

import os
from collections.abc import Mapping

from planfile.base.children import within_limits
from planfile.base.errors import PlanfileError, Refusal
from planfile.base.files import MAX_BYTES, read_text, template_dir
from planfile.base.trust import safe_path
from planfile.formats.native.sections import heading_key
from planfile.formats.source import BOM, Source

_EXTENSIONS = (".md", ".md.j2", ".md.jinja")
_MAY_BE_INCLUDED = (".md", ".j2", ".jinja")  # Any other file may be a secret, such as `.env`.
_MOST_SECONDS = 2
_MOST_MEMORY = 512 * 1024 * 1024


class Templates:
    """`folder` has the team's own, and is empty if there are none."""

    def __init__(self, root: str, folder: str) -> None:
        self._root = root
        self._folder = folder

    def added_sections(self) -> frozenset[str]:
        """The keys of the headings in the team's templates. Their plans may have these sections."""
        lines = [line for file in self._own().values() for line in Source(self._read(file)).lines]
        return frozenset(heading_key(line[3:]) for line in lines if line.startswith("## "))

    def render(self, name: str, values: Mapping[str, str]) -> str:
        files = _templates_in(template_dir()) | self._own()
        if name not in files:
            hint = f"The templates are: {', '.join(sorted(files))}."
            raise PlanfileError("no-template", f"there is no template `{name}`", hint)
        from jinja2 import FunctionLoader, StrictUndefined
        from jinja2.sandbox import SandboxedEnvironment

        environment = SandboxedEnvironment(
            loader=FunctionLoader(self._find), undefined=StrictUndefined, keep_trailing_newline=True
        )

        def rendered() -> str:
            text = ""
            for piece in environment.get_template(files[name]).generate(values):
                text += piece
                if len(text) > MAX_BYTES:
                    message = f"the template `{name}` writes more than the limit of 1 MiB"
                    raise Refusal("too-large", message, "Shorten it.")
            return text

        if not self._folder:
            return rendered()
        try:
            return within_limits(rendered, _MOST_SECONDS, _MOST_MEMORY)
        except ChildProcessError as error:
            message = f"the template `{name}` fails: {error}"
            hint = f"Fix it in {self._folder}. Its variables are: {', '.join(values)}."
            raise PlanfileError("bad-template", message, hint) from error

    def _own(self) -> dict[str, str]:
        return _templates_in(safe_path(self._root, self._folder)) if self._folder else {}

    def _find(self, file: str) -> str | None:
        """The text of a template, or of a file that one includes."""
        if self._folder and os.path.lexists(os.path.join(self._root, self._folder, file)):
            return self._read(file)
        if file in os.listdir(template_dir()):
            return read_text(os.path.join(template_dir(), file))
        return None

    def _read(self, file: str) -> str:
        path = os.path.join(self._folder, file)
        place = safe_path(self._root, path)
        if not os.path.realpath(place).endswith(_MAY_BE_INCLUDED):
            hint = f"A template's name ends in {', '.join(_MAY_BE_INCLUDED)}."
            raise Refusal("unsafe-path", f"{path} is not a template", hint)
        return read_text(place).removeprefix(BOM)


def _templates_in(folder: str) -> dict[str, str]:
    """The file of each template in a folder, by the template's name."""
    try:
        files = sorted(os.listdir(folder))
    except OSError as error:
        message = f"cannot read the templates in {folder}: {error.strerror}"
        hint = "Create it, or fix `templates` in the settings."
        raise PlanfileError("bad-config", message, hint) from error
    return {
        file.removesuffix(extension): file
        for file in files
        for extension in _EXTENSIONS
        if file.endswith(extension)
    }
