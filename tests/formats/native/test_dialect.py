import pytest

from planfile.formats.native.dialect import is_native
from planfile.formats.native.draft import is_native_body

GOAL_AND_SCOPE = "## goal\nDo it.\n## scope\nin: [a.py]\n"


@pytest.mark.parametrize(
    "text",
    [
        "# plan: a\nmode: act",
        "# plan: a\ngenerated: soon",
        "mode: plan\ngenerated: soon",
        "## Validators to run",
        "### changes-by-file",
        f"# plan: a\n{GOAL_AND_SCOPE}",
    ],
)
def test_one_sign_makes_a_plan_native(text):
    assert is_native(text)


@pytest.mark.parametrize(
    "text",
    [
        "# Plan: add coupons\nmode: plan",
        "# plan: a\nmode: fast",
        "---\ngenerated: soon\n---\n# plan: a",
        "## Changes by file",
        "# Add coupons\n## Goal\n## Validators to run",
        "# Plan: coupons\n## Steps\n## Validators to run",
        "```\n## validators to run\n```",
        GOAL_AND_SCOPE,
        f"# plan: a\n{GOAL_AND_SCOPE}## Steps",
        "# plan: a\n## goal\nDo it.\n## scope\nThe cart.",
    ],
)
def test_what_another_tool_could_write_is_not_native(text):
    assert not is_native(text)


def test_a_body_needs_no_header_if_it_has_only_the_standard_sections():
    assert is_native_body(GOAL_AND_SCOPE, ())
    assert not is_native_body(f"{GOAL_AND_SCOPE}## Steps", ())
