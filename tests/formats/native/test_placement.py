"""A block's file is never a guess, and a stray marker is never a file's text."""

import pytest
from support import block, plan_text, refused

import planfile
from planfile.formats.native.plan import NativePlan

BOTH = "- prod.ini: x\n- dev.ini: y\n"
EDIT = "```\n<<<<<<< SEARCH\na\n=======\nb\n>>>>>>> REPLACE\n```\n"
NESTED = "".join(f"  {line}\n" for line in EDIT.splitlines())


def placed(changes):
    """The file of each block. `@` stands for a block, and `%` for an indented one."""
    file = NativePlan(plan_text(changes=changes.replace("@", EDIT).replace("%", NESTED)))
    paths = [placement.path for placement in file.document.placements]
    codes = [violation.rule.code for violation in file.violations()]
    assert codes.count("PF403") == paths.count(None)
    return paths


@pytest.mark.parametrize(
    "caption",
    [
        "Here is the change to `prod.ini`",
        "\nHere is the change to prod.ini.",
        "\nNext, in the file (prod.ini), lower\nthe limit:",
        "\nThe change to [it](prod.ini):\n",
        "\nprod.ini\nThis lowers the limit:",
        "\n`prod.ini` — as in dev.ini",
        "\n### prod.ini\n\nThis lowers the limit.\n",
        "\n### prod.ini\n#### The limit",
        "\nprod.ini\n<!-- like dev.ini -->",
    ],
)
def test_a_caption_names_the_file(caption):
    assert placed(f"{BOTH}{caption}\n@\n@") == ["prod.ini", "prod.ini"]


@pytest.mark.parametrize(
    ("changes", "paths"),
    [
        ("- prod.ini: x\n\nLike so:\n@\nAnd then:\n@", ["prod.ini", "prod.ini"]),
        (f"{BOTH}%", ["dev.ini"]),
        (f"{BOTH}@- c.ini: z\n", ["dev.ini"]),
        ("- prod.ini: x\n@- dev.ini: y\n@", ["prod.ini", "dev.ini"]),
        ("- prod.ini: x\n@\nAnd then:\n@- dev.ini: y\n", ["prod.ini", "prod.ini"]),
        (f"- c.ini: z\n@{BOTH}@", ["c.ini", "dev.ini"]),
        ("- prod.ini: x\n@- dev.ini: y\n\nIn `prod.ini`:\n@", ["prod.ini", "prod.ini"]),
        (f"{BOTH}\nFirst the one in dev.ini\n@\nNow for prod.ini\n@", ["dev.ini", "prod.ini"]),
        ("### One\n- prod.ini: x\n@### Two\n- dev.ini: y\n@", ["prod.ini", "dev.ini"]),
        ("- prod.ini -> dev.ini\n@", ["prod.ini"]),
    ],
)
def test_the_layout_allows_only_one_file(changes, paths):
    assert placed(changes) == paths


@pytest.mark.parametrize(
    "changes",
    [
        f"{BOTH}\n@",
        f"{BOTH}\nFor production:\n@",
        f"{BOTH}\nUnlike in prod.ini, the limit goes:\n@",
        f"{BOTH}\nThe change to prod.ini and dev.ini\n@",
        f"{BOTH}\nHave test.ini include prod.ini:\n@",
        f"{BOTH}\n  Here is the change to `prod.ini`\n%",
        f"{BOTH}\nprod.ini\n<!-- dev.ini -->\n@",
        f"{BOTH}\n```\ncat prod.ini\n```\n@",
        f"{BOTH}\nprod.ini\n@\nNow the other one:\n@",
        f"{BOTH}\nprod.ini\n@\n### More\n@",
        "- prod.ini: x\n- dev.ini: y, as in\n  prod.ini\n%",
        "- prod.ini: x\n- dev.ini: keep in step\nwith prod.ini\n@",
        "- prod.ini: x\n@- dev.ini: y\n\nThis overrides prod.ini:\n@",
        "- prod.ini, dev.ini: x\n@",
        "- prod.ini: x\n  - in `dev.ini`, change:\n%- dev.ini: y\n",
        f"{BOTH}\nUpdate the caller of prod.ini:\n@",
        f"{BOTH}\nAfter editing prod.ini, update the second one:\n@",
        f"{BOTH}\nNothing changes in prod.ini. The other file gets:\n@",
        "- dev.ini: y\n\nHere is the change to `prod.ini`\n@",
    ],
)
def test_a_doubt_is_an_error(changes):
    assert placed(changes)[-1] is None


def test_apply_edits_the_file_that_the_sentence_names(repo):
    repo.commit({"prod.ini": "a\n", "dev.ini": "a\n"})
    repo.approve(changes=f"{BOTH}\nHere is the change to `prod.ini`\n{EDIT}")
    planfile.apply(cwd=repo)
    assert (repo.read("prod.ini"), repo.read("dev.ini")) == ("b\n", "a\n")


@pytest.mark.parametrize(
    "marker",
    [
        "+++++++ REPLACE",
        "------- SEARCH",
        ">>>>>> REPLACE",
        ">>>>>>>>> REPLACE",
        "  >>>>>>> REPLACE",
        "<<<<<<< REPLACE",
        "======= replace",
        ">>>>>>> UPDATED",
        ">>>>>>>",
    ],
)
@pytest.mark.parametrize("side", ["search", "replace"])
def test_a_leaked_marker_is_refused_unless_the_markers_are_longer(marker, side):
    sides = {"search": "a\n", "replace": "b\n", side: f"a\n{marker}\n"}
    file = NativePlan(plan_text(blocks=block("src/app.py", **sides)))
    assert [violation.rule.code for violation in file.violations()] == ["PF404"]
    with refused("invalid", "looks like a marker"):
        file.require_readable_blocks()
    on_purpose = NativePlan(planfile.render(file.plan))
    assert (on_purpose.plan, on_purpose.violations()) == (file.plan, [])


@pytest.mark.parametrize("line", ["<<<<<<< HEAD", ">>> search", "--- SEARCH ---", "+++++++"])
def test_what_is_no_marker(line):
    assert NativePlan(plan_text(blocks=block("src/app.py", "", f"{line}\n"))).violations() == []
