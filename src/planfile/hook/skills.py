"""What a typed skill does: approve its plan, present an imported one, or start planning."""

from contextlib import suppress

from planfile.base.errors import PlanfileError
from planfile.base.files import is_private
from planfile.commands.done import cancel
from planfile.commands.plan import plan
from planfile.formats.native.draft import with_findings
from planfile.guard.messages import Message
from planfile.hook import briefing, windows
from planfile.hook.gate import Gatekeeper
from planfile.hook.requests import SkillRequest, names_plan, read_request, review_to_fix
from planfile.hook.run import HookRun
from planfile.hosts import Reply
from planfile.hosts.installed import unloaded_skill
from planfile.judge.check.diagnostics import check_plan
from planfile.judge.stale.verdict import Judge
from planfile.judge.starting import enter_plan_mode
from planfile.workspace.loading import load
from planfile.workspace.modes import refuse_if_busy, refuse_if_closed
from planfile.workspace.workspace import Workspace


def run_skill(run: HookRun, space: Workspace, message: Message) -> Reply:
    before = space.task
    cwd = run.event.cwd or run.root
    is_anothers = before and windows.is_visitor(run, before) and not before.talk.resting
    # Another window's task is taken over only by a skill that names its plan.
    if before and is_anothers and not names_plan(space, message, cwd, before.plan):
        return Reply(refusal=windows.not_yours(run, before))
    reply = _carry_out(run, space, message, read_request(space, message, cwd))

    with suppress(PlanfileError), space.lock():  # Without an owner, it holds for everybody.
        task = space.task
        if task and (before is None or before.id != task.id or task.owner):
            space.save_task(windows.owned(run, task))
    skill_file = unloaded_skill(run.host, run.event, run.root, message.skill)
    return reply.then(Reply(context=briefing.read_the_skill(skill_file))) if skill_file else reply


def _carry_out(run: HookRun, space: Workspace, message: Message, request: SkillRequest) -> Reply:
    if request.path and message.approves:
        _adopt(run, space, request.path)
        keeper = Gatekeeper(run, space)
        proceeds = request.says_go and keeper.answers_stale_question(message)
        return keeper.approve(asks="nothing" if request.says_go else "any", proceeds=proceeds)
    if request.path and message.from_plan is not None:
        _adopt(run, space, request.path)
        file = load(space, request.path)
        return Reply(context=briefing.adopted(Judge(space).plan(file), check_plan(space, file)))

    review = review_to_fix(space, request)
    if review and space.task_for(review.path):
        cancel(by=run.by, cwd=run.root)
    entered = plan(request.slug, template=request.template, by=run.by, cwd=space)
    file = load(space, entered.path)
    has_findings = bool(review and review.plan.findings)
    if review and has_findings:
        private = is_private(space.absolute(review.path))
        space.write_plan(file.path, with_findings(file.text, review.text), private=private)
    text = briefing.planning(
        entered,
        run,
        kind=request.template,
        only_plan="--plan" in message.flags,
        wanted_act=message.approves,
        is_foreign=not file.is_native,
        has_findings=has_findings,
    )
    return Reply(context=text)


def _adopt(run: HookRun, space: Workspace, path: str) -> None:
    """Make a plan the active task, in plan mode, under the stamp that it has."""
    with space.lock():
        refuse_if_busy(space, path)
        if space.task_for(path) is None:
            file = load(space, path)
            refuse_if_closed(file.plan)
            enter_plan_mode(space, file)
            space.log("plan", file.plan, by=run.by)
