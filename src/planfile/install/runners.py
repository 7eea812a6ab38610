"""The project's test runners, as patterns for `guard.allow`. Only the top folder is searched."""

import json
import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from planfile.base.files import MAX_BYTES
from planfile.base.trust import why_refused
from planfile.guard.shell import allow
from planfile.guard.shell.values import TEXT

_PYTEST_FILES = "pytest.ini .pytest.ini pytest.toml conftest.py tests/conftest.py test/conftest.py"
_MAY_NAME_PYTEST = """
    pyproject.toml setup.cfg setup.py tox.ini Pipfile
    requirements.txt requirements-dev.txt requirements-test.txt dev-requirements.txt
"""
_PYTHON_LAUNCHERS = {
    "uv.lock": "uv run",
    "poetry.lock": "poetry run",
    "pdm.lock": "pdm run",
    "Pipfile": "pipenv run",
}
_NODE_MANAGERS = {
    "pnpm": "pnpm-lock.yaml pnpm-workspace.yaml",
    "yarn": "yarn.lock",
    "bun": "bun.lock bun.lockb",
    "npm": "package-lock.json",
}
# A pattern, and the files that call for it. A build tool gets no `*`, which would pass any goal.
_BY_FILE = {
    "cargo test *": "Cargo.toml",
    "go test *": "go.mod go.work",
    "deno test *": "deno.json deno.jsonc",
    "python manage.py test *": "manage.py",
    "bundle exec rspec *": ".rspec spec/spec_helper.rb",
    "bin/rails test *": "bin/rails",
    "vendor/bin/phpunit *": "phpunit.xml phpunit.xml.dist phpunit.dist.xml",
    "mix test *": "mix.exs",
    "swift test *": "Package.swift",
    "sbt test": "build.sbt",
}
_DOTNET_TYPES = (".sln", ".slnx", ".csproj", ".fsproj")


def missing_patterns(root: Path, in_force: Sequence[str]) -> list[str]:
    """The patterns that would let a planner run the project's tests, less those in force."""
    found = [*_python(root), *_node(root), *_build_tools(root), *_others(root)]
    return [pattern for pattern in found if not _is_covered(pattern, in_force)]


def _is_covered(pattern: str, in_force: Sequence[str]) -> bool:
    argv = [TEXT if word == "*" else word for word in pattern.split()]
    return any(allow.matches(other, argv) for other in in_force)


def _python(root: Path) -> Iterator[str]:
    is_named = any("pytest" in _text(root, name) for name in _MAY_NAME_PYTEST.split())
    if not (is_named or _has_any(root, _PYTEST_FILES)):
        return
    launchers = [command for name, command in _PYTHON_LAUNCHERS.items() if _has_any(root, name)]
    if "[tool.poetry" in _text(root, "pyproject.toml"):
        launchers.append("poetry run")
    if launchers:
        yield f"{launchers[0]} pytest *"
        return
    yield "pytest *"
    yield "python -m pytest *"
    if _has_any(root, ".venv/bin/pytest"):
        yield ".venv/bin/pytest *"


def _node(root: Path) -> Iterator[str]:
    package = _package_json(root)
    scripts = package.get("scripts")
    script = scripts.get("test") if isinstance(scripts, dict) else None
    has_script = isinstance(script, str) and "no test specified" not in script
    manager = _node_manager(root, package)
    if manager == "bun":  # `bun test` is its own runner, and ignores the script.
        yield "bun test *"
        manager = "bun run"
    if has_script:
        yield f"{manager} test *"


def _package_json(root: Path) -> dict[str, object]:
    try:
        package = json.loads(_text(root, "package.json"))
    except (ValueError, RecursionError):
        return {}
    return package if isinstance(package, dict) else {}


def _node_manager(root: Path, package: dict[str, object]) -> str:
    declared = package.get("packageManager")
    for manager in _NODE_MANAGERS:
        if isinstance(declared, str) and declared.startswith(f"{manager}@"):
            return manager
    for manager, files in _NODE_MANAGERS.items():
        if _has_any(root, files):
            return manager
    return "npm"


def _build_tools(root: Path) -> Iterator[str]:
    if _has_test_goal(root, "GNUmakefile Makefile makefile"):
        yield "make test"
    if _has_test_goal(root, "justfile Justfile .justfile"):
        yield "just test"
    if _has_any(root, "pom.xml"):
        yield "./mvnw test" if _has_any(root, "mvnw") else "mvn test"
    if _has_any(root, "build.gradle build.gradle.kts settings.gradle settings.gradle.kts"):
        yield "./gradlew test" if _has_any(root, "gradlew") else "gradle test"


def _has_test_goal(root: Path, names: str) -> bool:
    goal = re.compile(r"^test(?: [^:=\n]*)?:(?!:?=)", re.MULTILINE)
    return any(goal.search(_text(root, name)) for name in names.split())


def _others(root: Path) -> Iterator[str]:
    for pattern, names in _BY_FILE.items():
        if _has_any(root, names):
            yield pattern
    if any(name.endswith(_DOTNET_TYPES) for name in _names_in(root)):
        yield "dotnet test *"


def _names_in(folder: Path) -> list[str]:
    try:
        return os.listdir(folder)
    except OSError:
        return []


def _has_any(root: Path, names: str) -> bool:
    return any(os.path.isfile(root / name) for name in names.split())


def _text(root: Path, name: str) -> str:
    """The start of a regular file; empty if there is none that can be read."""
    path = root / name
    if not os.path.isfile(path) or why_refused(str(root), name):
        return ""
    try:
        with path.open("rb") as file:
            return file.read(MAX_BYTES).decode("utf-8-sig", errors="replace")
    except OSError:
        return ""
