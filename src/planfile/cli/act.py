from typing import get_args

import click

from planfile.base.text import listing
from planfile.cli import options, output, views
from planfile.cli.output import can_ask, from_here, respond, say, say_diff, style, warn
from planfile.commands.act import IfStale, Question, act
from planfile.commands.gate import Gate
from planfile.judge.other_tasks import describe_overlap
from planfile.task.words import normalize

_NOT_APPROVED = style("Not approved", "bad")
_WAY_OUT = "`planfile done --abandon` drops the plan."


@options.command("act", "act add-coupons --yes --if-stale fail")
@options.plan_argument
@click.option("--from-plan", type=click.Path(), help="The path of the plan.")
@click.option(
    "-y",
    "--yes",
    is_flag=True,
    help="Approve without asking. A stale plan also needs --if-stale.",
)
@click.option(
    "--if-stale",
    type=options.Choice(get_args(IfStale)),
    default="ask",
    help="What to do if the plan is stale.",
)
def act_command(plan: str | None, from_plan: str | None, yes: bool, if_stale: IfStale) -> int:
    if plan and from_plan:
        raise click.UsageError("Give PLAN or --from-plan, not both.")
    dialogue = Dialogue()
    ask, by = None, options.BY
    if can_ask():
        ask, by = dialogue.ask, "terminal"
    if yes:
        by = "--yes"
    gate = act(plan or from_plan, yes=yes, if_stale=if_stale, ask=ask, by=by)
    return respond(gate, dialogue.finish)


class Dialogue:
    """The gate at a terminal. It shows the plan once, and again only if a rebase changes it."""

    _shown: object = None

    def ask(self, question: Question) -> str:
        gate = question.gate
        self._show(gate)
        if question.kind != "approve" or gate.questions == [question.text]:
            say(style(question.text, "strong"))
        if question.kind == "stale":
            return _read_stale_answer(gate)
        if question.kind == "open":
            return _read("answer (or `go` to approve now, `cancel` to stop): ")
        return _read("Approve this plan? [y/N] ")

    def finish(self, gate: Gate) -> None:
        if gate.outcome == "invalid":
            views.print_diagnostics(gate.path, gate.diagnostics)
        elif gate.staleness:
            self._show(gate)
        _print_outcome(gate)

    def _show(self, gate: Gate) -> None:
        version = (gate.plan.generated, gate.staleness)
        if version != self._shown:
            self._shown = version
            _print_gate(gate)


def _read(prompt: str) -> str:
    return output.ask(prompt, if_closed="cancel")


def _read_stale_answer(gate: Gate) -> str:
    """Ask until the answer is a decision. `review` shows the diff, and Enter takes the advice."""
    verdict = gate.staleness
    assert verdict
    choices = ["re-plan", "proceed", "rebase", "review", "cancel"]
    if not gate.can_rebase:
        choices.remove("rebase")
    synonyms = {"replan": "re-plan", "n": "cancel", "no": "cancel"}
    default = synonyms.get(verdict.advice, verdict.advice)
    while True:
        typed = normalize(_read(f"{', '.join(choices)} [{default}]: ")) or default
        answer = synonyms.get(typed, typed)
        if answer == "review":
            say_diff(verdict.diff or "There is no difference to show.\n")
        elif answer in choices:
            return answer
        else:
            say("Type one of these words in full.")


def _print_gate(gate: Gate) -> None:
    """Print all that an approval covers."""
    views.print_plan(gate.plan)
    for change in gate.plan.changes:
        phase = f" (phase {change.phase})" if change.phase else ""
        for block in change.blocks:
            say(style(f"\n{change.path}{phase}", "strong"))
            for line in block.search.split("\n")[:-1]:
                say(style(f"- {line}", "bad"))
            for line in block.replace.split("\n")[:-1]:
                say(style(f"+ {line}", "good"))
    views.print_diagnostics(gate.path, gate.diagnostics)
    if gate.amendment:
        say(style("\nThe plan has changed since it was approved:", "warn"))
        say_diff(gate.amendment)
    for each in gate.overlaps:
        warn(describe_overlap(each, str))
    if gate.drift:
        when = "since the last approval" if gate.amendment else "while the task was in plan mode"
        say(style(f"\nFiles changed {when}: ", "warn"), listing(gate.drift, 20))
    say()
    if gate.staleness:
        views.print_verdict(gate.staleness)
        if gate.warning:
            warn(gate.warning)
        say()


def _print_outcome(gate: Gate) -> None:
    name = gate.slug if gate.plan.dialect == "native" else from_here(gate.path)
    match gate.outcome:
        case "approved":
            steps = f"{_first_step(gate)}, then run `planfile verify`."
            say(style("act mode"), f": {gate.slug} is approved. {steps}")
        case "invalid":
            say(_NOT_APPROVED, f": the plan is invalid. Fix it and try again; {_WAY_OUT}")
        case "stale":
            say(style(gate.question or "", "strong"))
            answers = "`--if-stale replan` or `--if-stale proceed`"
            if gate.can_rebase:
                answers += f", or run `planfile rebase {gate.slug}`"
            say(f"Answer with {answers}; {_WAY_OUT}")
        case "unconfirmed":
            for question in gate.questions:
                say(style(question, "strong"))
            say(_NOT_APPROVED, f": run this at a terminal, or pass `--yes`; {_WAY_OUT}")
        case "replanned":
            say(style("plan mode"), f": restamped. Revise {gate.path}, then run `planfile act`.")
        case "declined":
            say(_NOT_APPROVED, f". Run `planfile act {name}` when it is ready; {_WAY_OUT}")


def _first_step(gate: Gate) -> str:
    if gate.plan.kind == "review":
        return "Post the findings"
    if gate.staleness and not gate.staleness.blocks_fit:
        ways = "`planfile rebase` it and approve again, or make the changes by hand"
        return f"Not every block applies: {ways}"
    states = {block.state for block in gate.staleness.blocks} if gate.staleness else None
    if any(change.blocks for change in gate.plan.changes) and states != {"applied"}:
        return "Run `planfile apply`"
    return "Do the work"
