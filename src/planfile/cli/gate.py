"""The gate at a terminal: presenting the plan, putting the questions, and saying how it ended."""

from __future__ import annotations

from typing import TYPE_CHECKING

from planfile.cli import views
from planfile.cli.output import say, say_diff, style
from planfile.task.words import normalize
from planfile.text import listing

if TYPE_CHECKING:
    from planfile.commands.act import Gate, Question


class Interview:
    def __init__(self) -> None:
        self._presented: Gate | None = None

    def __call__(self, question: Question) -> str:
        self._present(question.gate)
        if question.kind == "stale":
            return self._stale(question)
        if question.kind == "open":
            say(style(question.text, "strong"))
            return _read("answer (or `go` to approve now, `cancel` to stop): ")
        if question.gate.questions == [question.text]:
            say(style(question.text, "strong"))
        return _read("Approve this plan? [y/N] ")

    def _stale(self, question: Question) -> str:
        verdict = question.gate.staleness
        assert verdict
        choices = [
            "re-plan",
            "proceed",
            *([] if verdict.advice == "replan" else ["rebase"]),
            "review",
            "cancel",
        ]
        default = "re-plan" if verdict.advice == "replan" else verdict.advice
        say(style(question.text, "strong"))
        while True:
            answer = (
                normalize(_read(f"{', '.join(choices)} [{default}]: ")).replace("replan", "re-plan")
                or default
            )
            if answer == "review":
                say_diff(verdict.diff or "There is no difference to show.\n")
            elif answer in choices:
                return answer
            elif answer in ("n", "no"):
                return "cancel"
            else:
                say("Type one of these words in full.")

    def _present(self, gate: Gate) -> None:
        """Once, and again if a rebase has changed the plan."""
        if (
            self._presented
            and self._presented.plan.generated == gate.plan.generated
            and self._presented.staleness == gate.staleness
        ):
            return
        self._presented = gate
        views.plan(gate.plan, blocks=True)
        views.diagnostics(gate.path, gate.diagnostics)
        if gate.amendment:
            say(style("\nThe plan has changed since it was approved:", "warn"))
            say_diff(gate.amendment)
        if gate.drift:
            when = (
                "since the last approval" if gate.amendment else "while the task was in plan mode"
            )
            say(style(f"\nFiles changed {when}: ", "warn"), listing(gate.drift, 20))
        say()
        if gate.staleness:
            views.verdict(gate.staleness)
            say()

    def conclude(self, gate: Gate) -> None:
        if gate.outcome == "invalid":
            views.diagnostics(gate.path, gate.diagnostics)
        elif gate.staleness:
            self._present(gate)
        stuck = "`planfile done --abandon` drops the plan."
        match gate.outcome:
            case "approved":
                say(
                    style("act mode"),
                    f": {gate.slug} is approved. {_work(gate)}, then run `planfile verify`.",
                )
            case "invalid":
                say(
                    style("Not approved", "bad"),
                    f": the plan is invalid. Mend it and try again; {stuck}",
                )
            case "stale":
                say(style(gate.question or "", "strong"))
                clean = gate.staleness and gate.staleness.advice != "replan"
                rebase = f", or run `planfile rebase {gate.slug}`" if clean else ""
                say(f"Answer with `--if-stale replan` or `--if-stale proceed`{rebase}; {stuck}")
            case "unconfirmed":
                for text in gate.questions:
                    say(style(text, "strong"))
                say(
                    style("Not approved", "bad"),
                    f": run this at a terminal, or pass `--yes`; {stuck}",
                )
            case "replanned":
                say(
                    style("plan mode"),
                    f": stamped anew. Revise {gate.path}, then run `planfile act`.",
                )
            case "declined":
                say(
                    style("Not approved", "bad"),
                    f". Run `planfile act {gate.slug}` when it is ready; {stuck}",
                )


def _work(gate: Gate) -> str:
    if gate.plan.kind == "review":
        return "Post the findings"
    if gate.staleness and not gate.staleness.blocks_fit:
        return "Not every block applies: `planfile rebase` it and approve again, or make the changes by hand"
    return (
        "Run `planfile apply`"
        if any(change.blocks for change in gate.plan.changes)
        else "Do the work"
    )


def _read(prompt: str) -> str:
    try:
        return input(prompt)
    except EOFError:
        say()
        return "cancel"
