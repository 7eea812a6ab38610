"""What a plan says of itself: title, goal, commit and branch."""

import re
from itertools import pairwise, takewhile
from pathlib import PurePosixPath

from planfile.formats.foreign.markdown import Element, Markdown
from planfile.formats.foreign.phrases import rule
from planfile.formats.native.dialect import PLANNED_IN

_FIELD = re.compile(r"\W*+(?P<label>[A-Za-z][A-Za-z _]{1,20}):(?P<value>.*)")
_TITLE_PREFIX = rule(r"^(?:(?:implementation |exec)?plan|change|proposal|tasks) ?[:—–] *")
_GENERIC = rule(r"(?:implementation|exec|change)?[ _-]?(?:plan|tasks|task list|proposal)?|why")
# The headings of a section that states the goal, the best first.
_GOALS = (
    "goals?|objectives?",
    r"purpose\b.*|why|story|intent",
    "overview|summary",
    "context|problem.*|background",
)

_COMMIT_KEYS = "git_commit base_commit commit base_sha git_sha commit_hash latest_commit"
# Other labels for the commit that a plan was made against: "Planned at", "Baseline revision".
_BASE_KEY = re.compile(
    r"(?:planned|written|drafted|created|generated|verified|researched|based)_(?:at|against|on)"
    r"(?:_commit|_sha)?|(?:base|baseline|head|starting|source)(?:_commit|_sha|_revision|_ref)?"
    r"|as_of(?:_commit)?|commit_sha|sha|revision"
)
_COMMIT = re.compile(r"[\[`]*([0-9a-f]{7,64})\b")
# "commit `abc1234`", "main @ abc1234". Bare digits could be a date, and bare letters a word.
_COMMIT_IN_WORDS = re.compile(
    r"(?:commit|sha|@)[ \[`]*([0-9a-f]{7,64})\b(?!-)"
    r"|(?<![\w/-])(?=\d*[a-f])(?=[a-f]*\d)([0-9a-f]{7,64})\b(?!-)"
)
_BRANCH = re.compile(r"[\[`]*(\w[\w./+#@-]*+)(?:$|[`\]]| \()")  # One word, not the first of many.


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
            for field in filter(None, map(_FIELD.match, _split_fields(text))):
                key = field["label"].strip().lower().replace(" ", "_")
                values.setdefault(key, field["value"].strip())
    return values


def _split_fields(text: str) -> list[str]:
    return re.split(" [|·] ", text.replace("**", ""))


def title_of(markdown: Markdown, path: str) -> str:
    """The first of the plan's names that says more than "Plan"."""
    headings = [e.text for e in markdown.elements if e.type == "heading" and e.depth == 1]
    heading = headings[0] if headings else ""
    file = PurePosixPath(path)
    stem = file.stem.removesuffix(".plan")
    name, title, topic = (markdown.front_matter.get(key, "") for key in ("name", "title", "topic"))
    if stem.endswith("-PLAN") and not heading:  # GSD only numbers its plans.
        heading = goal_of(markdown, {}).partition(". ")[0].rstrip(".")[:120]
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
    is_private = PLANNED_IN in markdown.front_matter  # A report will quote it.
    for pattern in _GOALS[:1] if is_private else _GOALS:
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


def commit_of(fields: dict[str, str]) -> str | None:
    """The commit that the plan names, in lower case and perhaps abbreviated."""
    for key in _COMMIT_KEYS.split():
        commit = _COMMIT.match(fields.get(key, "").lower())
        if commit:
            return commit[1]
    for key, value in fields.items():
        if key in _COMMIT_KEYS.split() or _BASE_KEY.fullmatch(key.replace("-", "_")):
            commit = _COMMIT_IN_WORDS.search(value[:200].lower())
            if commit:
                return commit[1] or commit[2]
    return None


def branch_of(fields: dict[str, str]) -> str | None:
    branch = _BRANCH.match(fields.get("branch") or fields.get("feature_branch", ""))
    return branch[1] if branch else None
