"""Creating a plan from a template or a body."""

import pytest
from support import Repo, fields, plan_text

import planfile


@pytest.mark.parametrize("front_matter", [False, True])
@pytest.mark.parametrize("template", ["implement", "review", "fix"])
def test_a_template_is_stamped_and_lacks_only_its_content(repo, template, front_matter):
    options = {"template": template, "front_matter": front_matter}
    plan = planfile.new("x", goal="Do {{ it }}\n## now.", cwd=repo / "src", **options)
    assert fields(plan, "path", "kind") == (".temp/x/plan.md", template)
    assert fields(plan, "head", "branch") == (repo.head, "main")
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
    ("header", "model"),
    [
        ("", None),
        ("# plan: old\nmode: act\nstatus: done\ngenerated: 2020-01-01T00:00Z\nmodel: m\n\n", "m"),
    ],
)
def test_a_body_is_stamped_and_otherwise_kept(repo, header, model):
    body = plan_text()[plan_text().index("## goal") :]
    assert repo.run("new", "x", "--from", "-", input=header + body).out == ".temp/x/plan.md\n"
    plan = planfile.show("x", cwd=repo)
    assert fields(plan, "title", "mode", "status") == ("x", "plan", "open")
    assert (plan.head, plan.model) == (repo.head, model)
    assert repo.read(plan.path).endswith(f"\n\n{body}")
    assert planfile.check(cwd=repo).ok


def test_own_templates_come_first_and_may_add_sections(repo):
    repo.write(".planfile.toml", 'templates = "tpl"\ndir = "plans"\n')
    template = plan_text("{{ slug }}", generated="{{ generated }}", tail="\n## Security\nNone.\n")
    repo.write("tpl/implement.md", template)
    assert planfile.new("x", cwd=repo).other_sections == {"security": "None."}
    assert planfile.check("plans/x", strict=True, cwd=repo).ok


@pytest.mark.parametrize("text", ["{{ slug.__class__.__mro__ }}", "{% if %}", "{{ nope }}"])
def test_a_template_is_sandboxed_and_its_errors_are_clear(repo, text):
    repo.write(".planfile.toml", 'templates = "tpl"')
    repo.write("tpl/bad.md", text)
    with pytest.raises(planfile.PlanfileError, match="the template `bad` fails"):
        planfile.new("x", template="bad", cwd=repo)


def test_a_converted_plan_keeps_its_actions(repo):
    body = "# Tidy\n\n## Files to delete\n- `src/util.py`: old helpers\n\nCreate `src/b.py`.\n"
    changes = planfile.new("x", body=body, cwd=repo).changes
    assert [fields(change, "path", "action") for change in changes] == [
        ("src/util.py", "delete"),
        ("src/b.py", "create"),
    ]
