"""Which of a plan's files its commits have done, and which of those are still so."""

from collections.abc import Collection, Sequence
from functools import cache
from typing import NamedTuple

from planfile.base.text import to_text
from planfile.judge.landing import tokens
from planfile.judge.landing.clues import Clues
from planfile.judge.landing.patches import Patch
from planfile.judge.landing.presence import Tree
from planfile.judge.landing.search import Search
from planfile.judge.landing.traces import Trace


class Progress(NamedTuple):
    done: set[str]
    undone: set[str]  # These were done once.
    has_remains: bool = False  # Some of that work is left.


def find_progress(
    tree: Tree, search: Search, traces: Sequence[Trace], known: Collection[int] = ()
) -> Progress:
    """Unless a commit is `known` to be the plan's, it counts only if its code shows the plan."""
    clues = search.clues
    read = {path for trace in traces for path in _files(clues, trace).values()}
    read &= {path for trace in traces for path in trace.texts}

    @cache
    def patch_of(path: str) -> Patch:
        return _fullest_patch(tree, search, traces, path)

    def shows_the_plan(trace: Trace) -> bool:
        if trace.number in known or trace.marked or trace.messages:
            return True
        if any(clues.files[path] == "delete" for path in trace.deleted):
            return True
        return any(_speaks_of(patch_of(path), clues) for path in read & trace.texts.keys())

    def holds(trace: Trace, planned: str, path: str) -> bool | None:
        """None if the commit has not done this file."""
        if clues.files.get(planned) == "delete":
            return not tree.has(path) if planned in trace.deleted else None
        if clues.files and planned not in clues.required:
            return tree.has(path) or tree.is_unchanged(path, trace.number)
        if path not in read or trace.texts.get(path) == (b"", b""):  # It has no lines to follow.
            return tree.is_unchanged(path, trace.number)
        return tree.holds(path, patch_of(path), clues) if patch_of(path).size else None

    states: dict[str, bool | None] = {}
    for trace in filter(shows_the_plan, traces):
        for planned, path in _files(clues, trace).items():
            if states.get(planned) is None:
                states[planned] = holds(trace, planned, path)
    undone = {path for path, state in states.items() if state is False}
    has_remains = not all(patch_of(path).is_gone(tree.today(path)) for path in undone & read)
    return Progress({path for path, state in states.items() if state}, undone, has_remains)


def _files(clues: Clues, trace: Trace) -> dict[str, str]:
    """For a plan that lists no file, those that have its new names stand in."""
    if clues.files:
        return trace.files
    texts = trace.texts.items()
    return {path: path for path, (_, new) in texts if any(name in new for name in trace.names)}


def _fullest_patch(tree: Tree, search: Search, traces: Sequence[Trace], path: str) -> Patch:
    """Up to the commit that had most of the work. Those after it may have taken some back."""
    own = [trace for trace in traces if path in trace.texts]
    start = min(search.written, own[0].number)
    first = next(each for each in search.traces if each.number >= start and path in each.texts)
    base, before = (tree.code(path, trace.texts[path][0]) for trace in (first, own[0]))
    afters = {trace.number: tree.code(path, trace.texts[path][1]) for trace in own}
    patches = [tree.patch(number, base, before, after) for number, after in afters.items()]
    if len(patches) == 1:
        return patches[0]
    names = search.clues.wording.code_words
    return max(patches, key=lambda patch: (len(patch.new_words(names)), patch.size))


def _speaks_of(patch: Patch, clues: Clues) -> bool:
    """Whether it adds the plan's code or its words, or removes what the plan would."""
    if patch.gained_words.keys() & clues.wording.code_words or patch.added.keys() & clues.lines:
        return True
    if clues.to_remove(patch.dropped_words(clues.wording.code_words)):
        return True
    new_words = b" ".join(patch.new_words(patch.gained_words.keys()))
    return not clues.stems.isdisjoint(tokens.stems(to_text(new_words)))
