"""Whether a person's reply to a plan approves it. On the hook's path.

A reply is read from left to right as a series of known phrases. It approves only if those phrases
cover all of it, so a word that is missing from the tables costs a second question at worst.
"""

import re
from collections.abc import Iterator

_Table = frozenset[str]

_LONGEST_APPROVAL = 400  # In characters. Of a longer reply, only this much of each end is read.
_LONGEST_ENTRY = 7  # In words.
_BREAK = "."  # The word that stands for any punctuation between clauses.
_DOUBT = "?"  # The word that stands for a question mark, a frown or an unknown emoji.


def _table(entries: str) -> _Table:
    """The entries of a text, which commas or line ends separate."""
    return frozenset(entry.strip() for entry in entries.replace("\n", ",").split(",")) - {""}


def _optional(table: _Table) -> _Table:
    return table | {""}


# What is approved.
_IT = _table("""
    it, this, that, it all, all of it, all of this, all of that, all that, everything, them, these
    those, them all, all of them, all, this one, this thing, the thing, the whole thing, the above
""")
_DETERMINER = _optional(_table("the, this, that, your, these, those, all, all the, all of the"))
_VERSION = _optional(_table("new, updated, revised, amended, proposed, whole, full, entire, final"))
_PLAN = _table("plan, implementation plan, proposal, approach")
_WORK = _table("""
    change, changes, edits, fix, fixes, steps, work, code, implementation, refactor, feature
    solution
""")

# Verdicts, such as `the plan | looks | really | good | to me`.
_SUBJECT = _optional(_IT | _table("this all, that all"))
_LOOKS = _table("looks, look, looking, seems, seem, reads, all looks, all look, is looking")
_SOUNDS = _table("sounds, sound, all sounds")
_IS = _table("is, are, is all, are all")
_IT_IS = _table("it's, that's, this is, it is, that is, everything is, everything's, all")
_VERY = _optional(_table("very, really, pretty, all, super, totally, absolutely, perfectly, just"))
_GOOD = _table("""
    good, great, fine, ok, perfect, solid, right, correct, reasonable, sensible, excellent, awesome
    amazing, fantastic, brilliant, wonderful, nice, sound, alright, spot on, acceptable, clean
    good enough, like a plan, like a good plan, like a great plan, like a solid plan, legit
    splendid, terrific, thorough, good to go, about right
""")
_TO_ME = _optional(
    _table("""
    to me, by me, for me, with me, from me, to us, on my end, from my end, on my side, from my side
    from here, to me too, to me now
    """)
)
_WORKS = _table("""
    works, makes sense, checks out, will work, will do, all works, all makes sense, should work
    make sense
""")
_APPROVED = _table("approved, accepted, lgtm, good to go, signed off, a go")
_I = _table("i, we, i fully, i hereby")
_APPROVE = _table("approve, approved, approving, accept, accepted, approve of, sign off on")
_I_AGREE = _table("""
    i agree with, agree with, agreed with, i agree to, i'm happy with, i am happy with, happy with
    we're happy with, i'm good with, i'm fine with, i'm ok with, i am ok with, i am fine with
    good with, fine with, ok with, i'm on board with, i'm cool with, yes to
""")
_YOU_HAVE = _table("you have, you've got, you got, here's, i give you, consider this")
_PERMISSION = _table("""
    my approval, approval, my blessing, my ok, my permission, permission, my sign off, the go ahead
    my go ahead, the green light, a green light, my green light, your green light, a go
""")
_CLEARED = _table("""
    good, ok, clear, cleared, ready, approved, all good, all clear, green light, go ahead, happy
    approval, permission, all set
""")
_YOU_ARE = _optional(_table("you're, you are, we're, we are, it's, this is, i'm, looks"))
_TO_START = _table("""
    to go, to go ahead, to proceed, to start, to begin, to implement, to implement it, to execute
    to build, to apply, to ship, to move forward, to start implementing, to roll, for takeoff
""")

