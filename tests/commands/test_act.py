import json
import subprocess

import pexpect
import pytest
from support import BIN, NUMBERED, block, plan_text

import planfile

PLAN = ".temp/task/plan.md"
FIVE = block("src/app.py", "line 5\n", "five\n")
QUESTION = "the plan is stale; re-plan or proceed?"
OPEN = "\n## open questions\n- First?\n- Second?\n- Third?\n"


def mode(repo):
    return planfile.status(cwd=repo).mode


def terminal(repo, *args):
    return pexpect.spawn(
        str(BIN / "planfile"), list(args), cwd=str(repo.path), encoding="utf-8", timeout=60
    )


def converse(repo, *turns):
    child = terminal(repo, "act", "task")
    for expected, answer in turns:
        child.expect_exact(expected)
        child.sendeof() if answer is None else child.sendline(answer)
    child.expect(pexpect.EOF)
    child.close()
    return child.exitstatus


def test_one_task_at_a_time(repo):
    planfile.plan("task", cwd=repo)
    repo.plan("other")
    for enter in (planfile.plan, planfile.act):
        with pytest.raises(planfile.Refusal, match="`task` is active"):
            enter("other", cwd=repo)
    planfile.done(abandon=True, cwd=repo)
    assert (mode(repo), planfile.show("task", cwd=repo).status) == ("off", "abandoned")
    assert ".planfile" not in repo.git("status", "--porcelain")


def test_a_rewrite_cannot_lose_or_freshen_the_stamp(repo):
    planfile.plan("task", cwd=repo)
    stamped = planfile.show(cwd=repo)
    repo.commit()
    repo.plan()
    assert planfile.stale(cwd=repo).stale
    assert planfile.act(yes=True, cwd=repo).outcome == "stale"
    repo.write(PLAN, plan_text().replace("generated: 2026-05-18T14:22Z\n", ""))
    assert planfile.act(yes=True, if_stale="proceed", cwd=repo).ok
    assert (planfile.show(cwd=repo).head, planfile.show(cwd=repo).generated) == (
        stamped.head,
        stamped.generated,
    )


def test_replanning_keeps_a_revision_and_briefs(repo):
    before = repo.read(repo.plan())
    repo.commit({"src/app.py": "x\n"}, "Rewrite the app")
    assert "Rewrite the app (tester)" in repo.run("plan", "task").out
    assert repo.read(".planfile/revisions/task/1.md") == before
    assert not planfile.stale(cwd=repo).stale


@pytest.mark.parametrize("parts", [{"risks": "- bare"}, {"header": "status: done\n"}])
def test_an_invalid_or_closed_plan_is_refused(repo, parts):
    repo.plan(**parts)
    assert repo.run("act", "task", "--yes", "--if-stale", "proceed").returncode == 1
    assert mode(repo) == "off"


@pytest.mark.parametrize(
    ("flags", "outcome", "after"),
    [
        ([], "stale", "off"),
        (["--yes"], "stale", "off"),
        (["--yes", "--if-stale", "fail"], "stale", "off"),
        (["--if-stale", "proceed"], "unconfirmed", "off"),
        (["--yes", "--if-stale", "replan"], "replanned", "plan"),
        (["--yes", "--if-stale", "proceed"], "approved", "act"),
    ],
)
def test_a_stale_plan_in_a_script(repo, flags, outcome, after):
    repo.plan()
    repo.commit()
    gate = repo.json("act", "--from-plan", PLAN, *flags, status=0 if outcome == "approved" else 1)
    assert (gate["outcome"], mode(repo), gate["model"]) == (
        outcome,
        after,
        "opus" if after == "act" else "sonnet",
    )


def test_yes_does_not_pass_a_fresh_plan_that_conflicts_and_a_pipe_is_no_person(repo):
    repo.plan(blocks=FIVE)
    assert repo.run("act", "task", input="y\ny\n").returncode == 1
    repo.edit("src/app.py", "line 5\n", "cinq\n")
    done = repo.run("act", "task", "--yes")
    assert (done.returncode, QUESTION in done.out.split("\n"), mode(repo)) == (1, True, "off")


