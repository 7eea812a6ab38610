"""The line of `guard.allow` that a denial offers, pasted where the denial says."""

import re
import tomllib

import pytest

import planfile
from planfile.base import config

OFFER = re.compile(r"with this line (?P<place>.*?) (?P<file>\S+\.toml), .*?: `(?P<line>.*?)`")


@pytest.fixture
def planning(repo):
    planfile.plan("task", cwd=repo)
    return repo


def denial(repo, command):
    done = repo.hook("claude", "PreToolUse", tool_name="Bash", tool_input={"command": command})
    assert done.returncode == (2 if done.stderr else 0)
    return done.stderr


def paste(repo, message):
    place, name, line = OFFER.search(message).groups()
    text = repo.read(name) if (repo / name).exists() else ""
    text = re.sub(r"(?m)^(guard\.)?allow = .*\n", "", text)
    header = "".join(re.findall(r"\[.*\]", place))
    if "braces" in place:
        text = text.replace("{", "{" + line + ",")
    elif "top" in place:
        text = f"{line}\n{text}"
    elif "new" in place:
        text += f"{header}\n{line}\n"
    else:
        text = re.sub(rf"{re.escape(header)}.*\n", lambda found: f"{found[0]}{line}\n", text)
    repo.write(name, text)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("README.md", ""),
        (".planfile.toml", '[models]\nplan = "small"\n'),
        (".planfile.toml", '[guard]\nshell = "explore"\nallow = ["make lint"]\n'),
        (".planfile.toml", 'guard.shell = "explore"\nguard.allow = []\n'),
        (".planfile.toml", 'guard = { shell = "explore" }\n'),
        (".planfile.toml", '[guard]\nallow = ["a \\"`\\\\ \\u007f\\n<é😀"]\n'),
        ("pyproject.toml", '[project]\nname = "a"\n'),
        ("pyproject.toml", '[tool.planfile]\nguard.shell = "explore"\n'),
        ("pyproject.toml", '[tool.planfile.guard]\nshell = "explore"\n'),
        ("pyproject.toml", '[tool.planfile.models]\nplan = "small"\n'),
        ("pyproject.toml", '[tool]\nplanfile.guard.shell = "explore"\n'),
        ("pyproject.toml", 'tool.planfile.guard.shell = "explore"\n'),
    ],
)
def test_the_line_permits_the_command_and_keeps_every_setting(planning, name, text):
    planning.write(name, text)
    before = vars(config.load(str(planning.path)))
    message = denial(planning, "pytest -x tests/test_a.py")
    assert 'the user (not you) can add "pytest *" to `guard.allow`' in message
    paste(planning, message)
    assert denial(planning, "pytest -x tests/test_a.py") == ""
    after = vars(config.load(str(planning.path)))
    assert after == before | {"allow": [*before["allow"], "pytest *"]}


@pytest.mark.parametrize("folder", ['a"b', "a\\b", "a`b", "é😀", "a]#"])
def test_the_line_is_toml_whatever_the_command_holds(planning, folder):
    command = f"'{folder}/pytest' -k 'a \"b\"'"
    message = denial(planning, command)
    assert (
        tomllib.loads(OFFER.search(message)["line"])["guard"]["allow"][-1] == f"{folder}/pytest *"
    )
    paste(planning, message)
    assert denial(planning, command) == ""


def test_one_line_permits_every_runner_in_the_command(planning):
    paste(planning, denial(planning, "npm test && cargo test"))
    assert denial(planning, "npm test && cargo test") == ""
    assert denial(planning, "npm publish")


@pytest.mark.parametrize("command", ["rm a", "git commit -m a", "pytest > out"])
def test_no_line_is_offered_for_a_write(planning, command):
    assert "guard.allow" not in denial(planning, command)


def test_init_suggests_a_line_that_works_once_it_is_pasted(planning):
    planning.write("Cargo.toml", "")
    (note,) = (note for note in planfile.init("claude", cwd=planning).notes if "allow" in note)
    assert denial(planning, "cargo test a")
    paste(planning, note)
    assert denial(planning, "cargo test a") == ""
    assert not any("allow" in note for note in planfile.init("claude", cwd=planning).notes)