# Orders, such as `you can | go ahead and | implement | the plan`.
_LET_US = _table("""
    let's, let us, let's just, let's go ahead and, you can, you may, you can now, you may now
    we can, you can just, you can go ahead and, you may go ahead and, feel free to, time to
    it's time to, you're free to, you are free to, i want you to, i'd like you to, happy for you to
    i'm happy for you to, go ahead and, go ahead, go and, go, go on and, proceed to, proceed and
""")
_START = _table("""
    go, go ahead, go right ahead, go on ahead, go for it, go forth, go forward, proceed, implement
    execute, apply, start, begin, commence, get started, get going, get to work, get to it
    get on it, get on with it, get cracking, get coding, get building, get moving, move forward
    move ahead, press ahead, push ahead, carry it out, carry this out, kick it off, kick off
    make it so, make it happen, get it done, get this done, get er done, take it away, have at it
    crack on, let it rip, let her rip, let er rip, knock it out, dive in, run with it, roll with it
    code it up, full speed ahead, full steam ahead, implement away, code away, go to town
    get this going, get this started, get this show on the road, move on to implementation
    execute away, build away, get cooking, put it into action, hit go, get after it, get stuck in
    make a start, push on, press on, see it through, wire it up
""")
_START_WITH = _table("""
    go ahead with, proceed with, proceed to, move forward with, move ahead with, carry on with
    continue with, go forward with, get started on, get started with, start on, start working on
    start work on, get to work on, get on with, start, begin, start implementing, start executing
    begin implementing, start applying, start making, start building, start coding, start writing
    proceed with implementing, go ahead with implementing, kick off, get going on
""")
_WORKING = _table("implementing, coding, building, working, executing, execution, editing")
_IMPLEMENT = _table("implement, execute, apply, ship, build, code, code up, carry out")
_FOLLOW = _table("""
    implement, execute, apply, ship, carry out, follow, do, run, run with, go with, roll with
    act on, execute on, go for, go ahead with, proceed with, move forward with, move ahead with
    go forward with, continue with, carry on with, get started on, start on, start implementing
    begin implementing, start executing, start working on, proceed with implementing
""")
_DO = _table("do, make, fix, run, try, write, go with, go for")
_DO_ALONE = _table("continue, carry on, keep going, go on, do so, give it a go, give it a shot")
_WRITE_THE_CODE = _table("write the code, write some code, fix the bug, do your thing")
_THE_IMPLEMENTATION = _table("implementation, the implementation")
_ROLL = _table("roll, rock, rock and roll, cook, build, ship, code, move")
_AS_PLANNED = _table("""
    as planned, as is, as it is, as written, as proposed, as described, as outlined, as discussed
    as presented, as suggested, as specified, as stated, as agreed, as it stands, as you described
    as you proposed, as you suggested, as you outlined, as laid out, according to the plan
    according to plan, per the plan, as per the plan, per plan, in full, step by step, end to end
    above, as described above, as outlined above, as you planned, like you said, as you laid out
    in order, from start to finish, all the way, as you've outlined, as you've described
""")

