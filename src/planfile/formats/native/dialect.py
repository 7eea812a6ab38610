"""Telling planfile's own format, however broken, from another tool's."""

from collections.abc import Collection

from planfile.formats.header import Header
from planfile.formats.native.document import Document
from planfile.formats.native.scope import read_scope
from planfile.formats.native.sections import CHANGES, VALIDATORS

# The key that marks a plan from a host's own plan mode, which is free-form whatever it looks like.
PLANNED_IN = "planned_in"
COPY_OF = "copy_of"  # The host's own file of that plan, if it is in the repository.


def is_native(text: str, added: Collection[str] = ()) -> bool:
    """Any one sign that other tools do not leave is enough, so a broken plan is still checked."""
    header = Header(text)
    if header.get(PLANNED_IN):
        return False
    if has_native_header(header):
        return True
    lower = text.lower()
    could_be = _has_slug(header) or "validators" in lower or CHANGES in lower
    return could_be and has_native_sections(Document(text, added))


def has_native_header(header: Header) -> bool:
    """Whether it has two of a slug, a mode and a time. Beside the slug, only a bare time counts."""
    has_mode = "mode" in header.values()
    if _has_slug(header):
        return has_mode or any(entry.key == "generated" for entry in header.bare_entries())
    return has_mode and header.get("generated") is not None


def has_native_sections(document: Document) -> bool:
    """Whether its headings are those that planfile uses, or it has a slug, a goal and a scope."""
    standard = {section.name: section for section in document.sections if section.is_standard}
    has_other_title = document.header.title_index is not None and not _has_slug(document.header)
    is_mostly_standard = 2 * len(standard) > len(document.sections) and not has_other_title
    if VALIDATORS in standard and (CHANGES in standard or is_mostly_standard):
        return True
    if CHANGES in standard and CHANGES in standard[CHANGES].title.lower():
        return True
    if not _has_slug(document.header) or len(standard) != len(document.sections):
        return False
    scope = read_scope(document)
    return "goal" in standard and bool(scope.in_ or scope.out)


def _has_slug(header: Header) -> bool:
    return header.slug is not None and " " not in header.slug
