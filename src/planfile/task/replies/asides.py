"""The phrases that may stand beside an approval, but are none themselves.

Each states a fact or a feeling. None can be read as an order, a condition or a question.
Their kinds are:

filler: a word of politeness, or one that joins two phrases.
praise: a good word for the plan, or the lack of a bad one.
report: what the person did or understood, as in `checked with the team`.
mention: a report about one point, as in `good catch on the cache`.
detail: a good word for one part of the plan, as in `the rollback step makes sense`.
fragment: praise or a report with no subject, which elsewhere is a request, as in `simpler`.
reluctance: a sigh or a shrug, as in `meh`.
concession: a doubt that the person sets aside, as in `not how I'd do it, but`.
parting: what the person will do meanwhile, as in `I'll review the diff afterwards`.
"""

from planfile.task.replies.terms import (
    BREAK,
    DETERMINER,
    GOOD,
    I_AM,
    I_HAVE,
    IS,
    IT,
    IT_IS,
    LOOKS,
    NAMED_PLAN,
    PAUSE,
    PLAN,
    SOUNDS,
    SUBJECT,
    THIS_PLAN,
    TO_ME,
    VERSION,
    VERY,
    Rule,
    optional,
)
from planfile.task.words import table

# Praise.
_PRAISE = table("""
    cool, sweet, neat, lovely, beautiful, superb, love it, i love it, like it, i like it, love this
    i like this, i love this, well done, nice one, nicely done, much better, that's better, ready
    nailed it, you nailed it, that's it, that's the one, i'm happy, all set, all clear, we're good
    exactly what i wanted, that's what i wanted, that's what i want, that's exactly what i want
    just what i wanted, exactly what i had in mind, that's exactly what i wanted, that's the plan
    that covers it, that covers everything, you're good, i'm good, exactly that, exactly this
    exactly right, you got it right, i like that, love that, that's more like it
    that's what i meant, i trust you, 💯, 🔥, 👏, 🙌, 🎉, ✨, 💪, ⭐, bravo, kudos, chef's kiss
    impressive, i'm impressed, color me impressed, bingo, boom, dope, sick, rad, slick, epic, 10/10
    a+, top marks, gold star, good call, good thinking, smart thinking, nice touch
    now we're talking, there we go, there it is, this is it, this is the one, this is the way
    that's the ticket, that's the idea, that's the stuff, you get it, you rock, you're the best
    you're a star, you're a legend, you legend, legend, couldn't agree more, can't argue with that
    couldn't be better, can't complain, can't wait, excited, i'm excited, you convinced me
    you've convinced me, i'm convinced, you won me over, you've won me over
    you know what you're doing, you know best, you're the expert, it's in good hands
    third time's the charm, we're set, i dig it, you understood, you've understood
    you understood me, you understood the assignment, you've nailed it, you read my mind
    short and sweet, to the point, i'm a fan, big fan, easy, easy enough, simple enough
    worth a shot, worth a try, ⚡, 🏆, 🥇, 🎯, 🌟, fair enough, i'm sure, you win, we have a winner
    i like where this is going, i like the sound of that, i like the look of it, i like what i see
    love to see it, you did great, you did well, you got it this time, right on the money
    that's all i needed, that's all i needed to know, that's all i need, we're aligned
    it's worth a shot, it's worth a try, i'm confident, i feel good about this, i feel good about it
    i'm pleased, i'm very happy, i'm comfortable, good to hear, glad to hear it, what's not to like
    music to my ears, you've done your homework, you did your homework, you've earned it
    couldn't ask for more, couldn't have asked for more, couldn't be happier
    couldn't ask for better
""")
_QUALITY = table("""
    clear, detailed, thorough, simple, clean, neat, tidy, concise, complete, comprehensive
    straightforward, elegant, smart, clever, logical, sane, sensible, minimal, focused, tight
    careful, precise, accurate, helpful, crisp, lean, small, safe, low risk, doable, manageable
    pragmatic, practical, readable, easy to follow, crystal clear, fair, strong, short, harmless
    reversible, cool, sweet, impressive, quick, easy
""")
_MADE = table("""
    thought out, thought through, laid out, put together, structured, organized, organised, scoped
    reasoned, explained, written, planned, done, researched, broken down, put, argued
""")
_WELL = table("well, nicely, clearly, neatly, carefully, beautifully")
_EFFORT = table("""
    plan, work, job, stuff, idea, approach, proposal, write up, writeup, breakdown, analysis
    summary, outline, thinking, reasoning, effort, revision, research, one, explanation, solution
    design, planning, investigation, choice, call, direction, option, way, route, path, move
    way forward, way to do it, thing to do, compromise, tradeoff, trade off, version, draft, fix
""")
_BETTER = table("""
    better, clearer, cleaner, simpler, tighter, nicer, neater, leaner, safer, easier, more like it
    more focused, more sensible, improved, an improvement, big improvement, a big improvement
    huge improvement, a huge improvement, smaller, shorter, quicker, faster, less work, less risky
    less invasive, less complicated, less scary, more thorough, more detailed, more complete
    more elegant, more straightforward, smarter, stronger
""")
_MUCH = optional("much, way, far, a lot, so much, even, loads, miles, definitely, much much, lots")
_THAN = table("""
    than before, than i expected, than expected, than i thought, than i feared, than i hoped
    than mine, than my idea, than what i had, than what i had in mind, than last time
    than i would have done, now, this time
""")
_EARLIER = table("""
    the last, the first, the previous, the old, the earlier, the original, your last, your first
    your previous, my
""")
_DRAFT = table("one, version, plan, draft, attempt, try, approach, proposal, round")
_COVERS = table("""
    covers, covered, captures, captured, addresses, addressed, hits, matches, fits, meets, reflects
    has, includes, answers, lines up with, aligns with, is in line with, is consistent with
    tracks with, ticks, checks, handles, nails, solves
""")
_YOU_COVERED = table("""
    you covered, you've covered, you captured, you've captured, you addressed, you've addressed
    you got, you've got, you thought of, you've thought of, you have covered, you nailed
    you understood, you've understood, you answered, you've answered
""")
_NEEDS = table("""
    it, it all, everything, all of it, all the bases, all bases, the bases, all the boxes, every box
    the requirements, all the requirements, my requirements, the spec, the brief, the ticket
    the issue, the problem, my understanding, my expectations, my thinking, my intent, my needs
    our needs, my concerns, all my concerns, my concern, my feedback, all my feedback, my comments
    all my comments, my points, all my points, my request, my mental model, our discussion
    the edge cases, the mark, the scope, the goal, the task, the idea, my questions
    all my questions, the main points, the important bits, all the cases, every case
    the requirement, our requirements
""")
_WHAT = table("""
    what, everything, all, how, the way, the things, everything that, the behavior, the behaviour
    the approach, the plan, the fix, the solution, the design, the outcome, the result
    the direction, the kind of thing
""")
_WHO = table("i, we, i'd, we'd, i've, we've, i'm, we're")
_WANTED = table("""
    want, wanted, need, needed, asked, asked for, had in mind, have in mind, meant, expected
    was after, were after, after, was looking for, looking for, was hoping for, hoped for
    was thinking, was thinking of, was going for, was picturing, pictured, imagined, envisioned
    discussed, talked about, agreed, agreed on, described, requested, raised, mentioned, care about
    was expecting, see it, understood it, understand it, pictured it, wanted it, want it
    was asking for, was worried about
""")
_WOULD_DO = table("""
    i'd do, i would do, i'd have done, i would have done, i would've done, i'd approach
    i would approach, i'd have written, i would have approached, i'd have approached
    i was going to do, i would have suggested, i was going to suggest
""")
_JUST = optional("exactly, just, precisely, pretty much, basically")
_TOO = optional("too, as well, myself, anyway")
_TRUSTED = table("""
    you, your judgment, your judgement, your call, the plan, the process, your plan, your instincts
""")
_LOOKING_FORWARD = table("""
    looking forward to, i'm looking forward to, i look forward to, can't wait to see, excited to see
    excited for, keen to see, eager to see, curious to see, looking forward to seeing, let's see
    can't wait for, i'm excited to see
""")
_OUTCOME = table("""
    the result, the results, the outcome, how it goes, how it turns out, it working, it in action
    it work, what you come up with
""")

