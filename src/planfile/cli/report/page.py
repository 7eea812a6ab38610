"""The report as a page of Markdown, for a job summary or a comment."""

import re
from collections.abc import Iterable, Iterator, Sequence

from planfile.base.errors import PlanfileError
from planfile.base.text import count, excerpt
from planfile.cli.markup import code, prose, table_lines
from planfile.cli.output import say_lines
from planfile.cli.report import wording
from planfile.commands.verify import Verification
from planfile.judge.branch.model import PlanReport
from planfile.judge.content.criteria import CriterionResult
from planfile.judge.content.signs import Sign
from planfile.judge.verify.comparison import TOLERATED

# A comment holds 65,536 characters, and leaves room here for a workflow's own words. Summaries
# and outputs hold more.
_MOST_BYTES = 60_000
_BOLD = re.compile(r"(?<!\S)\*\*(\w[^*]*)\*\*")
_MOST_IN_SIGHT = 10
_LIST_LENGTHS = (300, 100, 30, 10, 3, 1)  # Tried in turn, until the page fits.
_MOST_CHARACTERS = 300
_MOST_IN_A_NAME = 120

_WHAT_IS_SHOWN = "A criterion shows that a text or a change is there, not that it is right."
_RAN_EARLIER = "Its commands ran earlier in this clone, on the same files."
_WHAT_IS_COMPARED = "No criterion was checked, so only files were compared."

Lines = Iterator[str]


def print_page(result: Verification) -> None:
    for most in _LIST_LENGTHS:
        text = "\n".join(_Page(result, most).lines())
        if len(text.encode()) <= _MOST_BYTES:
            break
    say_lines(text)


def print_failure(error: PlanfileError) -> None:
    """So that a summary or a comment is never empty, and has the way to fix it."""
    say_lines(f"### ⚠️ planfile: {wording.NO_REPORT}\n\nThe cause: {_text(error.message)}.")
    if error.hint:
        say_lines(f"\n{_text(error.hint)}")


class _Page:
    """No list on it has more than `most` entries."""

    def __init__(self, result: Verification, most: int) -> None:
        self._result = result
        self._most = most
        self._most_in_sight = min(most, _MOST_IN_SIGHT)
        self._to_look_at = wording.findings(result)

    def lines(self) -> Lines:
        result = self._result
        yield f"### {wording.mark(result)} planfile: {wording.verdict(result)}"
        if not result.plans:
            yield f"\n{wording.no_plan(result, _name)}"
            return
        if tally := wording.tally(result):
            yield f"\n{tally}."
        yield from self._plans()
        if remark := result.deviations.get(""):
            yield f"\nThe author: {_text(remark)}"
        yield from self._findings()
        yield from self._bullets([_sign(result, sign) for sign in result.signs], "sign")
        yield from self._bullets(_failed_validators(result), "failed validator")
        yield from self._criteria()
        yield from self._further_findings()
        yield from self._tolerated()
        yield from self._as_planned()
        yield f"\n<sub>{_footnote(result)}</sub>"

    def _plans(self) -> Lines:
        reports = sorted(self._result.reports, key=_urgency)
        for report in reports[: self._most]:
            yield from _plan(self._result, report)
        if len(reports) > self._most:
            yield f"\n{wording.more(len(reports) - self._most, 'plan')}"

    def _criteria(self) -> Lines:
        """A checklist, with what is not met first."""
        order = ("unmet", "unchecked", "met")
        criteria = sorted(self._result.criteria, key=lambda each: order.index(each.state))
        if criteria:
            yield "\n**Done when**"
        yield from self._bullets([_criterion(self._result, each) for each in criteria], "item")

    def _findings(self) -> Lines:
        rows = []
        for kind, paths in self._to_look_at.items():
            rows += self._rows(kind, paths, self._most_in_sight)
        yield from self._table("Needs a look", rows)

    def _further_findings(self) -> Lines:
        further = {kind: paths[self._most_in_sight :] for kind, paths in self._to_look_at.items()}
        rows = [row for kind in further for row in self._rows(kind, further[kind], self._most)]
        if rows:
            title = f"{count(sum(map(len, further.values())), 'more file')} to look at"
            yield from _fold(title, self._table("Needs a look", rows))

    def _tolerated(self) -> Lines:
        paths = wording.by_size(self._result, self._result.tolerated)
        if paths:
            rows = self._rows("", paths, self._most)
            yield from _fold(f"{count(len(paths), 'file')} tolerated", self._table("", rows))

    def _as_planned(self) -> Lines:
        result = self._result
        risks = [
            f"{_text(risk.risk)}: {_text(risk.mitigation)}"
            for report in result.reports
            for risk in report.risks
        ]
        checks = [
            _text(each.text) + " (ticked)" * bool(each.ticked) for each in result.manual_checks
        ]
        rows = self._rows("done", result.done, self._most)
        rows += self._rows("done earlier", result.earlier, self._most)
        rows += self._rows("optional, not changed", result.not_needed, self._most)
        lines = list(self._table("As planned", rows))
        titles = [f"{count(len(result.done + result.earlier), 'file')} as planned"] if rows else []
        plans = [_standing(result, report) for report in result.reports if not report.private]
        for noun, entries in (("risk", risks), ("manual check", checks), ("plan", plans)):
            if entries:
                titles.append(count(len(entries), noun))
                lines += [f"\n**{noun.capitalize()}s**", *self._bullets(entries, noun)]
        if titles:
            yield from _fold(", ".join(titles), lines)

    def _rows(self, kind: str, paths: Sequence[str], most: int) -> list[list[str]]:
        result = self._result
        label = f"**{kind}**" if kind == "forbidden" else kind
        rows = [
            [label, _name(path), _size(result, [path]), _reason(result, kind, path)]
            for path in paths[:most]
        ]
        others = paths[most:]
        if others:
            rows.append([label, wording.more(len(others), "file"), _size(result, others), ""])
        return rows

    def _table(self, title: str, rows: Sequence[Sequence[str]]) -> Lines:
        """Without the columns that are empty throughout."""
        columns = zip([title, "File", "Lines", "Why"], *rows, strict=True)
        filled = [column for column in columns if any(column[1:])]
        if filled:
            header, *body = zip(*filled, strict=True)
            yield from table_lines(header, body)

    def _bullets(self, entries: Sequence[str], noun: str) -> Lines:
        if entries:
            yield ""
        yield from (f"- {entry}" for entry in entries[: self._most])
        if len(entries) > self._most:
            yield f"- {wording.more(len(entries) - self._most, noun)}"


