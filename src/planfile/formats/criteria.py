"""Reading one sentence as criteria. What fits none of the five forms is left for the person."""

import re
from collections.abc import Iterator
from itertools import product

from planfile.base.file_kinds import is_test
from planfile.formats.markup import CODE_SPAN, as_code, clean_path, code_spans
from planfile.formats.model import Criterion, Form

FORMS: dict[Form, str] = {
    "has": "{path} has {value}",
    "no longer has": "{path} no longer has {value}",
    "changes": "{value} in {path} changes",
    "is unchanged": "{path} is unchanged",
    "passes": "{value} passes",
}
_LONGEST_SENTENCE = 1000
_SOME_COMMAND = "THE WHOLE SHELL COMMAND"

# These match a sentence that has `§` in place of each code span.
_LIST = r"§(?:(?:,|,? and) §)*(?: \(new\))?"
_LAST_LIST = r"§(?:(?:,|,? and) §(?! (?:ha|no|in §|is|are|pass)))*"  # Up to another's subject.
_NOUN = r"(?:the )?(?:(?:file|folder|function|method|class|command) )?"
_CLAUSES: dict[Form, re.Pattern[str]] = {
    "has": re.compile(
        rf"(?:{_NOUN}(?P<path>{_LIST}) )?(?:now )?ha(?:s|ve) (?P<value>{_LAST_LIST})"
    ),
    "no longer has": re.compile(
        rf"(?:{_NOUN}(?P<path>{_LIST}) )?no longer ha(?:s|ve) (?P<value>{_LAST_LIST})"
    ),
    "changes": re.compile(rf"{_NOUN}(?P<value>{_LIST}) in (?P<path>§) changes?\b"),
    "is unchanged": re.compile(rf"{_NOUN}(?P<path>{_LIST}) (?:is|are) unchanged\b"),
    "passes": re.compile(rf"{_NOUN}(?P<value>{_LIST}) pass(?:es)?\b"),
}
_BETWEEN_CLAUSES = re.compile(r"[,;.]? (?:and |but )?")
_END_OF_LABEL = re.compile(r"^|(?:[:：.)\]—–]| -) ?")
_LABEL_AFTER = re.compile(r" ?(?:[(（\[].*[)）\]]|(?:[—–]|--?) .*)?[.。;]?")
_HAS_A_CLAUSE = re.compile(r"§ (?:has|no longer|changes|is unchanged|passes)")
_NOT_BINDING = re.compile(
    r"(?:^|[(\[:—–-] ?)(?:optional|manual(?:ly)?|by hand|(?:only )?if|unless|or"
    r"|except|apart from|other than|outside|do not|never)\b"
)
_TEST_NAME = re.compile(r"\w*[_A-Z]\w*|\S*::\S*")

# The words that authors use for each form, in the order in which they are tried.
_NEAR_MISSES: dict[Form, str] = {
    "no longer has": r"(?:no longer|\w+ not|\w+n't) (?:ha|contain|includ|defin|import)\w*|lacks",
    "is unchanged": r"unchanged|untouched|unmodified|(?:not|n't) (?:change|modified)",
    "changes": r"change[sd]?|modified|updated",
    "has": r"has|have|contains?|includes?|defines?|exports?|exists",
    "passes": r"pass(?:es)?|succeeds?|is green|exits (?:with )?0",
}


def sentence(form: Form, path: str = "", value: str = "") -> str:
    return FORMS[form].format(path=as_code(path), value=as_code(value))


def read_sentence(text: str) -> list[Criterion]:
    """One criterion for each statement in it, with its labels."""
    if len(text) > _LONGEST_SENTENCE:
        return [Criterion(text=text)]
    spans = code_spans(text)
    outline = CODE_SPAN.sub("§", text.replace("§", "$"))
    outline = " ".join(outline.replace("**", "").split())
    lower = re.sub("[A-Z]+", lambda letters: letters[0].lower(), outline)  # Of the same length.
    for label in _END_OF_LABEL.finditer(outline):
        statements, end = _statements(lower, label.end(), spans)
        before, after = outline[: label.end()], outline[end:]
        if not statements or not _are_labels(before.lower(), after.lower(), statements[-1]):
            continue
        if len(statements) == 1:
            return [statements[0].model_copy(update={"text": text})]
        before, after = _filled(before, spans), _filled(after, spans[outline.count("§", 0, end) :])
        return [each.model_copy(update={"text": before + each.text + after}) for each in statements]
    return [Criterion(text=text)]


