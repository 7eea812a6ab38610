"""Whether a plan was carried out, from git and the code."""

import pytest
from support import FIVE, NUMBERED, PLAN, Repo, block, fields

import planfile

PATH = "docs/plans/2026-01-01-coupon-checkout.md"
TEXT = """\
# Coupons at checkout

## Files to change

- Create `src/coupon.py`
- Modify `src/app.py`
- Modify `src/util.py`
- Create `tests/test_coupon.py`

## Tasks

- [ ] Write `CouponRule` and `parse_coupon`
- [ ] Call `apply_coupon` from the total
"""
MODEL = {"src/coupon.py": "class CouponRule: ...\ndef parse_coupon(): ...\n"}
WIRING = {"src/app.py": NUMBERED + "apply_coupon()\n", "src/util.py": "def apply_coupon(): ...\n"}
TESTS = {"tests/test_coupon.py": "assert True\n"}
WORK = MODEL | WIRING | TESTS


@pytest.fixture
def planned(repo):
    repo.commit({PATH: TEXT}, "Write a plan")
    return repo


def verdict(repo, path=PATH):
    (found,) = planfile.stale(path, cwd=repo).plans
    return found


def answer(repo, path=PATH):
    return fields(verdict(repo, path), "work", "advice", "own_commits")


def test_a_plan_with_no_work_is_pending(planned):
    planned.commit({"README.md": "more\n"})
    assert answer(planned) == ("pending", "proceed", [])


@pytest.mark.parametrize("subject", ["Add coupons at checkout", "wip"])
def test_the_commit_after_the_plan(planned, subject):
    work = planned.commit(WORK, subject)
    assert answer(planned) == ("landed", "review", [work])
    assert verdict(planned).stale


def test_the_commit_that_brings_the_plan(repo):
    work = repo.commit(WORK | {PATH: TEXT}, "wip")
    assert answer(repo) == ("landed", "review", [work])


@pytest.mark.parametrize(("line", "work"), [("apply_coupon()\n", "landed"), ("x\n", "unknown")])
def test_the_plans_own_commit_edits_its_files_among_many(repo, line, work):
    text = "# Coupons\n\nCall `apply_coupon`.\n\n## Files\n- `src/app.py`\n- `src/util.py`\n"
    others = {f"other/{number}.py": "" for number in range(20)}
    repo.commit({PATH: text, "src/app.py": line, "src/util.py": line} | others, "wip")
    assert verdict(repo).work == work


def test_a_plan_that_was_committed_after_its_work(repo):
    work = repo.commit(WORK, "Add coupons at checkout")
    repo.commit({"README.md": "more\n"})
    repo.commit({PATH: TEXT}, "Keep the notes")
    assert answer(repo) == ("landed", "review", [work])


def test_one_commit_for_each_task_among_others(planned):
    own = []
    for number, files in enumerate((MODEL, WIRING, TESTS)):
        own.append(planned.commit(files, f"Step {number}"))
        planned.commit({"README.md": f"{number}\n"})
    assert answer(planned) == ("landed", "review", own)


def test_a_merge_stands_for_its_branch(planned):
    planned.git("switch", "-qc", "topic")
    planned.commit(MODEL)
    planned.commit(WIRING | TESTS)
    planned.git("switch", "-q", "main")
    planned.git("merge", "-q", "--no-ff", "--no-edit", "topic")
    assert answer(planned) == ("landed", "review", [planned.head])
    assert verdict(planned).files == []


def test_what_happens_later_is_no_reason_to_plan_again(planned):
    work = planned.commit(WORK)
    planned.git("rm", "-q", "src/util.py")
    later = planned.commit({"src/coupon.py": "rewritten\n"})
    assert answer(planned) == ("partial", "review", [work])
    changed = {file.path: [each.id for each in file.commits] for file in verdict(planned).files}
    assert changed == {"src/coupon.py": [later], "src/util.py": [later]}


def test_a_test_may_be_left_out(planned):
    work = planned.commit(MODEL | WIRING)
    line = f"looks landed in {work[:7]}: 3 of 4 files; not done: tests/test_coupon.py"
    assert f"\n  {line}\n" in planned.run("stale", PATH).out


