"""Writing changes as bullets that read back the same."""

from collections import Counter
from collections.abc import Sequence

from planfile.formats.lexer import BULLET
from planfile.formats.markup import as_code
from planfile.formats.model import Change, Plan
from planfile.formats.native.change_list import ChangeBullet, change_of
from planfile.formats.native.changes import Listing, moved_to, split_change
from planfile.formats.native.entries import is_none


def group_by_bullet(plan: Plan) -> list[list[Change]]:
    """The changes of each bullet: one, the two of a move, or several that share a checkbox."""
    groups: list[list[Change]] = []
    for change in plan.changes:
        if groups and _is_move([*groups[-1], change]):
            groups[-1].append(change)
        else:
            groups.append([change])

    # The plan's progress counts a shared checkbox once.
    entries = [*plan.risks, *plan.validators, *plan.manual_checks, *plan.findings]
    surplus = Counter(entry.ticked for entry in [*entries, *(group[0] for group in groups)])
    surplus.update(plan.question_ticks)
    surplus[True] -= plan.progress.done
    surplus[False] -= plan.progress.total - plan.progress.done
    joined: list[list[Change]] = []
    for group in groups:
        ticked = group[0].ticked
        has_surplus = plan.progress.total and ticked is not None and surplus[ticked] > 0
        if joined and has_surplus and _can_share(joined[-1][0], group[0]):
            joined[-1] += group
            surplus[ticked] -= 1
        else:
            joined.append(group)
    return joined


def _is_move(changes: Sequence[Change]) -> bool:
    return len(changes) == 2 and changes[0].moved_to == changes[1].path


def _can_share(first: Change, second: Change) -> bool:
    same = ("summary", "phase", "ticked")
    if first.moved_to or second.moved_to:
        return False
    # An empty SEARCH says `create` for its own file, whatever the bullet says of the others.
    creates = any(not block.search for block in first.blocks + second.blocks)
    agree = first.action == second.action or creates
    return agree and all(getattr(first, name) == getattr(second, name) for name in same)


def change_text(changes: Sequence[Change]) -> str:
    """The bullet for one group. It has a tag for the action if its other words do not say it."""
    first = changes[0]
    summary = f": {first.summary}" if first.summary else ""
    plain = [path_text(change.path) for change in changes]
    in_code = [as_code(change.path) for change in changes]
    if _is_move(changes):
        texts = [" -> ".join(paths) + summary for paths in (plain, in_code)]
    else:
        tags = ("", f" [{first.action}]")
        texts = [", ".join(paths) + tag + summary for tag in tags for paths in (plain, in_code)]
    return next((text for text in texts if _reads_as(text, changes)), texts[-1])


def path_text(path: str) -> str:
    """A path, in backticks if it would be misread without them."""
    is_markup = path[0] in "#<" or "`" in path or BULLET.match(path) or is_none(path)
    if is_markup or split_change(f"{path}: x") != Listing([path], "x"):
        return as_code(path)
    return path


def _reads_as(text: str, changes: Sequence[Change]) -> bool:
    listing = split_change(text)
    if listing.paths != [change.path for change in changes] or moved_to(listing):
        return False
    for position, change in enumerate(changes):
        read = change_of(ChangeBullet(listing), position, change.blocks, None)
        if (read.summary, read.action) != (change.summary, change.action):
            return False
    return True
