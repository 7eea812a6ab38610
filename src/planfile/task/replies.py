"""Whether a person's reply approves a plan, and what else it could be an answer to.

A reply approves only if all of it is in the tables below, since any other word could be a
condition. A phrase that is missing costs one more message, so add only those with one meaning.
"""

import re
from itertools import pairwise
from typing import Literal

from planfile.formats.fences import without_fences
from planfile.task.words import APPROVALS, STALE_QUESTION, normalize

Meaning = Literal["approval", "yes", "near", "other"]

_LONGEST_REPLY = 200  # In characters.
_LONGEST_QUESTION = 300
_LONGEST_PHRASE = 7  # In words.


def _table(entries: str) -> set[str]:
    """Commas or line ends separate the entries, which are spelt as `_words` gives them."""
    return {entry.strip() for entry in entries.replace("\n", ",").split(",")} - {""}


def _each(firsts: str, seconds: str) -> set[str]:
    return {f"{first} {second}" for first in _table(firsts) for second in _table(seconds)}


_SPELLINGS = {
    **dict.fromkeys(("y", "yep", "yeah", "yup", "yea", "ya", "aye"), "yes"),
    **dict.fromkeys(("k", "kk", "okay", "alright"), "ok"),
    **dict.fromkeys(("thx", "ty", "cheers"), "thanks"),
    **dict.fromkeys(("pls", "plz"), "please"),
    **dict.fromkeys(",.!;:*—–…。！-\n", "."),
}
_GOOD = "good, great, fine, ok, right, solid, perfect, reasonable, correct, all good"
_PLAN = "the plan, this plan, that plan, your plan, plan, the updated plan"
_WORK = f"{_PLAN}, it, this, that, the changes, these changes, all of it, everything"

_APPROVING = {
    *_table("""
        go, go ahead, go right ahead, go for it, proceed, implement, execute, apply, start, begin
        lgtm, approve, approved, accept, accepted, i approve, plan approved, you have my approval
        green light, good to go, ok to proceed, its a go, all systems go, make it so, get it done
        make it happen, lets roll, get started, get going, get to work, move forward, carry it out
        make the changes, have at it, crack on, go-ahead
    """),
    *_each("implement, execute, apply, approve, i approve, accept, carry out", _WORK),
    *_each("go ahead with, proceed with, move forward with", f"{_WORK}, the implementation"),
    *_each("follow, run, go with, im happy with, happy with", _PLAN),
    *_each("ship, build", "it, this"),
    *_each("start, begin", "implementing, implementation, the implementation, coding, building"),
    *_each("looks, seems, it looks, this looks, that looks, all looks, everything looks", _GOOD),
    *_each("plan looks, the plan looks, this plan looks, the changes look, the plan is", _GOOD),
}
# These agree, but could as well answer another question.
_AGREEING = {
    *_table("""
        yes, ok, sure, sure thing, fine, all right, agreed, i agree, absolutely, definitely, +1
        of course, please do, do it, do that, send it, go with that, continue, carry on, keep going
        go on, sgtm, sounds like a plan, that works, works for me, makes sense, fine by me, all good
        perfect, confirmed, no objections, no changes needed, do this, 👍, 👌, ✅, ✔, 🚀, 🚢
    """),
    *_each("sounds, that sounds, thats", _GOOD),
}
_PRAISE = _table("""
    good, great, nice, cool, awesome, excellent, love it, i like it, good plan, great plan
    nice plan, solid plan, nice work, good work, great work, good job
""")
_FILLERS = _table("""
    ., please, thanks, thank you, now, then, and, just, lets, you can, you may, feel free to, youre
    were, to me, for me, as is, as planned, as written, as described, as proposed, when ready
    when youre ready, 🙏, 🙂, 😊, 🎉
""")
_LOOKALIKES = {f"{word} start" for word in _PRAISE | _table(_GOOD) - {"ok"}}
_PHRASES = _APPROVING | _AGREEING | _PRAISE | _FILLERS | _LOOKALIKES
_OPEN_ENDS = (" and", " just")
_NEGATIONS = _table("no, not, dont, doesnt, cant, never, nothing")
_EVERYDAY = _table("go, implement, execute, apply, start, begin, accept")

