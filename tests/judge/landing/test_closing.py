"""`done --landed` closes a plan only while all its work is in the tree."""

import pytest
from support import FIVE, NUMBERED, PLAN, block

import planfile

PATH = "docs/plans/coupons-at-checkout.md"
TITLE = "Add coupons at checkout"
TEXT = """\
# Coupons at checkout

## Files to change

- Create `src/coupon.py`
- Modify `src/cart.py`
- Modify `src/prices.py`

Write `CouponRule` and `parse_coupon`.
Call `apply_coupon` from the total, in place of `flat_rebate`.
"""
CHANGES = """\
- src/coupon.py (new): write `CouponRule` and `parse_coupon`
- src/cart.py: call `apply_coupon`, in place of `flat_rebate`
- src/prices.py: add `apply_coupon`"""
CART = """\
def total(items):
    amount = sum(items)
    return flat_rebate(amount)

def describe(items):
    text = ", ".join(items)
    return text
"""
PRICES = "def round_price(amount):\n    return round(amount, 2)\n"
BEFORE = {"src/cart.py": CART, "src/prices.py": PRICES}
RULE = "class CouponRule:\n    percent = 10\n    minimum = 25\n"
PARSE = "def parse_coupon(code):\n    return CouponRule()\n"
APPLY = "def apply_coupon(amount):\n    saving = amount * 0.1\n    return amount - saving\n"
NOTE = '    text += " (coupon applied)"\n'
NEW_CART = CART.replace("flat_rebate", "apply_coupon").replace(
    "    return t", f"{NOTE}    return t"
)
WORK = {"src/coupon.py": RULE + PARSE, "src/cart.py": NEW_CART, "src/prices.py": PRICES + APPLY}
UNDONE = BEFORE | {"src/coupon.py": None}
OTHER = "def count(items):\n    return len(items)\n"


def change(repo, files, subject=None):
    """None deletes a file. Without a subject, nothing is committed."""
    for name, text in files.items():
        if text is None:
            (repo / name).unlink()
        else:
            repo.write(name, text)
    if subject:
        repo.git("add", "--all", "--", *files)
        repo.commit(message=subject)


def row(repo):
    (found,) = planfile.status(cwd=repo).plans
    return found


def closes(repo):
    is_landed = row(repo).work == "landed"
    closed = planfile.done(landed=True, yes=True, cwd=repo).closed
    assert bool(closed) == is_landed
    return is_landed


@pytest.fixture(params=["prose", "native"])
def planned(repo, request):
    repo.commit(BEFORE, "Sell things")
    if request.param == "prose":
        repo.commit({PATH: TEXT}, "Write a plan")
    else:
        repo.commit_plan("coupons-at-checkout", changes=CHANGES)
    return repo


@pytest.fixture
def landed(planned):
    change(planned, WORK, TITLE)
    return planned


LOSSES = {
    "all": UNDONE,
    "all, beside other edits": UNDONE | {name: text + OTHER for name, text in BEFORE.items()},
    "one file": {"src/cart.py": CART},
    "one file, beside another edit": {"src/cart.py": CART + OTHER},
    "the new file": {"src/coupon.py": None},
    "the new file's text": {"src/coupon.py": ""},
    "an edited file": {"src/prices.py": None},
    "one function": {"src/coupon.py": RULE},
    "one place": {"src/cart.py": NEW_CART.replace(NOTE, "")},
    "a function's body": {"src/prices.py": PRICES + "def apply_coupon(amount):\n    pass\n"},
    "into comments": {"src/coupon.py": RULE + "".join(f"# {x}\n" for x in PARSE.splitlines())},
    "into a document": {"src/coupon.py": None, "docs/old.md": RULE + PARSE},
}
REWORKS = {
    "nothing": {"README.md": "more\n"},
    "more code": {name: OTHER + text for name, text in WORK.items()},
    "formatted": {
        name: text.replace("    ", "\t").replace('"', "'") for name, text in WORK.items()
    },
    "renamed file": {"src/coupon.py": None, "src/offers/rules.py": RULE + PARSE},
    "moved function": {"src/prices.py": PRICES, "src/coupon.py": RULE + PARSE + APPLY},
    "split file": {"src/coupon.py": RULE, "src/parsing.py": PARSE},
    "edited line": {"src/prices.py": PRICES + APPLY.replace("0.1", "RATE")},
}


@pytest.mark.parametrize("subject", ["Tidy up", "Take back coupons at checkout", None])
@pytest.mark.parametrize("loss", LOSSES)
def test_work_that_was_taken_out(landed, loss, subject):
    change(landed, LOSSES[loss], subject)
    assert not closes(landed)


@pytest.mark.parametrize("subject", ["Tidy up", None])
@pytest.mark.parametrize("rework", REWORKS)
def test_work_that_is_still_there(landed, rework, subject):
    change(landed, REWORKS[rework], subject)
    assert closes(landed)


def test_work_that_was_moved_twice(landed):
    change(landed, {"src/coupon.py": None, "src/a.py": RULE + PARSE}, "Move")
    change(landed, {"src/a.py": None, "src/b.py": RULE + PARSE}, "Move again")
    assert closes(landed)


