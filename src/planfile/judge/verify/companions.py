"""The files that plainly follow from a plan's work, though the plan does not list them.

Most rules ask for evidence that ties a file to that work. To pass all tests, all Markdown, all
small changes or all files beside a planned one would hide much that a reviewer wants to see.
"""

import posixpath
import re
from collections.abc import Callable, Collection, Iterable, Mapping
from functools import cached_property

from planfile.base import file_kinds as kinds
from planfile.base.text import to_text
from planfile.formats.foreign.places import is_instruction, is_workflow_document
from planfile.formats.protocol import PlanFile
from planfile.judge.verify.edits import Edit
from planfile.workspace.workspace import Workspace

_IMPORT = re.compile(
    r"(?m)^[ \t]*(?:(?:(?:pub )?(?:use|mod)|import|from|using|#include|require\w*) "
    r"|export (?:type )?[*{]).*"
    r"|\b(?:from|require|import|mock|preload)[ (]['\"].*"
    r'|^[ \t]*(?:\w+ )?"[\w./-]+"$'  # A line of Go's list of imports.
)
_DEFINITION = re.compile(
    r"(?m)^(?:(?:export|default|pub|public|final|async) )*"
    r"(?:def|class|func|fn|function|struct|enum|interface|type|const) (\w+)"
)
_SAYS_NOTHING = re.compile(r"[\W_]*|\s*(?://|#\W|/\*|\* |-- ).*")
_ONE_NAME = re.compile(r"""\s*(?:type )?["']?\w+["']?,?|__all__\b.*""")
_GO_BY_THEIR_FOLDER = {"index", "mod", "__init__", "lib", "route", "page"}
_IN_ANY_TITLE = {"add", "and", "fix", "for", "from", "implementation", "new", "plan", "the", "with"}
_WRAP = re.compile(r"(?<=[,(\[{=])\n|\n(?= *[.)\]}])")


