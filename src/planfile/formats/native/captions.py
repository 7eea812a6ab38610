"""Which files the text before a block names."""

import posixpath
import re
from collections.abc import Iterable

from planfile.formats.markup import clean_path, code_spans, could_be_path, is_clearly_file

# What may precede the path in a caption: `### `, `// `, `1. `, `**File:** `.
_PREFIX = re.compile(r"^(?:#{1,6}\s+(?:\d+[.)]\s+)?|//\s+)?(?:\**(?:file|path)\**:\**\s+)?", re.I)
_LOCATOR = re.compile(r"(?:in|for|to|create|add|edit|update|modify|change|new file):? ", re.I)
_REMARK = re.compile(r" \(|: | --? | ?[—–]")
_WORD = re.compile(r"""[^\s`"'*:=,;]+""")
_COMPARISON = re.compile(
    r"\b(?:(?:un)?like|as (?:in|for|with)|same|similar|mirror\w*|match(?:es|ing)|see|than|from"
    r"|instead|except|not|never|don't|leave|unchanged|untouched|above|that was|done)\b",
    re.I,
)

_LINK = re.compile(r"\[[^\[\]]*+\]\(([^()\s]*+)\)")
_SENTENCE_END = re.compile(r"[.!?;] +(?=\S)")
# The ways in which a sentence says that a block is for a file, which stands here as `@`.
_IS_FOR_THE_FILE = re.compile(
    r"(?:\b(?:in|inside|within)"
    r"|\b(?:changes?|edits?|patch|diff|blocks?|fix|code|update|now|next|then) (?:to|for)"
    r"|\b(?:add|append|apply)\b[^,]* to"
    r"|(?:^|, |\b(?:and|then|now|next|first|finally|also|to) )"
    r"(?:for|update|edit|change|modify|patch|fix|create|write))"
    r" (?:the )?(?:new )?(?:file )?@"
    r"|^@(?: (?:gets|becomes|needs|changes|gains)\b|\W*$)",
    re.I,
)


class ListedFiles:
    """The files that a section's bullets list, to be recognised in its other lines."""

    def __init__(self, paths: Iterable[str]) -> None:
        self.paths = set(paths)
        self._extensions = {posixpath.splitext(path)[1] for path in self.paths} - {""}

    def titled_by(self, line: str) -> str | None:
        """The listed file that a line is about: `a.py`, `In a.py:` or `### a.py (new)`."""
        text = _bare(line)
        locator = _LOCATOR.match(text)
        names = [text, _REMARK.split(text, maxsplit=1)[0]]
        if locator:
            names.append(text[locator.end() :].removesuffix("."))
        for name in map(clean_path, names):
            if name in self.paths:
                return name
        return None

    def named_in(self, text: str) -> set[str]:
        """The listed files in a text. A plain word such as `test` counts only as code."""
        in_code = set(map(clean_path, code_spans(text)))
        words = {word for word in _words(text) if could_be_path(word) or not word.islower()}
        return (in_code | words) & self.paths

    def others_in(self, text: str) -> set[str]:
        """The words that are not listed, but are plainly files too."""
        return {
            word
            for word in _words(text) - self.paths
            if is_clearly_file(word) or posixpath.splitext(word)[1] in self._extensions
        }


def unlisted_path(line: str) -> str | None:
    """The path that a line consists of, though no bullet lists it."""
    text = _bare(line)
    path = clean_path(text)
    name = clean_path(text.partition(" (")[0]) if text.endswith(")") else path  # a.py (new)
    starts_with_path = " " not in name or "/" in name.split(" ")[0]
    if starts_with_path and could_be_path(name):
        return name
    is_word = " " not in path and not line.startswith("#") and line[-1] not in ":.,-"  # Makefile
    return path if is_word else None


def is_for_file(paragraph: str, path: str) -> bool:
    """Whether a paragraph's last sentence gives this file as the place of what follows."""
    text = re.sub(r"[`*()]", "", _LINK.sub(r"\1", paragraph).replace(path, "@"))
    last_sentence = _SENTENCE_END.split(text.replace("./@", "@"))[-1]
    return bool(_IS_FOR_THE_FILE.search(last_sentence)) and not only_compares(paragraph)


def only_compares(text: str) -> bool:
    """Whether a sentence may name its file as an example, or as the one that is not meant."""
    return bool(_COMPARISON.search(" ".join(word for word in text.split() if "/" not in word)))


def _bare(line: str) -> str:
    return _PREFIX.sub("", line).replace(":**", "**").removesuffix(":")


def _words(text: str) -> set[str]:
    words = set()
    for word in _WORD.findall(text.replace("](", " ")):
        word = word.rstrip(".!?")
        if word.count("(") != word.count(")") or (word.startswith("(") and word.endswith(")")):
            word = word.strip("()")
        if word.count("[") > word.count("]"):
            word = word.lstrip("[")
        words.add(clean_path(word))
    return words
