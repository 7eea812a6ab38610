"""The failures that planfile expects. Anything else that escapes is a bug."""


class PlanfileError(Exception):
    """planfile could not run: no repository, no such plan, bad configuration. Exit status 2.

    `code` is a stable name for programs, and `hint` tells a person what to do next.
    """

    def __init__(self, code: str, message: str, hint: str = "") -> None:
        super().__init__(code, message, hint)
        self.code = code
        self.message = message
        self.hint = hint

    def __str__(self) -> str:
        return self.message


class Refusal(PlanfileError):
    """planfile ran and said no: the plan is invalid, not approved or in conflict. Exit status 1."""


def require_choice(name: str, value: str, choices: tuple[str, ...]) -> None:
    if value not in choices:
        hint = f"Use one of: {', '.join(choices)}."
        raise PlanfileError("usage", f"`{name}` cannot be {value!r}", hint)