# In an agent's message, these call for an answer even without a question mark.
_INVITING = _table("""
    let me know, tell me, say so, say the word, say if, say yes, reply, answer yes, type yes, yes no
    yes n, please confirm, please advise, please choose, please pick, pick one, choose one
    if you want, if youd like, if you like, if you would like, if you prefer, if youd prefer
    if youd rather, if you wish, unless you, i can also, i could also, happy to, want me to
    shall i, should we, shall we, do you, would you, can you, could you, up to you, i need to know
    should i, say go, type go, choose between, which one, your call, your choice
""")
# A question is about the plan if the next three tables cover it. By itself, Go is a language.
_ASKING_APPROVAL = {
    *_table("""
        proceed, go ahead, say go, reply go, reply with go, type go, good to go, ready to go, ready
        start, begin, get started, continue, move forward, implement, implementing, implementation
        execute, apply, carry out, carry it out, approve, approval, work for you, make the changes
        make these changes, apply these changes, apply the changes, with these changes
        how does this look, how does this plan look, how does this sound, how does that sound
    """),
    *_each("look, looks, sound, sounds, plan", _GOOD),
}
_ASKING_CHANGES = _table("""
    change, changes, changed, adjust, adjusted, adjustments, tweak, tweaks, revise, modify, refine
    edits, feedback, questions, concerns, thoughts, cancel, re-plan, wait, not, leave plan mode
""")
_NEUTRAL = _table("""
    shall, should, can, may, do, does, would, will, is, are, i, ill, im, me, we, you, youd, youre
    your, my, it, this, that, these, the, a, any, anything, something, everything, all, there, what
    want, like, need, have, make, to, with, and, if, when, once, then, so, now, first, before, as
    on, for, of, in, just, please, ok, good, happy, plan, updated, revised, above, let me know
    tell me, say the word, confirm, yes, n, no, user, lets
""")
_ASKING = _ASKING_APPROVAL | _ASKING_CHANGES | _NEUTRAL
_PRESENTING = _table("""
    approve, approval, proceed, ready, say go, here is the plan, heres the plan, here is my plan
    heres my plan, updated plan, revised plan
""")
# With one of these, the choices may be anywhere in the message.
_CHOOSING = _table("""
    which, what, or, pick, choose, choice, option, options, prefer, preference, think, thoughts
    call, know, tell, decide, up
""")
_SUGGESTS = {"golang": "go", "language": "go", "look": "looks", "seem": "seems"}
_NO_OFFER = (_NEUTRAL | {"its"}) - {"make"}


def read_reply(text: str) -> Meaning:
    """What a whole message says of the plan that was just presented.

    approval: it approves the plan, and asks for nothing else.
    yes: it agrees, but could as well answer another question.
    near: it has such words, but says more or asks.
    """
    text = text.strip()
    if normalize(text) in APPROVALS:
        return "approval"
    phrases = _split(_words(text[:_LONGEST_REPLY]), _PHRASES)
    said = [phrase for phrase in phrases if phrase not in _FILLERS]
    if not said:
        return "other"
    is_complete = len(text) <= _LONGEST_REPLY and not normalize(text).endswith(_OPEN_ENDS)
    if is_complete and _PHRASES.issuperset(said) and _LOOKALIKES.isdisjoint(said):
        if _APPROVING.intersection(said):
            return "approval"
        if _AGREEING.intersection(said):
            return "yes"
    if said[0] in _PHRASES:
        return "near"
    affirmed = {phrase for before, phrase in pairwise(phrases) if before not in _NEGATIONS}
    return "near" if (affirmed & _APPROVING) - _EVERYDAY else "other"


def other_question(last_words: str) -> str:
    """What an agent's last message asks, other than whether to carry out the plan.

    Words of approval that it offers as answers are added in brackets, if they would be lost.
    """
    sentences = _sentences(last_words)
    topics = {sentence: _topic(sentence) for sentence in sentences}
    # Beside a request for approval, "let me know of any changes" asks nothing more.
    wanted = ("other",) if "approval" in topics.values() else ("other", "changes")
    question = " ".join(sentence for sentence, topic in topics.items() if topic in wanted)
    offers = question
    if _CHOOSING.intersection(_words(question)):
        offers = " ".join(sentence for sentence, topic in topics.items() if topic != "approval")
    offered = _offered(offers)
    shown = question[:_LONGEST_QUESTION]
    note = "" if offered <= _offered(shown) else f" ({', '.join(sorted(offered))})"
    return shown[: _LONGEST_QUESTION - len(note)] + note


