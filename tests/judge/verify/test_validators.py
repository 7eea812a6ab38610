"""How `verify` runs a plan's validators."""

import os
import resource
import select
import subprocess

import pytest
from support import BIN, fields

import planfile
from planfile.judge.verify.validators import run_validator


def run(repo, **options):
    (result,) = planfile.verify(cwd=repo, **options).validators
    return result


def test_both_streams_of_a_failure_are_kept(repo):
    repo.approve(validators="- t (echo out; echo err >&2; exit 3)")
    result = run(repo)
    assert fields(result, "name", "exit_code", "timed_out", "skipped") == ("t", 3, False, None)
    assert result.output == "out\nerr\n"


def test_the_output_of_a_success_is_dropped(repo):
    repo.approve(validators="- t (echo fine)")
    assert fields(run(repo), "exit_code", "output") == (0, "")


def test_only_the_end_of_a_long_output_is_kept(repo):
    repo.approve(validators="- t (seq 100000; false)")
    output = run(repo).output
    assert output.endswith("\n100000\n")
    assert len(output) <= 64 * 1024


def test_a_flood_of_output_takes_no_disk_and_little_memory(repo):
    repo.approve(validators="- t (head -c 1000000000 /dev/zero; echo end; exit 3)")

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (10**6, 10**6))
        resource.setrlimit(resource.RLIMIT_DATA, (5 * 10**8, 5 * 10**8))

    command = [BIN / "planfile", "verify"]
    done = subprocess.run(command, cwd=repo, preexec_fn=limit, capture_output=True, text=True)
    assert "(exit 3)" in done.stdout
    assert len(done.stdout) < 2000


def test_only_a_short_excerpt_is_shown(repo):
    repo.approve(validators="- t (seq 20000; false)")
    shown = [line for line in repo.run("verify").out.splitlines() if line.startswith("  | ")]
    assert shown[0] == "  | … only the last 20 lines; `--json` has more"
    assert shown[1:] == [f"  | {number}" for number in range(19981, 20001)]


@pytest.mark.parametrize("command", ["yes", "exec >&- 2>&-; sleep 600"])
def test_the_time_limit_holds_whatever_it_prints(repo, command):
    repo.approve(validators=f"- t ({command})")
    assert fields(run(repo, timeout="0.2s"), "exit_code", "timed_out") == (124, True)


def test_a_validator_killed_by_a_signal_fails(repo):
    repo.approve(validators="- t (kill -9 $$)")
    repo.write("src/app.py", "x\n")
    assert not planfile.verify(cwd=repo).ok


def test_it_runs_at_the_root_with_no_input(repo):
    repo.approve(validators="- t (cat && test -f README.md)")
    assert run(repo / "src", timeout="30s").exit_code == 0


def test_a_child_left_in_the_background_is_not_waited_for(repo):
    repo.approve(validators="- t (sleep 600 & true)")
    assert run(repo, timeout="30s").exit_code == 0


@pytest.mark.parametrize(("given", "seconds", "timed_out"), [(None, 60, True), ("1m", 0.2, False)])
def test_the_time_limit_comes_from_the_settings_unless_given(repo, given, seconds, timed_out):
    repo.commit({".planfile.toml": 'timeout = "0.05s"\n'})
    repo.approve(validators=f"- t (sleep {seconds})")
    assert run(repo, timeout=given).timed_out is timed_out


def test_progress_hears_of_each_validator_before_it_starts(repo):
    repo.approve(validators="- a (touch a)\n- b (touch b)")
    heard = []

    def progress(validator):
        heard.append((validator.name, (repo / "a").exists(), (repo / "b").exists()))

    planfile.verify(progress=progress, cwd=repo)
    assert heard == [("a", False, False), ("b", True, False)]


@pytest.mark.parametrize("name", ["changed", "affected"])
def test_an_empty_list_skips_it(repo, name):
    repo.approve(validators=f"- t (false <{name}>)")
    assert fields(run(repo), "exit_code", "skipped") == (None, f"<{name}> is empty")


def test_changed_lists_the_work_that_still_exists(repo):
    repo.write("older.txt", "x\n")
    repo.approve(validators="- t (true <changed>)")
    repo.write("src/app.py", "x\n")
    repo.write("a b.txt", "x\n")
    (repo / "README.md").unlink()
    assert run(repo).command == "true 'a b.txt' src/app.py"


def test_affected_adds_the_tests_named_after_a_changed_file(repo):
    named = ["t/AppTest.java", "t/app.spec.ts", "t/app_test.go", "t/test_app.py"]
    repo.commit(dict.fromkeys([*named, "t/test_apple.py", "t/test_util.py", "t/app.txt"], ""))
    repo.approve(validators="- t (true <affected>)")
    repo.write("src/app.py", "x\n")
    assert run(repo).command.split() == ["true", "src/app.py", *named]


def test_affected_has_the_test_of_a_deleted_file_but_no_deleted_test(repo):
    repo.commit({"test_app.py": "", "app_test.py": ""})
    repo.approve(validators="- t (true <affected>)")
    (repo / "src/app.py").unlink()
    (repo / "app_test.py").unlink()
    assert run(repo).command == "true test_app.py"


