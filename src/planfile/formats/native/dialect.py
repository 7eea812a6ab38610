"""Telling planfile's own format, however broken, from another tool's."""

from __future__ import annotations

from collections.abc import Collection

from planfile.formats.header import CHOICES
from planfile.formats.native.parser import read_document
from planfile.formats.native.sections import CHANGES, CONTENT, VALIDATORS


def is_native(text: str, added: Collection[str] = ()) -> bool:
    """Any one mark that other tools do not leave is enough, so that a broken plan is still checked."""
    document = read_document(text, added=added)
    header = document.header
    mode = header.get("mode")
    titled = header.slug is not None and " " not in header.slug
    known = {
        section.name: section
        for section in document.sections
        if section.exact and section.name in CONTENT
    }
    only_known = "goal" in known and len(known) == len(document.sections)
    return (
        (
            mode is not None
            and mode.value.lower() in CHOICES["mode"]
            and (titled or bool(header.get("generated")))
        )
        or (
            titled
            and any(
                entry.key == "generated" and not header.in_front(entry.index)
                for entry in header.entries
            )
        )
        or (CHANGES in known and CHANGES in known[CHANGES].parts[0].title.lower())
        or VALIDATORS in known
        or (titled and only_known and bool(document.plan.scope.in_ or document.plan.scope.out))
    )