# Phrases that stand by themselves.
_APPROVAL = _table("""
    lgtm, approved, approve, accepted, accept, i approve, i accept, signed off, i sign off, shipit
    green light, greenlight, greenlit, green lit, approval granted, approval given, it's a go
    permission granted, consider it approved, all systems go, off you go, away you go, lfg
    that's a go, go time, it's go time, we're a go, plan ok, plan good
""")
_ASSENT = _table("""
    yes, y, ok, sure, sure thing, for sure, alright, all right, fine, agreed, agree, i agree, sgtm
    absolutely, definitely, certainly, of course, by all means, affirmative, aye, roger, roger that
    confirm, confirmed, i confirm, correct, exactly, indeed, deal, you bet, hell yes, heck yes, ack
    fuck yes, please do, please do it, send it, full send, hit it, fire away, go nuts, go wild
    knock yourself out, be my guest, very well, ok dokey, ok dokie, a ok, thumbs up, +1, wfm
    yes to all, i'm in, i'm on board, i'm sold, engage, all yours, it's all yours, that's a yes
    it's a yes, that'll work, that'll do, that would be great, that'd be great, over to you
    work your magic, let's get it, ready when you are, sign off, you got it, totally, copy that
    yes indeed, why yes, 👍, 👌, ✅, ✔, ☑, 🆗, 🚀, 🚢, 🟢, 🫡
""")
_PRAISE = _table("""
    cool, sweet, neat, lovely, beautiful, superb, love it, i love it, like it, i like it, love this
    i like this, i love this, well done, nice one, nicely done, much better, that's better, ready
    nailed it, you nailed it, that's it, that's the one, i'm happy, all set, all clear, we're good
    exactly what i wanted, that's what i wanted, that's what i want, that's exactly what i want
    just what i wanted, exactly what i had in mind, that's exactly what i wanted, that's the plan
    that covers it, that covers everything, you're good, i'm good, exactly that, exactly this
    exactly right, you got it right, i like that, love that, that's more like it
    that's what i meant, i trust you, 💯, 🔥, 👏, 🙌, 🎉, ✨, 💪, ⭐
""")
_WHAT_I_WANTED = _table("what i want, what i wanted, what i need, what i had in mind")
_EFFORT = _table("plan, work, job, stuff, idea, approach, proposal")
_I_LIKE = _table("i like, i love, love, like, i really like")
_I_READ = _table("i read, i've read, i have read, reviewed, i reviewed, i've reviewed")
_THANKS = _table("thanks, thank you, many thanks, thanks a lot, thanks so much, thank you so much")
_WELL_MADE = _table("detailed, clear, thorough, great, good, nice")
_UPDATE = _table("update, updates, changes, explanation, summary")
_FILLER = _table("""
    please, kindly, pretty please, cheers, thank you very much, thanks very much, thanks again
    thanks a ton, thanks in advance, much appreciated, appreciate it, appreciated, good luck
    have fun, godspeed, you got this, you've got this, and, then, now, so, just, well, oh, ah, hey
    hi, yay, wow, woohoo, got it, understood, in that case, for me, from me, right away, right now
    asap, already, when ready, when you're ready, whenever you're ready, when you are ready, claude
    codex, gemini, mate, man, dude, bro, buddy, boss, sir, chief, friend, my friend, team, baby
    reviewed, i think, let me know when done, let me know when you're done
    let me know when it's done, ping me when done, keep me posted, whenever you like
    at your convenience, this time, 🙏, 🙂, 😊, 😀, 😃, 😄, 😁, 😎, 😍, 🤩, 🥳, ☺, ❤, 🤝, 🤘, 🤙
    ⚡
""")

# Phrases that keep a reply from approving.
_HEDGE = _table("""
    ?, i guess, i suppose, maybe, perhaps, probably, possibly, mostly, almost, so far, for now, hmm
    at first glance, at a glance, overall, in general, in principle, in theory, kind of, kinda, um
    sort of, more or less, whatever, i hope, hopefully, if you must, if you say so, meh, eh, uh
    ish, lol, can you, could you, can we, shall we
""")
_AMBIGUOUS = _table("""
    yes right, sure right, do it right, i think so, please confirm, please correct, oh well
    happy to implement, happy to implement it, i'm happy to implement, i'm happy to implement it
    build
""")
_NO_OBJECTION = _table("""
    no objection, no objections, no concerns, no notes, no comments, no complaints, no issues
    no questions, no further questions, no changes, no changes needed, no further changes
    no more changes, nothing to add, nothing to change, no problem, why not
""")
_CANCEL = _table("cancel, abort, replan, re plan, rebase")
_FOREIGN = _table("""
    ja, jawohl, passt, genehmigt, einverstanden, mach das, mach weiter, los, los geht's, oui, tak
    sieht gut aus, d'accord, vas y, allez y, c'est bon, parfait, sí, si, vale, dale, adelante, sim
    aprobado, de acuerdo, hazlo, perfecto, aprovado, pode, pode seguir, sì, va bene, vai, procedi
    akkoord, dobrze, evet, tamam, да, давай, ок, хорошо, поехали, так, 好, 好的, 可以, 是, 是的
    行, 同意, 继续, 开始, 开始吧, 执行, はい, 了解, お願いします, 進めて, 네, 좋아요, 진행해, نعم
""")
_REFUSAL = _table("""
    no ., nope, nah, wait ., hold on, hold off, hang on, stop ., not yet, not now, not approved
    never mind, nevermind, just kidding, jk, not ., don't ., don't go, don't proceed, don't start
    don't implement, don't do it, do not go, do not proceed, do not start, do not implement
    no thanks, scratch that
""")

# Words that join an approval to a remark.
_CONTRAST = _table("but, except, though, although, however, apart, aside, other, minus")
_CONDITION = _table("""
    and, also, plus, just, only, if, once, after, before, when, unless, provided, assuming, as
    with, without, using, then
""")
_OTHERWISE = _table("., and, then, otherwise, else, rest, that")
# These also open sentences that have nothing to do with a plan: `start the server`.
_EVERYDAY_WORDS = _table("""
    go, start, begin, apply, implement, execute, approve, approved, accept, accepted, proceed
    build, code, ship, move, roll, this, that, these, those, all, continue
""")

