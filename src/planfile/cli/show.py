from planfile.cli import options, views
from planfile.cli.output import respond
from planfile.commands.show import show


@options.command("show add-coupons", "show specs/017-cli/plan.md --json")
@options.plan_argument
def show_command(plan: str | None) -> int:
    return respond(show(plan), views.print_plan)
