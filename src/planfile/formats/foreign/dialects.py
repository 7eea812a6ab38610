"""The tools whose plans are recognised, and what differs from one to the next."""

import re
from dataclasses import dataclass

from planfile.formats.foreign.markdown import Markdown


@dataclass(frozen=True)
class Dialect:
    """One tool's plans. It takes two signs to recognise them, and the path counts as two."""

    name: str
    globs: str  # Where the tool keeps its plans, with spaces between.
    path: str = ""  # A pattern for the path of such a plan.
    headings: tuple[str, ...] = ()  # Signs: patterns for the start of a heading, in lower case.
    lines: tuple[str, ...] = ()  # Signs: patterns for any line or front matter key, in lower case.
    lists_files: bool = False  # Its template lists every file to change.
    links_changes: bool = False  # It links to the files that it changes.
    companions: str = ""  # Globs for the planning documents in the plan's folder.


_PLAIN = Dialect("claude-code", ".claude/plans/*.md .claude/plan/*.md plans/*.md")
_DIALECTS = (
    Dialect(
        "cursor",
        ".cursor/plans/**/*.md",
        path=r"/\.cursor/plans/|_[0-9a-f]{8}\.plan\.md$",
        lines=("^todos:$", "^overview:$", "^isproject:$"),
        links_changes=True,
    ),
    Dialect(
        "spec-kit",
        "specs/*/plan.md",
        path=r"/specs/\d{3}[^/]*/(?:plan|tasks)\.md$",
        headings=("technical context", "constitution check", r"source code \(", "complexity track"),
        lists_files=True,
        companions="spec.md plan.md tasks.md research.md data-model.md quickstart.md",
    ),
    Dialect(
        "superpowers",
        "docs/superpowers/plans/*.md docs/plans/*.md",
        path="/superpowers/plans/",
        lines=("superpowers:[es]", r"^\*\*for (?:claude|agentic workers)", r"^\*\*tech stack:\*\*"),
        lists_files=True,
    ),
    Dialect(
        "codex-execplan",
        "docs/execplans/**/*.md docs/exec-plans/**/*.md .agent/exec_plans/**/*.md EXECPLAN.md",
        path="exec[-_]?plan",
        headings=("surprises", "decision log", "purpose / big", "plan of work"),
        lines=("execplan",),
    ),
    Dialect(
        "openspec",
        "openspec/changes/*/proposal.md openspec/changes/*/tasks.md",
        path="/openspec/changes/",
        # "Why" is a sign only if "What changes" follows soon.
        headings=("why(?:\n.*){0,40}\n# what changes$", "what changes$"),
        lines=("affected specs",),
        companions="proposal.md tasks.md design.md specs/*/spec.md",
    ),
    Dialect(
        "kiro",
        ".kiro/specs/*/tasks.md",
        path=r"/\.kiro/specs/",
        lines=("^[_*]requirements: ", r"^[_*]requirements: .*\n\d"),
        companions="requirements.md design.md tasks.md",
    ),
    Dialect(
        "humanlayer",
        "thoughts/*/plans/*.md",
        path="/thoughts/(?:[^/]+/){0,2}plans/",
        headings=(
            "current state analysis",
            "desired end state",
            "what we.re not doing",
            "automated verification",
        ),
        lists_files=True,
    ),
    Dialect(
        "cline",
        "implementation_plan.md",
        headings=(r"\[overview", r"\[types", r"\[files", r"\[implementation order"),
        lists_files=True,
    ),
)

WELL_KNOWN = tuple(glob for dialect in (_PLAIN, *_DIALECTS) for glob in dialect.globs.split())


def recognise(markdown: Markdown, path: str) -> Dialect:
    """The tool that most likely wrote a plan. Plain Markdown counts as `claude-code`."""
    lines = [f"{key}:" for key in markdown.front_matter]
    if markdown.todos:
        lines.append("todos:")
    for element in markdown.elements:
        if element.type == "heading":
            lines.append(f"# {element.text[:200]}")
        elif element.type != "code":
            lines.append(element.text[:200])
    text = "\n".join(lines).lower()

    def count_signs(dialect: Dialect) -> int:
        signs = [*dialect.lines, *(f"^# {heading}" for heading in dialect.headings)]
        count = sum(1 for sign in signs if re.search(sign, text, re.MULTILINE))
        if dialect.path and re.search(dialect.path, f"/{path}".lower()):
            count += 2
        return count

    best = max(_DIALECTS, key=count_signs)
    return best if count_signs(best) >= 2 else _PLAIN
