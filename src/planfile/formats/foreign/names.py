"""Find what looks like a path in a line of Markdown."""

import re
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import unquote

from planfile.formats.foreign.path_index import PathIndex
from planfile.formats.foreign.phrases import WINDOW, joins_list
from planfile.formats.foreign.vocabulary import one_of

MAX_PATH = 300
_MOST_PIECES = 8  # Of the text before a word, in which the rest of its path may stand.

_EXTENSIONS = """
    adoc astro bash bat bazel bzl c cc cff cfg cjs clj cljs cmake conf cpp cs csproj css csv cts cu
    cxx dart dockerfile el erb erl ex exs feature fish fs ftl gd gemspec gif glsl go gql gradle
    graphql groovy h hbs hcl heex hpp hs html ico ini ipynb j2 java jinja jl jpg js json json5 jsonc
    jsonl jsx kt kts less lock lua md mdc mdx mjs mk ml mm mts nim nix php pl plist png prisma
    properties proto ps1 py pyi pyx R Rmd rake razor rb rs rst sass sbt scala scss sh sln sol sql
    svelte svg swift tex tf tmpl toml tpl ts tsv tsx txt vue wgsl xaml xml yaml yml zig zon zsh
"""
_EXTENSION = rf"\.(?:{'|'.join(_EXTENSIONS.split())})"
# `a.py` and `.eslintrc.json`, but not the mere ending `.test.ts`.
_USUAL_FILE = re.compile(rf"(?:[^.]|\.[^.]{{5}}|\.env).*{_EXTENSION}")
_SPECIAL_FILE = re.compile(
    r"(?:Make|Docker|Container|[Jj]ust|Gem|Rake|Proc|Pod|Jenkins|Caddy)file(?:\.[a-z]+)?"
    r"|LICENSE|CODEOWNERS|go\.(?:mod|sum|work)|\.env(?:\.[a-z]+)*"
    r"|\.[a-z-]+(?:ignore|rc|config|attributes|modules|-version)"
)
_ROOT_FILE = re.compile(
    r"[A-Z_]{4,}(?:\.[\w-]+)?\.(?:md|rst|txt)"  # README.md, README.de.md
    r"|\..+|.+\.config\.\w+|.+[.-]lock(?:\.\w+)?"  # .npmrc, vite.config.ts, uv.lock
    r"|(?:package|composer|deno)\.json|(?:pyproject|Cargo)\.toml|(?:docker-)?compose.*|tsconfig.*"
    r"|requirements.*\.txt|setup\.(?:py|cfg)|pom\.xml|build\.(?:gradle.*|zig)|mix\.exs|flake\.nix"
    r"|mkdocs\.yml|CMakeLists\.txt"
)
_SCRIPT = re.compile(r"(?:bin|scripts)/[\w-]+")
_OTHER_FILE = re.compile(r".*[^.]\.[a-z][a-z0-9]{0,11}")

_LIBRARY = one_of("""
    node, next, nuxt, vue, react, express, three, d3, chart, nest, alpine, ember, angular, video,
    p5, zone, moment
""")
_VARIABLE = one_of("res, req, resp, response, request, this, self, ctx, c, r, std, express")
_NOT_A_PATH = re.compile(
    rf"(?i:{_LIBRARY})\.js$"  # Node.js
    rf"|{_VARIABLE}\.(?:json|html|sql|lock|properties)$"  # res.json
    r"|(?:[\w-]+\.)+(?:com|org|net|io|dev|ai|in)/"  # example.com/a.html
    r"|[@-]"  # A package's scope, or an option.
    r"|(?:.*/)?path/to/|.*(?:YYYY|NNN|XXX)"  # A placeholder.
    r"|.*\.(?:pid|sock|log)$"  # A file that is made at run time.
    rf"|.*(?!\.js/){_EXTENSION}/"  # "a.py/b.py", for either of two files.
)
_ROUTE_PART = (
    r"\[{1,2}[\w.-]+\]{1,2}|\([\w.-]+\)|\$(?![A-Z_]{2})"  # app/(shop)/[id]/posts.$slug.tsx
)
_PATH = re.compile(rf"(?:~/|[A-Za-z]:/)?(?:[\w./@*+-]|{_ROUTE_PART})+")
_BANG = r"(?<=[\w/])!(?=[\w/]|\.\w)"  # Within a path, and not at the end of a sentence.
_NEW_SPACED_FILE = re.compile(rf"(?P<first>(?P<folder>\w[^ ]*/)[\w-]+)(?: \w[\w-]*)+{_EXTENSION}")
_WORD_START = re.compile(r"(?<![^\s*\"'(])[\w.]")
# What points into a file: ":10", "#L10", "()", " (top)", " L10-20". A drive's colon does not.
_POSITION = re.compile(r"(?<!^[A-Za-z]):.*|#.*|\(\)$| \(.*| L?\d[\d,L –-]*$")
_BRACES = re.compile(r"\{([^{},]*(?:,[^{},]*){1,11})\}")