_NAMED_PLAN = (_DETERMINER, _VERSION, _PLAN)
_NAMED_WORK = (_DETERMINER, _VERSION, _WORK)
_MAKE_THE_CHANGES = (_table("do, make"), _DETERMINER - {""}, _VERSION, _WORK)

# Each rule is the kind of a phrase, then the tables from which its parts come, in order.
# Of two rules that match the same words, the earlier one counts.
_RULES: tuple[tuple[str, *tuple[_Table, ...]], ...] = (
    ("hedge", _HEDGE),
    ("near miss", _AMBIGUOUS),
    ("near miss", _VERY, _GOOD - {"ok", "alright"}, _table("start")),
    ("near miss", _NO_OBJECTION, _TO_ME),
    ("near miss", _FOREIGN),
    ("cancel", _optional(_LET_US), _CANCEL, _optional(_IT | _table("the task, this task"))),
    ("cancel", _optional(_LET_US), _CANCEL, *_NAMED_PLAN),
    ("approval", _APPROVAL, _TO_ME),
    ("approval", _SUBJECT, _LOOKS, _VERY, _GOOD, _TO_ME),
    ("approval", *_NAMED_PLAN, _LOOKS | _SOUNDS | _IS, _VERY, _GOOD, _TO_ME),
    ("approval", *_NAMED_WORK, _LOOKS, _VERY, _GOOD, _TO_ME),
    ("approval", _table("plan's, the plan's"), _VERY, _GOOD | _APPROVED, _TO_ME),
    ("approval", *_NAMED_PLAN, _WORKS, _TO_ME),
    ("approval", _DETERMINER, _VERSION, _PLAN | _WORK, _optional(_IS), _APPROVED),
    ("approval", _IT_IS | _IT, _APPROVED),
    ("approval", _optional(_I), _APPROVE, _IT),
    ("approval", _optional(_I), _APPROVE, _DETERMINER, _VERSION, _PLAN | _WORK),
    ("approval", _I_AGREE, *_NAMED_PLAN),
    ("approval", _YOU_HAVE, _PERMISSION, _optional(_TO_START)),
    ("approval", _YOU_ARE, _CLEARED, _TO_START),
    ("approval", _optional(_LET_US), _START),
    ("approval", _optional(_LET_US), _IMPLEMENT, _IT),
    ("approval", _optional(_LET_US), _FOLLOW, *_NAMED_PLAN),
    ("approval", _optional(_LET_US), _IMPLEMENT | _START_WITH, *_NAMED_WORK),
    ("approval", _optional(_LET_US), _START_WITH, _IT | _WORKING),
    ("approval", _LET_US, _DO, _IT),
    ("approval", _LET_US, *_MAKE_THE_CHANGES),
    ("approval", _LET_US, _WRITE_THE_CODE),
    ("approval", _optional(_LET_US), _table("start with, begin with"), _THE_IMPLEMENTATION),
    ("approval", _LET_US, _DO_ALONE),
    ("approval", _table("let's, let's go ahead and"), _ROLL),
    ("approval", _table("go ahead and"), _table("build, code, make changes")),
    ("yes", _ASSENT, _TO_ME),
    ("yes", _DO_ALONE),
    ("yes", _DO, _IT),
    ("yes", *_MAKE_THE_CHANGES),
    ("yes", _WRITE_THE_CODE),
    ("yes", _SUBJECT, _SOUNDS, _VERY, _GOOD, _TO_ME),
    ("yes", _SUBJECT, _WORKS, _TO_ME),
    ("yes", _IT_IS, _VERY, _GOOD, _TO_ME),
    ("yes", _GOOD, _TO_ME - {""}),
    ("yes", _I_AGREE, _IT),
    ("filler", _table("right")),
    ("praise", _PRAISE),
    ("praise", _VERY, _GOOD, _optional(_EFFORT)),
    ("praise", _IT_IS, _table("a"), _VERY, _GOOD, _EFFORT),
    ("praise", _IT_IS, _optional(_table("exactly, just")), _WHAT_I_WANTED),
    ("praise", _I_LIKE, *_NAMED_PLAN),
    ("filler", _FILLER | _THANKS | {_BREAK}),
    ("filler", _optional(_table("exactly")), _AS_PLANNED),
    ("filler", _THANKS, _table("for"), _DETERMINER, _VERSION | _WELL_MADE, _PLAN | _UPDATE),
    ("filler", _I_READ, _table("it, it all, the plan, through it, through the plan")),
)
_VOCABULARY = frozenset(
    " ".join(frozenset().union(*(table for rule in _RULES for table in rule[1:]))).split()
)

