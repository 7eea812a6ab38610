"""A rewritten plan names the right files, or is refused."""

import pytest
from support import FIVE, PLAN, block, plan_text, refused

import planfile
from planfile.formats.native.plan import NativePlan
from planfile.formats.native.rewrite import rewrite


def rename(repo, new):
    repo.git("mv", "src/app.py", new)
    repo.commit()


@pytest.mark.parametrize("bullet", ["src/app.py -> src/c.py: move", "src/app.py (delete)"])
def test_a_move_or_deletion_that_was_carried_out_is_left(bullet):
    file = NativePlan(plan_text(changes=f"- {bullet}"))
    assert rewrite(file, {}, {"src/app.py": "src/c.py"}) == file.text


def test_rebase_leaves_a_move_that_was_committed(repo):
    repo.plan(changes="- src/app.py -> src/c.py: move")
    rename(repo, "src/c.py")
    assert planfile.rebase("task", cwd=repo).ok
    assert "\n- src/app.py -> src/c.py: move\n" in repo.read(PLAN)


def test_a_move_follows_another_rename_of_its_file():
    file = NativePlan(plan_text(changes="- a.py -> c.py: move"))
    assert "\n- b.py -> c.py: move\n" in rewrite(file, {}, {"a.py": "b.py"})


@pytest.mark.parametrize("spelling", ["src/app.py", "`src/app.py`", "**src/app.py**"])
@pytest.mark.parametrize("new", ["src/a`b`.py", "src/a`.py", "src/a: b.py", "a,b.py", "#a", "none"])
def test_an_odd_name_reads_back(repo, spelling, new):
    blocks = FIVE.replace("src/app.py", spelling)
    repo.plan(changes=f"- {spelling}: x\n- src/util.py: y", blocks=blocks)
    rename(repo, new)
    assert planfile.rebase("task", cwd=repo).ok
    change = planfile.show("task", cwd=repo).changes[0]
    assert (change.path, len(change.blocks)) == (new, 1)
    assert planfile.check(strict=True, cwd=repo).ok


@pytest.mark.parametrize("new", ["src/a``b.py", "src/a\nb.py", "src/a\\b.py", "src/a.py:3"])
def test_a_name_that_cannot_be_written_is_refused(repo, new):
    before = repo.read(repo.plan(blocks=FIVE))
    rename(repo, new)
    with refused("invalid", "new names"):
        planfile.rebase("task", cwd=repo)
    assert repo.read(PLAN) == before


def test_a_block_keeps_its_file_when_the_one_before_it_goes():
    edit = block("", "x\n", "y\n")
    file = NativePlan(plan_text(changes=f"- a.py: x\n{edit}- b.py: y\n{edit}"))
    new = NativePlan(rewrite(file, {file.plan.changes[0].blocks[0].at.line: []}, {}))
    assert [len(change.blocks) for change in new.plan.changes] == [0, 1]
    assert new.violations() == []


@pytest.mark.parametrize("between", ["```\n```\n", ""], ids=["two fences", "one fence"])
def test_a_block_gets_a_caption_when_the_one_that_it_shared_goes(between):
    edit = "<<<<<<< SEARCH\nx\n=======\ny\n>>>>>>> REPLACE\n"
    blocks = f"\nNow update a.py:\n```\n{edit}{between}{edit}```\n"
    file = NativePlan(plan_text(changes="- a.py: x\n- b.py: y", blocks=blocks))
    new = NativePlan(rewrite(file, {file.plan.changes[0].blocks[0].at.line: []}, {}))
    assert f"\n`a.py`\n```\n{edit}```\n" in new.text
    assert new.violations() == []
