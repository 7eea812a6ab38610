"""A verdict in words, the same for a terminal, a report and an agent."""

from __future__ import annotations

from collections import Counter

from planfile.drift.model import AffectedFile, Staleness
from planfile.text import count, excerpt, listing

CLUES = {
    "generated": "its `generated` time",
    "added": "the commit that added the plan",
    "saved": "the file's time",
}
_MOST_FILES, _MOST_COMMITS, _MOST_BLOCKS = 10, 3, 10
_STATES = {
    "applies": "still applies",
    "merges": "merges",
    "applied": "already applied",
    "conflicts": "conflicts",
}


def age(seconds: int) -> str:
    from pendulum import duration

    span = duration(seconds=max(seconds, 0))
    units = {
        "day": span.in_days() if span.in_hours() >= 48 else 0,
        "hour": span.in_hours(),
        "minute": span.in_minutes(),
    }
    return next(
        (count(number, unit) for unit, number in units.items() if number),
        count(span.in_seconds(), "second"),
    )


def headline(verdict: Staleness) -> str:
    """The fixed rule's answer, with its reasons."""
    if verdict.error:
        return f"cannot be judged: {verdict.error}"
    base = verdict.base[:10] if verdict.base else "before the first commit"
    reasons = {
        "commits": f"{count(verdict.commits_since or 0, 'commit')} since its base",
        "rewritten": f"its base {base} is not an ancestor of HEAD",
        "base-missing": "its base, or the history back to it, is not in this clone",
    }
    said = [
        f"{age(verdict.age_seconds or 0)} old" if reason == "age" else reasons[reason]
        for reason in verdict.reasons
    ]
    return f"stale: {'; '.join(said)}" if verdict.stale else "fresh"


def happening(file: AffectedFile) -> str:
    what = f"renamed to {file.renamed_to}" if file.renamed_to else file.status
    return (
        what
        + (", uncommitted" if file.uncommitted else "")
        + (" (cited)" if file.role == "cites" else "")
    )


def evidence(verdict: Staleness) -> list[str]:
    """The lines that stand under the headline, cut to what can be read at a glance."""
    lines = []
    if verdict.inferred_from:
        lines.append(
            f"base {(verdict.base or 'none')[:10]}, inferred from {CLUES[verdict.inferred_from]}"
        )
    for file in verdict.files[:_MOST_FILES]:
        lines.append(f"{file.path}: {happening(file)}")
        lines += [
            f"  {c.id[:10]} {excerpt(c.subject, 60)} ({c.author})"
            for c in file.commits[:_MOST_COMMITS]
        ]
        lines += _more(len(file.commits) - _MOST_COMMITS, "commit", "  ")
    lines += _more(len(verdict.files) - _MOST_FILES, "file")
    affected = {file.path for file in verdict.files}
    notable = [
        block for block in verdict.blocks if block.state != "applies" or block.path in affected
    ]
    notable.sort(key=lambda block: block.state != "conflicts")
    lines += [
        f"block for {b.path} (plan line {b.line}): {_STATES[b.state]}"
        for b in notable[:_MOST_BLOCKS]
    ]
    if rest := Counter(block.state for block in notable[_MOST_BLOCKS:]):
        tally = listing([f"{_STATES[state]}: {number}" for state, number in rest.items()])
        lines.append(f"and {count(rest.total(), 'more block')} ({tally})")
    if verdict.hint:
        lines.append(verdict.hint)
    return lines


def advice(verdict: Staleness) -> str:
    return f"advice: {verdict.advice} ({verdict.why})"


def report(verdict: Staleness) -> str:
    lines = [*evidence(verdict), *([] if verdict.error else [advice(verdict)])]
    return "\n".join([f"{verdict.path}: {headline(verdict)}", *(f"  {line}" for line in lines)])


def _more(left: int, noun: str, indent: str = "") -> list[str]:
    return [f"{indent}and {count(left, f'more {noun}')}"] if left > 0 else []
