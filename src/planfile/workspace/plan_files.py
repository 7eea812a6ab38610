"""Which files can be plans. `done` and `stamp` write into whatever counts as one."""

import os
import re

from planfile.errors import PlanfileError, Refusal
from planfile.files import read_text
from planfile.formats.foreign.places import INSTRUCTION_NAMES
from planfile.formats.native.dialect import is_native
from planfile.trust import plan_place

_MARKDOWN = (".md", ".markdown", ".mdx", ".mdc")
_NAMED_AS_PLAN = re.compile(r"/plans?/[^/]*$|(?<![a-z])plan(?![a-z])[^/]*$")
_PROJECT_DOCUMENTS = {
    *("changelog", "changes", "history", "contributing", "license", "code_of_conduct"),
    *("skill", *INSTRUCTION_NAMES),
}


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
        return is_named or subject not in _PROJECT_DOCUMENTS
    if is_link or extension not in ("", ".txt"):
        return False
    try:
        return (is_named and extension == ".txt") or is_native(read_text(file))
    except PlanfileError:
        return False


def read_plan(root: str, path: str) -> str:
    file = plan_place(root, path)
    if os.path.isfile(file) and not can_be_plan(file):
        raise Refusal("unsafe-path", f"{path} leads to a file that is not a plan")
    return read_text(file)
