"""Which files can be plans. `done` and `stamp` write into whatever counts as one."""

import os
import re

from planfile.base.errors import PlanfileError, Refusal
from planfile.base.files import read_text
from planfile.base.trust import plan_place
from planfile.formats.foreign.labels import FREE_FORM
from planfile.formats.foreign.places import home_of, is_instruction
from planfile.formats.header import Header
from planfile.formats.native.dialect import is_native
from planfile.formats.protocol import PlanFile

_MARKDOWN = (".md", ".markdown", ".mdx", ".mdc")
_NAMED_AS_PLAN = re.compile(r"/plans?/[^/]*$|(?<![a-z])plan(?![a-z])[^/]*$")
_PROJECT_DOCUMENTS = ("changelog", "changes", "history", "contributing", "license", "security")


def can_be_plan(file: str) -> bool:
    """Markdown can, but for a project's standing documents. Plain text must say that it is one."""
    is_link = os.path.islink(file)
    path = (os.path.realpath(file) if is_link else file).lower()
    stem, extension = os.path.splitext(os.path.basename(path))
    subject = stem.partition(".")[0]
    is_named = bool(_NAMED_AS_PLAN.search(path))
    if not os.path.isfile(file) or subject == "readme":
        return False
    if extension in _MARKDOWN:
        return is_named or not (subject in _PROJECT_DOCUMENTS or is_instruction(path))
    if is_link or extension not in ("", ".txt"):
        return False
    try:
        return (is_named and extension == ".txt") or is_native(read_text(file))
    except PlanfileError:
        return False


def is_surely_plan(file: PlanFile) -> bool:
    """Whether more than its being Markdown says so."""
    plan = file.plan
    header = Header(file.text, bare=False)
    has_keys = header.get("status") or plan.head or plan.progress.total
    name = " ".join([*file.path.split("/")[-2:], plan.title])
    is_named = home_of(file.path).glob or "plan" in name.lower()
    return bool(plan.dialect != FREE_FORM or plan.changes or has_keys or is_named)


def read_document(root: str, path: str) -> str:
    """A file that goes into a plan. A link must not pass off another kind, such as `.env`."""
    file = plan_place(root, path)
    kinds = {os.path.splitext(name)[1] for name in (file, os.path.realpath(file))}
    if len(kinds) > 1 and not os.path.isabs(path):
        raise Refusal("unsafe-path", f"{path} is a link to another kind of file")
    return read_text(file)


def read_plan(root: str, path: str) -> str:
    file = plan_place(root, path)
    if os.path.isfile(file) and not can_be_plan(file):
        raise Refusal("unsafe-path", f"{path} leads to a file that is not a plan")
    return read_text(file)