def _criterion(result: Verification, criterion: CriterionResult) -> str:
    mark = {"met": "[x]", "unmet": "[ ] ❌", "unchecked": "[ ]"}[criterion.state]
    why = _text(criterion.why)
    if criterion.line and criterion.state == "met":
        why = _name(f"{criterion.path}:{criterion.line}")
    if criterion.state == "unmet":
        why += _deviation(result, criterion.path)
    return f"{mark} {_text(criterion.text)} — {why}"


def _sign(result: Verification, sign: Sign) -> str:
    is_private = sign.kind == "absent names" and any(each.private for each in result.reports)
    why = "names that the plan adds are not there" if is_private else _text(sign.why)
    return f"⚠️ {_name(sign.place)}: {why}{_deviation(result, sign.path)}"


def _urgency(report: PlanReport) -> tuple[bool, ...]:
    return not report.error, not report.widened, not report.moved


def _plan(result: Verification, report: PlanReport) -> Lines:
    title = prose(excerpt(report.title or report.slug, _MOST_IN_A_NAME))
    goal = report.goal and ": " + _text(_BOLD.sub(r"\1", report.goal))
    yield f"\n<b>Goal</b>{goal}" if report.private and goal else f"\n<b>{title}</b>{goal}"
    remarks = []
    if report.error:
        remarks.append(f"❌ Not compared: {_text(report.error)}.")
    if report.status == "abandoned":
        remarks.append("It was abandoned.")
    if report.widened:
        remarks.append(f"⚠️ {wording.widening(report, _name)}")
    if report.moved:
        remarks.append(f"⚠️ {wording.movement(result, report, _name)}")
    remarks += map(_text, report.notes)
    if report.record:
        remarks.append(wording.record(report.record))
    if remarks:
        yield ""
    yield from (f"- {remark}" for remark in remarks)


def _standing(result: Verification, report: PlanReport) -> str:
    """Where a plan is, and what has not happened to it."""
    if report.error:
        return f"{_name(report.path)} was not compared."
    facts = [f"{_name(report.path)} is {'open' if report.status == 'open' else 'closed'}."]
    if report.widened is False and wording.has_work(result):
        facts.append("It was not widened after the work began.")
    if report.moved == []:
        facts.append(f"{_name(result.target or '')} has not changed its files.")
    return " ".join(facts)


def _reason(result: Verification, kind: str, path: str) -> str:
    if kind == "done earlier":
        return wording.DONE_EARLIER
    why = result.reasons.get(path, "").replace(TOLERATED, "", 1)
    return why and _text(why) + _deviation(result, path)


def _deviation(result: Verification, path: str | None) -> str:
    why = path and result.deviations.get(path)
    return f"<br>The author: {_text(why)}" if why else ""


def _failed_validators(result: Verification) -> list[str]:
    if earlier := result.failed_earlier:
        return [f"⚠️ Failed when it last ran: {_name(command)}" for command in earlier]
    failed = [run for run in result.validators if run.exit_code]
    return [f"❌ Validator {_text(run.name)} failed: {_name(run.command)}" for run in failed]


def _footnote(result: Verification) -> str:
    start = code(result.base[:10]) if result.base else "the start"
    end = code(result.until[:10]) if result.until else "the work tree"
    ran = sum(run.exit_code is not None for run in result.validators)
    has_run = any(each.form == "passes" for each in (*result.met, *result.unmet))
    not_run = _RAN_EARLIER if has_run or result.failed else "The plan's own checks were not run."
    sentences = [
        f"From {start} to {end}.",
        _WHAT_IS_SHOWN if result.has_checked_criteria else _WHAT_IS_COMPARED,
        f"{count(ran, 'validator')} ran." if ran else not_run,
    ]
    is_inferred = any(report.dialect not in (None, "native") for report in result.reports)
    if is_inferred and not result.has_checked_criteria:
        sentences.append("The files of another tool's plan are inferred from its text.")
    return " ".join(sentences)


def _fold(title: str, lines: Iterable[str]) -> Lines:
    yield f"\n<details><summary>{title}</summary>"
    yield from lines
    yield "\n</details>"


def _size(result: Verification, paths: Sequence[str]) -> str:
    return wording.size(result, paths).replace(" ", "&nbsp;")


def _text(text: str) -> str:
    return prose(excerpt(text, _MOST_CHARACTERS))


def _name(name: str) -> str:
    """A long path keeps its end."""
    if len(name) > _MOST_IN_A_NAME:
        name = f"…{name[-_MOST_IN_A_NAME:]}"
    return code(name)
