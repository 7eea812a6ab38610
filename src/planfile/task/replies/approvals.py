"""The phrases that say yes to a plan.

Their kinds are:

start: an order to start on the plan, as in `go ahead`.
verdict: a judgement that it is accepted, as in `looks good`.
order: an order that could as well answer another question, as in `do it`.
assent: any other agreement that could, as in `ok`.
"""

from planfile.task.replies.terms import (
    DETERMINER,
    GOOD,
    I_AM,
    I_HAVE,
    IS,
    IT,
    IT_IS,
    LET_US,
    LOOKS,
    NAMED_PLAN,
    NAMED_WORK,
    PAUSE,
    PLAN,
    SOUNDS,
    SUBJECT,
    THIS_PLAN,
    TO_ME,
    VERSION,
    VERY,
    WORK,
    Rule,
    optional,
)
from planfile.task.words import table

# Verdicts.
_WORKS = table("""
    works, makes sense, checks out, will work, will do, all works, all makes sense, should work
    make sense, makes perfect sense, makes total sense, makes complete sense, makes a lot of sense
    makes good sense, all checks out, works well, works great, works fine, works perfectly
    should do, should do it, suits me, suits, should do the trick, does the job, will do nicely
    fits the bill, should be fine, should be ok, should be good, will be fine, would be fine
    suits me fine, adds up, all adds up
""")
_APPROVED = table("""
    approved, accepted, lgtm, good to go, signed off, a go, confirmed, agreed, authorized
    authorised, greenlit, cleared, fully approved, hereby approved, officially approved
""")
_I = table("""
    i, we, i fully, i hereby, i do, i officially, i formally, i happily, fully, hereby, we all
    i already, already, i've, i have, i've already
""")
_APPROVE = table("""
    approve, approved, approving, accept, accepted, approve of, sign off on, signing off on
    signed off on, endorse, authorize, authorise, greenlight, green light
""")
_ALL_WORK = table("changes, edits, steps")
_COUNT = optional("two, three, four, five, six, seven, eight, 2, 3, 4, 5, 6, 7, 8")
_CONTENT = table("""
    happy, good, fine, ok, cool, on board, onboard, comfortable, satisfied, content, aligned, down
    pleased, in agreement, alright
""")
_AGREE = table("agree, agreed, concur")
_FULLY = optional("fully, totally, completely, absolutely, entirely, 100%")
_IN_FAVOUR = table("""
    in, all in, sold, convinced, on board, onboard, game, down, for it, all for it, in favor
    in favour, satisfied, aligned, in agreement, up for it, behind it
""")
_YOU_HAVE = table("""
    you have, you've got, you got, here's, i give you, consider this, you now have, i'm giving you
    giving you, this is, that's, it has, this has, it's got, it gets, this gets, the plan has
    take this as, i give, i give it, i'm giving it, you've
""")
_PERMISSION = table("""
    my approval, approval, my blessing, my ok, my permission, permission, my sign off, the go ahead
    my go ahead, the green light, a green light, my green light, your green light, a go
    my full approval, my full support, my support, my vote, my consent, my yes, the ok
    the all clear, the nod, my thumbs up, a thumbs up, the thumbs up, my stamp of approval
    my seal of approval, my signoff, my authorization, your go ahead, your approval, a yes
    clearance
""")
_CLEARED = table("""
    good, ok, clear, cleared, ready, approved, all good, all clear, green light, go ahead, happy
    all set, free, fine, authorized, authorised, safe, set, go
""")
_YOU_ARE = optional("""
    you're, you are, we're, we are, it's, this is, i'm, looks, i am, we're all, that's, i'm very
    i'm more than
""")
_TO_START = table("""
    to go, to go ahead, to proceed, to start, to begin, to implement, to implement it, to execute
    to build, to apply, to ship, to move forward, to start implementing, to roll, for takeoff
    to continue, to carry on, to get started, to get going, to move ahead, to do it, to build it
    to ship it, to implement this, to implement that, to make the changes, to start coding
    to start work, for launch, to launch, for implementation, for execution, to execute it
    to implement the plan, to go on, to crack on, to start building
""")