# The lack of an objection.
_NO = table("""
    no, zero, no further, no more, no other, no real, no major, no big, no remaining, no additional
""")
_FAULT = table("""
    objection, objections, concern, concerns, notes, complaints, issue, issues, problem, problems
    questions, worries, feedback, red flags, blockers, surprises, nits, nitpicks, quibbles, qualms
    doubts, gaps, reservations, arguments, argument, remarks, pushback, holes, flaws, downside
    downsides, harm
""")
_REVISIONS = table("changes, comments, edits, tweaks, additions")
_AT_ALL = optional("at all, whatsoever, really, either")
_ABOUT = table("with, in, about, to, on")
_I_SEE = table("see, saw, found, spotted, have, had, got, can see, can find, noticed, can think of")
_I_DO_NOT_SEE = table("""
    can't see, cannot see, don't see, do not see, didn't see, can't find, couldn't find, didn't find
    can't spot, couldn't spot, didn't spot, can't think of, don't have, do not have, couldn't see
    haven't got, not seeing, am not seeing
""")
_AMISS = table("""
    wrong, missing, off, amiss, to add, to change, to object to, to complain about, to worry about
    to fix, to flag, to tweak, to nitpick, to argue with, to disagree with, i'd change
    i would change, i'd add, i disagree with, to say, to ask, that worries me, out of place
    to criticize, to criticise, to fault, to question, to improve, to correct, to comment on
    to push back on, to quibble with, to dislike, i don't like, i'd do differently
    i would do differently, left to discuss, to discuss, unclear
""")
_ALARMING = table("""
    concerning, alarming, scary, controversial, surprising, risky, weird, objectionable, odd, bad
""")
_NOTHING_DOES = table("""
    jumps out, jumps out at me, stands out, worries me, concerns me, bothers me, looks off
    looks wrong, seems off, is missing, needs changing, needs to change, else from me, from me
""")
_NO_HARM = table("""
    not bad, not too bad, not half bad, not too shabby, not a problem, not a bad plan, can't hurt
    no biggie, no sweat, i don't mind, i don't object, can't fault it, hard to argue with that
    hard to argue, no need to wait, no rush, no hurry, no pressure, you don't need my permission
    can't say no to that, can't go wrong, doesn't hurt, won't hurt, nothing to lose
""")
_WHY_NOT = table("why not, why the hell not, why the heck not")
_NO_REASON = table("""
    no reason not to, any reason not to, a reason not to, no reason to wait, any reason to wait
    no reason not to proceed
""")

