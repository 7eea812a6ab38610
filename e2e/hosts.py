"""Each host's CLI, run in a scratch repository and home, with nothing inherited."""

import json
import os
import re
import shutil
import subprocess
import sys
from contextlib import closing, contextmanager
from pathlib import Path

from .model import Call, FromRequest, scripted, strings
from .windows import ClaudeWindow, CodexWindow, CopilotWindow, GeminiWindow, OpenCodeWindow, Window

SCRIPTS = Path(sys.executable).parent


class Host:
    runs_commands = ()  # The flags with which a window asks about no command.
    name: str
    window_type: type[Window]
    sigil = "/"  # What a person types before a skill's name.

    def __init__(self, scratch, modules):
        self.modules = modules
        self.repo, self.home, temp, tools = (
            scratch / name for name in ("repo", "home", "tmp", "bin")
        )
        for folder in (self.repo, self.home, temp, tools):
            folder.mkdir()
        # Links, as pipx makes them: a test uninstalls planfile by deleting these two.
        self.scripts = [tools / name for name in ("planfile", "planfile-hook")]
        for script in self.scripts:
            script.symlink_to(SCRIPTS / script.name)
        for program in ("git", "node"):
            (tools / program).symlink_to(shutil.which(program))
        self.env = {"HOME": str(self.home), "TMPDIR": str(temp), "PATH": f"{tools}:{os.defpath}"}
        self.write_home(".gitconfig", "[user]\nname = Test\nemail = test@example.com\n")

    def write_home(self, name, text):
        (self.home / name).parent.mkdir(parents=True, exist_ok=True)
        (self.home / name).write_text(text)

    def run(self, *command, env=None, cwd=".", check=True):
        result = subprocess.run(
            command,
            cwd=self.repo / cwd,
            env=self.env | (env or {}),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=120,
        )
        assert not (check and result.returncode), result.stdout + result.stderr
        return result.stdout

    def say(self, prompt, *calls, cwd=".", flags=(), resume=False):
        """One turn: the person's message, and the calls that the model makes in answer."""
        with scripted(calls) as model:
            command, env = self.launch(model.url)
            words = self.resumed(prompt) if resume else self.headless(prompt)
            output = self.run(*command, *flags, *words, env=env, cwd=cwd)
        if model.error:
            raise model.error
        assert model.requests and not model.steps, output
        return model

    @contextmanager
    def window(self, cwd=".", env=None, flags=()):
        """The CLI on a terminal, with a model of its own, ready for a message."""
        with scripted([]) as model:
            command, variables = self.launch(model.url)
            command += [*self.window_type.flags, *flags]
            variables = self.env | variables | self.window_type.variables | (env or {})
            with closing(self.window_type(model, command, self.repo / cwd, variables)) as window:
                window.wait_for_start()
                yield window

    def resumed(self, prompt):
        """As `headless`, in the latest conversation."""
        return [*self.headless(prompt), "--continue"]

    def trust(self):
        """Answer what the host asks the person before it runs a project's hooks."""

    def review_hooks(self):
        """Answer what the host asks about hooks that are new."""

    def propose_for_task(self, text):
        """As `propose`, while a task of planfile's is in plan mode."""
        return self.propose(text)

    def planfile(self, *arguments):
        return json.loads(self.run("planfile", *arguments, "--json", check=False))

    @property
    def mode(self):
        return self.planfile("status")["mode"]


CLAUDE_SETTINGS = {
    "showClearContextOnPlanAccept": True,
    # Auto mode would ask the scripted model to judge each call.
    "permissions": {"disableAutoMode": "disable"},
}


class Claude(Host):
    runs_commands = ("--allowedTools", "Bash")
    name = "claude"
    window_type = ClaudeWindow

    def trust(self):
        state = {
            "hasCompletedOnboarding": True,
            "customApiKeyResponses": {"approved": ["dummy"]},
            "projects": {str(self.repo): {"hasTrustDialogAccepted": True}},
        }
        self.write_home(".claude/.claude.json", json.dumps(state))
        self.write_home(".claude/settings.json", json.dumps(CLAUDE_SETTINGS))

    def launch(self, url):
        # Without install scripts, the binary stays in the package for this platform.
        binary = next(self.modules.glob("@anthropic-ai/claude-code-*/claude"))
        off = [
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC",
            "DISABLE_AUTOUPDATER",
            "DISABLE_TELEMETRY",
        ]
        env = dict.fromkeys([*off, "DISABLE_ERROR_REPORTING"], "1") | {
            "ANTHROPIC_BASE_URL": url,
            "ANTHROPIC_API_KEY": "dummy",
            "CLAUDE_CONFIG_DIR": str(self.home / ".claude"),
        }
        # The session's own model is neither of planfile's, so that a switch shows.
        flags = ["--model", "haiku", "--permission-mode", "acceptEdits", "--allowedTools", "Bash"]
        return [binary, *flags], env

    def headless(self, prompt):
        return ["-p", prompt]

    @contextmanager
    def background(self, prompt, *calls):
        """A session under a daemon, which belongs to the scratch home and is stopped afterwards."""
        with scripted(calls) as model:
            (binary, *flags), env = self.launch(model.url)
            env |= ClaudeWindow.variables
            try:
                self.run(binary, *flags, "--bg", prompt, env=env)
                yield model
            finally:
                self.run(binary, "daemon", "stop", "--any", env=env)
        if model.error:
            raise model.error

    def propose(self, text):
        """The steps that write a plan and put it to the person, in the host's own plan mode."""
        return (
            FromRequest(lambda request: self.write(self.plan_file(request), text)),
            Call("ExitPlanMode", {}),
        )

    def plan_file(self, request):
        """The file that Claude has made up for the plan, and told the model of."""
        return re.findall(r"/\S+/plans/[\w-]+\.md", "\n".join(strings(request)))[-1]

    def shell(self, command):
        return Call("Bash", {"command": command})

    def read(self, path):
        return Call("Read", {"file_path": str(self.repo / path)})

    def write(self, path, text):
        return Call("Write", {"file_path": str(self.repo / path), "content": text})

    def edit(self, path, old, new):
        return Call(
            "Edit", {"file_path": str(self.repo / path), "old_string": old, "new_string": new}
        )


