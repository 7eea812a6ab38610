"""What a plan says beyond its list of files: its steps, its code and the names in it.

Names are bytes, as they are compared with files of any encoding.
"""

import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

from planfile.base.text import to_bytes
from planfile.formats.fences import without_fences

# Translating is far quicker than a search for words.
_ONLY_WORDS = re.sub(rb"\W", b" ", bytes(range(256)))
_ONLY_OTHER_SCRIPTS = b" " * 128 + bytes(range(128, 256))
_SHORTEST_NAME = 6
# `applyCoupon`, `apply_coupon` or `CouponRule`, but no ordinary word.
_COMPOUND = re.compile(rb"[a-z0-9][A-Z]|[A-Za-z0-9]_[A-Za-z0-9]")
_NOT_CODE = {"bash", "sh", "shell", "console", "zsh", "text", "txt", "mermaid", "powershell"}

# These are compiled on first use, because most commands need none.
_IN_CODE = rb"`(?:[\w.]+\.)?([A-Za-z_]\w{3,})(?:\([^`\n]*\))?`"
_COMMIT_MESSAGE = (
    r"""(?:git commit [^"'\n]*["'](?:\$\(cat <<'?EOF'?\s*)?|[Cc]ommit(?: message)?\W{1,6}[`"])"""
    r"""([^"`\n]{15,})"""
)
# The object of a verb that is not negated: what follows it, up to the end of its clause.
_OBJECT = (
    r"(?im)\b(?<!not )(?<!n't )(?<!never )(?:%s)s?\b(.{,200}?)"
    r"(?=\b(?:with|by|to|from|in|for|of|that|which|but|then|use|using|calls?|keep|like)\b"
    r"|[.;] |[(→]|->|$)"
)
_REMOVAL = (
    _OBJECT % "remove|delete|drop|rename|replace|inline|retire"
    + r"|`([^`\n]{,80})` (?:is|are|can be|will be) (?:removed|deleted|dropped|renamed|replaced)"
)
_ADDITION = _OBJECT % "add|create|write|define|implement|introduce"


def split_words(text: bytes) -> list[bytes]:
    """The identifiers in a text, and its runs of other scripts, which put no space around one."""
    found = text.translate(_ONLY_WORDS).split()
    return found if text.isascii() else found + text.translate(_ONLY_OTHER_SCRIPTS).split()


def words(text: bytes) -> set[bytes]:
    return set(split_words(text))


def is_code_fence(opening: str) -> bool:
    """Whether the fence that this line opens may hold source code."""
    return _NOT_CODE.isdisjoint(opening.strip(" \t`~").split()[:1])


def _additions_in(text: str) -> list[str]:
    phrases = " ".join(f"{phrase}(" for phrase in re.findall(_ADDITION, text))
    return re.findall(r"`(\w+)[`(]", phrases)


@dataclass
class Wording:
    text: str
    steps: list[str]  # Its headings, its tasks and its numbered items.
    code: list[str]  # The lines in its fences of code.

    @cached_property
    def names(self) -> set[bytes]:
        """The words that can only be names in code."""
        found = words(to_bytes(self.text))
        return {word for word in found if len(word) >= _SHORTEST_NAME and _COMPOUND.search(word)}

    @cached_property
    def code_words(self) -> set[bytes]:
        """The names, and the plain words that it sets as code."""
        return self.names | set(re.findall(_IN_CODE, to_bytes(self.text)))

    @cached_property
    def removals(self) -> set[bytes]:
        """The words for what it says will go."""
        return words(to_bytes(" ".join(map("".join, re.findall(_REMOVAL, self.text)))))

    @cached_property
    def additions(self) -> set[bytes]:
        """The names that it says it will write."""
        return set(map(to_bytes, _additions_in(self.text)))

    def additions_by_file(self, names: Collection[str]) -> dict[str, list[str]]:
        """The same for each of these files, by the one that its line or else its heading names."""
        found: dict[str, dict[str, None]] = {}
        above: set[str] = set()
        for line in without_fences(self.text.splitlines()).splitlines():
            named = {word.rstrip(".") for word in re.findall(r"[\w.-]+", line)}.intersection(names)
            if line.startswith("#") or (named and not line[0].isspace()):
                above = named
            files = named or above or set(names)
            if len(files) == 1:
                found.setdefault(min(files), {}).update(dict.fromkeys(_additions_in(line)))
        return {name: list(additions) for name, additions in found.items()}

    @cached_property
    def commit_messages(self) -> set[str]:
        """Those that it dictates, in lower case."""
        found = re.findall(_COMMIT_MESSAGE, self.text) if "ommit" in self.text else []
        return {message.strip(" '").lower() for message in found}
