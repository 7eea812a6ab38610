"""`init` in real repositories, and the shell lines that it installs, run by a real shell."""

import json
import os
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
import yaml

from planfile import hosts, init
from planfile.base.errors import PlanfileError
from planfile.hosts.install.installer import installer_for

AGENTS = hosts.NAMES
READ_ONLY = {"tasks": [{"mode": "act"}, {"mode": "plan"}]}
THEIRS = {"matcher": "Bash", "hooks": [{"type": "command", "command": "./audit.sh é"}]}


@pytest.fixture
def home(tmp_path, monkeypatch):
    home = tmp_path.resolve() / "the home"
    home.mkdir()
    monkeypatch.setenv("HOME", str(home))
    return home


@pytest.fixture(autouse=True)
def root(home, monkeypatch):
    root = home / "project"
    subprocess.run(["git", "init", "-q", root], check=True)
    monkeypatch.chdir(root)
    return root


def write(path, content):
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes((content if isinstance(content, str) else json.dumps(content)).encode())


def read(path):
    return json.loads(Path(path).read_text())


def tree():
    paths = (path for path in Path().rglob("*") if path.parts[0] != ".git")
    return {str(path): path.is_file() and path.read_bytes() for path in paths}


def tool_events(host):
    return [event for event, kind in host.events.items() if kind == "tool"]


def turn_events(host):
    return [event for event, kind in host.events.items() if kind != "tool"]


def problems(agent, **options):
    result = init(agent, check=True, **options)
    assert result.ok == (not result.problems)
    return "\n".join(result.problems)


@pytest.mark.parametrize("agent", AGENTS)
def test_install_twice_check_and_remove(agent):
    result = init(agent)
    installed = tree()
    assert result.ok
    assert result.changed == sorted(path for path, content in installed.items() if content)
    assert init(agent).changed == init(agent, check=True).changed == []
    assert tree() == installed
    assert init(agent, remove=True).changed == result.changed
    assert tree() == {}
    assert init(agent, remove=True).changed == []


@pytest.mark.parametrize("agent", ["claude", "codex", "copilot", "gemini"])
@pytest.mark.parametrize(("indent", "end"), [(2, "\n"), (4, "\r\n"), ("\t", "\n")])
def test_other_settings_survive(agent, indent, end):
    host = hosts.load(agent)
    event = tool_events(host)[0]
    settings = {"theme": "dark", "hooks": {event: [THEIRS]}, "skills": {"disabled": ["theirs"]}}
    settings["version"] = 1
    text = json.dumps(settings, indent=indent, ensure_ascii=False) + "\n"
    write(host.settings_files[0], text.replace("\n", end))
    before = tree()
    init(agent)
    assert read(host.settings_files[0])["hooks"][event][0] == THEIRS
    assert set(read(host.settings_files[0])["hooks"]) == set(host.events)
    init(agent, remove=True)
    assert tree() == before


def test_an_old_line_is_replaced_where_it_stands():
    init("codex")
    settings = read(".codex/hooks.json")
    settings["hooks"]["Stop"].append(THEIRS)
    wanted = json.dumps(settings)
    settings["hooks"]["Stop"][0]["hooks"][0]["command"] += " --old"
    write(".codex/hooks.json", settings)
    assert "out of date: .codex/hooks.json" in problems("codex")
    init("codex")
    assert read(".codex/hooks.json") == json.loads(wanted)


def test_a_handler_added_to_our_group_outlives_ours():
    init("claude")
    settings = read(".claude/settings.json")
    settings["hooks"]["Stop"][0]["hooks"] += THEIRS["hooks"]
    write(".claude/settings.json", settings)
    init("claude", remove=True)
    assert read(".claude/settings.json") == {"hooks": {"Stop": [{"hooks": THEIRS["hooks"]}]}}


@pytest.mark.parametrize("options", [{}, {"remove": True}])
@pytest.mark.parametrize(
    "text",
    [
        "{",
        '{"a": 1, /* why */}',
        pytest.param("[" * 100_000, id="deep"),
        "[]",
        '{"hooks": []}',
        '{"hooks": {"BeforeTool": {}}}',
        '{"a": 1, "a": 2}',
        '{"skills": 1}',
    ],
)
def test_settings_that_cannot_be_used_are_refused(text, options):
    write(".gemini/settings.json", text)
    before = tree()
    with pytest.raises(PlanfileError, match=r"\.gemini/settings\.json"):
        init("gemini", **options)
    assert tree() == before