# Orders.
_START = table("""
    go, go ahead, go right ahead, go on ahead, go for it, go forth, go forward, proceed, implement
    execute, apply, start, begin, commence, get started, get going, get to work, get to it
    get on it, get on with it, get cracking, get coding, get building, get moving, move forward
    move ahead, press ahead, push ahead, carry it out, carry this out, kick it off, kick off
    make it so, make it happen, get it done, get this done, get er done, take it away, have at it
    crack on, let it rip, let her rip, let er rip, knock it out, dive in, run with it, roll with it
    code it up, full speed ahead, full steam ahead, implement away, code away, go to town
    get this going, get this started, get this show on the road, move on to implementation
    execute away, build away, get cooking, put it into action, hit go, get after it, get stuck in
    make a start, push on, press on, see it through, wire it up, go do it, get to coding
    get rolling, get underway, get a move on, get the ball rolling, hop to it, hop on it, jump in
    jump on it, dig in, have at, have a go, have a crack at it, bring it on, bring it home
    make it real, do the needful, do the honors, do the honours, pull the trigger, plough on
    plow ahead, plough ahead, forge ahead, charge ahead, fire it up, kick things off, kick this off
    get this rolling, get it rolling, get it going, get this moving, get this party started
    get it over with, get this over with, knock this out, bang it out, crank it out, roll it out
    go go, ship away, get on that, get right on it, get down to it, get to building
    get this thing built, get it built, get it implemented, get this built, get this shipped
    get implementing, put it in place, proceed accordingly, take it from here, go ahead and go
    move to implementation, on to implementation, start work, begin work, run with that
""")
_START_WITH = table("""
    go ahead with, proceed with, proceed to, move forward with, move ahead with, carry on with
    continue with, go forward with, get started on, get started with, start on, start working on
    start work on, get to work on, get on with, start, begin, start implementing, start executing
    begin implementing, start applying, start making, start building, start coding, start writing
    proceed with implementing, go ahead with implementing, kick off, get going on, begin working on
    begin work on, begin executing, crack on with, press on with, push ahead with, get cracking on
""")
_WORKING = table("""
    implementing, coding, building, working, executing, execution, editing, work, the work
    making changes, making the changes, writing code, writing the code
""")
_IMPLEMENT = table("implement, execute, apply, ship, build, code, code up, carry out")
_FOLLOW = table("""
    implement, execute, apply, ship, carry out, follow, do, run, run with, go with, roll with
    act on, execute on, go for, go ahead with, proceed with, move forward with, move ahead with
    go forward with, continue with, carry on with, get started on, start on, start implementing
    begin implementing, start executing, start working on, proceed with implementing, stick to
    stick with, work through, get going on, get on with, crack on with, get to work on
    start work on, build out
""")
_DO = table("do, make, fix, run, try, write, go with, go for")
_DO_ALONE = table("""
    continue, carry on, keep going, go on, do so, give it a go, give it a shot, give it a try
    give it a whirl, give that a go, give it a spin, try it out, onward, onwards, keep it moving
""")
_MAKE_THE_CHANGES = (table("do, make"), DETERMINER - {""}, VERSION, WORK)
_WRITE_THE_CODE = table("""
    write the code, write some code, fix the bug, do your thing, do the thing, do the work
    do your stuff, do what you need to do, do what you gotta do, do your worst
""")
_THE_IMPLEMENTATION = table("implementation, the implementation")
_ROLL = table("""
    roll, rock, rock and roll, cook, build, ship, code, move, get it on, go go, boogie, ride
    get this bread, get to it, rock n roll
""")

