"""Saying why a block does not apply, and what would."""

from collections import defaultdict
from difflib import get_close_matches

from planfile.base.text import excerpt
from planfile.edits.matching import FileText, Mismatch, split_lines
from planfile.edits.state import looks_applied
from planfile.formats.rules import Rule, Violation

_MAX_QUOTED_LINES = 12
# Limits that keep the search for the nearest text quick.
_MAX_WIDTH = 200
_MAX_VOTERS = 50
_MAX_FUZZY_LINES = 3
_MAX_FUZZY_CANDIDATES = 5000

# For each kind of mismatch: its rule, message and hint.
_EXPLANATIONS = {
    "no-file": (
        Rule.SEARCH_NOT_FOUND,
        "there is no file `{path}` to search in",
        "Fix the path, or leave SEARCH empty to create the file.",
    ),
    "exists": (
        Rule.FILE_EXISTS,
        "an empty SEARCH creates a file, but `{path}` exists",
        "Copy the lines to replace into SEARCH.",
    ),
    "ambiguous": (
        Rule.SEARCH_AMBIGUOUS,
        "SEARCH matches `{path}` more than once, at lines {lines}",
        "Add neighbouring lines to both SEARCH and REPLACE until it matches once.",
    ),
    "overlap": (
        Rule.BLOCKS_OVERLAP,
        "this block and another both cover line {lines} of `{path}`",
        "Join the two into one block.",
    ),
    "undecided": (
        Rule.BLOCK_UNVERIFIED,
        "`{path}` has changed around this block, so it is unclear whether the block was applied",
        "Look at the file. Then make this change by hand, or write the block with more lines.",
    ),
    "not-found": (
        Rule.SEARCH_NOT_FOUND,
        "SEARCH matches nowhere in `{path}`",
        "Copy whole lines from the file as it is before any block, with their indentation.",
    ),
}


def explain(mismatch: Mismatch, path: str, file: FileText, *, suggest: bool = True) -> Violation:
    """With `suggest`, quote the nearest text, which takes a pass over the file."""
    rule, message, hint = _EXPLANATIONS[mismatch.why]
    if mismatch.why not in ("overlap", "undecided") and looks_applied(mismatch.block, file):
        message = "this block does not apply, and `{path}` has its REPLACE already"
        hint = "If it was applied, `planfile rebase` removes it. If not, correct its SEARCH."
    elif mismatch.why == "not-found" and not (mismatch.block.search.isascii() or file.is_utf8()):
        hint = "The file is not UTF-8, so only its ASCII lines can be matched."
    elif mismatch.why == "not-found" and suggest:
        hint = _suggestion(split_lines(mismatch.block.search), file) or hint
    message = message.format(path=excerpt(path), lines=", ".join(map(str, mismatch.lines)))
    return Violation(rule, mismatch.block.at.line - 1, message, hint)


def _suggestion(wanted: list[str], file: FileText) -> str | None:
    start = _nearest(wanted, file)
    if start is None:
        return None
    found = file.lines[start : start + len(wanted)]
    quoted = "\n".join(excerpt(line, _MAX_WIDTH) for line in found[:_MAX_QUOTED_LINES])
    if [line.split() for line in found] == [line.split() for line in wanted]:
        return f"Only the spacing differs from line {start + 1}. Copy it exactly:\n{quoted}"
    return f"The nearest text is at line {start + 1}. Copy it exactly:\n{quoted}"


def _nearest(wanted: list[str], file: FileText) -> int | None:
    """Each wanted line votes for the starts that would put it on a line like itself."""
    indexes = defaultdict(list)
    for index, line in enumerate(file.lines):
        indexes[line.strip()[:_MAX_WIDTH]].append(index)
    votes: dict[int, float] = defaultdict(float)
    for offset, line in enumerate(wanted[:_MAX_VOTERS]):
        key = line.strip()[:_MAX_WIDTH]
        if not key:
            continue
        if key not in indexes and offset < _MAX_FUZZY_LINES:
            similar = get_close_matches(key, list(indexes)[:_MAX_FUZZY_CANDIDATES], 1, 0.5)
            key = similar[0] if similar else key
        for index in indexes.get(key, [])[:_MAX_VOTERS]:
            votes[max(index - offset, 0)] += 1 / len(indexes[key])
    return max(votes, key=votes.__getitem__, default=None)
