"""`init` turns the explore list on in the user's TOML, and `--remove` restores every byte."""

import pytest

from planfile import init

OWN, SHARED = ".planfile.toml", "pyproject.toml"
MARK = "  # added by planfile init"
SETTING = f'shell = "explore"{MARK}'
# Each file as `init` leaves it. The lines that start with + are the ones that it adds.
INSTALLED = [
    (OWN, f'max_age = "1h"\n+\n+[guard]{MARK}\n+{SETTING}\n'),
    (OWN, f'# [guard]\n# shell = "strict"\n+\n+[guard]{MARK}\n+{SETTING}\n'),
    (OWN, f'[guard]  # ours\n+{SETTING}\n  tools = ["a"]\n\n[models]\nact = "opus"\n'),
    (OWN, f'dir = "a"\n+guard.{SETTING}\nguard.tools = []\ntimeout = "1m"\nguard.allow = []\n'),
    (SHARED, f"[tool.planfile.guard]\n+{SETTING}\n# Ours.\ntools = []\n"),
    (SHARED, f"[tool]\n+planfile.guard.{SETTING}\nplanfile.guard.tools = []\n"),
    (
        SHARED,
        '[tool.planfile]\nmax_age = "1h"\n\n# Theirs.\n[tool.other]\nguard.x = []\n'
        f"+\n+[tool.planfile.guard]{MARK}\n+{SETTING}\n",
    ),
]
ENCODINGS = {
    "plain": lambda text: text,
    "bom and crlf": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "no last newline": lambda text: text.removesuffix("\n"),
}


@pytest.mark.parametrize("encode", ENCODINGS.values(), ids=ENCODINGS)
@pytest.mark.parametrize(("name", "installed"), INSTALLED)
def test_only_marked_lines_are_added_and_removed(repo, name, installed, encode):
    lines = installed.splitlines(keepends=True)
    before = encode("".join(line for line in lines if not line.startswith("+")))
    repo.write(name, before)
    assert any(f'"explore" in {name}' in note for note in init("codex", cwd=repo).notes)
    assert repo.read(name) == encode(installed.replace("+", ""))
    init("codex", remove=True, cwd=repo)
    assert repo.read(name) == before


@pytest.mark.parametrize(
    ("name", "text"),
    [
        pytest.param(OWN, '[guard]\nshell = "strict"\n', id="chosen"),
        pytest.param(OWN, "guard = { tools = [] }\n", id="inline"),
        pytest.param(SHARED, "[[a]]\n[tool.planfile.guard]\n[[a]]\n", id="would be reordered"),
    ],
)
def test_otherwise_it_is_left_to_the_user(repo, name, text):
    repo.write(name, text)
    notes = init("codex", cwd=repo).notes
    assert repo.read(name) == text
    assert any('Set guard.shell = "explore"' in note for note in notes)


def test_the_users_own_setting_is_not_removed(repo):
    repo.write(OWN, '[guard]\nshell = "explore"\n')
    init("codex", cwd=repo)
    assert OWN not in init("codex", remove=True, cwd=repo).changed


def test_keys_under_our_header_keep_it(repo):
    init("codex", cwd=repo)
    repo.write(OWN, repo.read(OWN) + 'tools = ["a"]\n')
    init("codex", remove=True, cwd=repo)
    assert repo.read(OWN) == f'[guard]{MARK}\ntools = ["a"]\n'
