"""The patches with which OpenAI's models change files, in whichever host."""

from planfile.hosts.events import Write

_FRAME = ("*** Begin Patch", "*** End Patch", "*** End of File")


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
