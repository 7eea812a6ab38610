"""A plan that another tool wrote."""

from collections.abc import Collection, Sequence
from functools import cached_property
from typing import Literal, NamedTuple, NoReturn

from planfile.base.errors import Refusal
from planfile.formats.criteria import read_sentence, sentence
from planfile.formats.deviations import read_deviations, without_deviations
from planfile.formats.done_when import MOST_CRITERIA, TOO_MANY, read_done_when, with_phases
from planfile.formats.foreign import completion, metadata
from planfile.formats.foreign.completion import Read
from planfile.formats.foreign.dialects import recognise
from planfile.formats.foreign.files import Files, find_files
from planfile.formats.foreign.labels import dialect_label
from planfile.formats.foreign.markdown import Markdown, read_markdown
from planfile.formats.foreign.path_index import folders_above, index_repository
from planfile.formats.foreign.places import Documents, home_of, is_archived
from planfile.formats.header import Header
from planfile.formats.header_edit import Keys, set_keys
from planfile.formats.model import Change, Criterion, Plan, Progress, Status
from planfile.formats.native.dialect import COPY_OF
from planfile.formats.native.record import TaskRecord
from planfile.formats.patterns import is_folder_or_glob
from planfile.formats.rules import Rule, Violation
from planfile.formats.source import Source
from planfile.formats.wording import Wording


class _Part(NamedTuple):
    """One of the documents that make up a plan."""

    path: str
    text: str
    markdown: Markdown
    fields: dict[str, str]
    criteria: list[Criterion]
    steps: Markdown  # All but the criteria, whose files need not change.


class ForeignPlan:
    """A plan in any dialect but planfile's own, whose keys it keeps in the front matter.

    `path` is relative to the repository's root, or absolute if the plan is outside it. `files` are
    the repository's paths, which complete the partial names in the plan. `read` gives the files
    beside it: its other parts, and its tool's records. `name` is the repository's folder name.
    With `skim`, a closed plan is not searched for its files, which is most of the work.
    """

    has_rules = False
    is_inferred = True
    holds_stamp = False
    approval_binds: Literal["text", "files"] = "files"  # Such a plan is also a log of the work.

    def __init__(
        self,
        text: str,
        path: str,
        slug: str,
        files: Collection[str],
        read: Read = lambda _: None,
        name: str = "",
        *,
        skim: bool = False,
    ) -> None:
        self.path = path
        self.text = text
        home = home_of(path)
        self._documents = Documents([path])

        texts = {other: read(other) for other in self.other_parts()}
        own = _read_part(path, text)
        parts = [own, *(_read_part(other, body) for other, body in texts.items() if body)]
        self._parts = list(parts)
        self._original = own.markdown.front_matter.get(COPY_OF)
        parts.sort(key=lambda part: part.path.endswith("/tasks.md"))
        lead = parts[0]
        dialect = recognise(lead.markdown, lead.path)
        tasks = next((part for part in parts[1:] if completion.ticks_of(part.markdown)), lead)
        ticks = completion.ticks_of(tasks.markdown)
        status = _status(parts, tasks) or completion.recorded_status(dialect.name, path, read)
        own_keys = Header(text, bare=False).values()
        if own_keys.get("status", "open") != "open":
            status = own_keys["status"]

        repository = index_repository(frozenset(files))
        steps = [read_markdown([])] if status and skim else [part.steps for part in parts]
        found = find_files(steps, path, home, dialect, repository, name)
        self._expected, self._listed = found.expected, found.listed
        self._optional, self._spared = found.optional, found.spared
        criteria = with_phases([each for part in parts for each in part.criteria], found.phases_of)
        if len(criteria) > MOST_CRITERIA:
            raise Refusal("too-large", TOO_MANY, "Split the plan.")
        changes = _changes(found, criteria, files)
        planned = {change.path for change in changes}
        criteria = tuple(_completed(each, planned, files) for each in criteria)
        others = [each.path for each in found.changes] + [
            each.path for each in criteria if each.path
        ]
        named = dict.fromkeys([*found.cites, *others])

        self.plan = Plan(
            path=path,
            slug=slug,
            title=metadata.title_of(lead.markdown, path),
            dialect=dialect.name,
            status=status or "open",
            generated=own_keys.get("generated"),
            head=own_keys.get("head") or metadata.commit_of(lead.fields | own.fields),
            branch=metadata.branch_of(lead.fields | own.fields),
            goal=metadata.goal_of(lead.markdown, lead.fields),
            changes=tuple(changes),
            phases=tuple(found.phases),
            cites=tuple(path for path in named if path not in planned),
            progress=Progress(done=sum(ticks), total=len(ticks)),
            unresolved=tuple(path for path in found.unresolved if path in planned),
            criteria=criteria,
            deviations=read_deviations(self._lines()),
        )

    def native(self) -> NoReturn:
        raise self._not_native()

    def violations(self) -> list[Violation]:
        error = self._not_native()
        return [Violation(Rule.OTHER_DIALECT, 0, error.message, error.hint)]

    def mentions(self) -> Sequence[str]:
        return self.plan.cites

    @cached_property
    def wording(self) -> Wording:
        steps = [step for part in self._parts for step in part.markdown.steps()]
        elements = [element for part in self._parts for element in part.markdown.elements]
        code = [line for element in elements if element.is_source for line in element.lines]
        text = "\n".join(without_deviations(self._lines()))
        return Wording(text, steps, code)

    def full_text(self) -> str:
        return "\n\n".join(part.text for part in self._parts)

    def other_parts(self) -> list[str]:
        return [part for part in home_of(self.path).parts if part != self.path]

    def expects_to_exist(self, path: str) -> bool:
        return path in self._expected

    def lists(self, path: str) -> bool:
        return path in self._listed

    def requires(self, path: str) -> bool:
        return path not in self._optional

    def spares(self, path: str) -> bool:
        return any(map(self._spared.__contains__, (path, *folders_above(path))))

    def has_document(self, path: str) -> bool:
        return path in self._documents or (path == self._original and path.endswith(".md"))

    def knows_its_changes(self) -> bool:
        return bool(self.plan.changes)

    def require_readable_entries(self, *, validators: bool) -> None:
        if not self.plan.changes:
            message = f"which files {self.path} changes is unknown: it names none"
            hint = "Convert it with `planfile new SLUG --from PATH`, and list them."
            raise Refusal("unknown-files", message, hint)

    def record(self) -> None:
        """planfile keeps no record in another tool's plan."""

    def record_keys(self, record: TaskRecord | None) -> dict[str, str | None]:
        return {}

    def stamp_error(self) -> None:
        """Without a stamp, the base is inferred."""

    def with_keys(self, keys: Keys) -> str:
        keys = {key: value for key, value in keys.items() if key != "mode"}  # The task knows it.
        if not keys:
            return self.text
        return set_keys(self.text, keys, bare=False)

    def with_stamp(self, stamp: Keys) -> str:
        header = Header(self.text, bare=False)
        for key in ("generated", "head"):
            if header.get(key) and key not in header.values():
                raise self._unstampable(f"its own `{key}` would be overwritten", "Rename that key.")
        try:
            # Some tools have a `branch` key already, with a meaning of their own.
            return self.with_keys({key: value for key, value in stamp.items() if key != "branch"})
        except Refusal as refusal:
            raise self._unstampable(refusal.message, refusal.hint) from None

    def _lines(self) -> list[str]:
        """Each part may have its own line ends and BOM."""
        return [line for part in self._parts for line in (*Source(part.text).lines, "")]

    def _not_native(self) -> Refusal:
        dialect = dialect_label(self.plan.dialect)
        message = f"{self.path} is a {dialect} plan, not one in planfile's format"
        hint = f"Convert it: `planfile new SLUG --from {self.path}`."
        return Refusal("other-dialect", message, hint)

    def _unstampable(self, cause: str, hint: str) -> Refusal:
        return Refusal("unstampable", f"cannot add a stamp to {self.path}: {cause}", hint)


