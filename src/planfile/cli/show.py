import planfile
from planfile.cli import options, views
from planfile.cli.output import respond


@options.command("show add-coupons", "show specs/017-cli/plan.md --json")
@options.plan_argument
def show(plan: str | None) -> int:
    return respond(planfile.show(plan), views.print_plan)