# Reports.
_HAVE_READ = table("""
    reviewed, skimmed, checked, double checked, looked over, looked through, looked at, went through
    went over, gone through, gone over, been through, had a look at, took a look at, taken a look at
    studied, scanned, thought about, slept on, finished reading, done reading, had a read of
    had a read through, walked through, thought over
""")
_READ = table("read, reread, re read, read through, read over")
_ON_REFLECTION = table("""
    on reflection, on second thought, on second thoughts, on a second read, having read it
    having read the plan, having thought about it, now that i've read it, now that i understand
""")
_LOOKED = table("""
    had a look, took a look, taken a look, had a read, had a think, had a quick look
    took a quick look, gave it a read, gave it a look, given it a read, reviewed, checked
    double checked, finished reading, done reading, read and understood, thought it over
    thought it through, looked it over, skimmed, changed my mind, caught up
""")
_CAREFULLY = optional("""
    twice, again, through, over, carefully, closely, thoroughly, in full, properly, end to end
    top to bottom, line by line, once more
""")
_LATELY = optional("just, now, already, finally, quickly, carefully")
_ASKED = table("""
    checked with, talked to, talked with, spoke to, spoke with, spoken to, spoken with
    discussed with, discussed it with, discussed this with, ran it by, ran it past, ran this by
    ran this past, synced with, confirmed with, cleared it with, talked it over with, showed it to
    chatted with, double checked with, heard back from, went over it with, reviewed it with
    got the ok from, got sign off from
""")
_OTHERS = table("""
    the team, my team, our team, team, my lead, my manager, my boss, the boss, the lead
    the tech lead, our tech lead, my tech lead, the others, everyone, everybody, my colleague
    my colleagues, a colleague, the client, the customer, product, security, the pm, our pm, ops
    legal, the owner
""")
_THEY = table("""
    they, they're, he's, she's, he, she, everyone's, everybody's, the team's, team's, we all
    they all, they're all
""")
_CONSENT = table("""
    agree, agrees, agreed, approved, approves, signed off, on board, happy, fine, good, ok, likes it
    like it, love it, loves it, said yes
""")
_AWAY = table("""
    in a meeting, in meetings, on a call, in a call, at lunch, away, afk, busy, out, offline
    in standup, at standup, on the phone, getting coffee, grabbing coffee, grabbing lunch
    getting lunch, having lunch, away from my desk, away from the keyboard, distracted, sidetracked
    pulled away, pulled into a meeting, stuck in a meeting, tied up, reading, reading it, asleep
    commuting, making coffee
""")
_RETURNED = table("""
    i'm back, back now, back again, back from lunch, back from my meeting, back from a meeting
    back at my desk, stepped away, i stepped away, had to step away, had to step out, had a meeting
    had a call, missed this, i missed this, just saw this, just seeing this, only just saw this
    meeting ran over, meeting ran long
""")
_SORRY = table("""
    sorry, apologies, my apologies, so sorry, my bad, my mistake, oops, whoops, pardon me
""")
_DELAY = table("""
    the delay, the wait, the late reply, the slow reply, the late response, the slow response
    the back and forth, all the back and forth, the confusion, the holdup, all the questions
    the questions, being slow, being picky, keeping you waiting, the nitpicking, the silence
""")
_CLEARS_UP = table("""
    clears it up, clears that up, clears things up, cleared it up, explains it, helps, helped
    settles it, clarifies it, clarifies things, answers it, answers my question
    answers my questions, answered my question, resolves it, was my only question
    was my only concern, was my only worry, was the missing piece, was all, puts my mind at ease
    answers everything, explains a lot, was helpful, clears everything up
""")
_UNDERSTOOD = table("""
    i see, i see now, now i see, i understand, i understand now, now i understand, i get it
    i get it now, now i get it, gotcha, noted, you're right, you were right, you are right
    point taken, fair point, true, i stand corrected, i was wrong, good to know, i follow, clear now
    that's all, that's all from me, that's everything, that's sorted, that's settled, all sorted
""")
_FIND = table("catch, point, points, spot, find, shout, catches, question")
_OVERLOOKED = table("""
    didn't think of, hadn't thought of, didn't think about, hadn't thought about, hadn't considered
    didn't consider, hadn't noticed, didn't notice, forgot about, had forgotten about
    would have missed, wouldn't have thought of, didn't know about, never thought of, didn't know
""")