@pytest.mark.parametrize("placeholder", ["<changed>", '"<affected>"'])
def test_file_names_stay_file_names(repo, placeholder):
    repo.approve(validators=f"- t (printf '%s\\0' {placeholder} > .git/seen)")
    odd = ["$(touch ran)", "a b'\"; *.py", "line\nbreak", os.fsdecode(b"caf\xe9"), "<affected>"]
    like_options = ["-rf", "+x", "@args"]
    for name in odd + like_options:
        repo.write(name, "x\n")
    assert repo.json("verify", status=1)["validators"][0]["exit_code"] == 0
    seen = os.fsdecode((repo / ".git/seen").read_bytes()).split("\0")[:-1]
    assert sorted(seen) == sorted(odd + [f"./{name}" for name in like_options])
    assert not (repo / "ran").exists()


FILES = ["a.py", "src/b.py", "src/c.pyi", "web/d.ts", "web/e.tsx", "chart.js/f.md", "g.js"]


def run_on(files, command, folder, timeout=120):
    validator = planfile.Validator(name="t", command=command)
    return run_validator(validator, {"changed": files, "affected": files}, str(folder), timeout)


@pytest.mark.parametrize(
    ("placeholder", "expected"),
    [
        ("<changed:*.py>", "a.py src/b.py"),
        ('"<affected:**/*.py>"', "a.py src/b.py"),
        ("<changed:src/*.py>", "src/b.py"),
        ("<changed:./src/*.py>", "src/b.py"),
        ("<changed:*.{ts,tsx}>", "web/d.ts web/e.tsx"),
        ("<changed:{src/*.pyi,web/*.ts}>", "src/c.pyi web/d.ts"),
        ("<changed:*.js>", "g.js"),
        ("<changed:web/>", "web/d.ts web/e.tsx"),
        ("<changed:src/**>", "src/b.py src/c.pyi"),
        ("<changed:*.js> -- <changed:*.pyi>", "g.js -- src/c.pyi"),
    ],
)
def test_a_glob_filters_a_list(tmp_path, placeholder, expected):
    result = run_on(FILES, f"echo {placeholder}; false", tmp_path)
    assert (result.command, result.output) == (f"echo {expected}; false", f"{expected}\n")


def test_a_glob_that_matches_nothing_skips_it(repo):
    repo.approve(validators="- t (false <changed:*.go>)")
    repo.write("src/app.py", "x\n")
    assert fields(run(repo), "exit_code", "skipped") == (None, "<changed:*.go> is empty")


MANY = [f"{'folder/' * 25}{number}.py" for number in range(13_000)]


def test_batches_pass_each_file_once(tmp_path):
    assert run_on(MANY, "env printf '%s\\n' <changed> >> seen", tmp_path).exit_code == 0
    assert (tmp_path / "seen").read_text().split() == MANY


def test_one_failed_batch_fails_it(tmp_path):
    result = run_on(MANY, "! printf '%s\\n' <changed> | grep /7000.py", tmp_path)
    assert fields(result, "exit_code", "output") == (1, f"{MANY[7000]}\n")


def test_no_batch_gets_an_empty_list(tmp_path):
    command = "test -n <changed:*.js> && true <changed:*.py>"
    assert (
        run_on([*MANY, "g.js"], f"echo <changed:*.js> >> seen; {command}", tmp_path).exit_code == 0
    )
    assert set((tmp_path / "seen").read_text().splitlines()) == {"g.js"}


def test_the_batches_share_one_time_limit(tmp_path):
    assert run_on(MANY, "true <changed>; sleep 0.2", tmp_path, timeout=0.5).timed_out


def test_a_long_command_is_cut_on_the_screen(repo):
    repo.approve(validators="- t (true <changed>)")
    for number in range(100):
        repo.write(f"src/module_{number}.py", "")
    (line,) = (line for line in repo.run("verify").out.splitlines() if line.startswith("passed"))
    assert len(line) < 250


def test_what_a_validator_leaves_behind_is_no_work(repo):
    repo.approve(validators="- t (echo more >> cache)")
    repo.write("src/app.py", "x\n")
    for _ in range(3):
        assert fields(planfile.verify(cwd=repo), "ok", "unplanned") == (True, [])


def test_running_the_validators_does_not_excuse_an_unplanned_file(repo):
    repo.approve(validators="- t (true)")
    repo.write("stray.txt", "x\n")
    for _ in range(2):
        assert planfile.verify(cwd=repo).unplanned == ["stray.txt"]


def test_a_tracked_file_that_a_validator_edits_is_work(repo):
    repo.approve(validators="- t (echo more >> README.md)")
    planfile.verify(cwd=repo)
    assert planfile.verify(cwd=repo).unplanned == ["README.md"]


def test_a_task_that_ended_while_a_validator_ran_stays_ended(repo):
    repo.approve(validators="- t (touch cache)")
    planfile.verify(progress=lambda validator: planfile.cancel(cwd=repo), cwd=repo)
    assert repo.mode == "off"


def test_a_validator_ends_with_a_killed_verify(repo, tmp_path):
    fifo = tmp_path / "fifo"
    os.mkfifo(fifo)
    repo.approve(validators=f"- t (sleep 600 > {fifo})")
    with subprocess.Popen([BIN / "planfile", "verify"], cwd=repo) as running, fifo.open() as pipe:
        running.kill()
        assert select.select([pipe], [], [], 60)[0]  # Its only writer is gone.
