"""Whether a plan is closed: by its status, its ticks, or its tool's own records."""

import posixpath
import re
from collections.abc import Callable

from planfile.formats.foreign.markdown import Element, Markdown
from planfile.formats.foreign.phrases import rule
from planfile.formats.foreign.vocabulary import one_of
from planfile.formats.model import Status

# The text of a file, or None if there is none.
Read = Callable[[str], str | None]

_DONE = one_of("""
    done, complete(d), implemented, finished, shipped, merged, archived, umgesetzt, 完了, 已完成
""")
_ABANDONED = one_of("abandoned, cancel+ed, superseded")
# "✅ Done (May)" and "Merged in 2026", but not "Complete rewrite pending".
_END_OF_STATUS = r"(?:$| ?[^\w ]| (?:on|in|and|by) | \d{4})"
_STATUSES: dict[Status, re.Pattern[str]] = {
    "done": rule(rf"\W*+{_DONE}{_END_OF_STATUS}"),
    "abandoned": rule(rf"\W*+{_ABANDONED}{_END_OF_STATUS}"),
}
_PREREQUISITES = rule(
    "constitution",
    "pre-?(?:requisite|condition|flight)",
    r"\bgates?\b",
    r"^\W*(?:plan )?(?:review|approval|sign.off)(?: status| checklist)?\W*$",
)
_OPEN_MARK = rule(r"\[(?:blocked|todo|wip|pending|in.progress|on.hold|open)\](?![(\[])")


def status_in(words: str) -> Status | None:
    """What the value of a status field says, if it closes the plan."""
    return next((status for status, says in _STATUSES.items() if says.match(words)), None)


def ticks_of(markdown: Markdown) -> list[bool]:
    """For each task, whether it is done. A cancelled to-do is not a task."""
    if not markdown.todos:
        return [element.ticked for element in markdown.elements if element.ticked is not None]
    states = [todo.get("status", "").lower() for todo in markdown.todos]
    states = [state for state in states if state not in ("cancelled", "canceled")]
    return [state in ("completed", "done") for state in states]


def is_all_ticked(markdown: Markdown) -> bool:
    if markdown.todos:
        return set(ticks_of(markdown)) == {True}
    is_left = any(each.ticked is False and not each.optional for each in markdown.elements)
    items = [each for each in markdown.elements if each.type == "item"]
    is_left |= any(_OPEN_MARK.match(each.text) for each in items)
    return not is_left and _has_ticked_work(markdown.elements)


def _has_ticked_work(elements: list[Element]) -> bool:
    """Whether a box is ticked outside the prerequisites, which are ticked before work starts."""
    skipped_level = 0  # That of the prerequisites' heading, while under it.
    for element in elements:
        if element.type == "heading" and (not skipped_level or element.depth <= skipped_level):
            is_skipped = element.depth > 1 and _PREREQUISITES.search(element.text)
            skipped_level = element.depth if is_skipped else 0
        if element.ticked and not skipped_level:
            return True
    return False


def recorded_status(dialect: str, path: str, read: Read) -> Status | None:
    """What a tool has noted of a plan in its other files, if that closes it."""
    look_up = _RECORDS.get(dialect)
    return look_up(path, read) if look_up else None


def _by_summary(path: str, read: Read) -> Status | None:
    """GSD writes `01-02-SUMMARY.md` when it has carried out `01-02-PLAN.md`."""
    summary = "SUMMARY".join(path.rsplit("PLAN", 1))
    return None if summary == path or read(summary) is None else "done"


def _by_track(path: str, read: Read) -> Status | None:
    """Conductor ticks a track in `tracks.md`, above its link. `metadata.json` has a status too."""
    folder = posixpath.dirname(path)
    tracks, name = posixpath.split(folder)
    link = re.compile(rf"tracks/{re.escape(name)}(?![\w.-])")
    entries = re.split(r"(?m)^(?=(?:#+|[-*]) \[.\])", read(f"{tracks}.md") or "")
    if any(re.match(r"\S+ \[[xX]\]", entry) and link.search(entry) for entry in entries):
        return "done"
    status = re.search(r'"status"\s*:\s*"([^"]*)"', read(f"{folder}/metadata.json") or "")
    return status_in(status[1]) if status else None


def _by_sprint(path: str, read: Read) -> Status | None:
    """BMAD lists each story by its file's name in `sprint-status.yaml`, beside it or above."""
    folder, name = posixpath.split(path.removesuffix(".md"))
    entry = re.compile(rf"""(?m)^[ \t]+["']?{re.escape(name)}["']?:(.*)""")
    for place in (folder, posixpath.dirname(folder)):
        status = entry.search(read(posixpath.join(place, "sprint-status.yaml")) or "")
        if status:
            return status_in(status[1].partition("#")[0].strip())
    return None


_RECORDS = {"gsd": _by_summary, "conductor": _by_track, "bmad": _by_sprint}
