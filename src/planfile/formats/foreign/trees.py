"""The paths in a block of code: a directory tree, a diff, a `git add`, or a comment that names the file."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from planfile.formats.foreign.evidence import (
    Evidence,
    Mention,
    changes_by_default,
    is_marked,
    remark_in,
    verdict_of,
)
from planfile.formats.foreign.names import MAX_PATH, as_paths, is_root_file
from planfile.formats.foreign.repository import PathIndex
from planfile.formats.foreign.wording import NEW, Topic

_NODE = re.compile(r"((?:[\s│├└─┬┃┣┗━|]|[`+\\]--|-(?=[- ]))*+)([^\s#←]++)(.*)")
_GIT_STAGES = re.compile(r"\s*+(?:git (?:add|rm|mv)|rm(?! -\w*r)) ([^&;#|]*)")
_DIFF_HEADER = re.compile(r"(?:--- a|\+\+\+ b)/(\S+)")
_FILE_COMMENT = re.compile(r"\s*+(?://|#|--|/\*|<!--) (?:[Ff]ile: )?(\S++)(?: \(.*| \*/| -->)?")
# Lists of files often leave out the tests that the plan goes on to spell out.
_TEST_FILE = re.compile(r"(?:^|/)test_|[._](?:test|spec)\.")
_ROOT_NAME = re.compile(r"[./]*|[<\[{(].*|(?:(?:repo|repository|project)[-_]?)?(?:root)?/?")
_PARTS = frozenset(
    {"frontend", "backend", "client", "server", "web", "app", "api", "ui", "docs", "src"}
)
_FEW_FILES = 20
_ONLY_AT_ROOT = frozenset({".github", ".specify", ".claude", ".git", "specs"})


class _Node(NamedTuple):
    indent: int
    name: str
    remark: str


class _Entry(NamedTuple):
    indent: int
    path: str
    remark: str
    verdict: bool | None
    marked: bool


def code_mentions(lines: Sequence[str], topic: Topic, repository: PathIndex) -> Iterator[Mention]:
    nodes = [_Node(len(m[1]), m[2], remark_in(m[3])) for m in map(_NODE.match, lines) if m]
    if _is_tree(lines, nodes, topic, repository):
        yield from _tree_mentions(nodes, topic, repository)
        return
    if lines and topic is not Topic.BACKGROUND and (comment := _FILE_COMMENT.fullmatch(lines[0])):
        evidence = Evidence.ORDERED if _TEST_FILE.search(comment[1]) else Evidence.IMPLIED
        yield from (Mention(path, evidence) for path in as_paths(comment[1], repository))
    for header in filter(None, map(_DIFF_HEADER.match, lines)):
        evidence = Evidence.CITED if topic is Topic.BACKGROUND else Evidence.ORDERED
        yield from (Mention(path, evidence) for path in as_paths(header[1], repository))
    for command in filter(None, map(_GIT_STAGES.match, lines)):
        paths = (
            path for word in command[1].split() for path in as_paths(word.strip("\"'"), repository)
        )
        yield from (Mention(path, Evidence.ORDERED) for path in paths if not path.endswith("/"))


def _is_tree(
    lines: Sequence[str], nodes: Sequence[_Node], topic: Topic, repository: PathIndex
) -> bool:
    """Box drawing makes a tree, and so do mere paths where files are being listed or tagged."""
    if any(map(_DIFF_HEADER.match, lines)):
        return False
    if any(branch in line for line in lines for branch in ("├─", "└─", "|--", "`--")):
        return True
    if topic is Topic.BACKGROUND or (
        topic is Topic.WORK and not any(is_marked(node.remark) for node in nodes)
    ):
        return False
    return 2 * sum(bool(as_paths(node.name, repository)) for node in nodes) > len(nodes)


def _tree_mentions(
    nodes: Sequence[_Node], topic: Topic, repository: PathIndex
) -> Iterator[Mention]:
    leaves = list(_leaves(nodes[1:] if _starts_at_root(nodes, repository) else nodes))
    default = topic is Topic.CHANGES or changes_by_default([node.remark for node in nodes])
    for leaf in leaves:
        for path in as_paths(leaf.path, repository):
            if topic is Topic.BACKGROUND:
                changes = False
            elif topic is Topic.WORK:
                changes = leaf.marked and bool(leaf.verdict)
            elif path.endswith("/"):
                changes = bool(leaf.verdict)
            else:
                changes = default if leaf.verdict is None else leaf.verdict
            yield Mention(path, Evidence.LISTED if changes else Evidence.CITED, leaf.remark)


def _starts_at_root(nodes: Sequence[_Node], repository: PathIndex) -> bool:
    """Whether the first node stands for the repository itself, as in `my-project/`."""
    if len(nodes) < 2 or any(node.indent <= nodes[0].indent for node in nodes[1:]):
        return False
    name = nodes[0].name.rstrip("/")
    if _ROOT_NAME.fullmatch(name):
        return True
    if "/" in name or repository.knows(f"{name}/"):
        return False
    children = [node for node in nodes if node.indent == nodes[1].indent]
    if any(child.name.partition("/")[0] in _ONLY_AT_ROOT for child in children):
        return True
    old = {child.name.rstrip("/") for child in children if not NEW.match(child.remark)}
    known = [child in repository or f"{child}/" in repository for child in old]
    # In a repository with next to nothing in it, a tree that has a project's top files is that project.
    is_project = (
        len(repository) < _FEW_FILES and name not in _PARTS and sum(map(is_root_file, old)) > 1
    )
    return (is_project or (len(known) > 1 and all(known))) and not is_marked(nodes[0].remark)


def _leaves(nodes: Sequence[_Node]) -> Iterator[_Entry]:
    """The nodes without children, with their whole paths. A folder's remark holds for what is in it."""
    above = [_Entry(-1, "", "", None, False)]
    for index, node in enumerate(nodes):
        while above[-1].indent >= node.indent:
            above.pop()
        parent = above[-1]
        verdict = verdict_of(node.remark)
        marked = is_marked(node.remark)
        entry = _Entry(
            node.indent,
            (parent.path + node.name.rstrip(":,"))[: MAX_PATH + 1],
            node.remark,
            parent.verdict if verdict is None else verdict,
            parent.marked or marked,
        )
        has_children = index + 1 < len(nodes) and nodes[index + 1].indent > node.indent
        if has_children and (node.name.endswith("/") or "." not in node.name[1:]):
            # That a folder is modified says nothing of any one file in it.
            inherited = None if verdict and "modif" in node.remark.lower() else entry.verdict
            above.append(entry._replace(path=entry.path.rstrip("/") + "/", verdict=inherited))
        else:
            yield entry
