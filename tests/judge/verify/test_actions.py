"""`verify` holds each file to its action, and to the phases that are due."""

import pytest
from support import FIVE, block, cannot_run, fields

import planfile

MOVE = "- src/app.py -> src/c.py"
PHASES = """\
### One
- src/app.py: edit
- scaffold.py (new): for now

### Two
- src/util.py: edit

### Three
- src/app.py (delete)
- scaffold.py (delete)
"""


def arrange(repo, files):
    for name, content in files.items():
        if content is None:
            (repo / name).unlink()
        else:
            repo.write(name, content)


@pytest.mark.parametrize("committed", [False, True])
@pytest.mark.parametrize(
    ("changes", "files", "reasons"),
    [
        ("- src/app.py (delete)", {"src/app.py": None}, {}),
        (
            "- src/app.py (delete)",
            {"src/app.py": "x\n"},
            {"src/app.py": "planned to be deleted, but still there"},
        ),
        ("- gone.py (delete)", {}, {"gone.py": "planned, but not changed"}),
        (MOVE, {"src/app.py": None, "src/c.py": "x\n"}, {}),
        (
            MOVE,
            {"src/app.py": "x\n", "src/c.py": "x\n"},
            {"src/app.py": "planned to be moved to src/c.py, but still there"},
        ),
        (
            MOVE,
            {"src/app.py": None},
            {"src/c.py": "planned to be moved from src/app.py, but not there"},
        ),
        ("- new.py (new)", {"new.py": ""}, {}),
        ("- new.py (new)", {}, {"new.py": "planned to be created, but not there"}),
        (
            "- src/app.py: remove the unused import",
            {"src/app.py": None},
            {"src/app.py": "planned to be modified, but deleted; to delete it, write `(delete)`"},
        ),
        ("- src/ (delete)", {"src/app.py": None, "src/util.py": None}, {}),
        (
            "- src/ (delete)",
            {"src/app.py": None},
            {"src/": "planned to be deleted, but still there"},
        ),
        (
            "- src/*.py (delete)",
            {"src/util.py": None},
            {"src/*.py": "planned to be deleted, but still there"},
        ),
        ("- src/: tidy", {"src/util.py": None}, {}),
    ],
)
def test_a_file_is_held_to_its_action(repo, changes, files, reasons, committed):
    repo.approve(changes=changes)
    arrange(repo, files)
    if committed:
        repo.commit({name: text for name, text in files.items() if text is not None})
    result = planfile.verify(cwd=repo)
    assert (result.ok, result.missing, result.reasons) == (not reasons, list(reasons), reasons)
    assert not set(result.done) & set(result.missing)


def test_another_tools_plan_may_mean_that_a_file_goes(repo):
    repo.write("other.md", "# Plan\n\n## Files to change\n- `src/app.py`\n")
    (repo / "src/app.py").unlink()
    assert planfile.verify("other.md", base="HEAD", cwd=repo).done == ["src/app.py"]


def test_each_finding_is_printed_with_its_reason(repo):
    repo.approve(changes="- src/app.py (delete)", validators="- manual: look at the page")
    arrange(repo, {"README.md": None, "a.txt": "", "vendor/x": "", "src/new.py": ""})
    assert repo.run("verify").out.splitlines()[:6] == [
        "missing    src/app.py (planned to be deleted, but still there)",
        "unplanned  src/new.py (tolerated: within scope.in)",
        "unplanned  README.md (deleted, but not in the plan)",
        "unplanned  a.txt (changed, but not in the plan)",
        "forbidden  vendor/x (scope.out has vendor/**)",
        "sign       src/new.py: a new file with no code",
    ]


def test_a_manual_check_is_listed_and_never_run(repo):
    repo.approve(validators="- manual (run `touch RAN` and look at it)\n- [x] manual: touch RAN")
    repo.write("src/app.py", "x\n")
    done = repo.run("verify")
    assert (done.returncode, (repo / "RAN").exists()) == (0, False)
    assert done.out.endswith("Still to do by hand: 1 manual check.\n")


