"""The guard's decision on a tool call, asked of the real hook: one test for each cause."""

import json

import pytest

import planfile

PLAN = ".temp/task/plan.md"
TOOL_EVENT = {"claude": "PreToolUse", "codex": "PreToolUse", "gemini": "BeforeTool"}
SHELLS = [("claude", "Bash"), ("codex", "Bash"), ("gemini", "run_shell_command")]
FILE_TOOLS = [
    ("claude", "Write", "file_path"),
    ("claude", "Edit", "file_path"),
    ("claude", "MultiEdit", "file_path"),
    ("claude", "NotebookEdit", "notebook_path"),
    ("gemini", "write_file", "file_path"),
    ("gemini", "replace", "file_path"),
]
SECOND_SHELL = "is a second shell"
SCHEDULES = "schedules a prompt, which could be mistaken for the user's"
OWN_PLAN_MODE = "starts a second plan mode, which is for the user to choose"
SELF_APPROVAL = "planfile: only the user approves a plan, and this one is approved already."

each_host = pytest.mark.parametrize("host", TOOL_EVENT)
each_shell = pytest.mark.parametrize(("host", "tool"), SHELLS)
each_file_tool = pytest.mark.parametrize(("host", "tool", "key"), FILE_TOOLS)


def denial(repo, host, tool, cwd=".", **arguments):
    """The reason for which the call is denied, or None if it passes."""
    event = {"tool_name": tool, "tool_input": arguments, "cwd": str(repo / cwd)}
    done = repo.hook(host, TOOL_EVENT[host], **event)
    assert done.returncode == (2 if done.stderr else 0)
    specific = json.loads(done.stdout or "{}").get("hookSpecificOutput", {})
    nested = done.stderr.rstrip("\n") if host == "claude" else ""
    assert specific.get("permissionDecisionReason", "") == nested
    assert specific.get("permissionDecision") == ("deny" if nested else None)
    return done.stderr or None


def patch(*headers):
    return "\n".join(["*** Begin Patch", *headers, "+x", "*** End of File", "*** End Patch"])


def here_document(*headers):
    return f"apply_patch <<'END'\n{patch(*headers)}\nEND\n"


@pytest.fixture
def planning(repo):
    planfile.plan("task", cwd=repo)
    repo.plan()
    return repo


@pytest.fixture
def acting(planning):
    assert planfile.act(yes=True, cwd=planning).ok
    return planning


