"""What a rule is made of, and the tables that several sets of rules share."""

from planfile.task.words import table

Table = frozenset[str]
# A kind of phrase, then its tables. The phrase takes one entry from each table, in order.
Rule = tuple[str, Table, *tuple[Table, ...]]

BREAK = "."  # The word that stands for any punctuation between clauses.
DOUBT = "?"  # The word that stands for a question mark, a frown or an unknown emoji.


def optional(entries: str | Table) -> Table:
    """A table that a phrase may also skip."""
    return (table(entries) if isinstance(entries, str) else entries) | {""}


PAUSE = optional(BREAK)

# What is approved. None of these names only a part of the plan.
IT = table("""
    it, this, that, it all, all of it, all of this, all of that, all that, everything, them, these
    those, them all, all of them, all, this one, this thing, the thing, the whole thing, the above
    the lot, the whole lot, every step, each step, all of the above, everything here
    every bit of it, what you proposed, what you suggested, what you described, what you outlined
    what you've got, what you have, what you've outlined, what you've proposed, what you laid out
    what you said, what you wrote, everything in it, everything you listed, everything above
    all of these, all of those, whole thing
""")
SUBJECT = optional(IT | table("this all, that all, this version, the new version, this revision"))
DETERMINER = optional("""
    the, this, that, your, these, those, all, all the, all of the, all your, all of your, all these
    all those
""")
VERSION = optional("""
    new, updated, revised, amended, proposed, whole, full, entire, final, latest, current, suggested
    outlined, planned, listed, complete, above, reworked
""")
PLAN = table("plan, implementation plan, proposal, approach, strategy, game plan, plan of attack")
WORK = table("""
    change, changes, edits, fix, fixes, steps, work, code, implementation, refactor, feature
    solution
""")
NAMED_PLAN = (DETERMINER, VERSION, PLAN)
NAMED_WORK = (DETERMINER, VERSION, WORK)
_THE_PLAN = table("""
    the plan, this plan, that plan, your plan, the approach, this approach, your approach
    the proposal, your proposal, the new plan, the revised plan, the updated plan
""")
THIS_PLAN = IT | _THE_PLAN

# Who speaks.
I_AM = table("i'm, i am, we're, we are, we're all, we are all, we're both")
I_HAVE = optional("i, we, i've, we've, i have, we have")

# The parts of a verdict, such as `the plan | looks | really | good | to me`.
LOOKS = table("""
    looks, look, looking, seems, seem, reads, all looks, all look, is looking, all seems, all seem
    still looks, now looks, feels, appears, appears to be, seems to be, does look
""")
SOUNDS = table("sounds, sound, all sounds")
IS = table("is, are, is all, are all, is now, is still")
IT_IS = table("""
    it's, that's, this is, it is, that is, everything is, everything's, all, it's all, that's all
    this is all, all is, this one's, this one is
""")
VERY = optional("""
    very, really, pretty, all, super, totally, absolutely, perfectly, just, quite, so, completely
    entirely, more than, damn, bloody, fucking, real, mighty, actually, definitely, honestly
    exactly, pretty damn, really really, very very, surprisingly, refreshingly, remarkably
    impressively, genuinely, truly, incredibly, extremely, wonderfully, seriously, rather
""")
GOOD = table("""
    good, great, fine, ok, perfect, solid, right, correct, reasonable, sensible, excellent, awesome
    amazing, fantastic, brilliant, wonderful, nice, sound, alright, spot on, acceptable, clean
    good enough, like a plan, like a good plan, like a great plan, like a solid plan, legit
    splendid, terrific, thorough, good to go, about right, grand, lovely, superb, ace, ideal
    outstanding, stellar, rock solid, bang on, dead on, on point, on target, decent, fab, fabulous
    beautiful, dandy, golden, satisfactory, agreeable, all right, top notch, flawless, in order
    in good shape, ready to go, like the right approach, like the way to go, the way to go
    the right approach, the right call, the right plan, the right way, like a winner, fine and dandy
    super, swell, peachy, marvelous, marvellous, phenomenal, smashing, sensible enough
    reasonable enough, fine enough
""")
TO_ME = optional("""
    to me, by me, for me, with me, from me, to us, on my end, from my end, on my side, from my side
    from here, to me too, to me now, here, with us, by us, from us, for us, on our end, on our side
    from our side, from our end, on my part, now, to me as well, as far as i'm concerned, in my book
    over here, this end, on this end
""")

# The parts of an order, such as `you can | go ahead and | implement | the plan`.
LET_US = table("""
    let's, let us, let's just, let's go ahead and, you can, you may, you can now, you may now
    we can, you can just, you can go ahead and, you may go ahead and, feel free to, time to
    it's time to, you're free to, you are free to, i want you to, i'd like you to, happy for you to
    i'm happy for you to, go ahead and, go ahead, go and, go, go on and, proceed to, proceed and
    am happy for you to, we're happy for you to, we are happy for you to, you're welcome to
    you are welcome to, you're good to, you're clear to, you're cleared to, you're ok to
    i would like you to, we may, we can now, i'm happy to have you, i am happy for you to
    i'm fine for you to, i authorize you to, i authorise you to, you are authorized to
    you're authorized to, you are cleared to, might as well, may as well, we might as well
    let's go and, do go ahead and, please go ahead and, i trust you to, i'm happy to let you
    go right ahead and, you can go and
""")
