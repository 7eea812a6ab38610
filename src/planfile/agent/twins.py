"""planfile installed both for the user and in the project, so that an event may come twice."""

from __future__ import annotations

import json
import os

from planfile.agent.user_state import open_for_writing, record_for
from planfile.errors import PlanfileError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from planfile.agent.run import HookRun

_SHAPE = {"event": str, "user_wide": bool}


def is_second_run(run: HookRun) -> bool:
    """Whether the other install has taken this event.

    Neither can simply give way to the other, which the host may not have loaded.
    """
    host = run.host
    has_twin = host.is_installed_in(run.root) if run.user_wide else host.is_installed_for_user()
    if not has_twin:
        return False
    from hashlib import sha256

    event = sha256(json.dumps(run.event.payload, sort_keys=True).encode()).hexdigest()
    name = record_for("event", run)
    try:
        with open_for_writing() as store:
            if store.read(name, _SHAPE) == {"event": event, "user_wide": not run.user_wide}:
                return True
            store.write(name, {"event": event, "user_wide": run.user_wide})
    except PlanfileError:  # Then the project's install acts alone.
        return run.user_wide
    return False


def unloaded_skill(run: HookRun, skill: str) -> str | None:
    """The project's file of a skill that the host drops because the user has one of that name."""
    host = run.host
    path = next(iter(host.skill_files)).format(name=f"planfile-{skill}")
    own, users = os.path.join(run.root, path), host.user_path(path)
    are_twins = os.path.isfile(own) and os.path.isfile(users) and not os.path.samefile(own, users)
    return own if are_twins and host.drops_twin_skills else None