def invites_yes(last_words: str) -> bool:
    """Whether an agent asks for approval. After an explanation, `ok` may only mean "understood"."""
    return any(
        _topic(sentence) == "approval" or _holds(sentence, _PRESENTING)
        for sentence in _sentences(last_words)
    )


def may_answer(text: str, question: str) -> bool:
    """Whether an approving reply may instead answer the result of `other_question`."""
    meaning = read_reply(text)
    if meaning == "approval":
        return bool(_offered(question) & _offered(text))
    return meaning == "yes" and bool(question)


def _offered(question: str) -> set[str]:
    """The words of a question with which an approval could begin."""
    question = re.sub(r"(?i)\b(?:say|reply|type)(?: with)? \W*\w+\W* to approve", "", question)
    words = {_SUGGESTS.get(word, word) for word in re.findall(r"[a-z]+", question.lower())}
    openings = {phrase.partition(" ")[0] for phrase in _APPROVING}
    return (words & openings) - _NO_OFFER


def _topic(sentence: str) -> Literal["approval", "changes", "other", "nothing"]:
    """What a sentence asks for."""
    is_question = sentence.endswith("?")
    if not is_question and not _holds(sentence, _INVITING):
        return "nothing"
    spoken = _spoken(sentence)
    asks_approval = False
    for choice in filter(None, re.split(r"\b(?:or|otherwise)\b", spoken)):
        phrases = set(_split(choice.split(), _ASKING))
        if not phrases <= _ASKING or phrases <= _NEUTRAL:
            return "other"
        asks_approval |= phrases.isdisjoint(_ASKING_CHANGES)
    if asks_approval:
        return "approval"
    # To `Any changes?`, yes means the opposite of an approval.
    return "other" if is_question and not spoken.startswith("or ") else "changes"


def _sentences(markdown: str) -> list[str]:
    """The sentences outside code blocks. A question ends with its question mark."""
    text = without_fences(markdown.split("\n"))
    text = re.sub(r"\n *+(?=[a-z])", " ", text)  # Joins the lines of a wrapped sentence.
    code_or_url = r"``.{1,200}?``|`[^`\n]*`|https?://\S*[\w/=]"
    text = re.sub(code_or_url, lambda found: found[0].replace("?", ""), text)
    text = re.sub(f"(?i){re.escape(STALE_QUESTION)}", "\nproceed?", text)
    text = re.sub(r"[?？]+(?: ?[(\[]y(?:es)?/no?[)\]])?", "?\n", text)
    sentences = re.split(r"\n|[.!:;][*\s]|—| [–-] ", text)
    return [sentence.strip() for sentence in sentences if sentence.strip()]


def _words(text: str) -> list[str]:
    """Words and symbols, in lower case and without apostrophes. Every pause is a full stop."""
    # Smileys, and what only sets an emoji's style or skin tone.
    text = re.sub("['’\ufe0f]|🏻|🏼|🏽|🏾|🏿|:-?\\)", "", text.lower())
    words = re.findall(r"\+1|-*\w+(?:[.-]\w+)*|\S|\n", text)
    return [_SPELLINGS.get(word, word) for word in words]


def _split(words: list[str], table: set[str]) -> list[str]:
    """The words, joined from left to right into the longest phrases of the table."""
    phrases = []
    start = 0
    while start < len(words):
        ends = range(min(start + _LONGEST_PHRASE, len(words)), start, -1)
        end = next((end for end in ends if " ".join(words[start:end]) in table), start + 1)
        phrases.append(" ".join(words[start:end]))
        start = end
    return phrases


def _holds(sentence: str, table: set[str]) -> bool:
    spoken = f" {_spoken(sentence)} "
    return any(f" {phrase} " in spoken for phrase in table)


def _spoken(sentence: str) -> str:
    """A sentence without its punctuation and markup."""
    return " ".join(word for word in _words(sentence) if word[0].isalnum())
