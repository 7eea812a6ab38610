"""Marks of unfinished work among the lines that were added. They are inferred, and fail nothing."""

import posixpath
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from typing import Literal

from planfile.base.file_kinds import has_generated_header, is_code, is_often_left_out
from planfile.base.model import Model
from planfile.base.text import count, listing
from planfile.formats.markup import as_code
from planfile.formats.protocol import PlanFile
from planfile.judge.content.definitions import Function, Outline
from planfile.judge.content.languages import STRING, language_of
from planfile.judge.content.phrases import find_phrase
from planfile.judge.content.sides import CannotTell, Files, Sides

Kind = Literal["stub", "empty file", "skipped test", "fewer tests", "commented out", "absent names"]

_MOST_FILES = 1000
_MAY_BE_EMPTY = re.compile(r"(?:^|/)(?:__init__|conftest)\.py$|\.pyi$|\.d\.ts$")

# A body, as `_statements` gives it.
_OPENS_A_BLOCK = re.compile(r"(?:[^;={]*|[^;{]*=>\s*|\s*[=:] *(?:async )?function[^;{]*)\{")
_DOES_NOTHING = re.compile(r"(?:pass|\.\.\.|:)?")
_RETURNS_NOTHING = re.compile(r"return ?(?:None|nil|null|[Ff]alse|0|\[\]|\{\}|nil, nil)?")
_FAILS = re.compile(r"(?:raise|throw|panic|todo!|unimplemented!)[^\n;]*(?:\n[^\n]*[,)])*")
_SKIPS = re.compile(
    r"(?:pytest\.skip|self\.skipTest|\w+\.Skip(?:f|Now)?|GTEST_SKIP) ?\(|skip *(?:\n|$)"
)
_UNFINISHED = re.compile(r"(?i)not.?(?:yet.?)?implemented|unimplemented|\b(?:todo|fixme)\b")
_IS_ABSTRACT = re.compile(r"@(?:\w+\.)?(?:abstract|overload)")
_TYPES = ("class", "struct", "record", "enum")
_PROTOCOL = re.compile(r"class .*\b(?:Protocol|ABC|ABCMeta)\b")

_SKIPPED = re.compile(
    r"(?m)^[ \t]*(?:@(?:pytest\.mark|unittest)\.skip\b|@(?:Disabled|Ignore)\b|#\[ignore\]"
    r"|pytestmark = pytest\.mark\.skip\b"
    rf"|\[Ignore\b|\[(?:Fact|Theory)\(Skip\b"
    rf"|(?:(?:it|test|describe)\.(?:skip|todo)|x(?:it|test|describe))[( ]\s*{STRING})"
)
_DECLARATION = re.compile(
    r"(?:def|class|func|fn|function|struct|pub|public|private|static|export|async|void|const) "
)
_TEST = re.compile(
    r"(?m)^[ \t]*(?:(?:async )?def test|func Test|#\[(?:\w+::)?test\b|@(?:Parameterized)?Test\b"
    rf"|\[(?:Fact|Theory|Test|TestMethod)\b|TEST(?:_[FP])?\("
    rf"|x?(?:it|test)(?:\.\w+)?[( ]\s*{STRING})"
)


class Sign(Model):
    """`why` says what was seen. `line` is None where it is of a whole file."""

    kind: Kind
    path: str
    line: int | None = None
    why: str

    @property
    def place(self) -> str:
        return f"{self.path}:{self.line}" if self.line else self.path


def sources_among(paths: Iterable[str]) -> list[str]:
    """The files in which signs are looked for."""
    return [path for path in paths if language_of(path) and is_code(path)][:_MOST_FILES]


def find_signs(
    file: PlanFile, sides: Sides, work: Collection[str], *, is_whole: bool
) -> list[Sign]:
    """`work` are source files. Unless it `is_whole`, names may be still to come."""
    before, after = {}, {}
    for path in work:
        with suppress(CannotTell):
            old, new = sides.before.outline(sides.names(path)[0]), sides.after.outline(path)
            if not any(each and has_generated_header(each.text) for each in (old, new)):
                before[path], after[path] = old, new

    known = Counter(key for path, old in before.items() if old for key, _ in _marks(path, old))
    signs = []
    for path, new in after.items():
        if new and not (before[path] or new.code.strip() or _MAY_BE_EMPTY.search(path)):
            signs.append(Sign(kind="empty file", path=path, why="a new file with no code"))
        for key, sign in _marks(path, new) if new else ():
            known[key] -= 1
            signs += [sign] if known[key] < 0 else []
    signs += _fewer_tests(file, before, after)
    signs += _commented_out(file, after)
    if is_whole and not any(criterion.asks_for_an_edit for criterion in file.plan.criteria):
        signs += _absent_names(file, sides.after, work)
    return signs