class TestPlanMode:
    @pytest.mark.parametrize(
        ("host", "tool"),
        [
            ("claude", "Read"),
            ("claude", "Agent"),
            ("claude", "ExitPlanMode"),
            ("claude", "SubagentHandback"),
            ("claude", "StructuredOutput"),
            ("claude", "ReadMcpResourceDirTool"),
            ("codex", "webrun"),
            ("codex", "multi_agent_v1send_input"),
            ("codex", "view_image"),
            ("codex", "spawn_agent"),
            ("codex", "collaborationspawn_agent"),
            ("codex", "multi_agent_v1close_agent"),
            ("gemini", "read_file"),
        ],
    )
    def test_a_harmless_tool_passes(self, planning, host, tool):
        assert denial(planning, host, tool) is None

    def test_an_isolated_subagent_is_denied(self, planning):
        reason = denial(planning, "claude", "Agent", isolation="worktree")
        assert (
            "an isolated subagent gets a work tree of its own. Start it without isolation."
            in reason
        )

    @each_file_tool
    def test_the_plan_may_be_written(self, planning, host, tool, key):
        assert denial(planning, host, tool, **{key: PLAN}) is None

    @each_file_tool
    def test_another_file_may_not(self, planning, host, tool, key):
        assert denial(planning, host, tool, **{key: "src/app.py"}) == (
            f"planfile: denied in plan mode: `{tool}` may not change src/app.py. "
            f"Put the change in the plan: {planning / PLAN} is the one file that you may write, "
            "with your file tool. When the plan is ready, present it and stop. "
            "The user can say `go` to approve the plan, or `cancel` to leave plan mode. "
            "At their terminal, `planfile act` and `planfile done --pause` do the same.\n"
        )

    @pytest.mark.parametrize(
        "path",
        [".temp/other/plan.md", ".temp/task/../../src/app.py", ".planfile/task.json", f"{PLAN}\0"],
    )
    def test_nor_may_a_file_near_the_plan(self, planning, path):
        shown = path.replace("\0", "\\x00")
        assert f"may not change {shown}." in denial(planning, "claude", "Write", file_path=path)

    def test_a_path_that_is_no_text_is_denied(self, planning):
        reason = denial(planning, "claude", "Write", file_path=7)
        assert "cannot tell which file this `Write` changes." in reason

    def test_a_path_starts_at_the_folder_of_the_call(self, planning):
        assert denial(planning, "claude", "Write", cwd="src", file_path=f"../{PLAN}") is None
        assert "may not change" in denial(planning, "claude", "Write", cwd="src", file_path=PLAN)

    def test_the_folder_of_the_plan_may_be_a_link(self, planning):
        (planning / ".temp").rename(planning / "plans")
        (planning / ".temp").symlink_to("plans")
        assert denial(planning, "claude", "Write", file_path=PLAN) is None

    def test_the_plan_may_not_be_a_link(self, planning):
        (planning / PLAN).unlink()
        (planning / PLAN).symlink_to("../../src/app.py")
        assert f"may not change {PLAN}." in denial(planning, "claude", "Write", file_path=PLAN)

    @pytest.mark.parametrize(("tool", "wrap"), [("apply_patch", patch), ("Bash", here_document)])
    @pytest.mark.parametrize(
        ("headers", "refused"),
        [
            ([f"*** Update File: {PLAN}"], None),
            ([f"*** Add File: {PLAN}"], None),
            ([f"*** Delete File: {PLAN}", f"*** Add File: {PLAN}"], None),
            ([f"*** Delete File: {PLAN}"], PLAN),
            ([f"*** Add File: {PLAN}", f"*** Delete File: {PLAN}"], PLAN),
            ([f"*** Delete File: {PLAN}", f"*** Update File: {PLAN}"], PLAN),
            (["*** Delete File: a", f"*** Add File: {PLAN}"], "a"),
            ([f"*** Update File: {PLAN}", "  *** Add File: a"], "a"),
            ([f"*** Update File: {PLAN}", "*** Move to: a"], "a"),
            ([f"*** Unknown Verb: {PLAN}"], PLAN),
        ],
    )
    def test_a_patch_may_only_write_the_plan(self, planning, tool, wrap, headers, refused):
        reason = denial(planning, "codex", tool, command=wrap(*headers))
        if refused:
            assert f"`{tool}` may not change {refused}." in reason
        else:
            assert reason is None

    @pytest.mark.parametrize(("tool", "wrap"), [("apply_patch", patch), ("Bash", here_document)])
    def test_a_patch_that_names_no_file_is_denied(self, planning, tool, wrap):
        reason = denial(planning, "codex", tool, command=wrap())
        assert f"cannot tell which file this `{tool}` changes." in reason

    @pytest.mark.parametrize(
        "command",
        [
            here_document(f"*** Add File: {PLAN}") + "rm a",
            here_document(f"*** Add File: {PLAN}") + "rm a\nEND",
            here_document(f"*** Add File: {PLAN}").replace("'", ""),
            here_document(f"*** Add File: {PLAN}").replace("'END'", "'END'; rm a"),
        ],
    )
    def test_a_command_that_is_more_than_a_patch_is_judged_as_a_command(self, planning, command):
        assert "`guard.allow`" in denial(planning, "codex", "Bash", command=command)

    def test_a_patch_means_nothing_to_a_host_without_patches(self, planning):
        command = here_document(f"*** Add File: {PLAN}")
        assert "`guard.allow`" in denial(planning, "claude", "Bash", command=command)

    @each_shell
    def test_a_command_that_reads_passes(self, planning, host, tool):
        assert denial(planning, host, tool, command="git log -1") is None

    @each_shell
    def test_a_command_that_writes_is_denied(self, planning, host, tool):
        assert "`guard.allow`" in denial(planning, host, tool, command="touch a")

    def test_a_command_that_is_no_text_is_denied(self, planning):
        assert "`guard.allow`" in denial(planning, "claude", "Bash", command=["rm", "a"])

    def test_the_agent_may_not_approve(self, planning):
        assert "plan mode" in denial(planning, "claude", "Bash", command="planfile act --yes")

    def test_the_agent_may_fix_only_the_plan_of_the_task(self, planning):
        assert denial(planning, "claude", "Bash", command="planfile check --fix task") is None
        assert denial(planning, "claude", "Bash", command="planfile check --fix other")

    def test_a_command_runs_in_the_folder_that_the_call_names(self, planning):
        call = (planning, "gemini", "run_shell_command")
        assert denial(*call, command=f"planfile check --fix ../{PLAN}", dir_path="src") is None
        assert denial(*call, command=f"planfile check --fix {PLAN}", dir_path="src")

    @each_shell
    def test_the_host_chooses_the_list_unless_one_is_set(self, planning, host, tool):
        assert bool(denial(planning, host, tool, command="ls")) == (host == "gemini")
        planning.write(".planfile.toml", 'guard.shell = "strict"\n')
        assert "Use git status" in denial(planning, host, tool, command="ls")
        planning.write(".planfile.toml", 'guard.shell = "explore"\n')
        assert denial(planning, host, tool, command="ls") is None
        assert "Use simple commands" in denial(planning, host, tool, command="touch a")

    def test_an_allowed_command_passes(self, planning):
        planning.write(".planfile.toml", 'guard.allow = ["make lint"]\n')
        assert denial(planning, "claude", "Bash", command="make lint") is None

    @pytest.mark.parametrize(
        ("host", "tool", "why"),
        [
            ("claude", "Monitor", SECOND_SHELL),
            ("claude", "PowerShell", SECOND_SHELL),
            ("claude", "CronCreate", SCHEDULES),
            ("claude", "ScheduleWakeup", SCHEDULES),
            ("claude", "EnterPlanMode", OWN_PLAN_MODE),
            ("codex", "create_goal", SCHEDULES),
            ("gemini", "enter_plan_mode", OWN_PLAN_MODE),
        ],
    )
    def test_a_forbidden_tool_is_denied_even_if_listed(self, planning, host, tool, why):
        planning.write(".planfile.toml", 'guard.tools = ["*"]\n')
        reason = denial(planning, host, tool)
        assert f"`{tool}` {why}. Go on without it. The plan is {planning / PLAN}." in reason

    @each_host
    def test_an_unknown_tool_is_denied(self, planning, host):
        assert "`mcp__notes` is not known to be read-only" in denial(planning, host, "mcp__notes")

    def test_a_tool_of_another_host_is_unknown(self, planning):
        assert "`Read` is not known to be read-only" in denial(planning, "gemini", "Read")

    def test_an_unknown_tool_passes_if_a_listed_pattern_matches(self, planning):
        planning.write(".planfile.toml", 'guard.tools = ["other", "mcp__docs__*"]\n')
        assert denial(planning, "claude", "mcp__docs__search") is None
        assert "not known" in denial(planning, "claude", "mcp__notes__add")

    def test_broken_settings_deny_only_what_depends_on_them(self, planning):
        planning.write(".planfile.toml", "broken [")
        assert denial(planning, "claude", "Read") is None
        assert denial(planning, "claude", "Write", file_path=PLAN) is None
        assert denial(planning, "claude", "Bash", command="git status") is None
        assert "not valid TOML" in denial(planning, "claude", "Bash", command="ls")