def test_part_of_the_work(planned):
    work = planned.commit(MODEL | TESTS, "Add the coupon rule")
    assert answer(planned) == ("partial", "review", [work])
    assert verdict(planned).landing.left == ["src/app.py", "src/util.py"]
    planned.git("rm", "-q", "src/util.py")
    planned.commit({f"other/{number}.py": "" for number in range(5)})
    assert answer(planned) == ("partial", "replan", [work])


def test_work_that_is_not_committed(planned):
    for name, text in WORK.items():
        planned.write(name, text)
    assert answer(planned) == ("landed", "review", [])
    assert "looks landed in the work tree" in planned.run("stale", PATH).out


@pytest.mark.parametrize("ticked", [False, True])
def test_others_commits_to_its_files_are_not_its_work(repo, ticked):
    repo.commit({PATH: TEXT.replace("[ ]", "[x]") if ticked else TEXT})
    repo.commit({"src/app.py": "x\n", "src/util.py": "y\n"}, "Reformat")
    assert answer(repo) == ("pending", "review", [])


def test_a_namesake_that_somebody_else_created_is_a_conflict(planned):
    planned.commit({"src/coupon.py": "something else\n"}, "Print vouchers")
    assert answer(planned) == ("pending", "replan", [])


@pytest.mark.parametrize("together", [False, True])
def test_the_code_that_a_plan_builds_on_is_not_its_work(repo, together):
    text = "# Tidy\n\nModify `src/a.py` and `src/b.py`: rework `read_limit` and `write_limit`.\n"
    code = {"src/a.py": "def read_limit(): ...\n", "src/b.py": "def write_limit(): ...\n"}
    repo.commit(code | {PATH: text} if together else code)
    repo.commit({PATH: text})
    assert verdict(repo).work != "landed"
    assert verdict(repo).advice != "replan"


def test_a_sibling_plans_commits_are_not_its_work(repo):
    text = "# Limits\n\n## Files to modify\n- `src/app.py`\n- `src/util.py`\n"
    first, second = (f".planning/phases/01-limits/01-0{number}-PLAN.md" for number in (1, 2))
    repo.commit({first: text, second: text})
    work = repo.commit(WIRING, "feat(01-01): limits")
    assert answer(repo, first) == ("landed", "review", [work])
    assert verdict(repo, second).work != "landed"


def test_a_plan_with_no_file_gives_too_little(repo):
    repo.commit({PATH: "# Be faster\n\nSomehow.\n"})
    assert answer(repo) == ("unknown", "review", [])


def test_an_unresolved_path_is_never_told_to_proceed(repo):
    repo.commit({PATH: "# Tidy\n\nModify `src/nowhere.py`.\n"})
    assert fields(verdict(repo), "advice", "why") == (
        "review",
        "no single file matches src/nowhere.py",
    )


def test_a_shallow_clones_first_commit_is_not_the_work(planned, tmp_path):
    planned.commit(WORK)
    assert verdict(planned.clone(tmp_path / "shallow", "--depth=1")).own_commits == []


def test_a_closed_plan_says_so(repo):
    repo.commit({PATH: TEXT.replace("[ ]", "[x]")})
    repo.commit({"src/coupon.py": "something else\n"})
    assert fields(verdict(repo), "status", "advice") == ("done", "review")
    assert repo.run("stale", PATH).out.startswith(f"{PATH}: closed as done\n  stale: 1 commit")


