"""A coding agent's `plan.md` as a typed, git-aware artifact.

The names in `__all__` are the public API; the modules behind them are not. Each is imported on first
use, because the hook imports this package before every tool call.
"""

__version__ = "0.1.0"

TYPE_CHECKING = False
if TYPE_CHECKING:
    from planfile.agents.install import Installation, init
    from planfile.document.model import Block, Change, Finding, Plan, Position, Progress, Risk, Scope, Validator
    from planfile.document.parser import parse
    from planfile.document.render import render
    from planfile.errors import PlanfileError, Refusal
    from planfile.plans.check import CheckReport, Diagnostic, PlanCheck, check
    from planfile.plans.loading import show
    from planfile.plans.new import new
    from planfile.plans.stamping import stamp
    from planfile.plans.workspace import Unlisted
    from planfile.run.apply import Application, apply
    from planfile.run.closing import Closing, cancel, done
    from planfile.run.gate import Gate, Question, act, questions
    from planfile.run.log import Answer, Decision, Log, Tally, log
    from planfile.run.planning import Planning, plan, rebase
    from planfile.run.status import Overlap, PlanStatus, StatusReport, status
    from planfile.run.undo import Rollback, rollback
    from planfile.run.validators import ValidatorRun
    from planfile.run.verify import Verification, verify
    from planfile.schemas import schema
    from planfile.staleness.model import AffectedFile, BlockStatus, CommitInfo, Staleness, StaleReport
    from planfile.staleness.rebase import Rebase
    from planfile.staleness.verdict import stale

__all__ = [
    "AffectedFile",
    "Answer",
    "Application",
    "Block",
    "BlockStatus",
    "Change",
    "CheckReport",
    "Closing",
    "CommitInfo",
    "Decision",
    "Diagnostic",
    "Finding",
    "Gate",
    "Installation",
    "Log",
    "Overlap",
    "Plan",
    "PlanCheck",
    "PlanStatus",
    "PlanfileError",
    "Planning",
    "Position",
    "Progress",
    "Question",
    "Rebase",
    "Refusal",
    "Risk",
    "Rollback",
    "Scope",
    "StaleReport",
    "Staleness",
    "StatusReport",
    "Tally",
    "Unlisted",
    "Validator",
    "ValidatorRun",
    "Verification",
    "act",
    "apply",
    "cancel",
    "check",
    "done",
    "init",
    "log",
    "new",
    "parse",
    "plan",
    "questions",
    "rebase",
    "render",
    "rollback",
    "schema",
    "show",
    "stale",
    "stamp",
    "status",
    "verify",
]

_HOMES = {
    "agents.install": "Installation init",
    "document.model": "Block Change Finding Plan Position Progress Risk Scope Validator",
    "document.parser": "parse",
    "document.render": "render",
    "errors": "PlanfileError Refusal",
    "plans.check": "CheckReport Diagnostic PlanCheck check",
    "plans.loading": "show",
    "plans.new": "new",
    "plans.stamping": "stamp",
    "plans.workspace": "Unlisted",
    "run.apply": "Application apply",
    "run.closing": "Closing cancel done",
    "run.gate": "Gate Question act questions",
    "run.log": "Answer Decision Log Tally log",
    "run.planning": "Planning plan rebase",
    "run.status": "Overlap PlanStatus StatusReport status",
    "run.undo": "Rollback rollback",
    "run.validators": "ValidatorRun",
    "run.verify": "Verification verify",
    "schemas": "schema",
    "staleness.model": "AffectedFile BlockStatus CommitInfo Staleness StaleReport",
    "staleness.rebase": "Rebase",
    "staleness.verdict": "stale",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for home, names in _HOMES.items():
            if name in names.split():
                return getattr(__import__(f"planfile.{home}", fromlist=[name]), name)
        raise AttributeError(f"module 'planfile' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
