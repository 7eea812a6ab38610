"""A plugin file, for a host that has no settings for hooks. It is a template around one line."""

import json
import re
from contextlib import suppress
from pathlib import Path

from planfile.base.errors import PlanfileError
from planfile.base.files import read_text, template_dir
from planfile.hosts import Host
from planfile.hosts._lines import Install, folder_in, hook_line
from planfile.hosts._settings import Hook, Settings

_STRING = r'"(?:[^"\\\n]|\\.)*+"?'


class Plugin(Settings):
    """As with a skill, one without planfile's mark is the user's, and is left alone."""

    def __init__(self, path: Path, host: Host) -> None:
        super().__init__(path, host)
        self.path = path
        self.is_users = self.text is not None and host.mark not in self.text
        folder = _folder(self.text or "")
        events = host.events if folder is not None else ()
        self.hooks = [Hook(event, folder or "", 0, 0, {}) for event in events]

    def with_hooks(self, install: Install) -> str | None:
        if self.is_users and not self.hooks:
            hint = "Rename it, and try again. Nothing was changed."
            raise PlanfileError("bad-settings", f"{self.path} was not written by planfile", hint)
        if self.is_users:
            return self.text
        line = hook_line(self.host, "tool", install)
        template = read_text(f"{template_dir()}/plugins/{self.host.name}{self.path.suffix}")
        marked = template.replace("{{ mark }}", self.host.mark)
        return marked.replace("{{ line }}", json.dumps(line))

    def without_hooks(self) -> str | None:
        return self.text if self.is_users else None


def _folder(text: str) -> str | None:
    for string in re.findall(_STRING, text):
        with suppress(ValueError):
            folder = folder_in(json.loads(string))
            if folder is not None:
                return folder
    return None
