"""planfile installed more than once for a host, so that an event may come twice."""

import json
import os
from dataclasses import dataclass
from hashlib import sha256

from planfile.base.errors import PlanfileError
from planfile.hook import user_state
from planfile.hook.host_mode.drafts import user_store
from planfile.hook.run import HookRun
from planfile.hosts import installed


@dataclass
class _Taken:
    event: str
    install: str


def is_second_run(run: HookRun) -> bool:
    """Whether another install has taken this event.

    None can simply give way to another, which the host may not have loaded.
    """
    if run.host.runs_one_install:
        return False
    installs = installed.installs(run.host, run.root)
    if installs in ([], [run.install]):
        return False
    identity = json.dumps(run.host.identity(run.event), sort_keys=True)
    event = sha256(identity.encode()).hexdigest()
    # A record for each kind, since a start and the first prompt may run at the same time.
    name = user_state.name(run, f"{run.event.kind}-event")
    # Two lines with the same arguments may differ in the folder that they add to PATH.
    line = f"{run.install} {os.environ.get('PATH', '').rpartition(os.pathsep)[2]}"
    try:
        with user_store() as store:
            last = store.read(name, _Taken)
            if last and last.event == event and last.install != line:
                return True
            store.write(name, _Taken(event, line))
    except PlanfileError:  # Then the first install acts alone.
        return run.install != installs[0]
    return False
