"""A program on a terminal: a tmux server of its own, with no configuration but ours."""

import os
import re
import shlex
import shutil
import signal
import subprocess
import tempfile
import time
from contextlib import suppress
from pathlib import Path

COLUMNS, ROWS = 100, 40
TIMEOUT = 120
POLL = 0.05
STILL_POLLS = 6
CONFIG = """\
set -g status off
set -g history-limit 20000
set -g remain-on-exit on
set -g escape-time 0
set -g focus-events on
"""
# White space, and the characters that draw boxes, bars and gutters.
LAYOUT = re.compile(r"[\s\u2500-\u259f\u23bf]")
SET_TITLE = re.compile(r"\x1b\][02];([^\x07\x1b]*)[\x07\x1b]")


class Screen(str):
    """What a terminal shows. `in` and `count` ignore wrapping, spaces and box-drawing."""

    def __contains__(self, text):
        return self.count(text) > 0

    def count(self, text):
        return LAYOUT.sub("", self).count(LAYOUT.sub("", text))


class Terminal:
    def __init__(self, command, cwd, env):
        self.program = shutil.which("tmux")
        assert self.program, "These tests need tmux."
        self.env = env | {"LANG": "C.UTF-8"}
        # A socket's path must be short, and a test's own folder is not.
        self.folder = Path(tempfile.mkdtemp(prefix="tmux-"))
        (self.folder / "config").write_text(CONFIG)
        size = ["-x", str(COLUMNS), "-y", str(ROWS)]
        start = ["new-session", "-d", *size, "-c", cwd, "-P", "-F", "#{pane_pid}"]
        # A program that knows of tmux behaves differently, and may send it commands.
        unaware = ["env", "-u", "TMUX", "-u", "TMUX_PANE"]
        self.output = self.folder / "output"
        self.output.touch()
        record = ["pipe-pane", f"cat >> {shlex.quote(str(self.output))}"]
        self.pid = int(self.tmux(*start, *unaware, *command, ";", *record))

    def tmux(self, *arguments, stdin=""):
        private = ["-u", "-S", self.folder / "socket", "-f", self.folder / "config"]
        result = subprocess.run(
            [self.program, *private, *arguments],
            env=self.env,
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            timeout=TIMEOUT,
        )
        assert not result.returncode, result.stderr
        return result.stdout

    @property
    def visible(self):
        return Screen(self.tmux("capture-pane", "-p"))

    @property
    def screen(self):
        """What is in view, after all that has scrolled out of it."""
        return Screen(self.tmux("capture-pane", "-p", "-S", "-"))

    @property
    def titles(self):
        """Every title that the program has given its window, however briefly."""
        return SET_TITLE.findall(self.output.read_text("utf-8", errors="replace"))

    @property
    def has_exited(self):
        return self.tmux("display-message", "-p", "#{pane_dead}").strip() == "1"

    @property
    def commands(self):
        """The command lines of the program and of all that it has started."""
        pids = ",".join(map(str, family(self.pid)))
        listing = subprocess.run(["ps", "-ww", "-o", "args=", "-p", pids], capture_output=True)
        return listing.stdout.decode(errors="replace").splitlines()

    def press(self, *keys):
        """Keys go by tmux's names, such as Enter, Escape and BTab."""
        self.tmux("send-keys", *keys)

    def paste(self, text):
        self.tmux("load-buffer", "-", ";", "paste-buffer", "-d", "-p", stdin=text)

    def wait_until(self, condition, what):
        deadline = time.monotonic() + TIMEOUT
        while True:
            is_too_late = self.has_exited or time.monotonic() > deadline
            if condition():
                return
            assert not is_too_late, f"Gave up waiting for {what}. The screen:\n{self.screen}"
            time.sleep(POLL)

    def settle(self, condition, what):
        """Wait until the condition holds and the program has finished drawing."""
        views = []

        def is_settled():
            views.append(self.visible if condition() else None)
            return views[-1] is not None and views[-STILL_POLLS:] == [views[-1]] * STILL_POLLS

        self.wait_until(is_settled, what)

    def wait_for(self, text):
        self.wait_until(lambda: text in self.screen, repr(text))

    def kill(self):
        """End the program and all that it has started, with no chance to run a hook."""
        if self.has_exited:
            return
        for pid in family(self.pid):
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
        self.wait_until(lambda: self.has_exited, "the program to die")

    def close(self):
        try:
            self.kill()
        finally:
            self.tmux("kill-server")
            shutil.rmtree(self.folder)


def family(ancestor):
    """A process and its descendants, parents first."""
    table = subprocess.check_output(["ps", "-A", "-o", "pid=", "-o", "ppid="], text=True)
    parents = dict(map(int, row.split()) for row in table.splitlines())
    members = [ancestor]
    for member in members:
        members.extend(pid for pid, parent in parents.items() if parent == member)
    return members
