"""Weigh each name in running text by the words around it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from planfile.formats.foreign import wording
from planfile.formats.foreign.evidence import WINDOW, Evidence, is_marked, remark_in
from planfile.formats.foreign.names import Name

_NEAR = 60  # Characters enough for the few words that govern a name.
_SENTENCE_END = re.compile(r"(?<!e\.g)(?<!i\.e)(?<!\d)[.!?;]\s|。")
_FRESH_START = re.compile(rf"{_SENTENCE_END.pattern}|\|")
_OPENING = re.compile(r"^(?:\W|\d|P\)|[A-Z]{1,3}-?\d+\b|(?i:step|task|stage|phase) \w[\d.]*:?)*+")
_INTRODUCES = re.compile(
    r"(?i)(?:[^:]{0,40}: ?)?(?:(?:_ )?in |inside |tests? (?:in )?)?\(?|(?:\S+ ){1,3}\("
)
_PREDICATE = re.compile(r"\** (?:is|are|was|has|have|does|can|currently|[a-z]+s) ")


def weigh(text: str, names: Sequence[Name], *, links_changes: bool) -> Iterator[Evidence]:
    """One verdict for each name. Names joined by commas or "and" share theirs."""
    sentence = ""
    evidence = Evidence.CITED
    for index, name in enumerate(names):
        *earlier, lead = _FRESH_START.split(name.lead[-WINDOW:].replace("*", ""))
        sentence = (
            _OPENING.sub("", lead) if earlier or not index else f"{sentence}_{lead}"[-WINDOW:]
        )
        rest = _SENTENCE_END.split(text[name.end : name.end + WINDOW])[0]
        after = remark_in(rest)
        if not index or earlier or not joins(name):
            # "`a.py`: the cache" is an entry, while "`a.py` holds the cache" describes what there is.
            opens = not index and not any(earlier) and not _PREDICATE.match(rest)
            evidence = _weigh(sentence, after, opens=opens, linked=name.linked and links_changes)
        yield Evidence.CITED if wording.LEFT_ALONE.search(after) else evidence


def joins(name: Name) -> bool:
    """Whether a name goes on with a list that the previous one is part of."""
    return len(name.lead) <= WINDOW and bool(wording.JOINS.fullmatch(name.lead))


def refers(before: str) -> bool:
    """Whether the words just before a name make it a model or a source, as "see" and "like" do."""
    if wording.SOURCE.search(before, len(before) - _NEAR):
        return not wording.REMOVAL.search(before)
    return bool(wording.REFERENCE.search(before, len(before) - _NEAR))


def _weigh(before: str, after: str, *, opens: bool, linked: bool) -> Evidence:
    if wording.NO_WORK.search(before):
        return Evidence.CITED
    if wording.ORDER.search(before, len(before) - _NEAR):
        return Evidence.ORDERED
    if refers(before):
        return Evidence.CITED
    if wording.ORDER_WITH_PLACE.match(before) or (after.startswith("(") and is_marked(after[:20])):
        return Evidence.ORDERED
    is_subject = bool(_INTRODUCES.fullmatch(before))
    if is_subject and wording.WORK_FOLLOWS.match(after):
        return Evidence.ORDERED
    if wording.WORK.search(before) or wording.WORK_FOLLOWS.search(after):
        return Evidence.IMPLIED
    return Evidence.IMPLIED if opens and (is_subject or linked) else Evidence.CITED
