"""Whether what was once done to a file is in the work tree now."""

from collections.abc import Iterator
from functools import cache

from planfile.base.file_kinds import is_prose, is_source
from planfile.formats import wording
from planfile.judge.landing.clues import Clues
from planfile.judge.landing.patches import Code, Patch
from planfile.judge.landing.timeline import LARGEST_FILE, Timeline
from planfile.workspace.workspace import Workspace

_MOST_HEIRS = 100


class Tree:
    """Today's files. Each is read once, for all plans.

    It takes a file's earlier text to tell that code has moved into it. Those texts are only noted
    at first, so that git is asked once. After `read_earlier`, `holds` finds the moves.
    """

    def __init__(self, space: Workspace, timeline: Timeline) -> None:
        self._space = space
        self._timeline = timeline
        self._codes: dict[tuple[bytes, bool], Code] = {}
        self._today: dict[str, Code] = {}
        self._earlier = {"": b""}
        self._wanted: set[tuple[Clues, str]] = set()
        self.patch = cache(Patch)

    def read_earlier(self) -> set[Clues]:
        """Return the plans that were waiting for those texts."""
        self._earlier |= self._timeline.read({id for _, id in self._wanted})
        return {clues for clues, _ in self._wanted}

    def code(self, path: str, content: bytes) -> Code:
        key = content, is_prose(path)
        if key not in self._codes:
            self._codes[key] = Code(content, is_prose=is_prose(path))
        return self._codes[key]

    def today(self, path: str) -> Code:
        if path not in self._today:
            self._today[path] = self.code(path, (self._space.read(path) or b"")[:LARGEST_FILE])
        return self._today[path]

    def has(self, path: str) -> bool:
        return self._space.exists(path)

    def is_unchanged(self, path: str, number: int) -> bool:
        """Whether a file is as that commit left it."""
        if number == self._timeline.today:
            return True
        return not self._timeline.changes_after(number, path) and path not in self._space.git.dirty

    def holds(self, path: str, patch: Patch, clues: Clues) -> bool:
        """Whether a patch is still there. It may have been edited or moved."""
        if self.is_unchanged(path, patch.number):
            return True
        now = self.today(path)
        dropped = patch.dropped_words(clues.wording.code_words)
        if clues.to_remove(now.having(dropped)):
            return False
        lost = patch.after.beyond(now, patch.added)
        names = patch.new_words(clues.wording.code_words) if lost else set()
        names -= now.having(names)
        if not names and patch.survives(now, lost):
            return True
        for heir, later in self._heirs(path, patch.number):
            there = self.today(heir)
            named = there.having(names)
            if not named and there.lines.keys().isdisjoint(lost.keys()):
                continue
            old_id, _ = self._timeline.ids(later, heir)
            if old_id not in self._earlier:
                self._wanted.add((clues, old_id))
                continue
            then = self.code(heir, self._earlier[old_id])
            moved = there.beyond(then, lost)
            lost -= moved
            if named:
                names -= wording.words(there.text_of(moved)) | (named - then.having(named))
        return not names and patch.survives(now, lost)

    def _heirs(self, path: str, number: int) -> Iterator[tuple[str, int]]:
        """The files to which its code may have moved, each with the commit that changed both."""
        seen, todo = {path}, [(path, number)]
        for source, since in todo:
            for later in self._timeline.changes_after(since, source):
                for heir in self._timeline.code[later]:
                    if heir in seen or is_source(heir) != is_source(path):
                        continue
                    if len(seen) > _MOST_HEIRS:
                        return
                    seen.add(heir)
                    if not self.today(heir).lines:  # It has moved on in turn.
                        todo.append((heir, later))
                    yield heir, later