CODEX_CONFIG = """\
model_provider = "scripted"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false

[features]
plugins = false
apps = false
daemon_auto_start = false
daemon_updates = false
unbounded_connection_retries = false

[model_providers.scripted]
name = "scripted"
wire_api = "responses"
env_key = "SCRIPTED_KEY"
request_max_retries = 0
stream_max_retries = 0
"""


class Codex(Host):
    name = "codex"
    window_type = CodexWindow
    sigil = "$"

    def trust(self):
        config = f'{CODEX_CONFIG}[projects."{self.repo}"]\ntrust_level = "trusted"\n'
        self.write_home(".codex/config.toml", config)
        for hook in self.hooks():
            config += f'[hooks.state."{hook["key"]}"]\ntrusted_hash = "{hook["currentHash"]}"\n'
        self.write_home(".codex/config.toml", config)

    def review_hooks(self):
        self.trust()

    def hooks(self):
        """Codex's own list of the hooks, with the digest that a review would record for each."""
        messages = [
            {
                "id": 1,
                "method": "initialize",
                "params": {"clientInfo": {"name": "test", "version": "1"}},
            },
            {"method": "initialized"},
            {"id": 2, "method": "hooks/list", "params": {"cwds": [str(self.repo)]}},
        ]
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        command = [self.modules / ".bin/codex", "app-server"]
        with subprocess.Popen(command, cwd=self.repo, env=self.env, text=True, **pipes) as server:
            server.stdin.writelines(f"{json.dumps(message)}\n" for message in messages)
            server.stdin.flush()
            answer = next(reply for reply in map(json.loads, server.stdout) if reply.get("id") == 2)
            server.communicate(timeout=30)
        return answer["result"]["data"][0]["hooks"]

    def launch(self, url):
        provider = f'model_providers.scripted.base_url="{url}/v1"'
        # Codex's own sandbox is off, so that whatever is denied was denied by planfile.
        flags = ["-c", provider, "-s", "danger-full-access"]
        return [self.modules / ".bin/codex", *flags], {"SCRIPTED_KEY": "dummy"}

    def headless(self, prompt):
        return ["exec", prompt]

    def resumed(self, prompt):
        return ["exec", "resume", "--last", prompt]

    def propose(self, text):
        return (f"<proposed_plan>\n{text.rstrip()}\n</proposed_plan>",)

    def shell(self, command):
        # A login shell would reset PATH, and lose planfile.
        arguments = json.dumps({"cmd": command, "login": False})
        # On a terminal, Codex offers the shell only inside its JavaScript tool.
        return Call("exec", f"text((await tools.exec_command({arguments})).output)")

    def read(self, path):
        return self.shell(f"cat {path}")

    def write(self, path, text):
        return self.patch(f"*** Add File: {path}", *(f"+{line}" for line in text.splitlines()))

    def edit(self, path, old, new):
        return self.patch(f"*** Update File: {path}", "@@", f"-{old}", f"+{new}")

    def patch(self, *lines):
        return Call("apply_patch", "\n".join(["*** Begin Patch", *lines, "*** End Patch"]))


GEMINI_SETTINGS = {
    "security": {"auth": {"selectedType": "gemini-api-key"}},
    "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
    "privacy": {"usageStatisticsEnabled": False},
}
GEMINI_POLICY = """\
[[rule]]
toolName = "run_shell_command"
decision = "allow"
priority = 100
modes = ["autoEdit"]
"""


