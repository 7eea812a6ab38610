"""A plan that another tool wrote."""

from collections.abc import Collection, Sequence
from functools import cached_property
from typing import Literal, NamedTuple, NoReturn

from planfile.base.errors import Refusal
from planfile.formats.foreign import completion, metadata
from planfile.formats.foreign.completion import Read
from planfile.formats.foreign.dialects import recognise
from planfile.formats.foreign.files import find_files
from planfile.formats.foreign.labels import dialect_label
from planfile.formats.foreign.markdown import Markdown, read_markdown
from planfile.formats.foreign.path_index import index_repository
from planfile.formats.foreign.places import home_of, is_archived, is_document
from planfile.formats.header import Header
from planfile.formats.header_edit import Keys, set_keys
from planfile.formats.model import Plan, Progress, Status
from planfile.formats.native.record import TaskRecord
from planfile.formats.rules import Rule, Violation
from planfile.formats.source import Source
from planfile.formats.wording import Wording


class _Part(NamedTuple):
    """One of the documents that make up a plan."""

    path: str
    text: str
    markdown: Markdown
    fields: dict[str, str]


class ForeignPlan:
    """A plan in any dialect but planfile's own, whose keys it keeps in the front matter.

    `path` is relative to the repository's root, or absolute if the plan is outside it. `files` are
    the repository's paths, which complete the partial names in the plan. `read` gives the files
    beside it: its other parts, and its tool's records. `name` is the repository's folder name.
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
    ) -> None:
        self.path = path
        self.text = text
        home = home_of(path)
        self._own_paths = home.own_paths
        self._notes_folders = (home.folder,) if home.is_among_plans else ()

        texts = {other: read(other) for other in self.other_parts()}
        own = _read_part(path, text)
        parts = [own, *(_read_part(other, body) for other, body in texts.items() if body)]
        self._parts = list(parts)
        parts.sort(key=lambda part: part.path.endswith("/tasks.md"))
        lead = parts[0]
        dialect = recognise(lead.markdown, lead.path)
        repository = index_repository(frozenset(files))
        found = find_files([part.markdown for part in parts], path, home, dialect, repository, name)
        self._expected = found.expected

        tasks = next((part for part in parts[1:] if completion.ticks_of(part.markdown)), lead)
        ticks = completion.ticks_of(tasks.markdown)
        status = _status(parts, tasks) or completion.recorded_status(dialect.name, path, read)
        own_keys = Header(text, bare=False).values()
        if own_keys.get("status", "open") != "open":
            status = own_keys["status"]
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
            changes=tuple(found.changes),
            cites=tuple(found.cites),
            progress=Progress(done=sum(ticks), total=len(ticks)),
            unresolved=tuple(found.unresolved),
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
        return Wording(self.full_text(), steps, code)

    def full_text(self) -> str:
        return "\n\n".join(part.text for part in self._parts)

    def other_parts(self) -> list[str]:
        return [part for part in home_of(self.path).parts if part != self.path]

    def expects_to_exist(self, path: str) -> bool:
        return path in self._expected

    def has_companion(self, path: str) -> bool:
        is_note = path.endswith(".md") and path.startswith(self._notes_folders)
        return (is_note or path.startswith(self._own_paths)) and is_document(path)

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

    def _not_native(self) -> Refusal:
        dialect = dialect_label(self.plan.dialect)
        message = f"{self.path} is a {dialect} plan, not one in planfile's format"
        hint = f"Convert it: `planfile new SLUG --from {self.path}`."
        return Refusal("other-dialect", message, hint)

    def _unstampable(self, cause: str, hint: str) -> Refusal:
        return Refusal("unstampable", f"cannot add a stamp to {self.path}: {cause}", hint)


def _read_part(path: str, text: str) -> _Part:
    markdown = read_markdown(Source(text).lines)
    return _Part(path, text, markdown, metadata.read_fields(markdown))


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