# Parts of a plan. They are known only inside a phrase that praises them or thanks for them.
_TOPIC = table("""
    migration, migrations, cache, caching, test, tests, testing, rollback, schema, api, database, db
    config, logging, retry, retries, error handling, edge case, edge cases, race condition, race
    validation, auth, index, docs, naming, scope, order, ordering, sequence, structure, design
    reasoning, logic, breakdown, analysis, diagnosis, root cause, risk, risks, tradeoff, tradeoffs
    trade off, trade offs, estimate, timeline, dependency, dependencies, locking, timeout, timezone
    fallback, backup, cleanup, split, compatibility, backwards compatibility, performance, security
    flag, feature flag, rollout, detail, details, level of detail, simplicity, direction
    explanation, steps, file list, assumptions
""")
_ASPECT = optional("""
    issue, problem, bug, step, steps, order, part, bit, thing, idea, case, plan, strategy, approach
    section, coverage, change, changes, handling
""")
_NAMED_PART = (table("the, that, your, those"), optional("new, extra, added"), _TOPIC, _ASPECT)
_ADDING = table("""
    adding, including, catching, spotting, flagging, covering, fixing, explaining, clarifying
    updating, checking, noticing, addressing, thinking of, thinking about, revising, simplifying
    reworking, incorporating, considering, handling, raising, mentioning, iterating, adjusting
    tweaking, confirming, rewriting, trimming, investigating, listing
""")
_YOU_ADDED = table("""
    added, included, caught, spotted, flagged, covered, kept, thought of, thought about, noticed
    considered, handled, simplified
""")

