"""Where each tool keeps its plans, and which files make up one plan."""

import posixpath
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import PurePosixPath
from typing import NamedTuple

from planfile.base.file_kinds import is_planning


@dataclass(frozen=True)
class Place:
    """One tool's layout. Globs and paths start at the folder of the project that uses the tool."""

    globs: tuple[str, ...]  # The files that stand for its plans.
    parts: tuple[str, ...] = ()  # The files that are read as one plan, the leading one first.
    records: tuple[str, ...] = ()  # How the paths start in which the tool keeps its books.


def _at_any_depth(*folders: str) -> tuple[str, ...]:
    return tuple(f"{folder}/{files}" for folder in folders for files in ("*.md", "*/**/*.md"))


# Standing instructions for an agent, which may lie among its plans.
INSTRUCTION_NAMES = ("agents", "claude", "gemini")
_INSTRUCTION = re.compile(
    rf"/(?:{'|'.join(INSTRUCTION_NAMES)}|skill|copilot-instructions)(?:\.local|\.override)?\.md$"
    r"|/\.\w+/(?:rules|agents|commands|instructions|prompts|steering|workflows|skills)/"
)

# The first that fits a path counts.
PLACES = (
    Place(("specs/*/plan.md",), parts=("plan.md", "tasks.md"), records=(".specify/feature.json",)),
    Place(
        (
            "openspec/changes/*/proposal.md",
            "openspec/changes/*/tasks.md",
            "openspec/changes/*/**/proposal.md",
            "openspec/changes/*/**/tasks.md",
        ),
        parts=("proposal.md", "tasks.md"),
        records=("openspec/changes/", "openspec/specs/"),
    ),
    Place((".kiro/specs/*/tasks.md", ".kiro/specs/*/*/tasks.md"), parts=("tasks.md",)),
    Place(
        ("conductor/tracks/*/plan.md", "conductor/archive/*/plan.md"),
        parts=("plan.md",),
        records=("conductor/tracks.md", "conductor/tracks/", "conductor/archive/"),
    ),
    Place(
        (
            ".planning/phases/*/*PLAN.md",
            ".planning/phases/*/*PLAN-*.md",
            ".planning/quick/*/*PLAN.md",
            ".planning/milestones/*/*/*PLAN.md",
        ),
        records=(".planning/",),
    ),
    Place(
        (
            "_bmad-output/implementation-artifacts/**/*[0-9]-*.md",
            "_bmad-output/implementation-artifacts/**/*spec-*.md",
            "_bmad-output/stories/*.md",
            "docs/stories/[0-9]*.md",
            "docs/sprint-artifacts/**/[0-9]*.md",
        ),
        records=("_bmad-output/", "docs/stories/", "docs/sprint-artifacts/"),
    ),
    Place(_at_any_depth(".claude/plans", ".claude/plan", "plans", ".cursor/plans")),
    Place(_at_any_depth("docs/superpowers/plans", "docs/plans")),
    Place(_at_any_depth("docs/execplans", "docs/exec-plans", ".agent/exec_plans")),
    Place(_at_any_depth(".agent/execplans", ".agent/plans", ".agents/plans")),
    Place(_at_any_depth("thoughts/plans", "thoughts/*/plans", "thoughts/searchable/*/plans")),
    Place(_at_any_depth(".claude/thoughts/plans", ".claude/thoughts/*/plans")),
    Place(("EXECPLAN.md", "implementation_plan.md")),
)
WELL_KNOWN = tuple(glob for place in PLACES for glob in place.globs)

_PLANNING_FOLDERS = {"plan", "plans", "specs", "openspec", "execplans", "exec-plans", "exec_plans"}
# Prose, pictures, spec-kit's descriptions of an API, and the files in which tools keep their books.
_DOCUMENT = re.compile(
    r"\.(?:md|markdown|png|jpe?g|gif|webp|pdf|mmd|puml|drawio)$"
    r"|/contracts/[^/]*\.(?:ya?ml|json|graphql|proto)$"
    r"|/(?:\.openspec\.yaml|\.config\.kiro|\.gitkeep|[\w-]+-status\.yaml)$"
    r"|/(?:story-context-[^/]*|[^/]*\.context)\.xml$"
    r"|/(?:\.specify/feature|\.planning/config|\.kiro/specs/.*/(?:spec|tasks\.meta))\.json$"
    r"|/conductor/.*/(?:metadata|implement_state)\.json$"
)
_WORKFLOW_NOTE = re.compile(
    r"/(?:\.claude|brainstorms?)/[^/]*\.md$|/docs/qa/.*\.ya?ml$"
    r"|/plans?/[^/]*\.html$|/conductor/[^/]*(?:_log|_state\.json)$"
)
_ARCHIVE_FOLDER = re.compile(r"_?(?:archived?|done|completed?)")
_PLANS_FOLDER = re.compile(r".*(?:plans?|specs|changes)|conductor")
_GLOB_PARTS = {"**/": "(?:[^/]+/)*", "*": "[^/]*", ".": r"\."}
_ANYWHERE = Place(())
_PLAN_IN_A_FOLDER = Place((), parts=("plan.md", "tasks.md"))


