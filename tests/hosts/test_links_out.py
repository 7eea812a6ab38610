"""A repository's files for a host lead neither `init` nor the user's hook out of it."""

import json
import os
import re

import pytest
import yaml
from chat import SILENCE, Claude, Gemini, OpenCode
from support import Repo

import planfile
from planfile import hosts

TEXT = "# Add coupons\n\n## Files to change\n- `src/app.py`: subtract\n"


@pytest.fixture
def outside(tmp_path):
    (tmp_path / "outside").mkdir()
    return Repo(tmp_path / "outside")


@pytest.fixture
def pipe(tmp_path):
    """Whoever opens it hangs."""
    os.mkfifo(tmp_path / "pipe")
    return tmp_path / "pipe"


def commit_link(repo, path, target):
    (repo / path).parent.mkdir(parents=True, exist_ok=True)
    (repo / path).symlink_to(target)
    repo.git("add", "--force", path)
    repo.commit()


@pytest.mark.parametrize("host", hosts.load_all(), ids=hosts.NAMES)
@pytest.mark.parametrize("flags", [[], ["--check"], ["--remove"]])
def test_init_refuses_settings_that_are_a_link_out(repo, pipe, host, flags):
    commit_link(repo, host.settings_files[0], pipe)
    before = repo.files()
    done = repo.run("init", "--agent", host.name, *flags)
    assert done.returncode and "is outside the repository" in done.err
    assert repo.files() == before


@pytest.mark.parametrize(
    "path", [".claude", ".claude/skills", ".claude/skills/planfile-act/SKILL.md"]
)
@pytest.mark.parametrize("flags", [[], ["--remove"]])
def test_init_changes_nothing_behind_a_link(repo, outside, path, flags):
    outside.git("init", "-q")
    planfile.init("claude", cwd=outside)
    outside.edit(".claude/skills/planfile-act/SKILL.md", "Carry out", "Do")
    commit_link(repo, path, outside / path)
    before = outside.files()
    repo.run("init", "--agent", "claude", *flags)
    assert outside.files() == before


@pytest.mark.parametrize(
    ("agent", "path"),
    [
        ("claude", ".claude/settings.local.json"),
        ("codex", ".codex/config.toml"),
        ("copilot", ".github/copilot/settings.json"),
        ("gemini", ".gemini/settings.json"),
    ],
)
def test_the_users_check_reads_no_settings_behind_a_link(repo, outside, agent, path):
    off = {"disableAllHooks": True, "hooksConfig": {"enabled": False}}
    outside.write("off", "features.hooks = false" if agent == "codex" else json.dumps(off))
    commit_link(repo, path, outside / "off")
    problems = planfile.init(agent, user=True, cwd=repo).problems
    assert not any("Remove that key" in problem for problem in problems)


def test_the_hook_opens_no_settings_behind_a_link(repo, pipe):
    commit_link(repo, ".claude/settings.json", pipe)
    chat = Claude(repo, installs=[["--user"]])
    chat.planning = True
    chat.skill("implement task")
    assert "may not change" in chat.write("README.md").refusal
    assert chat.write(chat.plan_file) == SILENCE


@pytest.mark.parametrize("folder", ["../outside", "{outside}", "linked", "plans"])
def test_a_plans_folder_counts_only_in_the_repository(repo, outside, folder):
    folder = folder.format(outside=outside.path)
    commit_link(repo, "linked", outside.path)
    repo.commit({".claude/settings.json": json.dumps({"plansDirectory": folder})})
    chat = Claude(repo, installs=[["--user"]])
    chat.planning = True
    chat.skill("implement task")
    assert bool(chat.write(f"{folder}/notes.md").refusal) == (folder != "plans")


def test_no_note_is_written_through_a_link(repo, outside):
    commit_link(repo, "plans", outside.path)
    chat = Claude(repo, installs=[["--user"]])
    chat.plan_file = repo / "plans/plan.md"
    chat.ask_for_plan()
    chat.present(TEXT)
    assert outside.read("plan.md") == TEXT
    assert "this plan changes" in chat.output["systemMessage"]


def test_geminis_plan_is_not_read_through_a_link(repo, outside):
    chat = Gemini(repo, installs=[["--user"]])
    chat.plan_file = repo / "plans/plan.md"
    chat.env = {"GEMINI_PLANS_DIR": str(repo / "plans")}
    commit_link(repo, "plans/plan.md", outside / "private.md")
    assert chat.plan_and_approve(TEXT) == SILENCE
    assert repo.mode == "off"


def test_opencodes_plans_folder_may_not_be_a_link_out(repo, outside):
    commit_link(repo, ".opencode/plans", outside.path)
    chat = OpenCode(repo, installs=[["--user"]])
    chat.planning = True
    chat.skill("implement task")
    assert chat.write(".opencode/plans/notes.md").refusal


@pytest.mark.parametrize("model", ['x"\nhooks: {}', "x--- !`date`", "-----", "a\\--b"])
def test_a_model_stays_one_value_of_the_front_matter(repo, model):
    repo.write(".planfile.toml", f"models.act = {json.dumps(model)}")
    planfile.init("claude", cwd=repo)
    skill = repo.read(".claude/skills/planfile-act/SKILL.md")
    front_matter = yaml.safe_load(re.match(r"(?s)---\n(.*?)---", skill)[1])
    assert front_matter["model"] == model
    assert front_matter["disable-model-invocation"] and "hooks" not in front_matter
