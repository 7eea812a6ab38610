"""Reading code spans and paths out of a line of Markdown."""

import posixpath
import re

CODE_SPAN = re.compile(r"``((?:[^`]|`(?!`))++)``|`([^`]++)`")
LINK = re.compile(r"\[.{1,300}?\]\((\S+)\)")
_LINE_NUMBERS = re.compile(r"(?::|#L)\d+(?:[-–,:]L?\d+){0,9}$")  # `:3-9`, `#L3-L9`
_ESCAPE = re.compile(r"\\([_*\[\]])")
_EXTENSION = re.compile(r"\.\w{1,12}$")


def code_spans(text: str) -> list[str]:
    return [(span[1] or span[2]).strip() for span in CODE_SPAN.finditer(text)]


def as_code(text: str) -> str:
    """`text` as a code span."""
    if "`" not in text:
        return f"`{text}`"
    return f"`` {text} ``"


def hide_code(text: str) -> str:
    """`text` with an `x` for each character of its code spans."""
    if "`" not in text:
        return text
    return CODE_SPAN.sub(lambda span: "x" * len(span[0]), text)


def strip_markup(text: str) -> str:
    """`text` without the backticks, bold or quotes around it."""
    text = text.strip()
    for mark in ("**", "`", "`", '"', "'", "**"):
        enclosed = text.startswith(mark) and text.endswith(mark) and len(text) > 2 * len(mark)
        if enclosed and not text.startswith("**/"):  # `**/build/**` is a glob.
            text = text[len(mark) : -len(mark)].strip()
    return text


def clean_path(text: str) -> str:
    """A path as git spells it. A folder keeps its closing slash."""
    text = strip_markup(text)
    link = LINK.fullmatch(text)
    text = _LINE_NUMBERS.sub("", link[1] if link else text)
    if not text:
        return ""
    if "\\" in text:
        text = _ESCAPE.sub(r"\1", text).replace("\\", "/")
    if text.endswith("/") and text.strip("/"):
        return posixpath.normpath(text) + "/"
    return posixpath.normpath(text)


def has_line_numbers(text: str) -> bool:
    """Whether a path in the text points at some lines, and so not at the whole file."""
    return bool(re.search(r"\w(?::L?|#L)\d", text))


def _has_extension(text: str) -> bool:
    return bool(_EXTENSION.search(text[-14:]))


def could_be_path(text: str) -> bool:
    return _has_extension(text) or ("/" in text and " " not in text) or text.endswith("/")


def is_whole_path(text: str) -> bool:
    """Whether a word is a path, and not only the start of one like `docs/Terms and Fees.md`."""
    return " " not in text and (_has_extension(text) or text.endswith(("/", "*")))


def is_clearly_file(text: str) -> bool:
    """Whether a word has both a folder and an extension, unlike `Cart.total` and `and/or`."""
    return "/" in text and " " not in text and _has_extension(text)