def test_files_changed_in_plan_mode_are_shown(repo):
    repo.write("older.txt", "x")
    planfile.plan("task", cwd=repo)
    repo.plan()
    repo.write("README.md", "slipped\n")
    assert planfile.act(cwd=repo).drift == ["README.md"]
    assert "while the task was in plan mode: README.md" in repo.run("act", "--yes").out


@pytest.mark.parametrize(
    ("old", "new", "after"),
    [
        ("- [ ] src", "- [x] src", "act"),
        ("\n", "\r\n", "act"),
        ("- [ ] in a block", "- [x] in a block", "plan"),
        ("status: inside", "status: other", "plan"),
        ("Edit it.", "Edit it all.", "plan"),
        ("mode: act", "mode: act\nkind: fix", "plan"),
    ],
)
def test_approval_is_bound_to_the_content(repo, old, new, after):
    repo.plan(
        changes="- [ ] src/app.py: x",
        blocks=block("src/app.py", "line 5\n", "- [ ] in a block\nstatus: inside\n"),
    )
    planfile.act("task", yes=True, cwd=repo)
    repo.write(PLAN, repo.read(PLAN).replace(old, new))
    assert mode(repo) == after


def test_an_amended_plan_shows_its_difference_and_keeps_baseline_and_undo(repo):
    repo.plan(blocks=FIVE)
    planfile.act("task", yes=True, cwd=repo)
    planfile.apply(cwd=repo)
    repo.commit(message="The task's own")
    assert planfile.stale(cwd=repo).plans[0].commits_since == 0
    repo.edit(PLAN, FIVE, FIVE + block("src/app.py", "line 9\n", "nine\n"))
    with pytest.raises(planfile.Refusal, match="edited after it was approved"):
        planfile.apply(cwd=repo)
    gate = planfile.act(yes=True, cwd=repo)
    assert (gate.ok, "\n+nine\n" in gate.amendment) == (True, True)
    planfile.apply(cwd=repo)
    assert planfile.verify(cwd=repo).done == ["src/app.py"]
    planfile.rollback(cwd=repo)
    assert repo.read("src/app.py") == NUMBERED


def test_others_commits_do_make_an_approved_plan_stale(repo, tmp_path):
    clone = repo.clone(tmp_path / "clone")
    clone.plan()
    planfile.act("task", yes=True, cwd=clone)
    repo.commit({"src/app.py": "theirs\n"})
    clone.git("pull", "-q", "--ff-only")
    clone.edit(PLAN, "Edit it.", "Edit.")
    assert planfile.act(yes=True, cwd=clone).outcome == "stale"


def test_a_plan_edited_at_the_prompt_is_not_approved(repo):
    repo.plan()

    def ask(question):
        repo.edit(PLAN, "Edit it.", "Delete it.")
        return "yes"

    with pytest.raises(planfile.Refusal, match="plan changed while the gate waited"):
        planfile.act("task", ask=ask, cwd=repo)


def test_the_questions_first_rule():
    assert planfile.questions(planfile.parse(plan_text(tail=OPEN))) == ["First?", "Second?"]
    assert planfile.questions(planfile.parse(plan_text(tail=OPEN)), explicit=True) == []
    assert planfile.questions(planfile.parse(plan_text())) == ["Is this the goal? Do the thing."]


@pytest.mark.parametrize(
    ("answer", "status"), [("y", 0), ("Go.", 0), ("", 1), ("no", 1), (None, 1)]
)
def test_the_ok_at_a_terminal(repo, answer, status):
    repo.plan()
    assert converse(repo, ("[y/N]", answer)) == status
    assert mode(repo) == ("off" if status else "act")


def test_questions_are_put_and_their_answers_logged(repo):
    repo.plan(tail=OPEN)
    assert converse(repo, ("stop): ", "One"), ("stop): ", "Two"), ("[y/N]", "yes")) == 0
    (decision,) = planfile.log(cwd=repo).decisions
    assert [(answer.question, answer.answer) for answer in decision.answers] == [
        ("First?", "One"),
        ("Second?", "Two"),
    ]
    assert (decision.by, decision.user, decision.outcome) == ("terminal", "tester", "approved")


