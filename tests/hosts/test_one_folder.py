"""A host is one folder and its templates."""

import json
import os
import re
import shutil
import subprocess
import sys

from support import PROJECT

from planfile import hosts

SOURCE = PROJECT / "src/planfile"
EVENTS = """
from planfile.hosts import Host

class Acme(Host):
    name = "acme"
    title = "Acme"
    programs = ("acme",)
    events = {"BeforeCall": "tool", "OnMessage": "prompt"}
    settings_files = (".acme/hooks.json",)
    harmless_tools = ("look",)
    file_tools = {"put": "target"}
    shell_tool = "sh"
    skill_file = ".acme/{name}.md"

HOST = Acme()
"""
INSTALL = """
from planfile.hosts.acme.events import HOST
from planfile.hosts.install.json_settings import JsonInstaller

class AcmeInstaller(JsonInstaller):
    host = HOST

INSTALLER = AcmeInstaller()
"""


def test_no_other_module_names_a_host():
    """`formats/foreign` is about the plans that these tools write, not about guarding them."""
    name = re.compile("|".join(hosts.NAMES), re.I)
    naming = {path.parent for path in SOURCE.rglob("*.py") if name.search(path.read_text())}
    outside = {folder for folder in naming if not folder.is_relative_to(SOURCE / "hosts")}
    assert outside == {SOURCE / "formats/foreign"}


def test_a_new_folder_is_a_host_that_installs_and_guards(repo, tmp_path):
    package = tmp_path / "site/planfile"
    shutil.copytree(SOURCE, package)
    shutil.copytree(PROJECT / "templates", package / "templates")
    (package / "hosts/acme").mkdir()
    (package / "hosts/acme/events.py").write_text(EVENTS)
    (package / "hosts/acme/install.py").write_text(INSTALL)
    frames = package / "templates/skills/hosts"
    shutil.copy(frames / "codex.md", frames / "acme.md")
    env = os.environ | {"PYTHONPATH": str(package.parent)}

    def hook(event, **fields):
        (entry,) = json.loads(repo.read(".acme/hooks.json"))["hooks"][event]
        payload = json.dumps({"cwd": str(repo.path), "hook_event_name": event, **fields})
        line = entry["hooks"][0]["command"]
        return subprocess.run(["sh", "-c", line], cwd=repo, env=env, input=payload.encode())

    init = [sys.executable, "-m", "planfile", "init", "--agent", "acme"]
    subprocess.run(init, cwd=repo, env=env, check=True)
    assert (repo / ".acme/planfile-implement.md").exists()
    hook("OnMessage", prompt="/planfile-implement add tax")
    assert hook("BeforeCall", tool_name="look").returncode == 0
    assert hook("BeforeCall", tool_name="put", tool_input={"target": "a.py"}).returncode == 2
