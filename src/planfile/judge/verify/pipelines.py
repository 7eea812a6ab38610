"""Finding the pipelines in a line of bash, in order to rewrite them. All else is kept as it is."""

import re
from collections.abc import Callable
from typing import NamedTuple

_END = r"(?![^\s;&|()<>])"  # Of a word.
_CONDITION = re.compile(rf"(?:if|while|until){_END}")
_BETWEEN_PIPELINES = re.compile(
    rf"\s+|&&|\|\||;(?![;&])|&(?!>)|#.*|(?:then|do|else|elif|time(?: -p)?){_END}"
)
_NEGATION = re.compile(r"!\s+")
_PIPE = re.compile(r"\|(?!\|)&?\s*")
_OPENER = re.compile(rf"\((?!\()|(?:\{{|if|for|while|until){_END}")
_CLOSER = re.compile(rf"\)|(?:\}}|fi|done|esac){_END}")
_FUNCTION = re.compile(r"(?:function\s+[\w:.-]++(?:\s*\(\))?|[\w:.-]++\s*\(\))\s*")
_ARITHMETIC = re.compile(r"\(\(.*?\)\)")
_UNSUPPORTED = re.compile(rf"coproc{_END}")

# Each is the start and the end of a stretch that has words, but no commands.
_Stretch = tuple[re.Pattern[str], re.Pattern[str]]
_TEST = re.compile(r"\[\[(?=\s)"), re.compile(r"\s\]\]")
_CASE = re.compile(r"case\s"), re.compile(r"\)")  # As far as its first pattern.
_FOR = re.compile(r"(?:for|select)\s+\w+\s+in\s"), re.compile(r"(?=;)")
_NEXT_CASE = re.compile(r";;&?|;&"), re.compile(rf"\)|(?<=[\s;&])(?=esac{_END})")
_ARRAY = re.compile(r"(?<==)\("), re.compile(r"\)")
_PARAMETER = re.compile(r"\$\{"), re.compile(r"\}")

# The parts of words, in which `|` is no pipe.
_EXPANSION = r"\\.|`[^`]*+`|\$\(\((?:[^()]|\([^()]*+\))*+\)\)"
_IN_QUOTES = re.compile(rf'{_EXPANSION}|\$(?![({{])|[^"\\`$]+')
_OUTSIDE_QUOTES = re.compile(
    rf"{_EXPANSION}|\$'(?:[^'\\]|\\.)*+'|'[^']*+'|\$(?![({{])"
    r"|<<<|[<>]&|&>|>\||<(?![<(])|>(?!\()|[ \t](?!#)|[^\s;&|()<>'\"\\`$]+"
)
_IN_STRETCH = re.compile(rf"{_EXPANSION}|'[^']*+'|\$(?![({{])|[^\"`$]")
_SUBSTITUTION = re.compile(r"[$<>]\((?!\()")
_QUOTE = re.compile('"')
_AFTER_COMMAND = re.compile(r"[;&|)\n]|[ \t]#|$")


class Pipeline(NamedTuple):
    stages: list[str]
    negated: bool
    is_condition: bool  # It stands after `if`, `while` or `!`, so its failure is an answer.
    is_substituted: bool  # It stands in `$(...)`, whose status few commands heed.
    rest: str  # The text after it.


class _NotUnderstood(Exception):
    pass


def rewrite_pipelines(text: str, rewrite: Callable[[Pipeline], str]) -> str | None:
    """The text with each pipeline rewritten, a lone command included.

    None for text with a here-document, a `coproc` or a syntax error.
    """
    try:
        return _Reader(text, rewrite).script(nested=False)
    except (_NotUnderstood, RecursionError):
        return None


class _Reader:
    """Each method reads one construct, and returns its new text."""

    def __init__(self, text: str, rewrite: Callable[[Pipeline], str]) -> None:
        self._text = text
        self._rewrite = rewrite
        self._at = 0
        self._open_substitutions = 0

    def script(self, *, nested: bool = True, is_condition: bool = False) -> str:
        """Up to the end of the text or, if `nested`, through the word that closes it."""
        result = ""
        while self._at < len(self._text):
            if nested and self._sees(_CLOSER):
                return result + self._take(_CLOSER)
            between = self._take(_BETWEEN_PIPELINES) or self._stretch(_NEXT_CASE)
            if between in ("then", "do", "elif"):
                is_condition = between == "elif"
            result += between or self._pipeline(is_condition)
        if nested:
            raise _NotUnderstood
        return result

    def _pipeline(self, is_condition: bool) -> str:
        negated = bool(self._take(_NEGATION))
        is_condition = is_condition or negated
        stages = [self._command(is_condition)]
        while self._sees(_PIPE):
            if "&" in self._take(_PIPE):
                stages[-1] += " 2>&1"
            stages.append(self._command(is_condition))
        is_substituted, rest = bool(self._open_substitutions), self._text[self._at :]
        return self._rewrite(Pipeline(stages, negated, is_condition, is_substituted, rest))

    def _command(self, is_condition: bool) -> str:
        if self._sees(_UNSUPPORTED) or self._sees(_CLOSER):
            raise _NotUnderstood
        function = self._take(_FUNCTION)
        opener = self._stretch(_FOR) or self._stretch(_CASE) or self._take(_OPENER)
        if opener:
            is_condition = is_condition or bool(_CONDITION.match(opener))
            result = function + opener + self.script(is_condition=is_condition)
        else:
            result = function + (self._stretch(_TEST) or self._take(_ARITHMETIC))
        while self._sees(_OUTSIDE_QUOTES) or not self._sees(_AFTER_COMMAND):
            result += self._stretch(_ARRAY) or self._quoted() or self._part(_OUTSIDE_QUOTES)
        if not result:
            raise _NotUnderstood
        return result

    def _stretch(self, bounds: _Stretch) -> str:
        """Empty unless it starts here."""
        start, end = bounds
        if not self._sees(start):
            return ""
        result = self._take(start)
        while not self._sees(end):
            result += self._quoted() or self._part(_IN_STRETCH)
        return result + self._take(end)

    def _quoted(self) -> str:
        result = self._take(_QUOTE)
        while result and not self._sees(_QUOTE):
            result += self._part(_IN_QUOTES)
        return result + self._take(_QUOTE)

    def _part(self, plain: re.Pattern[str]) -> str:
        result = self._take(plain) or self._stretch(_PARAMETER) or self._substitution()
        if not result:
            raise _NotUnderstood
        return result

    def _substitution(self) -> str:
        result = self._take(_SUBSTITUTION)
        if result:
            self._open_substitutions += 1
            result += self.script()
            self._open_substitutions -= 1
        return result

    def _sees(self, pattern: re.Pattern[str]) -> bool:
        return pattern.match(self._text, self._at) is not None

    def _take(self, pattern: re.Pattern[str]) -> str:
        match = pattern.match(self._text, self._at)
        if match is None:
            return ""
        self._at = match.end()
        return match[0]
