"""A branch may carry out a plan that it does not change."""

import pytest
from chat import Claude

import planfile

LIST = """# Add tax

## Context
The auditors are coming.

## Goal
Charge tax on every order.

## Files to change
- `src/app.py`
- `src/util.py`
"""
CRITERIA = f"{LIST}\n## Done when\n- `src/app.py` has `tax`\n- `src/util.py` has `tip`\n"
WORK = {"src/app.py": "tax = 1\n", "src/util.py": "tip = 1\n"}
PATH = "docs/plans/tax.md"


def plans_of(repo, **options):
    return planfile.verify(base="main", cwd=repo, **options).plans


def carry_out(repo, text):
    chat = Claude(repo)
    chat.plan_and_approve(text)
    for path, content in WORK.items():
        chat.write(path, content)
    assert "The task is closed." in chat.stop().notice


@pytest.mark.parametrize("text", [LIST, CRITERIA])
@pytest.mark.parametrize("branches_first", [True, False])
def test_a_plan_from_plan_mode_is_found_for_its_branch_alone(repo, text, branches_first):
    if branches_first:
        repo.git("switch", "-qc", "tax")
    carry_out(repo, text)
    repo.git("switch", "-qC", "tax")
    repo.commit()
    assert plans_of(repo) == plans_of(repo, until="HEAD") == [".temp/claude/add-tax/plan.md"]

    repo.git("switch", "-qc", "other", "main")
    repo.commit({"src/app.py": "tax = 9\n", "src/util.py": "other = 1\n"})
    assert plans_of(repo) == []

    repo.git("switch", "-q", "main")
    repo.git("merge", "-q", "tax")
    repo.git("switch", "-qc", "later")
    repo.commit({"src/app.py": "tax = 2\n", "src/util.py": "tip = 2\n"})
    assert plans_of(repo) == []


def test_it_is_found_after_a_rebase(repo):
    repo.git("switch", "-qc", "tax")
    carry_out(repo, LIST)
    repo.commit()
    repo.commit_on("main", {"README.md": "More.\n"})
    repo.git("switch", "-q", "tax")
    repo.git("rebase", "-q", "main")
    assert len(plans_of(repo)) == 1


def test_the_report_quotes_only_its_goal_and_criteria(repo):
    repo.git("switch", "-qc", "tax")
    carry_out(repo, CRITERIA)
    repo.commit()
    page = repo.run("verify", "--base", "main", "--format", "markdown").stdout.decode()
    assert page.startswith("### ✅") and "Charge tax on every order." in page and "tip" in page
    assert not any(text in page for text in ("auditors", "Add tax", "add-tax", "cannot show"))


@pytest.mark.parametrize("text", [LIST, CRITERIA])
def test_a_plan_on_the_target_is_compared(repo, text):
    repo.commit({PATH: text})
    repo.git("switch", "-qc", "fix")
    repo.commit({"src/app.py": "other = 1\n", "README.md": "More.\n"})
    assert plans_of(repo) == []
    repo.git("switch", "-qc", "tax", "main")
    repo.commit(WORK | {"stray.py": "a = 1\n"})
    result = planfile.verify(base="main", cwd=repo)
    assert (result.plans, result.unplanned) == ([PATH], ["stray.py"])


def test_other_work_on_the_same_files_is_not_its_work(repo):
    repo.commit({PATH: f"{LIST}\n## Steps\nAdd `tax_rate`.\n"})
    repo.git("switch", "-qc", "fix")
    repo.commit(WORK)
    assert plans_of(repo) == []
    repo.commit({"src/app.py": "tax_rate = 1\n"})
    assert plans_of(repo) == [PATH]


def test_an_open_task_does_not_take_another_branchs_report(repo):
    Claude(repo).plan_and_approve(CRITERIA)
    repo.git("switch", "-qc", "hotfix")
    repo.commit({"README.md": "More.\n"})
    assert plans_of(repo) == []


def test_marking_an_old_plan_done_does_not_expect_its_work_again(repo):
    repo.commit({PATH: f"{LIST}- `src/never.py`\n"})
    for path in WORK:
        repo.commit({path: "a = 1\n"})
    repo.git("switch", "-qc", "tidy")
    planfile.done(PATH, cwd=repo)
    repo.commit()
    result = planfile.verify(base="main", cwd=repo)
    assert (result.earlier, result.missing) == (list(WORK), ["src/never.py"])


@pytest.mark.parametrize(("text", "mark"), [(LIST, "⚠️"), (CRITERIA, "❌")])
def test_only_a_list_that_was_made_to_be_checked_can_fail_with_a_cross(repo, text, mark):
    repo.git("switch", "-qc", "tax")
    repo.commit({PATH: text.replace("- `src/util.py` has `tip`\n", ""), "src/app.py": "tax = 1\n"})
    done = repo.run("verify", "--base", "main", "--format", "markdown")
    assert done.returncode == 1 and done.stdout.decode().startswith(f"### {mark}")


def test_a_criterion_on_an_ignored_file_is_not_unmet_in_another_clone(repo):
    repo.git("switch", "-qc", "tax")
    repo.commit(WORK | {PATH: f"{CRITERIA}- `.env` has `RATE`\n", ".gitignore": ".env\n"})
    result = planfile.verify(base="main", cwd=repo)
    assert [each.state for each in result.criteria] == ["met", "met", "unchecked"]


def test_a_commands_result_holds_after_its_task_while_the_files_are_the_same(repo):
    repo.git("switch", "-qc", "tax")
    chat = Claude(repo)
    chat.plan_and_approve(f"{CRITERIA}- `grep -q tax src/app.py` passes\n")
    for path, content in WORK.items():
        chat.write(path, content)
    planfile.verify(cwd=repo)
    assert "The task is closed." in chat.stop().notice
    repo.commit()
    result = planfile.verify(base="main", cwd=repo)
    assert (len(result.met), result.not_run) == (3, [])
    repo.commit({"README.md": "More.\n"})
    assert planfile.verify(base="main", cwd=repo).criteria[-1].state == "unchecked"
