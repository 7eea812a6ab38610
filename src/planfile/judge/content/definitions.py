"""Where a function, a class or a constant is defined in a source file.

A definition starts at a line that declares its name. It lasts while a bracket is open or the lines
are indented further, so that a misread string costs at most one of the two.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from planfile.formats.lexer import indent_of
from planfile.judge.content.languages import STRING, Language, masked

_LONGEST_LINE = 2000  # Longer ones are minified.
_SHORT, _LONGEST_DECORATOR = 60, 500  # In lines.
_PARAMETERS = r"\((?:[^()]|\((?:[^()]|\([^()]*+\))*+\))*+\)"
_GENERICS = r"(?:<[^(){};]{0,200}>|\[[^(){};]{0,200}\])?"

# What stands before a name on its line, and what follows it.
_FUNCTION_WORD = re.compile(
    r"(?:\b(?:def|fn|function)[ *]+|\bfunc +(?:\([^()]*\) *)?)(?:[\w:]+\.)?$"
)
_TYPE_WORD = re.compile(
    r"(?!.*\bimport\b)(?:.*\b(?:class|struct|enum|interface|trait|union|record|namespace)"
    r"|[\w\s()]*\b(?:type|module|mod|macro_rules!|impl\b(?:<.*>)?(?: .* for)?)|\s*# *define)"
    r" +(?:\w+(?:\.|::))*"
)
_ONLY_USES_A_TYPE = re.compile(r"\s*[*&,)]|\s+\w+\s*[;,)=(\[]")  # `struct node *next;`
_MODIFIERS = re.compile(
    r"(?!.*\b(?:return|new|else|if|while|for|switch|case|throw|await|yield|typeof)\b)"
    r"(?:(?:[\w\s*&:<>,.\[\]?@~\0]|\([^()]*\))*[\s*&:~#])?"
)
_SIGNATURE = re.compile(rf"\s*+{_GENERICS}\s*+{_PARAMETERS}")
_OPENS_A_BODY = re.compile(
    r"\s*(?:(?::|->|(?:const|noexcept|override|final|throws|where)\b)[^;{]{0,300}?)?(?:\{|=>)"
)
_ASSIGNEE = re.compile(r"(?!.*\b(?:return|import|case)\b)[\w\s*&:<>,.\[\]?()@#=]*")
_IS_ASSIGNED = re.compile(r"(?:\[\w*\])?\s*(?::[^=\n]{0,200})?(?::?=(?!=)|\{\s*(?:get|set)\b)")
_IS_A_FUNCTION = re.compile(r"\s*[=:]\s*(?:async\s*)?(?:function\b|\([^()]*\)[^\n]*=>|\w+\s*=>)")

_GOES_ON = re.compile(r"[{})\]>:]|(?:end|rescue|ensure|else|where)\b|(?:private|protected)\s*$")
_ENDS = re.compile(r"\}[);,]*|end")
_RUBY_BLOCK = re.compile(r"\s*(?:module|class) [^;]*")  # Its body is not indented.
_BELONGS_BELOW = re.compile(r"@|#\[|\[.*\]$|template\b")  # Decorators and their like.
_RETURN_TYPE = re.compile(r"[\w *&<>]+")
_HAS_METHODS_WITHOUT_KEYWORD = ("c", "javascript", "shell")


class Definition(NamedTuple):
    """Indexes of lines. Comments stand from `top`, and decorators from `start`."""

    top: int
    start: int
    header: int
    end: int
    before: str  # What precedes the name on its line.


class Function(NamedTuple):
    name: str
    definition: Definition
    body: slice  # Of the text, from just after the parameters.


def parts_of(name: str) -> list[str]:
    """The words of `Cart.total()`, `cart::Cart::total`, `(*Cart).total` and `def total`."""
    name = re.sub(r"(?<=[\w?!])(?:<.*>|\(.*\))$", "", name[:_LONGEST_LINE].strip())
    name = re.sub(r"^.*\b(?:def|class|func|function|fn|struct|type|interface|enum|impl) ", "", name)
    return re.findall(r"[\w$][\w$-]*[?!]?", name)


class Outline:
    def __init__(self, text: str, language: Language) -> None:
        self.text = text
        self.language = language
        self.code = masked(text, language)
        self.lines = text.split("\n")
        self._code_lines = self.code.split("\n")
        self._starts = [0, *accumulate(len(line) + 1 for line in self.lines)]

    @cached_property
    def without_comments(self) -> str:
        pairs = zip(self.text, self.code, strict=True)
        return "".join(" " if hidden == " " else char for char, hidden in pairs)

    def lacks_member(self, name: str) -> bool:
        """Whether a qualified name's class is here, and has nothing of that name."""
        *owners, last = parts_of(name) or [""]
        around = self._definitions(owners[-1]) if owners else []
        if not around or self.find(name):
            return False
        own = [line for each in around for line in self.lines[each.start : each.end]]
        own += [line for line in self.lines if owners[-1] in line]
        return not any(last in re.findall(r"[\w$]+[?!]?", line) for line in own)

    def find(self, name: str) -> list[Definition]:
        """Every definition of a plain or qualified name. Empty unless all can be delimited."""
        *owners, last = parts_of(name) or [""]
        found = self._definitions(last)
        if not owners or not found:
            return found
        around = self._definitions(owners[-1])
        owner = re.compile(rf"\b{re.escape(owners[-1])}\b")
        members = [
            each
            for each in found
            if owner.search(each.before)
            or any(outer.header < each.header < outer.end for outer in around)
        ]
        return members if members or around else found  # The owner may be the module.

    def functions(self) -> Iterator[Function]:
        """Of a long one, only the first lines."""
        for word in re.finditer(
            r"(?<![\w$])(?:(?<=def )[\w.]++[?!]?|[\w$]++(?= ?[(<=]))", self.code
        ):
            if self._declares_function(word) and (definition := self._delimit(word, _SHORT)):
                signature = _SIGNATURE.match(self.code, word.end())
                start = signature.end() if signature else word.end()
                yield Function(word[0], definition, slice(start, self._starts[definition.end]))

    def line_at(self, offset: int) -> int:
        return bisect_right(self._starts, offset) - 1

    def _definitions(self, name: str) -> list[Definition]:
        """A variable counts too, unless it lies deeper than a function or type of its name."""
        letter = {"shell": r"[\w-]", "ruby": r"[\w?!]"}.get(self.language, r"[\w$]")
        pattern = rf"(?<!{letter}){re.escape(name)}(?!{letter})"
        words = list(re.finditer(pattern, self.code)) if name else []
        firm = [
            each for each in words if self._declares_function(each) or self._declares_type(each)
        ]
        depth = min((indent_of(self._before(each)) for each in firm), default=_LONGEST_LINE)
        loose = [each for each in filter(self._declares_other, words) if each not in firm]
        loose = [each for each in loose if indent_of(self._before(each)) <= depth]
        first_in_line = {self.line_at(each.start()): each for each in reversed((*firm, *loose))}
        found = [self._delimit(each) for each in first_in_line.values()]
        if not firm and any(each and "require(" in self.lines[each.header] for each in found):
            return []  # It is only imported under this name.
        return [] if None in found else sorted(filter(None, found))

    def _before(self, word: re.Match[str]) -> str:
        start = self._starts[self.line_at(word.start())]
        return self.code[start : word.start()] if word.start() - start < 300 else ";"

    def _declares_function(self, word: re.Match[str]) -> bool:
        before = self._before(word)
        if _FUNCTION_WORD.search(before):
            return True
        if self.language not in _HAS_METHODS_WITHOUT_KEYWORD:
            return False
        if _IS_A_FUNCTION.match(self.code, word.end()):
            return self.language == "javascript" and bool(_ASSIGNEE.fullmatch(before))
        signature = _MODIFIERS.fullmatch(before) and _SIGNATURE.match(self.code, word.end())
        is_statement = word[0] in ("if", "for", "while", "switch", "catch", "function", "using")
        return bool(signature and _OPENS_A_BODY.match(self.code, signature.end())) > is_statement

    def _declares_type(self, word: re.Match[str]) -> bool:
        before = self._before(word)
        is_used = self.language == "c" and _ONLY_USES_A_TYPE.match(self.code, word.end())
        return bool(_TYPE_WORD.fullmatch(before)) and ("define" in before or not is_used)

    def _declares_other(self, word: re.Match[str]) -> bool:
        """A variable, a property, or a function whose body is elsewhere."""
        before = self._before(word)
        if _IS_ASSIGNED.match(self.code, word.end()):
            return bool(_ASSIGNEE.fullmatch(before)) and before.count("(") == before.count(")")
        has_type = self.language == "c" and re.search(r"[\w)>\]][ *&]+$", before)
        signature = has_type and _SIGNATURE.match(self.code, word.end())
        return bool(signature and _MODIFIERS.fullmatch(before))

    def _delimit(self, word: re.Match[str], most_lines: int | None = None) -> Definition | None:
        header = self.line_at(word.start())
        stop = len(self.lines) if most_lines is None else min(header + most_lines, len(self.lines))
        end = self._end(header, stop) or (stop if most_lines else None)
        if end is None or len(self.lines[header]) > _LONGEST_LINE:
            return None
        top = start = self._start(header)
        while top and self.lines[top - 1].strip() and not self._code_lines[top - 1].strip():
            top -= 1
        return Definition(top, start, header, end, self._before(word))

    def _start(self, header: int) -> int:
        start, depth = header, 0
        for above in range(header - 1, max(header - _LONGEST_DECORATOR, -1), -1):
            code = self._code_lines[above].strip()
            depth += sum(map(code.count, ")]")) - sum(map(code.count, "(["))
            is_type = self.language == "c" and above == header - 1 and _RETURN_TYPE.fullmatch(code)
            if depth == 0 and (is_type or _BELONGS_BELOW.match(code)):
                start = above
            elif depth <= 0 and (code or not self.lines[above].strip()):
                break
        return start

    def _end(self, header: int, stop: int) -> int | None:
        """None if a bracket is never closed."""
        openers, closers = ("{", "}") if self.language in ("shell", "ruby") else ("([{", ")]}")
        indent = indent_of(self.lines[header])
        end, depth = header, 0
        for index in range(header, stop):
            line, code = self.lines[index], self._code_lines[index]
            is_wrapped = index == header or self._code_lines[index - 1].rstrip().endswith("=")
            is_inside = is_wrapped or depth > 0 or code.startswith(STRING)
            is_level = indent_of(line) == indent and _GOES_ON.match(code.lstrip())
            # The lines of the next definition's comment may start with a space and a star.
            is_deeper = indent_of(line) > (indent if code.strip() else indent + 1)
            if line.strip() and (is_inside or is_level or is_deeper):
                end = index + 1
                depth += sum(map(code.count, openers)) - sum(map(code.count, closers))
                if depth <= 0 and is_level and _ENDS.fullmatch(code.strip()):
                    break
            elif code.strip():
                break
        is_open = self.language == "ruby" and _RUBY_BLOCK.fullmatch(self._code_lines[end - 1])
        return None if depth > 0 or is_open else end
