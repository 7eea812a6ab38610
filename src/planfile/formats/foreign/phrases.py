"""What the words around a path say about it. Each rule is a test of a short piece of text."""

import re

from planfile.formats.foreign import vocabulary as words
from planfile.formats.foreign.vocabulary import EDIT, EDITED, FILLER, WORK

WINDOW = 240  # How many characters around a path are read. The limit keeps the time linear.
_NEAR = 60  # How many hold the few words that govern it.

_CLAUSE_START = rf"(?:^|[,:;(—–] ?|- |\b{words.CLAUSE_OPENER} )"
_READ_ONLY = r"\b(?:reference|read|verify|run)[ -]only\b(?! \w)"
NOT_CHANGED = rf"(?:{words.UNCHANGED}|{_READ_ONLY}|{words.GENERATED})"


def rule(*alternatives: str) -> re.Pattern[str]:
    """A pattern for any of the alternatives, in upper or lower case."""
    return re.compile("|".join(alternatives), re.IGNORECASE)


# The words before a path

# "Then add a new file `a.py`"
_INSTRUCTION = rule(rf"(?:{_CLAUSE_START}(?:{EDIT}|{EDITED})|^new)\b:?(?: {FILLER}:?){{0,3}} ?$")
# "Add a retry loop to `a.py`"
says_where_to_edit = rule(
    rf"(?:{EDIT}|{EDITED})(?: [^ ,]+){{1,6}} (?:in|to|into|at)(?: {FILLER})* ?$"
).match
describes_work = rule(
    rf"{_CLAUSE_START}(?:{EDIT}|{WORK}|{EDITED}|new)\b",  # "Wire the cache into `a.py`"
    r"\b(?:go(?:es)?|belongs?) in(?:to)? ?$",  # "The fix goes in `a.py`"
    words.WORK_IN_OTHER_LANGUAGES,
).search
_NO_WORK = rule(
    rf"^{words.NO_WORK}\b",  # "Run `a.py`"
    rf"\b{words.NEGATION} (?:be )?{EDIT}",  # "There is no need to edit `a.py`"
)
denies_work = _NO_WORK.search
opens_by_denying_work = _NO_WORK.match
# "Create a new file: `a.py`"
_CREATION = rule(r"(?:^|\W)(?:new|create)(?: (?:a|an|the|new|files?)\b){0,3}\W*$")
# "Write a test in `a.py`", "Add `a.py`", "Test: `a.py`", but not "Add a flag to `a.py`"
may_create = rule(
    rf"\b{words.MAKE}\b(?!.* (?:to|into|from|existing)(?: the)?\W*$)[^.;]*$",
    r"^\W*tests?\W*$|\btests?\b.* in\W*$",
    r"\b(?:extract|move|split)\b.* (?:to|into)\W*$",
).search
# "`a.py`: new migration"
remark_may_create = rule(r"^\W*(?:new|create)\b", words.TAG_CJK, words.MAKE_CJK).search
# "Update the cache in `a.py`", "Modified: `a.py`", "Remove the flag from `a.py`"
says_modify = rule(
    rf"{_CLAUSE_START}{words.MODIFY}\b(?:(?: [^ ,.]+){{1,6}} in)?(?: the| existing| file)*\W*$",
    rf"{_CLAUSE_START}(?:remove|delete|drop)d?(?: [^ ,.]+){{1,6}} (?:from|in)\W*$",
    r"\bexisting(?: file)?\W*$",
).search
# "`a.py`: update the cache", "`a.py` (modified)"
remark_says_modify = rule(rf"\W*{words.MODIFY}\b(?! ?(?:/|or ))").match
_REFERENCE = rule(
    rf"\b{words.EXAMPLE}\b[.:,]?(?: [^ ,;:]+){{0,4}} ?\(?$",  # "like the cache in `a.py`"
    rf"\b{words.USE}[.:,]?(?: {words.ARTICLE}){{0,2}} ?\(?$",  # "using the `a.py`"
    r"\bsame [^,;:]* as ?\(?$",  # "the same long and short flags as `a.py`"
    r"[\[(]sources?: ?$",  # "[Source: `a.md`]"
    rf"{words.EXAMPLE_CJK}[ :：]?$",  # "参照 `a.py`"
)
_FROM = rule(r"\bfrom(?: [^ ]+){0,2} ?\(?$")  # "Copy the loop from the old `a.py`"
_TAKING_OUT = rule(rf"\b{words.TAKE_OUT}d?\b")  # "Remove the flag from `a.py`"
# All that stands between two paths of one list: "`a.py` (rates), and `b.py`"
joins_list = rule(rf"(?:\([^()]*\)|[\s,;/+&*_、→]|->|{words.CONJUNCTION}|<br/?>)*+").fullmatch


def is_instruction(before: str) -> bool:
    return bool(_INSTRUCTION.search(before, len(before) - _NEAR))


def is_creation(before: str) -> bool:
    return bool(_CREATION.search(before[-30:]))


def is_reference(before: str) -> bool:
    """Whether the file is only an example or a source."""
    if _FROM.search(before, len(before) - _NEAR):
        return not _TAKING_OUT.search(before)
    return bool(_REFERENCE.search(before, len(before) - _NEAR))


# The words after a path, which are its remark

