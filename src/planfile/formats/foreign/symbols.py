"""The files that a plan names only by their class, as Java and React plans do."""

import posixpath
import re
from collections import Counter
from dataclasses import replace
from functools import lru_cache

from planfile.formats.foreign.markdown import Markdown
from planfile.formats.foreign.path_index import PathIndex

_SOURCE_FILE = re.compile(r".*\.(?:java|kt|scala|cs|swift|php|tsx?|jsx?|vue|svelte)")
_CLASS = r"(?:[A-Z]+[a-z0-9]+){2,}+[A-Z]*+"
# "TollBooth", "`TollBooth.open()`", but not "TollBooth.java" or any other code.
_CLASS_IN_TEXT = re.compile(
    rf"`(?P<quoted>{_CLASS})(?:\.\w+\([^`]*)?`|`[^`]*+`"
    rf"|(?<![\w/.@-])(?P<bare>{_CLASS})(?![\w/-]|\.\w)"
)


def with_files_for_classes(markdown: Markdown, repository: PathIndex) -> Markdown:
    """The text, with a path for each class in a task or heading that has a file of its name."""
    files = _files_by_class(repository)

    def path_of(found: re.Match[str]) -> str:
        path = files.get(found["quoted"] or found["bare"])
        return f"`{path}`" if path else found[0]

    elements = []
    for element in markdown.elements:
        if element.type in ("heading", "item"):
            elements.append(replace(element, lines=[_CLASS_IN_TEXT.sub(path_of, element.text)]))
        elif element.type == "paragraph":  # It may introduce a list: "Out of scope:".
            elements.append(element)
    return replace(markdown, elements=elements)


@lru_cache(maxsize=1)
def _files_by_class(repository: PathIndex) -> dict[str, str]:
    sources = filter(_SOURCE_FILE.fullmatch, repository)
    names = {path: posixpath.splitext(posixpath.basename(path))[0] for path in sources}
    uses = Counter(names.values())
    return {name: path for path, name in names.items() if uses[name] == 1}