class TestAnotherWorkTree:
    @each_file_tool
    def test_its_plan_mode_holds_for_a_call_from_elsewhere(self, planning, clone, host, tool, key):
        reason = denial(clone, host, tool, **{key: str(planning / "src/new/file.py")})
        assert f"{planning.path} is another work tree, whose task is in plan mode" in reason

    def test_so_does_that_of_a_work_tree_within_this_one(self, repo):
        repo.git("worktree", "add", "-q", "inner")
        planfile.plan("task", cwd=repo / "inner")
        assert "another work tree" in denial(repo, "claude", "Write", file_path="inner/README.md")
        assert denial(repo, "claude", "Write", file_path="README.md") is None

    def test_its_plan_may_be_written(self, planning, clone):
        assert denial(clone, "claude", "Write", file_path=str(planning / PLAN)) is None

    def test_its_act_mode_denies_nothing(self, acting, clone):
        assert denial(clone, "claude", "Write", file_path=str(acting / "README.md")) is None


class TestActMode:
    @each_file_tool
    def test_a_file_may_be_written(self, acting, host, tool, key):
        assert denial(acting, host, tool, **{key: ".planfile.toml"}) is None

    @each_file_tool
    def test_the_state_may_not(self, acting, host, tool, key):
        assert SELF_APPROVAL in denial(acting, host, tool, **{key: ".planfile/task.json"})

    @pytest.mark.parametrize(("tool", "wrap"), [("apply_patch", patch), ("Bash", here_document)])
    def test_a_patch_may_change_all_but_the_state(self, acting, tool, wrap):
        assert denial(acting, "codex", tool, command=wrap("*** Delete File: a")) is None
        command = wrap("*** Add File: a", "*** Delete File: .planfile/task.json")
        assert SELF_APPROVAL in denial(acting, "codex", tool, command=command)

    @each_shell
    def test_a_command_that_writes_passes(self, acting, host, tool):
        assert denial(acting, host, tool, command="planfile apply && rm -rf build") is None

    @pytest.mark.parametrize(("host", "tool"), [*SHELLS, ("claude", "Monitor")])
    def test_a_command_that_approves_is_denied(self, acting, host, tool):
        assert SELF_APPROVAL in denial(acting, host, tool, command="planfile act --yes")

    @pytest.mark.parametrize(("host", "tool"), [*SHELLS, ("claude", "Monitor")])
    def test_a_command_that_removes_the_state_is_denied(self, acting, host, tool):
        assert "would remove .planfile/" in denial(acting, host, tool, command="git clean -fdX")
        assert denial(acting, host, tool, cwd="src", command="git clean -fdX") is None

    def test_a_second_shell_passes_otherwise(self, acting):
        assert denial(acting, "claude", "Monitor", command="make watch") is None

    @pytest.mark.parametrize("prompt", ["go", "lgtm", "yes", "/planfile-implement --act"])
    def test_a_scheduled_approval_is_denied(self, acting, prompt):
        assert SELF_APPROVAL in denial(acting, "claude", "CronCreate", prompt=prompt)

    def test_another_scheduled_prompt_passes(self, acting):
        assert denial(acting, "claude", "CronCreate", prompt="run the tests") is None

    @each_host
    def test_an_unknown_tool_passes_whatever_it_is_given(self, acting, host):
        assert denial(acting, host, "mcp__notes", prompt="go", command="planfile act --yes") is None

    @each_host
    def test_an_unknown_tool_is_not_taken_to_remove_the_state(self, acting, host):
        assert denial(acting, host, "mcp__notes", command="git clean -fdX") is None

    def test_an_edit_to_the_plan_ends_it_and_the_denial_says_so(self, acting):
        acting.edit(PLAN, "Edit it.", "Edit more.")
        reason = denial(acting, "claude", "Write", file_path="src/app.py")
        assert "denied in plan mode" in reason
        assert "The plan was edited or removed after it was approved" in reason
        assert denial(acting, "claude", "Read") is None
