"""Cuts a series of words into known phrases."""

from itertools import takewhile

from planfile.task.replies import approvals, asides, doubts
from planfile.task.replies.terms import Table

LONGEST_ENTRY = 8  # In words.

# Of two rules that match the same words, the earlier one names the kind.
RULES = doubts.RULES + approvals.RULES + asides.RULES
ENTRIES = frozenset[str]().union(*{table for rule in RULES for table in rule[1:]})
VOCABULARY = frozenset(" ".join(ENTRIES).split())

Phrase = tuple[str, list[str]]  # Its kind and its words.
_Spans = list[dict[str, int]]  # For each position, the texts that start there, with their ends.


def read_phrases(words: list[str]) -> tuple[int, list[Phrase]]:
    """How many of the opening words are a series of known phrases, and those phrases.

    Of two ways to cut the same words, the one with the longer last phrase is taken.
    """
    spans = _spans(list(takewhile(VOCABULARY.__contains__, words)))
    last_phrase = {0: (0, "")}  # By its end, its start and its kind.
    for start in range(len(spans) - 1):
        if start not in last_phrase:
            continue
        for rule in RULES:
            if rule[1].isdisjoint(spans[start]):
                continue
            for end in _ends(spans, start, rule[1:]):
                last_phrase.setdefault(end, (start, rule[0]))
    length = end = max(last_phrase)
    phrases = []
    while end:
        start, kind = last_phrase[end]
        phrases.append((kind, words[start:end]))
        end = start
    return length, phrases[::-1]


def contains(words: list[str], table: Table) -> bool:
    """Whether an entry of the table occurs anywhere in the words."""
    return any(not table.isdisjoint(texts) for texts in _spans(words))


def _spans(words: list[str]) -> _Spans:
    spans = []
    for start in range(len(words) + 1):
        last = min(start + LONGEST_ENTRY, len(words))
        spans.append({" ".join(words[start:end]): end for end in range(start, last + 1)})
    return spans


def _ends(spans: _Spans, start: int, tables: tuple[Table, ...]) -> set[int]:
    """Where a phrase can end that begins at `start` and takes one entry from each table."""
    ends = {start}
    for table in tables:
        ends = {spans[at][text] for at in ends for text in table.intersection(spans[at])}
        if not ends:
            break
    return ends