def test_a_link_out_of_the_repository_is_refused(home):
    (home / ".claude").mkdir()
    Path(".claude").symlink_to(home / ".claude")
    with pytest.raises(PlanfileError, match="is outside the repository"):
        init("claude")
    assert not any((home / ".claude").iterdir())


@pytest.mark.parametrize(
    ("agent", "options"),
    [("cursor", {}), ("codex", {"local": True}), ("claude", {"check": True, "remove": True})],
)
def test_misuse(agent, options):
    with pytest.raises(PlanfileError):
        init(agent, **options)


def test_a_foreign_skill_is_left_alone():
    path = ".claude/skills/planfile-review/SKILL.md"
    write(path, "Mine.\n")
    before = tree()
    assert any(path in note for note in init("claude").notes)
    init("claude", remove=True)
    assert tree() == before


def front_matter(name):
    skill = Path(f".claude/skills/planfile-{name}/SKILL.md").read_text()
    return yaml.safe_load(skill.split("---\n")[1])


def test_claude_skills_follow_the_configured_models():
    init("claude")
    write(".planfile.toml", '[models]\nplan = "haiku"\nact = "opus[1m]"\n')
    assert "out of date" in problems("claude")
    init("claude")
    skills = [front_matter(name) for name in ("implement", "review", "act")]
    assert [skill["model"] for skill in skills] == ["haiku", "haiku", "opus[1m]"]
    assert [skill.get("disable-model-invocation") for skill in skills] == [True, True, True]


@pytest.mark.parametrize("name", ["planfile-implement", "planfile-review"])
def test_a_gemini_command_starts_with_what_was_typed(name):
    init("gemini")
    prompt = tomllib.loads(Path(f".gemini/commands/{name}.toml").read_text())["prompt"]
    assert prompt.startswith(f"/{name} {{{{args}}}}\n<planfile-skill>\n")
    assert name in read(".gemini/settings.json")["skills"]["disabled"]


def test_a_plugin_that_is_not_ours_is_not_overwritten():
    write(".opencode/plugins/planfile.js", "export const Mine = async () => ({})\n")
    before = tree()
    with pytest.raises(PlanfileError, match="was not written by planfile"):
        init("opencode")
    assert init("opencode", remove=True).changed == []
    assert tree() == before


def test_a_plugin_without_its_mark_keeps_its_edits():
    plugin = Path(".opencode/plugins/planfile.js")
    init("opencode")
    write(plugin, plugin.read_text() + "}")
    assert "out of date" in problems("opencode")
    edited = plugin.read_text().partition("\n")[2]
    write(plugin, edited)
    assert "cannot tell" in problems("opencode")
    init("opencode")
    assert "still runs planfile-hook" in init("opencode", remove=True).notes[0]
    assert plugin.read_text() == edited


def test_removal_keeps_what_another_host_needs():
    init("codex")
    before = tree()
    for agent in ("claude", "gemini"):
        init(agent)
        init(agent, remove=True)
    assert tree() == before


def test_of_two_hosts_that_share_a_folder_of_skills_the_first_writes_them():
    Path(".claude/skills").mkdir(parents=True)
    Path(".agents").mkdir()
    Path(".agents/skills").symlink_to("../.claude/skills")
    init(["claude", "codex"])
    assert front_matter("review")["disable-model-invocation"]
    assert init(["claude", "codex"]).changed == []


def test_the_projects_own_settings_are_left_alone():
    write(".planfile.toml", 'max_age = "1h"\n')
    assert ".planfile.toml" not in init(AGENTS).changed + init(AGENTS, remove=True).changed


def test_local_settings_cover_a_subfolder():
    Path("sub").mkdir()
    init("claude")
    shared = tree()
    assert problems("claude") == ""
    assert "--local" in problems("claude", cwd="sub")
    assert init("claude", local=True, cwd="sub").changed == [".claude/settings.local.json"]
    assert problems("claude", cwd="sub") == ""
    init("claude", local=True, remove=True)
    assert tree() == shared


