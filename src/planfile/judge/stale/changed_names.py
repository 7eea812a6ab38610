"""What others' changes mean for a plan with work left: which functions, and which names."""

import re
from collections.abc import Sequence

from planfile.base.file_kinds import is_prose, is_source
from planfile.base.text import listing, to_bytes
from planfile.formats.wording import words
from planfile.judge.changes.drift import Drift
from planfile.judge.landing.timeline import LARGEST_FILE
from planfile.judge.stale.model import AffectedFile, Staleness
from planfile.workspace.workspace import Workspace

_MOST_FILES = 500  # Read for one plan.
# What a hunk header names: the word after a keyword, or else the last one before a bracket or `=`.
_DECLARED = re.compile(
    r"\b(?:def|class|fn|function\*?|func(?: \([^)]*\))?|struct|enum|interface|trait|module|type"
    r"|impl(?:<[^>]*>)?(?: \S+ for)?|defp|defmodule|sub) +(?:self\.)?([\w.]+)"
)
_CALLED = re.compile(r"(\w+)(?:<[^>]*>)?\s*(?:\(|(?::[^=]*)?= *(?:async |\(|function))")


def with_changed_names(
    space: Workspace, verdicts: dict[Drift, Staleness], is_alone: bool
) -> dict[Drift, Staleness]:
    """Unless a plan is judged alone, names are looked up only where they can change the advice."""
    pending = [
        drift
        for drift, verdict in verdicts.items()
        if verdict.status == "open"
        and not verdict.landing
        and (is_alone or verdict.advice == "proceed")
    ]
    found = dict(verdicts)
    for drift, names in _vanished_names(space, pending).items():
        update: dict[str, object] = {"vanished": names}
        if names and verdicts[drift].advice == "proceed":
            why = f"it relies on {listing(names)}, which the code no longer has"
            update |= {"advice": "review", "why": why}
        if is_alone:
            update["files"] = _with_functions(space, drift, verdicts[drift].files)
        found[drift] = verdicts[drift].model_copy(update=update)
    return found


def _with_functions(
    space: Workspace, drift: Drift, files: list[AffectedFile]
) -> list[AffectedFile]:
    modified = [
        file.path for file in files if file.status == "modified" and not is_prose(file.path)
    ]
    if drift.baseline.head is None or not modified or space.git.partial:
        return files
    headers = space.git.hunk_headers(drift.baseline.head, modified[:_MOST_FILES])
    found = []
    for file in files:
        lines = headers.get(file.path, ())
        matches = (_DECLARED.search(line) or _CALLED.search(line) for line in lines)
        functions = list(dict.fromkeys(match[1] for match in matches if match))
        found.append(file.model_copy(update={"functions": functions}))
    return found


def _vanished_names(space: Workspace, drifts: Sequence[Drift]) -> dict[Drift, list[str]]:
    """The names in each plan that the code had at its base, and has no longer."""
    names = {drift: _names(drift) for drift in drifts}
    old_ids = {drift: _old_ids(drift) if names[drift] else {} for drift in drifts}
    ids = {id for files in old_ids.values() for id in files.values()}
    blobs = space.git.small_blobs(ids, LARGEST_FILE)

    removed: dict[tuple[str, str], set[bytes]] = {}
    suspects: dict[Drift, set[bytes]] = {}
    for drift, files in old_ids.items():
        for path, id in files.items():
            if (path, id) not in removed:
                then, today = blobs.get(id, b""), space.read(path) or b""
                removed[path, id] = words(then) - words(today)
        suspects[drift] = {name for file in files.items() for name in removed[file] & names[drift]}

    wanted = {name.decode() for each in suspects.values() for name in each}
    places = space.git.files_with_words(wanted)
    kept = {name for name in places if any(map(is_source, places[name]))}
    return {
        drift: sorted({name.decode() for name in each} - kept) for drift, each in suspects.items()
    }


def _names(drift: Drift) -> set[bytes]:
    paths = " ".join(change.path for change in drift.file.plan.changes)
    return drift.file.wording.code_words - words(to_bytes(paths))


def _old_ids(drift: Drift) -> dict[str, str]:
    """The id at the base of each source file that has changed since."""
    paths = [path for path, id in drift.committed.items() if id and is_source(path)]
    paths.sort(key=lambda path: path not in drift.affected)
    return {path: drift.committed[path] for path in paths[:_MOST_FILES]}