def _marks(path: str, outline: Outline) -> Iterator[tuple[str, Sign]]:
    """Each sign in a file, after what stays the same for it when it moves."""
    for skip in _SKIPPED.finditer(outline.code):
        index = outline.line_at(skip.end() - 1)
        key = " ".join(line.strip() for line in outline.lines[index : index + 2])
        yield key, Sign(kind="skipped test", path=path, line=index + 1, why="a test is skipped")
    for function in () if _MAY_BE_EMPTY.search(path) else outline.functions():
        state = _state_of(path, outline, function)
        if state:
            kind: Kind = "skipped test" if state == "is skipped" else "stub"
            why = f"`{function.name}` {state}"
            yield why, Sign(kind=kind, path=path, line=function.definition.header + 1, why=why)


def _state_of(path: str, outline: Outline, function: Function) -> str | None:
    """A test's helpers often do nothing. So does a function that says why in a comment."""
    code, text = outline.code[function.body], outline.text[function.body]
    body = _statements(code, outline.language)
    is_a_test = function.name.lower().startswith("test")
    if body is None or (is_often_left_out(path) and not is_a_test):
        return None
    if _SKIPS.match(body):
        return "is skipped"
    is_empty = _DOES_NOTHING.fullmatch(body)
    if not (is_empty or _RETURNS_NOTHING.fullmatch(body) or _FAILS.fullmatch(body)):
        return None
    above = "\n".join(outline.lines[function.definition.top : function.definition.header])
    if _IS_ABSTRACT.search(above) or _is_in_a_protocol(outline, function):
        return None
    if _UNFINISHED.search(text):
        return "is a stub"
    has_comment = any(old != new == " " for old, new in zip(text, code, strict=True))
    is_meant = has_comment or "@" in above or _is_constructor(outline, function)
    return "has an empty body" if is_empty and not is_meant else None


def _statements(code: str, language: str) -> str | None:
    """A body without its strings, brackets and blank lines. None if there is none."""
    if language == "python":
        body = code.partition(":")[2]
    elif language == "ruby":
        body = code.rstrip().removesuffix("end")
    elif _OPENS_A_BLOCK.match(code):
        body = code.partition("{")[2].rpartition("}")[0]
    else:
        return None
    lines = (line.replace(STRING, "").strip(" \t;") for line in body.split("\n"))
    return "\n".join(filter(None, lines))


def _is_in_a_protocol(outline: Outline, function: Function) -> bool:
    above = reversed(outline.lines[: function.definition.header + 1])
    return bool(_PROTOCOL.match(next((line for line in above if line[:1].isalpha()), "")))


def _is_constructor(outline: Outline, function: Function) -> bool:
    name = function.name
    is_type = outline.language == "c" and any(f"{word} {name}" in outline.code for word in _TYPES)
    return name == "constructor" or is_type


def _fewer_tests(
    file: PlanFile, before: dict[str, Outline | None], after: dict[str, Outline | None]
) -> Iterator[Sign]:
    """Tests may go from a file that the plan deletes, or takes something out of."""
    plan = file.plan
    shrinking = {change.path for change in plan.changes if change.action == "delete"}
    shrinking.update(each.path for each in plan.criteria if each.form == "no longer has")
    gains = {path: _tests_in(after[path]) - _tests_in(before[path]) for path in after}
    gains = {path: gain for path, gain in gains.items() if gain > 0 or path not in shrinking}
    if sum(gains.values()) < 0:
        why = f"{count(-sum(gains.values()), 'test')} fewer than before"
        yield Sign(kind="fewer tests", path=min(gains, key=gains.__getitem__), why=why)


def _commented_out(file: PlanFile, after: dict[str, Outline | None]) -> Iterator[Sign]:
    for criterion in file.plan.criteria:
        path, text, outline = criterion.path, criterion.value, after.get(criterion.path)
        if criterion.form == "has" and outline and _DECLARATION.match(text):
            line = find_phrase(outline.text, text)
            if line and not find_phrase(outline.without_comments, text):
                why = f"{as_code(text)} is only in a comment"
                yield Sign(kind="commented out", path=path, line=line, why=why)


def _tests_in(outline: Outline | None) -> int:
    return len(_TEST.findall(outline.code)) if outline else 0


def _absent_names(file: PlanFile, files: Files, work: Collection[str]) -> Iterator[Sign]:
    """One absent name means little, as names change on the way. Nor does one that is elsewhere."""
    texts = []
    for path in work:
        with suppress(CannotTell):
            texts.append(files.text(path) or "")
    planned = sources_among(change.path for change in file.plan.changes)
    by_name = {posixpath.basename(path): path for path in planned}
    for name, additions in file.wording.additions_by_file(by_name).items():
        absent = [each for each in additions if not any(find_phrase(text, each) for text in texts)]
        if absent[1:] and by_name[name] in work:
            names = listing([f"`{each}`" for each in absent])
            yield Sign(
                kind="absent names",
                path=by_name[name],
                why=f"the plan adds {names}, which are not there",
            )
