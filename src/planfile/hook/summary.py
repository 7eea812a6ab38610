"""The end of a turn of work: the agent is sent back, or the person learns how the work stands."""

import re
from contextlib import suppress
from dataclasses import replace
from itertools import takewhile

from planfile.base.errors import PlanfileError
from planfile.commands.done import done
from planfile.commands.verify import Examined, Verification, examine_task, record
from planfile.formats.protocol import PlanFile
from planfile.hook import approving, to_agent, to_person, user_state
from planfile.hook.conversation import Conversation
from planfile.hosts import SILENCE, Reply
from planfile.task.inputs import EndTurn, Present, SendBack, Summarise
from planfile.task.lifecycle import step
from planfile.task.task import Summary, Task

# What an agent asks when it has finished.
_PARTING_OFFER = re.compile(r"(?i)\b(?:anything else|commit|push|pull request|PR)\b")


def end_turn(chat: Conversation, task: Task, last_words: str | None) -> Reply:
    if chat.is_left_behind(task):
        return SILENCE
    if task.offer:
        offer = approving.after_words(task.offer, task.offer, last_words)
        chat.note(task, Present(offer, by=chat.session))
        if offer.asked:
            return Reply(notice=user_state.take(chat.run, "question"))
    file, examined = examine_task(chat.space, task)
    result = examined.result
    summary = summary_of(file, examined)
    ended = EndTurn(summary, _asks_about_work(last_words or ""), by=chat.session)
    is_due = _may_send_back(chat, task, ended, last_words) and _is_known_unfinished(result)
    if is_due and chat.note(task, SendBack("unfinished", by=chat.session)):
        refusal = to_agent.not_finished(result)
        return Reply(refusal=refusal, notice=to_person.SENT_BACK)

    outlook = to_person.STILL_OPEN
    if not step(task, ended)[0].is_active:
        try:
            warning = close(chat, file, examined)
            return Reply(notice=f"{summary.line}\n{to_person.closed(warning)}")
        except PlanfileError as error:
            outlook = to_person.not_closed(error.message)
            ended = replace(ended, summary=replace(summary, matches=False))
    elif task.policy.closes_itself and summary.matches:
        outlook = to_person.MAY_GO_ON
    if Summarise() not in chat.note(task, ended):
        return SILENCE
    if task.policy.closes_itself and not result.phase_done:
        _record(chat, file, examined)
    return Reply(notice=f"{summary.line}\n{outlook}")


def _is_known_unfinished(result: Verification) -> bool:
    """A plan in phases may rest after each of them."""
    is_left = result.unmet or result.known_missing or result.not_run or result.failed
    return bool(is_left) and not result.phase_done


def _may_send_back(chat: Conversation, task: Task, ended: EndTurn, last_words: str | None) -> bool:
    """Only an agent that has just worked on the plan, and is waiting for nobody."""
    is_waiting = task.offer or task.questions or approving.ends_with_question(last_words or "")
    is_off = chat.event.again or chat.space.config.finish == "off"
    if is_waiting or is_off or not ended.summary.has_begun:
        return False
    own = [call for call in chat.space.tasks.calls(task) if call.session == chat.session]
    this_turn = takewhile(lambda call: call.kind != "stop", reversed(own))
    kinds = {call.kind for call in this_turn if call.task == task.id}
    has_progressed = Summarise() in step(task, ended)[1]
    if has_progressed and (task.is_owned_by(chat.session) or "shell" in kinds):
        return True
    return "write" in kinds and (has_progressed or not task.is_resting)


def summary_of(file: PlanFile, examined: Examined) -> Summary:
    result = examined.result
    left = {each.path for each in result.unmet if each.path and each.form != "is unchanged"}
    left.update(result.missing, (sign.path for sign in result.signs))
    return Summary(
        line=to_person.summary(file, result),
        done=[path for path in result.done if path not in left],
        left=sorted(left),
        strayed=[*result.unplanned, *result.forbidden],
        has_begun=bool(examined.work),
        matches=result.is_finished,
        met=len(result.met),
    )


def _asks_about_work(last_words: str) -> bool:
    last_sentence = re.split(r"[.!?]\s|\n", last_words[-500:].strip())[-1]
    return approving.ends_with_question(last_words) and not _PARTING_OFFER.search(last_sentence)


def close(chat: Conversation, file: PlanFile, examined: Examined) -> str | None:
    """Returns what was amiss, if anything."""
    _record(chat, file, examined)
    return done(chat.space.absolute(file.path), by="matching work", cwd=chat.space).warning


def _record(chat: Conversation, file: PlanFile, examined: Examined) -> None:
    with suppress(PlanfileError):
        record(chat.space, file, examined, by=f"end of a turn in {chat.host.name}")