# Phrases that stand by themselves.
_APPROVAL = table("""
    lgtm, approved, approve, accepted, accept, i approve, i accept, signed off, i sign off, shipit
    green light, greenlight, greenlit, green lit, approval granted, approval given, it's a go
    permission granted, consider it approved, all systems go, off you go, away you go, lfg
    that's a go, go time, it's go time, we're a go, plan ok, plan good, authorized, authorised
    approving, i'm approving, signing off on it, stamp of approval, seal of approval, rubber stamped
    go ahead granted, go ahead given, greenlighted, consider it signed off, all systems are go
    on you go, we are go, ship ship ship, i consent, we approve, go for launch, it's a green light
""")
_ASSENT = table("""
    yes, y, ok, sure, sure thing, for sure, alright, all right, fine, agreed, agree, i agree, sgtm
    absolutely, definitely, certainly, of course, by all means, affirmative, aye, roger, roger that
    confirm, confirmed, i confirm, correct, exactly, indeed, deal, you bet, hell yes, heck yes, ack
    fuck yes, please do, please do it, send it, full send, hit it, fire away, go nuts, go wild
    knock yourself out, be my guest, very well, ok dokey, ok dokie, a ok, thumbs up, +1, wfm
    yes to all, i'm in, i'm on board, i'm sold, engage, all yours, it's all yours, that's a yes
    it's a yes, that'll work, that'll do, that would be great, that'd be great, over to you
    work your magic, let's get it, ready when you are, sign off, you got it, totally, copy that
    yes indeed, why yes, 👍, 👌, ✅, ✔, ☑, 🆗, 🚀, 🚢, 🟢, 🫡, yessir, yes ma'am, yes siree, aye aye
    ok doke, righto, righty o, right on, mhm, you betcha, sure why not, most definitely, gladly
    naturally, count me in, sign me up, sold, yes to everything, yes to all of it, big yes, hard yes
    solid yes, strong yes, a big yes, a resounding yes, the answer is yes, my answer is yes
    it's a deal, you have a deal, so be it, go crazy, go ham, punch it, floor it, bombs away
    the floor is yours, fill your boots, 100%, 10 4, acked, bet, yolo, same page
    we're on the same page, two thumbs up, big thumbs up, thumbs way up, it'll do, this'll do
    that'll do nicely, this'll work, yes and yes, seconded, amen, i'd say so, yes really
    by all means do, perfect, perfection, ship, 🛳, ▶, 🙆, i'll allow it, i'll take it, go on then
    yes yes, i'm ready, consider me convinced
""")
_I_SAID = table("""
    i said, i already said, i've said, i just said, like i said, as i said, i told you
    i already told you, i say, i'd say, i meant, i'm saying, again, once again, still, i repeat
    i vote, already said, i did say, i've already said, for the last time, one more time
""")
_SAID_YES = table("""
    yes, ok, go, go ahead, do it, go for it, proceed, ship it, approved, it's fine, lgtm
""")

# Nothing is wrong with the plan, in words that can mean nothing else.
_OBJECTION = table("objection, objections, concerns, reservations")
_CHANGES = table("""
    changes, edits, tweaks, revisions, adjustments, modifications, amendments, corrections
""")
_NEEDED = table("needed, required, necessary, requested")
_NO = table("no, zero, no further, no more, no other")
_WOULD_NOT = table("""
    wouldn't change, would not change, no need to change, don't need to change, no need to tweak
    wouldn't alter
""")
_AT_ALL = optional("at all, whatsoever")

_IT_SEEMS = IT_IS | LOOKS | SOUNDS | table("this looks, that looks, this seems, that sounds")

