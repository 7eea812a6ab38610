"""What a plan says of itself: title, goal, progress, commit and branch."""

import re
from itertools import pairwise, takewhile
from pathlib import PurePosixPath

from planfile.formats.foreign.markdown import Element, Markdown
from planfile.formats.foreign.phrases import rule
from planfile.formats.foreign.vocabulary import one_of

_FIELD = re.compile(r"\W*+(?P<label>[A-Za-z][A-Za-z _]{1,20}):(?P<value>.*)")
_TITLE_PREFIX = rule(r"^(?:(?:implementation |exec)?plan|change|proposal|tasks) ?[:—–] *")
_GENERIC = rule(r"(?:implementation|exec|change)?[ _-]?(?:plan|tasks|task list|proposal)?|why")
# The headings of a section that states the goal, the best first.
_GOALS = (
    "goals?|objectives?",
    r"purpose\b.*|why",
    "overview|summary",
    "context|problem.*|background",
)

_COMMIT_KEYS = "git_commit base_commit commit base_sha git_sha commit_hash latest_commit"
_COMMIT = re.compile(r"[\[`]*([0-9a-f]{7,64})\b")
_BRANCH = re.compile(r"[\[`]*(\w[\w./+#@-]*+)(?:$|[`\]]| \()")  # One word, not the first of many.

_DONE = one_of("""
    done, complete(d), implemented, finished, shipped, merged, archived, umgesetzt, 完了, 已完成
""")
# "✅ Done (May)" and "Merged in 2026", but not "Complete rewrite pending".
_DONE_STATUS = rule(rf"\W*+{_DONE}(?:$| ?[^\w ]| (?:on|in|and) | \d{{4}})")
_PREREQUISITES = rule("constitution", "pre-?(?:requisite|condition|flight)", r"\bgates?\b")
_ARCHIVE_FOLDER = re.compile(r"_?(?:archived?|done|completed?)")
_PLANS_FOLDER = re.compile(r".*(?:plans?|specs|changes)")


def read_fields(markdown: Markdown) -> dict[str, str]:
    """The front matter, and the `Label: value` lines at the top, by their lower-case keys."""
    front = {key.lower(): value.strip() for key, value in markdown.front_matter.items()}
    # `planfile stamp` writes `branch` too. The plan's own stands beside its own commit field.
    if front.keys().isdisjoint(_COMMIT_KEYS.split()):
        front.pop("branch", None)
    return _labelled_values(markdown.elements) | front


def _labelled_values(elements: list[Element]) -> dict[str, str]:
    values: dict[str, str] = {}
    at_top = True
    under_status = False
    for index, element in enumerate(elements):
        text = element.text
        if under_status and element.type != "code":
            values.setdefault("status", text.replace("**", "").removeprefix("Status:"))
        under_status = element.is_section() and text.lower() == "status"
        if element.type == "heading":
            at_top = index == 0 or element.depth == 1 or text.lower() in ("metadata", "status")
        is_status = element.is_section() and text.startswith("Status")
        if element.type != "code" and (at_top or is_status):
            for field in filter(None, map(_FIELD.match, text.replace("**", "").split(" | "))):
                key = field["label"].strip().lower().replace(" ", "_")
                values.setdefault(key, field["value"].strip())
    return values


def title_of(markdown: Markdown, path: str) -> str:
    """The first of the plan's names that says more than "Plan"."""
    headings = [e.text for e in markdown.elements if e.type == "heading" and e.depth == 1]
    heading = headings[0] if headings else ""
    file = PurePosixPath(path)
    stem = file.stem.removesuffix(".plan")
    name, title, topic = (markdown.front_matter.get(key, "") for key in ("name", "title", "topic"))
    for candidate in (name, title, heading, topic, stem, file.parent.name):
        cleaned = _TITLE_PREFIX.sub("", " ".join(candidate.split()))
        if not _GENERIC.fullmatch(cleaned):
            return cleaned
    return heading or stem.strip() or "plan"


def goal_of(markdown: Markdown, fields: dict[str, str]) -> str:
    for key in ("goal", "overview", "objective"):
        if fields.get(key):
            return fields[key]
    elements = markdown.elements
    sections = [index for index, element in enumerate(elements) if element.is_section()]
    for pattern in _GOALS:
        for start, end in pairwise([*sections, len(elements)]):
            if re.fullmatch(pattern, elements[start].text.lower().strip("[]:0123456789. ")):
                goal = _opening_text(elements[start + 1 : end])
                if goal:
                    return goal
    return ""


def _opening_text(section: list[Element]) -> str:
    """The paragraph or the list that a section starts with."""
    if section and section[0].type == "paragraph":
        return section[0].text
    items = takewhile(lambda element: element.type == "item", section)
    return "; ".join(item.text.rstrip(".;") for item in items)


def ticks_of(markdown: Markdown) -> list[bool]:
    """For each task, whether it is done. A cancelled to-do is not a task."""
    if not markdown.todos:
        return [element.ticked for element in markdown.elements if element.ticked is not None]
    states = [todo.get("status", "").lower() for todo in markdown.todos]
    states = [state for state in states if state not in ("cancelled", "canceled")]
    return [state in ("completed", "done") for state in states]


def is_done(markdown: Markdown, fields: dict[str, str], path: str) -> bool:
    if _DONE_STATUS.match(fields.get("status", "")) or _is_archived(path):
        return True
    ticks = ticks_of(markdown)
    if not ticks or not all(ticks):
        return False
    return bool(markdown.todos) or _has_ticked_work(markdown.elements)


def _has_ticked_work(elements: list[Element]) -> bool:
    """Whether a box is ticked outside the prerequisites, which are ticked before work starts."""
    skipped_level = 0  # That of the prerequisites' heading, while under it.
    for element in elements:
        if element.type == "heading" and (not skipped_level or element.depth <= skipped_level):
            is_skipped = element.depth > 1 and _PREREQUISITES.search(element.text)
            skipped_level = element.depth if is_skipped else 0
        elif element.ticked and not skipped_level:
            return True
    return False


def _is_archived(path: str) -> bool:
    """Whether a plan is right in a folder such as `done/`, or anywhere below `plans/done/`."""
    folder = PurePosixPath(path.lower()).parent
    for outer, inner in pairwise(folder.parts):
        if _PLANS_FOLDER.fullmatch(outer) and _ARCHIVE_FOLDER.fullmatch(inner):
            return True
    return bool(_ARCHIVE_FOLDER.fullmatch(folder.name))


def commit_of(fields: dict[str, str]) -> str | None:
    """The commit that the plan names, in lower case and perhaps abbreviated."""
    for key in _COMMIT_KEYS.split():
        commit = _COMMIT.match(fields.get(key, "").lower())
        if commit:
            return commit[1]
    return None


def branch_of(fields: dict[str, str]) -> str | None:
    branch = _BRANCH.match(fields.get("branch") or fields.get("feature_branch", ""))
    return branch[1] if branch else None