@pytest.mark.parametrize(
    ("path", "old", "turns", "after"),
    [
        ("README.md", "app", [("[proceed]", ""), ("[y/N]", "y")], "act"),
        ("src/app.py", "line 5\n", [("re-plan, proceed, review, cancel [re-plan]", "")], "plan"),
        (
            "src/app.py",
            "line 9\n",
            [("[review]", ""), ("+changed", "rebase"), ("[y/N]", "y")],
            "act",
        ),
        ("src/app.py", "line 9\n", [(QUESTION, "yes"), ("[review]", "cancel")], "off"),
    ],
)
def test_the_stale_question_at_a_terminal(repo, path, old, turns, after):
    repo.plan(blocks=FIVE)
    repo.edit(path, old, "changed\n")
    repo.commit()
    assert converse(repo, *turns) == (0 if after == "act" else 1)
    assert mode(repo) == after


def test_commands_at_once_lose_nothing(repo):
    racers = [
        subprocess.Popen(
            [BIN / "planfile", "plan", f"t{n}"],
            cwd=repo,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
        )
        for n in range(4)
    ]
    for racer in racers:
        racer.communicate()
    assert sorted(racer.returncode for racer in racers) == [0, 1, 1, 1]
    assert len(planfile.status(cwd=repo).plans) == len(planfile.log(cwd=repo).decisions) == 1


@pytest.mark.parametrize("damage", ["", "{", "[]", '{"format": 1}'])
def test_a_damaged_task_names_the_way_out_and_is_kept(repo, damage):
    planfile.plan("task", cwd=repo)
    repo.write(".planfile/task.json", damage)
    with pytest.raises(planfile.PlanfileError) as raised:
        planfile.status(cwd=repo)
    assert "planfile done" in raised.value.hint
    planfile.done(cwd=repo)
    assert mode(repo) == "off"
    assert [kept.read_text() for kept in (repo / ".planfile").glob("task.json.damaged*")] == [
        damage
    ]


def test_state_from_a_later_version_is_left_alone(repo):
    repo.write(".planfile/task.json", json.dumps({"format": 99}))
    with pytest.raises(planfile.PlanfileError, match="later planfile"):
        planfile.done(cwd=repo)


def test_done_leaves_the_mode_even_without_the_plan(repo):
    planfile.plan("task", cwd=repo)
    (repo / PLAN).unlink()
    assert planfile.done("task", cwd=repo).warning
    assert mode(repo) == "off"


def test_the_summary_and_a_torn_log(repo):
    for slug, validator in (("a", "true"), ("b", "false")):
        repo.plan(slug, header="model: small\n", validators=f"- t ({validator})")
        planfile.plan(slug, cwd=repo)
        if slug == "b":
            planfile.plan(cwd=repo)
        planfile.act(yes=True, cwd=repo)
        repo.write("src/app.py", slug)
        planfile.verify(cwd=repo)
        planfile.done(cwd=repo)
        repo.write(".planfile/log.jsonl", repo.read(".planfile/log.jsonl") + '{"torn')
    log = planfile.log(cwd=repo)
    expected = {
        "tasks": 2,
        "replanned": 1,
        "verified": 2,
        "in_scope": 2,
        "validated": 2,
        "passed": 1,
    }
    assert [tally.model_dump() for tally in log.summary] == [
        {"kind": "implement", "model": "small"} | expected
    ]
    assert log.unreadable == 2
    assert "1/2 (50%)" in repo.run("log", "--summary").out


def test_a_commit_at_the_prompt_is_not_approved(repo):
    repo.plan()
    with pytest.raises(planfile.Refusal, match="HEAD changed"):
        planfile.act("task", ask=lambda question: repo.commit() and "yes", cwd=repo)
    assert mode(repo) == "off"


def test_an_approved_plan_is_asked_about_again_after_a_pull(repo, tmp_path):
    clone = repo.clone(tmp_path / "clone")
    clone.plan(blocks=FIVE)
    assert planfile.act("task", cwd=clone).mode == "off"
    assert planfile.act("task", yes=True, cwd=clone).ok
    clone.commit({"src/util.py": "mine\n"})
    assert planfile.act(cwd=clone).ok
    repo.commit({"src/app.py": "theirs\n"})
    clone.git("pull", "-q", "--rebase")
    gate = planfile.act(yes=True, if_stale="fail", cwd=clone)
    assert (gate.outcome, gate.mode, gate.staleness.commits_since) == ("stale", "act", 1)
    assert planfile.act(yes=True, if_stale="proceed", cwd=clone).ok
    assert planfile.act(cwd=clone).ok


