"""The names of dialects in messages. `--help` imports this, so it must not load pydantic."""

FREE_FORM = "claude-code"  # The dialect of any Markdown that has the signs of no other.


def dialect_label(dialect: str) -> str:
    """A free-form plan may have any author, so its label names none."""
    return "free-form" if dialect == FREE_FORM else dialect
