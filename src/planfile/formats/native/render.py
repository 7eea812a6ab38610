"""`Plan` to text. Each entry is written in the plainest way that reads back the same."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import chain, pairwise, repeat

from planfile.base.text import fence_for
from planfile.formats.header import KEYS, format_time
from planfile.formats.lexer import BULLET
from planfile.formats.markup import as_code
from planfile.formats.model import Change, Finding, Plan, Risk, Validator
from planfile.formats.native.blocks import write_block
from planfile.formats.native.change_list import action_of
from planfile.formats.native.changes import Listing, moved_to, split_change
from planfile.formats.native.entries import NO_PATH, split_finding, split_risk
from planfile.formats.native.prose import manual_text
from planfile.formats.native.sections import CHANGES, QUESTIONS, REQUIRED, VALIDATORS, is_none
from planfile.formats.native.validators import split_validator

_DEFAULTS = {"kind": "implement", "status": "open"}
_BOXES = {None: "", False: "[ ] ", True: "[x] "}
_REMARKS = {CHANGES: " (preview of SEARCH/REPLACE blocks)", VALIDATORS: " (in --act)"}


def render(plan: Plan) -> str:
    """Write a plan in planfile's own format."""
    bodies = {
        "goal": plan.goal,
        "scope": f"in: {_scope_list(plan.scope.in_)}\nout: {_scope_list(plan.scope.out)}",
        "findings": _list(_bullet(_finding_text(each), each.ticked) for each in plan.findings),
        "approach": plan.approach,
        CHANGES: "\n\n".join(_changes(plan)),
        "risks": _list(_bullet(_risk_text(risk), risk.ticked) for risk in plan.risks),
        VALIDATORS: _list(_checks(plan)),
        "rollback": plan.rollback,
    }
    sections = {name: bodies[name] for name in REQUIRED[plan.kind]}
    if plan.open_questions:
        ticks = chain(plan.question_ticks, repeat(None))
        sections[QUESTIONS] = _list(map(_bullet, plan.open_questions, ticks))
    sections.update(plan.other_sections)
    if plan.criteria:
        sections["done when"] = _list(_bullet(each.text, each.ticked) for each in plan.criteria)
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


def _changes(plan: Plan) -> Iterator[str]:
    """The paragraphs of the section: for each phase its heading and bullets, then its blocks."""
    phases: dict[int, list[Change]] = {}
    for change in plan.changes:
        phases.setdefault(change.phase or 1, []).append(change)
    for number in range(1, max(1, len(plan.phases), *phases) + 1):
        changes = phases.get(number, [])
        # The bullet of a move's old file names the new one too.
        listed = changes[:1] + [new for old, new in pairwise(changes) if old.moved_to != new.path]
        bullets = _list(_bullet(change_text(change), change.ticked) for change in listed)
        if number <= len(plan.phases):
            yield f"### {plan.phases[number - 1]}\n{bullets}"
        elif plan.phases or max(phases, default=1) > 1:
            yield f"### Phase {number}\n{bullets}"
        else:
            yield bullets
        yield from _blocks(changes)


def change_text(change: Change) -> str:
    """A change's bullet. It has a tag for the action if its other words do not say it."""
    paths = [change.path, change.moved_to] if change.moved_to else [change.path]
    summary = f": {change.summary}" if change.summary else ""
    for tag in [""] if change.moved_to else ["", f" [{change.action}]"]:
        for spell in (path_text, as_code):
            text = " -> ".join(map(spell, paths)) + tag + summary
            read = split_change(text)
            has_words = (read.paths, read.summary) == (paths, change.summary) and not moved_to(read)
            if has_words and action_of(read, 0, change.blocks) == change.action:
                return text
    return text


def path_text(path: str) -> str:
    """A path, in backticks if it would be misread without them."""
    is_markup = path[0] in "#<" or "`" in path or BULLET.match(path) or is_none(path)
    if is_markup or split_change(f"{path}: x") != Listing([path], "x"):
        return as_code(path)
    return path


def _checks(plan: Plan) -> Iterator[str]:
    for validator in plan.validators:
        yield _bullet(_validator_text(validator), validator.ticked)
    for check in plan.manual_checks:
        yield _bullet(f"manual: {check.text}", check.ticked)


def _validator_text(validator: Validator) -> str:
    name, command = validator.name, validator.command
    code = as_code(command)
    for text in (f"{name} ({command})", f"{name}: {code}", f"{code} {name}"):
        is_misread = BULLET.match(text) or manual_text(text) is not None
        if not is_misread and split_validator(text) == (name, [command]):
            return text
    return f"{name} ({command})" if command else name


def _finding_text(finding: Finding) -> str:
    remark = f"{finding.severity}: {finding.text}"
    if finding.path and finding.line is not None:
        return f"{finding.path}:{finding.line}: {remark}"
    if finding.path:
        plain, exact = f"{finding.path}: {remark}", f"./{finding.path}: {remark}"
    else:
        plain, exact = remark, f"{NO_PATH}: {remark}"
    read = split_finding(plain)
    return plain if read and read.path == finding.path else exact


def _risk_text(risk: Risk) -> str:
    plain = f"{risk.risk}: {risk.mitigation}"
    if split_risk(plain, []) == (risk.risk, risk.mitigation):
        return plain
    return f"{risk.risk} mitigation: {risk.mitigation}"


def _scope_list(entries: Iterable[str]) -> str:
    quoted = [f"`{entry}`" if "," in entry and "`" not in entry else entry for entry in entries]
    return f"[{', '.join(quoted)}]"


def _bullet(text: str, ticked: bool | None) -> str:
    return f"- {_BOXES[ticked]}{text}"


def _list(bullets: Iterable[str]) -> str:
    return "\n".join(bullets) or "- none"


def _blocks(changes: Iterable[Change]) -> Iterator[str]:
    for change in changes:
        for block in change.blocks:
            fence = fence_for(block.search + block.replace)
            yield "\n".join([as_code(change.path), fence, *write_block(block), fence])
