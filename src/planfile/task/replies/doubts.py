"""The phrases that keep a reply from approving.

Their kinds are:

hedge: a doubt, as in `I guess`.
near miss: something that may be an approval, but has another meaning too or is not in English.
cancel: something close to the command `cancel` or `re-plan`.
"""

from planfile.task.replies.terms import (
    GOOD,
    IT,
    IT_IS,
    LET_US,
    NAMED_PLAN,
    PAUSE,
    THIS_PLAN,
    VERY,
    Rule,
    optional,
)
from planfile.task.words import table

_HEDGE = table("""
    ?, i guess, i suppose, maybe, perhaps, probably, possibly, mostly, almost, so far, for now
    at first glance, at a glance, in general, in principle, in theory, kind of, kinda, sort of
    more or less, i hope, hopefully, if you must, if you say so, ish, can you, could you, can we
    shall we
""")
_AMBIGUOUS = table("""
    yes right, sure right, do it right, i think so, please confirm, please correct, oh well
    happy to implement, happy to implement it, i'm happy to implement, i'm happy to implement it
    build, just perfect, oh perfect, oh great, well that's just great, that's just great
    that's just perfect, yes sure whatever, thanks anyway, thank you anyway, i'm good thanks
    do it better, make it better, do it cleaner, do it again, do it safe, it works now, works now
    it works on my end, it works here
""")
_BETTER = table("""
    better, clear, clearer, clean, cleaner, simple, simpler, safe, safer, small, short, quick, neat
    tidy, concise, minimal, complete
""")
_UNWANTED = table("changes, comments, edits, questions, notes, surprises, additions, tweaks")
_CANCEL = table("cancel, abort, replan, re plan, rebase")
_FOREIGN = table("""
    ja, jawohl, passt, genehmigt, einverstanden, mach das, mach weiter, los, los geht's, oui, tak
    sieht gut aus, d'accord, vas y, allez y, c'est bon, parfait, sí, si, vale, dale, adelante, sim
    aprobado, de acuerdo, hazlo, perfecto, aprovado, pode, pode seguir, sì, va bene, vai, procedi
    akkoord, dobrze, evet, tamam, да, давай, ок, хорошо, поехали, так, 好, 好的, 可以, 是, 是的, 行
    同意, 继续, 开始, 开始吧, 执行, はい, 了解, お願いします, 進めて, 네, 좋아요, 진행해, نعم
""")

REFUSAL = table("""
    no ., nope, nah, wait ., hold on, hold off, hang on, stop ., not yet, not now, not approved
    never mind, nevermind, just kidding, jk, not ., don't ., don't go, don't proceed, don't start
    don't implement, don't do it, do not go, do not proceed, do not start, do not implement
    no thanks, scratch that
""")
NEGATION = table("""
    no, not, never, nothing, don't, doesn't, didn't, can't, cannot, won't, wouldn't, isn't
    shouldn't, haven't
""")

RULES: tuple[Rule, ...] = (
    ("hedge", _HEDGE),
    ("near miss", _AMBIGUOUS | _FOREIGN),
    ("near miss", table("permission, approval"), table("to proceed, to start, to go ahead")),
    ("near miss", optional(IT_IS), VERY, GOOD - {"ok", "alright"}, table("start")),
    ("near miss", table("not bad, strong, better, much better, fair, clear"), table("start")),
    ("near miss", table("make, do, write, build, implement"), THIS_PLAN, VERY, _BETTER | GOOD),
    ("near miss", table("no, no more, no further"), _UNWANTED, PAUSE, table("please, now")),
    ("near miss", table("please, just"), table("no, no more, no further"), _UNWANTED),
    ("cancel", optional(LET_US), _CANCEL, optional(IT | table("the task, this task"))),
    ("cancel", optional(LET_US), _CANCEL, *NAMED_PLAN),
)