RULES: tuple[Rule, ...] = (
    ("verdict", _APPROVAL, TO_ME),
    ("verdict", table("lgtm, looks good, looks good to me"), PAUSE, table("no comments")),
    ("verdict", table("all"), _COUNT, table("steps"), LOOKS | SOUNDS | IS, VERY, GOOD, TO_ME),
    ("verdict", SUBJECT, LOOKS, VERY, GOOD | {"ready"}, TO_ME),
    ("verdict", *NAMED_PLAN, LOOKS | SOUNDS | IS, VERY, GOOD, TO_ME),
    ("verdict", *NAMED_WORK, LOOKS, VERY, GOOD, TO_ME),
    ("verdict", table("the steps, all the steps, all steps"), IS | SOUNDS, VERY, GOOD, TO_ME),
    ("verdict", table("plan's, the plan's"), VERY, GOOD | _APPROVED, TO_ME),
    ("verdict", *NAMED_PLAN, _WORKS, TO_ME),
    ("verdict", DETERMINER, VERSION, PLAN | WORK, optional(IS), _APPROVED),
    ("verdict", IT_IS | IT, _APPROVED),
    ("verdict", table("consider"), THIS_PLAN, _APPROVED),
    ("verdict", optional(_I | I_AM), _APPROVE, IT),
    ("verdict", optional(_I | I_AM), _APPROVE, DETERMINER, VERSION, PLAN | WORK),
    ("verdict", optional(I_AM), VERY | _FULLY, _CONTENT, table("with"), *NAMED_PLAN),
    ("verdict", I_HAVE, _FULLY, _AGREE, table("with, to, on"), *NAMED_PLAN),
    ("verdict", table("yes to, yes on, +1 to, +1 on, thumbs up on, green light on"), *NAMED_PLAN),
    ("verdict", *NAMED_PLAN, table("has, gets, has got"), _PERMISSION - {"a yes"}),
    ("verdict", _YOU_HAVE, _PERMISSION - {"a yes"}, TO_ME),
    ("start", _YOU_HAVE, _PERMISSION, _TO_START),
    ("start", table("permission, approval"), _TO_START, table("granted, given")),
    ("start", _YOU_HAVE, _PERMISSION, _TO_START, optional("with"), THIS_PLAN),
    ("start", _YOU_ARE, _CLEARED, _TO_START, optional(table("with it, with this, with that"))),
    ("start", _YOU_ARE, _CLEARED, _TO_START, optional("with"), *NAMED_PLAN),
    ("start", optional(LET_US), _START),
    ("start", optional(LET_US), _FOLLOW, table("all, all the"), _COUNT, table("steps")),
    ("start", optional(LET_US), _IMPLEMENT, IT),
    ("start", optional(LET_US), _FOLLOW, *NAMED_PLAN),
    ("start", optional(LET_US), _IMPLEMENT | _START_WITH, *NAMED_WORK),
    ("start", optional(LET_US), _START_WITH, IT | _WORKING),
    ("start", optional(LET_US), table("put, set"), THIS_PLAN, table("into action, in motion")),
    ("start", LET_US, _DO, IT),
    ("start", LET_US, *_MAKE_THE_CHANGES),
    ("start", LET_US, _WRITE_THE_CODE | _DO_ALONE),
    ("start", optional(LET_US), table("start with, begin with"), _THE_IMPLEMENTATION),
    ("start", table("let's, let's go ahead and, time to, ready to"), _ROLL),
    ("start", table("go ahead and"), table("build, code, make changes")),
    ("start", _I_SAID, PAUSE, _SAID_YES - table("yes, ok, do it, it's fine")),
    ("order", _DO | table("run with, roll with"), IT),
    ("order", *_MAKE_THE_CHANGES),
    ("order", _WRITE_THE_CODE),
    ("assent", _ASSENT, TO_ME),
    ("assent", VERY, table("perfect")),
    ("assent", table("yes"), PAUSE, table("all of it, everything, the whole thing, the lot")),
    ("assent", SUBJECT - {""}, table("would be, will be"), VERY, GOOD, TO_ME),
    ("assent", table("that'd be, that'll be, it'll be"), VERY, GOOD, TO_ME),
    ("assent", _DO_ALONE),
    ("assent", _I_SAID, PAUSE, _SAID_YES),
    ("assent", table("ugh, sigh, oh"), PAUSE, table("fine, ok, alright")),
    ("assent", SUBJECT, SOUNDS, VERY, GOOD, TO_ME),
    ("assent", SUBJECT, _WORKS, TO_ME),
    ("assent", IT_IS, VERY, GOOD, TO_ME),
    ("assent", VERY, GOOD, TO_ME - table("now, here") - {""}),
    ("assent", GOOD, table("as is, as it is, as written, as it stands")),
    ("assent", VERY, GOOD, table("plan")),
    ("assent", _IT_SEEMS, table("a, an, like a, like an"), VERY, GOOD, table("plan, approach")),
    ("assent", I_HAVE, optional("really"), table("like, love"), DETERMINER - {""}, VERSION, PLAN),
    ("assent", optional(I_AM), VERY | _FULLY, _CONTENT, table("with"), IT),
    ("assent", I_AM, VERY | _FULLY, _IN_FAVOUR),
    ("assent", I_HAVE, _FULLY, _AGREE, _FULLY),
    ("assent", I_HAVE, _FULLY, _AGREE, table("with, to, on"), IT | table("all points, all counts")),
    ("assent", I_HAVE, _FULLY, _AGREE, table("with, to"), DETERMINER, VERSION, _ALL_WORK),
    ("assent", table("yes to, yes on, +1 to, +1 on"), IT),
    ("assent", table("i can live with, i can work with, i can get behind, i support"), THIS_PLAN),
    ("assent", I_HAVE, _NO, _OBJECTION, _AT_ALL, TO_ME),
    ("assent", I_HAVE, _NO, _OBJECTION, table("to, with, about"), THIS_PLAN),
    ("assent", _NO, _CHANGES, optional("are"), _NEEDED, TO_ME),
    ("assent", I_HAVE, _WOULD_NOT, table("a thing, anything, a word")),
)