# Thanks and other filler.
_THANKS = table("""
    thanks, thank you, many thanks, thanks a lot, thanks so much, thank you so much, cheers
    thanks again, thank you very much, thanks a bunch, thanks a million
""")
_APPRECIATE = table("appreciate, i appreciate, really appreciate, i really appreciate")
_GIFT = table("""
    update, updates, changes, explanation, summary, breakdown, clarification, revision, revisions
    detail, details, work, effort, help, patience, thoroughness, analysis, answer, answers, context
    overview, rundown, walkthrough, turnaround, rewrite, heads up, edits, care, time, write up
    writeup, outline, iteration, research, investigation, response, reply, diligence, hard work
""")
_HELPING = table("""
    waiting, listening, bearing with me, being thorough, being patient, laying it out
    laying this out, laying that out, spelling it out, writing it up, writing this up
    putting this together, walking me through it, breaking it down, thinking it through
    thinking this through, looking into it, looking into this, digging in, digging into this, asking
    asking first, checking first, the back and forth
""")
_FILLER = table("""
    please, kindly, pretty please, cheers, thank you very much, thanks very much, thanks again
    thanks a ton, thanks in advance, much appreciated, appreciate it, appreciated, good luck
    have fun, godspeed, you got this, you've got this, and, then, now, so, just, well, oh, ah, hey
    hi, yay, wow, woohoo, got it, understood, in that case, for me, from me, right away, right now
    asap, already, when ready, when you're ready, whenever you're ready, when you are ready, claude
    codex, gemini, mate, man, dude, bro, buddy, boss, sir, chief, friend, my friend, team, baby
    i think, let me know when done, let me know when you're done, let me know when it's done
    ping me when done, keep me posted, whenever you like, at your convenience, this time, 🙏, 🙂, 😊
    😀, 😃, 😄, 😁, 😎, 😍, 🤩, 🥳, ☺, ❤, 🤝, 🤘, 🤙, right, hello, morning, good morning, ooh, aha
    phew, finally, at last, honestly, actually, really, anyway, anyways, alright then, if you would
    if you please, if you don't mind, at once, straight away, immediately, at will, at your leisure
    take your time, whenever ready, whenever you are ready, whenever you want, when you can
    from my side, from my end, on my end, as far as i can tell, imo, i reckon, for the love of god
    for god's sake, for crying out loud, for goodness sake, ffs, omg, come on, c'mon, dammit
    damn it, woo, woot, wahoo, happy coding, best of luck, regards, best regards, kind regards
    all the best, pal, bud, champ, captain, chef, fam, bruh, folks, partner, maestro, ma'am, robot
    bot, agent, assistant, copilot, cursor, opencode, my man, my dude, old chap, with pleasure
    with thanks
    on that basis, given that, for real, officially, this time around, ✌, 🤞, 🤗, 😉, 😌, 😺, 💚, 💙
    💜, 🧡, 💛, ♥, 🍀, 🛠, 🔨, 🏁, 🤠, 🫶, 👊, 🎊, fingers crossed, not gonna lie, ngl, tbh
    to be honest, frankly, i must say, i have to say, your honor, truly, for the record, to be clear
    as always, as usual, once again, enjoy, as far as i can see, from what i can see, yo, good sir
    my good sir, guys, y'all, lad, homie, amigo, gracias, merci, danke, muchas gracias, cap'n, matey
    gang
""")
_AS_PLANNED = table("""
    as planned, as is, as it is, as written, as proposed, as described, as outlined, as discussed
    as presented, as suggested, as specified, as stated, as agreed, as it stands, as you described
    as you proposed, as you suggested, as you outlined, as laid out, according to the plan
    according to plan, per the plan, as per the plan, per plan, in full, step by step, end to end
    above, as described above, as outlined above, as you planned, like you said, as you laid out
    in order, from start to finish, all the way, as you've outlined, as you've described, as you say
    as you said, as you have it, as you wrote it, as listed, as drafted, as shown, as detailed
    as set out, as we discussed, as we agreed, as recommended, as you recommend, as you suggest
    as you propose, as you describe, as you've laid out, as you laid it out, like that
    like you described, the way you described, the way you laid it out, the way it is, that way
    to the letter, in that order, unchanged, without changes, with no changes, without any changes
    start to finish, as per your plan, per your plan, as it's written, your way, as you see fit
    as you wish, like you planned, like you suggested, like you proposed, exactly so
""")
_TELL_ME = table("""
    let me know, ping me, tell me, shout, holler, give me a shout, message me, report back
""")
_WHEN_DONE = table("""
    when done, when you're done, when it's done, when you are done, when finished
    when you're finished, when it's finished, once done, once it's done, once you're done
    when it's ready, when you finish, at the end, afterwards
""")

# What an approval has to outweigh.
_SIGH = table("""
    ugh, meh, eh, sigh, whatever, hmm, um, uh, lol, haha, ha, heh, welp, screw it, fuck it
    what the hell, what the heck, if you insist, 😅, 😂, enough talk, enough talking
    enough planning
""")
_MISGIVING = table("""
    skeptical, sceptical, unsure, not sure, worried, hesitant, doubtful, nervous, on the fence
    concerned, wary, confused
""")
_HAD_DOUBTS = table("""
    i had doubts, i had my doubts, had my doubts, i had concerns, i had some concerns
    i had reservations, i wasn't sure, wasn't sure, i wasn't convinced
""")
_AT_FIRST = optional("at first, initially, before, earlier, to begin with")
_FLAW = table("""
    not perfect, not ideal, not my favorite, not my favourite, not thrilled, not my first choice
    not how i'd do it, not how i would do it, not what i expected, not how i'd have done it
    not how i would have done it, i'd have done it differently, i would have done it differently
    long, verbose, overkill, ambitious, a lot, a big change, bigger than i expected
    longer than i expected, more than i expected, a lot of work
""")
_WILL_CHECK = table("review, check, look at, look over, take a look at, test")
_RESULT = table("the diff, the pr, the result, the results, the code, the pull request")
_LEAVING = table("""
    heading to lunch, off to lunch, going to lunch, heading out, going to bed, off to bed
    going for coffee, stepping away, going afk, i'll be here, i'll be around
    see you on the other side, i'll leave you to it, i'll leave it to you, i'll leave it with you
    have a good one
""")

_NOTHING = table("nothing, nothing else, nothing more, nothing further, nothing here")
_A_BIT = optional("a bit, a little, kind of, slightly")

