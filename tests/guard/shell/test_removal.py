"""A command is denied if, and only if, running it removes planfile's state."""

import subprocess

import pytest

from planfile.guard.shell import removes_state

RECORDS = [
    ".planfile/task.json",
    ".planfile/task-7a285ab17eacb699.json",
    ".planfile/undo/7a285ab17eacb699.json",
    ".planfile/log.jsonl",
]

REMOVALS = """
    git clean -fdX
    git clean -xdf
    git clean --force -d -x -q
    git clean -fx .
    git clean -fx '*.json'
    git clean -fdX '*.pyc'
    git clean -fdx src .planfile
    git clean -fdx .planfile/undo
    git clean -fdx '*/task-*'
    git clean -fdx -e node_modules
    git clean -fdx -e ./.planfile
    git clean -fdX -e .planfile
    git clean -fdX -e '!.planfile'
    git clean -fdX -e '!.planfile/**'
    git clean -fdX -- ':!.planfile'
    git clean -fdx -- ':!src'
    git -c clean.requireForce=false clean -dx
    cd src && git clean -fdx ..
    cd src && git clean -fdx :/
    cd src && git -C .. clean -fdx
    cd src; cd -; git clean -fdx
    (cd src && ls); git clean -fdx
    cd src && cd "$(git rev-parse --show-toplevel)" && git clean -fdx
    git reset --hard && env A=1 git clean -ffdx
    bash -c 'git clean -fdX'
    echo ${!x*}; git clean -fdX
    git stash --all
    git stash push -am src
    git stash save -a src
    cd src && git stash -a
    rm -rf .planfile
    rm -rf build ./.planfile/
    rm .planfile/*.json
    rm -rf .plan*
    rm -rf .[a-z]*le
    rm -rf {.temp,.planfile}
    rm -rf "$PWD/.planfile"
    cd .planfile && rm task.json
    d=.planfile; rm -r $d
    echo .planfile | xargs rm -r
    mv .planfile old
    find .planfile -type f -delete
    find . -name '*.json' -delete
    find . -name 'task-*' -delete
    find . -name undo -exec rm -rf {} +
    find . -name .planfile -exec rm -rf {} +
"""
ORDINARY_WORK = """
    git clean -fd
    git clean -ndx
    git clean -dX --dry-run
    git clean -fx
    git clean -fdX src
    git clean -fdX 'src/*.pyc'
    git clean -fdx '*.pyc'
    git clean -fdx -e .planfile
    git clean -fdx --exclude=/.planfile/
    git clean -fdxe '.planfile/**'
    git clean -fdX -e '!.planfile' -e '!.planfile/**'
    cd src && git clean -fdx
    git -C src clean -fdx
    git init -q inner && cd inner && git clean -fdx
    git stash -u
    git stash push -a src
    git stash -m 'all of it'
    git commit --allow-empty -m 'never git clean -fdx or rm -rf .planfile'
    rm -rf build .planfile.toml src/.planfile
    rm -rf * .*_cache
    cp -r .planfile copy && rm -r copy
    find . -name '*.pyc' -delete
    find src -name '*.json' -delete
    find . -name '*.json' -not -path './.planfile/*' -delete
"""


def lines(text):
    return [line.strip() for line in text.strip().splitlines()]


def really_removes(command, repo):
    for record in RECORDS:
        repo.write(record, "{}")
    repo.write(".planfile/.gitignore", "*\n")
    repo.write("src/new.py", "")
    subprocess.run(["bash", "-c", command], cwd=repo, capture_output=True)
    return not all((repo / record).exists() for record in RECORDS)


@pytest.fixture
def ignoring(repo):
    """Git removes most where the project ignores the folder too."""
    repo.write(".git/info/exclude", ".planfile/\n")
    return repo


def is_denied(command, repo):
    return removes_state(command, cwd=str(repo.path), root=str(repo.path))


@pytest.mark.parametrize("command", lines(REMOVALS))
def test_a_removal_is_found(ignoring, command):
    assert is_denied(command, ignoring)
    assert really_removes(command, ignoring)


@pytest.mark.parametrize("project", ["repo", "ignoring"])
@pytest.mark.parametrize("command", lines(ORDINARY_WORK))
def test_ordinary_work_is_not_one(request, project, command):
    repo = request.getfixturevalue(project)
    assert not is_denied(command, repo)
    assert not really_removes(command, repo)


@pytest.mark.parametrize(
    ("command", "removes"),
    [
        ("find .planfile -type f -rm", True),
        ("bfs . -name '*.json' -rm", True),
        ("find . -name '*.pyc' -rm", False),
        ("find . -name '*.json' -exclude -name .planfile -rm", False),
    ],
)
def test_the_words_of_bfs_are_understood(repo, command, removes):
    assert removes_state(command, cwd=str(repo.path), root=str(repo.path)) == removes


def test_an_impossible_path_does_not_end_the_search(tmp_path) -> None:
    root = str(tmp_path.resolve())
    assert removes_state("rm -r \ud800 .planfile", cwd=root, root=root)
