"""Whether a message asks to go on with a plan. On the hook's path.

Any word that is not in these lists may be the subject of other work, as in `finish the login page`,
or may ask for the opposite, as in `leave add-tax alone`.
"""

import re
from typing import Literal

_VERBS = "continue resume finish proceed complete go carry keep pick"
_VERBS_WITH_AN_OBJECT = "do start implement tackle"
_ONLY_OF_A_PLAN = "plan phase phases yesterday yesterday's"
_OBJECTS = f"{_ONLY_OF_A_PLAN} task step steps stage part rest remaining left"
_FILLERS = """
    please ok okay yes now then and can could you we i let's lets on up off going ahead with from to
    of in at where what what's whats how about is was were the a our my that this it all next last
    first second third final other two three four five unfinished approved work working back today
    implementing out
"""
_KNOWN = frozenset(f"{_VERBS} {_VERBS_WITH_AN_OBJECT} {_OBJECTS} {_FILLERS}".split())
_LONGEST = 500


def wish_to_go_on(text: str) -> Literal["the plan", "anything", ""]:
    """What the message asks to go on with, if it asks that."""
    clauses = [_words(clause) for clause in _clauses(text)]
    wishes = [words for words in clauses if _is_plain(words) and _has_a_verb(words)]
    if any(_has(words, _ONLY_OF_A_PLAN) for words in wishes):
        return "the plan"
    return "anything" if wishes and all(map(_is_plain, clauses)) else ""


def may_name_a_plan(text: str) -> bool:
    """For a caller that does not know the names."""
    return any(_has_a_verb([*_words(clause)[:4], "plan"]) for clause in _clauses(text))


def names_plan(text: str, slug: str, path: str) -> bool:
    """By its path, its slug or its title. A title alone may ask for new work of the same kind."""
    title = r"[\s-]+".join(map(re.escape, _words(slug)))
    name = re.compile(rf"(?i)(?<![\w-])(?:(?:\S*/)?{re.escape(path)}|{title})(?![\w-])")
    for clause in _clauses(text):
        found, others = name.search(clause), _words(name.sub(" ", clause, count=1))
        if title and found and _is_plain(others):
            is_a_name = "/" in found[0] or "-" in found[0] or "plan" in others
            if is_a_name or _has(others, _VERBS):
                return True
        words, subject = _words(clause), set(_words(slug)) - _KNOWN - {"for"}
        if _has_a_verb(words[:4]) and "phase" in words[:6] and subject.intersection(words):
            return True  # "Do phase 2 of the tax work"
    return False


def _clauses(text: str) -> list[str]:
    return re.split(r"[.,;:!?]\s|\n", text[:_LONGEST].replace("’", "'"))


def _words(text: str) -> list[str]:
    return re.findall(r"[\w']+", text.lower())


def _has(words: list[str], some: str) -> bool:
    return not set(words).isdisjoint(some.split())


def _is_plain(words: list[str]) -> bool:
    return all(word in _KNOWN or word.isdigit() for word in words)


def _has_a_verb(words: list[str]) -> bool:
    return _has(words, _VERBS) or (_has(words, _VERBS_WITH_AN_OBJECT) and _has(words, _OBJECTS))