_SEEMS = LOOKS | SOUNDS | IS
_LOOKS_LIKE = optional("""
    looks like, it looks like, seems like, it seems, sounds like, i can see, glad
""")
_YOU_UNDERSTAND = table("""
    you understand, you clearly understand, you get, you clearly get, you know, you have
    you've clearly thought about
""")
_FULLY = optional("nicely, well, perfectly, correctly, exactly, completely, fully, now")
_AS_I = optional("what, anything, how, the one")
_ON_THIS = optional("on this, on this one, here, with this, on that, completely")
_THOUGHT = table("""
    thought, expected, feared, hoped, imagined, had, had in mind, anticipated, was expecting
    thought it would be, would have done, would have come up with, could have done, have done
    have picked, have chosen, would have picked, would have chosen, came up with, suggested
    proposed, was planning, do
""")
_BEST = table("""
    best, right, simplest, safest, cleanest, easiest, correct, obvious, sensible, smart, better
    most sensible, proper, perfect, ideal, smartest
""")
_FEELING = table("""
    happy, happier, pleased, glad, confident, comfortable, impressed, excited, reassured, thrilled
    delighted, relieved, keen, stoked, psyched, optimistic
""")
_YOU_DID = table("you did, you've done, you have done")
_CAME_BACK = table("""
    got out of, got back from, came back from, back from, got off, finished, out of, had to take
    got pulled into
""")
_ABSENCE = table("""
    a meeting, my meeting, the meeting, meetings, a call, my call, the call, lunch, standup
    the phone
""")
_A_WHILE = table("a while, a minute, a moment, a bit, some time, a second")
_AGREE_WITH = table("agree with, concur with, buy, follow, accept")
_FINDINGS = table("""
    assessment, analysis, diagnosis, reasoning, logic, thinking, conclusion, conclusions, findings
""")
_ABOUT_PART = (table("about"), *_NAMED_PART)
_BUT = (PAUSE, table("but"))
_THAN_EARLIER = (table("than, over, on"), _EARLIER, optional(_DRAFT))
_WHAT_I_WANTED = (_JUST, _WHAT, _WHO, _WANTED, _TOO)
_ADJECTIVE = GOOD | _QUALITY
_IT_SEEMS = IT_IS | _SEEMS - IS
_THE_PLAN = SUBJECT - {""} | THIS_PLAN | {"plan"}

