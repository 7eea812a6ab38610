"""`check` and `stale` for CI: GitHub annotations and Markdown. Text from plans and commits stays text."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from planfile.cli.output import say
from planfile.cli.views import NO_PLANS, check_summary
from planfile.text import printable

if TYPE_CHECKING:
    from collections.abc import Sequence

    from planfile.commands.check import CheckReport
    from planfile.drift.model import FailOn, StaleReport

_IN_MESSAGE = "%\r\n"  # What GitHub wants escaped.
_IN_PROPERTY = _IN_MESSAGE + ":,"


def check_github(report: CheckReport) -> None:
    for result in report.plans:
        for item in result.diagnostics:
            place = {"file": result.path, "line": str(item.line), "col": str(item.column)}
            _annotate(
                item.severity,
                f"{item.code} {item.message}\n{item.hint}",
                **place,
                title=f"planfile {item.code}",
            )
    say(check_summary(report))


def stale_github(report: StaleReport, fail_on: FailOn) -> None:
    from planfile.drift import describe

    for verdict in report.plans:
        calm = not verdict.stale and verdict.advice == "proceed"
        level = "error" if verdict.fails(fail_on) else "notice" if calm else "warning"
        _annotate(
            level,
            describe.report(verdict),
            file=verdict.path,
            line="1",
            title=f"planfile: {verdict.advice}",
        )
    if not report.plans:
        _annotate("notice" if report.ok else "error", NO_PLANS, title="planfile")


def _annotate(level: str, message: str, **properties: str) -> None:
    def escaped(text: str, special: str) -> str:
        return "".join(f"%{ord(char):02X}" if char in special else char for char in text)

    fields = ",".join(f"{key}={escaped(value, _IN_PROPERTY)}" for key, value in properties.items())
    say(f"::{level} {fields}::{escaped(message, _IN_MESSAGE)}")


def check_markdown(report: CheckReport) -> None:
    say(f"### planfile check\n\n{check_summary(report)}")
    rows = [
        [f"{result.path}:{item.line}", f"{item.severity} {item.code}", item.message, item.hint]
        for result in report.plans
        for item in result.diagnostics
    ]
    _table(["Where", "Rule", "Fault", "Hint"], rows)


def stale_markdown(report: StaleReport) -> None:
    from planfile.drift import describe

    say("### planfile stale" + ("" if report.plans else f"\n\n{NO_PLANS}"))
    rows = [
        [v.path, describe.headline(v), "" if v.error else f"{v.advice} ({v.why})"]
        for v in report.plans
    ]
    _table(["Plan", "Fixed rule", "Advice"], rows)
    for verdict in report.plans:
        if lines := describe.evidence(verdict):
            say(f"\n#### {_text(verdict.path)}\n")
            for line in lines:
                say(f"{'  ' if line.startswith('  ') else ''}- {_text(line)}")
        if verdict.diff:
            from planfile.formats.native.blocks import fence_for

            fence = fence_for(verdict.diff)
            say(f"\n{fence}diff\n{verdict.diff}{fence}")


def _table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    if rows:
        say(f"\n| {' | '.join(header)} |\n{'|---' * len(header)}|")
    for row in rows:
        say(f"| {' | '.join(map(_text, row))} |")


def _text(text: str) -> str:
    """Text that is no markup, HTML or link, and that a comment does not turn into a mention."""
    entities = {
        "&": "&amp;",
        "<": "&lt;",
        ">": "&gt;",
        "@": "@&#8203;",
        "#": "\\#&#8203;",
        "://": ":&#8203;//",
    }
    plain = printable(" ".join(text.split()))
    return re.sub(
        r"://|[&<>@#\\`*_\[\]|~$!]", lambda mark: entities.get(mark[0], f"\\{mark[0]}"), plain
    )
