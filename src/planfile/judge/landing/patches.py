"""What a run of commits did to one file, in lines of code. Comments and formatting are no work."""

import re
from collections import Counter
from collections.abc import Iterable, Set
from functools import cached_property
from itertools import pairwise

from planfile.formats import wording
from planfile.judge.landing import tokens

_COMMENT = re.compile(rb"\n[ \t]*(?:#(?![\[!]|include|define|if)|//|/\*|\*[ /\n]|-- |<!--)[^\n]*")


class Code:
    """One version of a file."""

    def __init__(self, content: bytes, *, is_prose: bool) -> None:
        self.text = content if is_prose else _COMMENT.sub(b"", b"\n" + content)
        self._plain = tokens.without_formatting(self.text).split(b"\n")
        self.lines = Counter(filter(None, self._plain))

    @cached_property
    def neighbours(self) -> set[tuple[bytes, bytes]]:
        """Each line with the next. An empty one stands for either end of the file."""
        return set(pairwise([b"", *filter(None, self._plain), b""]))

    @cached_property
    def _as_written(self) -> dict[bytes, bytes]:
        return dict(zip(self._plain, self.text.split(b"\n"), strict=True))

    def text_of(self, lines: Iterable[bytes]) -> bytes:
        return b"\n".join(map(self._as_written.__getitem__, lines))

    def words_of(self, lines: Counter[bytes]) -> Counter[bytes]:
        return Counter(wording.split_words(self.text_of(lines.elements())))

    def having(self, words: set[bytes]) -> set[bytes]:
        """Those of these words that it has."""
        return words and words & self._words

    @cached_property
    def _words(self) -> set[bytes]:
        return wording.words(self.text)

    def beyond(self, other: "Code", among: Counter[bytes] | None = None) -> Counter[bytes]:
        """The lines that it has more often: all, or as far as they are `among` these."""
        has, had = self.lines.get, other.lines.get
        limits = self.lines.items() - other.lines.items() if among is None else among.items()
        more: Counter[bytes] = Counter()
        for line, most in limits:
            if (times := has(line, 0) - had(line, 0)) > 0:
                more[line] = times if times < most else most
        return more


class Patch:
    """What only restores the `base`, the file as the plan found it, is no part of the patch."""

    def __init__(self, number: int, base: Code, before: Code, after: Code) -> None:
        self.number = number  # Of its last commit.
        self.before, self.after = before, after
        self.added, self.removed = after.beyond(before), before.beyond(after)
        if base is not before:
            self.added = after.beyond(base, self.added)
            self.removed = base.beyond(after, self.removed)

    @property
    def size(self) -> int:
        return self.added.total() + self.removed.total()

    def new_words(self, among: Set[bytes]) -> set[bytes]:
        """Those of these words that it brought into the file."""
        words = wording.words(self.after.text_of(self.added)) & among
        return words - self.before.having(words)

    def dropped_words(self, among: Set[bytes]) -> set[bytes]:
        words = wording.words(self.before.text_of(self.removed)) & among
        return words - self.after.having(words)

    @cached_property
    def gained_words(self) -> Counter[bytes]:
        return self.after.words_of(self.added) - self.before.words_of(self.removed)

    def survives(self, now: Code, lost: Counter[bytes]) -> bool:
        """Whether no place reads again as it did before, and half of what it wrote is left.

        `lost` are those of its added lines that are neither in `now` nor elsewhere.
        """
        back = now.beyond(self.after, self.removed)
        if not lost and not back:
            return True
        restored = (self.before.neighbours - self.after.neighbours) & now.neighbours
        if any(lost or not back.keys().isdisjoint(pair) for pair in restored):
            return False
        if lost and any(line not in self.after.lines for line in back):
            return False
        if not self.gained_words:
            return not lost and not now.words_of(back)
        since = now.beyond(self.after)
        gone = (self.after.words_of(lost) - now.words_of(since)) & self.gained_words
        return 2 * gone.total() <= self.gained_words.total()

    def is_gone(self, now: Code) -> bool:
        """Whether the file has none of the lines that it added."""
        return not now.beyond(self.before, self.added)
