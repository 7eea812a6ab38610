"""What differs from one tool's plans to the next."""

from __future__ import annotations

import re
from dataclasses import dataclass

from planfile.formats.foreign.outline import Kind, Outline, read_outline


@dataclass(frozen=True)
class Dialect:
    name: str
    globs: tuple[str, ...]
    """Where the tool keeps its plans."""
    place: str = ""
    """A pattern for paths that point to this tool. It weighs as much as two signs."""
    signs: tuple[str, ...] = ()
    """Patterns for lines of the lower-cased text. It takes two to tell the dialect."""
    lists_files: bool = False
    """Its template lists every file to change, so a passing remark adds none."""
    links_changes: bool = False
    """It links to the files that it works on."""
    companions: tuple[str, ...] = ()
    """Globs for the planning documents that share the plan's own folder."""


_FALLBACK = Dialect("claude-code", (".claude/plans/*.md", ".claude/plan/*.md", "plans/*.md"))

_DIALECTS = (
    Dialect(
        "cursor",
        (".cursor/plans/**/*.md",),
        place=r"/\.cursor/plans/|_[0-9a-f]{8}\.plan\.md$",
        signs=("^todos:$", "^overview:$", "^isproject:$"),
        links_changes=True,
    ),
    Dialect(
        "spec-kit",
        ("specs/*/plan.md",),
        place=r"/specs/\d{3}[^/]*/(?:plan|tasks)\.md$",
        signs=(
            "^# technical context",
            "^# constitution check",
            r"^# source code \(",
            "^# complexity track",
        ),
        lists_files=True,
        companions=(
            "spec.md",
            "plan.md",
            "tasks.md",
            "research.md",
            "data-model.md",
            "quickstart.md",
        ),
    ),
    Dialect(
        "superpowers",
        ("docs/superpowers/plans/*.md", "docs/plans/*.md"),
        place="/superpowers/plans/",
        signs=("superpowers:[es]", r"^\*\*for (?:claude|agentic workers)", r"^\*\*tech stack:\*\*"),
        lists_files=True,
    ),
    Dialect(
        "codex-execplan",
        (
            "docs/execplans/**/*.md",
            "docs/exec-plans/**/*.md",
            ".agent/exec_plans/**/*.md",
            "EXECPLAN.md",
        ),
        place="exec[-_]?plan",
        signs=(
            "execplan",
            "^# surprises",
            "^# decision log",
            "^# purpose / big",
            "^# plan of work",
        ),
    ),
    Dialect(
        "openspec",
        ("openspec/changes/*/proposal.md", "openspec/changes/*/tasks.md"),
        place="/openspec/changes/",
        signs=("^# why$(?=(?:\n.*){0,40}\n# what changes$)", "^# what changes$", "affected specs"),
        companions=("proposal.md", "tasks.md", "design.md", "specs/*/spec.md"),
    ),
    Dialect(
        "kiro",
        (".kiro/specs/*/tasks.md",),
        place=r"/\.kiro/specs/",
        signs=("^[_*]requirements: ", r"^[_*]requirements: .*\n\d"),
        companions=("requirements.md", "design.md", "tasks.md"),
    ),
    Dialect(
        "humanlayer",
        ("thoughts/*/plans/*.md",),
        place="/thoughts/(?:[^/]+/){0,2}plans/",
        signs=(
            "^# current state analysis",
            "^# desired end state",
            "^# what we.re not doing",
            "^# automated verification",
        ),
        lists_files=True,
    ),
    Dialect(
        "cline",
        ("implementation_plan.md",),
        signs=(r"^# \[overview", r"^# \[types", r"^# \[files", r"^# \[implementation order"),
        lists_files=True,
    ),
)

WELL_KNOWN: tuple[str, ...] = tuple(
    glob for dialect in (_FALLBACK, *_DIALECTS) for glob in dialect.globs
)


def dialect_of(text: str, path: str) -> str:
    """The tool that most likely wrote a plan. Plain Markdown counts as `claude-code`."""
    return recognise(read_outline(text), path).name


def recognise(outline: Outline, path: str) -> Dialect:
    keys = [*outline.fields, *(["todos"] if outline.todos else [])]
    lines = [f"{key}:" for key in keys] + [
        ("# " if block.kind is Kind.HEADING else "") + block.text[:200]
        for block in outline.blocks
        if block.kind is not Kind.CODE
    ]
    text = "\n".join(lines).lower()

    def score(dialect: Dialect) -> int:
        placed = bool(dialect.place and re.search(dialect.place, f"/{path}".lower()))
        return 2 * placed + sum(bool(re.search(sign, text, re.MULTILINE)) for sign in dialect.signs)

    best = max(_DIALECTS, key=score)
    return best if score(best) >= 2 else _FALLBACK