class TestOthersWork:
    """None of these is the plan's work, however like it."""

    def test_deleting_the_files_to_edit(self, repo):
        repo.plan("add-coupons", changes="- src/app.py: a\n- src/util.py: b")
        repo.git("rm", "-q", "src/app.py", "src/util.py")
        repo.commit(message="Remove coupons")
        assert fields(verdict(repo, "add-coupons"), "advice", "own_commits") == ("replan", [])

    def test_the_planned_files_with_none_of_the_plans_names(self, planned):
        planned.commit(dict.fromkeys(WORK, "banner\n"), "Show a banner")
        assert verdict(planned).advice == "replan"

    def test_one_shared_word(self, repo):
        repo.plan("add-coupons", changes="- src/coupons.py (new): a")
        repo.commit({"src/coupons.py": "import stripe\n"}, "Sync Stripe coupons")
        assert fields(verdict(repo, "add-coupons"), "advice", "own_commits") == ("replan", [])

    def test_the_work_that_a_follow_up_builds_on(self, repo):
        repo.commit(WORK, "Add coupons at checkout")
        repo.commit({PATH: TEXT.replace("Create", "Modify")}, "Plan more")
        assert answer(repo) == ("pending", "proceed", [])

    def test_the_plan_itself_in_an_unusual_place(self, repo):
        repo.commit({"idea.md": TEXT, "src/app.py": "x\n"}, "wip")
        assert fields(verdict(repo, "idea.md"), "work", "own_commits") == ("pending", [])

    def test_a_digit_in_the_name_is_no_issue_number(self, repo):
        text = "# Log in\n\n## Files to modify\n- `src/app.py`\n- `src/util.py`\n"
        repo.commit({"plans/oauth2-login.md": text})
        repo.commit({"src/app.py": "x\n", "src/util.py": "x\n"}, "Run the formatter (#2)")
        assert verdict(repo, "plans/oauth2-login.md").own_commits == []


def test_reverted_work_is_pending_until_that_is_reverted(planned):
    work = planned.commit(WORK, "Add coupons at checkout")
    planned.git("revert", "--no-edit", "HEAD")
    assert answer(planned) == ("pending", "proceed", [])
    assert not planfile.verify(PATH, cwd=planned).ok
    planned.git("revert", "--no-edit", "HEAD")
    assert answer(planned) == ("landed", "review", [work])


def test_a_small_plan_that_lacks_a_source_file_and_a_name_is_partial(planned):
    planned.commit(MODEL | TESTS | {"src/app.py": "x\n"}, "Add coupons at checkout")
    assert verdict(planned).work == "partial"


def test_status_says_that_a_clone_lacks_the_history(planned, tmp_path):
    planned.commit(WORK, "Add coupons at checkout")
    planned.git("config", "uploadpack.allowFilter", "true")
    for flag, advice in {"--depth=1": "--unshallow", "--filter=tree:0": "--refetch"}.items():
        clone = Repo(tmp_path / advice)
        planned.git("clone", "-q", flag, f"file://{planned.path}", str(clone.path))
        assert clone.json("status")["plans"][0]["work"] == "unknown"
        assert advice in clone.run("status").out


class TestExactly:
    FIVE_DONE = NUMBERED.replace("line 5\n", "five\n")

    def test_by_its_blocks_even_after_they_were_changed_again(self, repo):
        repo.plan(blocks=FIVE)
        repo.commit({"src/app.py": NUMBERED + "other\n"})
        work = repo.commit({"src/app.py": self.FIVE_DONE + "other\n"})
        repo.edit("src/app.py", "line 4\nfive\nline 6\n", "four\nfive, edited\n")
        repo.commit()
        assert answer(repo, PLAN) == ("landed", "review", [work])
        assert f"\n  landed in {work[:7]}: 1 of 1 file\n" in repo.run("stale").out
        assert not planfile.rebase("task", cwd=repo).ok

    def test_a_block_that_was_reverted_is_pending(self, repo):
        repo.plan(blocks=FIVE)
        repo.commit({"src/app.py": self.FIVE_DONE})
        repo.commit({"src/app.py": NUMBERED})
        assert answer(repo, PLAN) == ("pending", "proceed", [])

    def test_a_block_that_was_reverted_may_then_conflict(self, repo):
        repo.plan(blocks=FIVE)
        for text in (self.FIVE_DONE, NUMBERED, NUMBERED.replace("line 5\n", "other\n")):
            repo.commit({"src/app.py": text})
        assert answer(repo, PLAN) == ("pending", "replan", [])

    def test_a_conflict_in_what_is_left_counts(self, repo):
        blocks = FIVE + block("src/util.py", "helper = 1\n", "helper = 2\n")
        repo.plan(changes="- src/app.py: a\n- src/util.py: b", blocks=blocks)
        work = repo.commit({"src/app.py": self.FIVE_DONE})
        assert answer(repo, PLAN) == ("partial", "review", [work])
        repo.commit({"src/util.py": "helper = 3\n"})
        assert answer(repo, PLAN) == ("partial", "replan", [work])

    @pytest.mark.parametrize(("files", "work"), [({}, "partial"), ({"new.py": ""}, "landed")])
    def test_a_file_with_no_block_has_to_be_done_too(self, repo, files, work):
        repo.plan(changes="- src/app.py: a\n- new.py (new): b", blocks=FIVE)
        repo.commit({"src/app.py": self.FIVE_DONE} | files)
        assert fields(verdict(repo, PLAN), "work", "advice") == (work, "review")

    @pytest.mark.parametrize("paused", [False, True])
    def test_by_the_tasks_record(self, repo, paused):
        repo.approve(changes="- src/app.py: a\n- src/util.py: b")
        own = [repo.commit({"src/app.py": "x\n"})]
        assert fields(verdict(repo, PLAN), "work", "own_commits") == ("partial", own)
        own.append(repo.commit({"src/util.py": "x\n"}))
        if paused:
            planfile.cancel(cwd=repo)
        assert answer(repo, PLAN) == ("landed", "review" if paused else "proceed", own)


