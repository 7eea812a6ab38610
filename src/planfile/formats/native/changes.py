"""Reading a bullet of `changes-by-file`: `path: what changes`, however it is written."""

import os
import posixpath
import re
from functools import lru_cache
from typing import NamedTuple

from planfile.formats.actions import action_of_tag
from planfile.formats.markup import (
    CODE_SPAN,
    LINK,
    clean_path,
    code_spans,
    could_be_path,
    has_line_numbers,
    hide_code,
    is_whole_path,
)
from planfile.formats.model import Action

_VERB = re.compile(
    r"(?:add|edit)(?:ed)?|(?:create|delete|remove|update|change)d?|modif(?:y|ied)|new|notes?", re.I
)
_TAG = re.compile(
    rf"""( [(\[] (?:{_VERB.pattern}) (?:[ ]file)? [)\]]  # (new), [NEW FILE]
         | (?-i:NEW) | (?!new)(?:{_VERB.pattern})        # NEW, Create; not New Folder/a.py
         | (?-i:[^\0-\u25ff\U0001fb00-\U0010ffff])+(?<!\w)  # an emoji; a range compiles slowly
         ) [ ] (?= \S+ (?:(?:,|,?[ ]and)[ ]\S+)*$  # before one path or a list,
                 | [^\s`]+ [ ]\(.*\)$ )                  # or a path and a remark""",
    re.I | re.X,
)
# A colon, but not that of a drive (`C:\`) or of line numbers (`a.py:3-9`).
_COLON = re.compile(r"(?<!^[A-Za-z]):(?!\d+(?:[-–,]\d+){0,9}(?:\W|$))|(?<=^[A-Za-z]):(?![/\\])")
_DASH = re.compile(r"\s(?:--?|–|—)\s|—")
_BETWEEN_PATHS = re.compile(r", (?:and )?| and | -> | → ")
# These say the action and nothing else, so they are no part of the summary.
_EXACT_TAGS: dict[str, Action] = {"[create]": "create", "[modify]": "modify", "[delete]": "delete"}

_MOVE_VERB = re.compile(r"(?:move|rename)d?", re.I)
_ARROW = r"(?:--?>|=>|→)"
_PATH = r"(?:\*\*)?(?:``.+?``|`[^`]+`)(?:\*\*)?|[^\s`]+?"
_MOVE = re.compile(
    rf"(?:[*(\[]*(?P<verb>{_MOVE_VERB.pattern})[*)\]]* )?"
    rf"(?P<old>{_PATH})(?: ?{_ARROW} ?|(?(verb) to |(?!)))(?P<new>{_PATH})"
    r"(?: (?P<remark>[(\[].*[)\]]))?",
    re.I,
)
_MOVED_TO = re.compile(
    rf"\(?{_MOVE_VERB.pattern}(?: it| (?:this |the )?file)? (?:to|{_ARROW}) (?P<new>{_PATH})"
    r"(?:\.?$|[,;)](?:\s|$)| \((?!only|just|part))",
    re.I,
)
_KEEPS_THE_OLD = re.compile(r"\W*(?:cop(?:y|ied)|(?:re)?generate|(?:sym)?link|extract)", re.I)
_LONGEST_MOVE = 1000


class Listing(NamedTuple):
    """A bullet's paths, most often one, and its summary. Prose has no paths.

    `action` is what the words around the paths say. The paths of a move are the old and the new.
    """

    paths: list[str]
    summary: str
    action: Action | None = None
    is_move: bool = False


@lru_cache(maxsize=64)  # Each bullet is read to place the blocks, and again for the plan.
def split_change(text: str) -> Listing:
    subject, summary = _split_at_separator(text)
    label = subject.strip("*")
    if _MOVE_VERB.fullmatch(label) or _VERB.fullmatch(label):  # Modified: a.py: summary
        labelled, rest = _split_at_separator(summary)
        move = _read_move(labelled, _joined(label, rest))
        if move:
            return move
        if _VERB.fullmatch(label):
            return _read_paths(labelled, _joined(label, rest), label)
    move = _read_move(subject, summary)
    if move:
        return move
    tag = _TAG.match(subject)
    if tag:  # (new) a.py: summary
        return _read_paths(subject[tag.end() :], _joined(tag[1], summary), tag[1])
    return _read_paths(subject, summary, "")


