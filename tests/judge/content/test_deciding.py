"""Criteria against real work."""

import os

import pytest
from support import PLAN, refused

import planfile

CART = "def total():\n    return 1\n\n\ndef legacy():\n    return 2\n"
THEIRS = "docs/plans/cart.md"


def done_when(*items):
    return "\n## Done when\n" + "".join(f"- {item}\n" for item in items)


@pytest.fixture
def shop(repo):
    repo.commit({"src/cart.py": CART, ".gitignore": ".env\n"})
    return repo


def approve(repo, *items):
    repo.approve(changes="- src/cart.py: change it", tail=done_when(*items))


def write_theirs(repo, *items):
    files = "## Files to change\n- `src/cart.py`\n"
    repo.write(THEIRS, f"---\nhead: {repo.head}\n---\n# Cart\n\n{files}{done_when(*items)}")


def states(repo, *plan, **options):
    return [each.state for each in planfile.verify(*plan, cwd=repo, **options).criteria]


@pytest.mark.parametrize(
    ("added", "state"),
    [
        ("def apply(a, b): ...", "met"),
        ("def  apply(\r\n    a,\r\n    b\r\n): ...", "met"),
        ("def apply(a, b): ...  # TODO: round it", "met"),
        ("{TODO: 1, 'def apply(a, b)': 2}", "met"),
        ("def apply(a, bc): ...", "unmet"),
        ("def reapply(a, b): ...", "unmet"),
        ("# TODO: def apply(a, b)", "unmet"),
        ("# FIXME write this:\n# def apply(a, b)", "unmet"),
        ("/* TODO\n def apply(a, b) */", "unmet"),
    ],
)
def test_has(shop, added, state):
    approve(shop, "`src/cart.py` has `def apply(a, b)`")
    shop.write("src/cart.py", f"{CART}{added}\n")
    result = planfile.verify(cwd=shop)
    assert (result.criteria[0].state, result.ok) == (state, state == "met")
    assert ("src/cart.py:7" in result.criteria[0].why) is (state == "met")


def test_a_script_without_spaces_has_no_word_boundaries(shop):
    approve(shop, "`README.md` has `优惠券`")
    shop.write("README.md", "支持优惠券功能\n")
    assert states(shop) == ["met"]


def test_a_folder_or_glob_never_includes_the_plan(shop):
    write_theirs(shop, "`docs/` has `coupon`", "`**` no longer has `legacy`", "`*.py` has `tax`")
    assert states(shop, THEIRS) == ["unmet"] * 3
    shop.write("docs/a.md", "coupon\n")
    shop.write("src/cart.py", "tax = 1\n")
    assert states(shop, THEIRS) == ["met"] * 3


@pytest.mark.parametrize(
    ("old", "new", "state"),
    [
        ("return 1", "return 3", "met"),
        ("return 2", "return total()", "unmet"),
        ("def total", "import os\n\n\ndef total", "unmet"),
        ("    return 1", "\n    # TODO: change it\n    return 1  ", "unmet"),
        ("\n", "\r\n", "unmet"),
        ("return 1", "return (1", "unchecked"),
        ("def total", "# --- Sums ---\ndef total", "unchecked"),
    ],
)
def test_changes(shop, old, new, state):
    approve(shop, "`total` in `src/cart.py` changes")
    shop.write("src/cart.py", CART.replace(old, new))
    assert states(shop) == [state]


def test_an_edit_from_before_the_approval_is_no_change(shop):
    shop.edit("src/cart.py", "return 1", "return 3")
    approve(shop, "`total` in `src/cart.py` changes", "`legacy` in `src/cart.py` changes")
    shop.edit("src/cart.py", "return 2", "return 4")
    assert states(shop) == ["unmet", "met"]


@pytest.mark.parametrize("commit", [False, True])
def test_a_path_follows_a_rename(shop, commit):
    approve(shop, "`total` in `src/cart.py` changes", "`src/cart.py` no longer has `legacy`")
    shop.git("mv", "src/cart.py", "src/basket.py")
    shop.edit("src/basket.py", "return 1", "return 3")
    if commit:
        shop.commit()
    found = planfile.verify(cwd=shop).criteria
    assert [(each.state, each.path) for each in found] == [
        ("met", "src/basket.py"),
        ("unmet", "src/basket.py"),
    ]


def test_what_a_planned_move_takes_along_has_left_the_old_file(shop):
    items = "`src/cart.py` no longer has `def total`", "`src/basket.py` has `def total`"
    shop.approve(changes="- src/cart.py -> src/basket.py: move it", tail=done_when(*items))
    assert not planfile.check(cwd=shop).plans[0].diagnostics
    shop.git("mv", "src/cart.py", "src/basket.py")
    assert states(shop) == ["met", "met"]