# Each standard spelling, with the other ways in which people write it.
_VARIANTS = {
    "yes": "yeah yep yup yea ya yah ye yeh yas yse yesh yis yeap ys",
    "ok": "okay k kk okey okie oki oky okya kay mkay o.k",
    "alright": "alrighty aight allright alrite",
    "please": "pls plz plez",
    "thanks": "thx thanx ty tysm tyvm tnx thks ta",
    "lgtm": "lgmt ltgm lgtn lg",
    "good": "gud godo",
    "looks": "looka lookin",
    "proceed": "procede proceede preceed",
    "approved": "approoved aprooved",
    "implement": "impliment implament impl",
    "ahead": "ahed",
    "go ahead": "goahead",
    "go go": "gogo gogogo",
    "good to go": "gtg g2g",
    "do it": "doit",
    "the": "teh",
    "it": "ti",
    "you": "u",
    "and": "&",
    "with": "w/",
    "let's": "lets",
    "it's": "its",
    "that's": "thats",
    "you're": "youre",
    "i'm": "im",
    "don't": "dont",
    "hmm": "hm",
    "👍": ":+1: :thumbsup: :shipit: :rocket:",
    "🙂": ":) :-) :d ;) ;-) =) <3",
    _DOUBT: ":( :-( :/ :-/ :| /s",
    _BREAK: ", ! ; : - -- — – … 。 ！ ， 、",
}
_SPELLINGS = {variant: word for word, variants in _VARIANTS.items() for variant in variants.split()}
# Long enough that a slip of one key cannot be another word with another meaning.
_OFTEN_MISTYPED = _table("""
    ahead, approve, approved, proceed, implement, implementing, implementation, execute, continue
    please, thanks, sounds, looks, perfect, changes
""")

_SKIN_TONES = "🏻🏼🏽🏾🏿"
_PLAIN_CHARACTERS = str.maketrans("’‘´“”«»\n", '\'\'\'"""";', "*\ufe0f" + _SKIN_TONES)
_TOKEN = (
    r":\+?\w+:"  # An emoji's short code.
    r"|[:;=]-?[()/|]|:d\b|<3|\+1|/s\b|w/(?!\w)|--"  # Emoticons and the like.
    r"|\w+(?:['.]\w+)*"  # A word, or a file name.
    r"|\S"
)


def read_reply(text: str) -> str:
    """What a whole message says of the plan that was just presented.

    approval: it approves the plan, and asks for nothing else.
    yes: it agrees, but could as well answer another question.
    remark: it approves with a condition, a change or an extra request.
    unclear: it looks like an approval, or like `cancel` or `re-plan`, but is not safely one.
    other: anything else, refusals included.
    """
    text = text.strip()
    words = _words(text[:_LONGEST_APPROVAL])
    length, kinds = _read_phrases(words)
    if length < len(words):
        return _read_opening(words[:length], kinds, words[length:]) or _read_ending(text)
    if len(text) > _LONGEST_APPROVAL:
        kinds |= {"hedge"}
    if text.endswith(("..", "…")) or _trails_off(words):
        kinds |= {"hedge"}
    return _read_whole(kinds)


def _read_whole(kinds: frozenset[str]) -> str:
    """The meaning of a reply that is made only of known phrases, of these kinds."""
    if kinds <= {"filler", "hedge"}:
        return "other"
    if kinds & {"hedge", "near miss", "cancel"}:
        return "unclear"
    if "approval" in kinds:
        return "approval"
    if "yes" in kinds:
        return "yes"
    return "unclear"


