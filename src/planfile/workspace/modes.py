"""What a command requires of a plan and the task before it goes on."""

from planfile.base.errors import Refusal
from planfile.formats.model import Plan
from planfile.formats.protocol import PlanFile
from planfile.task.task import RECORD
from planfile.workspace.workspace import Workspace


def refuse_if_busy(space: Workspace, path: str) -> None:
    """A task from a host's own plan mode is no obstacle: it is paused when another starts."""
    space.store.require_writable(RECORD)
    if space.task and space.task.plan != path and not space.task.hosted:
        hint = (
            "Continue it (`planfile act`, or `go` to the agent), "
            "pause it (`planfile done --pause`, or `cancel`), or end it (`planfile done`)."
        )
        raise Refusal("busy", f"the task `{space.task.slug}` is active in this work tree", hint)


def refuse_if_closed(plan: Plan) -> None:
    if plan.status != "open":
        hint = f"To reopen it, re-plan it: `planfile plan {plan.path}`."
        raise Refusal("closed", f"{plan.path} is closed: its status is {plan.status}", hint)


def require_approval(space: Workspace, file: PlanFile, alternative: str = "") -> None:
    """`alternative` ends the hint, with another way to go on."""
    refuse_if_closed(file.plan)
    task = space.task_for(file.path)
    if task and task.approves(file.text):
        return
    why = "was edited after it was approved" if task and task.acting else "is not approved"
    hint = f"A person approves it with `planfile act {file.path}`, or by telling the agent `go`."
    raise Refusal("not-approved", f"{file.path} {why}", hint + alternative)
