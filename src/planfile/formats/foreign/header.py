"""What a plan says of itself: title, goal, progress, commit and branch."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import PurePosixPath

from planfile.formats.foreign import wording
from planfile.formats.foreign.outline import Block, Kind, Outline

_FIELD = re.compile(r"\W*+([A-Za-z][A-Za-z _]{1,20}):(.*)")
_TITLE_PREFIX = re.compile(
    r"^(?:(?:implementation |exec)?plan|change|proposal|tasks) ?[:—–] *", re.IGNORECASE
)
_GENERIC = re.compile(
    r"(?:implementation|exec|change)?[ _-]?(?:plan|tasks|task list|proposal)?|why", re.IGNORECASE
)
_GOALS = (
    "goals?|objectives?",
    r"purpose\b.*|why",
    "overview|summary",
    "context|problem.*|background",
)
_COMMIT_KEYS = (
    "git_commit",
    "base_commit",
    "commit",
    "base_sha",
    "git_sha",
    "commit_hash",
    "latest_commit",
)
_COMMIT = re.compile(r"[\[`]*([0-9a-f]{7,64})\b")
_BRANCH = re.compile(r"[\[`]*(\w[\w./+#@-]*+)(?:$|[`\]]| \()")
_DONE = re.compile(
    r"\W*+(?:done|completed?|implemented|finished|shipped|merged|archived|umgesetzt|完了|已完成)"
    r"(?:$| ?[^\w ]| (?:on|in|and) | \d{4})",
    re.IGNORECASE,
)
_ARCHIVE = re.compile(r"_?(?:archived?|done|completed?)")
_PLANS = re.compile(r".*(?:plans?|specs|changes)")


def header_fields(outline: Outline) -> dict[str, str]:
    """The front matter, and the `Label: value` lines above the first section."""
    fields = dict(reversed(list(_labels(outline.blocks))))
    front = {key.lower(): value.strip() for key, value in outline.fields.items()}
    # `planfile stamp` writes `branch` too. The plan's own stands beside its own commit field.
    if front.keys().isdisjoint(_COMMIT_KEYS):
        front.pop("branch", None)
    return fields | front


def _labels(blocks: list[Block]) -> Iterator[tuple[str, str]]:
    in_header = True
    for index, (above, block) in enumerate(pairwise([Block(Kind.CODE, []), *blocks])):
        if block.kind is Kind.HEADING:
            in_header = (
                not index or block.depth == 1 or block.text.lower() in ("metadata", "status")
            )
        if block.kind is Kind.CODE:
            continue
        if above.kind is Kind.HEADING and above.depth <= 2 and above.text.lower() == "status":
            yield "status", block.text.replace("**", "").removeprefix("Status:")
        if in_header or (
            block.kind is Kind.HEADING and block.depth == 2 and block.text.startswith("Status")
        ):
            for part in block.text.replace("**", "").split(" | "):
                if field := _FIELD.match(part):
                    yield field[1].strip().lower().replace(" ", "_"), field[2].strip()


def title_of(outline: Outline, path: str) -> str:
    heading = next((b.text for b in outline.blocks if b.kind is Kind.HEADING and b.depth == 1), "")
    file = PurePosixPath(path)
    stem = file.stem.removesuffix(".plan")
    fields = outline.fields
    titles = (
        fields.get("name"),
        fields.get("title"),
        heading,
        fields.get("topic"),
        stem,
        file.parent.name,
    )
    cleaned = (_TITLE_PREFIX.sub("", " ".join(title.split())) for title in titles if title)
    return next(
        (title for title in cleaned if not _GENERIC.fullmatch(title)),
        heading or stem.strip() or "plan",
    )


def goal_of(outline: Outline, fields: dict[str, str]) -> str:
    if stated := fields.get("goal") or fields.get("overview") or fields.get("objective"):
        return stated
    blocks = outline.blocks
    for pattern in _GOALS:
        for index, block in enumerate(blocks):
            is_section = block.kind is Kind.HEADING and block.depth <= 2
            is_goal = is_section and re.fullmatch(
                pattern, block.text.lower().strip("[]:0123456789. ")
            )
            if is_goal and (goal := _opening(blocks, index + 1)):
                return goal
    return ""


def _opening(blocks: list[Block], start: int) -> str:
    """A section's first paragraph, or its first list."""
    items: list[str] = []
    for index in range(start, len(blocks)):
        block = blocks[index]
        if block.kind is Kind.PARAGRAPH and not items:
            return block.text
        if block.kind is not Kind.ITEM:
            break
        items.append(block.text.rstrip(".;"))
    return "; ".join(items)


def progress_of(outline: Outline) -> list[bool]:
    """For each task, whether it is done. A cancelled to-do is no task any more."""
    if outline.todos:
        states = (todo.get("status", "").lower() for todo in outline.todos)
        return [
            state in ("completed", "done")
            for state in states
            if state not in ("cancelled", "canceled")
        ]
    return [block.ticked for block in outline.blocks if block.ticked is not None]


def has_work_ticked(outline: Outline) -> bool:
    """A plan's gates and prerequisites are ticked before any of its work is done."""
    gate = 0  # The level of the heading that one is under.
    for block in outline.blocks:
        if block.kind is Kind.HEADING and not 0 < gate < block.depth:
            gate = block.depth if block.depth > 1 and wording.GATE.search(block.text) else 0
        elif block.ticked and not gate:
            return True
    return bool(outline.todos)


def says_done(fields: dict[str, str]) -> bool:
    return bool(_DONE.match(fields.get("status", "")))


def is_archived(path: str) -> bool:
    """Whether it lies in `done/` or the like. Higher up, such a name counts only in a folder of plans."""
    folders = ["", *PurePosixPath(path.lower()).parent.parts]
    return bool(_ARCHIVE.fullmatch(folders[-1])) or any(
        _PLANS.fullmatch(outer) and _ARCHIVE.fullmatch(inner) for outer, inner in pairwise(folders)
    )


def commit_of(fields: dict[str, str]) -> str | None:
    matches = (_COMMIT.match(fields.get(key, "").lower()) for key in _COMMIT_KEYS)
    return next((match[1] for match in matches if match), None)


def branch_of(fields: dict[str, str]) -> str | None:
    match = _BRANCH.match(fields.get("branch") or fields.get("feature_branch", ""))
    return match[1] if match else None
