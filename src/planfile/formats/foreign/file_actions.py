"""Whether the words around a name plainly say that its file is created, modified or deleted."""

import re

from planfile.formats.actions import action_of_summary, action_of_tag
from planfile.formats.foreign import phrases
from planfile.formats.foreign.names import Name, lists_of
from planfile.formats.foreign.phrases import WINDOW, clean_remark, rule
from planfile.formats.markup import has_line_numbers
from planfile.formats.model import Action

_START = r"(?:^|[.,:;|] |\b(?:then|and) )[\W\d]*"
_THE_FILE = r"(?: (?:the|old|obsolete|unused|files?))*\W*$"
_deletes = rule(rf"{_START}(?:delete|remove)d?{_THE_FILE}").search  # "Delete the old `a.py`"
_moves = rule(rf"{_START}(?:move|rename)d?{_THE_FILE}").search  # "Rename `a.py` to `b.py`"
_leads_to_new_name = rule(r"\s*(?:to|->|→)\s*").fullmatch
# What may follow a file that goes. In "remove `a.py` from the list", it stays.
_ends_the_clause = rule(
    r"[* ]*+(?:$|[.;,(|—–]|-\s|(?:files? )?(?:and|since|because|entirely)\b|files?(?:$|[.;,]))"
).match
_either_action = rule(r"\b(?:create|add) ?(?:/|or ) ?\w+\W*$").search  # "Create or update `a.py`"
_LINES_FOLLOW = re.compile(r"[ (,`]*(?:lines? |L)\d|[ `]*[(:]\d+[-–]\d")


def actions_of(text: str, names: list[Name], default: Action | None) -> list[Action | None]:
    """An action for each name. `default` is what the heading above says of its entries."""
    actions: list[Action | None] = []
    for names_in_list in lists_of(names):
        first, last = names_in_list[0], names_in_list[-1]
        before = first.before[-WINDOW:].replace("*", "")
        after = text[last.end : last.end + WINDOW]
        if _is_move(names_in_list, before):
            actions += ["delete", "create"]
            continue
        by_heading = None if actions else default
        shared = _by_verb(before, after)
        for name in names_in_list:
            remarked = _by_remark(text, name, opens_line=first is names[0])
            said = [each for each in (shared, by_heading, remarked) if each]
            if not shared and "modify" in said:  # "`a.py` (new)" under "Files to modify"
                said.sort(key=lambda each: each == "modify")
            action = said[0] if said else None
            own_text = text[max(name.end - len(name.path) - 12, 0) : name.end]
            in_part = has_line_numbers(own_text) or _LINES_FOLLOW.match(text[name.end :][:20])
            actions.append("modify" if in_part and action != "create" else action)
    return actions


def _is_move(names: list[Name], before: str) -> bool:
    if len(names) != 2 or not _moves(before) or phrases.denies_work(before):
        return False
    return bool(_leads_to_new_name(names[1].before)) and not names[1].path.endswith("/")


def _by_verb(before: str, after: str) -> Action | None:
    if phrases.denies_work(before):
        return None
    if _deletes(before):
        return "delete" if _ends_the_clause(after) else None
    if phrases.is_creation(before):
        return "create"
    if _either_action(before):
        return None
    if phrases.says_modify(before[-80:]):
        return "modify"
    return action_of_tag(before) if ":" in before or "|" in before else None


def _by_remark(text: str, name: Name, *, opens_line: bool) -> Action | None:
    """A tag in brackets counts anywhere, and a summary only after the subject of its line."""
    remark = clean_remark(text[name.end : name.end + WINDOW])
    is_subject = opens_line and not name.before.strip("*|,: ")
    if not is_subject and not remark.startswith(("(", "[")):
        return None
    return action_of_summary(remark) or ("modify" if phrases.remark_says_modify(remark) else None)