def _statements(outline: str, start: int, spans: list[str]) -> tuple[list[Criterion], int]:
    """Those that follow each other from `start`, and where they end."""
    found: list[Criterion] = []
    end = start
    while clause := _clause_at(outline, start):
        form, match = clause
        paths = [clean_path(path) for path in _spans_in(match, "path", spans)]
        if form != "passes" and not paths:  # "… and no longer has `B`"
            paths = [found[-1].path if found else ""]
        for path, value in product(paths or [""], _spans_in(match, "value", spans) or [""]):
            text = sentence(form, path, value)
            found.append(Criterion(text=text, form=form, path=path, value=value))
        end = match.end()
        gap = _BETWEEN_CLAUSES.match(outline, end)
        start = gap.end() if gap else end
    return found if all(map(_is_whole, found)) else [], end


def _clause_at(outline: str, start: int) -> tuple[Form, re.Match[str]] | None:
    matches = ((form, pattern.match(outline, start)) for form, pattern in _CLAUSES.items())
    return next(((form, match) for form, match in matches if match), None)


def _spans_in(match: re.Match[str], group: str, spans: list[str]) -> list[str]:
    if not match.groupdict().get(group):
        return []
    first = match.string.count("§", 0, match.start(group))
    return spans[first : first + match[group].count("§")]


def _is_whole(criterion: Criterion) -> bool:
    """The name of a test is no command, and would fail if it were run as one."""
    value = criterion.value
    if criterion.form != "passes":
        return bool(criterion.path) and (bool(value) or criterion.form == "is unchanged")
    is_one_name = " " not in value and not value.startswith("./")
    return bool(value) and not (is_one_name and (is_test(value) or _TEST_NAME.fullmatch(value)))


def _are_labels(before: str, after: str, last: Criterion) -> bool:
    """Whether these words can be ignored: they hold neither a statement nor a condition.

    A text that is in one function is in its file. But one that is not may yet be in another.
    """
    narrows = "§" in after and last.form not in ("has", "changes")
    says_more = any(
        _HAS_A_CLAUSE.search(words) or _NOT_BINDING.search(words) for words in (before, after)
    )
    return bool(_LABEL_AFTER.fullmatch(after)) and not (narrows or says_more)


def _filled(outline: str, spans: list[str]) -> str:
    remaining = iter(spans)
    return re.sub("§", lambda _: as_code(next(remaining)), outline)


def probably_meant(text: str) -> str | None:
    """The form that an unread sentence comes close to, with its own names filled in."""
    text = text[:_LONGEST_SENTENCE]
    if _NOT_BINDING.search(CODE_SPAN.sub("§", text).lower()):
        return None
    for form, words in _NEAR_MISSES.items():
        for before, after in _around(words, text):
            subjects = code_spans(before) or re.findall(r"[\w./-]+\.[a-z]\w*", before)
            if not subjects:
                continue
            if form == "passes":
                return sentence(
                    form, value=_SOME_COMMAND if subjects[1:] else _command(subjects[0])
                )
            if form == "is unchanged" and subjects[1:]:  # No form says that of one function.
                return None
            if form == "changes":
                return sentence(form, subjects[-1], subjects[0] if subjects[1:] else "NAME")
            return sentence(form, subjects[-1], next(iter(code_spans(after)), "TEXT"))
    return None


def _command(value: str) -> str:
    return value if _is_whole(Criterion(text="", form="passes", value=value)) else _SOME_COMMAND


def _around(words: str, text: str) -> Iterator[tuple[str, str]]:
    """What stands before and after each use of these words, outside code."""
    hidden = CODE_SPAN.sub(lambda span: "§" * len(span[0]), text)
    for found in re.finditer(rf"(?i) (?:{words})\b", hidden):
        yield text[: found.start()], text[found.end() :]
