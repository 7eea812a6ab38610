"""Which part of planfile answers an event. On the hook's path.

Most events need only the task's record, so whatever needs git or a parser is imported late.
"""

from __future__ import annotations

from planfile.hook import tool_calls, user_state, windows
from planfile.hook.run import HookRun
from planfile.hosts import SILENCE, Reply
from planfile.task.task import has_task


def respond(run: HookRun) -> Reply:
    kind = run.event.kind
    if kind == "tool":
        return _before_tool(run)
    if kind is None or not run.root:
        return SILENCE

    from planfile.hook.duplicate_events import is_second_run

    if kind != "permission" and is_second_run(run):
        return SILENCE
    if kind == "prompt":
        from planfile.hook.prompts import on_prompt

        return on_prompt(run)
    return _HANDLERS[kind](run)


def _before_tool(run: HookRun) -> Reply:
    reply = tool_calls.guard_other_trees(run)
    if reply.refusal or not run.root:
        return reply
    reply = _carry_over(run)
    if run.event.tool == run.host.present_plan_tool != "":
        from planfile.hook import plan_mode
        from planfile.hook.duplicate_events import is_second_run

        if not is_second_run(run):
            plan_mode.close_dialog(run)  # Whatever comes of this plan, a yes is not to the last.
            reply = reply.then(plan_mode.present(run) or SILENCE)
    task = run.load_task()
    return reply.then(tool_calls.guard(run, task)) if task else reply


def _carry_over(run: HookRun) -> Reply:
    if not user_state.is_marked_cleared(run):
        return SILENCE
    from planfile.hook import plan_mode

    return plan_mode.carry_over(run)


def _before_dialog(run: HookRun) -> Reply:
    task = run.load_task()
    return tool_calls.permit(run, task) if task else SILENCE


def _after_tool(run: HookRun) -> Reply:
    from planfile.hook import plan_mode

    if run.event.tool == run.host.present_plan_tool:
        return plan_mode.answer(run) or SILENCE
    task = run.load_task()
    if run.event.tool == run.host.enter_plan_tool:
        return plan_mode.begin(run, task, is_on=True)
    return tool_calls.pass_on_warnings(run, task) if task else SILENCE


def _on_start(run: HookRun) -> Reply:
    from planfile.hook import drafts

    may_be_approved = run.event.cleared and bool(drafts.all_open(run))
    if may_be_approved:
        user_state.mark_cleared(run)
    if not has_task(run.root):
        return SILENCE
    from planfile.hook.conversation import Conversation

    reply = Conversation(run).start(may_be_approved)
    if reply.context and not run.host.is_guarded:
        from planfile.hook.notices import cannot_guard

        warning = cannot_guard(run.host.title)
        return reply.then(Reply(context=warning, notice=warning))
    return reply


def _on_stop(run: HookRun) -> Reply:
    from planfile.hook import plan_mode

    reply = _carry_over(run)
    if plan_mode.close_dialog(run):
        reply = reply.then(plan_mode.not_heard(run))
    presented = plan_mode.present(run)
    if not run.host.has_dialog and run.host.in_plan_mode(run.event):
        from planfile.hook import no_dialog

        presented = no_dialog.present(run)
    if presented is not None:
        return reply.then(presented)
    task = run.load_task()
    if task is None or run.event.waiting or windows.is_visitor(run, task):
        return reply
    from planfile.hook.conversation import Conversation

    event = run.event._replace(last_words=run.host.last_words(run.event))
    return reply.then(Conversation(run._replace(event=event)).stop())


def _on_end(run: HookRun) -> Reply:
    from planfile.hook import plan_mode

    task = run.load_task()
    if task:
        windows.leave(run, task)
    plan_mode.leave(run)
    return SILENCE


_HANDLERS = {
    "permission": _before_dialog,
    "result": _after_tool,
    "start": _on_start,
    "stop": _on_stop,
    "end": _on_end,
}
