"""How planfile is installed for OpenCode."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from planfile.base.errors import PlanfileError
from planfile.base.files import read_text, template_dir
from planfile.hosts.install.installer import Installer, text_of
from planfile.hosts.install.lines import Install, folder_in
from planfile.hosts.opencode.events import HOST

_STRING = r'"(?:[^"\\\n]|\\.)*+"?'


class OpenCodeInstaller(Installer):
    """Its file of hooks is a plugin: a template around one line."""

    host = HOST
    signs = (".opencode", "opencode.json", "opencode.jsonc", ".config/opencode")
    notes = (
        "OpenCode loads plugins when it starts, so restart it. `opencode --pure` loads none.",
        "A command does not switch OpenCode's model. Choose it with `/models`; "
        "you can plan on one model and say `go` to another.",
    )

    def folder(self, file: Path) -> str | None:
        for string in re.findall(_STRING, text_of(file) or ""):
            with suppress(ValueError):
                folder = folder_in(json.loads(string))
                if folder is not None:
                    return folder
        return None

    def with_hooks(self, file: Path, install: Install) -> str | None:
        if not self.is_users(file):
            template = read_text(f"{template_dir()}/plugins/opencode.js")
            line = json.dumps(self.line("tool", install))
            return template.replace("{{ mark }}", self.mark).replace("{{ line }}", line)
        if self.folder(file) is None:
            hint = "Rename it, and try again. Nothing was changed."
            raise PlanfileError("bad-settings", f"{file} was not written by planfile", hint)
        return text_of(file)

    def without_hooks(self, file: Path) -> str | None:
        return text_of(file) if self.is_users(file) else None

    def project_traps(self, root: Path, cwd: Path) -> Iterator[str]:
        yield from _switched_off("OPENCODE_DISABLE_PROJECT_CONFIG")

    def traps(self, file: Path, root: str | None) -> Iterator[str]:
        yield from _switched_off("OPENCODE_PURE")
        if self.is_users(file):
            yield (
                f"planfile cannot tell whether the hooks will run: {file} has your own edits, "
                "and OpenCode silently skips a broken plugin. "
                "To start over, delete it and run `planfile init` again."
            )


def _switched_off(variable: str) -> Iterator[str]:
    if os.environ.get(variable, "").lower() in ("1", "true"):
        yield f"With {variable} set, OpenCode does not load the plugin. Unset it."


INSTALLER = OpenCodeInstaller()
