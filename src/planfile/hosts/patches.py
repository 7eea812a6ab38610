"""How file tools change a text. OpenAI's models use patches, in whichever host."""

from collections.abc import Mapping

from planfile.hosts.events import Write

_FRAME = ("*** Begin Patch", "*** End Patch", "*** End of File")
_SIDES = ("old", "new")  # As in `old_string`, `old_str` and `oldString`.


def patch_writes(patch: str) -> list[Write]:
    """The files in a patch's headers, such as `*** Add File: path`. A header may be indented."""
    headers = []
    for line in map(str.strip, patch.split("\n")):
        if line.startswith("*** ") and line not in _FRAME:
            verb, _, path = line.removeprefix("***").partition(":")
            headers.append((verb.strip(), path.strip()))
    keeping = ["Add File", "Update File"]
    if headers and headers[-1][0] == "Add File":
        keeping.append("Delete File")  # A patch rewrites a whole file by deleting and adding it.
    return [Write(path=path, keeps_file=verb in keeping) for verb, path in headers]


def foresee(text: str, name: str, arguments: Mapping[str, object]) -> str:
    """The text of the file `name` after a call to any host's file tool, or the likeliest."""
    said = {key.lower(): value for key, value in arguments.items() if isinstance(value, str)}
    for value in said.values():
        if _FRAME[0] in value:
            return _patched(text, name, value)
    old, new = (next((said[key] for key in said if key.startswith(start)), "") for start in _SIDES)
    if old:
        return text.replace(old, new)
    edits = arguments.get("edits")
    for edit in edits if isinstance(edits, list) else ():
        text = foresee(text, name, edit) if isinstance(edit, dict) else text
    return said.get("content", said.get("file_text", new or text))


def _patched(text: str, name: str, patch: str) -> str:
    for section in patch.split("\n*** "):
        header, _, body = section.partition("\n")
        for hunk in f"\n{body}".split("\n@@") if header.rstrip().endswith(name) else ():
            lines = hunk.split("\n")[1:]
            old, new = ("\n".join(x[1:] for x in lines if x[:1] != sign) for sign in "+-")
            text = text.replace(old, new, 1) if old else text + new
    return text