def test_work_that_was_undone_step_by_step_and_done_again(landed):
    states = []
    for name, text in UNDONE.items():
        change(landed, {name: text}, "Simplify")
        states.append(row(landed).work)
    assert states == ["partial", "partial", "pending"]
    change(landed, WORK, "Once more")
    assert closes(landed)


def test_a_late_undoing_that_names_the_plan_is_not_its_work(planned):
    change(planned, WORK, "wip")
    for number in range(45):
        planned.commit({"README.md": f"{number}\n"})
    change(planned, UNDONE, "Back out coupons-at-checkout")
    assert not closes(planned)


def test_what_is_gone_is_named_and_fails_verify(landed):
    change(landed, {"src/cart.py": CART}, "Tidy up")
    path = row(landed).path
    assert "2 of 3 files; no longer there: src/cart.py\n" in landed.run("stale", path).out
    assert planfile.verify(path, run=False, cwd=landed).missing == ["src/cart.py"]


@pytest.mark.parametrize("subject", [TITLE, "Prepare coupons-at-checkout"])
@pytest.mark.parametrize("line", ["\n", "# TODO: apply_coupon, CouponRule\n", "import logging\n"])
def test_a_commit_that_has_only_the_title(planned, subject, line):
    change(planned, {name: BEFORE.get(name, "") + line for name in WORK}, subject)
    assert not closes(planned)


class TestFilesLeft:
    NAMES = tuple(f"src/part{number}.py" for number in range(10))

    @pytest.fixture
    def large(self, repo):
        repo.commit(dict.fromkeys(self.NAMES, "start = 1\n"))
        files = "".join(f"- Modify `{name}`\n" for name in self.NAMES)
        text = f"# Coupons at checkout\n\nCall `apply_coupon`.\n\n## Files to change\n\n{files}"
        repo.commit({PATH: text}, "Write a plan")
        return repo

    def work_on(self, repo, names):
        change(repo, dict.fromkeys(names, "start = 1\napply_coupon(start)\n"), TITLE)

    @pytest.mark.parametrize("done", [7, 9, 10])
    def test_every_source_file_counts(self, large, done):
        self.work_on(large, self.NAMES[:done])
        assert row(large).landing.left == list(self.NAMES[done:])
        assert closes(large) == (done == 10)

    @pytest.mark.parametrize("text", ["start=1\n", "start = 1\nimport logging\n"])
    def test_others_edits_to_the_rest(self, large, text):
        self.work_on(large, self.NAMES[:7])
        change(large, dict.fromkeys(self.NAMES[7:], text), "Housekeeping")
        assert not closes(large)

    def test_the_same_line_in_another_file_is_no_move(self, large):
        self.work_on(large, self.NAMES)
        first, second = self.NAMES[:2]
        change(large, {first: "start = 1\n", second: large.read(second) + OTHER}, "Tidy up")
        assert not closes(large)

    def test_a_function_that_was_never_written(self, planned):
        change(planned, WORK | {"src/coupon.py": RULE}, TITLE)
        assert not closes(planned)

    def test_a_namesake_of_the_last_file(self, repo):
        repo.commit(BEFORE | {"admin/cart.py": CART})
        repo.commit_plan("coupons-at-checkout", changes=CHANGES)
        change(repo, WORK | {"src/cart.py": CART, "admin/cart.py": NEW_CART}, TITLE)
        assert not closes(repo)

    @pytest.mark.parametrize(
        ("entry", "files", "is_closed"),
        [
            ("tests/test_coupon.py (new)", {}, True),
            ("requirements.txt (new)", {}, False),
            ("src/util.py (delete)", {"src/util.py": "helper = 2\n"}, False),
            ("src/util.py (delete)", {"src/util.py": None}, True),
        ],
    )
    def test_one_more_file(self, repo, entry, files, is_closed):
        repo.commit(BEFORE)
        repo.commit_plan("coupons-at-checkout", changes=f"{CHANGES}\n- {entry}: also")
        change(repo, WORK | files, TITLE)
        assert closes(repo) == is_closed

    @pytest.mark.parametrize("done", [1, 2])
    def test_a_plan_for_documents_needs_them_all(self, repo, done):
        names = ["docs/coupons.md", "docs/checkout.md"]
        changes = "\n".join(f"- {name} (new): explain `apply_coupon`" for name in names)
        repo.commit_plan("coupons-at-checkout", changes=changes)
        change(repo, dict.fromkeys(names[:done], "# Use `apply_coupon`\n"), TITLE)
        assert closes(repo) == (done == 2)