_BUT_EDIT = rf".*(?:[,;] |but )(?:only |just |but )?{EDIT}\b"
says_unchanged = rule(
    # "stays unchanged", but not "remove unchanged rows" or "no changes to it, only add an index"
    rf"^(?!{EDIT}\b|make\b)(?:\w+ ){{0,3}}{NOT_CHANGED}(?!{_BUT_EDIT})",
    rf"^\W+{NOT_CHANGED}",  # "[read-only] the parser"
    rf"\({NOT_CHANGED}\)",  # "the parser (no changes)"
    r"^(?:already|as.is)\b",  # "already handles it"
    r"^(?:no|none) ?(?:\||$)",  # "No", in a table's column of changes
).search
_WORK_FOLLOWS = rule(
    rf"^(?:to )?(?:{EDIT}|{WORK})\b",  # "`a.py`: add a flag"
    r"^(?:gains?|gets?|needs)\b",  # "`a.py` gains a flag"
    r"^(?:must|should|will) (?!not|stay|remain|continue|still|pass)",  # "`a.py` must retry"
    rf"\b(?:be|is|are|was|were) {EDITED}\b",  # "`a.py` is rewritten"
    words.WORK_IN_OTHER_LANGUAGES,
)
work_follows = _WORK_FOLLOWS.search
work_follows_at_once = _WORK_FOLLOWS.match
_TAG = f"(?:{words.TAG}|{EDITED})"
has_tag = rule(
    rf"\b(?-i:{_TAG.upper()})\b",  # "the parser, MODIFIED"
    rf"(?:^|[(\[|] ?){_TAG}(?: file)? ?(?:$|[)\]:|,(—–-])",  # "the parser (new file)"
    words.TAG_CJK,
).search
says_new = rule(r"\W*(?:new|created?)\b").match  # "(new) the parser"
# "adds a column", "Toll: +night_rate"
_says_what_changes = rule(r"^(?:adds|gains|replaces|removes)\b", r"(?:^|: )\+").search
# "template for the cache", "the cache (reused)"
_says_reference = rule(rf"^\W*{words.REFERENCE_REMARK}\b", r"\((?:reference|reused?)\)").search
_says_existing = rule(
    rf"^\W*{words.EXISTING_REMARK}\b",  # "existing cache"
    r"\((?:existing|exists)\)",  # "the cache (exists)"
    r"\b(?:to follow|as (?:a )?reference)\b",  # "the style to follow"
    words.EXISTING_CJK,
).search

_BOLD = re.compile(r"\*\*(?<!/..)(?!/)")  # Beside a slash, two stars are part of a glob.
_LEADING_PUNCTUATION = re.compile(r"[^\w`(\[+]*")


def clean_remark(text: str) -> str:
    """The start of a text, without emphasis and the dash or comment sign that introduces it."""
    words_only = " ".join(_BOLD.sub("", text[:WINDOW]).split())
    return _LEADING_PUNCTUATION.sub("", words_only, count=1).rstrip(" |")


def says_changed(remark: str) -> bool | None:
    """Whether the remark beside an entry says that it changes. None if it does not say."""
    if says_unchanged(remark):
        return False
    if has_tag(remark):
        return True
    if _says_reference(remark):
        return False
    if _says_what_changes(remark) or describes_work(remark):
        return True
    if _says_existing(remark):
        return False
    return None


def changes_are_tagged(remarks: list[str]) -> bool:
    """Whether a list of files tags those that change, so that the others are only orientation."""
    tags = sum(1 for remark in remarks if has_tag(remark))
    if tags == 1:  # Among many remarks, one tag is only emphasis.
        return sum(1 for remark in remarks if remark) <= 6
    return tags > 1


# Whole lines

# "`a.py` (if needed)", "Optionally, update `a.py`", but not "add an optional flag"
says_optional = rule(
    rf"\b{words.IF_NEEDED}\b", r"(?:^|[(\[:—–-] ?)\W*optional(?:ly\b|\W*(?:$|[)\]:,;—–]))"
).search
# "Do not touch `a.py`", "`a.py` stays unchanged"
says_spared = rule(
    words.UNCHANGED, rf"\b{words.NEGATION} (?:be )?(?:{EDIT}|{EDITED})", rf"\b{words.EXCLUDED}\b"
).search
# "Update the cache", with its capital
starts_instruction = rule(rf"(?-i:(?=[A-Z])){EDIT} ").match
# "Read these first:"
introduces_reading = rule(rf"\b{words.READ}\b.*:\W*$").search
# "In scope: the six files above"
takes_in_files_above = rule(r"in.scope\b[^.`]{0,40}\bfiles (?:\w+ )?above\b").match
# "Files to create:"
introduces_new_files = rule(
    r"(?:new(?: \w+)? files?|(?:new )?files? (?:to (?:be )?)?(?:created?|add(?:ed)?)"
    r"|(?:created|added) files?|new|created?)\W*"
).fullmatch
# "Files to modify:"
introduces_modified_files = rule(
    r"(?:(?:modified|updated|edited|existing) files?|modif(?:y|ied)"
    r"|(?:existing )?files? to (?:be )?(?:modif(?:y|ied)|updated?|edit(?:ed)?))\W*"
).fullmatch
# "Files to delete:"
introduces_deleted_files = rule(
    r"(?:(?:deleted|removed) files?|files? (?:to (?:be )?)?(?:delete|remove)d?)\W*"
).fullmatch
