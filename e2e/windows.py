"""What a person does in each host's terminal interface.

Most hosts show in their window's title whether they are working. A turn has ended when the title
has said so and no longer does, which is after the last hook has run.
"""

import re
from contextlib import contextmanager
from typing import ClassVar

from .terminal import Screen, Terminal

STYLES = re.compile(r"\x1b\[[\d;?]*[A-Za-z]")


class Window(Terminal):
    flags: tuple[str, ...] = ()
    variables: ClassVar[dict[str, str]] = {}

    mode_key = "BTab"
    compact_command = "/compact"

    # Patterns for the start of the title.
    working_title: str
    idle_title: str

    # Text on the screen.
    ready_sign: str
    plan_mode_sign: str
    dialog_sign: str
    compacted_sign: str

    # How the options of the plan dialog start.
    approve_option: str
    clear_option: str
    reject_option: str

    def __init__(self, model, command, cwd, env):
        super().__init__(command, cwd, env)
        self.model = model

    @property
    def is_idle(self):
        return any(re.match(self.idle_title, title) for title in self.titles[-1:])

    def has_worked(self, new_titles):
        return any(re.match(self.working_title, title) for title in new_titles)

    @property
    def in_plan_mode(self):
        """Whether the footer says so. The plan dialog hides the footer."""
        return self.plan_mode_sign in self.visible

    @property
    def has_dialog(self):
        return self.dialog_sign in self.visible

    @property
    def offers_plan(self):
        return self.has_dialog

    def times_shown(self, text):
        return self.screen.count(text)

    def wait_for_start(self):
        self.settle(lambda: self.ready_sign in self.visible and self.is_idle, "the start")

    def plan_mode(self):
        """A window accepts edits, and plan mode is the next mode after that."""
        if not self.in_plan_mode:
            self.press(self.mode_key)
        self.settle(lambda: self.in_plan_mode, "plan mode")

    def type(self, text):
        before = self.visible
        self.paste(text)
        self.settle(lambda: self.visible != before, f"{text!r} to be typed")

    def enter(self, text):
        """Send something that starts no turn, such as `/clear`."""
        self.type(text)
        typed = self.visible
        self.press("Enter")
        self.settle(lambda: self.visible != typed and self.is_idle, f"{text!r} to be taken")

    def say(self, text, *steps):
        assert not self.has_dialog, f"The plan dialog is open:\n{self.screen}"
        self.type(text)
        with self.turn(steps):
            self.press("Enter")

    def approve(self, *steps):
        with self.turn(steps):
            self.choose(self.approve_option)

    def approve_and_clear(self, *steps):
        with self.turn(steps):
            self.choose(self.clear_option)

    def reject(self, feedback, *steps):
        before = self.visible
        self.choose(self.reject_option)
        self.settle(lambda: self.visible != before, "the field for feedback")
        self.type(feedback)
        with self.turn(steps):
            self.press("Enter")

    def escape(self):
        assert self.has_dialog, f"No plan dialog is open:\n{self.screen}"
        self.press("Escape")
        self.settle(lambda: self.is_idle and not self.has_dialog, "the dialog to close")

    def compact(self):
        self.enter(self.compact_command)
        self.settle(lambda: self.compacted_sign in self.visible and self.is_idle, "the compaction")

    def quit(self):
        self.type("/quit")
        self.press("Enter")
        self.wait_until(lambda: self.has_exited, "the host to quit")

    def choose(self, option):
        numbers = re.findall(rf"(\d)\. +{re.escape(option)}", self.visible)
        assert self.has_dialog and numbers, f"No dialog offers {option!r}:\n{self.screen}"
        self.press(numbers[-1])

    @contextmanager
    def turn(self, steps):
        """Around the key that starts a turn: wait for the turn's end, or for the plan dialog."""
        model = self.model
        model.steps, model.last_step = list(steps), None
        old_titles = len(self.titles)
        yield

        def has_ended():
            if not (self.has_worked(self.titles[old_titles:]) and self.is_idle):
                return False
            return self.has_dialog or not model.awaits_result

        self.settle(has_ended, "the end of the turn")
        if model.error:
            raise model.error
        was_blocked = model.last_step is None
        assert was_blocked or not model.steps, f"Steps are left: {model.steps}\n{self.screen}"