class TestOneFile:
    def plan(self, repo, sentence):
        repo.commit({"src/prices.py": PRICES + OTHER}, "Sell things")
        repo.commit({PATH: f"# Round the totals\n\n{sentence}\n\n## Files\n- `src/prices.py`\n"})

    @pytest.mark.parametrize("subject", ["Drop dead code", "Do not round the totals", None])
    @pytest.mark.parametrize(
        "sentence",
        [
            "Pass each total through `round_price`.",
            "Replace the arithmetic with `round_price`.",
            "Do not remove `round_price`, but call it.",
            f"Call this:\n\n```python\n{PRICES}```",
        ],
    )
    def test_others_remove_what_it_calls(self, repo, sentence, subject):
        self.plan(repo, sentence)
        change(repo, {"src/prices.py": OTHER}, subject)
        assert not closes(repo)

    def test_others_replace_what_it_calls(self, repo):
        self.plan(repo, "Pass each total through `round_price`.")
        change(repo, {"src/prices.py": OTHER + "totals = []\n"}, "Do not round the totals")
        assert not closes(repo)

    @pytest.mark.parametrize("is_back", [False, True])
    def test_it_removes_a_function(self, repo, is_back):
        self.plan(repo, "Remove the unused `round_price`.")
        change(repo, {"src/prices.py": OTHER}, "Stop rounding the totals")
        if is_back:
            change(repo, {"src/prices.py": OTHER + PRICES}, "Oops")
        assert closes(repo) != is_back

    @pytest.mark.parametrize(("cents", "is_closed"), [(100, True), (10, False)])
    def test_a_value_among_lines_that_have_all_changed(self, repo, cents, is_closed):
        repo.commit({"src/prices.py": "a = 1\ncents = 10\nb = 1\n"})
        repo.commit({PATH: "# Round the totals\n\nModify `src/prices.py`: `WHOLE_CENTS`.\n"})
        change(repo, {"src/prices.py": "WHOLE_CENTS = 1\ncents = 100\nb = 1\n"}, "Round the totals")
        change(repo, {"src/prices.py": f"WHOLE_CENTS = 1\nc = 2\ncents = {cents}\nb = 2\n"}, "More")
        assert closes(repo) == is_closed

    @pytest.mark.parametrize(("line", "is_closed"), [("cents = 2", True), ("debug = 1", False)])
    def test_without_names_the_code_has_to_speak_of_the_plan(self, repo, line, is_closed):
        self.plan(repo, "Keep whole cents.")
        change(repo, {"src/prices.py": f"{PRICES}{OTHER}{line}\n"}, "Round the totals")
        assert closes(repo) == is_closed


@pytest.mark.parametrize("is_gone", [False, True])
def test_a_plan_that_lists_no_file(repo, is_gone):
    repo.commit(BEFORE)
    repo.commit(
        {PATH: "# Coupons at checkout\n\nAdd `CouponRule`, `parse_coupon`, `apply_coupon`."}
    )
    change(repo, WORK, TITLE)
    if is_gone:
        change(repo, UNDONE, "Tidy up")
    assert closes(repo) != is_gone


@pytest.mark.parametrize("is_replaced", [False, True])
def test_a_binary_file_has_to_be_as_the_work_left_it(repo, is_replaced):
    repo.commit(BEFORE | {"logo.png": b"\0old"})
    repo.commit_plan("coupons-at-checkout", changes=f"{CHANGES}\n- logo.png: redraw")
    change(repo, WORK | {"logo.png": b"\0new"}, TITLE)
    if is_replaced:
        change(repo, {"logo.png": b"\0old"})
    assert closes(repo) != is_replaced


@pytest.mark.parametrize("subject", ["Tidy up", None])
@pytest.mark.parametrize(
    ("files", "is_closed"),
    [
        ({"src/app.py": "rewritten\n"}, False),
        ({"src/app.py": None}, False),
        ({"src/app.py": NUMBERED.replace("line 5\n", "")}, False),
        ({"src/new.py": None}, False),
        ({"src/new.py": APPLY + OTHER}, True),
        ({"src/new.py": None, "src/util.py": "helper = 1\n" + APPLY}, True),
    ],
)
def test_blocks_that_were_applied_once(repo, files, is_closed, subject):
    changes = "- src/app.py: a\n- src/new.py (new): b"
    repo.commit_plan(changes=changes, blocks=FIVE + block("src/new.py", "", APPLY))
    change(repo, {"src/app.py": NUMBERED.replace("line 5\n", "five\n"), "src/new.py": APPLY}, "Do")
    change(repo, files, subject)
    assert closes(repo) == is_closed


def test_each_block_of_a_file_counts(repo):
    repo.commit_plan(blocks=FIVE + block("src/app.py", "line 15\n", APPLY))
    work = NUMBERED.replace("line 5\n", "five\n").replace("line 15\n", APPLY)
    change(repo, {"src/app.py": work}, "Do")
    change(repo, {"src/app.py": work.replace("five\n", "")}, "Tidy up")
    assert not closes(repo)


@pytest.mark.parametrize("paused", [False, True])
@pytest.mark.parametrize(("cart", "is_closed"), [(NEW_CART + OTHER, True), (CART + OTHER, False)])
def test_a_tasks_commits(repo, paused, cart, is_closed):
    repo.commit(BEFORE)
    repo.approve(changes=CHANGES)
    change(repo, WORK, "wip")
    if paused:
        planfile.cancel(cwd=repo)
    change(repo, {"src/cart.py": cart}, "Count the items")
    assert planfile.done(landed=True, yes=True, cwd=repo).closed == [PLAN] * is_closed
