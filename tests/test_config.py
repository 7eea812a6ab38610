"""Reading the settings."""

import pytest

import planfile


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
    settings = '\ufeff[project]\r\nname = "x"\r\n[tool.planfile]\r\ndir = "docs/plans/"\r\n'
    repo.write("pyproject.toml", settings)
    assert planfile.new("x", cwd=repo).path == "docs/plans/x/plan.md"


def test_a_choice_may_be_typed_in_any_case(repo):
    repo.commit({".planfile.toml": 'ask_when = "Review "\n'})
    repo.plan()
    repo.commit()
    assert repo.json("act", "task", "--yes")["outcome"] == "approved"


def test_invalid_toml_shows_an_invisible_cause(repo):
    repo.write(".planfile.toml", '# Ours\ndir =\u00a0"plans"\n')
    assert r"""'dir =\xa0"plans"'""" in repo.run("status").err