def _read_opening(opening: list[str], kinds: frozenset[str], rest: list[str]) -> str | None:
    """The meaning of a reply that only opens with known phrases, if they decide it."""
    if _refuses(opening + rest):
        return "other"
    if kinds <= {"filler", "hedge"}:
        return None
    if "cancel" in kinds:
        is_command = opening[-1] != "cancel" or rest[0] in _CONDITION
        return "unclear" if is_command else None
    if rest[0] in _CONTRAST:
        return "remark"
    if not kinds & {"approval", "yes"}:
        return None
    if "approval" not in kinds and _DOUBT in rest:
        return None  # `ok, why does it fail?`
    if opening[-1] in _CONDITION or rest[0] in _CONDITION:
        return "remark"
    if opening[-1] in (_BREAK, _DOUBT):
        return "remark" if len(rest) > 1 else "unclear"
    if "approval" in kinds and opening[-1] not in _EVERYDAY_WORDS:
        return "remark" if len(rest) > 2 else "unclear"
    return None


def _read_ending(text: str) -> str:
    """Finds the remark in a reply that ends with its approval: `skip step 3, then go ahead`."""
    words = _words(text[-_LONGEST_APPROVAL:])
    if _refuses(words):
        return "other"
    for start in range(max(1, len(words) - 12), len(words)):
        ending = words[start:]
        if words[start - 1] not in _OTHERWISE:
            continue
        length, kinds = _read_phrases(ending)
        if length == len(ending) and _read_whole(kinds) == "approval":
            return "remark"
    return "other"


def _trails_off(words: list[str]) -> bool:
    """Whether the reply was sent in the middle of a sentence: `go ahead and`."""
    spoken = [word for word in words if word != _BREAK]
    if spoken[-2:] in (["it", "so"], ["do", "so"]):
        return False
    return spoken[-1:] in (["and"], ["just"], ["so"]) or spoken[-2:] == ["i", "think"]


def _refuses(words: list[str]) -> bool:
    closed = [*words, _BREAK]
    return any(_match(closed, start, (_REFUSAL,)) for start in range(len(words)))


def _read_phrases(words: list[str]) -> tuple[int, frozenset[str]]:
    """How many of the opening words are a series of known phrases, and the kinds of those."""
    kinds_up_to: dict[int, frozenset[str]] = {0: frozenset()}
    for start in range(len(words)):
        if start not in kinds_up_to:
            continue
        for rule in _RULES:
            for end in _match(words, start, rule[1:]):
                kinds_up_to.setdefault(end, kinds_up_to[start] | {rule[0]})
    length = max(kinds_up_to)
    return length, kinds_up_to[length]


def _match(words: list[str], start: int, tables: tuple[_Table, ...]) -> set[int]:
    """Where a phrase can end that begins at `start` and takes one entry from each table."""
    ends = {start}
    for table in tables:
        ends = {end for position in ends for end in _entry_ends(words, position, table)}
        if not ends:
            break
    return ends


def _entry_ends(words: list[str], start: int, table: _Table) -> Iterator[int]:
    last = min(start + _LONGEST_ENTRY, len(words))
    for end in range(start, last + 1):
        if " ".join(words[start:end]) in table:
            yield end


def _words(text: str) -> list[str]:
    """The words and symbols of a text, each in its standard spelling."""
    plain = text.lower().translate(_PLAIN_CHARACTERS)
    plain = re.sub(r"\b-\b", " ", plain)
    plain = re.sub(r"(?<!\S)--?(?=\w)", "#", plain)  # The dash of an option is not a pause.
    return " ".join(_respell(token) for token in re.findall(_TOKEN, plain)).split()


def _respell(token: str) -> str:
    for candidate in _unstretched(token):
        if candidate in _SPELLINGS:
            return _SPELLINGS[candidate]
        if candidate in _VOCABULARY:
            return candidate
    if not token.isascii() and not token[0].isalnum():
        return _DOUBT
    return next((word for word in _OFTEN_MISTYPED if _is_typo(token, word)), token)


def _unstretched(token: str) -> Iterator[str]:
    """The token, then what it may be without stretched letters: `goooood`, `good`, `god`."""
    yield token
    yield re.sub(r"(.)\1\1+", r"\1\1", token)
    yield re.sub(r"(.)\1\1+", r"\1", token)
    yield re.sub(r"(.)\1+$", r"\1", token)


def _is_typo(token: str, word: str) -> bool:
    """Whether the token is the word with a letter left out or doubled, or with two swapped."""
    if abs(len(token) - len(word)) > 1 or token[0] != word[0]:
        return False
    for index in range(1, len(word)):
        before, letter, after = word[:index], word[index], word[index + 1 :]
        left_out = before + after
        doubled = before + letter * 2 + after
        swapped = before + after[:1] + letter + after[1:]
        if token in (left_out, doubled, swapped):
            return True
    return False
