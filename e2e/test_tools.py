"""Every tool that a pinned host offers is in planfile's table for that host.

Plan mode denies a tool that the table does not name, however harmless it is.
"""

import re
import threading

import pytest

from planfile import hosts

from .hosts import Claude, Codex, Copilot, Gemini, OpenCode
from .model import DONE, Call, FromRequest, strings
from .terminal import TIMEOUT
from .test_modes import only

pytestmark = pytest.mark.core
PROMPT = "Survey the shop."
SUBTASK = "Count the carts."


def assert_known(host, offered, *others):
    table = hosts.load(host.name)
    known = {*table.harmless_tools, *table.file_tools, *table.patch_tools, *table.forbidden_tools}
    known.add(table.shell_tool)
    assert table.shell_tool in offered
    missing = sorted(offered - known - set(others))
    assert not missing, f"Add to hosts/{host.name}/events.py: {', '.join(missing)}"


def collect(host, make_steps, subagents):
    """The requests of an agent and its subagents: headless, on a terminal and in plan mode."""
    requests = []
    for subagent in subagents:
        model = host.say(PROMPT, *make_steps(subagent))
        assert any(map(is_from_subagent, model.requests)), model.results
        requests += model.requests
    with host.window() as window:
        window.say(PROMPT, *make_steps(subagents[0]))
        window.wait_until(lambda: any(map(is_from_subagent, window.model.requests)), "a subagent")
    requests += window.model.requests
    with host.window() as window:
        window.plan_mode()
        window.say(PROMPT, *make_steps(None))
    return requests + window.model.requests


def is_from_subagent(request):
    text = "\n".join(strings(request))
    return SUBTASK in text and PROMPT not in text


def claude_steps(subagent):
    if not subagent:
        return []
    task = {"description": "Count", "prompt": SUBTASK, "subagent_type": subagent}
    return [Call("Agent", task | {"run_in_background": False})]


def claude_tools(request):
    for tool in request["tools"]:
        if tool["name"] != "DeferredToolPlaceholder":  # It only holds a place in the request.
            yield tool["name"]
    for text in strings(request):
        for listing in re.findall(r"deferred tools are now available.*\n((?:\w.*\n?)+)", text):
            yield from re.findall(r"^\w+", listing, re.MULTILINE)


@only(Claude)
def test_the_tools_of_claude(host):
    requests = collect(host, claude_steps, ["general-purpose", "Explore"])
    offered = {name for request in requests for name in claude_tools(request)}
    assert "WebFetch" in offered, "The deferred tools were not found."
    assert_known(host, offered)


LIST_NESTED_TOOLS = 'text(ALL_TOOLS.map(tool => "nested:" + tool.name).join(" "))'
# Codex runs no hook for these. The tools that `exec` calls are each hooked on their own.
UNHOOKED = ("exec", "write_stdin")
DROPPED_NAMESPACES = ("functions", "goals", "message_user")


def codex_steps(subagent):
    if not subagent:
        return [Call("exec", LIST_NESTED_TOOLS)]
    # The two agents run at once and share one script, so each waits for the other at every step.
    both = threading.Barrier(2, timeout=TIMEOUT)

    def together(step):
        def make(_):
            both.wait()
            return step

        return FromRequest(make)

    task = {"task_name": subagent, "message": SUBTASK, "fork_turns": "none"}
    listings = [Call("exec", LIST_NESTED_TOOLS) for _ in range(2)]
    spawn = Call("spawn_agent", task, namespace="collaboration")
    return [spawn, *map(together, [*listings, DONE, DONE])]


def codex_tools(request):
    for item in request["input"]:
        for namespace in item.get("tools", []):
            yield from (f"{namespace['name']}__{tool['name']}" for tool in namespace["tools"])
    yield from re.findall(r"nested:(\w+)", " ".join(strings(request)))


def name_in_codex_hook(tool):
    if tool == "exec_command":
        return "Bash"
    if tool.startswith("mcp__"):
        return tool
    namespace, _, name = tool.rpartition("__")
    return name if namespace in DROPPED_NAMESPACES else namespace + name


@only(Codex)
def test_the_tools_of_codex(host):
    requests = collect(host, codex_steps, ["counter"])
    offered = {name_in_codex_hook(tool) for request in requests for tool in codex_tools(request)}
    assert_known(host, offered, *UNHOOKED)


def gemini_steps(subagent):
    if not subagent:
        return []
    return [Call("invoke_agent", {"agent_name": subagent, "prompt": SUBTASK})]


def gemini_tools(request):
    for group in request["tools"]:
        yield from (tool["name"] for tool in group["functionDeclarations"])


@only(Gemini)
def test_the_tools_of_gemini(host):
    requests = collect(host, gemini_steps, ["generalist", "codebase_investigator", "cli_help"])
    offered = {name for request in requests for name in gemini_tools(request)}
    assert_known(host, offered)


def function_tools(requests):
    tools = [tool for request in requests for tool in request["tools"]]
    return {tool[tool["type"]]["name"] for tool in tools}


def copilot_steps(subagent):
    task = {"description": "Count", "prompt": SUBTASK, "name": "counter", "mode": "sync"}
    return [Call("task", task | {"agent_type": subagent})] if subagent else []


@only(Copilot)
def test_the_tools_of_copilot(host):
    requests = collect(host, copilot_steps, ["general-purpose", "explore"])
    host.model_name = "gpt-5.4"
    offered = function_tools(requests + host.say(PROMPT).requests)
    assert {"edit", "apply_patch", "exit_plan_mode"} <= offered
    assert_known(host, offered)


def opencode_steps(subagent):
    task = {"description": "Count", "prompt": SUBTASK, "subagent_type": subagent}
    return [Call("task", task)] if subagent else []


@only(OpenCode)
def test_the_tools_of_opencode(host):
    requests = collect(host, opencode_steps, ["general", "explore"])
    host.model_name = "gpt-5"
    offered = function_tools(requests + host.say(PROMPT).requests)
    assert {"edit", "apply_patch", "question"} <= offered
    assert_known(host, offered)
