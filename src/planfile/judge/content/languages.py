"""The languages whose definitions planfile can find, and how to hide their strings and comments."""

import posixpath
import re
from typing import Literal

Language = Literal["python", "ruby", "shell", "javascript", "go", "rust", "c"]
STRING = "\0"  # Stands for each character of a string.

_ENDINGS: dict[Language, str] = {
    "python": ".py .pyi",
    "ruby": ".rb .rake .gemspec Rakefile",
    "shell": ".sh .bash .zsh",
    "javascript": ".js .jsx .mjs .cjs .ts .tsx .mts .cts",
    "go": ".go",
    "rust": ".rs",
    "c": ".c .h .cc .cpp .cxx .hh .hpp .hxx .cs .java",
}
_BY_ENDING = {ending: name for name, endings in _ENDINGS.items() for ending in endings.split()}
_INTERPRETERS: dict[Language, str] = {
    "python": "python",
    "ruby": "ruby",
    "javascript": "node",
    "shell": r"\b(?:ba|z|da|k)?sh\b",
}

_QUOTED = r""""(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'"""
_LONG_QUOTED = r'"(?:[^"\\]|\\.)*+"'
_IN_A_SCRIPT = rf""""(?:\$\((?:'[^']*+'|{_LONG_QUOTED}|[^()"']|\([^()]*+\))*+\)|[^"\\]|\\.)*+\""""
_CHARACTER = r"'(?:[^'\\\n]|\\[^\n][^'\n]{0,8})'"
_HERE_DOCUMENT = r"""(?<!<)<<[-~]?%s['"]?(?P<end>[A-Za-z_]\w*+).{0,50000}?\n[ \t]*(?P=end)$"""
_REGEX = (
    r"(?:(?<=[(,=:\[!&|?])|(?<=[(,=:\[!&|?~>] )|(?<=return ))"
    r"/(?![/*])(?:[^/\\\n\[]|\\.|\[(?:[^\]\\\n]|\\.)*+\])++/"
)
_SLASHES = r"//[^\n]*|/\*.*?(?:\*/|\Z)"
_HASH = r"(?<![^\s;])#(?!\{)[^\n]*"
# Each language's comments, then its strings.
_SYNTAX: dict[Language, tuple[str, str]] = {
    "python": (r"#[^\n]*", rf"(?P<q>\"\"\"|''')(?:\\.|.)*?(?:(?P=q)|\Z)|{_QUOTED}"),
    "ruby": (rf"{_HASH}|^=begin.*?^=end", rf"{_HERE_DOCUMENT % ''}|{_QUOTED}|{_REGEX}"),
    "shell": (_HASH, rf"{_HERE_DOCUMENT % ' ?'}|\\.|{_IN_A_SCRIPT}|'[^']*+'"),
    "javascript": (_SLASHES, rf"`(?:[^`\\]|\\.)*+`|{_QUOTED}|{_REGEX}"),
    "go": (_SLASHES, rf"`[^`]*+`|{_QUOTED}"),
    "rust": (_SLASHES, rf'\bb?r(?P<q>#*)".*?(?:"(?P=q)|\Z)|{_LONG_QUOTED}|{_CHARACTER}'),
    "c": (
        _SLASHES,
        r'""".*?(?:"""|\Z)|\bR"(?P<q>\w*)\(.*?(?:\)(?P=q)"|\Z)|@\$?"(?:[^"]|"")*+"'
        rf'|"(?:[^"\\\n]|\\.)*+"|{_CHARACTER}',
    ),
}


def language_of(path: str, text: str = "") -> Language | None:
    """Java, C# and C++ count as C, and TypeScript as JavaScript."""
    name = posixpath.basename(path)
    language = _BY_ENDING.get(posixpath.splitext(name)[1] or name)
    if language or not text.startswith("#!"):
        return language
    first_line = text[:200].partition("\n")[0]
    return next((each for each, word in _INTERPRETERS.items() if re.search(word, first_line)), None)


def masked(text: str, language: Language) -> str:
    """The text with spaces for its comments and `STRING` for its strings. Nothing moves."""

    def hide(found: re.Match[str]) -> str:
        filler = " " if found["comment"] else STRING
        return "\n".join(filler * len(line) for line in found[0].split("\n"))

    comments, strings = _SYNTAX[language]
    return re.sub(rf"(?ms)(?P<comment>{comments})|{strings}", hide, text)
