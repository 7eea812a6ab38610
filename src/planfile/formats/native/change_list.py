"""From the bullets, subheadings and blocks of `changes-by-file` to its changes and phases."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

from planfile.base.text import excerpt
from planfile.formats.actions import action_of_summary
from planfile.formats.lexer import CHECKBOX
from planfile.formats.markup import could_be_path, is_clearly_file
from planfile.formats.model import Action, Block, Change
from planfile.formats.native.blocks import leaked_markers, read_block
from planfile.formats.native.captions import ListedFiles, unlisted_path
from planfile.formats.native.changes import Listing, moved_to, split_change
from planfile.formats.native.document import Document
from planfile.formats.native.outline import Item
from planfile.formats.native.sections import CHANGES, says_phase
from planfile.formats.rules import Rule


def read_changes(
    document: Document, bullets: list[Item]
) -> tuple[tuple[Change, ...], tuple[str, ...]]:
    """The changes, and the titles of the phases."""
    listings = list(_listings(document, bullets))
    listed = {path for _, listing in listings for path in listing.paths}
    titles = _phase_titles(document, ListedFiles(listed))
    starts = list(titles)

    def phase_at(index: int) -> int:
        return max(bisect_right(starts, index), 1)  # The first one has all that is above it too.

    phases_of = defaultdict(list)
    for bullet, listing in listings:
        for path in listing.paths:
            phases_of[path].append(phase_at(bullet.index))

    # A block goes to its file's bullet in its own phase, else the last before that, else the first.
    blocks = defaultdict(list)
    for path, block in _placed_blocks(document, listed):
        phases = phases_of[path]
        reached = bisect_right(phases, phase_at(block.at.line - 1))
        blocks[path, phases[max(reached - 1, 0)]].append(block)

    changes = []
    for bullet, listing in listings:
        phase = phase_at(bullet.index)
        for position, path in enumerate(listing.paths):
            own_blocks = blocks.pop((path, phase), [])
            change = Change(
                path=path,
                summary="; ".join(filter(None, [listing.summary, *bullet.nested])),
                blocks=tuple(own_blocks),
                action=action_of(listing, position, own_blocks, bullet.nested),
                moved_to=listing.paths[1] if listing.is_move and position == 0 else None,
                moved_from=listing.paths[0] if listing.is_move and position == 1 else None,
                phase=phase if titles else None,
                ticked=bullet.ticked,
                at=bullet.at,
            )
            changes.append(change)
    return tuple(changes), tuple(titles.values())


def action_of(
    listing: Listing, position: int, blocks: Sequence[Block], nested: Sequence[str] = ()
) -> Action:
    """What happens to the path at this position in a bullet."""
    if listing.is_move:
        return "create" if position else "delete"
    if listing.action:
        return listing.action
    if any(not block.search for block in blocks):
        return "create"
    return action_of_summary(listing.summary, has_details=bool(blocks or nested)) or "modify"


def _listings(document: Document, bullets: list[Item]) -> Iterator[tuple[Item, Listing]]:
    """`a.py: rename to b.py` is a move, unless `b.py` has a bullet of its own."""
    listings = [split_change(bullet.text) for bullet in bullets]
    listed = {path for listing in listings for path in listing.paths}
    for bullet, listing in zip(bullets, listings, strict=True):
        if bullet.nested:
            _report_nested_files(document, bullet, listing.paths)
        elif not listing.paths and not re.match(r"<.+>", bullet.text):  # That has its own rule.
            message = "this bullet does not start with a path"
            hint = "Write `- path: what changes`, with backticks around a path that has spaces."
            document.report(Rule.MALFORMED_CHANGE, bullet, message, hint)
        elif (new := moved_to(listing)) and new not in listed:
            listed.add(new)
            listing = Listing([listing.paths[0], new], listing.summary, is_move=True)
        yield bullet, listing


def _report_nested_files(document: Document, bullet: Item, paths: list[str]) -> None:
    """What is nested under a bullet joins its summary, so a file there would go unseen."""
    nested = [path for text in bullet.nested for path in split_change(text).paths]
    files = [path for path in nested if is_clearly_file(path)]
    hint = "Give each file a bullet of its own, not indented and with its whole path."
    if not paths or (paths[0].endswith("/") and any(map(could_be_path, nested))):
        message = "files cannot be grouped under this bullet"
        document.report(Rule.MALFORMED_CHANGE, bullet, message, hint)
    elif files:
        message = f"`{excerpt(files[0])}`, under this bullet, is not read as a change"
        document.report(Rule.STRAY_TEXT, bullet, message, hint)


def _placed_blocks(document: Document, listed: Collection[str]) -> Iterator[tuple[str, Block]]:
    section_lines = document.lines_of(CHANGES)
    unlisted = set()  # Each is reported once.
    for span, path, caption in document.placements:
        if span.start not in section_lines:
            message = f"this block is outside `{CHANGES}`"
            hint = "Move it there, or it is never applied."
            document.report(Rule.HOMELESS_BLOCK, span.start, message, hint)
        elif path is None:
            message = "it is unclear which file this block is for"
            hint = "Put the file's path alone on the line before it."
            document.report(Rule.HOMELESS_BLOCK, span.start, message, hint)
        elif path not in listed and path not in unlisted:
            unlisted.add(path)
            message = f"`{excerpt(path)}` has a block but no bullet"
            hint = f"Add `- {excerpt(path)}: what changes` to the list."
            index = caption[-1] if caption else span.start
            document.report(Rule.UNLISTED_FILE, index, message, hint)
        elif not span.fault():
            document.faults += leaked_markers(span, document.lines)
            if path in listed:
                yield path, read_block(span, document.lines)


def _phase_titles(document: Document, listed: ListedFiles) -> dict[int, str]:
    """By line. A heading with no bullets is a phase only among others, and if it says so."""
    titles = {}
    filled = set()
    for section in document.named(CHANGES):
        top, *headings = section.headings
        current = None
        for heading in headings:
            if heading.level == top.level + 1 and not _is_file(heading.title, listed):
                current = heading.index
                box = CHECKBOX.match(heading.title)
                titles[current] = heading.title[box.end() if box else 0 :]
            if heading.bullets and current is not None:
                filled.add(current)
    if not filled:
        return {}
    return {index: title for index, title in titles.items() if index in filled or says_phase(title)}


def _is_file(title: str, listed: ListedFiles) -> bool:
    line = f"### {title}"
    path = listed.titled_by(line)
    if path:
        # `Create a.py` is a step.
        first_word = title.split()[0].rstrip(":").lower()
        return first_word not in ("create", "add", "edit", "update", "modify", "change")
    return is_clearly_file(unlisted_path(line) or "")
