"""Whether an agent's last message asks for more than approval of its plan. On the hook's path."""

import re
from collections.abc import Iterator

from planfile.task.words import STALE_QUESTION, table

_LONGEST_QUESTION = 50  # In words. A longer one is about something else.
_LONGEST_PHRASE = 6


# Phrases that call for an answer, even without a question mark.
_INVITATIONS = table("""
    let me know, lmk, tell me, say so, say the word, say if, say yes, reply yes, answer yes
    type yes, with yes, y n, yes no, please confirm, please advise, please choose, please pick
    if you want, if you'd like, if you like, if you would like, if you prefer, if you'd prefer
    if you'd rather, if you wish, unless you, i can also, i could also, happy to, want me to
    should i, shall i, should we, shall we, do you, would you, can you, could you, your call
    up to you, i need to know
""")
# A question is about the plan if it is made of the phrases of the next three tables.
_APPROVING = table("""
    proceed, go, go ahead, start, begin, get started, get going, continue, move forward, move ahead
    implement, implementing, implementation, execute, apply, carry out, carry it out, carry on
    build it, kick it off, approve, approved, approval, green light, sign off, ready, lgtm
    look good, looks good, look right, looks right, look ok, looks ok, look okay, looks okay
    look correct, look reasonable, look fine, sound good, sounds good, sound right, sound ok
    sound okay, sound reasonable, sound like a plan, work for you, works for you, happy with
    plan ok, plan okay, plan work, plan good, plan acceptable, plan make sense, ok with this plan
    ok with the plan, okay with this plan, okay with the plan, agree with this plan
    agree with the plan, how does this look, how does this plan look, how does the plan look
    how does this sound, how does that sound, make these changes, make the changes
    make those changes, make the edits, make these edits, apply the changes, apply these changes
    with these changes, with the changes, implement these changes, implement the changes
    build this, run with this, run with it, seem reasonable, seem right, seem ok, sounds right
    match what you want, match what you had in mind, with these steps, go for it
""")
_REVISING = table("""
    change, changes, changed, adjust, adjusted, adjustments, tweak, tweaks, tweaked, revise
    revisions, modify, modifications, refine, amend, edits, feedback, questions, concerns
    thoughts, cancel, replan, re plan, wait, hold off, not
""")
_NEUTRAL = table("""
    shall, should, can, may, do, does, would, will, is, are, how, i, i'll, i'm, me, we, you, you'd
    you're, your, my, it, this, that, these, the, a, any, anything, something, everything, all
    there, what, want, like, prefer, rather, need, needs, have, make, to, with, and, if, when, once
    then, so, now, first, before, as, on, for, of, in, just, please, ok, okay, good, happy, plan
    approach, proposal, updated, revised, above, as is, as written, as described, as outlined
    as planned, as proposed, work, working, coding, let me know, lmk, tell me, say, say so, give
    say the word, reply, type, answer, confirm, whether, yes, y n, yes no, review, right away
""")


def asks_something_else(last_words: str) -> bool:
    """Whether a bare `yes` could answer something other than "shall I carry out the plan?"."""
    asks_approval = False
    invites_changes = False
    for sentence in _sentences(last_words):
        words = re.findall(r"\w+(?:'\w+)?", sentence)
        is_question = sentence.endswith("?")
        if not is_question and not _invites_answer(words):
            continue
        topics = _topics(words)
        if "other" in topics:
            return True
        if "approval" in topics:
            asks_approval = True
        elif is_question and words[0] != "or":
            return True  # To `Any changes?`, yes means the opposite of an approval.
        else:
            invites_changes = True
    return invites_changes and not asks_approval


def _invites_answer(words: list[str]) -> bool:
    sentence = f" {' '.join(words)} "
    return any(f" {phrase} " in sentence for phrase in _INVITATIONS)


def _topics(words: list[str]) -> set[str]:
    """The topic of each choice that a sentence offers: approval, changes or other."""
    if not words or len(words) > _LONGEST_QUESTION:
        return {"other"}
    choices = re.split(r"\b(?:or|otherwise)\b", " ".join(words))
    return {_topic(choice.split()) for choice in choices if choice.strip()} or {"other"}


def _topic(words: list[str]) -> str:
    tables = (_APPROVING, _REVISING, _NEUTRAL)
    used = set()
    start = 0
    while start < len(words):
        lengths = [_phrase_length(words, start, table) for table in tables]
        longest = max(lengths)
        if not longest:
            return "other"
        used.add(tables[lengths.index(longest)])
        start += longest
    if _REVISING in used:
        return "changes"
    return "approval" if _APPROVING in used else "other"


def _phrase_length(words: list[str], start: int, table: frozenset[str]) -> int:
    """The number of words in the table's longest phrase that begins at `start`, or 0."""
    for length in range(min(_LONGEST_PHRASE, len(words) - start), 0, -1):
        if " ".join(words[start : start + length]) in table:
            return length
    return 0


def _sentences(markdown: str) -> list[str]:
    """The sentences outside code, in lower case. A question keeps its question mark."""
    text = "\n".join(_prose_lines(markdown))
    text = re.sub(r"\n *+(?=[a-z])", " ", text)  # Joins the lines of a wrapped sentence.
    text = re.sub(r"``[^\n]{1,200}?``|`[^`\n]*`", _without_question_marks, text)
    text = re.sub(r"(?:https?://|www\.)\S*[\w/=]", "url", text)
    text = text.lower().replace("’", "'").replace("？", "?").replace("_", " ")
    text = text.replace(STALE_QUESTION, "\nproceed?")
    text = re.sub(r"\?+(?: ?[(\[]y(?:es)?/no?[)\]])?", "?\n", text)
    sentences = re.split(r"\n|[.!:;][*\s]|—| [–-] ", text)
    return [sentence for sentence in sentences if sentence]


def _without_question_marks(code: re.Match[str]) -> str:
    return code[0].replace("?", "")


def _prose_lines(markdown: str) -> Iterator[str]:
    """The lines outside code blocks. A fence that is never closed hides nothing."""
    fence = ""
    fenced: list[str] = []
    in_list = False
    after_text = False
    for line in markdown.splitlines():
        content = line.strip()
        if fence:
            fenced.append(line)
            if content.startswith(fence) and not content.strip(fence[0]):
                fence, fenced = "", []
        elif opening := re.match(r"`{3,}+(?!.*`)|~{3,}", content):
            fence = opening[0]
        elif re.match(r"(?:[-*+]|\d+[.)]) ", content):
            in_list = True
            yield line
        elif not line.startswith(("    ", "\t")):
            if content and not line.startswith(" "):
                in_list = False
            after_text = bool(content)
            yield line
        elif in_list or after_text:  # Any other indented line is code.
            yield line
    yield from fenced