class Companions:
    """Each rule gives the reason why a file follows from the planned ones, or None."""

    def __init__(
        self,
        space: Workspace,
        file: PlanFile,
        done: Collection[str],
        unplanned: Collection[str],
        edits: Mapping[str, Edit],
    ) -> None:
        self._file = file
        self._edits = edits
        self._done = set(done)
        is_self_made = any(path.endswith(".gitattributes") for path in (*done, *unplanned))
        self._marks = {} if is_self_made else space.git.attributes("linguist-generated", unplanned)
        self._planned_edits = [edits[path] for path in done if path in edits]
        self._work = list(dict.fromkeys([*done, *(each.path for each in file.plan.changes)]))
        self._left = set(unplanned)
        self._found: dict[str, str] = {}
        self._modules: dict[str, str] = {}  # The work's source files, by their keys.
        self._strangers: set[str] = set()  # The keys of the other changed source files.

    def find(self) -> dict[str, str]:
        """Each companion with its reason. One that is found counts as work for later rules."""
        rules = (self._generated, self._workflow, self._described, self._caller, self._index)
        for rule in (*rules, self._lock, self._test, self._helper, self._doc):
            self._apply(rule)
        return self._found

    def _apply(self, rule: Callable[[str], str | None]) -> None:
        sources = [path for path in reversed(self._work) if kinds.is_source(path)]
        sources = [path for path in sources if not (path in self._found and _is_index(path))]
        self._modules = {_key(_stem(path)): path for path in sources}
        self._strangers = {_key(_stem(path)) for path in self._left if kinds.is_source(path)}
        found = {path: why for path in sorted(self._left) if (why := rule(path))}
        self._found |= found
        self._work += found
        self._left -= found.keys()

    def _generated(self, path: str) -> str | None:
        edit = self._edits.get(path)
        texts = [text for text in (edit.before, edit.after) if text] if edit else []
        if kinds.manifests_of(path):  # A lock file says so too, but it pins what will run.
            return None
        if self._marks.get(path) in ("set", "true"):
            return "generated, as .gitattributes says"
        if texts and all(map(kinds.has_generated_header, texts)):
            return "generated, as its header says"
        return "a build product" if kinds.is_built(path) else None

    def _workflow(self, path: str) -> str | None:
        return "a document of the planning workflow" if is_workflow_document(path) else None

    def _described(self, path: str) -> str | None:
        """A plan may say what it writes, and leave open where."""
        edit = self._edits.get(path)
        if not (edit and edit.after and kinds.is_source(path)):
            return None
        is_named = path in self._file.plan.cites or _stem(path) in self._names
        if edit.before and not is_named:
            return None
        names = _words(edit.after) - _words(edit.before)
        if not (is_named or _key(_stem(path)) in self._newly_imported):
            names &= set(_DEFINITION.findall(edit.after))
        return _with_first("has `{}` from the plan", names & self._names)

    def _caller(self, path: str) -> str | None:
        """Each changed statement takes up a name that the plan brings, or drops one that goes."""
        edit = self._edits.get(path)
        if not (edit and edit.before and edit.after) or kinds.is_prose(path):
            return None
        used: set[str] = set()
        for hunk in edit.hunks:
            old, new = (_unwrapped(_statements(side)) for side in hunk)
            names = (_words(" ".join(old)) ^ _words(" ".join(new))) & self._new_or_gone
            if any(names.isdisjoint(_words(each)) for each in new):
                return None
            if any(names.isdisjoint(_words(each)) and not _lives_on(each, new) for each in old):
                return None
            used |= names
        return _with_first("follows the change to `{}`", used)

    def _index(self, path: str) -> str | None:
        edit = self._edits.get(path)
        if edit is None or not _is_index(path):
            return None
        if _first_word(path) == "__init__" and not (edit.before + edit.after).strip():
            return "marks the package of planned code" if self._work_below(path) else None
        lines = _statements(edit.changed_lines)
        if all(_IMPORT.search(line) or _ONE_NAME.fullmatch(line) for line in lines):
            return _with_first("exports {}", self._modules_in(lines))
        return None

    def _lock(self, path: str) -> str | None:
        manifests = kinds.manifests_of(path)
        below = self._work_below(path) if manifests else []
        planned = [each for each in below if posixpath.basename(each) in manifests]
        planned = [each for each in planned if each in self._done or each in self._found]
        return _with_first("the lock file of {}", planned)

    def _test(self, path: str) -> str | None:
        subject, edit = kinds.tested_by(path), self._edits.get(path)
        if not (subject and edit) or self._is_cut(edit) or _key(subject) in self._strangers:
            return None
        return (
            _with_first("tests {}", self._modules_in([_key(subject)]))
            or _with_first("tests {}", self._modules_in(_IMPORT.findall(edit.after)))
            or _with_first("tests `{}`", self._new_names_in(edit))
        )

    def _helper(self, path: str) -> str | None:
        """A fixture or a helper, which a test of the work names or gets by its place."""
        is_cut = path in self._edits and self._is_cut(self._edits[path])
        if is_cut or not kinds.is_among_tests(path) or kinds.tested_by(path):
            return None
        if posixpath.basename(path) in ("conftest.py", "__init__.py"):
            tests = list(filter(kinds.tested_by, self._work_below(path)))
        else:
            tests = [test for test, keys in self._test_words.items() if _key(_stem(path)) in keys]
        return _with_first("serves {}", tests)

    def _doc(self, path: str) -> str | None:
        """An agent's standing orders are no manual."""
        edit = self._edits.get(path)
        if not edit or self._is_cut(edit):
            return None
        if kinds.is_changelog(path):
            return "the changelog"
        is_manual = kinds.is_manual(path) and not is_instruction(path)
        if not (is_manual or (edit.before and kinds.is_prose(path))):
            return None
        if is_instruction(path) and any(old for old, _ in self._unrelated_hunks(edit)):
            return None
        why = _with_first("documents `{}`", self._new_names_in(edit))
        if why or not edit.before or is_instruction(path):
            return why
        subject = _words(self._file.plan.title.lower()) - _IN_ANY_TITLE
        said = _words(" ".join(edit.changed_lines).lower())
        is_on_it = any(
            word[2:] and {word, f"{word}s", word.removesuffix("s")} & said for word in subject
        )
        is_readme = _first_word(path).lower() == "readme"
        return "an update to the docs" if is_manual or (is_readme and is_on_it) else None

    def _is_cut(self, edit: Edit) -> bool:
        """Whether the file goes, or loses lines that have nothing to do with the plan."""
        lost = sum(len(old) - len(new) for old, new in self._unrelated_hunks(edit))
        return lost > 0 or (bool(edit.before) and not edit.after)

    def _unrelated_hunks(self, edit: Edit) -> list[tuple[list[str], list[str]]]:
        return [hunk for hunk in edit.hunks if not _words(" ".join(hunk[0])) & self._new_or_gone]

    def _work_below(self, path: str) -> list[str]:
        folder = posixpath.join(posixpath.dirname(path), "")
        return [each for each in self._work if each.startswith(folder)]

    def _modules_in(self, lines: Iterable[str]) -> list[str]:
        return [self._modules[key] for key in _keys(" ".join(lines)) & self._modules.keys()]

    def _new_names_in(self, edit: Edit) -> set[str]:
        return _words(" ".join(edit.changed_lines)) & self._new_or_gone & self._names

    @cached_property
    def _names(self) -> set[str]:
        """The plan's words that can only be names in code."""
        return set(map(to_text, self._file.wording.names))

    @cached_property
    def _new_or_gone(self) -> set[str]:
        """Its words of code that it says, or its files show, to come or to go."""
        wording = self._file.wording
        before = _words(" ".join(edit.before for edit in self._planned_edits))
        after = _words(" ".join(edit.after for edit in self._planned_edits))
        said = set(map(to_text, wording.additions | wording.removals))
        texts = [c.value for c in self._file.plan.criteria if c.form in ("has", "no longer has")]
        said |= _words(" ".join(texts)) & self._names
        return (said | before ^ after) & set(map(to_text, wording.code_words))

    @cached_property
    def _newly_imported(self) -> set[str]:
        lines = "\n".join(line for edit in self._planned_edits for line in edit.changed_lines)
        return _keys(" ".join(_IMPORT.findall(lines)))

    @cached_property
    def _test_words(self) -> dict[str, set[str]]:
        tests = [path for path in self._work if kinds.is_among_tests(path) and path in self._edits]
        return {path: _keys(self._edits[path].after) for path in tests}


def _with_first(reason: str, subjects: Collection[str]) -> str | None:
    return reason.format(min(subjects)) if subjects else None


def _statements(lines: Iterable[str]) -> list[str]:
    return [line for line in lines if not _SAYS_NOTHING.fullmatch(line)]


def _lives_on(statement: str, new: Iterable[str]) -> bool:
    """Whether it has only gained something, such as an argument."""
    return any(_words(statement) < _words(each) for each in new)


def _unwrapped(lines: Iterable[str]) -> list[str]:
    return _WRAP.sub(" ", "\n".join(lines)).splitlines()


def _first_word(path: str) -> str:
    return posixpath.basename(path).partition(".")[0]


def _is_index(path: str) -> bool:
    return _first_word(path) in _GO_BY_THEIR_FOLDER


def _stem(path: str) -> str:
    """The name by which a file is imported."""
    folder = posixpath.dirname(path)
    return posixpath.basename(folder) if folder and _is_index(path) else _first_word(path)


def _key(name: str) -> str:
    """The same for `CartTotal`, `cart_total` and `cart-total`."""
    return re.sub(r"[-_.]", "", name).lower()


def _keys(text: str) -> set[str]:
    return set(map(_key, set(re.findall(r"[\w-]+", text)))) - {""}


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text))
