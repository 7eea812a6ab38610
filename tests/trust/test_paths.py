"""No path from a repository's settings, templates or links leads out of it."""

import pytest
from chat import Claude
from support import PLAN, cannot_run, plan_text, refused

import planfile

HOST_PLAN = "# Tidy up\n\n- Modify `src/app.py`\n"
COMMANDS = ["status --all", "check --fix", "stale", "done --landed -y", "new task", "plan task"]
FOR_A_PLAN = ["show", "stamp", "act --yes", "done", "rebase", "new copy --from"]


def tell_all(repo, path):
    """What the commands and the hook say of a plan."""
    lines = [*COMMANDS, *(f"{command} {path}" for command in FOR_A_PLAN)]
    runs = [repo.run(*line.split()) for line in lines]
    said = Claude(repo).skill(f"implement --from-plan {path}")
    return "".join([*(run.out + run.err for run in runs), *said])


@pytest.mark.parametrize(
    ("path", "is_folder", "plan"),
    [
        (PLAN, False, PLAN),
        (".temp/task", True, PLAN),
        ("docs/plans", True, "docs/plans/plan.md"),
        ("docs/plans/vault.md", False, "docs/plans/vault.md"),
    ],
)
def test_a_plan_behind_a_committed_link_is_not_read_or_written(
    repo, outside, link, path, is_folder, plan
):
    repo.commit({".planfile.toml": 'plans = ["docs/**/*.md", "docs/*/*.md"]\n'})
    link(path, outside.path if is_folder else outside.file)
    told = tell_all(repo, plan)
    assert "is outside the repository" in told
    assert "hunter2" not in told
    assert "for the vault" not in told


def test_nor_is_it_by_another_name_for_the_repository(repo, outside, link, tmp_path):
    link("docs", outside.path)
    (tmp_path / "alias").symlink_to(repo)
    with refused("unsafe-path"):
        planfile.done(tmp_path / "alias/docs/plan.md", cwd=repo)


def test_nor_is_a_part_of_a_plan(repo, outside, link):
    repo.commit({"specs/001-x/plan.md": HOST_PLAN})
    link("specs/001-x/tasks.md", outside.file)
    with refused("unsafe-path", "tasks.md is outside"):
        planfile.show("specs/001-x/plan.md", cwd=repo)


@pytest.mark.parametrize("target", ["../../src/app.py", "../../README.md", "../../.git/config"])
def test_a_link_makes_no_other_file_a_plan(repo, link, target):
    link(PLAN, target)
    before = repo.files(), repo.read(".git/config")
    tell_all(repo, PLAN)
    assert (repo.files(), repo.read(".git/config")) == before


@pytest.mark.parametrize("path", [".temp", ".temp/claude"])
def test_no_plan_is_saved_through_a_committed_link(repo, outside, link, path):
    link(path, outside.path)
    assert "this plan is not tracked" in Claude(repo).plan_and_approve(HOST_PLAN).notice
    assert repo.run("new", "task").returncode == (path == ".temp")


def test_a_folder_that_the_user_has_linked_in_is_theirs(repo, link, tmp_path):
    (tmp_path / "notes/plans").mkdir(parents=True)
    (tmp_path / "notes/plans/tidy.md").write_text(HOST_PLAN)
    (tmp_path / "temp").mkdir()
    link("thoughts/shared", tmp_path / "notes", committed=False)
    link(".temp", tmp_path / "temp", committed=False)
    assert [row.slug for row in planfile.status(cwd=repo).plans] == ["tidy"]
    repo.approve()
    assert planfile.done("task", "thoughts/shared/plans/tidy.md", cwd=repo).status == "done"


def test_but_a_committed_link_cannot_climb_out_of_it(repo, outside, link, tmp_path):
    (tmp_path / "notes").mkdir()
    link("thoughts", tmp_path / "notes", committed=False)
    link("plans", "thoughts/../outside")
    with refused("unsafe-path"):
        planfile.done("plans/plan.md", cwd=repo)


def test_a_person_can_still_name_a_plan_outside(repo, tmp_path):
    (tmp_path / "mine.md").write_text(HOST_PLAN)
    assert planfile.stamp("../mine.md", cwd=repo).head == repo.head
    assert planfile.act(tmp_path / "mine.md", yes=True, cwd=repo).ok
    assert planfile.done(cwd=repo).closed == [str(tmp_path / "mine.md")]


@pytest.mark.parametrize(
    "setting",
    [
        'plans = ["../outside/*.md"]',
        'plans = ["/**/*.md"]',
        'plans = ["~/*.md"]',
        'plans = ["src/../../*/*.md"]',
        'templates = "../outside"',
        'templates = "/etc"',
        'dir = "src/../../outside"',
    ],
)
def test_a_setting_may_not_lead_out(repo, outside, setting):
    repo.commit({".planfile.toml": setting})
    with cannot_run("bad-config", "inside the repository"):
        planfile.status(cwd=repo)
    assert "inside the repository" in Claude(repo).skill("implement task").refusal


