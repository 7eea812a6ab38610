"""Project files whose lines name the script's folder, as the first release wrote them."""

import json
import os
import subprocess

import pytest
from chat import SILENCE, Claude
from support import BIN, STALE_QUESTION

from planfile import hosts, init

SHARED, LOCAL = ".claude/settings.json", ".claude/settings.local.json"


def settings(folder):
    line = f'PATH="$PATH:{folder}"; command -v planfile-hook >/dev/null || exit 0; '
    line += "planfile-hook claude || exit $(($? == 2 ? 2 : 1))"
    group = {"hooks": [{"type": "command", "command": line}]}
    return json.dumps({"hooks": {event: [group] for event in hosts.load("claude").events}})


class ByItsLines(Claude):
    """It runs each distinct line of the project's two files."""

    def send(self, event, **fields):
        payload = json.dumps(self.payload(event, fields))
        groups = [json.loads(self.repo.read(file))["hooks"][event][0] for file in (SHARED, LOCAL)]
        options = {"cwd": self.repo, "input": payload, "capture_output": True, "text": True}
        lines = {group["hooks"][0]["command"] for group in groups}
        runs = [subprocess.run(["sh", "-c", line], **options) for line in lines]
        return sum(map(self.read_answer, runs), SILENCE)


def test_they_are_found_replaced_and_removed(repo):
    before = repo.files()
    repo.write(SHARED, settings("/opt/theirs/bin"))
    assert f"out of date: {SHARED}" in init("claude", check=True, cwd=repo).problems[0]
    init("claude", cwd=repo)
    assert "/opt/theirs" not in repo.read(SHARED)
    assert init("claude", check=True, cwd=repo).ok
    repo.write(SHARED, settings("$HOME/.local/bin"))
    init("claude", remove=True, cwd=repo)
    assert repo.files() == before


@pytest.mark.parametrize("flag", ["", " --local"])
def test_beside_a_shared_line_each_word_counts_once(repo, flag):
    init("claude", cwd=repo)
    repo.write(LOCAL, settings(BIN).replace("hook claude", f"hook claude{flag}"))
    chat = ByItsLines(repo)
    chat.skill("implement task")
    repo.plan()
    repo.commit()
    assert chat.say("proceed").notice.count(STALE_QUESTION) == 1
    assert repo.mode == "plan"


@pytest.mark.parametrize("file", [SHARED, LOCAL])
@pytest.mark.parametrize("folder", ["tools", "", "{root}/tools"])
def test_a_check_runs_no_program_of_the_repository(repo, monkeypatch, file, folder):
    for script in ("tools/planfile-hook", "planfile-hook"):
        repo.write(script, f"#!/bin/sh\n: > {repo / 'ran'}\n")
        (repo / script).chmod(0o755)
    repo.write(file, settings(folder.format(root=repo.path)))
    monkeypatch.setenv("PATH", os.defpath)
    assert repo.run("init", "--agent", "claude", "--check").returncode == 1
    assert not (repo / "ran").exists()
