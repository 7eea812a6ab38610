"""`init` keeps the layout of a host's settings, and the comments where the host accepts them."""

import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import cannot_run

from planfile import hosts, init

FILE = ".gemini/settings.json"
COMMENTED = """\
// Ours.
{
  /* The "hooks": {} key
     comes later. */
  "url": "https://example.com/*", // No comment in there.
  "hooks": {
    "BeforeTool": [
      {"hooks": [{"type": "command", "command": "./audit.sh"}]} // Keep this first.
    ]
  },
  "big": 1e3 // Last.
}
"""


def parse(text):
    return json.loads(re.sub(r"/\* c\d+ \*/|// c\d+", "", text))


@pytest.mark.parametrize("text", [COMMENTED, COMMENTED.replace("\n", "\r\n"), "\ufeff" + COMMENTED])
def test_install_check_and_remove_keep_every_byte(repo, monkeypatch, text):
    monkeypatch.setenv("GEMINI_CLI_TRUST_WORKSPACE", "true")
    repo.write(FILE, text)
    init("gemini", cwd=repo)
    assert "]}, // Keep this first." in repo.read(FILE)
    assert init("gemini", check=True, cwd=repo).problems == []
    assert init("gemini", cwd=repo).changed == []
    init("gemini", remove=True, cwd=repo)
    assert repo.read(FILE) == text


@pytest.mark.parametrize("text", ["// c1", "{ // c1\n}\n", "{/* c1 */}"])
def test_a_file_with_only_a_comment_stays(repo, text):
    repo.write(FILE, text)
    init("gemini", cwd=repo)
    assert "BeforeTool" in parse(repo.read(FILE))["hooks"]
    init("gemini", remove=True, cwd=repo)
    assert parse(repo.read(FILE)) == {}
    assert "c1" in repo.read(FILE)


@pytest.mark.parametrize("agent", ["claude", "codex", "copilot"])
def test_a_host_that_would_skip_the_file_gets_no_hooks_in_it(repo, agent):
    repo.write(hosts.load(agent).settings_files[0], "// Ours.\n{}\n")
    with cannot_run("bad-settings"):
        init(agent, cwd=repo)


THEIRS = {"hooks": [{"type": "command", "command": "./audit.sh"}]}
GAPS = st.sampled_from(["", "", " ", "\n", "\r\n\t", "/* c{} */", " // c{}\n"])


@settings(max_examples=40)
@given(data=st.data())
def test_comments_between_any_tokens_outlive_an_update_and_a_removal(repo, data):
    theirs = {"hooks": {"AfterAgent": [THEIRS, THEIRS]}, "skills": {"disabled": ["a"]}, "b": []}
    repo.write(FILE, json.dumps(theirs))
    init("gemini", cwd=repo)
    old = parse(repo.read(FILE))
    groups = old["hooks"]["AfterAgent"]
    groups.insert(data.draw(st.integers(0, 2)), groups.pop())
    wanted = json.loads(json.dumps(old))
    del old["hooks"][data.draw(st.sampled_from(["BeforeTool", "SessionEnd"]))]
    old["skills"]["disabled"].pop()
    old["hooks"]["AfterTool"][0]["matcher"] = "old"

    tokens = re.findall(r'"(?:[^"\\]|\\.)*"|\S', json.dumps(old))
    text = "".join(token + data.draw(GAPS).format(n) for n, token in enumerate(tokens))
    repo.write(FILE, text)
    for options, expected in (({}, wanted), ({"remove": True}, theirs)):
        init("gemini", cwd=repo, **options)
        assert parse(repo.read(FILE)) == expected
        assert re.findall(r" c\d+", repo.read(FILE)) == re.findall(r" c\d+", text)
