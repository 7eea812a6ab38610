"""What the agent is told in a host's own plan mode. A prompt needs it, so it loads little."""

from planfile.base.text import one_line
from planfile.hook.run import HookRun

LIST_THE_FILES = (
    "List every file that you will create, modify or delete, tests included, by its path from "
    "the repository root, under a heading such as `Files to change`. The work will be compared "
    "with that list."
)


def both_modes(run: HookRun, plan: str) -> str:
    """How a task's plan gets written while the host's own plan mode is on too."""
    return (
        f"If your own plan mode is on, the plan is still {one_line(plan)}. Where you may not write "
        "that file, give its whole text, in the same format, as your own plan, and planfile will "
        f"copy it there. Then present it as that mode asks. {run.host.own_plan_hint()}"
    ).rstrip()
