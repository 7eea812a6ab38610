"""`Plan` to text. Parsing the text gives the plan back."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from planfile.formats.header import format_time
from planfile.formats.model import Change, Plan
from planfile.formats.native import entries
from planfile.formats.native.blocks import block_lines, fence_for
from planfile.formats.native.sections import CHANGES, QUESTIONS, REQUIRED, VALIDATORS

_REMARKS = {CHANGES: " (preview of SEARCH/REPLACE blocks)", VALIDATORS: " (in --act)"}


def render(plan: Plan) -> str:
    """Write a plan in planfile's own format."""
    keys = {
        "mode": plan.mode,
        "kind": plan.kind != "implement" and plan.kind,
        "status": plan.status != "open" and plan.status,
        "generated": plan.generated and format_time(plan.generated),
        "head": plan.head,
        "branch": plan.branch,
        "model": plan.model,
    }
    bodies = {
        "goal": plan.goal,
        "scope": f"in: {_listed(plan.scope.in_)}\nout: {_listed(plan.scope.out)}",
        "findings": _bullets(f"{f.path}:{f.line}: {f.severity}: {f.text}" for f in plan.findings),
        "approach": plan.approach,
        CHANGES: "\n\n".join([_bullets(map(change_text, plan.changes)), *_blocks(plan.changes)]),
        "risks": _bullets(_risk(risk.risk, risk.mitigation) for risk in plan.risks),
        VALIDATORS: _bullets(f"{check.name} ({check.command})" for check in plan.validators),
        "rollback": plan.rollback,
    }
    sections = {name: bodies[name] for name in REQUIRED[plan.kind]}
    if plan.open_questions:
        sections[QUESTIONS] = _bullets(plan.open_questions)
    header = [f"# plan: {plan.slug}", *(f"{key}: {value}" for key, value in keys.items() if value)]
    parts = [
        f"## {name}{_REMARKS.get(name, '')}\n{body}"
        for name, body in (sections | plan.other_sections).items()
    ]
    return "\n\n".join(["\n".join(header), *parts]) + "\n"


def change_text(change: Change) -> str:
    plain = (
        entries.split_change(f"{change.path}: x") == ([change.path], "x")
        and change.path[0] not in "#<"
    )
    path = change.path if plain and not entries.BULLET.match(change.path) else f"`{change.path}`"
    return f"{path}: {change.summary}" if change.summary else path


def _risk(risk: str, mitigation: str) -> str:
    plain = f"{risk}: {mitigation}"
    return (
        plain
        if entries.split_risk(plain, []) == (risk, mitigation)
        else f"{risk} mitigation: {mitigation}"
    )


def _listed(items: Iterable[str]) -> str:
    return (
        "["
        + ", ".join(f"`{item}`" if "," in item and "`" not in item else item for item in items)
        + "]"
    )


def _bullets(texts: Iterable[str]) -> str:
    return "\n".join(f"- {text}" for text in texts) or "- none"


def _blocks(changes: Iterable[Change]) -> Iterator[str]:
    for change in changes:
        for block in change.blocks:
            fence = fence_for(block.search + block.replace)
            yield "\n".join([f"`{change.path}`", fence, *block_lines(block), fence])
