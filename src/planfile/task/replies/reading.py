"""What a reply means, given the phrases that it is made of."""

from planfile.task.replies.doubts import NEGATION, REFUSAL
from planfile.task.replies.grammar import VOCABULARY, Phrase, contains, read_phrases
from planfile.task.replies.spelling import split_words
from planfile.task.replies.terms import BREAK, DOUBT
from planfile.task.words import table

_LONGEST_APPROVAL = 400  # In characters. Of a longer reply, only this much of each end is read.
_LONGEST_ENDING = 12  # In words.

# Kinds of phrase.
_APPROVING = table("start, verdict")
_FIRM = _APPROVING | {"order"}
_AGREEING = _FIRM | {"assent"}
_DOUBTING = table("hedge, near miss, cancel")
_EMPTY = table("filler, hedge, fragment, reluctance, report, mention, concession, parting")
_PLACED = table("report, mention, fragment, reluctance, concession, detail, parting")

# Words that join an approval to a remark.
_CONTRAST = table("but, except, though, although, however, apart, aside, other, minus")
_CONDITION = table("""
    and, also, plus, just, only, if, once, after, before, when, unless, provided, assuming, as, with
    without, using, then
""")
_OTHERWISE = table("., and, then, otherwise, else, rest, that, but, so")
# These also open sentences that have nothing to do with a plan: `start the server`.
_EVERYDAY_WORDS = table("""
    go, start, begin, apply, implement, execute, approve, approved, accept, accepted, proceed, build
    code, ship, move, roll, this, that, these, those, all, continue
""")
_PRONOUNS = table("it, this, that, these, those, them")
_POINTERS = table("that, these, those, them, fix")
_CUES = table("approval, approve, approved, lgtm, blessing")
_NO = table("no, nope, nah")
_NO_REFUSAL = table("why not, can't wait, no need to wait, reason to wait")
_OPEN_ENDS = table("and, just, so, actually")


def read_reply(text: str) -> str:
    """What a whole message says of the plan that was just presented.

    approval: it approves the plan, and asks for nothing else.
    yes: it agrees, but could as well answer another question.
    remark: it approves with a condition, a change or an extra request.
    unclear: it looks like an approval, or like `cancel` or `re-plan`, but is not safely one.
    other: anything else, refusals included.
    """
    text = text.strip()
    words = split_words(text[:_LONGEST_APPROVAL])
    length, phrases = read_phrases([*words, BREAK])
    if length < len(words):
        return _read_opening(words[:length], _kinds(phrases), words[length:]) or _read_rest(text)
    if len(text) > _LONGEST_APPROVAL or text.endswith(("..", "…")) or _trails_off(words):
        phrases.append(("hedge", []))
    return _read_whole(phrases)


def _kinds(phrases: list[Phrase]) -> set[str]:
    return {kind for kind, _ in phrases}


def _read_whole(phrases: list[Phrase]) -> str:
    """The meaning of a reply that is made only of known phrases."""
    kinds = _kinds(phrases)
    if kinds <= _EMPTY:
        return "other"
    if kinds & _DOUBTING:
        return "unclear"
    if not all(_is_harmless(phrases, index) for index in range(len(phrases))):
        return "unclear"
    if kinds & _APPROVING:
        return "approval"
    return "yes" if kinds & _AGREEING else "unclear"


def _is_harmless(phrases: list[Phrase], index: int) -> bool:
    """Whether an aside stands where it takes nothing from the approval beside it."""
    kind = phrases[index][0]
    if kind not in _PLACED:
        return True
    following = phrases[index + 1 :]
    before = _kinds(phrases[:index])
    after = _kinds(following)
    if kind == "mention" and _singles_out(following):  # `good catch, fix that` is about one point.
        return False
    if kind in ("report", "mention"):  # `yes, I read it` agrees to nothing.
        return bool(before & _FIRM or after & _AGREEING)
    if kind == "fragment":  # `ok, simpler` asks for another plan.
        return bool(after & _AGREEING) and not _makes_request(following)
    if kind == "reluctance":  # `looks good, hmm` ends on its doubt.
        return bool(after & _FIRM)
    if kind == "concession":  # `overall it looks good` leads up to an objection.
        return bool(after & {"start", "order"})
    if kind == "parting":  # `I'll check the result, then go ahead` puts the start off.
        return bool(before & _FIRM) and not after & _AGREEING
    # `the tests look good, go ahead with those` approves only the tests.
    points_back = any(_PRONOUNS.intersection(words) for _, words in following)
    return bool((before | after) & _APPROVING) and not points_back


