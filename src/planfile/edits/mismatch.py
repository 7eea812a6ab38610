"""Saying why a block does not apply, and what would."""

from __future__ import annotations

from planfile.edits.matching import Mismatch, Target, lines_of
from planfile.formats.rules import Rule, Violation
from planfile.text import excerpt

_MOST_LINES = 12


def explain(mismatch: Mismatch, path: str, target: Target, *, search: bool = True) -> Violation:
    """With `search`, look for the nearest text, which takes a pass over the file."""
    index, name = mismatch.block.at.line - 1, f"`{excerpt(path)}`"
    if mismatch.why != "overlap" and target.shows(mismatch.block):
        rule = Rule.FILE_EXISTS if mismatch.why == "exists" else Rule.SEARCH_NOT_FOUND
        hint = (
            "If this block was applied, remove it. Otherwise copy the lines to replace into SEARCH."
        )
        return Violation(
            rule, index, f"this block does not apply, and {name} has its REPLACE already", hint
        )
    match mismatch.why:
        case "no-file":
            hint = "Mend the path, or leave SEARCH empty to create the file."
            return Violation(
                Rule.SEARCH_NOT_FOUND, index, f"there is no file {name} to search in", hint
            )
        case "exists":
            hint = "Copy the lines to replace into SEARCH."
            return Violation(
                Rule.FILE_EXISTS, index, f"an empty SEARCH creates a file, but {name} exists", hint
            )
        case "ambiguous":
            message = f"SEARCH matches {name} more than once, at lines {', '.join(map(str, mismatch.lines))}"
            hint = "Add neighbouring lines to both SEARCH and REPLACE until it matches once."
            return Violation(Rule.SEARCH_AMBIGUOUS, index, message, hint)
        case "overlap":
            message = f"this block and another both cover line {mismatch.lines[0]} of {name}"
            return Violation(Rule.BLOCKS_OVERLAP, index, message, "Join the two into one block.")
    hint = "Copy whole lines from the file as it is before any block, with their indentation."
    if nearest := search and target.nearest(mismatch.block):
        start, lines = nearest
        spacing = [line.split() for line in lines] == [
            line.split() for line in lines_of(mismatch.block.search)
        ]
        lead = "Only the spacing differs from" if spacing else "The nearest text is at"
        hint = f"{lead} line {start + 1}. Copy it exactly:\n" + "\n".join(
            excerpt(line, 200) for line in lines[:_MOST_LINES]
        )
    return Violation(Rule.SEARCH_NOT_FOUND, index, f"SEARCH matches nowhere in {name}", hint)
