"""The words in a plan that could be files. Only a repository can say which of them are."""

from __future__ import annotations

import re

from planfile.formats.native.entries import clean_path, code_spans
from planfile.formats.native.parser import Document

_WORD = re.compile(r"[\w@.+~/\\()\[\]$-]+")


def mentions(document: Document) -> list[str]:
    """From the whole body except its blocks, in order."""
    plan = document.plan
    found = [*(finding.path for finding in plan.findings), *plan.scope.in_, *plan.scope.out]
    code = {index for span in document.scan.spans for index in range(span.start, span.end)}
    body = document.source.lines
    text = "\n".join(
        body[index] for index in range(document.header.end, len(body)) if index not in code
    )
    found += [clean_path(span) for span in code_spans(text) if "\n" not in span]
    for word in dict.fromkeys(_WORD.findall(text.replace("](", " "))):
        # A plain word is a file only if it is spelt like `Makefile` or `LICENSE`.
        if "." in word[:-1] or "/" in word or word.isupper() or word.rstrip(".)").endswith("file"):
            word = word.rstrip(".)]")
            found += [clean_path(word), clean_path(word.lstrip("(["))]
    return [path for path in dict.fromkeys(found) if 0 < len(path) < 1024 and "\0" not in path]