RULES: tuple[Rule, ...] = (
    ("filler", _FILLER | _THANKS | {BREAK}),
    ("filler", optional("exactly, just"), _AS_PLANNED),
    ("filler", _THANKS, table("for"), DETERMINER, VERSION | _ADJECTIVE, PLAN | _GIFT),
    ("filler", _APPRECIATE, table("the, your, all the"), VERSION | _ADJECTIVE, PLAN | _GIFT),
    ("filler", _APPRECIATE, table("you, it, that"), optional(_HELPING | _ADDING)),
    ("filler", _THANKS, table("for"), _HELPING | _ADDING | IT),
    ("filler", _THANKS, table("for being, for keeping it, for making it"), VERY, _QUALITY),
    ("filler", _THANKS, table("for"), _ADDING, THIS_PLAN | _NEEDS),
    ("filler", _SORRY, table("for, about"), _DELAY),
    ("filler", _TELL_ME, _WHEN_DONE | {"how it goes"}),
    ("report", _UNDERSTOOD | _SORRY | _RETURNED),
    ("report", I_HAVE, _LATELY, _HAVE_READ, THIS_PLAN, _CAREFULLY),
    ("report", I_HAVE - {""}, _LATELY, _READ, THIS_PLAN, _CAREFULLY),
    ("fragment", _ON_REFLECTION),
    ("fragment", _LATELY, _READ, THIS_PLAN, _CAREFULLY),
    ("report", I_HAVE, _LATELY, _HAVE_READ, *NAMED_PLAN, _CAREFULLY),
    ("report", I_HAVE - {""}, _LATELY, _READ, *NAMED_PLAN, _CAREFULLY),
    ("report", I_HAVE, _LATELY, _LOOKED),
    ("report", I_HAVE, _LATELY, _ASKED, _OTHERS),
    ("report", _OTHERS | _THEY, optional("is, are, has, have"), _CONSENT, optional("with it, too")),
    ("report", I_HAVE, table("was, got, been, was just"), _AWAY),
    ("report", SUBJECT, _CLEARS_UP),
    ("mention", optional(IT_IS), optional("a"), VERY, GOOD, _FIND),
    ("mention", I_HAVE, _OVERLOOKED, table("that, this, it")),
    ("mention", I_HAVE, _OVERLOOKED, *_NAMED_PART),
    ("mention", GOOD, _FIND | _EFFORT, table("on, with, about, catching, spotting"), *_NAMED_PART),
    ("mention", _THANKS, table("for"), optional(_ADDING), *_NAMED_PART),
    ("report", IT_IS, VERY, table("clear, crystal clear, helpful, fair")),
    ("report", SUBJECT, table("makes"), _MUCH, table("more sense"), TO_ME),
    ("report", I_HAVE, _LATELY, _CAME_BACK, _ABSENCE),
    ("report", table("took me, it took me, that took me"), _A_WHILE, optional("to read")),
    ("report", I_HAVE, _AGREE_WITH, table("your, the"), _FINDINGS),
    ("praise", _PRAISE),
    ("praise", VERY, GOOD, optional(_EFFORT)),
    ("praise", VERY, GOOD, table("work, job"), table("on, with"), THIS_PLAN),
    ("praise", GOOD, table("and"), _QUALITY),
    ("praise", table("very, really, super, impressively"), _QUALITY, optional(_EFFORT)),
    ("praise", I_HAVE, table("like, love"), table("how"), _ADJECTIVE, THIS_PLAN, IS | LOOKS),
    ("praise", _IT_SEEMS, optional("a, an, like a"), VERY, _ADJECTIVE, _EFFORT),
    ("praise", table("what a, what an, such a"), _ADJECTIVE, _EFFORT),
    ("praise", _IT_SEEMS, table("the, like the"), _BEST, _EFFORT, TO_ME),
    ("praise", _THE_PLAN, _SEEMS, table("the, like the"), _BEST, _EFFORT, TO_ME),
    ("praise", _THE_PLAN, _SEEMS, table("a, an, like a, like an"), VERY, _ADJECTIVE, _EFFORT),
    ("praise", _THE_PLAN, _SEEMS, *_WHAT_I_WANTED),
    ("praise", I_AM, VERY | _MUCH, _FEELING, optional("now, with it, with this, about it")),
    ("praise", _LOOKS_LIKE, _YOU_DID, table("a"), VERY, _ADJECTIVE, table("job")),
    ("praise", I_HAVE, table("like, love"), table("your"), _EFFORT),
    ("praise", _IT_SEEMS, VERY, _QUALITY, optional("enough"), TO_ME),
    ("praise", _IT_SEEMS, VERY, _QUALITY, table("and"), _ADJECTIVE),
    ("praise", _THE_PLAN, _SEEMS, VERY, _QUALITY, table("and"), _ADJECTIVE),
    ("praise", _THE_PLAN, _SEEMS, VERY, _QUALITY, optional("enough"), TO_ME),
    ("praise", optional(_IT_SEEMS), VERY, _WELL, _MADE, optional(_EFFORT)),
    ("praise", _THE_PLAN, _SEEMS, VERY, _WELL, _MADE),
    ("praise", _IT_SEEMS, _MUCH, _BETTER, optional(_THAN | _EFFORT)),
    ("praise", _THE_PLAN, _SEEMS, _MUCH, _BETTER, optional(_THAN)),
    ("praise", optional(_IT_SEEMS), _MUCH, _BETTER, *_THAN_EARLIER),
    ("praise", optional(_IT_SEEMS), _MUCH, _BETTER, table("than"), _AS_I, _WHO, _THOUGHT),
    ("praise", _THE_PLAN, _SEEMS, _MUCH, _BETTER, *_THAN_EARLIER),
    ("praise", _THE_PLAN, _SEEMS, _MUCH, _BETTER, table("than"), _AS_I, _WHO, _THOUGHT),
    ("praise", table("i like"), THIS_PLAN | {"this version"}, _MUCH, table("better, more")),
    ("praise", _THE_PLAN, _COVERS, _NEEDS, _FULLY),
    ("praise", table("covers, matches, captures, addresses, ticks, hits"), _NEEDS),
    ("praise", optional(_THE_PLAN), _COVERS, *_WHAT_I_WANTED),
    ("praise", _LOOKS_LIKE, _YOU_COVERED, *_WHAT_I_WANTED),
    ("praise", _LOOKS_LIKE, _YOU_COVERED | _YOU_UNDERSTAND, _NEEDS, _FULLY),
    ("praise", table("you understood, you understand, you understood me"), _FULLY),
    ("praise", _IT_SEEMS | {"looks like"}, *_WHAT_I_WANTED),
    ("praise", table("exactly, just, precisely"), table("what"), _WHO, _WANTED),
    ("praise", _IT_SEEMS, _JUST, _WHAT, _WOULD_DO, optional("it"), _TOO),
    ("praise", table("exactly, just, pretty much"), _WHAT, _WOULD_DO, optional("it"), _TOO),
    ("praise", I_HAVE, table("couldn't have"), _MADE | {"said"}, table("it better"), _TOO),
    ("praise", _WOULD_DO, table("the same, the same thing, it the same way, it that way"), _TOO),
    ("praise", table("everything's, everything is, it's all, all"), table("covered, there")),
    ("praise", I_HAVE, optional("really"), table("love"), IT),
    ("praise", I_HAVE - {""}, optional("really"), table("like, dig"), IT, optional("a lot")),
    ("praise", I_HAVE - {""}, optional("fully, totally"), table("trust"), _TRUSTED, _ON_THIS),
    ("praise", _LOOKING_FORWARD, _OUTCOME),
    ("praise", _LOOKING_FORWARD - {"let's see"}, table("it, this")),
    ("praise", I_HAVE, optional(_I_SEE), _NO, _FAULT, _AT_ALL, TO_ME),
    ("praise", I_HAVE, optional(_I_SEE), _NO, _FAULT, _ABOUT, THIS_PLAN),
    ("praise", I_HAVE - {""}, _NO, _REVISIONS),
    ("praise", _NO, _REVISIONS, TO_ME - table("now, here") - {""}),
    ("praise", table("no changes, no further changes, no more changes, no further comments")),
    ("praise", I_HAVE, _I_DO_NOT_SEE, optional("any, a, an"), _FAULT, _AT_ALL),
    ("praise", I_HAVE, _I_DO_NOT_SEE, optional("any, a, an"), _FAULT, _ABOUT, THIS_PLAN),
    ("praise", I_HAVE, _I_DO_NOT_SEE, table("anything, anything else"), _AMISS | _ALARMING),
    ("praise", I_HAVE, _I_DO_NOT_SEE, table("anything"), _AMISS, _ABOUT, THIS_PLAN),
    ("praise", I_HAVE | {"there's"}, optional(_I_SEE), _NOTHING, _AMISS, TO_ME),
    ("praise", I_HAVE | {"there's"}, optional(_I_SEE), _NOTHING, _AMISS, _ABOUT, THIS_PLAN),
    ("praise", table("nothing"), _NOTHING_DOES),
    ("praise", I_HAVE, optional(_I_SEE | _I_DO_NOT_SEE), _NO_REASON),
    ("praise", I_HAVE, _I_DO_NOT_SEE, _WHY_NOT),
    ("praise", optional(IT_IS), _NO_HARM, _AT_ALL),
    ("praise", _WHY_NOT, table(BREAK)),  # With no pause it opens a question: `why not do it`.
    ("praise", _MUCH - {""}, table("better, improved, nicer")),
    ("praise", _MUCH, _BETTER, _THAN - table("now, this time, than before, than last time")),
    ("praise", I_HAVE - {""}, _I_SEE, _NOTHING, _ALARMING),
    ("fragment", _NOTHING, _ALARMING),
    ("fragment", _MUCH, _BETTER, optional(_THAN)),
    ("fragment", VERY, _QUALITY, optional(_EFFORT | {"enough"})),
    ("fragment", table("a, an"), VERY, _ADJECTIVE, _EFFORT),
    ("detail", *_NAMED_PART, _SEEMS, VERY | _MUCH, _ADJECTIVE | _BETTER, TO_ME),
    ("detail", *_NAMED_PART, table("makes sense, make sense, is a nice touch"), TO_ME),
    ("detail", I_HAVE, optional("really, especially"), table("like, love"), *_NAMED_PART),
    ("detail", table("glad you, i like that you, i like how you"), _YOU_ADDED, *_NAMED_PART),
    ("reluctance", _SIGH),
    ("reluctance", _NO, _REVISIONS),  # After an approval, `no comments` may be about the code.
    ("concession", table("i was, was"), _A_BIT, _MISGIVING, _AT_FIRST, *_BUT),
    ("concession", table("i was, was"), _A_BIT, _MISGIVING, *_ABOUT_PART, _AT_FIRST, *_BUT),
    ("concession", _HAD_DOUBTS, *_ABOUT_PART, _AT_FIRST, *_BUT),
    ("concession", _HAD_DOUBTS, _AT_FIRST, *_BUT),
    ("concession", optional(IT_IS), _A_BIT, _FLAW, *_BUT),
    ("concession", table("not, not quite, not exactly"), table("what, how"), _WHO, _THOUGHT, *_BUT),
    ("concession", table("took me, it took me"), _A_WHILE, optional("to read"), *_BUT),
    ("concession", table("overall, all in all, on the whole, on balance")),
    ("parting", optional(I_AM), _LEAVING),
    ("parting", table("i'll, i will"), _WILL_CHECK, _RESULT | {"it", "back"}, _WHEN_DONE),
    ("parting", table("i'll, i will"), _WILL_CHECK, table("the pr, the result, the results")),
)