_LINK = r"\[(?P<label>(?:[^\[\]]|\[[^\[\]]*+\])*+)\]\((?P<target>(?:[^\s()]|\([^\s()]*+\))*+)\)"
# Not Chinese, Japanese or Korean, which put no space between a path and the next word.
_LETTER = r"[^\W\u2e80-\uffef]"
_WORD = (
    rf"(?:{_LETTER}|[./\\@~*+$<>:#=%-]|{_BANG}"
    rf"|\[[\w.]++\](?!\()|\{{[\w,./-]++\}}|(?<=/)\([\w-]++\))++"
)
# Most words have no sign of a path, and it is quickest to leave them out here.
_SIGN = r"[/\\]|\.[^\s.]|file\b|LICENSE|CODEOWNERS"
_has_sign = re.compile(_SIGN).search
_MAY_BE_PATH = rf"(?<![A-Za-z0-9@~*+$<>:#=%-])(?=\S{{0,{MAX_PATH}}}?(?:{_SIGN}))"
# A link, perhaps in backticks; code in backticks; or a plain word.
_TOKEN = re.compile(
    rf"`?{_LINK}(?:(?<=\))`(?![\w/.]))?|`(?P<code>[^`]*+)`|{_MAY_BE_PATH}(?P<word>{_WORD})"
)


class Name(NamedTuple):
    """A path as a line spells it."""

    path: str
    before: str  # The text since the previous name, with `_` for any other code or link.
    end: int  # Its end in the line.
    linked: bool
    continues_list: bool  # Only a comma, "and" or the like parts it from the previous name.


def find_names(text: str, repository: PathIndex) -> list[Name]:
    if not _has_sign(text):
        return []
    names = []
    pieces = []
    end = 0
    for token in _TOKEN.finditer(text):
        pieces.append(text[end : token.start()])
        end = token.end()
        word = token["word"]
        linked = token["target"] is not None
        if linked:
            paths = _paths_in_link(token["label"], token["target"], repository)
        elif word:
            paths = _paths_in_prose(word, repository)
            lead = _lead("".join(pieces[-_MOST_PIECES:]), paths[0], repository) if paths else ""
            if lead:
                pieces = ["".join(pieces).removesuffix(lead)]
                paths = [lead + path for path in paths]
        else:
            paths = paths_in(token["code"], repository)
        for path in paths:
            before = "".join(pieces)
            continues_list = len(before) <= WINDOW and bool(joins_list(before))
            names.append(Name(path, before, end, linked, continues_list))
            pieces = []
        if not paths:
            pieces.append(word or "_")
        elif word and word.endswith((".", ":")):
            pieces.append(word[-1])
    return names


def lists_of(names: list[Name]) -> list[list[Name]]:
    """The names, grouped where only commas or "and" part them."""
    lists: list[list[Name]] = []
    for name in names:
        if lists and name.continues_list:
            lists[-1].append(name)
        else:
            lists.append([name])
    return lists


def paths_in(word: str, repository: PathIndex) -> list[str]:
    """The paths that a word spells, without line numbers: several for `{a,b}.py`, mostly none."""
    if len(word) > MAX_PATH or not ("." in word or "/" in word or _SPECIAL_FILE.match(word)):
        return []
    return _paths_in(word, repository)


