"""Which words are paths, which of them change, and which file each means."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import refused

from planfile.formats.foreign.plan import ForeignPlan

FILES = frozenset(
    {"README.md", "src/cart/total.py", "src/a/util.py", "src/b/util.py", "tools/release"}
)


def read(text, files=(), path="docs/plans/p.md"):
    return ForeignPlan(text, path, "p", files).plan


def changes(text, files=(), path="docs/plans/p.md"):
    return [change.path for change in read(text, files, path).changes]


@pytest.mark.parametrize(
    ("entry", "paths"),
    [
        ("`src/a.py:10-20`", "src/a.py"),
        ("src/a.py:4,12 - trim", "src/a.py"),
        ("**src/__init__.py**", "src/__init__.py"),
        ("[a](src/a.py#L10)", "src/a.py"),
        ("`[a.py](src/a.py)`", "src/a.py"),
        ("[src/a.py](/Users/ann/shop/src/a.py)", "src/a.py"),
        ("`app/(shop)/[id]/page.tsx`", "app/(shop)/[id]/page.tsx"),
        ("`app/routes/posts.$id.tsx`", "app/routes/posts.$id.tsx"),
        ("`src/{a,b}.ts`", "src/a.ts src/b.ts"),
        ("`src\\a.py`", "src/a.py"),
        ("`./Makefile`, `.gitignore`", "Makefile .gitignore"),
        ("`docs/**/*.md`", "docs/**/*.md"),
        ("`tests/`: more cases", "tests/"),
        ("`src/ui/`\n  - `a.ts`\n  - `b.ts`", "src/ui/a.ts src/ui/b.ts"),
        ("`src/old.py` → `src/new.py`", "src/old.py src/new.py"),
        ("`src/a.py`: copy the loop of `src/b.py`", "src/a.py"),
        ("`README.md`\n- `docs/README.md`", "README.md docs/README.md"),
        ("src/größe.py", "src/größe.py"),
        ("src/a.pyを修正", "src/a.py"),
        ("`src/a.py` (no changes)", ""),
        ("`/api/v1/users`, `res.json`, Node.js, `user.name`, and/or", ""),
        ("`src/<name>.py`, `.test.ts`, `example.com/a.html`", ""),
        ("`/etc/app.conf`, `~/a.py`, `C:\\a\\b.py`, `../a.py`, `a/../../b.py`, `.git/a.sh`", ""),
        ("[a](../../../a.py)", ""),
        ("`docs/plans/p.md`", ""),
    ],
)
def test_entries(entry: str, paths: str) -> None:
    assert changes(f"## Files to modify\n- {entry}") == paths.split()


@pytest.mark.parametrize(
    ("text", "paths"),
    [
        ("Update `a/x.py` and `b/y.py`.", "a/x.py b/y.py"),
        ("Add an example to `a/x.md`. See `b/y.md`.", "a/x.md"),
        ("Remove the flag from `a/x.py`", "a/x.py"),
        ("- [X] T001 [P] [US1] Create Toll model in a/x.py", "a/x.py"),
        ("- [ ] Task: Update `a/x.py`", "a/x.py"),
        ("```sh\nls\n``` Then update `a/x.py`.\n```sh\nls\n```", "a/x.py"),
        ("---\nfiles_modified: [a/x.py, b/y.py]\n---\nUpdate `c/z.py`.", "a/x.py b/y.py"),
        ("---\nname: a: b\nfiles_to_modify:\n  - a/x.py (rates, fines)\n---", "a/x.py"),
        ("---\nfiles_modified: []\n---\nUpdate `a/x.py`.", "a/x.py"),
        ("<files>\n  a/x.py,\n  b/y.py\n</files>\nUpdate `c/z.py`.", "a/x.py b/y.py"),
        ("```\n<files>b/y.py</files>\n```\nUpdate `a/x.py`.", "a/x.py"),
        ("Add the flag from `a/x.py`", ""),
        ("Do not edit `a/x.py`.", ""),
        ("`a/x.py` holds the cache.", ""),
        ("Review these:\n- `a/x.py` - the cache", ""),
        ("### Step 2: `a/x.py`", "a/x.py"),
        ("## Out of scope\n- Update `a/x.py`", ""),
        ("## Update references\n- Edit `a/x.py`", "a/x.py"),
        ("| File | Action |\n|--|--|\n| `a/x.py` | Trim |\n| `b/y.py` | Unchanged |", "a/x.py"),
        ("## Key files\n- `a/x.py` - the cache\n- `b/y.py` - reference", "a/x.py"),
        ("```\nout/\n└── result.json\n```", ""),
        (
            "## File structure\n```\nshop/\n├── .github/\n│   └── ci.yml\n└── a.py\n```",
            ".github/ci.yml a.py",
        ),
        ("```python\nx = 1\n\n## Files\n- `a/x.py`", "a/x.py"),
    ],
)
def test_context(text: str, paths: str) -> None:
    assert changes(text) == paths.split()


@pytest.mark.parametrize(
    ("name", "path"),
    [
        ("total.py", "src/cart/total.py"),
        ("cart/total.py", "src/cart/total.py"),
        ("util.py", "util.py"),
        ("src/total.py", "src/total.py"),
        ("tools/release", "tools/release"),
        ("src/cart", "src/cart/"),
        ("/home/ann/shop/src/cart/total.py", "src/cart/total.py"),
    ],
)
def test_the_repository_completes_a_name_where_it_is_unique(name: str, path: str) -> None:
    assert changes(f"## Files\n- `{name}`", FILES) == [path]


def test_one_known_absolute_path_places_the_others() -> None:
    text = "## Files\n- /w/shop/src/cart/total.py\n- /w/shop/src/new.py\n- /w/other/new.py"
    assert changes(text, FILES) == ["src/cart/total.py", "src/new.py"]


def test_a_file_among_the_users_settings_is_not_the_repositorys() -> None:
    assert changes("## Files\n- `~/.tool/README.md`", FILES) == []


PIECES = [
    *"`*[](){}|/\\.,:#~<>_ \t\r\n\0",
    *(
        "\n## Files\n",
        "\n- ",
        "\n```\n",
        "---\n",
        "├── ",
        "../",
        "src/",
        "a.py",
        "README.md",
        "Update ",
    ),
    *("todos:", "- [x] ", "\n    ", "](", "C:", "%2e%2e/", "https://h/o/r/blob/m/", "**File**: "),
]


@settings(derandomize=True, database=None, max_examples=200, deadline=None)
@given(
    st.lists(st.sampled_from(PIECES), max_size=40).map("".join),
    st.sampled_from([FILES, frozenset()]),
)
def test_any_text_gives_paths_inside_the_repository(text: str, files: frozenset[str]) -> None:
    plan = read(text, files)
    changed = {change.path for change in plan.changes}
    assert plan.title
    assert changed.isdisjoint(plan.cites)
    for path in (*changed, *plan.cites):
        assert path[0] not in "/~"
        assert ".." not in path.split("/")


@pytest.mark.parametrize(
    "piece", ["`", "[", "[a](", "{a,", "a/", "*", " ", "> ", "- ", "│ ", "```md\n", "a.py "]
)
def test_repetition(piece: str) -> None:
    assert read(f"## Files\n{piece * 2000}").title == "p"


@pytest.mark.parametrize(
    ("text", "paths"),
    [
        ("## Files to modify\n- `a/b.py` - no changes to the schema, only add an index", "a/b.py"),
        ("## Files to modify\n- `a/b.py` - remove the unchanged-password check", "a/b.py"),
        ("## Files to modify\n- `a/b.py` - make the field read-only\n- `plot.R`", "a/b.py plot.R"),
        ("| File | Change? |\n|---|---|\n| `a/b.py` | Yes |\n| `a/c.py` | No |", "a/b.py"),
        ("1. Do this:\n```diff\n--- a/a/b.py\n+++ b/a/b.py\n```", "a/b.py"),
        ("1. Do this:\n```sh\nrm a/b.py\nrm -rf out/a.js\n```", "a/b.py"),
        (
            "1. Get rid of `a/b.py`\n2. The fix goes in `a/c.py`\n3. Export it from a/d.py",
            "a/b.py a/c.py a/d.py",
        ),
        ("**Status:** Draft\nUpdate `a/b.py`.", "a/b.py"),
        ("New files: a/b.py\nExisting files to be modified: a/c.py (add import)", "a/b.py a/c.py"),
        ("## New files\n- `total.py`", "total.py"),
        ("Create `total.py`.", "total.py"),
        ("- [ ] 1. Cache it\n  - _Files: a/b.ts, a/c.ts_", "a/b.ts a/c.ts"),
        ("## Files\n```\nweb/\n├── .env\n└── package.json\n```", "web/.env web/package.json"),
    ],
)
def test_wordings(text: str, paths: str) -> None:
    assert changes(text, FILES) == paths.split()


@pytest.mark.parametrize(
    ("text", "paths"),
    [
        ("- W2. Put the toll table in `a/x.py`.\n- FR-3: Edit `b/y.py`", "a/x.py b/y.py"),
        ("Decompose `a/x.py` into `a/y.py` and `a/z.py`.", "a/x.py a/y.py a/z.py"),
        ("1. 在 `a/x.py` 中实现缓存", "a/x.py"),
        ("1. `ring()` in `a/x.py`: one more chime\n2. `mute()` in `b/y.py` stops it.", "a/x.py"),
        ("Write tests for `a/x.py`.", ""),
        ("Mention the new flag in the `a/x.rst` and `b/y.md`.", "a/x.rst b/y.md"),
        ("Note the naming rule in `a/x.md`.", ""),
        ("Explain the loop in `a/x.py`.", ""),
        ("Described in `a/x.md`.", ""),
        ("Add the same long and short flags for quiet output as `a/x.sh`.", ""),
        ("Today we store the tolls in `a/x.py`.", ""),
        ("- Affects how tolls are rounded in `a/x.py`.", "a/x.py"),
        (
            "- Affected code: the rounding of night tolls in `a/x.py`,"
            " and the wording of a toll receipt in `b/y.py`",
            "a/x.py b/y.py",
        ),
        ("- Affected code: none, since it is all handled already in `a/x.py`", ""),
        ("## 4. Verification\n- [ ] 4.1 Extend `a/x.py`\n- [ ] 4.2 Run `b/y.py`", "a/x.py"),
        ("## Verification\n- [ ] Edit `a/x.toml` and watch it reload", ""),
    ],
)
def test_work_in_running_text(text: str, paths: str) -> None:
    assert changes(text) == paths.split()


@pytest.mark.parametrize("remark", ["REPLACES the stub", "adds a column", "Toll: +night_rate"])
def test_a_remark_may_tell_of_a_change_without_a_tag(remark: str) -> None:
    tree = f"a/\n├── w.py # NEW\n├── x.py # NEW\n├── y.py # {remark}\n└── z.py # the parser"
    assert changes(f"## File structure\n```\n{tree}\n```") == ["a/w.py", "a/x.py", "a/y.py"]


@pytest.mark.parametrize(
    ("others", "files"),
    [("└── specs/002-tolls/", frozenset()), ("└── tools/release", FILES)],
)
def test_a_tree_may_start_at_the_repositorys_name(others: str, files: frozenset[str]) -> None:
    tree = f"Shop/\n├── tolls.py # NEW\n├── README.md # MODIFIED\n{others}"
    assert changes(f"## File structure\n```\n{tree}\n```", files) == ["tolls.py", "README.md"]


@pytest.mark.parametrize(
    ("text", "paths"),
    [
        ("### Step 1: `a/x.c` and `a/x.h`", "a/x.c a/x.h"),
        ("### Step 1: Leave `a/x.py` as-is", ""),
        (
            "### Tolls\n**File**: `a/x.py`\n**Change**: No changes to rates, only to the rounding",
            "a/x.py",
        ),
        (
            "### Tolls\n**Files**: `a/x.py`, `a/y.py`\n\nThe schema:\n- Changes: none",
            "a/x.py a/y.py",
        ),
        ("## Files to modify (see `a/brief.md`)\n- Edit `a/x.py`\n", "a/x.py"),
        ("**File**: `a/x.py`\n## Fines\n- In `b/y.py`:\n  - double them", "a/x.py b/y.py"),
        ("- **Modified code:** `a/x.py` (rates); the booth, `b/y.py`", "a/x.py b/y.py"),
        ("## Idea\n```\ntolls/\n  night.rs  ← NEW\n  day.rs\n```", "tolls/night.rs"),
        ("Work in `a/old/`.\n- Create `x.py`", "x.py"),
        ("On launch, write `run/booth.pid` and `run/booth.log`.", ""),
        ("**Standards:** `a/style.md`", ""),
        ("## Relationship to other work\n- `a/roadmap.md`: the second half", ""),
        ("## ディレクトリ構成\n```\na/\n└── x.py\n```", "a/x.py"),
        ("1. 参照 `b/y.py` 实现缓存\n2. 重构 `a/x.py` 和 `a/z.py`", "a/x.py a/z.py"),
    ],
)
def test_what_surrounds_a_name(text: str, paths: str) -> None:
    assert changes(text) == paths.split()


def test_the_specs_of_an_openspec_change_are_planning_documents() -> None:
    text = "- [ ] 1.1 Implement `specs/tolls/spec.md` in `a/x.py`"
    assert changes(text, path="openspec/changes/t/tasks.md") == ["a/x.py"]


@pytest.mark.parametrize("frame", ["Update {}", "<files>{}</files>"])
def test_too_many_paths_are_refused(frame):
    with refused("too-large", "20,000"):
        read(frame.format("a.c, " * 20_001))


SPACED = {"docs/My Notes.md", "My App/Sub Views/Home.swift", "src/a.py", "tools/gen", "src/ui/b.ts"}


@pytest.mark.parametrize(
    ("text", "paths"),
    [
        ("Update docs/My Notes.md and src/a.py.", ["docs/My Notes.md", "src/a.py"]),
        ("Update **My Notes.md**.", ["docs/My Notes.md"]),
        ("Update `Sub Views/Home.swift`.", ["My App/Sub Views/Home.swift"]),
        ("Create My App/Sub Views/Cart.swift.", ["My App/Sub Views/Cart.swift"]),
        ("Create `docs/User Guide.md`.", ["docs/User Guide.md"]),
        ("---\nfiles_modified:\n  - My App/Cart.swift\n---", ["My App/Cart.swift"]),
        ('```sh\ngit add "docs/My Notes.md"\n```', ["docs/My Notes.md"]),
        ("Create src/!layout.ts and `docs/wow!.md`.", ["src/!layout.ts", "docs/wow!.md"]),
        ("Update src/a.py! Then rest.", ["src/a.py"]),
        ("Update `tools/gen out.json`, `src/ui b.ts`, `python src/a.py` and `user!.json`.", []),
    ],
)
def test_a_path_may_have_a_space_or_an_exclamation_mark(text, paths):
    assert sorted(changes(text, SPACED)) == sorted(paths)
