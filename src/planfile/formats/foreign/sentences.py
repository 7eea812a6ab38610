"""Rate each name in running text by the words around it."""

import re
from collections.abc import Iterator
from itertools import islice

from planfile.formats.foreign import phrases
from planfile.formats.foreign.languages import said_of
from planfile.formats.foreign.mentions import Hedge, Mention, Strength
from planfile.formats.foreign.names import Name, lists_of
from planfile.formats.foreign.phrases import WINDOW
from planfile.formats.foreign.vocabulary import EDIT

_SENTENCE_END = re.compile(r"(?<!e\.g)(?<!i\.e)(?<!\d)[.!?;]\s|。")
_SENTENCE_OR_CELL_END = re.compile(rf"{_SENTENCE_END.pattern}|\|")
# "2. ", "(P) ", "T001 [P] [US1] ", "FR-3: ", "Step 2: ", "Task: "
_NUMBERING = re.compile(
    r"^(?:\[[\w ,/+-]{1,20}\]|\W|\d|P\)|[A-Z]{1,3}-?\d+[a-z]?\b"
    r"|(?i:step|(?:sub-?)?task|stage|phase)(?: \w[\d.]*\b:?|:))*+"
)
# All that may stand before the subject of a sentence.
_introduces_subject = phrases.rule(
    r"(?:[^:]{0,40}: ?)?(?:(?:_ )?in |inside |tests? (?:in )?)?\(?",  # "Cache: `get()` in `a.py`"
    r"(?:\S+ ){1,3}\(",  # "The cache (`a.py`)"
).fullmatch
# "`a.py` holds the cache" describes what there is, while "`a.py`: the cache" is a step.
_DESCRIPTION = re.compile(r"\** (?:are|have|can|currently|[a-z]+s) ")
_names_place = phrases.rule(r"\b(?:in|into|inside)(?: the)? $", r": $").search
# The signs of a sentence that describes: "The cache is built in `a.py`".
_STATEMENT = phrases.rule(
    r"^(?:the|this|these|that|it|there|if|when|since|because)\b",
    r"\b(?:is|are|was|were|has|have|lives?|exists?|existing|already|[a-z]{2,}ed) (?:\w+ )?in\b",
)
_checks_and_edits = phrases.rule(rf"\w+ and {EDIT} (?:the )?$").match  # "Verify and fix `a.py`"


def rate_names(
    text: str, names: list[Name], links_changes: bool, in_step: bool
) -> Iterator[Strength]:
    """The strength of each name. Names joined by commas or "and" share theirs.

    In a step or a task, the text is about work whatever its verbs.
    """
    sentence = ""  # From its start up to the name.
    strength = Strength.CITED
    for index, name in enumerate(names):
        *earlier, before = _SENTENCE_OR_CELL_END.split(name.before[-WINDOW:].replace("*", ""))
        starts_sentence = index == 0 or bool(earlier)
        if starts_sentence:
            sentence = _NUMBERING.sub("", before)
        else:
            sentence = f"{sentence}_{before}"[-WINDOW:]
        rest = _SENTENCE_END.split(text[name.end : name.end + WINDOW])[0]
        after = phrases.clean_remark(rest)
        if starts_sentence or not name.continues_list:
            opens_step = index == 0 and not any(earlier) and not _DESCRIPTION.match(rest)
            strength = _rate(sentence, after, opens_step, name.linked and links_changes)
            if strength is Strength.CITED and in_step and _is_place_of_work(sentence, after, name):
                strength = Strength.IMPLIED
        yield Strength.CITED if phrases.says_unchanged(after) else strength


def qualify(
    mentions: list[Mention], text: str, names: list[Name], default: Hedge, is_background: bool
) -> Iterator[Mention]:
    """The mentions of these names, with their hedges and with what another language says."""
    rest = iter(mentions)
    for listed in lists_of(names):
        before = _SENTENCE_END.split(listed[0].before[-WINDOW:])[-1]
        after = _SENTENCE_END.split(text[listed[-1].end : listed[-1].end + WINDOW])[0]
        said = said_of(before, after)
        hedge = default
        if phrases.says_optional(before) or phrases.says_optional(after):
            hedge = "optional"
        elif said == "not" or phrases.says_spared(f"{before[-60:]} {after[:60]}"):
            hedge = "spared"
        for mention in islice(rest, len(listed)):
            if said in ("not", "like"):
                mention = mention._replace(strength=Strength.CITED)
            elif said and not is_background:
                strength = max(mention.strength, Strength.INSTRUCTED)
                mention = mention._replace(
                    strength=strength, action=mention.action or said, hedge=""
                )
            yield mention._replace(hedge=hedge or mention.hedge)


def _is_place_of_work(before: str, after: str, name: Name) -> bool:
    """As in "Clone the actions in `a.py`", or in a table's cell that starts with the name."""
    if phrases.denies_work(before) or phrases.is_reference(before):
        return False
    if not before.strip():
        return name.before.rstrip().endswith("|")
    return bool(_names_place(before[-20:])) and not _STATEMENT.search(before)


def _rate(before: str, after: str, opens_step: bool, linked_as_change: bool) -> Strength:
    if phrases.denies_work(before) and not _checks_and_edits(before):
        return Strength.CITED
    if phrases.is_instruction(before):
        return Strength.INSTRUCTED
    if phrases.is_reference(before):
        return Strength.CITED
    is_tagged = after.startswith("(") and phrases.has_tag(after[:20])
    if is_tagged or phrases.says_where_to_edit(before):
        return Strength.INSTRUCTED
    is_subject = _introduces_subject(before)
    if is_subject and phrases.work_follows_at_once(after):
        return Strength.INSTRUCTED
    if phrases.describes_work(before) or phrases.work_follows(after):
        return Strength.IMPLIED
    if opens_step and (is_subject or linked_as_change):
        return Strength.IMPLIED
    return Strength.CITED
