"""Kinds of file, by their paths: plans, tests, prose and what tools make."""

import re
from collections.abc import Collection
from functools import lru_cache

_PLANNING = re.compile(
    r"(?:^|/)(?:\.?(?:plans?|planning|kiro|specify|temp)|openspec|thoughts|conductor|_bmad[\w-]*"
    r"|exec[-_]?plans?|specs?|superpowers|docs/stories|sprint-artifacts)/.*\.(?:md|mdc|txt)$"
    r"|(?:^|/)(?:openspec|\.planning|conductor|_bmad-output|\.kiro/specs|specs/\d+-[^/]*)/"
    r"|(?:^|[/_.-])(?:exec)?plan\.md$",
    re.IGNORECASE,
)
_MADE_BY_TOOLS = r"(?:^|/)(?:node_modules|dist|__pycache__|\.venv)/|\.(?:map|log)$"
# In git, `bin/` may hold source. Outside it, a `.jsonl` file may be somebody's data.
_MADE_AND_TRACKED = re.compile(
    rf"{_MADE_BY_TOOLS}|(?:^|/)(?:vendor|third_party)/"
    r"|\.(?:lock|lockb|sum|min\.js|min\.css|snap|jsonl)$|[.-]lock\.(?:json|ya?ml)$"
)
_MADE_AND_IGNORED = re.compile(
    rf"{_MADE_BY_TOOLS}|(?:^|/)(?:[^/]*cache[^/]*|venv|\.tox|\.gradle|\.terraform|[^/]*\.egg-info"
    r"|build|target|out|obj|bin|\.next|\.nuxt|\.svelte-kit|\.turbo|coverage|htmlcov|logs?|tmp)/"
    r"|\.(?:py[co]|[oad]|so|class|tsbuildinfo|swp|DS_Store|coverage|\w*cache)$"
)
_TEST_NAME = re.compile(r"test[_-](.+)\.\w+|(.+?)(?:[._-](?:tests?|spec)|Tests?|Spec)\.\w+")
_PERHAPS_SOURCE = re.compile(r"(?:^|/)test-[^/]*$|Spec\.\w+$")  # `test-runner.ts`, `ApiSpec.ts`
_BESIDE_THE_SOURCE = re.compile(
    r"(?:^|/)(?:tests?|test_[^/]*|__tests__|e2e|docs?|fixtures|examples?)/|[._-]stories\.\w+$"
)
_PROSE = re.compile(r"\.(?:md|rst|txt)$")
_BUILD_LISTS = re.compile(r"(?:^|/)(?:CMakeLists\.txt$|(?:[\w-]*requirements|constraints).*\.txt$)")

_AMONG_TESTS = re.compile(r"(?i)(?:^|/)(?:\w*tests?|__\w+__|spec|e2e|fixtures?|testdata)/")
_CHANGELOG = re.compile(
    r"(?:^|/)(?:(?i:changelog|changes|history|news|release.notes)(?:\.(?:md|rst|txt))"
    r"|CHANGELOG|(?:\.changeset|changelog\.d|newsfragments)/[^/]*\.(?:md|rst))$"
)
_MANUAL = re.compile(r"(?i)(?:^|/)(?:docs?|documentation)/")
_BUILT = re.compile(r"(?:^|/)(?:dist|__generated__)/|\.(?:tsbuildinfo|gd\.uid|min\.js|min\.css)$")
_GENERATED_HEADER = re.compile(
    r"(?im)^\W+.{0,60}?(?:@generated|(?:code|auto-?|automatically) ?generated|do not edit"
    r"|should not be edited)"
)
_RUNS_IN_CI = re.compile(
    r"(?:^|/)(?:\.(?:github|gitea|forgejo)/(?:workflows|actions)|\.circleci|\.buildkite|\.ci)/"
    r"|(?:^|/)(?:Jenkinsfile|\.?(?:gitlab-ci|travis|drone|\w+-pipelines|woodpecker)\.ya?ml)$"
)
_LOCKS = {
    "package.json": "package-lock.json yarn.lock pnpm-lock.yaml bun.lock bun.lockb",
    "pyproject.toml": "uv.lock poetry.lock pdm.lock pylock.toml",
    "Pipfile": "Pipfile.lock",
    "Cargo.toml": "Cargo.lock",
    "go.mod": "go.sum go.work.sum",
    "Gemfile": "Gemfile.lock",
    "composer.json": "composer.lock",
    "pubspec.yaml": "pubspec.lock",
    "mix.exs": "mix.lock",
    "Package.swift": "Package.resolved",
    "Podfile": "Podfile.lock",
    "deno.json": "deno.lock",
    "flake.nix": "flake.lock",
}


@lru_cache(maxsize=100_000)
def is_planning(path: str) -> bool:
    return bool(_PLANNING.search(path))


@lru_cache(maxsize=100_000)
def is_code(path: str) -> bool:
    """Whether it is neither a planning document, a lock file nor vendored."""
    return not is_planning(path) and not _MADE_AND_TRACKED.search(path)


def is_tool_output(ignored_path: str) -> bool:
    """Whether a file or folder that git ignores is a cache, a package, a log or a build's."""
    return bool(_MADE_AND_IGNORED.search(ignored_path))


def tested_by(path: str) -> str | None:
    """`total` for `test_total.py`, `total_test.go`, `total.spec.ts` and `TotalTest.java`."""
    match = _TEST_NAME.fullmatch(path.rpartition("/")[2])
    return (match[1] or match[2]).lower() if match else None


def is_test(path: str) -> bool:
    return bool(tested_by(path)) and not _PERHAPS_SOURCE.search(path)


def is_prose(path: str) -> bool:
    return bool(_PROSE.search(path)) and not _BUILD_LISTS.search(path)


@lru_cache(maxsize=100_000)
def is_often_left_out(path: str) -> bool:
    return is_prose(path) or is_test(path) or bool(_BESIDE_THE_SOURCE.search(path))


def is_source(path: str) -> bool:
    return is_code(path) and not is_often_left_out(path)


def required(paths: Collection[str]) -> set[str]:
    """Those of a plan's files without which it has not landed: its source files, or else all."""
    return set(filter(is_source, paths)) or set(paths)


def is_among_tests(path: str) -> bool:
    return is_test(path) or bool(_AMONG_TESTS.search(path))


def is_changelog(path: str) -> bool:
    return bool(_CHANGELOG.search(path))


def is_manual(path: str) -> bool:
    return is_prose(path) and bool(_MANUAL.search(path))


def is_built(path: str) -> bool:
    return bool(_BUILT.search(path))


def has_generated_header(text: str) -> bool:
    return bool(_GENERATED_HEADER.search(text[:500]))


def runs_in_ci(path: str) -> bool:
    return bool(_RUNS_IN_CI.search(path))


def manifests_of(path: str) -> list[str]:
    name = path.rpartition("/")[2]
    return [manifest for manifest, locks in _LOCKS.items() if name in locks.split()]
