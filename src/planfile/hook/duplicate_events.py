"""planfile installed more than once for a host, so that an event may come twice."""

from __future__ import annotations

import os

from planfile.base.errors import PlanfileError
from planfile.hook.user_state import open_for_writing, record_for
from planfile.hosts import installed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from planfile.hook.run import HookRun

_SHAPE = {"event": str, "install": str}


def is_second_run(run: HookRun) -> bool:
    """Whether another install has taken this event.

    None can simply give way to another, which the host may not have loaded.
    """
    if run.host.runs_one_install:
        return False
    installs = installed.installs(run.host, run.root)
    if installs in ([], [run.install]):
        return False
    import json
    from hashlib import sha256

    identity = json.dumps(run.host.identity(run.event), sort_keys=True)
    event = sha256(identity.encode()).hexdigest()
    # A record for each kind, since a start and the first prompt may run at the same time.
    name = record_for(f"event-{run.event.kind}", run)
    # Two lines with the same arguments may differ in the folder that they add to PATH.
    line = f"{run.install} {os.environ.get('PATH', '').rpartition(os.pathsep)[2]}"
    try:
        with open_for_writing() as store:
            last = store.read(name, _SHAPE)
            if last and last["event"] == event and last["install"] != line:
                return True
            store.write(name, {"event": event, "install": line})
    except PlanfileError:  # Then the first install acts alone.
        return run.install != installs[0]
    return False
