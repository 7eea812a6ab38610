"""A host is one file and its templates."""

import json
import os
import re
import shutil
import subprocess
import sys

from support import PROJECT

from planfile import hosts

SOURCE = PROJECT / "src/planfile"
NEW_HOST = """
from planfile.hosts import Host

HOST = Host(
    name="acme",
    title="Acme",
    programs=("acme",),
    events={"BeforeCall": "tool", "OnMessage": "prompt"},
    harmless_tools=["look"],
    file_tools={"put": "target"},
    forbidden_tools={},
    shell_tool="sh",
    searches_by_shell=False,
    settings=".acme/hooks.json",
    skill_files={".acme/{name}.md": "acme.md"},
)
"""


def test_no_other_module_names_a_host():
    """`formats/foreign` is about the plans that these tools write, not about guarding them."""
    name = re.compile("|".join(hosts.NAMES), re.I)
    naming = {path.parent for path in SOURCE.rglob("*.py") if name.search(path.read_text())}
    assert naming == {SOURCE / "hosts", SOURCE / "formats/foreign"}


def test_a_new_file_is_a_host_that_installs_and_guards(repo, tmp_path):
    package = tmp_path / "site/planfile"
    shutil.copytree(SOURCE, package)
    shutil.copytree(PROJECT / "templates", package / "templates")
    (package / "hosts/acme.py").write_text(NEW_HOST)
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
