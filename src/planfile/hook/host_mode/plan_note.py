"""planfile's note in a host's plan file, for a host whose dialog hides all else.

Depending on the terminal, the dialog shows the top of a long plan or its end, so the note stands
at both. It is a block quote, and no part of the plan.
"""

import os
import re
from contextlib import suppress

from planfile.base.errors import PlanfileError
from planfile.base.files import read_text, write_text
from planfile.base.text import fenced

_LABEL = "> **From planfile**"
_NOTE = rf"{re.escape(_LABEL)}.*(?:\n>.*)*"
_LINES_IN_VIEW = 15


def write_note(file: str, text: str, note: str, appendix: str = "") -> bool:
    """Put a note around a file's plan, provided that this is still its text."""
    noted = f"{_quoted(note)}\n\n{text}"
    if appendix:
        noted += f"\n\n{_quoted(appendix)}\n"
    if (text + appendix).count("\n") > _LINES_IN_VIEW:
        noted += f"\n\n{_quoted(note)}\n"
    try:
        if without_note(read_text(file)).strip() != text.strip():
            return False
        _rewrite(file, noted)
    except (PlanfileError, OSError):
        return False
    return True


def erase_note(file: str) -> None:
    with suppress(PlanfileError, OSError):
        text = read_text(file)
        if without_note(text) != text:
            _rewrite(file, without_note(text))


def _rewrite(file: str, text: str) -> None:
    """The file keeps its time, or the host would refuse the agent's next write as out of date."""
    before = os.stat(file)
    write_text(file, text)
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))


def without_note(text: str) -> str:
    """The text as it was, or as it has been edited around the note."""
    if _LABEL not in text:
        return text
    text = re.sub(rf"\A{_NOTE}(?:\n\r?\n)?", "", text)
    text = re.sub(rf"(?:\n\n{_NOTE}\n?)+\Z", "", text)
    return re.sub(rf"(?m)^{_NOTE}\n?", "", text)


def _quoted(note: str) -> str:
    """As code, since it holds paths and commit subjects."""
    lines = fenced(note).splitlines()
    return "\n".join([f"{_LABEL} (not part of the plan)", *(f"> {line}" for line in lines)])
