"""The words in a plan that could be files. Only a repository can say which of them are."""

import re

from planfile.formats.markup import clean_path, code_spans
from planfile.formats.model import Plan
from planfile.formats.native.document import Document

_WORD = re.compile(r"[\w@.+~/\\()\[\]$-]+")


def mentions(document: Document, plan: Plan) -> list[str]:
    """The findings' paths, the scope, then the words of the body outside its blocks."""
    in_blocks = document.body.block_lines()
    body = range(document.header.end, len(document.lines))
    text = "\n".join(document.lines[index] for index in body if index not in in_blocks)
    found = [*(finding.path for finding in plan.findings), *plan.scope.in_, *plan.scope.out]
    found += [clean_path(span) for span in code_spans(text) if "\n" not in span]
    for word in dict.fromkeys(_WORD.findall(text.replace("](", " "))):
        # A plain word is a file only if it is spelt like `Makefile` or `LICENSE`.
        if "." in word[:-1] or "/" in word or word.isupper() or word.rstrip(".)").endswith("file"):
            word = word.rstrip(".)]")
            found += [clean_path(word), clean_path(word.lstrip("(["))]
    return [path for path in dict.fromkeys(found) if 0 < len(path) < 1024 and "\0" not in path]