ONE = {"src/app.py": "x\n", "scaffold.py": ""}
ALL = {"src/app.py": None, "src/util.py": "x\n"}


@pytest.mark.parametrize(
    ("files", "phase", "missing"),
    [
        ({}, 1, ["src/app.py", "scaffold.py"]),
        (ONE, 1, []),
        (ONE, 2, ["src/util.py"]),
        (ONE | {"src/util.py": "x\n"}, 1, []),
        (ONE | {"src/util.py": "x\n"}, 2, []),
        (ONE | {"src/util.py": "x\n"}, None, ["src/app.py", "scaffold.py"]),
        (ONE | {"src/app.py": None}, 1, []),
        (ALL, 1, []),
        (ALL, 3, []),
        (ALL, None, []),
    ],
)
def test_the_phases_that_are_due_are_expected_and_later_ones_pass(repo, files, phase, missing):
    repo.approve(changes=PHASES, scope="in: [the app]\nout: []")
    arrange(repo, files)
    result = planfile.verify(phase=phase, cwd=repo)
    assert fields(result, "ok", "missing", "unplanned") == (not missing, missing, [])


def test_an_earlier_phase_is_still_expected(repo):
    repo.approve(changes="### One\n- src/app.py: edit\n### Two\n- src/util.py: edit")
    repo.write("src/util.py", "x\n")
    assert planfile.verify(phase=2, cwd=repo).missing == ["src/app.py"]


def test_a_file_is_held_to_the_last_of_its_phases(repo):
    edits = "### One\n- src/app.py: edit\n### Two\n- src/app.py: edit again\n"
    repo.approve(changes=f"{edits}### Three\n- src/app.py (delete)")
    repo.write("src/app.py", "x\n")
    assert planfile.verify(cwd=repo).missing == ["src/app.py"]


def test_the_reason_is_that_of_the_phase_that_is_due(repo):
    repo.approve(changes=PHASES)
    assert planfile.verify(phase=1, cwd=repo).reasons["src/app.py"] == "planned, but not changed"


def test_a_file_to_create_and_then_edit_has_to_be_there(repo):
    repo.approve(changes="### One\n- new.py (new)\n### Two\n- new.py: edit")
    assert planfile.verify(cwd=repo).missing == ["new.py"]


SCAFFOLD = """\
### One
- scaffold.py (new): for now

### Two
- scaffold.py: edit
- src/app.py: edit

### Three
- scaffold.py (delete)
- src/util.py: edit

### Four
- README.md: edit
"""


@pytest.mark.parametrize(
    ("changed", "missing"),
    [("src/app.py", ["scaffold.py"]), ("src/util.py", []), ("README.md", ["scaffold.py"])],
    ids=["an earlier phase", "that phase", "a later phase"],
)
def test_a_temporary_file_may_be_gone_once_the_phase_that_deletes_it_has_begun(
    repo, changed, missing
):
    repo.approve(changes=SCAFFOLD)
    repo.write(changed, "x\n")
    assert planfile.verify(phase=1, cwd=repo).missing == missing


def test_a_block_of_a_later_phase_is_not_unapplied_yet(repo):
    later = "### Two\n- src/app.py: more\n" + block("src/app.py", "line 9\n", "nine\n")
    repo.approve(changes=f"### One\n- src/app.py: edit\n{FIVE}\n{later}")
    repo.edit("src/app.py", "line 5\n", "five\n")
    assert repo.json("verify", "--phase", "1")["unapplied"] == []
    assert repo.json("verify", status=1)["unapplied"] == ["src/app.py"]


@pytest.mark.parametrize(("changes", "phase"), [(PHASES, 0), (PHASES, 4), ("- a.py: x", 2)])
def test_a_phase_that_the_plan_lacks_is_an_error(repo, changes, phase):
    repo.approve(changes=changes)
    with cannot_run("usage", f"there is no phase {phase}"):
        planfile.verify(phase=phase, cwd=repo)


def test_a_plan_without_headings_is_one_phase(repo):
    repo.approve()
    assert planfile.verify(phase=1, cwd=repo).missing == ["src/app.py"]