def _singles_out(following: list[Phrase]) -> bool:
    orders = (words for kind, words in following if kind in ("start", "order"))
    return any(_POINTERS.intersection(words) for words in orders)


def _makes_request(following: list[Phrase]) -> bool:
    """Whether these phrases turn the fragment before them into an order: `read it | then go`."""
    if following[0][1] == ["please"]:
        return True
    spoken = [phrase for phrase in following if phrase[1] != [BREAK]]
    if spoken[0][1] == ["and"]:
        return spoken[1][0] in ("start", "order")
    return spoken[0][1] == ["then"]


def _read_opening(opening: list[str], kinds: set[str], rest: list[str]) -> str | None:
    """The meaning of a reply that only opens with known phrases, if they decide it."""
    if rest[0] in _NO and not kinds & _FIRM and _agrees(rest[1:]):
        return "unclear"  # `nope, looks good` may answer `any changes?`.
    if _refuses(opening + rest):
        return "other"
    if kinds <= _EMPTY:
        return None
    if "cancel" in kinds:
        is_command = opening[-1] != "cancel" or rest[0] in _CONDITION
        return "unclear" if is_command else None
    if rest[0] in _CONTRAST:
        return "remark"
    if not kinds & _AGREEING:
        return None
    if not kinds & _APPROVING and DOUBT in rest:
        return None  # `ok, why does it fail?`
    if opening[-1] in _CONDITION or rest[0] in _CONDITION:
        return "remark"
    if opening[-1] in (BREAK, DOUBT):
        return "remark" if len(rest) > 1 else "unclear"
    if kinds & _APPROVING and opening[-1] not in _EVERYDAY_WORDS:
        return "remark" if len(rest) > 2 else "unclear"
    is_nearly_known = len(opening) > len(rest) and _is_prose(rest)
    return "unclear" if is_nearly_known and opening[-1] not in _EVERYDAY_WORDS else None


def _read_rest(text: str) -> str:
    """Finds an approval that follows unknown words: `skip step 3, then go ahead`."""
    words = split_words(text[-_LONGEST_APPROVAL:])
    if _refuses(words):
        return "other"
    for start in range(max(1, len(words) - _LONGEST_ENDING), len(words)):
        if words[start - 1] in _OTHERWISE and _read_known(words[start:]) == "approval":
            return "remark"
    if _is_prose(words) and any(_hints_at_approval(clause) for clause in _clauses(words)):
        return "unclear"
    return "other"


def _read_known(words: list[str]) -> str:
    if not VOCABULARY.issuperset(words):
        return "other"
    length, phrases = read_phrases([*words, BREAK])
    return "other" if length < len(words) else _read_whole(phrases)


def _agrees(words: list[str]) -> bool:
    """Whether the words after a `no` approve. In `no go`, a single word does not."""
    return len(words) > 1 and _read_known(words) in ("approval", "yes")


def _is_prose(words: list[str]) -> bool:
    """Whether the words are free of questions, quotations and the symbols of pasted output."""
    return all(word == BREAK or word[0].isalnum() or not word.isascii() for word in words)


def _clauses(words: list[str]) -> list[list[str]]:
    return [clause.split() for clause in " ".join(words).split(f" {BREAK} ")]


def _hints_at_approval(clause: list[str]) -> bool:
    """Whether a clause agrees, or ends in words that speak of approval."""
    if _read_known(clause) in ("approval", "yes"):
        return True
    if NEGATION.intersection(clause):
        return False
    if not _CUES.isdisjoint(clause[-1:]):
        return True
    starts = range(max(1, len(clause) - _LONGEST_ENDING), len(clause) - 1)
    return any(_is_one_approval(clause[start:]) for start in starts)


def _is_one_approval(words: list[str]) -> bool:
    if not VOCABULARY.issuperset(words):
        return False
    length, phrases = read_phrases(words)
    return length == len(words) and phrases[0][0] in _APPROVING


def _trails_off(words: list[str]) -> bool:
    """Whether the reply was sent in the middle of a sentence: `go ahead and`."""
    spoken = [word for word in words if word != BREAK]
    if spoken[-2:] in (["it", "so"], ["do", "so"]):
        return False
    return not _OPEN_ENDS.isdisjoint(spoken[-1:]) or spoken[-2:] == ["i", "think"]


def _refuses(words: list[str]) -> bool:
    text = " ".join([*words, BREAK])
    for harmless in _NO_REFUSAL:
        text = text.replace(harmless, "")
    return contains(text.split(), REFUSAL)
