"""A plan that another tool wrote."""

import os
from collections.abc import Collection, Sequence
from typing import NoReturn

from planfile.errors import Refusal
from planfile.formats.foreign import metadata
from planfile.formats.foreign.dialects import recognise
from planfile.formats.foreign.locate import locate
from planfile.formats.foreign.markdown import read_markdown
from planfile.formats.foreign.mentions import changes_in, cites_in
from planfile.formats.foreign.path_index import index_repository
from planfile.formats.foreign.reader import find_mentions
from planfile.formats.header import read_header, set_keys
from planfile.formats.model import Plan, Progress
from planfile.formats.protocol import Keys
from planfile.formats.rules import Rule, Violation
from planfile.formats.source import Source

_PLANNING_FOLDERS = {"plan", "plans", "specs", "openspec", "execplans", "exec-plans", "exec_plans"}
_MARKDOWN_EXTENSIONS = ("", ".md", ".markdown", ".mdx", ".mdc", ".txt")


class ForeignPlan:
    """A plan in any dialect but planfile's own, whose keys it keeps in the front matter.

    `path` is relative to the repository's root, or absolute if the plan is outside it. `files` are
    the repository's paths, which complete the partial names in the plan.
    """

    is_native = False

    def __init__(self, text: str, path: str, slug: str, files: Collection[str]) -> None:
        self.path = path
        self.text = text
        source = Source(text)
        markdown = read_markdown(source.lines)
        dialect = recognise(markdown, path)
        repository = index_repository(frozenset(files))
        mentions = locate(find_mentions(markdown, dialect, repository), path, dialect, repository)
        changes = changes_in(mentions, dialect, repository)

        fields = metadata.read_fields(markdown)
        ticks = metadata.ticks_of(markdown)
        own_keys = read_header(source, bare=False).values()
        status = own_keys.get("status", "open")
        if status != "abandoned" and metadata.is_done(markdown, fields, path):
            status = "done"
        self.plan = Plan(
            path=path,
            slug=slug,
            title=metadata.title_of(markdown, path),
            dialect=dialect.name,
            status=status,
            generated=own_keys.get("generated"),
            head=own_keys.get("head") or metadata.commit_of(fields),
            branch=metadata.branch_of(fields),
            goal=metadata.goal_of(markdown, fields),
            changes=tuple(changes),
            cites=tuple(cites_in(mentions, changes)),
            progress=Progress(done=sum(ticks), total=len(ticks)),
        )

    def native(self) -> NoReturn:
        raise self._not_native()

    def violations(self) -> list[Violation]:
        error = self._not_native()
        return [Violation(Rule.OTHER_DIALECT, 0, error.message, error.hint)]

    def mentions(self) -> Sequence[str]:
        return self.plan.cites

    def has_companion(self, path: str) -> bool:
        folder = os.path.dirname(self.path)
        beside = path.endswith(".md") and path.startswith(f"{folder}/")
        return beside and not _PLANNING_FOLDERS.isdisjoint(folder.split("/"))

    def knows_its_changes(self) -> bool:
        return bool(self.plan.changes)

    def stamp_error(self) -> None:
        """Without a stamp, the base is inferred."""

    def with_keys(self, keys: Keys) -> str:
        return set_keys(self.text, keys, bare=False)

    def with_stamp(self, stamp: Keys) -> str:
        message = f"cannot add a stamp to {self.path}"
        obstacle = self._obstacle_to_stamp()
        if obstacle:
            raise Refusal("unstampable", f"{message}: {obstacle}", "It was left as it is.")
        # Some tools have a `branch` key already, with a meaning of their own.
        text = self.with_keys({key: value for key, value in stamp.items() if key != "branch"})
        if read_header(Source(text), bare=False).values().get("head") != stamp["head"]:
            hint = "Write its front matter as one `key: value` per line."
            raise Refusal("bad-front-matter", message, hint)
        return text

    def _not_native(self) -> Refusal:
        message = f"{self.path} is a {self.plan.dialect} plan, not one in planfile's format"
        hint = f"Convert it: `planfile new SLUG --from {self.path}`."
        return Refusal("other-dialect", message, hint)

    def _obstacle_to_stamp(self) -> str | None:
        if os.path.splitext(self.path)[1].lower() not in _MARKDOWN_EXTENSIONS:
            return "it is not Markdown"
        source = Source(self.text)
        header = read_header(source, bare=False)
        front = [line for line in source.lines[: header.end] if line.strip()][1:-1]
        is_toml = source.lines[:1] == ["+++"]
        if is_toml or (front and (not header.entries or front[0].startswith("{"))):
            return "its front matter is not one `key: value` per line"
        for key in ("generated", "head"):
            if header.get(key) and key not in header.values():
                return f"its own `{key}` would be overwritten"
        return None
