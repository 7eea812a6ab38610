"""Finding other tools' plans without settings, among the other documents that lie with them."""

import os
import posixpath
import re
from collections.abc import Collection, Iterable

from planfile.base.paths import resolved
from planfile.formats.foreign.places import INSTRUCTION_NAMES, home_of

# A project below such a folder is a sample or somebody else's.
_NOT_OUR_PROJECT = re.compile(
    r"(?:^|/)_*(?:node_modules|vendor|third.party|fixtures?|testdata|tests?|examples?|samples?"
    r"|templates?|skills|worktrees|\.temp)_*/"
)
_OTHER_DOCUMENT = (
    r"(?:readme|templates?|research|summary|summaries|notes?|reviews?|reports?|handoffs?|design"
    r"|retro|retrospective|context|findings)"
)
_OTHER_FOLDER = re.compile(rf"(?:^|/)[_.]?{_OTHER_DOCUMENT}/")
_NEVER_A_PLAN = re.compile(
    rf"[\W\d_]*(?:(?:exec)?plan[-_.]|implementation[-_])?{_OTHER_DOCUMENT}"
    rf"|{'|'.join(INSTRUCTION_NAMES)}"
    r"|readme\b.*|_?index|plans|changelog|template[-_]plan"
    r"|epic-\d+-(?:retro|context).*|.*\.context"
)
_PERHAPS_NO_PLAN = re.compile(
    r".*[-_.](?:template|research|summary|notes|review|critique|report|handoff|retro|findings)[-_\d]*"
    r"|[\d_-]*research[-_].*"
)
# A design is no plan of its own where one was made from it.
_PLAN_ENDINGS = (".md", "-plan.md", "-impl.md", "-implementation.md", "-implementation-plan.md")
_PLAN_SIGN = re.compile(
    r"(?im)^# (?:story\b|.*plan\b(?! (?:template|summary|review))|(?:add|build|create|implement) )"
    r"|^#+ (?:files to (?:change|modify|create)|done when|(?:implementation )?steps)\b"
)
_TOP_BYTES = 4096


def is_well_known(path: str) -> bool:
    """Whether a file is in a tool's usual place, in the repository or in a project within it."""
    if not path.endswith(".md"):
        return False
    home = home_of(path)
    if not home.glob or not home.project:
        return bool(home.glob)
    # Deeper in the tree, the name `plans` alone could be anything, such as a price list.
    is_plain = home.glob.startswith(f"{home.project}plans/")
    return not is_plain and not _NOT_OUR_PROJECT.search(home.project)


def only_plans(root: str, paths: Collection[str]) -> list[str]:
    """One file for each plan among these Markdown files."""
    plans = one_per_plan(path for path in _without_aliases(root, paths) if _is_plan(root, path))
    folders = {home.folder for home in map(home_of, plans) if home.parts}
    found = set(plans)

    def is_extra(path: str) -> bool:
        # humanlayer mirrors its notes in `searchable/`.
        original = path.replace("thoughts/searchable/", "thoughts/")
        if original != path and original in found:
            return True
        subject = path.removesuffix("-design.md")
        if any(subject + ending in found for ending in _PLAN_ENDINGS):
            return True
        home = home_of(path)
        above = (path[: slash.end()] for slash in re.finditer("/", path))
        return not home.parts and not folders.isdisjoint(above)

    return [path for path in plans if not is_extra(path)]


def one_per_plan(paths: Iterable[str]) -> list[str]:
    """The paths in order, without a `tasks.md` whose plan is among them."""
    found = set(paths)

    def has_leader(path: str) -> bool:
        parts = home_of(path).parts
        return path in parts[1:] and parts[0] in found

    return sorted(path for path in found if not (path.endswith("/tasks.md") and has_leader(path)))


def _without_aliases(root: str, paths: Collection[str]) -> Iterable[str]:
    """One path for each file: its real one if that is among them, else the shortest."""
    by_file: dict[str, str] = {}
    for path in sorted(paths, key=lambda path: (len(path), path)):
        real = resolved(root, path) or os.path.realpath(os.path.join(root, path))
        by_file.setdefault(real, real if real in paths else path)
    return by_file.values()


def _is_plan(root: str, path: str) -> bool:
    home = home_of(path)
    name = posixpath.basename(path).lower().removesuffix(".md")
    if home.parts:
        return not re.search(r"/[_.]?templates?/$", home.folder)
    if _NEVER_A_PLAN.fullmatch(name) or _OTHER_FOLDER.search(home.folder, len(home.project)):
        return False
    # Only the text tells a report on the sales from a plan to add one.
    return not _PERHAPS_NO_PLAN.fullmatch(name) or bool(_PLAN_SIGN.search(_top_of(root, path)))


def _top_of(root: str, path: str) -> str:
    try:
        with open(os.path.join(root, path), "rb") as file:
            return file.read(_TOP_BYTES).decode("utf-8-sig", errors="replace")
    except OSError:
        return ""
