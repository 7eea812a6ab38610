"""Whether a message asks to go on with a plan. On the hook's path.

Any word that is not in these lists may be the subject of other work, as in `finish the login page`.
"""

import re
from typing import Literal

_VERBS = "continue resume finish proceed complete go carry keep pick"
_VERBS_WITH_AN_OBJECT = "do start implement tackle run"
_OBJECTS = "plan task phase phases step steps stage part rest remaining left yesterday yesterday's"
_FILLERS = """
    please ok okay yes now then and can could you we let's lets on up off going ahead with from to
    of where what what's whats is was were the a our my that this it all next last first second
    third final other two three four five unfinished approved work working implementing today
"""
_KNOWN = frozenset(f"{_VERBS} {_VERBS_WITH_AN_OBJECT} {_OBJECTS} {_FILLERS}".split())
_LONGEST = 200


def _words(text: str) -> list[str]:
    return re.findall(r"[\w']+", text.lower().replace("’", "'"))


def wish_to_go_on(text: str) -> Literal["the plan", "anything", ""]:
    """What the message asks to go on with, if it asks that."""
    words = set(_words(text)) if len(text) < _LONGEST else set()
    if not all(word in _KNOWN or word.isdigit() for word in words):
        return ""
    has_verb = not words.isdisjoint(_VERBS.split())
    if not words.isdisjoint(_OBJECTS.split()):
        return "the plan" if has_verb or not words.isdisjoint(_VERBS_WITH_AN_OBJECT.split()) else ""
    return "anything" if has_verb else ""


def may_name_a_plan(text: str) -> bool:
    """Whether it has a word beside which a plan's title, or a slug of one word, is its name."""
    return not set(_words(text[:_LONGEST])).isdisjoint(("plan", "continue", "resume", "finish"))


def names_plan(text: str, slug: str, path: str) -> bool:
    if path in text or ("-" in slug and re.search(rf"(?<![\w-]){re.escape(slug)}(?![\w-])", text)):
        return True
    title = _words(slug)
    others = [word for word in _words(text[:_LONGEST]) if word not in title]
    has_title = " ".join(["", *title, ""]) in " ".join(["", *_words(text[:_LONGEST]), ""])
    return has_title and may_name_a_plan(text) and all(w in _KNOWN or w.isdigit() for w in others)