@pytest.mark.parametrize("agent", AGENTS)
def test_check_before_installing(agent):
    assert "not installed" in problems(agent)
    assert tree() == {}


def line_for(host, event, file=None):
    file = Path(file or host.settings_files[0])
    if host.name == "opencode":
        return json.loads(re.search("const LINE = (.*)", file.read_text())[1])
    (entry,) = read(file)["hooks"][event]
    return entry["hooks"][0]["command"] if "hooks" in entry else entry["bash"]


class Hook:
    """A stand-in for the script, installed in a folder that is awkward to quote."""

    def __init__(self, home, monkeypatch):
        self.path = home / 'it\'s "a" $bin `x`' / "planfile-hook"
        tools = home / "tools"
        tools.mkdir()
        for program in ("git", "grep"):
            (tools / program).symlink_to(shutil.which(program))
        self.shells = {name: shutil.which(name) for name in ("sh", "bash")}
        self.leave_path = lambda: monkeypatch.setenv("PATH", str(tools))
        monkeypatch.setenv("PATH", f"{tools}:{self.path.parent}")
        monkeypatch.setenv("CLAUDE_PROJECT_DIR", os.getcwd())
        monkeypatch.setattr(sys, "executable", str(self.path.with_name("python")))
        self.become("#!/bin/sh\n")

    def become(self, script):
        self.path.unlink(missing_ok=True)
        if script:
            write(self.path, script)
            self.path.chmod(0o755)

    def fire(self, host, event, shell="sh", cwd=".", file=None):
        return subprocess.run(
            [self.shells[shell], "-c", line_for(host, event, file)],
            cwd=cwd,
            input="{}",
            capture_output=True,
            text=True,
        )


@pytest.fixture
def hook(home, root, monkeypatch):
    return Hook(home, monkeypatch)


MISSING, CRASH, ORPHAN = None, "#!/bin/sh\nexit 1\n", "#!/no/such/python\n"


@pytest.mark.parametrize("shell", ["sh", "bash"])
@pytest.mark.parametrize("host", hosts.load_all(), ids=AGENTS)
class TestLines:
    @pytest.mark.parametrize("status", [0, 2])
    def test_an_answer_passes_through(self, hook, host, shell, status):
        init(host.name)
        hook.become(f'#!/bin/sh\nread -r event; echo "$1 $event"; echo why >&2; exit {status}\n')
        for event in host.events:
            result = hook.fire(host, event, shell)
            assert result.returncode == status
            assert (result.stdout, result.stderr) == (f"{host.name} {{}}\n", "why\n")

    def test_a_teammate_without_planfile_notices_nothing(self, hook, host, shell):
        init(host.name)
        hook.become(MISSING)
        for event in host.events:
            result = hook.fire(host, event, shell)
            assert (result.returncode, result.stdout, result.stderr) == (0, "", "")

    @pytest.mark.parametrize("script", [MISSING, CRASH, ORPHAN])
    def test_a_failure_denies_tools_only_during_a_read_only_task(self, hook, host, shell, script):
        init(host.name)
        hook.become(script)
        assert ("does not run" if script else "is not on PATH") in problems(host.name)
        assert hook.fire(host, tool_events(host)[0], shell).returncode == 0
        write(".planfile/task.json", {"tasks": [{"mode": "act", "plan": '"mode": "plan".md'}]})
        assert hook.fire(host, tool_events(host)[0], shell).returncode == 0
        write(".planfile/task.json", READ_ONLY)
        Path("sub").mkdir()
        for event in tool_events(host):
            result = hook.fire(host, event, shell, cwd="sub")
            assert result.returncode == 2
            assert "delete .planfile/task.json" in result.stderr
            if host.name in ("claude", "copilot"):  # Copilot runs both, and drops stderr.
                assert "delete .planfile/task.json" in json.dumps(json.loads(result.stdout))
        if host.name != "opencode":  # Its plugin heeds the status only before a call.
            assert all(hook.fire(host, event, shell).returncode < 2 for event in turn_events(host))

    @pytest.mark.parametrize("is_link", [False, True])
    def test_a_committed_task_denies_nothing(self, hook, host, shell, is_link):
        init(host.name, user=True)
        hook.become(MISSING)
        write("state/task.json" if is_link else ".planfile/task.json", READ_ONLY)
        if is_link:
            Path(".planfile").symlink_to("state")
        event, file = tool_events(host)[0], installer_for(host).user_settings
        assert hook.fire(host, event, shell, file=file).returncode == 2
        subprocess.run(["git", "add", "."], check=True)
        result = hook.fire(host, event, shell, file=file)
        assert (result.returncode, result.stdout, result.stderr) == (0, "", "")