def test_unchanged_sees_an_ignored_file_and_not_others_commits(shop, tmp_path):
    clone = shop.clone(tmp_path / "clone")
    clone.write(".env", "A=1\n")
    approve(clone, "`.env` is unchanged", "`README.md` is unchanged")
    shop.commit({"README.md": "theirs\n"})
    clone.git("pull", "-q")
    assert states(clone) == ["met", "met"]
    clone.write(".env", "A=2\n")
    assert states(clone) == ["unmet", "met"]


def test_what_cannot_be_read_is_unchecked(shop):
    shop.commit({"logo.png": b"\0png"})
    approve(
        shop,
        "`logo.png` has `x`",
        "`../secret` has `x`",
        "`.git/config` has `core`",
        "`app` in `README.md` changes",
        "`nowhere.py` no longer has `x`",
        "It looks right.",
    )
    shop.write("src/cart.py", "x = 1\n")
    result = planfile.verify(cwd=shop)
    assert result.ok and {each.state for each in result.criteria} == {"unchecked"}


def test_a_command_holds_only_for_the_files_that_it_ran_on(shop):
    approve(shop, "`grep -q tax src/cart.py` passes")
    shop.write("src/cart.py", "tax = 1\n")
    assert states(shop, run=False) == ["unchecked"]
    assert states(shop) == states(shop, run=False) == ["met"]
    shop.commit()
    assert states(shop, run=False) == ["met"]
    shop.write("src/cart.py", "x = 1\n")
    assert states(shop, run=False) == ["unchecked"]
    assert states(shop) == states(shop, run=False) == ["unmet"]


def test_a_command_of_another_tools_plan_runs_only_as_approved(shop):
    write_theirs(shop, "`touch RAN` passes", "Run `touch NEVER`")
    result = planfile.verify(THEIRS, cwd=shop)
    assert result.not_run == ["touch RAN"] and "`--yes`" in result.warning
    assert planfile.act(THEIRS, yes=True, cwd=shop).ok
    shop.edit(THEIRS, "touch RAN", "touch EDITED")
    assert (shop.mode, planfile.verify(cwd=shop).validators) == ("plan", [])
    shop.edit(THEIRS, "touch EDITED", "touch RAN")
    planfile.verify(cwd=shop)
    assert [(shop / name).exists() for name in ("RAN", "EDITED", "NEVER")] == [True, False, False]


def test_a_later_phase_is_not_due(shop):
    shop.approve(
        changes="### One\n- src/cart.py: a\n### Two\n- src/util.py: b",
        tail=done_when("`src/cart.py` has `tax`", "`src/util.py` has `tax`", "`false` passes"),
    )
    shop.write("src/cart.py", "tax = 1\n")
    assert states(shop, phase=1) == ["met", "unchecked", "unchecked"]
    assert states(shop, phase=2) == ["met", "unmet", "unmet"]


def test_too_many_are_refused(shop):
    shop.plan(tail=done_when(*["`src/cart.py` has `x`"] * 501))
    with refused("invalid", "more than 500 criteria"):
        planfile.verify(PLAN, run=False, cwd=shop)


@pytest.mark.parametrize("command", ["verify", "stale"])
def test_git_processes_do_not_grow_with_criteria(shop, tmp_path, command):
    shop.commit({f"src/f{n}.py": CART for n in range(40)})
    base, counts = shop.head, []
    shop.commit({f"src/f{n}.py": CART.replace("1", "3") for n in range(40)})
    forms = ("`total` in `src/f%d.py` changes", "`src/f%d.py` has `3`", "`src/f%d.*` has `4`")
    for number in (2, 40):
        items = [form % n for form in forms for n in range(number)]
        shop.plan(header=f"head: {base}\n", changes="- src/: all", tail=done_when(*items))
        trace = tmp_path / f"trace{number}"
        flags = ["--no-run"] if command == "verify" else []
        shop.run(command, PLAN, *flags, GIT_TRACE=os.fspath(trace))
        counts.append(trace.read_text().count("built-in"))
    assert counts[0] == counts[1]


