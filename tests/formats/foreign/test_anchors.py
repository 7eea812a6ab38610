"""Which file a partial path means, by the evidence of the repository."""

import pytest

from planfile.formats.foreign.plan import ForeignPlan

FILES = """
    README.md package.json src/main.py src/tolls/rate.py src/tolls/__init__.py
    src/fines/__init__.py tests/test_rate.py
    web/src/a.py web/src/booth.py web/src/main.py web/src/ui/sign.py web/package.json
    api/src/a.py net/Shop.Tags/Commands/Create.cs java/TollBooth.java java/FineDesk.java
"""


def changes(text, path="docs/plans/p.md"):
    return [change.path for change in ForeignPlan(text, path, "p", FILES.split()).plan.changes]


@pytest.mark.parametrize(
    ("text", "paths"),
    [
        # The repository's name.
        ("Update `shop/src/main.py`. Create `shop/docs/a.md`.", "src/main.py docs/a.md"),
        ("Create `app/package.json` and `app/src/main.py`.", "app/package.json app/src/main.py"),
        # Where the plan's other files are.
        (
            "Update `src/tolls/rate.py` and `__init__.py`.",
            "src/tolls/rate.py src/tolls/__init__.py",
        ),
        ("Update `tests/test_rate.py`. Edit `__init__.py`.", "tests/test_rate.py __init__.py"),
        ("Update `ui/sign.py`. Create `ui/gate.py`.", "web/src/ui/sign.py web/src/ui/gate.py"),
        ("Update `src/ui/sign.py`. Edit `src/a.py`.", "web/src/ui/sign.py web/src/a.py"),
        ("Update `src/a.py`.", "src/a.py"),
        # A folder that the plan names.
        ("### In `api/`\n- Update `src/a.py`", "api/src/a.py"),
        ("See `web/kit/`.\n\nCreate `kit/b.py`.", "web/kit/b.py"),
    ],
)
def test_a_path_is_resolved_against_the_repository(text, paths):
    assert changes(text) == paths.split()


@pytest.mark.parametrize(
    ("text", "paths"),
    [
        ("- [ ] 1.1 Update `src/a.py`", "web/src/a.py"),
        ("- [ ] 1.1 Update `package.json`", "web/package.json"),
        ("- [ ] 1.1 Create `lib/b.py`", "web/lib/b.py"),
        ("- [ ] 1.1 Update `web/src/a.py` and `package.json`", "web/src/a.py package.json"),
        ("- [ ] 1.1 Update `api/src/a.py`", "api/src/a.py"),
    ],
)
def test_a_plan_in_a_project_starts_from_there(text, paths):
    assert changes(text, "web/openspec/changes/tolls/tasks.md") == paths.split()


@pytest.mark.parametrize(
    ("text", "paths"),
    [
        ("- [ ] Update `TollBooth.open()` like FineDesk", "java/TollBooth.java"),
        ("- [ ] Write tests for TollBooth", ""),
        ("## Files\n- `src/main.py`\n## Steps\n- Update TollBooth", "src/main.py"),
    ],
)
def test_a_class_stands_for_its_file_where_a_plan_names_hardly_any(text, paths):
    assert changes(text) == paths.split()


@pytest.mark.parametrize(
    ("text", "paths"),
    [
        ("## Phase 1\nClamp the rate in `src/tolls/rate.py`.", "src/tolls/rate.py"),
        ("## Phase 1\nThe rate is clamped in `src/tolls/rate.py`.", ""),
        ("## Idea\nClamp the rate in `src/tolls/rate.py`.", ""),
        ("- [ ] Verify and fix `src/main.py`", "src/main.py"),
        ("## Step 1\n**`src/main.py` tests** (line 3):", "src/main.py"),
        ("## Step 1\nStore the tolls in `day.json`.", ""),
        (
            "## T1 Rates\nFiles: `src/main.py`\n## T2 Signs\nPut a text in `web/src/ui/sign.py`."
            "\n## T3 Booths\nWire the gate into `web/src/booth.py`.",
            "src/main.py web/src/ui/sign.py web/src/booth.py",
        ),
    ],
)
def test_the_files_of_a_step(text, paths):
    assert changes(text) == paths.split()


def test_a_folder_of_documents_is_no_project():
    assert changes("Create `kit/b.py`.", "docs/dev/plans/p.md") == ["kit/b.py"]


@pytest.mark.parametrize(
    ("name", "path"), [("shop", "package.json"), ("mall", "shop/package.json")]
)
def test_the_repositorys_name_settles_a_doubt(name, path):
    file = ForeignPlan("## Files\n- `shop/package.json`", "p.md", "p", FILES.split(), name=name)
    assert [change.path for change in file.plan.changes] == [path]


@pytest.mark.parametrize(
    ("text", "path"),
    [
        ("- Create `web/src/`\n- Create `a.py`", "web/src/a.py"),
    ],
)
def test_a_new_file_goes_into_the_folder_that_the_plan_names(text, path):
    assert path in changes(text)


def test_a_link_to_the_next_plan_is_no_change():
    assert changes("- Wire it up as `docs/plans/next.md` needs\n- Fix `src/main.py`") == [
        "src/main.py"
    ]
