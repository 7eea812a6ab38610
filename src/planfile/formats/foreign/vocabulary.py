"""The words that tell a changed file from a cited one. The rules in `phrases` combine them.

They are English, and the commonest words of a few other languages. For headings, see `headings`.
"""

import re


def one_of(table: str) -> str:
    """A pattern for any phrase of a table, which has commas between them.

    `a/b` is either word and `(s)` is optional. The rest is a regular expression, so that the dot
    in `as.is` is any one character.
    """
    table = table.replace(")", ")?").replace("(", "(?:")
    table = re.sub(r"\w+(?:/\w+)+", r"(?:\g<0>)", table).replace("/", "|")
    return "(?:" + "|".join(phrase.strip() for phrase in table.split(",")) + ")"


def whole_word(table: str, cjk: str) -> str:
    """As `one_of`, but not inside a longer word. Chinese, Japanese and Korean mark no such end."""
    return rf"(?:\b{one_of(table)}\b|{one_of(cjk)})"


# Verbs whose object is the file: "update `a.py`".
EDIT = one_of("""
    add, adjust, amend, append, bump, change, convert, create, delete, drop, edit, expand, extend,
    fix, get rid of, implement, insert, introduce, migrate, modify, move, overwrite, patch,
    refactor, regenerate, remove, rename, replace, revise, rewrite, scaffold, simplify, split,
    touch, tweak, update, write
""")
EDITED = one_of("""
    added, adjusted, changed, created, deleted, documented, edited, expanded, extended, fixed,
    implemented, introduced, modified, moved, refactored, regenerated, removed, renamed, replaced,
    rewritten, rewrote, updated, wired, wrote
""")
# Verbs that need a file to be there, and verbs that may make one.
MODIFY = one_of("""
    adjust(ed), amend(ed), edit(ed), extend(ed), fix(ed), modify, modified, patch(ed),
    refactor(ed), revise(d), rewrite, rewritten, tweak(ed), update(d)
""")
MAKE = one_of("add(ed), build, create(d), define, generate, implement, introduce, scaffold, write")
MAKE_CJK = one_of("作成, 创建, 생성")
# Verbs of work, which need not be on the file: "wire the cache into `a.py`".
WORK = one_of("""
    affects, apply, build, clean up, configure, consolidate, cover, declare, decompose, define,
    deprecate, disable, document, enable, enhance, export, expose, extract, generalise, generalize,
    harden, hook, improve, inject, integrate, make, mark, mention, merge, mount, optimise,
    optimize, populate, port, put, record, refresh, register, reorganise, reorganize, restore,
    restructure, rework, set, store, switch, teach, thread, tighten, unify, upgrade, wire, wrap
""")
WORK_IN_OTHER_LANGUAGES = whole_word(
    """neu(e), ändern, geändert, anpassen, erweitern, ergänzen, entfernen, crear, criar, créer,
    modifi[ce](a)r, eliminar, remover, supprimer, добавить, изменить, удалить""",
    """追加, 変更, 更新, 作成, 修正, 削除, 新規, 実装, 新增, 新建, 修改, 添加, 创建, 删除, 实现,
    编写, 重构, 替换, 提取, 移除, 改为, 定义, 导出, 注册, 추가, 수정, 생성, 삭제, 변경, 신규""",
)
# Verbs that change the file after "from": "remove the flag from `a.py`".
TAKE_OUT = one_of("remove, delete, drop, move, extract, strip, export, expose")
READ = one_of("review, read, study, consult, inspect")
# First words of a sentence that asks for no change.
NO_WORK = one_of("""
    run, re(-)run, verify, ensure, confirm, check, expected, read, review, inspect, see, keep,
    leave, note, assert, execute, study, no, not, never, do not, don't, avoid, source, spec, input,
    today, currently
""")
NEGATION = one_of("not, never, n't, without, no/not need to, didn't need to")

# Words that make an example of a file, even a few words away: "like the cache in `a.py`".
EXAMPLE = one_of("""
    see, cf, like, unlike, as in/with, same, similar, mirror(s/ing), follow(s), based on, model+ed,
    following the/existing, according, pattern(s), precedent, reuse(s), reusing, via, against,
    already, alongside, beside, next to, instead, than, why, exclude,
    defined/described/documented/specified/found in, analog, wie, siehe
""")
EXAMPLE_CJK = one_of("按(照), 参考, 参照, 参见, 详见, 根据")
# Words that make a source of a file that comes right after: "using `a.py`".
USE = one_of(r"""
    per, following, e\.g, match(es/ing), use(s), using, import/read/load/call(s/ing), by, with,
    without, reference(s), referencing, link/point/refer(s/ing) to/at, test(s) for/of/covering
""")

UNCHANGED = whole_word(
    """unchanged, untouched, unmodified, unverändert, no (code )change/edit/modification(s),
    not (be )modified/changed/touched, do not modify/change/touch/edit, for reference,
    don't modify/change/touch/edit, keep/kept/leave/left/use/used as.is""",
    "変更なし, 変更不要, 不变, 不修改[的）:：], 不修改$, 无需, 변경 없음",
)
EXCLUDED = one_of("""
    not (to )doing/do/in/included/modify/change/touch, out.of.scope, non.goal(s),
    fuera de(l) alcance, fora de/do escopo, hors (du )périmètre/champ, außerhalb des umfangs,
    вне рамок, не входит, 范围(之)外, 不在范围(内), 非目标, 対象外, スコープ外, 범위 밖/외
""")
IF_NEEDED = one_of("""
    if/as/where/when needed/necessary/required/applicable/appropriate,
    may/might (also )need/require, nice.to.have, stretch goal(s)
""")
GENERATED = one_of("gitignored, build output")

# Words in the remark beside an entry of a list or a tree.
TAG = one_of("new, create, mod(ify), update, edit, delete, remove, rename, move, extend, rewrite")
TAG_CJK = one_of("新規, 新增, 新建, 신규, 🆕")
REFERENCE_REMARK = one_of("reference, ref, pattern, reuse(d/s), template for, see")
EXISTING_REMARK = one_of("existing, exists, already, keep")
EXISTING_CJK = one_of("既存, 现有, 已有, 기존")

FILE = whole_word("file(s), datei(en), fichier/archivo/arquivo(s), файл(ы)", "ファイル, 文件, 파일")
CONJUNCTION = whole_word("and, or, plus, to, und, y, e, et, и", "和, 或, 及, と, 와, 과")
CLAUSE_OPENER = one_of("and, or, then, also, will, must, should, to, we, first, finally")
ARTICLE = one_of("a, an, the, existing")
# What may stand between a verb and its file: "add a new test file `a.py`".
FILLER = one_of("""
    a, an, the, new, existing, file(s), module, root, test(s), unit, to, in, at, of, both
""")