class TestMistakes:
    def messages(self, repo):
        return [each.message for each in planfile.check(cwd=repo).plans[0].diagnostics]

    @pytest.mark.parametrize(
        ("item", "message"),
        [
            ("`src/cart.py` has `def total`", "true already, at src/cart.py:1"),
            ("`src/cart.py` no longer has `old`", "true already"),
            ("`subtotal` in `src/cart.py` changes", "no such name"),
            ("`Cart.total` in `src/cart.py` changes", "no such name"),
            ("`db/` is unchanged", "no such path"),
            ("`src/carts.py` has `x`", "none is planned"),
        ],
    )
    def test_each_is_named(self, shop, item, message):
        shop.plan(changes="- src/cart.py: change it", tail=done_when(item))
        (found,) = self.messages(shop)
        assert message in found

    def test_a_method_of_another_class_is_one(self, shop):
        shop.commit({"src/cart.py": f"{CART}class Cart:\n    size = 0\n"})
        shop.plan(
            changes="- src/cart.py: a", tail=done_when("`Cart.total` in `src/cart.py` changes")
        )
        assert "no such name" in self.messages(shop)[0]

    def test_the_plans_own_work_is_none(self, shop):
        items = "`src/new.py` has `tax`", "`src/cart.py` no longer has `legacy`"
        shop.plan(changes="- src/cart.py: a\n- src/new.py (new): b", tail=done_when(*items))
        shop.commit({"src/new.py": "tax = 1\n", "src/cart.py": "x = 1\n"})
        assert self.messages(shop) == []


class TestWork:
    ITEMS = "`src/cart.py` has `def tax`", "`total` in `src/cart.py` changes"

    def test_the_criteria_decide_it(self, shop):
        write_theirs(shop, *self.ITEMS)
        steps = (
            ("pending", f"{CART}x = 1\n"),
            ("partial", f"{CART}def tax(): return 0\n"),
            ("landed", f"{CART}def tax(): return 0\n".replace("1", "tax()")),
        )
        for work, text in steps:
            shop.commit({"src/cart.py": text}, "Cart")
            (verdict,) = planfile.stale(THEIRS, cwd=shop).plans
            (row,) = planfile.status(cwd=shop).plans
            assert verdict.work == row.work == work
        assert verdict.landing.exact and shop.head in verdict.own_commits

    def test_another_change_to_a_function_is_not_taken_for_it(self, shop):
        write_theirs(shop, *self.ITEMS)
        shop.commit({"src/cart.py": CART.replace("1", "3")})
        (verdict,) = planfile.stale(THEIRS, cwd=shop).plans
        assert (verdict.work, verdict.files[0].functions) == ("unknown", ["total"])

    def test_a_task_with_every_file_changed_is_still_partial(self, shop):
        approve(shop, *self.ITEMS)
        shop.edit("src/cart.py", "return 1", "return 3")
        assert shop.verdict().landing.unmet == ["`src/cart.py` has `def tax`"]
        assert shop.verdict().work == "partial"

    def test_it_has_not_landed_while_a_command_is_known_to_fail(self, shop):
        approve(shop, "`src/cart.py` has `tax`", "`false` passes")
        shop.write("src/cart.py", "tax = 1\n")
        planfile.verify(cwd=shop)
        assert shop.verdict().work == "partial"

    def test_a_name_that_others_removed_is_a_reason_to_re_plan(self, shop):
        write_theirs(shop, *self.ITEMS)
        shop.commit({"src/cart.py": "# It was `total`.\n" + CART.replace("total", "amount")})
        (verdict,) = planfile.stale(THEIRS, cwd=shop).plans
        assert (verdict.work, verdict.advice) == ("pending", "replan")
        assert "total in src/cart.py" in verdict.why


class TestReport:
    def report(self, repo):
        return repo.run("verify", "--base", "main", "--format", "markdown").out

    def test_it_is_a_checklist_with_the_unmet_first(self, shop, branch):
        write_theirs(shop, "`src/cart.py` has `tax`", "`src/cart.py` has `tip`", "`true` passes")
        shop.commit({THEIRS: shop.read(THEIRS), "src/cart.py": f"{CART}tax = 1\n"})
        report = self.report(shop)
        assert report.startswith(
            "### ❌ planfile: The work does not meet the plan: 1 of 3 criteria"
        )
        assert (
            "- [ ] ❌ `src/cart.py` has `tip` — not in src/cart.py\n"
            "- [ ] `true` passes — not run on these files\n"
            "- [x] `src/cart.py` has `tax` — `src/cart.py:7`\n"
        ) in report

    def test_a_criterion_that_was_dropped_on_the_way_is_named(self, shop, branch):
        write_theirs(shop, "`src/cart.py` has `tax`", "`src/cart.py` has `tip`")
        shop.commit({THEIRS: shop.read(THEIRS)})
        shop.edit(THEIRS, "- `src/cart.py` has `tip`\n", "")
        shop.commit({"src/cart.py": f"{CART}tax = 1\n"})
        report = self.report(shop)
        assert report.startswith("### ⚠️") and "no longer asks that `src/cart.py has tip`" in report
