"""What comes into the hook and what goes out, in words that are the same for every host."""

from collections.abc import Mapping
from typing import Any, NamedTuple


class Event(NamedTuple):
    """One run of the hook."""

    name: str  # The host's own name for it.
    # "tool" comes before a call, "permission" before its dialog and "result" after it. The others
    # are "prompt", "stop", "compact", and a conversation's "start" and "end". None is ignored.
    kind: str | None
    payload: Mapping[str, Any]  # Only the host's own file reads it.
    session: str
    cwd: str
    model: str
    in_subagent: bool

    tool: str
    arguments: Mapping[str, Any]

    prompt: str
    by_person: bool

    cleared: bool  # Whether the conversation starts or ends because its window was cleared.

    last_words: str | None  # What the agent said before it stopped. None if that is not known.
    again: bool  # Whether a hook has sent the agent back in this turn already.
    waiting: bool  # Whether it has only stopped to wait for an agent in the background.
    compacted: bool = False  # Whether the conversation starts anew from a summary of itself.
    replied_at: int = 0  # When the agent's last reply began, where that reply can be undone.

    def argument(self, key: str) -> str:
        return text_at(self.arguments, key)


class Write(NamedTuple):
    """A file that a tool call changes."""

    path: str
    keeps_file: bool = True  # False if the call may delete or move it.


class Proposal(NamedTuple):
    """A plan that a host's own plan mode is about to put to the person."""

    text: str
    note_file: str = ""  # The plan's file, if only what stands in it is seen with the dialog.
    summary: str = ""  # What the dialog shows, if that is not the text.


class Approval(NamedTuple):
    """A person's yes in a host's own dialog."""

    text: str | None  # The plan that the host goes on with. None if it does not say.
    edited: bool = False  # The person changed it in the dialog.
    cleared: bool = False  # It was shown in the conversation before this one.


class Reply(NamedTuple):
    """What planfile has to say to an event."""

    context: str = ""  # For the agent.
    notice: str = ""  # For the person.
    refusal: str = ""  # Why a call is denied, a prompt is dropped or a turn must go on.
    permits: bool = False  # The host need not ask the person about this call.

    def then(self, other: "Reply") -> "Reply":
        """This reply, followed by another to the same event."""
        return other._replace(
            context="\n".join(filter(None, [self.context, other.context])),
            notice="\n".join(filter(None, [self.notice, other.notice])),
            refusal=self.refusal or other.refusal,
        )


SILENCE = Reply()


class HookOutput(NamedTuple):
    """What the hook prints, and its exit status. An empty one lets the host go on."""

    stdout: str = ""
    stderr: str = ""
    status: int = 0
    linger: float = 0  # Seconds to wait before exiting, so that the host can draw the output.


def value_at(value: object, *keys: str) -> object:
    """The value of a nested key, or None."""
    for key in keys:
        if not isinstance(value, dict):
            return None
        value = value.get(key)
    return value


def text_at(value: object, *keys: str) -> str:
    found = value_at(value, *keys)
    return found if isinstance(found, str) else ""