def moved_to(listing: Listing) -> str | None:
    """The new name that a summary gives its file: `a.py: rename to b.py`."""
    found = _MOVED_TO.match(listing.summary[:_LONGEST_MOVE])
    if not found or len(listing.paths) != 1 or listing.action:
        return None
    old, new = listing.paths[0], clean_path(found["new"])
    extension = posixpath.splitext(old)[1]
    return new if extension and new.endswith(extension) and new != old else None


def _joined(words: str, summary: str) -> str:
    return ": ".join(filter(None, [words, summary]))


def _read_move(subject: str, summary: str) -> Listing | None:
    found = len(subject) < _LONGEST_MOVE and _MOVE.fullmatch(subject)
    if not found:
        return None
    paths = [clean_path(found["old"]), clean_path(found["new"])]
    if not all(paths) or not ("`" in subject or any(map(could_be_path, paths))):
        return None
    if os.path.splitext(paths[1])[1] and paths[0].isidentifier() and paths[0].islower():
        return None  # A function that moves to another file.
    summary = " ".join(filter(None, [found["remark"], summary]))
    if _KEEPS_THE_OLD.match(summary) or has_line_numbers(subject):
        return None
    return Listing(paths, _joined(found["verb"], summary), is_move=True)


def _read_paths(subject: str, summary: str, tag: str) -> Listing:
    if subject.lower().startswith(("no change", "do not ", "don't ")):
        return Listing([], summary)
    name, _, last_word = subject.rpartition(" ")
    exact = _EXACT_TAGS.get(last_word) if name else None
    if exact:
        subject = name
    if LINK.fullmatch(subject):
        listing = Listing([clean_path(subject)], summary)
    elif CODE_SPAN.search(subject) and not _has_only_a_remark(subject):
        listing = _paths_in_code(subject, summary)
    else:
        listing = _plain_paths(subject, summary)
    if has_line_numbers(subject):  # a.py:3-9: delete
        return listing._replace(action="modify")
    action = action_of_tag(tag)
    if action == "delete" and subject.endswith(")"):  # Remove a.py (the unused import)
        action = action_of_tag(f"delete ({subject.partition(' (')[2]}")
    return listing._replace(action=exact or action or listing.action)


def _split_at_separator(text: str) -> tuple[str, str]:
    """Split at the first colon or dash outside code, unless it is a dash within a file's name."""
    hidden = hide_code(text)
    colon = _COLON.search(hidden)
    dash = _DASH.search(hidden, 0, colon.start() if colon else len(hidden))
    separator = dash or colon
    if colon and dash and could_be_path(text[: colon.start()]):  # docs/01 - Intro.md: summary
        last_word = text[: dash.start()].strip().rpartition(" ")[2]
        if not is_whole_path(last_word) and not last_word.endswith(("`", ")")):
            separator = colon
    if not separator:
        return text.strip(), ""
    subject, summary = text[: separator.start()].strip(), text[separator.end() :]
    if subject.startswith("**") and summary.startswith("**"):  # **a.py:** summary
        subject, summary = subject[2:], summary[2:]
    return subject, summary.strip()


def _has_only_a_remark(subject: str) -> bool:
    """Whether it is a plain path and a remark, whose code is no path: a.py (drop `x`)."""
    name = subject.partition(" (")[0]
    return "`" not in name and is_whole_path(name) and subject.endswith(")")


def _paths_in_code(subject: str, summary: str) -> Listing:
    """In a list of code spans, each is a path. Among other words, only the first is."""
    paths = [clean_path(span) for span in code_spans(subject)]
    if CODE_SPAN.sub("", subject).strip(" *,&->→").strip() in ("", "and"):
        return Listing(paths, summary)
    words = CODE_SPAN.sub("", subject, count=1).replace("**", "").strip()
    return Listing(paths[:1], _joined(words, summary), action_of_tag(words))


def _plain_paths(subject: str, summary: str) -> Listing:
    action = None
    for opener, closer in (("(", ")"), ("[", "]")):  # a.py (new file): summary
        name, bracket, remark = subject.rpartition(f" {opener}")
        if bracket and remark.endswith(closer):
            subject, summary = name, f"{opener}{remark} {summary}".strip()
            action = action_of_tag(opener + remark)
            break
    paths = [clean_path(part) for part in _BETWEEN_PATHS.split(subject)]
    if all(map(is_whole_path, paths)):
        return Listing(paths, summary, action)
    path = clean_path(subject)
    if path and (" " not in path or could_be_path(path)):
        return Listing([path], summary, action)
    return Listing([], summary)
