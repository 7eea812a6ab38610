"""The words that say whether a file is created or deleted. Words that leave a doubt say nothing."""

import re

from planfile.formats.model import Action

_LONGEST = 200  # Only the start of a text can say it.
_BREAK = r"\s*+(?:[.;,:(|)\]—–]|--?\s)"
_DELETE = r"(?:(?:to|will) be |to )?(?:delete|remove)d?"
_WHOLLY = r"(?: entirely| completely| altogether)?"
_THE_FILE = r"(?:(?:the |this )?(?:whole |entire |old |obsolete |unused |empty )?file|this module)"
# Why a file goes, as against what goes from it: "unused", but not "unused imports".
_REASON = (
    r"(?:now |all )?(?:no longer|not (?:needed|used)|nothing|nobody|it is|it.s|since|because"
    r"|(?:replaced|superseded|merged|moved|folded) (?:by|in|into|to|with))\b"
    r"|(?:now )?(?:unused|obsolete|dead(?: code)?|deprecated|redundant|empty)(?:$|[.;,)])"
)

_DELETES_THE_FILE = re.compile(
    rf"(?:{_DELETE} {_THE_FILE}|file (?:is )?{_DELETE}){_WHOLLY}(?:$|{_BREAK}| since | because )"
)
_DELETES = re.compile(
    rf"{_DELETE}(?: it)?{_WHOLLY}"
    rf"(?:$|[.;](?:\s|$)| ?\|| since | because |{_BREAK}\s*(?:{_REASON}))"
)
_CREATES = re.compile(
    rf"(?:new|(?:to be |to )?created?(?: it)?)(?:$|{_BREAK})"
    r"|(?:(?:create |add )?(?:a )?new (?:test )?(?:file|module)|create (?:the |this )?file"
    rf"|add this file)(?:$|{_BREAK}| (?:with|for|that|which|holding|containing)\b)"
)
_ADDS = re.compile(r"add(?:ed)?(?: file)?|🆕")
_MODIFIES = re.compile(r"(?:edit(?:ed)?|(?:update|change)d?|modif(?:y|ied))(?: file)?")
_WORD = re.compile(r"[a-z]+")
_BRACKETED = re.compile(r"[(\[]([^()\[\]]*)[)\]]")


def action_of_tag(tag: str) -> Action | None:
    """What a word or a remark beside a path says: `Create a.py`, `a.py (deleted)`."""
    words = _plain(tag).strip("()[]: ")
    if _ADDS.fullmatch(words):
        return "create"
    if _MODIFIES.fullmatch(words):
        return "modify"
    return action_of_summary(words)


def action_of_summary(summary: str, *, has_details: bool = False) -> Action | None:
    """What a summary says of the whole file: `delete`, but not `delete the helper`.

    With `has_details`, blocks or bullets follow, and a lone `delete` may be about those.
    """
    words = _plain(summary)
    remark = _BRACKETED.match(words)
    if remark:
        return action_of_tag(remark[1])
    if _CREATES.match(words):
        return "create"
    if _DELETES_THE_FILE.match(words) or (_DELETES.match(words) and not has_details):
        return "delete"
    return None


def says_modify(line: str, path: str) -> bool:
    """Whether a word beside a path says so: `Modify a.py`, `a.py (edit)`, `a.py: update it`."""
    before, _, after = line.replace("`", "").partition(path)
    beside = (*_WORD.findall(_plain(before))[-1:], *_WORD.findall(_plain(after))[:1])
    return any(_MODIFIES.fullmatch(word) for word in beside)


def _plain(text: str) -> str:
    return text[:_LONGEST].lower().replace("*", "").strip(" _")
