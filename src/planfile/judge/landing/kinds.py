"""Kinds of file, by their paths: those that are no sign of work, and those that plans leave out."""

import re
from collections.abc import Collection
from functools import lru_cache

_PLANNING = re.compile(
    r"(?:^|/)(?:\.?(?:plans?|planning|kiro|specify|temp)|openspec|thoughts|conductor|_bmad[\w-]*"
    r"|exec[-_]?plans?|specs?|superpowers|docs/stories|sprint-artifacts)/.*\.(?:md|mdc|txt)$"
    r"|(?:^|/)(?:openspec|\.planning|conductor|_bmad-output|\.kiro/specs|specs/\d+-[^/]*)/"
    r"|(?:^|[/_.-])(?:exec)?plan\.md$",
    re.IGNORECASE,
)
_MADE_BY_TOOLS = re.compile(
    r"(?:^|/)(?:node_modules|vendor|third_party|dist|__pycache__|\.venv)/"
    r"|\.(?:lock|lockb|sum|map|min\.js|min\.css|snap|log|jsonl)$|[.-]lock\.(?:json|ya?ml)$"
)
_TESTS_AND_DOCS = re.compile(
    r"(?:^|/)(?:tests?|__tests__|e2e|docs?|fixtures|examples?)/|(?:^|/)test_"
    r"|[._-](?:tests?|spec|stories)\.\w+$|Tests?\.\w+$"
)
_PROSE = re.compile(r"\.(?:md|rst|txt)$")
_BUILD_LISTS = re.compile(r"(?:^|/)(?:CMakeLists\.txt$|(?:[\w-]*requirements|constraints).*\.txt$)")


@lru_cache(maxsize=100_000)
def is_planning(path: str) -> bool:
    return bool(_PLANNING.search(path))


@lru_cache(maxsize=100_000)
def is_code(path: str) -> bool:
    """Whether it is neither a planning document, a lock file nor vendored."""
    return not is_planning(path) and not _MADE_BY_TOOLS.search(path)


def is_prose(path: str) -> bool:
    return bool(_PROSE.search(path)) and not _BUILD_LISTS.search(path)


@lru_cache(maxsize=100_000)
def is_often_left_out(path: str) -> bool:
    return is_prose(path) or bool(_TESTS_AND_DOCS.search(path))


def may_be_left(path: str) -> bool:
    """Whether a plan has landed even without this file."""
    return is_often_left_out(path) or not is_code(path)


def required(paths: Collection[str]) -> set[str]:
    """Those of a plan's files without which it has not landed: its source files, or else all."""
    return {path for path in paths if not may_be_left(path)} or set(paths)
