"""The error that denies a command, and its common messages."""


class Denied(Exception):
    """The command may write, or is not understood. The message is a clause for the agent."""


def quote(text: str) -> str:
    """`text` for a message: short, on one line, with an ellipsis for what cannot be shown."""
    shown = "".join(char if char.isprintable() else "…" for char in text[:60]).replace("……", "…")
    if len(text) > 60:
        shown += "…"
    return f"`{shown}`"


def can_write(what: str) -> Denied:
    return Denied(f"{quote(what)} can write files or run a program")


def not_listed(what: str) -> Denied:
    return Denied(f"{quote(what)} is not known to be read-only")


def unknown_argument(name: str) -> Denied:
    return Denied(
        f"an argument of {quote(name)} is not known until it runs, and could make it write"
    )
