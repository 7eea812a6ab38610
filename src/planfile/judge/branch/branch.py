"""A branch: what it has that its target has not, and its plans as they stood in any commit."""

from functools import cached_property

from planfile.base.errors import PlanfileError
from planfile.base.git import Commit
from planfile.formats.protocol import PlanFile
from planfile.judge.changes.baselines import UNSHALLOW, ref_baseline, require_commit
from planfile.judge.changes.work_tree import changed_since
from planfile.judge.spans import Span
from planfile.workspace.loading import parse_plan
from planfile.workspace.trees import Tree, commit_tree, disk_tree
from planfile.workspace.workspace import Workspace


class Branch:
    """The span from `fork`, where the branch last met the commit `target`, to its end.

    The end is a commit, or else the work tree on top of `tip`.
    """

    def __init__(self, space: Workspace, ref: str, until: str | None) -> None:
        end = None if until is None else require_commit(space.git, until)
        self.span = Span(ref_baseline(space.git, ref, end), "ref", end)
        fork, tip = self.span.baseline.head, end or space.git.head
        assert fork and tip, "a span from a ref has commits at both ends"
        self.space = space
        self.ref = ref
        self.target = require_commit(space.git, ref)
        self.fork = fork
        self.tip = tip

    @cached_property
    def commits(self) -> list[Commit]:
        """Its own commits, parents first. A merge brings others' work, and is left out."""
        return self.space.git.commits_between(self.target, self.tip)

    @cached_property
    def is_cut_off(self) -> bool:
        """Whether a shallow clone lacks some of its commits. Even the fork may then be wrong."""
        shallow = self.space.git.shallow
        return bool(shallow) and any(commit.id in shallow for commit in self.commits)

    def require_history(self) -> None:
        if self.is_cut_off:
            message = f"this clone lacks some of the commits since `{self.ref}`"
            raise PlanfileError("no-base", message, UNSHALLOW)

    @cached_property
    def ids_at_fork(self) -> dict[str, str]:
        """For each file that differs at the tip, its id at the fork. That of no file is empty."""
        return self.space.git.at(self.tip).differences([self.fork])[self.fork]

    @cached_property
    def changed(self) -> frozenset[str]:
        if self.span.until:
            return frozenset(self.ids_at_fork)
        return frozenset(changed_since(self.space.git, self.span.baseline))

    @cached_property
    def files(self) -> frozenset[str]:
        """Those at its end."""
        if self.span.until:
            return self.space.git.at(self.tip).files
        git = self.space.git
        return git.files - {path for path in git.dirty if not self.space.exists(path)}

    @cached_property
    def _known_files(self) -> frozenset[str]:
        """Every version of a plan is read among these, so that the same words mean the same."""
        return self.files | self.space.git.at(self.fork).files

    def plan(self, path: str, commit: str | None = None) -> PlanFile | None:
        """A plan as it stood in a commit, or else at the end. None if it was not there."""
        commit = commit or (self.span.until if path in self.files else None)  # Or git ignores it.
        tree = commit_tree(self.space.git.at(commit)) if commit else disk_tree(self.space)
        text = tree.read(path)
        if text is None:
            return None
        return parse_plan(self.space, path, text, Tree(self._known_files, tree.read))
