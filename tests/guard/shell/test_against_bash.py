"""The guard against real bash. Each generated path is a plain name in a scratch repository."""

import os
import random
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from planfile.guard.shell import approves, objection
from planfile.guard.shell.parser import parse
from planfile.guard.shell.syntax import Text

pytestmark = pytest.mark.skipif(not shutil.which("bash"), reason="needs bash")
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=150)


def choices(text):
    """The items of a table, which are two spaces or a line apart. ⏎ is a line break in an item."""
    return [item.replace("⏎", "\n") for item in re.split(r"\s{2,}|\n", text.strip())]


PROGRAMS = {
    "echo": r"""hi  -i  '$(touch out)'  "$(touch out)"  `touch out`  ${u:-`touch out`}  \  #""",
    "cat": "a  <a  <<E⏎$(touch out)⏎E⏎  <<'E'⏎$(touch out)⏎E⏎  <(touch out)  <<<b",
    "sed": "-n  -e  p  1d  a  -i  -ni  'w out'  's/[/]/w out/'  's/1/2/w out'  '1a w out'",
    "awk": """'{print}'  '$1>1'  '{print>"out"}'  '{print(1>2)}'  '/"/;{system("touch out")}'  a""",
    "sort": "a  -u  -o  -uo  --out=out  -t  -k1  --  out",
    "uniq": "a  -c  -f  1  out  -  --  [ab]  {a,out}",
    "find .": "-name  a  -delete  -fprint out  -exec cat {} +  -exec touch out ';'  -o",
    "git": "status  log  diff  branch  tag  stash  list  -l  -v  out  --output=out",
    "git config": "--get  x.y  1  --unset  -l",
    "touch": "out",
    "[": "b  '>'  a ]",
}
ANY_PROGRAM = r'$v  "$v"  $(echo -i)  $(ls)  2>&1  >/dev/null  >out  >&out  \⏎  {-i,a}'
# Each @ stands for a command.
TEMPLATES = choices("""
    @; @  @ && @  @ || @  @ | @  @⏎@  @ # @  @ #'⏎@ #'  (@)  { @; }  ! @  time @
    echo $(@)  echo "$(@)"  v=$(@); @  v=-i; @  v='a out'; @  v=-delete; @  v=a; @
    for v in a -i; do @; done  if @; then @; fi  case a in a) @;; esac  [[ b > a ]] && @
    ls | xargs @  echo -i | xargs @  ls | while read v; do @; done  env @  bash -c "@"
""")
WORD_PIECES = choices(r"""
    a  -  =  é  %  !  a#  ''  ""  ' "\$`⏎'  \ a  \\  \'  \"  \$  \;
    "' ;|&<>()#*"  "\a\$\`\"\\"  "a\⏎b"  a\⏎b  $'\n\t\'\\'  $"a"  "$"  "$ "
""")
SYNTAX = [
    *"'\"`\\$(){}[]<>|&;#=*, \n\t-a1",
    *("$(", "${", "$((", "))", "<<", "<<-", "$'", "[[ ", " ]]", ".."),
    *("if ", "then ", "fi", "for a in ", "do ", "done", "case ", " in ", "esac"),
    *("sed ", "awk ", "git ", "xargs ", "find ", "sh -c ", "planfile "),
]


def passes(command: str, root: Path) -> bool:
    folder = str(root)
    return not objection(
        command, explore=True, allow=(), cwd=folder, root=folder, plan="/p", slug="p"
    )


def bash(command: str, folder: Path) -> bytes:
    env = {"PATH": os.environ["PATH"], "HOME": str(folder), "GIT_CONFIG_NOSYSTEM": "1"}
    return subprocess.run(
        ["bash", "-c", command],
        cwd=folder,
        env=env,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        timeout=30,
    ).stdout


def make_repository(folder: Path) -> None:
    bash(
        "git init -q --template= && echo 1 > a && echo 2 > b && git add . &&"
        " git -c user.name=t -c user.email=t@example.com commit -qm one && echo 3 >> a",
        folder,
    )
    assert (folder / "a").read_text() == "1\n3\n"


def snapshot(folder: Path) -> dict[Path, tuple[int, bytes]]:
    """The index is left out, because reading commands refresh its cache."""
    files = (path for path in folder.rglob("*") if path.is_file() and path.name != "index")
    return {path: (path.stat().st_ino, path.read_bytes()) for path in files}


def generate(rng: random.Random, depth: int = 2) -> str:
    if depth and rng.random() < 0.6:
        first, *rest = rng.choice(TEMPLATES).split("@")
        return first + "".join(generate(rng, depth - 1) + piece for piece in rest)
    program = rng.choice(list(PROGRAMS))
    words = [program]
    for _ in range(rng.randint(1, 4)):
        table = ANY_PROGRAM if rng.random() < 0.2 else PROGRAMS[program]
        words.append(rng.choice(choices(table)))
    return " ".join(words)


@pytest.mark.parametrize("seed", range(3))
def test_a_command_that_passes_changes_nothing(tmp_path: Path, seed: int) -> None:
    make_repository(tmp_path)
    before = snapshot(tmp_path)
    rng = random.Random(seed)
    commands = [generate(rng) for _ in range(600)]
    passed = [command for command in commands if passes(command, tmp_path)]
    assert len(passed) > 50
    for command in passed:
        bash(command, tmp_path)
        assert snapshot(tmp_path) == before, command


@pytest.fixture(scope="module")
def empty_folder(tmp_path_factory: pytest.TempPathFactory) -> Path:
    return tmp_path_factory.mktemp("words")


@seeded
@given(
    words=st.lists(st.lists(st.sampled_from(WORD_PIECES), min_size=1).map("".join), min_size=1),
    gap=st.sampled_from([" ", "\t ", " \\\n ", " 2>/dev/null "]),
)
def test_words_are_those_of_bash(empty_folder: Path, words: list[str], gap: str) -> None:
    source = "printf '%s\\0' " + gap.join(words)
    [[command]] = parse(source)
    ours = [
        "".join(part.text for part in word if isinstance(part, Text)) for word in command.words[2:]
    ]
    assert ours == bash(source, empty_folder).decode().split("\0")[:-1]


@settings(seeded, max_examples=500)
@given(st.lists(st.sampled_from(SYNTAX) | st.characters(), max_size=30).map("".join))
def test_any_text_gets_an_answer(source: str) -> None:
    """None of these is run."""
    passes(source, Path("/repo"))
    approves(source)