def _read_part(path: str, text: str) -> _Part:
    lines = without_deviations(Source(text).lines)
    markdown = steps = read_markdown(lines)
    criteria, section = read_done_when(lines)
    if any(criterion.form for criterion in criteria):
        steps = read_markdown([line for index, line in enumerate(lines) if index not in section])
    for artifact in markdown.artifacts:
        if artifact.get("path") and artifact.get("contains"):
            criteria += read_sentence(sentence("has", artifact["path"], artifact["contains"]))
    return _Part(path, text, markdown, metadata.read_fields(markdown), criteria, steps)


def _changes(found: Files, criteria: Sequence[Criterion], files: Collection[str]) -> list[Change]:
    """A plan with criteria was written to be checked, so its prose adds nothing to its list."""
    edited = dict.fromkeys(each.path for each in criteria if each.asks_for_an_edit)
    if edited and found.listed:
        return [change for change in found.changes if change.path in found.listed]
    return found.changes or [
        Change(path=path, action="modify" if path in files or is_folder_or_glob(path) else "create")
        for path in edited
    ]


def _completed(criterion: Criterion, planned: set[str], files: Collection[str]) -> Criterion:
    """A criterion may give a planned file by the end of its path, or by its place on the disk."""
    path = criterion.path
    if not criterion.asks_for_an_edit or path in files or path in planned:
        return criterion
    fits = [each for each in planned if each.endswith(f"/{path}")]
    if path.startswith("/"):
        fits = sorted((each for each in planned if path.endswith(f"/{each}")), key=len)[-1:]
    return criterion.model_copy(update={"path": fits[0]}) if len(fits) == 1 else criterion


def _status(parts: list[_Part], tasks: _Part) -> Status | None:
    """What the plan's own text and folder say, if they close it."""
    for part in parts:
        status = completion.status_in(part.fields.get("status", ""))
        # Above a list of tasks, "Complete" may only mean that the list is.
        if status and (part is parts[0] or "status" in part.markdown.front_matter):
            return status
    if is_archived(tasks.path) or completion.is_all_ticked(tasks.markdown):
        return "done"
    return None
