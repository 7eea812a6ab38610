"""Cursor and VS Code, under the lines for other hosts. The input follows their documentation."""

import json
import os
import subprocess
from datetime import UTC, datetime

import pytest
from chat import SILENCE, Chat, Claude
from support import BIN, PLAN

import planfile


class Editor(Chat):
    def lines(self, event):
        (group,) = json.loads(self.repo.read(".claude/settings.json"))["hooks"][event]
        return [group["hooks"][0]["command"]]

    def send(self, event, **fields):
        payload = json.dumps(self.payload(event, fields))
        return sum(
            (self.read_answer(self.run(line, payload)) for line in self.lines(event)), SILENCE
        )

    def run(self, line, payload):
        options = {"cwd": self.repo, "env": os.environ | self.env, "text": True}
        done = subprocess.run(["sh", "-c", line], input=payload, capture_output=True, **options)
        assert done.returncode == (2 if done.stderr else 0), done.stderr
        return done


class Cursor(Editor):
    name = title = "Cursor"
    shell_tool = "Shell"
    reads = ("Read", "List", "Grep", "Fetch", "ReadLints", "MCP:docs")

    def payload(self, event, fields):
        name = "beforeSubmitPrompt" if event == self.prompt_event else event[0].lower() + event[1:]
        place = {"cwd": "", "workspace_roots": [str(self.repo.path)]}
        ids = {"conversation_id": self.session, "cursor_version": "3.20.17"}
        return {"hook_event_name": name, **ids, **place, **fields}

    def run(self, line, payload):
        self.env = {"CURSOR_VERSION": "3.20.17", "CLAUDE_PROJECT_DIR": str(self.repo.path)}
        return super().run(f"{line} <<'END'\n{payload}\nEND", "")

    def ask_to_write(self, path):
        return self.call("Write", file_path=path)


class VSCode(Editor):
    name = title = "VS Code"
    shell_tool = "run_in_terminal"
    reads = ("read_file", "list_dir", "grep_search", "semantic_search", "get_errors", "a_new_one")

    def extras(self):
        return {"timestamp": datetime.now(UTC).isoformat()}

    def lines(self, event):
        hooks = json.loads(self.repo.read(".github/hooks/planfile.json"))["hooks"]
        name = "userPromptSubmitted" if event == self.prompt_event else event[0].lower() + event[1:]
        return super().lines(event) + [handler["bash"] for handler in hooks.get(name, [])]

    def ask_to_write(self, path):
        return self.call("multi_replace_string_in_file", replacements=[{"filePath": path}])


@pytest.fixture(params=[Cursor, VSCode])
def editor(request, repo):
    planfile.init(["claude", "copilot"], cwd=repo)
    repo.git("add", ".")
    repo.commit()
    return request.param(repo)


def test_a_skill_is_refused_once_and_starts_no_task(editor, repo):
    assert editor.start() == editor.say("Hello.") == SILENCE
    assert editor.skill("implement task").refusal.count(f"cannot guard {editor.title}") == 1
    assert repo.git("status", "--porcelain", "--ignored") == ""
    assert editor.write("src/app.py") == SILENCE


def test_under_a_task_it_reads_and_writes_only_the_plan(editor, repo):
    planfile.plan("task", cwd=repo)
    assert f"cannot guard {editor.title}" in editor.start().notice
    assert all(editor.call(tool) == SILENCE for tool in editor.reads)
    assert editor.shell("git status") == editor.write(PLAN) == SILENCE
    assert "may not change src/app.py" in editor.write("src/app.py").refusal
    assert "`planfile done --pause`" in editor.shell("touch a").refusal


@pytest.mark.parametrize(("words", "mode"), [("go", "act"), ("cancel", "off")])
def test_the_words_that_a_denial_names_are_heard(editor, repo, words, mode):
    planfile.plan("task", cwd=repo)
    repo.plan()
    assert not editor.say(words).refusal
    assert repo.mode == mode
    assert editor.write("src/app.py") == SILENCE


def test_a_damaged_task_stops_neither_reads_nor_cancel(editor, repo):
    planfile.plan("task", cwd=repo)
    repo.write(".planfile/task.json", "{")
    assert editor.call(editor.reads[0]) == SILENCE
    editor.say("cancel")
    assert repo.mode == "off"


def test_another_windows_task_does_not_restrict_it(editor, repo):
    Claude(repo).skill("implement task")
    assert editor.write("src/app.py") == SILENCE


def test_input_that_cursor_gave_to_another_command_denies_nothing(repo):
    planfile.plan("task", cwd=repo)
    line = f"{BIN / 'planfile-hook'} claude || exit 2"
    assert Cursor(repo).run(line, '{"prompt": "cancel"}').returncode == 0


def test_an_unknown_agent_gets_a_reason_and_a_way_out_that_needs_no_hook(repo):
    planfile.plan("task", cwd=repo)
    call = {"tool_name": "Write", "tool_input": {"file_path": "a"}, "timestamp": "2026-01-01"}
    denied = repo.hook("claude", "PreToolUse", **call)
    assert denied.returncode == 2
    assert "does not know this agent" in denied.stderr
    assert "`planfile done --pause`" in denied.stderr
