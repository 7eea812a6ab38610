"""The JSON that commands print, and its JSON Schemas."""

from __future__ import annotations

from typing import Any

from planfile.agents.install import Installation
from planfile.document.model import Plan
from planfile.errors import PlanfileError
from planfile.model import JSON_SCHEMA_VERSION, Model
from planfile.plans.check import CheckReport
from planfile.run.apply import Application
from planfile.run.closing import Closing
from planfile.run.gate import Gate
from planfile.run.log import Log
from planfile.run.planning import Planning
from planfile.run.status import StatusReport
from planfile.run.undo import Rollback
from planfile.run.verify import Verification
from planfile.staleness.model import StaleReport
from planfile.staleness.rebase import Rebase


class Problem(Model):
    code: str
    message: str
    hint: str


class Failure(Model):
    """What any command prints when it cannot run, or refuses outright."""

    ok: bool
    error: Problem


OUTPUTS: dict[str, type[Model]] = {
    "new": Plan,
    "check": CheckReport,
    "show": Plan,
    "stamp": Plan,
    "stale": StaleReport,
    "status": StatusReport,
    "rebase": Rebase,
    "plan": Planning,
    "act": Gate,
    "apply": Application,
    "verify": Verification,
    "rollback": Rollback,
    "done": Closing,
    "log": Log,
    "init": Installation,
    "error": Failure,
}


def schema(command: str) -> dict[str, Any]:
    """The JSON Schema of what a command prints with `--json`; for "error", of what a failure prints."""
    if command not in OUTPUTS:
        raise PlanfileError("usage", f"there is no schema for `{command}`", f"Name one of: {', '.join(OUTPUTS)}.")
    generated = OUTPUTS[command].model_json_schema(mode="serialization")
    envelope = {"schema": {"const": JSON_SCHEMA_VERSION}, "ok": {"const": True}}
    generated["properties"] = envelope | generated["properties"]
    generated["required"] = list(dict.fromkeys([*envelope, *generated["required"]]))
    return {"$schema": "https://json-schema.org/draft/2020-12/schema"} | generated