@pytest.mark.parametrize("marks", ["#", "##", "###"])
def test_a_line_of_the_body_that_looks_like_a_header_key_is_bound(repo, marks):
    repo.write(
        PLAN, repo.read(repo.plan(validators="- status: `true`")).replace("## ", f"{marks} ")
    )
    assert planfile.act("task", yes=True, cwd=repo).ok
    repo.edit(PLAN, "`true`", "`false`")
    assert mode(repo) == "plan"


def test_what_was_applied_before_a_cancel_is_still_the_plans_work(repo):
    repo.plan(blocks=FIVE)
    planfile.act("task", yes=True, cwd=repo)
    planfile.apply(cwd=repo)
    assert (planfile.cancel(cwd=repo).status, mode(repo)) == ("open", "off")
    planfile.act("task", yes=True, cwd=repo)
    assert planfile.verify(cwd=repo).done == ["src/app.py"]


def test_a_damaged_journal_does_not_keep_anybody_in_the_mode(repo):
    planfile.plan("task", cwd=repo)
    repo.write(".planfile/committed.json", "")
    assert repo.json("done")["status"] == "done"
    assert repo.json("status", status=2)["error"]["code"] == "damaged-state"


@pytest.mark.parametrize(
    ("call", "choice"), [(planfile.stale, "fail_on"), (planfile.act, "if_stale")]
)
def test_a_mistyped_choice_is_an_error(repo, call, choice):
    with pytest.raises(planfile.PlanfileError, match=f"`{choice}` cannot be 're-plan'"):
        call(repo.plan(), cwd=repo, **{choice: "re-plan"})


def test_the_log_has_the_real_mode_and_no_verify_from_before_the_approval(repo):
    repo.plan("other")
    repo.plan()
    planfile.plan("task", cwd=repo)
    planfile.verify(run=False, cwd=repo)
    planfile.done("other", cwd=repo)
    assert [(d.event, d.mode) for d in planfile.log(cwd=repo).decisions] == [
        ("plan", "plan"),
        ("done", "plan"),
    ]
    with pytest.raises(planfile.Refusal, match="closed"):
        planfile.rebase("other", cwd=repo)


def test_a_log_that_cannot_be_written_does_not_fail_what_was_done(repo):
    repo.plan()
    (repo / ".planfile/log.jsonl").mkdir(parents=True)
    assert repo.json("act", "task", "--yes")["mode"] == "act"


def test_plan_finds_a_slug_among_the_configured_plans(repo):
    repo.write(".planfile.toml", 'plans = ["docs/*.md"]\n')
    repo.write("docs/task.md", plan_text())
    assert planfile.plan("task", cwd=repo).path == "docs/task.md"


def test_an_edit_in_plan_mode_is_still_shown_after_a_replan(repo):
    repo.write("before.txt", "x\n")
    repo.plan()
    planfile.plan("task", cwd=repo)
    repo.write("stray.txt", "x\n")
    planfile.plan("task", cwd=repo)
    assert planfile.act(cwd=repo).drift == ["stray.txt"]


def test_proceeding_past_a_block_that_needs_a_merge_says_so(repo):
    repo.plan(
        blocks=block(
            "src/app.py", "line 4\nline 5\nline 6\nline 7\n", "four\nline 5\nline 6\nline 7\n"
        )
    )
    repo.commit({"src/app.py": NUMBERED.replace("line 7", "seven")})
    assert "Not every block applies" in repo.run("act", "task", "-y", "--if-stale", "proceed").out
    assert planfile.rebase(cwd=repo).warnings == [
        "The plan has changed, so it has to be approved again."
    ]
    assert repo.json("stale", "--fail-on", "re-plan")["ok"]


def test_an_amended_plan_is_judged_from_its_own_base(repo):
    repo.plan()
    repo.commit({"src/util.py": "helper = 7\n"})
    assert planfile.act("task", yes=True, if_stale="proceed", cwd=repo).ok
    repo.edit(
        PLAN,
        "change it\n",
        "change it\n- src/util.py: x\n" + block("src/util.py", "helper = 1\n", "h\n"),
    )
    gate = planfile.act(yes=True, cwd=repo)
    assert (gate.outcome, gate.staleness.advice) == ("stale", "replan")
