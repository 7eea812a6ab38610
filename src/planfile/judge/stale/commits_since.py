"""Which commits make a plan stale, and which of them touched each of its files."""

from collections.abc import Sequence
from functools import cache, cached_property

from planfile.base.file_kinds import is_source
from planfile.formats.foreign.places import Documents
from planfile.formats.patterns import with_parents
from planfile.formats.protocol import PlanFile
from planfile.judge.changes.drift import Drift, FileDrift
from planfile.judge.changes.history import History
from planfile.judge.stale.model import AffectedFile, CommitInfo
from planfile.workspace.workspace import Workspace


class CommitIndex:
    """The history behind the plans that are judged together.

    A commit to any of them is no reason for another to be stale, unless they are judged `apart`.
    Nor is one to a plan that the settings include.
    """

    def __init__(
        self, space: Workspace, history: History, files: Sequence[PlanFile], apart: bool
    ) -> None:
        self.history = history
        self._space = space
        self._together = () if apart else files
        self._judged = {file.path for file in self._together}
        self._documents = Documents(space.plans.configured)
        self._is_plan = cache(self._belongs_to_a_plan)
        self._infos: dict[str, CommitInfo] = {}

    def count(self, drift: Drift, since: frozenset[str]) -> int:
        """How many of these commits the fixed rule counts: not those that change only plans."""

        def is_plan(path: str) -> bool:
            return path == drift.file.path or drift.file.has_document(path) or self._is_plan(path)

        counted = since - self._plan_commits
        if drift.file.path not in self._judged:
            commits = self.history.commits
            counted -= {
                id for id in counted & self._codeless if all(map(is_plan, commits[id].paths))
            }
        # A merge shows all that its branch brings, even what the base had, as on a pull request.
        only_merges = all(len(self.history.commits[id].parents) > 1 for id in counted)
        if only_merges and all(map(is_plan, drift.committed)):
            return 0
        return len(counted)

    def report(self, path: str, file: FileDrift, since: frozenset[str]) -> AffectedFile:
        """A file's drift, with those of these commits that touched it."""
        names = list(with_parents(path))
        if file.renamed_to:
            names.append(file.renamed_to)
        commits = self.history.touching(names, since)
        for commit in commits:
            # Many plans share a commit, and models are slow to make.
            if commit.id not in self._infos:
                info = CommitInfo(id=commit.id, author=commit.author, subject=commit.subject)
                self._infos[commit.id] = info
        return AffectedFile(
            path=path,
            status="renamed" if file.renamed_to else file.status,
            role=file.role,
            renamed_to=file.renamed_to,
            uncommitted=any(name in self._space.git.dirty for name in names),
            commits=[self._infos[commit.id] for commit in commits],
        )

    @cached_property
    def _plan_commits(self) -> frozenset[str]:
        """Those that change plans and nothing else. An empty commit is not one of them."""
        commits = [commit for commit in self.history.commits.values() if commit.paths]
        return frozenset(commit.id for commit in commits if all(map(self._is_plan, commit.paths)))

    @cached_property
    def _codeless(self) -> frozenset[str]:
        """Those that could be a plan's own."""
        commits = [commit for commit in self.history.commits.values() if commit.paths]
        return frozenset(each.id for each in commits if not any(map(is_source, each.paths)))

    def _belongs_to_a_plan(self, path: str) -> bool:
        if path in self._judged or self._space.plans.includes(path) or path in self._documents:
            return True
        return any(file.has_document(path) for file in self._together)