@pytest.mark.parametrize("agent", AGENTS)
def test_shared_files_are_the_same_wherever_planfile_is(hook, monkeypatch, agent):
    assert not any("is not on PATH" in problem for problem in init(agent).problems)
    installed = tree()
    assert not any(b"$bin" in content for content in installed.values() if content)
    hook.leave_path()
    monkeypatch.setattr(sys, "executable", "/opt/elsewhere/python")
    result = init(agent)
    assert tree() == installed
    assert "planfile-hook is not on PATH" in result.problems[0]
    assert "Add /opt/elsewhere to PATH" in problems(agent)


@pytest.mark.parametrize("flag", ["user", "local"])
def test_private_lines_work_off_path_and_the_shared_ones_leave_it_to_them(hook, flag):
    host = hosts.load("claude")
    hook.leave_path()
    init("claude")
    init("claude", **{flag: True})
    assert problems("claude") == ""
    write(".planfile/task.json", READ_ONLY)
    hook.become('#!/bin/sh\necho "$@"\n')
    file = host.settings_files[1] if flag == "local" else installer_for(host).user_settings
    assert hook.fire(host, "PreToolUse", file=file).stdout == f"claude --{flag}\n"
    assert hook.fire(host, "PreToolUse").returncode == 0
    hook.become(MISSING)
    assert hook.fire(host, "PreToolUse", file=file).returncode == 2


def test_local_lines_are_the_shared_ones_where_they_can_be_so_that_they_run_once():
    init("claude", local=True)
    init("claude")
    assert read(".claude/settings.local.json") == read(".claude/settings.json")


def test_a_local_file_that_git_would_share_is_named_or_gets_no_folder(hook):
    path = ".claude/settings.local.json"
    assert any(".gitignore" in note for note in init("claude", local=True).notes)
    write(".gitignore", path)
    assert not any(".gitignore" in note for note in init("claude", local=True).notes)
    subprocess.run(["git", "add", "--force", path], check=True)
    init("claude", local=True)
    assert "$bin" not in Path(path).read_text()


@pytest.mark.parametrize(
    ("agent", "key", "value"),
    [
        ("claude", "shell", "bash"),
        ("codex", "commandWindows", "exit 0"),
        ("copilot", "powershell", "exit 0"),
    ],
)
def test_each_handler_has_the_hosts_key_for_windows(agent, key, value):
    init(agent)
    for (entry,) in read(hosts.load(agent).settings_files[0])["hooks"].values():
        assert entry.get("hooks", [entry])[0][key] == value


def test_a_host_without_such_a_key_gets_a_note():
    assert any("PowerShell" in note for note in init("gemini").notes)


@pytest.mark.skipif(not shutil.which("pwsh"), reason="needs PowerShell")
@pytest.mark.parametrize("agent", ["claude", "gemini"])
def test_powershell_passes_over_a_shared_line(agent):
    host = hosts.load(agent)
    init(agent)
    for event in (tool_events(host)[0], turn_events(host)[0]):
        command = ["pwsh", "-NoProfile", "-Command", line_for(host, event)]
        result = subprocess.run(command, input="{}", capture_output=True, text=True)
        assert (result.returncode, result.stdout, result.stderr) == (0, "", "")


def test_check_leaves_an_active_task_alone():
    init("claude")
    subprocess.run([Path(sys.executable).with_name("planfile"), "plan", "coupons"], check=True)
    before = tree()
    assert problems("claude") == ""
    assert tree() == before
