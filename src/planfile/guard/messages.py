"""What a person's message asks of planfile. Only a whole message counts."""

import re
from typing import NamedTuple

from planfile.formats.fences import without_fences
from planfile.hosts import Host
from planfile.task.replies import Meaning, read_reply
from planfile.task.words import APPROVALS, normalize

_INTENTS = {
    **dict.fromkeys(APPROVALS, "go"),
    "proceed": "proceed",
    **dict.fromkeys(("re-plan", "replan", "re plan"), "replan"),
    "rebase": "rebase",
    "cancel": "cancel",
}
_LONGEST_COMMAND = 200
_SKILL = r"planfile-(?P<skill>{})(?![\w-])"
_MENTION = _SKILL.format("implement|review")
_NOT_IN_PATH = r"(?<![\w./])"
# A quoted text, which may be the value of `--from-plan=`, or else a word.
_ARGUMENT = r"""(?:--from-plan=)?(?:"[^"\n]{0,999}+"|'[^'\n]{0,999}+')(?!\S)|\S+"""
_FLAGS = ("--plan", "--act", "--fix")
_FROM_PLAN = "--from-plan"
# These may stand between a flag and the end, as in `--act and proceed`.
_BESIDE_FLAGS = ("and", "then", "please", *" ".join(APPROVALS).split())


class Message(NamedTuple):
    intent: str  # skill, go, proceed, replan, rebase, cancel or other.
    text: str
    skill: str = ""  # implement, review or act.
    flags: frozenset[str] = frozenset()
    from_plan: str | None = None
    input: str = ""  # The rest of the skill's arguments.

    @property
    def approves(self) -> bool:
        return self.intent in ("go", "proceed") or "--act" in self.flags

    @property
    def meaning(self) -> Meaning:
        """What it says of a plan that has been presented."""
        if self.intent != "other":
            return "approval" if self.approves else "other"
        return read_reply(self.text)

    @property
    def could_approve(self) -> bool:
        """Whether it would approve a plan that has been presented."""
        return self.meaning in ("approval", "yes")

    @property
    def says_proceed(self) -> bool:
        """Whether it approves with the word that also answers the stale question."""
        word, _ = _split_approval(self.input)
        return self.intent == "proceed" or (self.approves and word == "proceed")

    def beside_approval(self) -> str | None:
        """The rest of an approving skill's input, if it starts or ends with `go` or the like."""
        _, rest = _split_approval(self.input)
        return rest if self.approves else None


def read_message(prompt: str, host: Host) -> Message:
    text = host.unwrap(prompt)
    if "planfile-" in text:
        message = _typed_skill(text, host) or _mentioned_skill(text, host)
        if message:
            return message
    if len(text) < _LONGEST_COMMAND:
        said = normalize(text)
        if said in _INTENTS:
            return Message(intent=_INTENTS[said], text=text)
    return Message(intent="other", text=text)


def _typed_skill(text: str, host: Host) -> Message | None:
    """A message that starts with a skill, such as `/planfile-implement coupons --plan`."""
    typed = re.match("[/$]" + _SKILL.format("implement|review|act"), text, re.IGNORECASE)
    if not typed:
        return None
    arguments = text[typed.end() :]
    for suffix in host.skill_suffixes:
        arguments = arguments.partition(suffix)[0]
    message = _skill_message(text, typed["skill"].lower(), arguments)
    if "--plan" in message.flags:  # Of two flags that disagree, the one that approves nothing wins.
        return _without_approval(message)
    if message.skill == "act" and message.input and message.beside_approval() != "":
        return _without_approval(message)  # The input may be "not yet".
    return message


def _mentioned_skill(text: str, host: Host) -> Message | None:
    """A skill named further on. That may start planning, but it never approves."""
    if not host.loads_mentioned_skills:
        return None
    prose = without_fences(text.split("\n"))  # What is pasted in a fence is not asked for.
    mention = re.search(_NOT_IN_PATH + re.escape(host.sigil) + _MENTION, prose)
    if not mention:
        return None
    before, after = prose[: mention.start()], prose[mention.end() :].strip()
    return _without_approval(_skill_message(text, mention["skill"], after or before))


def _skill_message(text: str, skill: str, arguments: str) -> Message:
    """Flags count at the start and at the end. In between they are words of the request."""
    words = _words(arguments)
    options = [index for index, word in enumerate(words) if _is_option(word)]
    subject = [
        index
        for index, word in enumerate(words)
        if not _is_option(word) and normalize(word) not in _BESIDE_FLAGS
    ]
    inner = range(subject[0], subject[-1]) if subject else range(0)
    outer = {index for index in options if index not in inner}

    flags = {"--act"} if skill == "act" else set()
    from_plan = None
    for word in (words[index] for index in sorted(outer)):
        if word.lower().startswith(_FROM_PLAN):
            from_plan = word[len(_FROM_PLAN) + 1 :].strip("\"'").removeprefix("@")
        else:
            flags.add(normalize(word))
    rest = " ".join(word for index, word in enumerate(words) if index not in outer)
    return Message("skill", text, skill, frozenset(flags), from_plan, rest)


def _words(arguments: str) -> list[str]:
    """The arguments, with `--from-plan PATH` as one word."""
    found = iter(re.findall(_ARGUMENT, arguments))
    return [f"{word} {next(found, '')}" if word.lower() == _FROM_PLAN else word for word in found]


def _is_option(word: str) -> bool:
    name = word.lower().replace("=", " ").partition(" ")[0]
    return normalize(word) in _FLAGS or name == _FROM_PLAN


def _without_approval(message: Message) -> Message:
    return message._replace(flags=message.flags - {"--act"})


def _split_approval(text: str) -> tuple[str | None, str | None]:
    """The approving word and the rest, in `coupons and go` or `go: coupons`, but not `don't go`."""
    said = normalize(text)
    for word in APPROVALS:
        negated = said.endswith((f"n't {word}", f"not {word}", f"never {word}"))
        if f" {said}".endswith(f" {word}") and not negated:
            rest = re.sub(r"(?:^| )(?:and|then|please) $", "", said.removesuffix(word))
            return word, rest.strip(" ,.;:-")
        if re.match(rf"{word}[,.;:!]", said):
            return word, said[len(word) + 1 :].strip()
    return None, None
