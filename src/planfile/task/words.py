"""The words with which a person moves a task along. On the hook's path."""

APPROVALS = ("go", "proceed", "apply this plan")
STALE_QUESTION = "the plan is stale; re-plan or proceed?"
APPROVAL_CANCELLED = (
    "The plan was edited or removed after it was approved; "
    "restoring the approved text restores the approval."
)
HOW_TO_CONTINUE = "The user can say `go` to approve the plan, or `cancel` to leave plan mode."


def normalize(message: str) -> str:
    """A message without its case, spacing and closing punctuation. A question stays a question."""
    return " ".join(message.lower().split()).rstrip(" .!,;:…。！").strip("`\"'")
