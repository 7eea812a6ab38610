"""What a plan promises, in the forms in which a commit can show it."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from planfile.base.file_kinds import is_code, is_often_left_out, required
from planfile.base.text import to_bytes
from planfile.formats.model import Action
from planfile.formats.protocol import PlanFile
from planfile.formats.wording import Wording, words
from planfile.judge.landing import tokens

_LONGEST_STEP = 200
_DIFF_MARK = re.compile(r"^[+-]", re.M)
_DATE = re.compile(r"\d{4}-?\d\d-?\d\d[-_]?|[-_]?\d{4}-?\d\d-?\d\d")
# A plan's number in its file's name: an issue's, as in `GH-0516`, or a phase's, as in `03-02`.
_ISSUE = re.compile(
    r"(gh|issue|pr|(?!phase|step|part|plan)[a-z]{2,5}(?=[-_]))[-_]?0*(\d{1,5})(?!\d)", re.IGNORECASE
)
_FORGE_PREFIXES = ("gh", "issue", "pr")  # A commit writes these numbers as `#516`.
_PHASE = re.compile(r"\d\d(?:\.\d+)?-\d\d(?=-PLAN)", re.IGNORECASE)


@dataclass(eq=False)
class Clues:
    files: dict[str, Action]
    expected: set[str]  # The files that it says are there, and stay.
    required: set[str]  # Those without which it has not landed.
    is_closed: bool  # It is marked as done, or nearly all its boxes are ticked.
    is_begun: bool  # Some are.
    names: set[bytes]
    lines: set[bytes]
    wording: Wording
    titles: list[set[str]]  # The stems of its title, and of its file's name.
    topics: set[str]  # The stems of its headings and tasks.
    messages: set[str]  # Commit messages that it dictates, in lower case.
    mark: re.Pattern[str] | None  # Finds its name or number in a commit's message.
    rival: re.Pattern[str] | None  # Finds the number of another such plan.
    key: str  # Its name, as it stays when the plan is archived.

    @classmethod
    def of(cls, file: PlanFile) -> Self:
        plan, wording = file.plan, file.wording
        files = {change.path: change.action for change in plan.changes}
        files = {path: files[path] for path in files if is_code(path)} or files
        key = key_of(plan.slug)
        paths = " ".join(path for path in files if is_often_left_out(path))
        is_closed = plan.status == "done" or plan.progress.done >= 0.8 * plan.progress.total > 0
        return cls(
            files=files,
            expected={
                path for path in files if files[path] == "modify" and file.expects_to_exist(path)
            },
            required=required(files),
            is_closed=is_closed,
            is_begun=plan.progress.done > 0 and not is_closed,
            names=wording.names - words(to_bytes(paths)),
            lines=tokens.lines_in(to_bytes(_DIFF_MARK.sub("", "\n".join(wording.code)))),
            wording=wording,
            titles=[stems for stems in map(tokens.stems, (plan.title, key)) if stems],
            topics=tokens.stems("\n".join(step[:_LONGEST_STEP] for step in wording.steps)),
            messages=wording.commit_messages,
            mark=_mark(key),
            rival=_rival(key),
            key=key,
        )

    def to_remove(self, names: set[bytes]) -> set[bytes]:
        """Those of these names that it says will go."""
        return names and names & self.wording.removals

    def to_add(self, names: set[bytes]) -> set[bytes]:
        """Those of these names that it says it will write."""
        return names and names & self.wording.additions

    @cached_property
    def stems(self) -> set[str]:
        return tokens.stems(self.wording.text)


def key_of(slug: str) -> str:
    return _DATE.sub("", slug) or slug


def _mark(key: str) -> re.Pattern[str] | None:
    forms = []
    issue, phase = _ISSUE.match(key), _PHASE.match(key)
    if issue:
        forms.append(rf"{issue[1]}[-_ ]?0*{issue[2]}(?!\d)")
    if issue and issue[1].lower() in _FORGE_PREFIXES:
        forms.append(rf"(?<!request )#{issue[2]}(?!\d)")
    if phase:
        forms.append(rf"\({re.escape(phase[0])}\)")
    if len(re.split("[-_]", key)) > 1 and len(tokens.stems(key)) > 1:
        forms.append(rf"(?<![a-z0-9]){re.escape(key)}(?![a-z0-9-])")
    return re.compile("|".join(forms), re.IGNORECASE) if forms else None


def _rival(key: str) -> re.Pattern[str] | None:
    issue = _ISSUE.match(key)
    if issue:
        return re.compile(rf"\b{issue[1]}-\d", re.IGNORECASE)
    return re.compile(r"\(\d\d(?:\.\d+)?-\d\d\)") if _PHASE.match(key) else None
