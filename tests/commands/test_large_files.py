"""No command reads a file that is too large to have blocks."""

import os
import tracemalloc

import pytest
from support import FIVE, PLAN, refused

import planfile

APP = "src/app.py"
LIMIT = 64 * 2**20


@pytest.fixture
def large(repo):
    """An approved plan whose file has since grown past the limit."""
    repo.approve(blocks=FIVE)
    os.truncate(repo / APP, LIMIT + 1)
    tracemalloc.start()
    yield repo
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < LIMIT


@pytest.mark.parametrize("name", ["apply", "rebase", "verify", "stamp"])
def test_a_command_on_its_plan_refuses(large, name):
    with refused("too-large", "`src/app.py` is larger than the limit of 64 MiB"):
        getattr(planfile, name)("task", cwd=large)


@pytest.mark.parametrize("command", [planfile.stale, planfile.status])
def test_the_other_plans_are_still_judged(large, command):
    other = large.plan("other", changes="- README.md: reword it")
    errors = {each.path: each.error for each in command(cwd=large).plans}
    assert ("64 MiB" in errors[PLAN], errors[other]) == (True, None)


def test_it_is_not_read_from_a_commit_either(large):
    base, end = large.head, large.commit()
    large.commit({APP: "small again\n"})
    with refused("too-large", f"`src/app.py` in {end[:10]}"):
        planfile.verify(base=base, until=end, run=False, cwd=large)