@pytest.mark.parametrize("target", ["../outside/plan.md", "/dev/zero", "/dev/stdin"])
def test_the_settings_may_not_be_a_link_out(repo, outside, link, target):
    link(".planfile.toml", target)
    told = repo.run("status").err + Claude(repo).ask_for_plan().notice
    assert told.count(".planfile.toml is outside the repository") == 2
    assert "hunter2" not in told


def test_links_in_a_circle_do_not_prolong_a_search(repo, link):
    repo.commit({".planfile.toml": 'plans = ["**/**/*.plan.md"]\n', "a/b.plan.md": HOST_PLAN})
    for name in ("plans/x/one", "plans/x/two", "plans/x/three"):
        link(name, ".")
    link("plans/x/everything", "/")
    assert [row.path for row in planfile.status(cwd=repo).plans] == ["a/b.plan.md"]


def test_nor_do_they_under_a_glob_of_many_stars(repo, outside, link):
    repo.commit({".planfile.toml": f'plans = ["{"*/" * 20}*.md"]\n'})
    for name in "abcdef":
        link(name, ".")
    link("out", outside.path)
    assert not [row for row in planfile.status(cwd=repo).plans if "out/" in row.path]


def test_a_link_does_not_pass_a_secret_off_as_a_plan(repo, link):
    link("docs/plans/a.md", "../../.env")
    repo.write(".env", "KEY=hunter2\n")
    with refused("unsafe-path"):
        planfile.new("copy", source="docs/plans/a.md", cwd=repo)
    assert "hunter2" not in tell_all(repo, "docs/plans/a.md")


def test_nested_aliases_in_a_header_take_no_time(repo):
    levels = [f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]" for n in range(1, 30)]
    repo.write("plans/a.md", "\n".join(["---", "a0: &a0 [x]", *levels, "---", HOST_PLAN]))
    assert planfile.done("plans/a.md", cwd=repo).closed == ["plans/a.md"]


@pytest.fixture
def template(repo):
    def commit(text):
        repo.commit({".planfile.toml": 'templates = "tpl"\n', "tpl/implement.md": text})

    return commit


def refusal_of_a_skill(repo):
    said = Claude(repo, installs=[["--user"]]).skill("implement task")
    assert not (repo / ".temp").exists()
    return said.refusal


@pytest.mark.parametrize(
    ("path", "include", "why"),
    [
        ("tpl/part.j2", "part.j2", "is outside the repository"),
        ("tpl/other.md", "other.md", "is outside the repository"),
        ("tpl/more", "more/plan.md", "is outside the repository"),
        ("unrelated", "../../outside/plan.md", "is outside the repository"),
    ],
)
def test_a_template_includes_nothing_from_outside(
    repo, outside, link, template, path, include, why
):
    template(f'{{% include "{include}" %}}')
    link(path, outside.file if "." in path else outside.path)
    assert why in refusal_of_a_skill(repo)


@pytest.mark.parametrize("include", ["../.env", "secret.j2", "../.git/config"])
def test_nor_a_secret_from_inside(repo, link, template, include):
    template(f'{{% include "{include}" %}}')
    link("tpl/secret.j2", "../.env")
    repo.write(".env", "hunter2\n")
    assert "hunter2" not in refusal_of_a_skill(repo)


def test_a_template_may_include_the_teams_and_the_built_in_ones(repo, template):
    template('{% include "parts/top.j2" %}{% include "fix.md" %}')
    repo.write("tpl/parts/top.j2", "<!-- for {{ slug }} -->\n")
    planfile.new("task", cwd=repo)
    assert "<!-- for task -->" in repo.read(PLAN)
    assert "## findings" in repo.read(PLAN)


LOOP = "{% for a in range(99999) %}{% for b in range(99999) %}BODY{% endfor %}{% endfor %}"


@pytest.mark.parametrize(
    ("text", "why"),
    [
        (LOOP.replace("BODY", ""), "limit of 2 seconds"),
        ("{{ 9 ** (9 ** 9 ** 2) }}", "the limit of"),
        (LOOP.replace("BODY", "words " * 9), "limit of 1 MiB"),
        ("{{ slug * 10 ** 9 }}", "the limit of"),
        ('{% include "implement.md" %}', "recursion"),
        ("{{ slug.__class__.__mro__ }}", "unsafe"),
    ],
    ids=["silent loop", "sum", "loud loop", "memory", "itself", "escape"],
)
def test_a_template_that_runs_wild_is_stopped(repo, template, text, why):
    template(text)
    assert why in refusal_of_a_skill(repo)


def test_a_large_template_is_within_the_limits(repo, template):
    template(plan_text(approach="{% for n in range(20000) %}Step {{ n }} of it.\n{% endfor %}"))
    assert planfile.new("task", cwd=repo).approach.endswith("Step 19999 of it.")
