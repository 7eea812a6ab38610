"""Find what looks like a path in a line of Markdown."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote

from planfile.formats.foreign.repository import PathIndex

MAX_PATH = 300

_EXTENSIONS = """
    adoc astro bash bat bazel bzl c cc cff cfg cjs clj cljs cmake conf cpp cs csproj css csv cts cu cxx dart
    dockerfile el erb erl ex exs feature fish fs ftl gd gemspec gif glsl go gql gradle graphql groovy h hbs
    hcl heex hpp hs html ico ini ipynb j2 java jinja jl jpg js json json5 jsonc jsonl jsx kt kts less lock
    lua md mdc mdx mjs mk ml mm mts nim nix php pl plist png prisma properties proto ps1 py pyi pyx R Rmd rake
    razor rb rs rst sass sbt scala scss sh sln sol sql svelte svg swift tex tf tmpl toml tpl ts tsv tsx txt
    vue wgsl xaml xml yaml yml zig zon zsh
"""
_EXTENSION = rf"\.(?:{'|'.join(_EXTENSIONS.split())})"
_USUAL_FILE = re.compile(rf"(?:[^.]|\.[^.]{{5}}|\.env).*{_EXTENSION}|\w{_EXTENSION}")
_SPECIAL_FILE = re.compile(
    r"(?:Make|Docker|Container|[Jj]ust|Gem|Rake|Proc|Pod|Jenkins|Caddy)file(?:\.[a-z]+)?|LICENSE|CODEOWNERS"
    r"|go\.(?:mod|sum|work)|\.env(?:\.[a-z]+)*|\.[a-z-]+(?:ignore|rc|config|attributes|modules|-version)"
)
_ROOT_FILE = re.compile(
    r"[A-Z_]{4,}(?:\.[\w-]+)?\.(?:md|rst|txt)|\..+|.+\.config\.\w+|.+[.-]lock(?:\.\w+)?|tsconfig.*"
    r"|(?:package|composer|deno)\.json|(?:pyproject|Cargo)\.toml|(?:docker-)?compose.*|requirements.*\.txt"
    r"|setup\.(?:py|cfg)|pom\.xml|build\.(?:gradle.*|zig)|mix\.exs|flake\.nix|mkdocs\.yml|CMakeLists\.txt"
)
_SCRIPT = re.compile(r"(?:bin|scripts)/[\w-]+")
_OTHER_EXTENSION = re.compile(r".*[^.]\.[a-z][a-z0-9]{0,11}")
_NOT_A_PATH = re.compile(
    r"(?i:node|next|nuxt|vue|react|express|three|d3|chart|nest|alpine|ember|angular|video|p5)\.js$"
    r"|(?:res|req|resp|response|request|this|self|ctx|c|r|std|express)\.(?:json|html|sql|lock|properties)$"
    r"|(?:[\w-]+\.)+(?:com|org|net|io|dev|ai|in)/|(?:.*/)?path/to/|[@-]|.*(?:YYYY|NNN|XXX)"
    r"|.*\.(?:pid|sock|log)$"
    rf"|.*(?!\.js/){_EXTENSION}/"
)
_PATH = re.compile(
    r"(?:~/|[A-Za-z]:/)?(?:[\w./@*+-]|\[{1,2}[\w.-]+\]{1,2}|\([\w.-]+\)|(?<=/)\$(?=[a-z]))+"
)
_POSITION = re.compile(r"(?<!^[A-Za-z]):.*|#.*|\(\)$| \(.*| L?\d[\d,L –-]*$")
_BRACES = re.compile(r"\{([^{},]*(?:,[^{},]*){1,11})\}")
_BLOB = re.compile(r"https?://[^/]+/[^?]+?/blob/[^/]+/([^?]+)")

_LINK = r"\[(?P<label>(?:[^\[\]]|\[[^\[\]]*+\])*+)\]\((?P<target>(?:[^\s()]|\([^\s()]*+\))*+)\)"
# Chinese, Japanese and Korean put no space between a path and the next word.
_WORD = r"(?:[^\W\u2e80-\uffef]|[./\\@~*+$<>:#=%-]|\[[\w.]++\](?!\()|\{[\w,./-]++\}|(?<=/)\([\w-]++\))++"
_TOKEN = re.compile(rf"`?{_LINK}(?:(?<=\))`(?![\w/.]))?|`(?P<code>[^`]*+)`|(?P<word>{_WORD})")


class Name(NamedTuple):
    """`lead` is the text since the previous name, with `_` for other code. `end` indexes the line."""

    path: str
    lead: str
    end: int
    linked: bool


def find_names(text: str, repository: PathIndex) -> Iterator[Name]:
    lead: list[str] = []
    done = 0
    for token in _TOKEN.finditer(text):
        lead.append(text[done : token.start()])
        done = token.end()
        linked = token["target"] is not None
        if linked:
            paths = _link_paths(token["label"], token["target"], repository)
        elif token["word"]:
            paths = _bare_paths(token["word"], repository)
        else:
            paths = as_paths(token["code"], repository)
        for path in paths:
            yield Name(path, "".join(lead), done, linked)
            lead = []
        if not paths:
            lead.append(token["word"] or "_")
        elif token["word"] and token["word"][-1] in ".:":
            lead.append(token["word"][-1])


def as_paths(word: str, repository: PathIndex) -> list[str]:
    """The paths that a word spells, without line numbers: several for `{a,b}.py`, mostly none."""
    if len(word) > MAX_PATH or not ("." in word or "/" in word or _SPECIAL_FILE.match(word)):
        return []
    if blob := _BLOB.match(word):
        word = f"~/{blob[1]}"  # It may be another project's file, so it needs the proof that `~/` needs.
    word = _POSITION.sub("", word.strip().replace("\\_", "_").replace("\\", "/")).removeprefix("@/")
    words = [word]
    if braces := _BRACES.search(word):
        words = [
            word[: braces.start()] + part.strip() + word[braces.end() :]
            for part in braces[1].split(",")
        ]
    return [path for word in words if (path := _as_path(word, repository))]


def is_root_file(path: str) -> bool:
    """Whether a name without a folder is likely a whole path, as `README.md` is."""
    return "/" not in path and bool(_ROOT_FILE.fullmatch(path) or _SPECIAL_FILE.fullmatch(path))


def _as_path(word: str, repository: PathIndex) -> str | None:
    if word in repository:
        return word
    word = word.rpartition(".../")[2]
    if (
        not _PATH.fullmatch(word)
        or _NOT_A_PATH.match(word)
        or "//" in word
        or not word.strip("./*~")
    ):
        return None
    folder, _, name = word.rpartition("/")
    if not folder and "*" in name:
        return None
    if not name or _USUAL_FILE.fullmatch(name) or _SPECIAL_FILE.fullmatch(name):
        return word
    if folder and (
        name in ("*", "**") or _SCRIPT.fullmatch(word) or _OTHER_EXTENSION.fullmatch(name)
    ):
        return word
    # `user.name` and `and/or` are paths only if the repository says so.
    return next((path for path in (word, f"{word}/") if repository.knows(path)), None)


def _bare_paths(word: str, repository: PathIndex) -> list[str]:
    """Outside backticks, emphasis and full stops cling to a word, and `scripts/tooling` is mere prose."""
    word = word.rstrip(".:").strip("*").rstrip(".:")
    word = word[1:-1] if word.startswith("_") and word.endswith("_") else word
    return [
        path
        for path in as_paths(word, repository)
        if not _SCRIPT.fullmatch(path) or path in repository
    ]


def _link_paths(label: str, target: str, repository: PathIndex) -> list[str]:
    """The target, since the label may be a mere symbol; but the label where the target is not portable."""
    labelled = as_paths(label.strip("`*"), repository)
    blob = _BLOB.match(target[:MAX_PATH])
    targets = as_paths(
        blob[1] if blob and labelled else unquote(target).removeprefix("file://"), repository
    )
    if not targets:
        return [] if "://" in target else labelled
    if labelled and "/" in labelled[0] and targets[0].startswith(("/", "../")):
        return labelled if targets[0].endswith(f"/{labelled[0]}") else targets
    return targets