class TestPending:
    CODE = "class Cart:\n    def total(self):\n        return 1\n    def clear(self): ...\n"

    def test_the_functions_that_others_changed_are_named(self, repo):
        repo.commit({"src/app.py": self.CODE})
        repo.plan()
        repo.commit({"src/app.py": self.CODE.replace("return 1", "return 2")})
        assert "src/app.py: modified in total\n" in repo.run("stale").out

    @pytest.mark.parametrize(("moved", "vanished"), [(False, ["round_price"]), (True, [])])
    def test_a_name_that_has_left_the_code(self, repo, moved, vanished):
        repo.commit({"src/prices.py": "def round_price(): ...\n"})
        repo.plan(approach="Pass it through `round_price`, in `new_total`.")
        repo.git("add", PLAN)
        repo.commit({"src/prices.py": "def rounded(): ...\n", "src/b.py": "round_price" * moved})
        expected = vanished, "review" if vanished else "proceed"
        assert fields(verdict(repo, PLAN), "vanished", "advice") == expected
        assert planfile.status(cwd=repo).plans[0].advice == expected[1]


class TestVerify:
    def test_a_landed_plan_is_compared_with_its_own_commits(self, planned):
        before = planned.commit({"earlier.txt": ""})
        work = planned.commit(WORK | {"extra.txt": ""})
        planned.git("mv", "src/coupon.py", "src/voucher.py")
        planned.commit({"later.txt": ""})
        result = planfile.verify(PATH, cwd=planned)
        assert fields(result, "missing", "unplanned") == ([], ["extra.txt"])
        assert fields(result, "base", "until", "own_commits") == (before, work, [work])

    def test_a_partial_plan_counts_the_work_that_goes_on(self, planned):
        planned.commit(MODEL | TESTS, "Add coupons at checkout")
        for number in range(5):
            planned.commit({PATH: f"{TEXT}\nDay {number}.\n"})
        for path, text in WIRING.items():
            planned.write(path, text)
        assert planfile.verify(PATH, cwd=planned).ok

    def test_an_inference_does_not_hide_a_forbidden_change(self, repo):
        repo.plan(blocks=FIVE)
        repo.commit({"src/app.py": TestExactly.FIVE_DONE})
        repo.commit({"vendor/key": ""})
        assert planfile.verify(PLAN, run=False, cwd=repo).forbidden == ["vendor/key"]

    def test_a_range_that_ends_before_it_starts(self, planned):
        error = planned.json("verify", PATH, "--base=HEAD", "--until=HEAD~", status=2)["error"]
        assert error["code"] == "usage"

    def test_the_range_can_be_set_by_hand(self, planned):
        base = planned.head
        until = planned.commit(MODEL)
        planned.commit(WIRING | TESTS)
        planned.write("dirty.txt", "")
        for flags in (["--base", base], []):
            result = planned.json("verify", PATH, *flags, "--until", until, status=1)
            assert (result["done"], result["unplanned"]) == (["src/coupon.py"], [])

    @pytest.mark.parametrize("ref", ["nowhere", "--all", ""])
    def test_an_end_that_names_no_commit(self, planned, ref):
        error = planned.json("verify", PATH, f"--until={ref}", status=2)["error"]
        assert error["code"] == "no-base"


