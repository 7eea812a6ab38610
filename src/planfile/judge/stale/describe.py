"""A verdict in words, the same for a terminal, a report and an agent."""

from collections import Counter
from collections.abc import Sequence
from shlex import quote

from planfile.base.text import count, excerpt, listing, one_line
from planfile.judge.stale.model import AffectedFile, Staleness

CLUES = {
    "generated": "its `generated` time",
    "added": "the commit that added the plan",
    "saved": "the file's time",
}
_BLOCK_STATES = {
    "applies": "still applies",
    "merges": "merges",
    "applied": "already applied",
    "conflicts": "conflicts",
}
_MOST_FILES, _MOST_COMMITS, _MOST_BLOCKS = 10, 3, 10


def report(verdict: Staleness) -> str:
    """The whole verdict: its headline, its evidence and its advice."""
    lines = [f"{verdict.path}: {headline(verdict)}", *evidence(verdict)]
    if not verdict.error:
        lines.append(f"advice: {advice(verdict)}")
    return "\n  ".join(map(one_line, lines))


def headline(verdict: Staleness) -> str:
    """The fixed rule's answer, with its reasons."""
    if verdict.error:
        return f"cannot be checked: {verdict.error}"
    if not verdict.stale:
        return "fresh"
    return "stale: " + "; ".join(_reason(verdict, reason) for reason in verdict.reasons)


def advice(verdict: Staleness) -> str:
    return "" if verdict.error else f"{verdict.advice} ({verdict.why})"


def evidence(verdict: Staleness) -> list[str]:
    """The lines that stand under the headline, cut to what can be read at a glance."""
    lines = _work_lines(verdict)
    if verdict.work == "landed" and verdict.advice == "review":  # What came later is no matter.
        closing = [f"To close it: `planfile done {quote(verdict.path)}`"]
        return [one_line(line) for line in lines + closing * (verdict.status == "open")]
    if verdict.inferred_from:
        base = verdict.base or "none"
        lines.append(f"base {base[:10]}, inferred from {CLUES[verdict.inferred_from]}")
    lines += changes_by_others(verdict)
    if verdict.hint:
        lines.append(verdict.hint)
    return [one_line(line) for line in lines]


def changes_by_others(verdict: Staleness) -> list[str]:
    """What has happened to its files, and to the names in it."""
    lines = [line for file in verdict.files[:_MOST_FILES] for line in _file_lines(file)]
    if len(verdict.files) > _MOST_FILES:
        lines.append(f"and {count(len(verdict.files) - _MOST_FILES, 'more file')}")
    lines += _block_lines(verdict)
    if verdict.vanished:
        lines.append(f"no longer in the code: {listing(verdict.vanished)}")
    return [one_line(line) for line in lines]


def landing(verdict: Staleness) -> str:
    """Where a plan's work is and how much of it, or nothing if none was found."""
    found = verdict.landing
    if found is None:
        return ""
    text = "landed" if verdict.work == "landed" else "partly done"
    if not found.exact:
        text = f"looks {text}"
    places = [commit_range(verdict.own_commits)] if verdict.own_commits else []
    if found.uncommitted:
        places.append("the work tree")
    if places:
        text += f" in {' and '.join(places)}"
    planned = len(found.done) + len(found.left)
    if planned:
        text += f": {len(found.done)} of {count(planned, 'file')}"
    if verdict.work == "partial" and planned and not found.left:
        return f"{text}, but not all of their planned changes"
    never_done = [path for path in found.left if path not in found.undone]
    if never_done:
        text += f"; not done: {listing(never_done)}"
    if found.undone:
        text += f"; no longer there: {listing(found.undone)}"
    return text


def commit_range(ids: Sequence[str]) -> str:
    """The first and the last of these commits."""
    return "..".join(dict.fromkeys(id[:7] for id in (ids[0], ids[-1])))


def _work_lines(verdict: Staleness) -> list[str]:
    if verdict.landing is None:
        return []
    lines = [landing(verdict)]
    if verdict.work == "partial" and verdict.landing.done:
        lines.append(f"  done: {listing(verdict.landing.done)}")
    lines += [f"  unmet: {excerpt(text, 200)}" for text in verdict.landing.unmet[:_MOST_FILES]]
    if not verdict.landing.exact and verdict.landing.evidence:
        lines.append(f"  evidence: {'; '.join(verdict.landing.evidence)}")
    return lines


def age(seconds: int) -> str:
    """A span of time in its largest whole unit. Days start at two."""
    from pendulum import duration  # It is slow to load, and a fresh plan has no age to show.

    span = duration(seconds=max(seconds, 0))
    if span.in_days() >= 2:
        return count(span.in_days(), "day")
    if span.in_hours():
        return count(span.in_hours(), "hour")
    if span.in_minutes():
        return count(span.in_minutes(), "minute")
    return count(span.in_seconds(), "second")


def _reason(verdict: Staleness, reason: str) -> str:
    if reason == "age":
        return f"{age(verdict.age_seconds or 0)} old"
    if reason == "commits":
        return f"{count(verdict.commits_since or 0, 'commit')} since its base"
    if reason == "rewritten":
        base = verdict.base[:10] if verdict.base else "before the first commit"
        return f"its base {base} is not an ancestor of HEAD"
    return "its base, or the history back to it, is not in this clone"


def _file_lines(file: AffectedFile) -> list[str]:
    """What happened to a file, and under that its latest commits."""
    change = f"renamed to {file.renamed_to}" if file.renamed_to else file.status
    if file.functions:
        change += f" in {listing(file.functions)}"
    if file.uncommitted:
        change += ", uncommitted"
    if file.role == "cites":
        change += " (cited)"
    lines = [f"{file.path}: {change}"]
    for commit in file.commits[:_MOST_COMMITS]:
        lines.append(f"  {commit.id[:10]} {excerpt(commit.subject, 60)} ({commit.author})")
    if len(file.commits) > _MOST_COMMITS:
        lines.append(f"  and {count(len(file.commits) - _MOST_COMMITS, 'more commit')}")
    return lines


def _block_lines(verdict: Staleness) -> list[str]:
    """The blocks that do not apply as they are or whose file changed, with conflicts first."""
    affected = {file.path for file in verdict.files}
    blocks = [b for b in verdict.blocks if b.state != "applies" or b.path in affected]
    blocks.sort(key=lambda block: block.state != "conflicts")
    lines = [
        f"block for {block.path} (plan line {block.line}): {_BLOCK_STATES[block.state]}"
        for block in blocks[:_MOST_BLOCKS]
    ]
    left_out = Counter(_BLOCK_STATES[block.state] for block in blocks[_MOST_BLOCKS:])
    if left_out:
        tally = listing([f"{state}: {number}" for state, number in left_out.items()])
        lines.append(f"and {count(left_out.total(), 'more block')} ({tally})")
    return lines