@lru_cache(maxsize=4096)  # Plans repeat their paths, and each other's.
def _paths_in(word: str, repository: PathIndex) -> list[str]:
    word = word.strip().replace("\\_", "_").replace("\\", "/")
    word = _POSITION.sub("", word).removeprefix("@/")
    words = [word]
    braces = _BRACES.search(word)
    if braces:
        start, end = braces.span()
        words = [word[:start] + option.strip() + word[end:] for option in braces[1].split(",")]
    paths = [_as_path(word, repository) for word in words]
    return [path for path in paths if path]


def is_root_file(path: str) -> bool:
    """Whether a name without a folder is likely a whole path, as `README.md` is."""
    return "/" not in path and bool(_ROOT_FILE.fullmatch(path) or _SPECIAL_FILE.fullmatch(path))


def _as_path(word: str, repository: PathIndex) -> str | None:
    if word in repository:
        return word
    word = word.rpartition(".../")[2]
    if not _PATH.fullmatch(_without_odd_signs(word, repository)) or _NOT_A_PATH.match(word):
        return None
    folder, _, name = word.rpartition("/")
    if "//" in word or not word.strip("./*~") or ("*" in name and not folder):
        return None
    if not name or _USUAL_FILE.fullmatch(name) or _SPECIAL_FILE.fullmatch(name):
        return word
    if folder and (name in ("*", "**") or _SCRIPT.fullmatch(word) or _OTHER_FILE.fullmatch(name)):
        return word
    # `user.name` and `and/or` are paths only if the repository says so.
    for path in (word, f"{word}/"):
        if repository.has_tail(path):
            return path
    return None


def _without_odd_signs(word: str, repository: PathIndex) -> str:
    """Without the `!` and the spaces that belong to a path. Other spaces part a command's words."""
    if " " not in word:
        is_path = "!" in word and ("/" in word or repository.has_tail(word))
        return re.sub(_BANG, "_", word) if is_path else word
    if _has_known_spaces(word, repository) or _is_new_spaced(word, repository):
        return re.sub("[ !]", "_", word)
    return word


def _has_known_spaces(path: str, repository: PathIndex) -> bool:
    """Whether the repository has this path as far as its last name with a space."""
    return repository.has_tail(path[: path.find("/", path.rfind(" ")) + 1 or None])


def _is_new_spaced(path: str, repository: PathIndex) -> bool:
    """`docs/User Guide.md`, but not a script with its argument."""
    found = _NEW_SPACED_FILE.fullmatch(path)
    if not found or _SCRIPT.fullmatch(found["first"]) or not repository.has_tail(found["folder"]):
        return False
    return not any(map(repository.has_tail, (found["first"], found["first"] + "/")))


def _lead(before: str, path: str, repository: PathIndex) -> str:
    """The words that begin a path with a space. Outside backticks, only the repository can tell."""
    if before.endswith(" ") and repository.has_spaces:
        for start in _WORD_START.finditer(before[-MAX_PATH:]):
            lead = start.string[start.start() :]
            if _has_known_spaces(lead + path, repository):
                return lead
    return ""


def _paths_in_prose(word: str, repository: PathIndex) -> list[str]:
    """As `paths_in`, for a word outside backticks, which emphasis and punctuation cling to."""
    word = word.rstrip(".:").strip("*").rstrip(".:")
    if word.startswith("_") and word.endswith("_"):
        word = word[1:-1]
    paths = paths_in(word, repository)
    # Here "scripts/tooling" is more likely two words than a script.
    return [path for path in paths if not _SCRIPT.fullmatch(path) or path in repository]


def _paths_in_link(label: str, target: str, repository: PathIndex) -> list[str]:
    """A link's target, or its label if that says the same without the author's folders."""
    in_label = paths_in(label.strip("`*"), repository)
    in_target = paths_in(unquote(target).removeprefix("file://"), repository)
    if not in_target:
        return [] if "://" in target else in_label
    is_far = in_target[0].startswith(("/", "../"))
    if is_far and in_label and "/" in in_label[0] and in_target[0].endswith(f"/{in_label[0]}"):
        return in_label
    return in_target