def test_the_gate_warns_before_the_work_is_done_again(repo):
    repo.plan(blocks=FIVE)
    repo.edit("src/app.py", "line 5\n", "five\n")
    repo.commit()
    stopped = repo.run("act", "task", "--yes")
    assert (stopped.returncode, repo.mode) == (1, "off")
    assert "warning: this plan has landed already" in stopped.out
    assert repo.json("act", "task", "--yes", "--if-stale", "proceed")["warning"]


class TestMany:
    @pytest.fixture
    def many(self, planned):
        planned.commit(WORK, "Add coupons at checkout")
        text = "# Open {0}\n\n## Files to modify\n- `src/app.py`\n"
        planned.commit(
            {f"docs/plans/open-{number}.md": text.format(number) for number in range(30)}
        )
        planned.commit({"plans/open-0.md": text, "plans/old.md": "# Old\n\n- [x] It\n"})
        return planned

    def test_status_needs_no_settings_and_fits_a_terminal(self, many):
        lines = many.run("status", COLUMNS="80").out.splitlines()
        assert lines[0] == "33 plans: 31 pending, 1 landed, 1 closed"
        assert len(lines) < 24
        assert max(len(line) for line in lines if "warning" not in line) <= 80
        assert not any("coupon" in line for line in lines)
        assert "coupon-checkout" in many.run("status", "--all").out

    def test_only_plans_with_work_left_overlap(self, many):
        (overlap,) = planfile.status(cwd=many).overlaps
        assert len(set(overlap.plans)) == 31
        assert {"plans/open-0.md", "docs/plans/open-0.md", "open-1"} <= set(overlap.plans)

    def test_a_name_that_fits_several_files_is_no_overlap(self, repo):
        text = "# Open\n\n## Files to modify\n- `index.ts`\n"
        repo.commit({"a/index.ts": "", "b/index.ts": "", "plans/x.md": text, "plans/y.md": text})
        assert planfile.status(cwd=repo).overlaps == []

    def test_a_hint_at_the_plans_is_one_line(self, many):
        assert ".planfile.toml: plans = [" in many.run("stale", "nowhere").err

    def test_stale_takes_in_no_more_than_it_did_and_ends_in_a_summary(self, many):
        assert many.json("stale")["plans"] == []
        lines = many.run("stale", "docs/plans").out.splitlines()
        assert (len(lines) < 50, lines[-1]) == (True, "31 plans: 30 pending, 1 landed; 31 stale")

    def test_nothing_is_closed_on_an_inference_alone(self, many):
        listed = many.run("done", "--landed")
        assert (listed.returncode, many.git("status", "-s")) == (1, "")
        assert listed.out.startswith(f"{PATH}: looks landed in ")
        assert not planfile.done(landed=True, confirm=lambda plans: False, cwd=many).ok
        assert many.json("done", "--landed", "--yes")["closed"] == [PATH]
        assert verdict(many).status == "done"
        assert many.run("done", "--landed").out == "No open plan looks landed.\n"

    @pytest.mark.parametrize("front", ["---\n", "---\nstatus:\n  owner: me\n---\n"])
    def test_a_plan_that_cannot_be_closed_stops_all(self, many, front):
        many.commit({"plans/odd.md": front + TEXT})
        assert "cannot close plans/odd.md: " in many.run("done", "open-1", "odd").err
        assert many.git("status", "-s") == ""

    def test_done_takes_no_stray_document_for_a_plan(self, repo):
        repo.commit({"manual/install.md": "# Install\n"})
        assert repo.json("done", "manual", status=2)["error"]["code"] == "no-plan"

    def test_done_takes_several_plans_or_none_of_them(self, many):
        assert many.run("done", "open-1", "nowhere").returncode == 2
        assert many.git("status", "-s") == ""
        assert many.run("done", "open-1", "open-2").out == "Closed 2 plans as done.\n"
        assert planfile.status(cwd=many).closed == 3
