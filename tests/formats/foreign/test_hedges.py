"""What a plan does not require, and what it says in other languages."""

import pytest

import planfile
from planfile.formats.foreign.plan import ForeignPlan

FILES = ["src/a.py", "src/b.py", "src/c.py", "shop/cart.py", "packages/core/x.ts"]


def read(text):
    return ForeignPlan(f"# A plan\n\n{text}\n", "plan.md", "plan", FILES, name="store")


def actions(text):
    return {change.path: change.action for change in read(text).plan.changes}


SENTENCES = {
    "Chinese": "创建 {}|修改 {}|删除 {}|参考 {}|不要修改 {}|{} 无需修改",
    "Japanese": "{} を作成する|{} を変更する|{} を削除する|{} を参考にする|{} は変更しない",
    "Korean": "{}를 생성한다|{}를 수정한다|{} 삭제|{}를 참고한다|{}는 수정하지 않는다",
    "Spanish": "Crear {}|Modificar {}|Eliminar el archivo {}|Hacerlo como {}|No modificar {}",
    "Portuguese": "Criar {}|Alterar {}|Remover {}|Fazer como {}|Não alterar {}",
    "Russian": "Создать {}|Изменить {}|Удалить {}|Сделать как в {}|Не изменять {}|{} не трогать",
    "German": "{} erstellen|{} ändern|{} löschen|So wie {}|{} nicht ändern|Ändere {} nicht",
    "French": "Créer {}|Modifier {}|Supprimer {}|Comme {}|Ne pas modifier {}|Ne modifiez pas {}",
}


@pytest.mark.parametrize("heading", ["", "## Files to change\n"])
@pytest.mark.parametrize("quote", ["`", ""])
@pytest.mark.parametrize("language", SENTENCES)
def test_each_language_has_five_things_to_say(language, quote, heading):
    create, modify, delete, like, *denials = SENTENCES[language].split("|")
    paths = ["src/new.py", "src/a.py", "src/b.py", "shop/cart.py", "src/c.py"]
    for denial in denials:
        pairs = zip((create, modify, delete, like, denial), paths, strict=True)
        text = heading + "\n".join(f"- {s.format(quote + p + quote)}" for s, p in pairs)
        assert actions(text) == {"src/new.py": "create", "src/a.py": "modify", "src/b.py": "delete"}
        assert read(text).spares("src/c.py") and not read(text).spares("shop/cart.py")


@pytest.mark.parametrize(
    "text",
    [
        "删除 `src/a.py` 中的旧函数",
        "`src/a.py` の古い関数を削除する",
        "Eliminar la función de `src/a.py`",
    ],
)
def test_to_delete_from_a_file_is_to_modify_it(text):
    assert actions(f"- {text}") == {"src/a.py": "modify"}


@pytest.mark.parametrize(
    "text",
    [
        "- `src/b.py` (verify only)",
        "- `src/b.py`: verify only, no edits",
        "- `src/b.py` (if needed)",
        "- `src/b.py`: adjust the import if necessary",
        "- `src/b.py` (optional)",
        "- No changes to `src/b.py`",
        "\nFor example, a caller such as `src/b.py` would pass it.",
        "\n## Steps\n1. Add a loader for paths, e.g. `src/b.py`",
        "\n## Steps\n1. If needed, update `src/b.py`",
        "\n## Optional\n- Update `src/b.py`",
        "\n## Optional follow-ups\n### Caching\n1. Update `src/b.py`",
        "- `yarn.lock`",
    ],
)
def test_a_hedged_file_is_not_missing(repo, text):
    repo.commit(
        dict.fromkeys(FILES, "") | {"plan.md": f"## Files to change\n- `src/a.py`\n{text}\n"}
    )
    repo.write("src/a.py", "a = 1\n")
    assert planfile.verify("plan.md", base="HEAD", cwd=repo).missing == []


@pytest.mark.parametrize(
    "text",
    [
        "add an optional flag",
        "round only if it is positive",
        "不修改接口，新增说明",
        "no crea duplicados",
    ],
)
def test_other_words_leave_it_required(text):
    text = f"## Files to change\n- `src/a.py`\n- `src/b.py`: {text}"
    assert "src/b.py" in actions(text) and read(text).requires("src/b.py")


@pytest.mark.parametrize(
    "title", ["- **packages/core**: a new parser", "**packages/core**:", "### `packages/core/`"]
)
def test_a_heading_plans_no_folder(title):
    assert actions(f"1. Update `src/a.py`\n\n## Impact\n{title}\n") == {"src/a.py": "modify"}


@pytest.mark.parametrize("others", ["", "- `src/a.py`"])
def test_a_wrong_path_is_shown_as_written(others):
    plan = read(f"## Files to modify\n- `admin/shop/cart.py`\n{others}").plan
    assert plan.unresolved == ("admin/shop/cart.py",)


@pytest.mark.parametrize("title", ["Fuera de alcance", "Hors périmètre", "非目标", "対象外"])
def test_what_is_out_of_scope_is_spared(title):
    text = f"1. Update `src/a.py`\n\n## {title}\n- `src/b.py`"
    assert actions(text) == {"src/a.py": "modify"} and read(text).spares("src/b.py")


def test_a_folder_that_leads_every_path_is_the_authors():
    text = "## Files to change\n- `projects/app/src/a.py`\n- `projects/app/src/new.py` (new)"
    assert actions(text) == {"src/a.py": "modify", "src/new.py": "create"}


@pytest.mark.parametrize(
    "text",
    [
        "## Review\n- [x] Approved by the team\n\n## Steps\n1. Update `src/a.py`\n2. Test it",
        "- [x] Update `src/a.py`\n- [blocked] Update `src/b.py`",
    ],
)
def test_such_ticks_leave_a_plan_open(text):
    assert read(text).plan.status == "open"


def test_a_tick_does_not_make_an_untracked_plan_fresh(repo):
    repo.write("plan.md", "- [x] Update `src/util.py`\n- [ ] Update `src/app.py`\n")
    (verdict,) = planfile.stale("plan.md", cwd=repo).plans
    assert verdict.advice == "review" and "planfile stamp" in verdict.hint


@pytest.mark.parametrize("tracked", [True, False])
def test_a_file_to_create_that_the_base_had_needs_a_look(repo, tracked):
    repo.write("plan.md", "## Files to change\n- `src/app.py` (new)\n")
    if tracked:
        repo.commit()
    (verdict,) = planfile.stale("plan.md", cwd=repo).plans
    assert verdict.advice != "proceed" and "src/app.py" in verdict.why


def test_plans_with_odd_names_are_found(repo):
    text = "# Sales\n\n## Files to change\n- `src/app.py`\n"
    plans = [
        ".planning/phases/01-a/01-PLAN-x.md",
        "docs/plans/sales-report.md",
        "openspec/changes/web/gifts/proposal.md",
    ]
    others = {"docs/plans/sales.context.md": text, "docs/plans/audit-report.md": "# Audit\nFine.\n"}
    repo.commit(dict.fromkeys(plans, text) | others)
    assert [each.path for each in planfile.status(cwd=repo).plans] == plans
