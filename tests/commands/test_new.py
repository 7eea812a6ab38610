import pytest
from support import Repo, plan_text

import planfile


@pytest.mark.parametrize("front_matter", [False, True])
@pytest.mark.parametrize("template", ["implement", "review", "fix"])
def test_a_template_is_stamped_and_lacks_only_its_content(repo, template, front_matter):
    plan = planfile.new(
        "x",
        template=template,
        goal="Do {{ it }}\n## now.",
        front_matter=front_matter,
        cwd=repo / "src",
    )
    assert (plan.path, plan.kind, plan.head, plan.branch) == (
        ".temp/x/plan.md",
        template,
        repo.head,
        "main",
    )
    assert plan.goal == "Do {{ it }} ## now."
    assert repo.read(plan.path).startswith("---\n") is front_matter
    assert {d.code for d in planfile.check(cwd=repo).plans[0].diagnostics} == {"PF206"}
    assert not planfile.stale(cwd=repo).stale


def test_before_the_first_commit(tmp_path):
    repo = Repo.create(tmp_path / "empty")
    assert planfile.new("x", cwd=repo).head == "none"
    assert not planfile.stale(cwd=repo).stale
    repo.commit({"a": "a\n"})
    assert planfile.stale(cwd=repo).plans[0].commits_since == 1


def test_it_never_overwrites(repo):
    before = repo.read(repo.plan())
    with pytest.raises(planfile.Refusal, match="exists"):
        planfile.new("task", cwd=repo)
    assert repo.read(".temp/task/plan.md") == before


@pytest.mark.parametrize(
    "slug", ["../x", "a/b", "..", "", "/tmp/x", "-x", "a b", "a\nb", "x" * 300]
)
def test_a_slug_cannot_leave_the_folder(repo, slug):
    with pytest.raises(planfile.PlanfileError, match="cannot be a slug"):
        planfile.new(slug, cwd=repo)
    assert not (repo / ".temp").exists()


@pytest.mark.parametrize(
    "header",
    ["", "# plan: old\nmode: act\nstatus: done\ngenerated: 2020-01-01T00:00Z\nmodel: m\n\n"],
)
def test_a_body_is_stamped_and_otherwise_kept(repo, header):
    body = plan_text()[plan_text().index("## goal") :]
    assert repo.run("new", "x", "--from", "-", input=header + body).out == ".temp/x/plan.md\n"
    plan = planfile.show("x", cwd=repo)
    assert (plan.title, plan.mode, plan.status, plan.head, plan.model) == (
        "x",
        "plan",
        "open",
        repo.head,
        "m" if header else None,
    )
    assert repo.read(plan.path).endswith(f"\n\n{body}")
    assert planfile.check(cwd=repo).ok


def test_own_templates_come_first_and_may_add_sections(repo):
    repo.write(".planfile.toml", 'templates = "tpl"\ndir = "plans"\n')
    repo.write(
        "tpl/implement.md",
        plan_text("{{ slug }}", generated="{{ generated }}", tail="\n## Security\nNone.\n"),
    )
    assert planfile.new("x", cwd=repo).other_sections == {"security": "None."}
    assert planfile.check("plans/x", strict=True, cwd=repo).ok


@pytest.mark.parametrize("text", ["{{ slug.__class__.__mro__ }}", "{% if %}", "{{ nope }}"])
def test_a_template_is_sandboxed_and_its_errors_are_clear(repo, text):
    repo.write(".planfile.toml", 'templates = "tpl"')
    repo.write("tpl/bad.md", text)
    with pytest.raises(planfile.PlanfileError, match="the template `bad` fails"):
        planfile.new("x", template="bad", cwd=repo)


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ('maxage = "1h"', "unknown key `maxage`"),
        ('[guard]\nshell = "open"', '"strict" or "explore"'),
        ("max_age = 24", "must be a string"),
        ('max_age = "soon"', "a duration"),
        ('dir = "../x"', "inside the repository"),
        ('plans = "*.md"', "a list of strings"),
        ("dir = ", "not valid TOML"),
    ],
)
def test_bad_settings_name_the_cause(repo, settings, said):
    repo.write(".planfile.toml", settings)
    with pytest.raises(planfile.PlanfileError, match=said):
        planfile.check(cwd=repo)


def test_settings_in_pyproject_as_windows_saves_it(repo):
    repo.write(
        "pyproject.toml",
        '\ufeff[project]\r\nname = "x"\r\n[tool.planfile]\r\ndir = "docs/plans/"\r\n',
    )
    assert planfile.new("x", cwd=repo).path == "docs/plans/x/plan.md"


def test_a_slug_of_another_worktree_gets_a_pointer(repo, tmp_path):
    repo.plan()
    repo.git("worktree", "add", "-q", str(tmp_path / "other"))
    with pytest.raises(planfile.PlanfileError) as raised:
        planfile.status("task", cwd=tmp_path / "other")
    assert raised.value.hint == f"It is in another worktree: {repo / '.temp/task/plan.md'}"
