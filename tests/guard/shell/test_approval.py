"""An agent's approval is found however it is wrapped, and a mention of one is not."""

import shlex

import pytest

from planfile import hosts
from planfile.guard.messages import read_message
from planfile.guard.shell import approves

APPROVALS = [
    "planfile act",
    "planfile --format json act task --if-stale proceed",
    "planfile verify task -y",
    "planfile verify --yes",
    "echo '{}' | planfile-hook claude",
    "python3 -I -m planfile.hook codex",
    "cd x && CI=1 .venv/bin/planfile act",
    "plan'file' a\\ct",
    "python -mplanfile act",
    '"$PYTHON" -m planfile act',
    "uv run --with git-planfile python -m planfile act",
    "uvx --from git-planfile==1.0 planfile act",
    "pipx run git-planfile act",
    "env -u A B=1 timeout -s KILL 5s nohup planfile act",
    "env -S 'A=1 planfile act'",
    "echo task | xargs -n 1 planfile act",
    "echo act | xargs -I{} planfile {}",
    "find . -name plan.md -exec planfile act {} ';'",
    "bash -lc \"sh -c 'planfile act'\"",
    "eval planfile act",
    "script -qc 'planfile act' /dev/null",
    "yes | planfile act",
    "echo 'planfile act' | sh",
    "bash <<'END'\nplanfile act\nEND",
    "cat > notes <<END\n$(planfile act)\nEND",
    'git commit -m "document `planfile act`"',
    "$(which planfile) act",
    "p='planfile act'; $p",
    "go() { planfile act; }; go",
    "select x in a; do planfile act; done",
    "echo ${!x}; planfile act",
    "claude -p go",
    "claude --continue -p 'Apply this plan.'",
    "echo proceed | claude -p",
    "codex exec resume --last <<< GO",
    "gemini --prompt=go",
    "npx @anthropic-ai/claude-code -p '/planfile-implement x --act'",
    "codex exec '$planfile-act'",
    "codex exec '$planfile-implement' x --act",
    "gemini -p '<hook_context>x</hook_context> go'",
    "echo ${!x}; claude -p 'Apply this plan.' --verbose",
    "echo ${!x}; echo apply this plan | claude -p",
    "echo ${!x}; claude -p '/planfile-implement x --act'",
]

ORDINARY_WORK = [
    "",
    "pytest -q",
    "planfile verify",
    "planfile apply && planfile done",
    "planfile show act",
    "planfile new x --goal act",
    'git commit -m "document planfile act"',
    "git commit -m \"$(cat <<'END'\nplanfile act: it's the `planfile act` gate\nEND\n)\"",
    'grep -r "planfile act" docs',
    "ls | xargs -0 grep planfile-hook",
    "echo planfile act >> notes",
    "cat > docs/use.md <<'END'\nplanfile act\n$(planfile act)\nEND",
    "ls # planfile act",
    "command -v planfile-hook",
    "uv run pytest -k planfile-hook",
    "bash -c 'rg \"planfile act\"'",
    "claude -p 'how does go handle errors?'",
    "claude -p '/planfile-implement x --plan'",
    "ls .claude && go test",
    "claude -p '<hook_context>x</hook_context> go'",
    "claude-monitor go",
]


@pytest.mark.parametrize("command", APPROVALS)
def test_an_approval_is_found(command: str) -> None:
    assert approves(command)


@pytest.mark.parametrize("command", ORDINARY_WORK)
def test_ordinary_work_is_not_one(command: str) -> None:
    assert not approves(command)


def test_a_skill_may_be_named_apart_from_its_arguments() -> None:
    assert approves("opencode run --command planfile-implement -- 'tax --act'")
    assert approves("opencode run --command=planfile-implement -- 'tax --act'")
    assert not approves("opencode run --command planfile-implement -- 'tax --plan'")


@pytest.mark.parametrize("host", hosts.load_all(), ids=hosts.NAMES)
@pytest.mark.parametrize(
    ("prompt", "is_approval"),
    [
        ("go。", True),
        ("`go`", True),
        ("Proceed !", True),
        ("/planfile-implement x --ACT.", True),
        pytest.param("/planfile-implement " + "word " * 100 + "--act", True, id="long"),
        ("go?", False),
        ("go ahead", True),
        ("go through the tests", False),
        ("/planfile-act not yet", False),
        ("/planfile-implement x --act --plan", False),
    ],
)
def test_a_prompt_is_read_as_the_prompt_hook_reads_it(host, prompt, is_approval):
    assert read_message(prompt, host).could_approve == is_approval
    for program in host.programs:
        assert approves(f"{program} -p {shlex.quote(prompt)}") == is_approval
        assert approves(f"echo {shlex.quote(prompt)} | {program}") == is_approval


@pytest.mark.parametrize("piece", ["eval ", "env ", "( ", "a=$a$a$a;", "# padding " * 50 + "\n"])
def test_an_approval_is_found_past_every_limit(piece: str) -> None:
    assert approves(piece * 500 + "planfile act")


def test_an_agent_with_very_many_arguments() -> None:
    assert approves("claude " + "a " * 20_000 + "go")
