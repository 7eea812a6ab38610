"""The line grammar that the formats share. On the hook's path: standard library only."""

import re

_OWN_KEYS = ("mode", "status", "generated", "head", "branch")


def without_progress(text: str) -> list[str]:
    """The lines that an approval is bound to: not planfile's own header keys, and ticks only in blocks."""
    lines: list[str] = []
    in_header, titled, closer = True, False, None
    for line in re.split(r"\r\n?|\n", text.removeprefix("\ufeff").rstrip()):
        bare = line.strip().lower()
        if in_header and bare.startswith(
            ("#", "```", "~~~", "<<<<<")
        ):  # As in `document/header.py`.
            in_header, titled = not titled and bool(re.match(r"#(?!#)|##\s*plan\s*:", bare)), True
        if closer:
            closer = (
                None if line.lower().startswith(closer) and bare.endswith("replace") else closer
            )
        elif bare.startswith("<<<<<") and "search" in bare:
            closer = line[: line.rindex("<") + 1].replace("<", ">")
        elif in_header and bare.partition(":")[0].strip("-*_` ") in _OWN_KEYS:
            continue
        elif "[x]" in bare:
            line = re.sub(r"^(\s*(?:[-*+]|\d+[.)])\s+)\[[xX]\]", r"\1[ ]", line)
        lines.append(line)
    return lines
