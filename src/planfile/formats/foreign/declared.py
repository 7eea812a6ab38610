"""The list of files that a plan declares for a program to read: in front matter, or in tags."""

import re
from collections.abc import Iterator

from planfile.formats.actions import action_of_summary
from planfile.formats.foreign.markdown import Markdown
from planfile.formats.foreign.mentions import Mention, Strength
from planfile.formats.foreign.names import paths_in
from planfile.formats.foreign.path_index import PathIndex
from planfile.formats.foreign.phrases import clean_remark
from planfile.formats.model import Action

# Tools list new files under "modified" too, so that word says nothing of the action.
_KEYS: dict[str, Action | None] = {
    "files_modified": None,
    "files_to_modify": None,
    "files_changed": None,
    "files_to_change": None,
    "files_touched": None,
    "modified_files": None,
    "changed_files": None,
    "affected_files": None,
    "files": None,
    "files_created": "create",
    "files_to_create": "create",
    "new_files": "create",
    "files_deleted": "delete",
    "files_to_delete": "delete",
}
_ENTRY = re.compile(r"(?:\([^()\n]*+\)|\{[^{}\n]*+\}|[^,\n])++")  # Up to a comma outside brackets.


def declared_mentions(markdown: Markdown, repository: PathIndex) -> Iterator[Mention]:
    for key, entries in markdown.lists.items():
        name = key.lower().replace("-", "_")
        if name in _KEYS:
            yield from _mentions(entries, _KEYS[name], repository)
    for entries in markdown.file_tags:
        yield from _mentions(entries, None, repository)


def _mentions(entries: str, action: Action | None, repository: PathIndex) -> Iterator[Mention]:
    for entry in _ENTRY.findall(entries):
        entry = entry.strip().removeprefix("- ")
        whole = entry.strip("`\"'")
        is_path = paths_in(whole, repository) == [whole] or whole in repository
        word, _, remark = (whole, "", "") if is_path else entry.partition(" ")
        remark = clean_remark(remark)
        said = action or action_of_summary(remark)
        for path in paths_in(word.strip("`\"'"), repository):
            yield Mention(path, Strength.DECLARED, remark, action=said)
