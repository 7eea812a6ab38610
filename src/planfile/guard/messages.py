"""What a person's message asks of planfile. Only a whole message counts."""

from __future__ import annotations

import re

from planfile.task.words import APPROVALS, normalize

_WORDS = {
    **dict.fromkeys(APPROVALS, "go"),
    "proceed": "proceed",
    "re-plan": "replan",
    "replan": "replan",
    "re plan": "replan",
    "rebase": "rebase",
    "cancel": "cancel",
}
# Likely meant as an approval, but too easily said about something else.
_NEAR_MISSES = (
    r"(please |ok(ay)?,? |yes,? )?(y|yes|yep|yeah|ok|okay|sure|fine|lgtm|looks good|sounds good|approved?|do it|"
    r"ship it|continue|implement( it)?|apply( it| the plan| this plan)?|go( ahead| on| for it)?|let's go|proceed)"
    r"(,? please| now)?\??|(cancel|re-?plan)[ ?].*"
)
_ARGUMENT = r"""(?:--from-plan=)?(?:"[^"\n]{0,999}+"|'[^'\n]{0,999}+')(?!\S)|\S+"""
_SKILL = r"planfile-(implement|review|act)(?![\w-])"


class Message:
    """`intent` is skill, go, proceed, replan, rebase, cancel, near-miss or other. The rest describes a skill."""

    def __init__(self, intent: str, text: str, skill: str = "", arguments: str = "") -> None:
        self.intent, self.text, self.skill = intent, text, skill
        self.flags: set[str] = {"--act"} if skill == "act" else set()
        self.from_plan: str | None = None
        words, rest = iter(re.findall(_ARGUMENT, arguments) if skill else ()), []
        for word in words:
            name, _, value = word.partition("=")
            if name.lower() == "--from-plan":
                self.from_plan = (value or next(words, "")).strip("\"'").removeprefix("@")
            elif normalize(word) in ("--plan", "--act", "--fix"):
                self.flags.add(normalize(word))
            else:
                rest.append(word)
        self.input = " ".join(rest)
        if "--plan" in self.flags:  # Of the two, the one that approves nothing.
            self.flags.discard("--act")
        if skill == "act" and self.input and self.beside_approval() != "":  # It may be "not yet".
            self.flags.discard("--act")

    @property
    def approves(self) -> bool:
        return self.intent in ("go", "proceed") or "--act" in self.flags

    def beside_approval(self) -> str | None:
        """The rest of a skill's input, if it starts or ends with `go` or the like; else None."""
        return self._approval()[1]

    @property
    def says_proceed(self) -> bool:
        """Whether the word that approves is the one that also answers the stale question."""
        return self._approval()[0] == "proceed"

    def _approval(self) -> tuple[str | None, str | None]:
        said = normalize(self.input)
        for approval in APPROVALS if self.approves else ():
            if f" {said}".endswith(f" {approval}") and not re.search(
                rf"(n't|not|never) {approval}$", said
            ):
                rest = re.sub(r"(?:^| )(?:and|then|please) $", "", said.removesuffix(approval))
                return approval, rest.strip(" ,.;:-")
            if re.match(rf"{approval}[,.;:!]", said):
                return approval, said[len(approval) + 1 :].strip()
        return None, None


def read_message(prompt: str, host: str = "") -> Message:
    text = _typed(prompt) if host == "gemini" else prompt.strip()
    if "planfile-" in text:
        if skill := re.match(rf"[/$]{_SKILL}", text, re.I):
            # Gemini sends the skill's own text too, and appends that of each `@file`.
            arguments = re.split(
                r"\n<planfile-skill>|\n--- Content from referenced files", text[skill.end() :]
            )[0]
            return Message("skill", text, skill[1].lower(), arguments)
        line = text.partition("\n")[0]
        if host == "codex" and (
            skill := re.search(r"\$planfile-(implement|review)(?![\w-])", line)
        ):
            # Codex loads a skill that is named in mid-sentence. That may start planning, never acting.
            message = Message(
                "skill", text, skill[1], line[skill.end() :].strip() or line[: skill.start()]
            )
            message.flags.discard("--act")
            return message
    said = normalize(text) if len(text) < 200 else ""
    return Message(
        _WORDS.get(said) or ("near-miss" if re.fullmatch(_NEAR_MISSES, said) else "other"), text
    )


def _typed(prompt: str) -> str:
    """A Gemini prompt without what session-start hooks put in front of it."""
    text = prompt.strip()
    while text.startswith("<hook_context>") and "</hook_context>" in text:
        text = text.partition("</hook_context>")[2].lstrip()
    return text