class ClaudeWindow(Window):
    variables: ClassVar = {
        # The full-screen renderer, which "1" selects, leaves no scroll-back.
        "CLAUDE_CODE_NO_FLICKER": "0",
        # A suggestion is a request to the model, and would use up a step.
        "CLAUDE_CODE_ENABLE_PROMPT_SUGGESTION": "false",
    }
    working_title = "[◐◑◒◓]"
    idle_title = "✳"
    ready_sign = "(shift+tab to cycle)"
    plan_mode_sign = "plan mode on (shift+tab"
    dialog_sign = "Would you like to proceed?"
    compacted_sign = "Compacted"
    approve_option = "Yes, auto-accept edits"
    clear_option = "Yes, clear context"
    reject_option = "Tell Claude what to change"


class CodexWindow(Window):
    flags = (
        "--ask-for-approval=never",
        "--no-alt-screen",
        # The usual title has one spinner for both starting up and working.
        '--config=tui.terminal_title=["run-state"]',
    )
    working_title = "Working|Thinking|Waiting"
    idle_title = "Ready"
    ready_sign = "default · /"
    plan_mode_sign = "Plan mode (shift+tab"
    dialog_sign = "Implement this plan?"
    compacted_sign = "Context compacted"
    approve_option = "Yes, implement this plan"
    clear_option = "Yes, clear context"
    reject_option = "No, stay in Plan mode"

    def reject(self, feedback, *steps):
        """The dialog has no field for feedback, so it goes in the next message."""
        self.choose(self.reject_option)
        self.settle(lambda: not self.has_dialog, "the dialog to close")
        self.say(feedback, *steps)


class GeminiWindow(Window):
    flags = ("--approval-mode", "auto_edit")
    compact_command = "/compress"
    working_title = "[✦⏲]"
    idle_title = "[◇✋]"
    ready_sign = "Type your message"
    plan_mode_sign = "plan Shift+Tab to"
    dialog_sign = "Ready to start implementation?"
    compacted_sign = "Chat history compressed"
    approve_option = "Yes, automatically accept edits"
    reject_option = "Type your feedback"

    def wait_for_start(self):
        """Commands load late, and until then Gemini would send one to the model as plain text."""
        super().wait_for_start()
        self.press("/")
        self.settle(lambda: "Show version info" in self.visible, "the list of commands")
        self.press("BSpace")
        super().wait_for_start()


class UntitledWindow(Window):
    """A host whose title tells nothing. It is idle if its footer says so and no hook is running."""

    working_sign: str

    @property
    def is_idle(self):
        is_working = self.working_sign in self.visible and not self.has_dialog
        return not is_working and not any("planfile-hook" in line for line in self.commands)

    def has_worked(self, new_titles):
        return self.model.last_step is not None and (self.has_dialog or not self.model.steps)


class CopilotWindow(UntitledWindow):
    working_sign = "esc interrupt"
    ready_sign = " · / commands"
    plan_mode_sign = " · Plan · "
    dialog_sign = "Suggest changes"
    compacted_sign = "Compaction completed"
    approve_option = "Accept plan and continue in Interactive"
    reject_option = "Suggest changes"


class OpenCodeWindow(UntitledWindow):
    """There is no dialog. The agent's reply is the plan, and the person answers with a message."""

    mode_key = "Tab"
    working_sign = "esc interrupt"
    ready_sign = "Ask anything"
    plan_mode_sign = "Plan · scripted local"
    dialog_sign = "Would you like to switch to the build agent"  # It is an experiment.
    compacted_sign = "Compaction · scripted ·"

    @property
    def offers_plan(self):
        return "To approve it, switch to the build agent" in self.visible

    def times_shown(self, text):
        """A toast goes away, so this looks at all that was drawn. It cannot tell how often."""
        return int(text in Screen(STYLES.sub("", self.output.read_text(errors="replace"))))

    def approve(self, *steps):
        self.press(self.mode_key)
        self.settle(lambda: not self.in_plan_mode, "the build agent")
        self.say("go", *steps)

    def reject(self, feedback, *steps):
        self.say(feedback, *steps)

    def escape(self):
        """There is nothing to dismiss."""
