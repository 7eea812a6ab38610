"""`schema`: the JSON Schema of what each command prints."""

from typing import Any

from planfile.base.errors import PlanfileError
from planfile.base.model import JSON_SCHEMA_VERSION, Model
from planfile.commands.apply import Application
from planfile.commands.check import CheckReport
from planfile.commands.done import Closing
from planfile.commands.gate import Gate
from planfile.commands.init import Installation
from planfile.commands.log import Log
from planfile.commands.plan import Planning
from planfile.commands.rebase import Rebase
from planfile.commands.rollback import Rollback
from planfile.commands.stale import StaleReport
from planfile.commands.status import StatusReport
from planfile.commands.verify import Verification
from planfile.formats.model import Plan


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
    """The JSON Schema of what a command prints with `--json`, or for "error", of any failure."""
    if command not in OUTPUTS:
        hint = f"Name one of: {', '.join(OUTPUTS)}."
        raise PlanfileError("usage", f"there is no schema for `{command}`", hint)
    generated = OUTPUTS[command].model_json_schema(mode="serialization")
    envelope = {"schema": {"const": JSON_SCHEMA_VERSION}, "ok": {"const": True}}
    generated["properties"] = envelope | generated["properties"]
    generated["required"] = list(dict.fromkeys([*envelope, *generated["required"]]))
    return {"$schema": "https://json-schema.org/draft/2020-12/schema"} | generated