class Gemini(Host):
    runs_commands = ("--allowed-tools", "run_shell_command")
    name = "gemini"
    window_type = GeminiWindow

    def trust(self):
        self.write_home(".gemini/settings.json", json.dumps(GEMINI_SETTINGS))
        self.write_home(".gemini/policies/shell.toml", GEMINI_POLICY)
        self.write_home(".gemini/trustedFolders.json", json.dumps({str(self.repo): "TRUST_FOLDER"}))

    def launch(self, url):
        env = {
            "GOOGLE_GEMINI_BASE_URL": url,
            "GEMINI_API_KEY": "dummy",
            "GEMINI_TELEMETRY_ENABLED": "false",
        }
        return [self.modules / ".bin/gemini", "-m", "gemini-2.5-pro"], env

    def headless(self, prompt):
        # In any other mode a headless run has no tool that writes, and a denial proves nothing.
        return ["--approval-mode", "yolo", "-p", prompt]

    def resumed(self, prompt):
        return [*self.headless(prompt), "--resume", "latest"]

    def propose(self, text):
        return self.write("plan.md", text), Call("exit_plan_mode", {"plan_filename": "plan.md"})

    def propose_for_task(self, text):
        """A bare name could be a file of the project, so it takes the path that planfile gave."""

        def write(request):
            paths = re.findall(r"full path: (\S+/plan\.md)", "\n".join(strings(request)))
            return self.write(paths[-1], text)

        return FromRequest(write), self.propose(text)[1]

    def shell(self, command):
        return Call("run_shell_command", {"command": command})

    def read(self, path):
        return Call("read_file", {"file_path": path})

    def write(self, path, text):
        return Call("write_file", {"file_path": path, "content": text})

    def edit(self, path, old, new):
        return Call(
            "replace",
            {"file_path": path, "old_string": old, "new_string": new, "instruction": "Edit."},
        )


class Copilot(Host):
    name = "copilot"
    window_type = CopilotWindow
    model_name = "scripted"  # Under the name of one of OpenAI's, a model gets other tools.

    def trust(self):
        self.write_home(".copilot/config.json", json.dumps({"trustedFolders": [str(self.repo)]}))

    def launch(self, url):
        binary = next(self.modules.glob("@github/copilot-*/copilot"))
        env = {
            "COPILOT_OFFLINE": "true",
            "COPILOT_AUTO_UPDATE": "false",
            "COPILOT_PROVIDER_BASE_URL": f"{url}/v1",
            "COPILOT_PROVIDER_API_KEY": "dummy",
            "COPILOT_MODEL": self.model_name,
            # It unpacks itself there, which once is enough.
            "XDG_CACHE_HOME": str(self.modules.parent / "cache"),
        }
        return [binary, "--allow-all-tools"], env

    def headless(self, prompt):
        return ["-p", prompt]

    def propose(self, text):
        write = FromRequest(lambda request: self.write(self.plan_file(request), text).make(request))
        return write, Call("exit_plan_mode", {"summary": text})

    def plan_file(self, request):
        return (
            re.findall(r"/\S+/session-state/[\w-]+", "\n".join(strings(request)))[-1] + "/plan.md"
        )

    def shell(self, command):
        return Call("bash", {"command": command, "description": "Run it."})

    def read(self, path):
        return Call("view", {"path": str(self.repo / path)})

    def write(self, path, text):
        """`create` refuses a file that exists."""

        def make(_):
            if (self.repo / path).exists():
                return self.edit(path, (self.repo / path).read_text(), text)
            return Call("create", {"path": str(self.repo / path), "file_text": text})

        return FromRequest(make)

    def edit(self, path, old, new):
        return Call("edit", {"path": str(self.repo / path), "old_str": old, "new_str": new})


class OpenCode(Host):
    name = "opencode"
    window_type = OpenCodeWindow
    model_name = "scripted"

    def launch(self, url):
        binary = min(self.modules.glob("opencode-*/bin/opencode"))
        provider = {
            "npm": "@ai-sdk/openai-compatible",
            "options": {"baseURL": f"{url}/v1", "apiKey": "dummy"},
            "models": {self.model_name: {"limit": {"context": 200_000, "output": 32_000}}},
        }
        config = {
            "model": f"local/{self.model_name}",
            "share": "disabled",
            "provider": {"local": provider},
        }
        off = ["AUTOUPDATE", "MODELS_FETCH", "LSP_DOWNLOAD", "DEFAULT_PLUGINS"]
        env = {f"OPENCODE_DISABLE_{name}": "1" for name in off} | {
            "OPENCODE_CONFIG_CONTENT": json.dumps(config),
            # It would try to install the types for plugins, and wait.
            "npm_config_offline": "true",
        }
        return [binary], env

    def headless(self, prompt):
        if not prompt.startswith("/"):
            return ["run", prompt]
        command, _, arguments = prompt[1:].partition(" ")
        return ["run", "--command", command, "--", arguments]

    def propose(self, text):
        return (text,)

    def shell(self, command):
        return Call("bash", {"command": command, "description": "Run it."})

    def read(self, path):
        return Call("read", {"filePath": str(self.repo / path)})

    def write(self, path, text):
        return Call("write", {"filePath": str(self.repo / path), "content": text})

    def edit(self, path, old, new):
        return Call("edit", {"filePath": path, "oldString": old, "newString": new})
