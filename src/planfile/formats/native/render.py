"""`Plan` to text. Parsing the text gives the plan back."""

from collections.abc import Iterable, Iterator
from datetime import datetime

from planfile.formats.header import KEYS, format_time
from planfile.formats.lexer import BULLET
from planfile.formats.model import Change, Plan, Risk
from planfile.formats.native.blocks import fence_for, write_block
from planfile.formats.native.changes import split_change
from planfile.formats.native.entries import split_risk
from planfile.formats.native.sections import CHANGES, QUESTIONS, REQUIRED, VALIDATORS

_DEFAULTS = {"kind": "implement", "status": "open"}
_REMARKS = {CHANGES: " (preview of SEARCH/REPLACE blocks)", VALIDATORS: " (in --act)"}


def render(plan: Plan) -> str:
    """Write a plan in planfile's own format."""
    bodies = {
        "goal": plan.goal,
        "scope": f"in: {_scope_list(plan.scope.in_)}\nout: {_scope_list(plan.scope.out)}",
        "findings": _bullets(f"{f.path}:{f.line}: {f.severity}: {f.text}" for f in plan.findings),
        "approach": plan.approach,
        CHANGES: "\n\n".join([_bullets(map(change_text, plan.changes)), *_blocks(plan.changes)]),
        "risks": _bullets(map(_risk_text, plan.risks)),
        VALIDATORS: _bullets(f"{check.name} ({check.command})" for check in plan.validators),
        "rollback": plan.rollback,
    }
    sections = {name: bodies[name] for name in REQUIRED[plan.kind]}
    if plan.open_questions:
        sections[QUESTIONS] = _bullets(plan.open_questions)
    sections.update(plan.other_sections)
    texts = [f"## {name}{_REMARKS.get(name, '')}\n{body}" for name, body in sections.items()]
    return "\n\n".join([_header(plan), *texts]) + "\n"


def _header(plan: Plan) -> str:
    lines = [f"# plan: {plan.slug}"]
    for key in KEYS:
        value = getattr(plan, key)
        if isinstance(value, datetime):
            value = format_time(value)
        if value and value != _DEFAULTS.get(key):
            lines.append(f"{key}: {value}")
    return "\n".join(lines)


def change_text(change: Change) -> str:
    """A change's bullet. The path is in backticks if it would be misread without them."""
    path = change.path
    if split_change(f"{path}: x") != ([path], "x") or path[0] in "#<" or BULLET.match(path):
        path = f"`{path}`"
    return f"{path}: {change.summary}" if change.summary else path


def _risk_text(risk: Risk) -> str:
    plain = f"{risk.risk}: {risk.mitigation}"
    if split_risk(plain, []) == (risk.risk, risk.mitigation):
        return plain
    return f"{risk.risk} mitigation: {risk.mitigation}"


def _scope_list(entries: Iterable[str]) -> str:
    quoted = [f"`{entry}`" if "," in entry and "`" not in entry else entry for entry in entries]
    return f"[{', '.join(quoted)}]"


def _bullets(texts: Iterable[str]) -> str:
    return "\n".join(f"- {text}" for text in texts) or "- none"


def _blocks(changes: Iterable[Change]) -> Iterator[str]:
    for change in changes:
        for block in change.blocks:
            fence = fence_for(block.search + block.replace)
            yield "\n".join([f"`{change.path}`", fence, *write_block(block), fence])
