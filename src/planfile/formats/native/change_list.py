"""From the bullets and blocks of `changes-by-file` to its changes."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from planfile.formats.actions import action_of_summary
from planfile.formats.model import Action, Block, Change, Position
from planfile.formats.native.changes import Listing, moved_to
from planfile.formats.native.phases import Phases


class ChangeBullet(NamedTuple):
    listing: Listing
    nested: Sequence[str] = ()
    ticked: bool | None = None
    at: Position = Position()


def with_moves(bullets: list[ChangeBullet]) -> Iterator[ChangeBullet]:
    """Read `a.py: rename to b.py` as a move, unless `b.py` has a bullet of its own."""
    listed = {path for bullet in bullets for path in bullet.listing.paths}
    for bullet in bullets:
        new = moved_to(bullet.listing)
        if new and new not in listed and not bullet.nested:
            listed.add(new)
            move = Listing([bullet.listing.paths[0], new], bullet.listing.summary, is_move=True)
            bullet = bullet._replace(listing=move)
        yield bullet


def list_changes(
    bullets: list[ChangeBullet], blocks: dict[str, list[Block]], phases: Phases
) -> Iterator[Change]:
    """`blocks` has the blocks of each listed file."""
    bullets_by_path: dict[str, dict[int | None, int]] = {}  # The first one's number in each phase.
    for number, bullet in enumerate(bullets):
        for path in bullet.listing.paths:
            bullets_by_path.setdefault(path, {}).setdefault(phases.at(bullet.at.line - 1), number)
    shares: dict[tuple[int, str], list[Block]] = {}
    for path, numbers in bullets_by_path.items():
        for block in blocks[path]:
            number = _bullet_for(phases.at(block.at.line - 1), numbers)
            shares.setdefault((number, path), []).append(block)

    for number, bullet in enumerate(bullets):
        for position, path in enumerate(bullet.listing.paths):
            own_blocks = shares.pop((number, path), [])
            yield change_of(bullet, position, own_blocks, phases.at(bullet.at.line - 1))


def _bullet_for(phase: int | None, numbers: dict[int | None, int]) -> int:
    """The file's bullet in a block's phase, else its last one before that, else its first."""
    if phase in numbers:
        return numbers[phase]
    earlier = [number for other, number in numbers.items() if (other or 0) < (phase or 0)]
    return max(earlier, default=min(numbers.values()))


def change_of(
    bullet: ChangeBullet, position: int, blocks: Sequence[Block], phase: int | None
) -> Change:
    """The change to the path at this position in a bullet."""
    listing = bullet.listing
    moves_out = listing.is_move and position == 0
    moves_in = listing.is_move and position == 1
    return Change(
        path=listing.paths[position],
        summary="; ".join(filter(None, [listing.summary, *bullet.nested])),
        blocks=tuple(blocks),
        action=_action(bullet, position, blocks),
        moved_to=listing.paths[1] if moves_out else None,
        moved_from=listing.paths[0] if moves_in else None,
        phase=phase,
        ticked=bullet.ticked,
        at=bullet.at,
    )


def _action(bullet: ChangeBullet, position: int, blocks: Sequence[Block]) -> Action:
    listing = bullet.listing
    if listing.is_move:
        return "create" if position else "delete"
    if listing.action:
        return listing.action
    if any(not block.search for block in blocks):
        return "create"
    has_details = bool(blocks or bullet.nested)
    return action_of_summary(listing.summary, has_details=has_details) or "modify"
