"""Which part of planfile answers an event that `quick.py` could not."""

from contextlib import suppress

from planfile.base.errors import PlanfileError
from planfile.hook import (
    approving,
    following,
    prompts,
    quick,
    resuming,
    start_and_end,
    summary,
    tool_calls,
    user_state,
)
from planfile.hook.conversation import Conversation
from planfile.hook.duplicate_events import is_second_run
from planfile.hook.host_mode import dialog, no_dialog
from planfile.hook.run import HookRun
from planfile.hosts import SILENCE, Reply


def respond(run: HookRun) -> Reply:
    kind = run.event.kind or ""
    if kind == "compact":
        user_state.add(run, "compacted")
        return SILENCE
    if kind == "tool":
        refusal = tool_calls.guard_other_trees(run)
        if refusal or not run.root:
            return Reply(refusal=refusal)
    elif kind != "permission" and is_second_run(run):
        return SILENCE
    chat, has_moved, reply = following.follow(Conversation(run))
    if has_moved:
        reply = reply.then(resuming.on_arrival(chat))
    reply = reply.then(_HANDLERS[kind](chat))
    if quick.is_due_a_briefing(run) and not reply.refusal:
        user_state.take(run, "compacted")
        reply = start_and_end.introduce_own(chat).then(reply)
    with suppress(PlanfileError):  # Whatever needed the tasks has reported that.
        tasks = chat.space.tasks
        if not (reply.refusal and kind == "tool"):
            process = chat.process if kind == "start" and tasks.active else None
            quick.note_call(chat.run, tasks.entries, process)
        chat.space.settle()
        chat.space.keep()
    return reply


def _before_tool(chat: Conversation) -> Reply:
    reply = dialog.carry_over(chat)
    if chat.event.tool == chat.host.present_plan_tool != "" and not is_second_run(chat.run):
        dialog.close_dialog(chat)  # Whatever comes of this plan, a yes is not to the last.
        reply = reply.then(dialog.present(chat) or SILENCE)
    return reply.then(tool_calls.guard(chat))


def _after_tool(chat: Conversation) -> Reply:
    if chat.event.tool == chat.host.present_plan_tool != "":
        return dialog.answer(chat) or SILENCE
    if chat.event.tool == chat.host.enter_plan_tool != "":
        return dialog.begin(chat, is_on=True)
    return Reply(context=user_state.take(chat.run, "warnings").strip())


def _on_stop(chat: Conversation) -> Reply:
    reply = dialog.carry_over(chat)
    if dialog.close_dialog(chat):
        reply = reply.then(dialog.not_heard(chat))
    presented = dialog.present(chat)
    if presented is None and not chat.host.has_dialog:
        presented = no_dialog.end_turn(chat)
    if presented is not None:
        return reply.then(presented)
    task = chat.task
    if task is None or chat.event.waiting:
        return reply
    end_turn = summary.end_turn if task.is_approved else approving.end_turn
    return reply.then(end_turn(chat, task, chat.host.last_words(chat.event)))


_HANDLERS = {
    "tool": _before_tool,
    "permission": tool_calls.permit,
    "result": _after_tool,
    "prompt": prompts.on_prompt,
    "start": start_and_end.on_start,
    "stop": _on_stop,
    "end": start_and_end.on_end,
}
