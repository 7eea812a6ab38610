"""Reading a bullet of `changes-by-file`: `path: what changes`, however it is written."""

import re
from functools import lru_cache

from planfile.formats.markup import (
    CODE_SPAN,
    LINK,
    clean_path,
    code_spans,
    could_be_path,
    hide_code,
    is_whole_path,
)

_VERB = re.compile(
    r"(?:add|edit)(?:ed)?|(?:create|delete|remove|update|change)d?|modif(?:y|ied)|new|notes?", re.I
)
_TAG = re.compile(
    rf"""( [(\[] (?:{_VERB.pattern}) (?:[ ]file)? [)\]]  # (new), [NEW FILE]
         | (?-i:NEW) | (?!new)(?:{_VERB.pattern})        # NEW, Create; not New Folder/a.py
         | [\u2600-\U0001faff]+(?<!\w)                   # an emoji
         ) [ ] (?=\S+$)""",
    re.I | re.X,
)
# A colon, but not that of a drive (`C:\`) or of line numbers (`a.py:3-9`).
_COLON = re.compile(r"(?<!^[A-Za-z]):(?!\d+(?:[-–,]\d+){0,9}(?:\W|$))|(?<=^[A-Za-z]):(?![/\\])")
_DASH = re.compile(r"\s(?:--?|–|—)\s|—")
_BETWEEN_PATHS = re.compile(r", (?:and )?| and | -> | → ")


@lru_cache(maxsize=64)  # Each bullet is read to place the blocks, and again for the plan.
def split_change(text: str) -> tuple[list[str], str]:
    """The paths that a bullet lists, most often one, and its summary. Prose has no paths."""
    subject, summary = _split_at_separator(text)
    tag = _TAG.match(subject)
    if _VERB.fullmatch(subject.strip("*")):  # Modified: a.py: summary
        verb = subject.strip("*")
        subject, summary = _split_at_separator(summary)
        summary = f"{verb}: {summary}".removesuffix(": ")
    elif tag:  # (new) a.py: summary
        subject = subject[tag.end() :]
        summary = f"{tag[1]}: {summary}".removesuffix(": ")

    if subject.lower().startswith(("no change", "do not ", "don't ")):
        return [], summary
    if LINK.fullmatch(subject):
        return [clean_path(subject)], summary
    if CODE_SPAN.search(subject):
        return _paths_in_code(subject, summary)
    return _plain_paths(subject, summary)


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


def _paths_in_code(subject: str, summary: str) -> tuple[list[str], str]:
    """In a list of code spans, each is a path. Among other words, only the first is."""
    paths = [clean_path(span) for span in code_spans(subject)]
    if CODE_SPAN.sub("", subject).strip(" *,&->→").strip() in ("", "and"):
        return paths, summary
    words = CODE_SPAN.sub("", subject, count=1).replace("**", "").strip()
    return paths[:1], f"{words}: {summary}" if summary else words


def _plain_paths(subject: str, summary: str) -> tuple[list[str], str]:
    name, bracket, remark = subject.rpartition(" (")
    if bracket and remark.endswith(")"):  # a.py (new file): summary
        subject, summary = name, f"({remark} {summary}".strip()
    paths = [clean_path(part) for part in _BETWEEN_PATHS.split(subject)]
    if all(map(is_whole_path, paths)):
        return paths, summary
    path = clean_path(subject)
    if path and (" " not in path or could_be_path(path)):
        return [path], summary
    return [], summary
