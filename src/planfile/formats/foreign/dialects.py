"""The tools whose plans are recognised, and what differs from one to the next."""

import re
from dataclasses import dataclass

from planfile.formats.foreign.labels import FREE_FORM
from planfile.formats.foreign.markdown import Markdown


@dataclass(frozen=True)
class Dialect:
    """One tool's plans. It takes two signs to recognise them, and the path counts as two."""

    name: str
    path: str = ""  # A pattern for the path of such a plan.
    headings: tuple[str, ...] = ()  # Signs: patterns for the start of a heading, in lower case.
    lines: tuple[str, ...] = ()  # Signs: patterns for any line or front matter key, in lower case.
    lists_files: bool = False  # Its template lists every file to change.
    links_changes: bool = False  # It links to the files that it changes.
    companions: str = ""  # Globs for the planning documents in the plan's folder.


# In a sign, `\n` is the start or the end of a line.
_PLAIN = Dialect(FREE_FORM)
_DIALECTS = (
    Dialect(
        "cursor",
        path=r"/\.cursor/plans/|_[0-9a-f]{8}\.plan\.md$",
        lines=("\ntodos:\n", "\noverview:\n", "\nisproject:\n"),
        links_changes=True,
    ),
    Dialect(
        "spec-kit",
        path=r"/specs/\d{3}[^/]*/(?:plan|tasks)\.md$",
        headings=("technical context", "constitution check", r"source code \(", "complexity track"),
        lists_files=True,
        companions="spec.md plan.md tasks.md research.md data-model.md quickstart.md",
    ),
    Dialect(
        "superpowers",
        path="/superpowers/plans/",
        lines=(
            "superpowers:[es]",
            r"\n\*\*for (?:claude|agentic workers)",
            r"\n\*\*tech stack:\*\*",
        ),
        lists_files=True,
    ),
    Dialect(
        "codex-execplan",
        path=r"exec[-_]?plan|/\.agent/plans/",
        headings=("surprises", "decision log", "purpose / big", "plan of work"),
        lines=("execplan",),
    ),
    Dialect(
        "openspec",
        path="/openspec/changes/",
        # "Why" is a sign only if "What changes" follows soon.
        headings=("why(?:\n.*){0,40}\n# what changes\n", "what changes\n"),
        lines=("affected specs",),
        companions="proposal.md tasks.md design.md specs/*/spec.md",
    ),
    Dialect(
        "kiro",
        path=r"/\.kiro/specs/",
        lines=("\n[_*]requirements: ", r"\n[_*]requirements: .*\n\d"),
        companions="requirements.md design.md tasks.md",
    ),
    Dialect(
        "humanlayer",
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
        headings=(r"\[overview", r"\[types", r"\[files", r"\[implementation order"),
        lists_files=True,
    ),
    Dialect(
        "gsd",
        path=r"/\.planning/.*plan(?:-[^/]*)?\.md$",
        headings=("execution context",),
        lines=("\nfiles_modified:\n", "\nmust_haves:\n", "\nwave:\n"),
        lists_files=True,
    ),
    Dialect(
        "conductor",
        path="/conductor/(?:tracks|archive)/",
        lines=("\ntask: conductor - ", r"\ntask: .*\n(?:.*\n){0,20}task: "),
        companions="spec.md plan.md metadata.json workflow.md",
    ),
    Dialect(
        "bmad",
        path="/_bmad-output/",
        headings=(r"story \w+\.\d", "tasks / subtasks", "dev notes", "dev agent record"),
        companions="sprint-status.yaml deferred-work.md",
    ),
)


def recognise(markdown: Markdown, path: str) -> Dialect:
    """The tool that most likely wrote a plan. Plain Markdown counts as `claude-code`."""
    lines = [f"{key}:" for key in markdown.lists]
    for element in markdown.elements:
        if element.type == "heading":
            lines.append(f"# {element.text[:200]}")
        elif element.type != "code":
            lines.append(element.text[:200])
    text = "\n".join(["", *lines, ""]).lower()

    def count_signs(dialect: Dialect) -> int:
        signs = [*dialect.lines, *(f"\n# {heading}" for heading in dialect.headings)]
        count = sum(1 for sign in signs if re.search(sign, text))
        if dialect.path and re.search(dialect.path, f"/{path}".lower()):
            count += 2
        return count

    best = max(_DIALECTS, key=count_signs)
    return best if count_signs(best) >= 2 else _PLAIN
