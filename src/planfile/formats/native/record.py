"""The record that `done` leaves in a plan's header: the author's own account of the task."""

from datetime import datetime
from typing import Literal, get_args

from planfile.base.model import Model
from planfile.formats.header import RECORD_KEYS, Entry, Header, format_time, parse_time

Amended = Literal["no", "yes", "unapproved"]
LastVerify = Literal["passed", "compared", "partly", "differs", "validator-failed", "none"]
_CHOICES = {"amended": get_args(Amended), "last_verify": get_args(LastVerify)}


class TaskRecord(Model):
    """What `done` wrote into a plan's header. Anybody can edit it, so it is no proof.

    `approved_at` is the first approval. `amended` is `unapproved` if the last edit was never
    approved. `last_verify` is `compared` if the work matched but the validators were not run, and
    `partly` if it passed for the first phases only. None stands for a key that is not there.
    """

    approved_at: datetime | None = None
    amended: Amended | None = None
    last_verify: LastVerify | None = None


def read_record(header: Header) -> TaskRecord | None:
    values = {entry.key: _value(entry) for entry in header.entries if is_record_entry(entry)}
    return TaskRecord.model_validate(values) if values else None


def record_keys(header: Header, record: TaskRecord | None) -> dict[str, str | None]:
    """The keys that set this record, or remove it. One that holds an author's own text is left."""
    keys: dict[str, str | None] = {}
    for key in RECORD_KEYS:
        entry = header.get(key)
        if entry is None or is_record_entry(entry):
            value = getattr(record, key, None)
            keys[key] = format_time(value) if isinstance(value, datetime) else value
    return keys


def is_record_entry(entry: Entry) -> bool:
    return _value(entry) is not None


def _value(entry: Entry) -> str | datetime | None:
    if entry.key == "approved_at":
        return parse_time(entry.value)
    return entry.value if entry.value in _CHOICES.get(entry.key, ()) else None
