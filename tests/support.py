"""Real repositories and the real commands, and plans to put in them."""

import json
import os
import shutil
import subprocess
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

import pytest
from programs import BIN as BIN
from programs import run_command, run_hook

import planfile

PROJECT = Path(__file__).parent.parent
NUMBERED = "".join(f"line {n}\n" for n in range(1, 21))
PLAN = ".temp/task/plan.md"
LONG_AGO = "2020-01-01T00:00:00Z"
STALE_QUESTION = "the plan is stale; re-plan or proceed?"


def block(path, search, replace):
    return f"\n{path}\n```\n<<<<<<< SEARCH\n{search}=======\n{replace}>>>>>>> REPLACE\n```\n"


FIVE = block("src/app.py", "line 5\n", "five\n")
# The same edit with context, so that a change to line 8 needs a merge.
FIVE_IN_CONTEXT = block(
    "src/app.py",
    "line 4\nline 5\nline 6\nline 7\nline 8\n",
    "line 4\nfive\nline 6\nline 7\nline 8\n",
)


def plan_text(
    slug="task",
    *,
    generated="2026-05-18T14:22Z",
    header="",
    scope="in: [src/]\nout: [vendor/**]",
    approach="Edit it.",
    changes="- src/app.py: change it",
    blocks="",
    risks="- It breaks: test it",
    validators="- none",
    tail="",
):
    return (
        f"# plan: {slug}\nmode: plan\ngenerated: {generated}\n{header}\n"
        "## goal\nDo the thing.\n\n"
        f"## scope\n{scope}\n\n"
        f"## approach\n{approach}\n\n"
        f"## changes-by-file\n{changes}\n{blocks}\n"
        f"## risks\n{risks}\n\n"
        f"## validators to run\n{validators}\n\n"
        f"## rollback\nRevert the commit.\n{tail}"
    )


def fields(model, *names):
    return tuple(getattr(model, name) for name in names)


@contextmanager
def raises(kind, code, match=None):
    """Expect exactly this class of error, since it decides the exit status, and this code."""
    with pytest.raises(kind, match=match) as raised:
        yield raised
    assert (raised.type, raised.value.code) == (kind, code)


def refused(code, match=None):
    return raises(planfile.Refusal, code, match)


def cannot_run(code, match=None):
    return raises(planfile.PlanfileError, code, match)


class Repo:
    in_process = True  # See programs.py.

    def __init__(self, path):
        self.path = Path(path)

    def __fspath__(self):
        return str(self.path)

    def __truediv__(self, name):
        return self.path / name

    @classmethod
    def create(cls, path, *flags):
        path.mkdir(parents=True)
        repo = cls(path)
        repo.git("init", "-q", "-b", "main", *flags)
        return repo

    def copy(self, path):
        shutil.copytree(self, path, symlinks=True)
        copied = Repo(path)
        copied.git("update-index", "-q", "--refresh")  # The index knows files by their inodes.
        return copied

    def add_tree(self, path, branch="side"):
        self.git("worktree", "add", "-q", "-b", branch, str(path))
        return Repo(path)

    def clone(self, path, *flags):
        self.git("clone", "-q", *flags, f"file://{self.path}", str(path))
        return Repo(path)

    def git(self, *args, input=None, **env):
        done = subprocess.run(
            ["git", *args], cwd=self, env=os.environ | env, input=input, capture_output=True
        )
        assert done.returncode == 0, done.stderr.decode()
        return os.fsdecode(done.stdout).strip()

    @property
    def head(self):
        return self.git("rev-parse", "HEAD")

    def write(self, name, content):
        (self / name).parent.mkdir(parents=True, exist_ok=True)
        (self / name).write_bytes(content if isinstance(content, bytes) else content.encode())

    def read(self, name):
        return (self / name).read_bytes().decode()

    def edit(self, name, old, new):
        assert old in self.read(name)
        self.write(name, self.read(name).replace(old, new, 1))

    def commit(self, files=None, message="Change things", date=None):
        """Commit these files and whatever is staged or modified; not other untracked ones."""
        for name, content in (files or {}).items():
            self.write(name, content)
            self.git("--literal-pathspecs", "add", "-f", "--", name)
        dates = {"GIT_AUTHOR_DATE": date, "GIT_COMMITTER_DATE": date} if date else {}
        self.git("commit", "-qam", message, "--allow-empty", **dates)
        return self.head

    def plan(self, slug="task", **parts):
        """Write a plan made just now at HEAD, and return its path."""
        parts.setdefault("generated", f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}")
        if "header" not in parts:
            parts["header"] = f"head: {self.head}\n"
        path = f".temp/{slug}/plan.md"
        self.write(path, plan_text(slug, **parts))
        return path

    def commit_plan(self, slug="task", **parts):
        path = self.plan(slug, **parts)
        return self.commit({path: self.read(path)}, "Add a plan")

    def commit_on(self, branch, files, **options):
        """Commit on another branch, and come back."""
        self.git("switch", "-q", branch)
        commit = self.commit(files, **options)
        self.git("switch", "-q", "-")
        return commit

    def check_out_merge(self, target="main"):
        """Check out the commit that GitHub makes for a pull request: the branch, merged."""
        tip = self.head
        self.git("switch", "-q", "--detach", target)
        self.git("merge", "-q", "--no-ff", "-m", "Merge", tip)

    def approve(self, **parts):
        """Write the plan `task`, and take it through the gate."""
        self.plan(**parts)
        gate = planfile.act("task", yes=True, cwd=self)
        assert gate.ok, gate

    def verdict(self, **options):
        """What `stale` says of the only open plan."""
        (verdict,) = planfile.stale(cwd=self, **options).plans
        return verdict

    @property
    def mode(self):
        return planfile.status(cwd=self).mode

    @property
    def decisions(self):
        return planfile.log(cwd=self).decisions

    @property
    def events(self):
        return [decision.event for decision in self.decisions]

    def files(self):
        """Each path of the project, with its bytes and mode if it is a file."""
        found = {}
        for path in self.path.rglob("*"):
            if path.relative_to(self).parts[0] not in (".git", ".planfile", ".temp"):
                found[path] = (path.read_bytes(), path.stat().st_mode) if path.is_file() else None
        return found

    def run(self, *args, input="", cwd=".", **env):
        done = run_command(args, self / cwd, env, input.encode(), self.in_process)
        done.out, done.err = (
            stream.decode(errors="surrogateescape") for stream in (done.stdout, done.stderr)
        )
        assert "Traceback" not in done.err, done.err
        return done

    def json(self, *args, status=0, **options):
        done = self.run(*args, "--json", **options)
        assert done.returncode == status, done.out + done.err
        return json.loads(done.out)

    def hook(self, host, event, **fields):
        payload = json.dumps({"cwd": str(self.path), "hook_event_name": event, **fields})
        return run_hook([host], self, {}, payload, self.in_process)