class Home(NamedTuple):
    """Where one plan lies. Each folder is empty or ends in a slash."""

    folder: str
    project: str  # The folder of the project that it is about, where its place tells.
    place: Place
    glob: str = ""  # The well-known place that it is in, from the root.

    @property
    def parts(self) -> list[str]:
        return [self.folder + name for name in self.place.parts]

    @property
    def own_paths(self) -> tuple[str, ...]:
        """How the paths start that belong to the plan or to its tool, if they are documents."""
        records = tuple(self.project + path for path in self.place.records)
        return (self.folder, *records) if self.place.parts else records

    @property
    def is_among_plans(self) -> bool:
        return not _PLANNING_FOLDERS.isdisjoint(self.folder.split("/"))


class Documents:
    """Those that belong to these plans, or to their tools."""

    def __init__(self, plans: Iterable[str]) -> None:
        homes = list(map(home_of, plans))
        self._own_paths = tuple({path for home in homes for path in home.own_paths})
        self._notes_folders = tuple({home.folder for home in homes if home.is_among_plans})

    def __contains__(self, path: str) -> bool:
        is_note = path.endswith(".md") and path.startswith(self._notes_folders)
        return (is_note or path.startswith(self._own_paths)) and is_document(path)


def is_document(path: str) -> bool:
    """Whether a file among plans only describes work. Any other may be run, built or obeyed."""
    return not is_instruction(path) and bool(_DOCUMENT.search(f"/{path.lower()}"))


def is_workflow_document(path: str) -> bool:
    """Whether it is among the plans, specs, research and notes of any tool."""
    is_note = (is_planning(path) and path.endswith(".md")) or _WORKFLOW_NOTE.search(f"/{path}")
    return bool(is_note) and not is_instruction(path)


def is_instruction(path: str) -> bool:
    """Whether an agent takes a file for standing orders."""
    return bool(_INSTRUCTION.search(f"/{path.lower()}"))


def is_archived(path: str) -> bool:
    """Whether a plan is right in a folder such as `done/`, or anywhere below `plans/done/`."""
    folder = PurePosixPath(path.lower()).parent
    for outer, inner in pairwise(folder.parts):
        if _PLANS_FOLDER.fullmatch(outer) and _ARCHIVE_FOLDER.fullmatch(inner):
            return True
        if (outer, inner) == (".planning", "milestones"):
            return True
    return bool(_ARCHIVE_FOLDER.fullmatch(folder.name))


def home_of(path: str) -> Home:
    """The home of a plan. A project may lie anywhere in the repository."""
    folder, name = posixpath.split(path)
    folder = posixpath.join(folder, "")
    home = Home(folder, "", _ANYWHERE)
    found = _well_known().fullmatch(path)
    if found:
        glob = WELL_KNOWN[(found.lastindex or 0) - 2]
        place = next(place for place in PLACES if glob in place.globs)
        project = "" if path.startswith("/") else found["project"]
        home = Home(folder, project, place, found["project"] + glob)
    is_in_own_folder = posixpath.basename(folder[:-1]) not in _PLANNING_FOLDERS
    has_parts = name in _PLAN_IN_A_FOLDER.parts and home.is_among_plans and is_in_own_folder
    if has_parts and not home.place.parts:
        return home._replace(place=_PLAN_IN_A_FOLDER)
    return home


@cache
def _well_known() -> re.Pattern[str]:
    """A pattern with a group for the project, and then one for each glob."""
    globs = (re.sub(r"\*\*/|[*.]", lambda part: _GLOB_PARTS[part[0]], glob) for glob in WELL_KNOWN)
    return re.compile(f"(?P<project>(?:[^/]*/)*?)(?:({')|('.join(globs)}))")
