"""A frozen dataclass for the hook's path, where importing `dataclasses` would take too long."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Self

    from typing_extensions import dataclass_transform
else:

    def dataclass_transform(**_):
        return lambda cls: cls


@dataclass_transform(kw_only_default=True, frozen_default=True)
class Record:
    """Declare the fields as for a dataclass, and pass them by keyword. mypy checks the calls."""

    def __init__(self, **fields: object) -> None:
        vars(self).update(fields)

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"a {type(self).__name__} is frozen")

    def _replace(self, **changes: object) -> Self:
        return type(self)(**vars(self) | changes)
