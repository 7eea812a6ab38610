"""The patterns of `guard.allow` that would pass a denied command.

Only tests and checkers get one. Each names what is run, so that it passes no other program.
"""

import os

from .checker import Checker
from .planfile_cli import is_python
from .values import is_known

_MAX_PATTERN = 200

# Commands that take any further arguments.
_RUNNERS = """
    pytest, py.test, unittest, hatch test, mypy, pyright, flake8, pylint,
    npm test, npm t, pnpm test, yarn test, bun test, deno test, node --test,
    jest, vitest, mocha, ava, playwright test, tsc --noEmit,
    cargo test, cargo nextest run, cargo check, go test, go vet,
    rspec, rails test, phpunit, pest, composer test, artisan test, manage.py test,
    dotnet test, swift test, mix test, dart test, flutter test, bazel test, ctest, bats
"""
_SCRIPT_RUNNERS = ("npm", "pnpm", "yarn", "bun")
# These take several goals, so a last `*` would also pass `make test deploy`.
_BUILD_TOOLS = ("make", "just", "task", "rake", "mvn", "mvnw", "gradle", "gradlew", "sbt")
_LAUNCHERS = """
    uv run, poetry run, pdm run, pipenv run, hatch run, pixi run, uvx, coverage run,
    npx, bunx, npm exec, pnpm exec, pnpm, yarn, bundle exec, timeout
"""
_INTERPRETERS = ("python", "bash", "sh", "node", "ruby", "php")
_SCRIPT_TYPES = (".py", ".sh", ".js", ".mjs", ".rb")
_TEST_WORDS = {"test", "tests", "runtests", "spec"}

# The options that may stand before what is run: a program's flags, and those with a value.
_OPTIONS = {
    "python": ("-m -u -B", "-W -X"),
    "uv": (
        "-m -q --frozen --locked --no-sync --offline --dev --all-extras --all-groups",
        "--extra --group --with --package --project --directory -p --python",
    ),
    "coverage": ("-m", ""),
    "npm": ("-s --silent --workspaces", "--prefix -w --workspace"),
    "npx": ("--no-install", ""),
    "pnpm": ("-r --recursive -s --silent", "-C --dir -F --filter"),
    "yarn": ("-s --silent", "--cwd workspace"),
    "make": ("", "-C"),
    "mvn": ("", "-pl"),
    "mvnw": ("", "-pl"),
    "gradle": ("", "--tests"),
    "gradlew": ("", "--tests"),
}


class Proposer(Checker):
    """Checks a command as if `guard.allow` had the pattern for each test run in it."""

    def missing_patterns(self, source: str) -> list[str]:
        """None are missing if the command would be denied even with them."""
        in_force = len(self.allow_patterns)
        if self.reason_to_deny(source):
            return []
        return self.allow_patterns[in_force:]

    def is_allowed(self, argv: list[str]) -> bool:
        if super().is_allowed(argv):
            return True
        pattern = _pattern_for(argv)
        if pattern is None:
            return False
        self.allow_patterns.append(pattern)
        return super().is_allowed(argv)


def _pattern_for(argv: list[str]) -> str | None:
    command = argv
    while command:
        if _builds_only_tests(command):
            return _pattern(argv, "")
        arguments = _arguments_of_runner(command)
        if arguments is not None:
            return _pattern(argv[: len(argv) - len(arguments)], " *")
        command = _launched(command)
    return None


def _pattern(words: list[str], ending: str) -> str | None:
    """None if the words cannot be written so that they match only themselves."""
    text = " ".join(words)
    is_literal = is_known(text) and "*" not in text and text.split() == words
    if is_literal and text.isprintable() and len(text) <= _MAX_PATTERN:
        return text + ending
    return None


def _builds_only_tests(command: list[str]) -> bool:
    name = _name(command)
    if name not in _BUILD_TOOLS:
        return False
    goals = []
    rest = _after_options(name, command[1:])
    while rest:
        if not rest[0].startswith("-") and "=" not in rest[0]:
            goals.append(rest[0])
        rest = _after_options(name, rest[1:])
    return bool(goals) and all(goal == "check" or _names_tests(goal) for goal in goals)


def _arguments_of_runner(command: list[str]) -> list[str] | None:
    """What the command gives to a test runner; None if it does not start with one."""
    arguments = _after_any(_RUNNERS, command)
    if arguments is not None:
        return arguments
    name = _name(command)
    if name in _SCRIPT_RUNNERS:
        match _after_options(name, command[1:]):
            case ["run", script, *rest] if _names_tests(script):
                return rest
            case [script, *rest] if name != "npm" and script.startswith("test:"):
                return rest
    stem, extension = os.path.splitext(name)
    is_script = extension in _SCRIPT_TYPES or command[0].startswith(("./", "bin/", "scripts/"))
    return command[1:] if is_script and _names_tests(stem) else None


def _launched(command: list[str]) -> list[str]:
    """The command that a launcher or an interpreter runs."""
    name = _name(command)
    if name in _INTERPRETERS:
        return _after_options(name, command[1:])
    rest = _after_any(_LAUNCHERS, command) or []
    if name == "timeout":
        return rest[1:] if rest and rest[0][:1].isdigit() else []
    return _after_options(name, rest)


def _after_any(starts: str, command: list[str]) -> list[str] | None:
    """The rest of the command, if it has one of these starts."""
    name = _name(command)
    for start in starts.split(","):
        program, *words = start.split()
        if program == name:
            rest = _after_options(name, command[1:]) if words else command[1:]
            if rest[: len(words)] == words:
                return rest[len(words) :]
    return None


def _after_options(name: str, args: list[str]) -> list[str]:
    flags, with_value = (options.split() for options in _OPTIONS.get(name, ("", "")))
    index = 0
    while index < len(args):
        arg = args[index]
        is_toolchain = name == "cargo" and arg.startswith("+")
        if arg in with_value:
            index += 2
        elif arg in flags or arg.partition("=")[0] in with_value or is_toolchain:
            index += 1
        else:
            break
    return args[index:]


def _name(command: list[str]) -> str:
    name = os.path.basename(command[0])
    return "python" if is_python(name) else name


def _names_tests(name: str) -> bool:
    """As in `test:unit` or `run_tests`, but not `reset-test-db`."""
    words = name.translate(str.maketrans("-_:.", "    ")).split()
    if words[:1] in (["run"], ["unit"], ["integration"], ["e2e"]):
        del words[0]
    return not name.startswith("-") and bool(_TEST_WORDS.intersection(words[:1]))
