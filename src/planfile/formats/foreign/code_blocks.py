"""The paths in code: a directory tree, a diff or a `git add`."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from planfile.formats.actions import action_of_summary
from planfile.formats.foreign import phrases
from planfile.formats.foreign.headings import Topic
from planfile.formats.foreign.mentions import Mention, Strength
from planfile.formats.foreign.names import MAX_PATH, paths_in
from planfile.formats.foreign.path_index import PathIndex

_ARGUMENT = re.compile(r""""[^"]*"|'[^']*'|\S+""")
_FILE_COMMAND = re.compile(r"\s*+(?:git (?:add|rm|mv)|rm(?! -\w*r)) (?P<arguments>[^&;#|]*)")
_DIFF_HEADER = re.compile(r"(?:--- a|\+\+\+ b)/(\S+)")

_TREE_BRANCHES = ("├─", "└─", "|--", "`--")
_TREE_DRAWING = r"(?:[\s│├└─┬┃┣┗━|]|[`+\\]--|-(?=[- ]))*+"
_TREE_LINE = re.compile(rf"({_TREE_DRAWING})([^\s#←]++)(.*)")  # "│   └── a.py  # NEW"
# ".", "<project>", "repo-root"
_ROOT_NAME = re.compile(r"[./]*|[<\[{(].*|(?:(?:repo|repository|project)[-_]?)?(?:root)?")
_ONLY_AT_ROOT = {".github", ".specify", ".claude", ".git", "specs"}


class _Node(NamedTuple):
    """A line of a directory tree."""

    indent: int
    name: str
    remark: str
    changes: bool | None = None  # What its remark says, or else its folder's.
    tagged: bool = False  # Whether it or a folder above has a tag such as NEW.


def mentions_in_code(lines: list[str], topic: Topic, repository: PathIndex) -> Iterator[Mention]:
    nodes = _tree_in(lines, topic, repository)
    if nodes:
        yield from _mentions_in_tree(nodes, topic, repository)
        return
    for header in filter(None, map(_DIFF_HEADER.match, lines)):
        strength = Strength.CITED if topic is Topic.BACKGROUND else Strength.INSTRUCTED
        yield from (Mention(path, strength) for path in paths_in(header[1], repository))
    for command in filter(None, map(_FILE_COMMAND.match, lines)):
        for word in _ARGUMENT.findall(command["arguments"]):
            for path in paths_in(word.strip("\"'"), repository):
                if not path.endswith("/"):
                    yield Mention(path, Strength.INSTRUCTED)


def _tree_in(lines: list[str], topic: Topic, repository: PathIndex) -> list[_Node]:
    """Drawn branches make a tree, and so do mere paths where files are being listed or tagged."""
    text = "\n".join(lines)
    is_drawn = any(branch in text for branch in _TREE_BRANCHES)
    is_script = any(_DIFF_HEADER.match(line) or _FILE_COMMAND.match(line) for line in lines)
    if not is_drawn and (is_script or topic is Topic.BACKGROUND):
        return []
    rows = [match.groups() for match in map(_TREE_LINE.match, lines) if match]
    if (
        not is_drawn
        and sum(1 for _, name, _ in rows if paths_in(name, repository)) <= len(rows) / 2
    ):
        return []
    nodes = [_Node(len(drawing), name, phrases.clean_remark(rest)) for drawing, name, rest in rows]
    needs_tag = topic is Topic.WORK and not is_drawn
    return [] if needs_tag and not any(phrases.has_tag(node.remark) for node in nodes) else nodes


def _mentions_in_tree(nodes: list[_Node], topic: Topic, repository: PathIndex) -> Iterator[Mention]:
    remarks = [node.remark for node in nodes]
    by_default = topic is Topic.CHANGES or not phrases.changes_are_tagged(remarks)
    if _starts_at_root(nodes, repository):
        nodes = nodes[1:]
    for leaf in _leaves(nodes):
        for path in paths_in(leaf.name, repository):
            if topic is Topic.BACKGROUND or (topic is Topic.WORK and not leaf.tagged):
                changes = False
            elif leaf.changes is None:
                changes = by_default and topic is not Topic.WORK and not path.endswith("/")
            else:
                changes = leaf.changes
            strength = Strength.LISTED if changes else Strength.CITED
            action = action_of_summary(leaf.remark)
            if action is None and phrases.remark_says_modify(leaf.remark):
                action = "modify"
            may_create = bool(phrases.remark_may_create(leaf.remark))
            mention = Mention(path, strength, leaf.remark, action=action, may_create=may_create)
            yield mention._replace(hedge="optional" if phrases.says_optional(leaf.remark) else "")


def _starts_at_root(nodes: list[_Node], repository: PathIndex) -> bool:
    """Whether the first node stands for the repository itself, as in `my-project/`."""
    if len(nodes) < 2 or any(node.indent <= nodes[0].indent for node in nodes[1:]):
        return False
    name = nodes[0].name.rstrip("/")
    if _ROOT_NAME.fullmatch(name):
        return True
    if "/" in name or repository.has_tail(f"{name}/"):
        return False
    children = [node for node in nodes if node.indent == nodes[1].indent]
    if any(child.name.partition("/")[0] in _ONLY_AT_ROOT for child in children):
        return True
    if phrases.has_tag(nodes[0].remark):
        return False
    existing = {child.name.rstrip("/") for child in children if not phrases.says_new(child.remark)}
    return len(existing) > 1 and all({child, f"{child}/"} & repository for child in existing)


def _leaves(nodes: list[_Node]) -> Iterator[_Node]:
    """The nodes without children, each named by its whole path."""
    folders = [_Node(-1, "", "")]
    for index, node in enumerate(nodes):
        while folders[-1].indent >= node.indent:
            folders.pop()
        parent = folders[-1]
        path = (parent.name + node.name.rstrip(":,"))[: MAX_PATH + 1]
        tagged = parent.tagged or bool(phrases.has_tag(node.remark))
        has_children = index + 1 < len(nodes) and nodes[index + 1].indent > node.indent
        is_folder = has_children and (node.name.endswith("/") or "." not in node.name[1:])
        changes = phrases.says_changed(node.remark)
        if changes is None:
            changes = parent.changes
        if is_folder:
            folders.append(_Node(node.indent, path.rstrip("/") + "/", node.remark, changes, tagged))
        else:
            yield _Node(node.indent, path, node.remark, changes, tagged)
