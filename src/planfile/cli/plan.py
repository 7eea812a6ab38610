from functools import partial

from planfile.cli import options, views
from planfile.cli.output import from_here, respond, say, style, warn
from planfile.commands.plan import Planning, plan


@options.command(
    'plan add-coupons --goal "Let a shopper apply one coupon."', "plan pr-42 --template review"
)
@options.slug_argument
@options.template_option
@options.goal_option
def plan_command(slug: str | None, template: str, goal: str | None) -> int:
    result = plan(slug, template=template, goal=goal, by=options.BY)
    return respond(result, partial(print_text, customised=bool(goal) or template != "implement"))


def print_text(result: Planning, customised: bool) -> None:
    if customised and not result.created:
        warn("the plan exists, so --goal and --template were not used", err=True)
    if result.brief and result.revision:
        views.print_verdict(result.brief)
        say(f"Restamped. The earlier text is in {from_here(result.revision)}.")
    say(style("plan mode"), f": write {from_here(result.path)}, then run `planfile act`.")
