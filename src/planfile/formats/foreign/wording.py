"""The words by which a plan says that it changes a file, or only refers to it.

English throughout, with the commonest words of a few other languages. Callers pass short pieces of text.
"""

from __future__ import annotations

import re
from enum import Enum, auto


def _any(words: str) -> str:
    """A pattern for any of the words. An underscore stands for a space."""
    return f"(?:{'|'.join(words.split()).replace('_', ' ')})"


def _pattern(source: str) -> re.Pattern[str]:
    return re.compile(source, re.IGNORECASE)


_EDIT = _any("""
    add adjust amend append bump change convert create delete drop edit expand extend fix implement insert
    introduce migrate modify move overwrite patch refactor regenerate remove rename replace revise rewrite
    scaffold simplify split tweak update write get_rid_of touch
""")
_WORK = _any("""
    apply build configure consolidate cover declare define deprecate document enable enhance export expose
    extract harden improve integrate make mark populate port put record refresh register restructure rework
    set store switch teach thread tighten wire wrap hook clean_up decompose disable generali[sz]e inject
    merge mount optimi[sz]e reorgani[sz]e restore unify upgrade affects
""")
_EDITED = _any("""
    added adjusted changed created deleted documented edited expanded extended fixed implemented introduced
    modified moved refactored regenerated removed renamed replaced rewritten rewrote updated wired wrote
""")
_EDIT_ABROAD = (
    "追加|変更|更新|作成|修正|削除|新規|実装|新增|新建|修改|添加|创建|删除|实现"
    "|编写|重构|替换|提取|移除|改为|定义|导出|注册"
    "|추가|수정|생성|삭제|변경|신규"
    r"|\b(?:neue?|ändern|geändert|anpassen|erweitern|ergänzen|entfernen|crear|criar|créer|modifi[ce]a?r)\b"
)
_FILES = r"(?:\b(?:files?|datei(?:en)?|fichiers?|archivos?|arquivos?|файлы?)\b|ファイル|文件|파일)"
_UNCHANGED = (
    r"(?:\b(?:unchanged|untouched|unmodified|unverändert|no (?:code )?(?:changes?|edits?|modifications?)"
    r"|not (?:be )?(?:modified|changed|touched)|(?:do not|don't) (?:modify|change|touch|edit)"
    r"|(?:reference|read|verify|run)[ -]only(?! \w)|for reference|(?:keep|kept|leave|left|used?) as.is)\b"
    r"|gitignored|build output|変更なし|変更不要|不变|不修改|无需|변경 없음)"
)
_CLAUSE = r"(?:^|[,:;(—–] ?|- |\b(?:and|or|then|also|will|must|should|to|we|first|finally) )"
_ARTICLE = _any("a an the existing")
_FILLER = _any("a an the new existing file files module root test tests unit to in at of both")

# What comes before a name, within its sentence.
ORDER = _pattern(rf"(?:{_CLAUSE}(?:{_EDIT}|{_EDITED})|^new)\b:?(?: {_FILLER}:?){{0,3}} ?$")
ORDER_WITH_PLACE = _pattern(
    rf"^(?:{_EDIT}|{_EDITED})(?: [^ ,]+){{1,6}} (?:in|to|into|at)(?: {_FILLER})* ?$"
)
WORK = _pattern(
    rf"{_CLAUSE}(?:{_EDIT}|{_WORK}|{_EDITED}|new)\b|\b(?:go(?:es)?|belongs?) in(?:to)? ?$|{_EDIT_ABROAD}"
)
PLACE_OF_STEPS = _pattern(r"in |(?:\w+ )?(?:changes|edits) (?:in|to) ")
STARTS_ORDER = re.compile(rf"(?=[A-Z])(?i:{_EDIT}) ")
CREATES = _pattern(r"(?:^|\W)(?:new|create)(?: (?:a|an|the|new|files?)\b){0,3}\W*$")
REMOVAL = _pattern(r"\b(?:remove|delete|drop|move|extract|strip|export|expose)d?\b")
SOURCE = _pattern(r"\bfrom(?: [^ ]+){0,2} ?\(?$")
_MODEL = _any(r"""
    see cf like unlike as_in as_with same similar mirror(?:s|ing)? follows? following_(?:the|existing)
    based_on model+ed according patterns? precedent reus(?:e|es|ing) via against already alongside beside
    next_to instead than why exclude (?:defined|described|documented|specified|found)_in analog wie siehe
""")
_USE = _any(r"""
    per following e\.g match(?:es|ing)? us(?:e|es|ing) import(?:s|ing)? read(?:s|ing)? load(?:s|ing)? by with
    call(?:s|ing)? referenc(?:e|es|ing) without (?:link|point|refer)(?:s|ing)?_(?:to|at)
    tests?_(?:for|of|covering)
""")
REFERENCE = _pattern(
    rf"\b(?:{_MODEL}\b[.:,]?(?: [^ ,;:]+){{0,4}}|{_USE}[.:,]?(?: {_ARTICLE}){{0,2}}|same [^,;:]* as) ?\(?$"
    r"|(?:按照?|参考|参照|参见|详见|根据)[ :：]?$"
)
READING = _pattern(r"\b(?:review|read|study|consult|inspect)\b.*:\W*$")
NO_WORK = _pattern(
    r"^"
    + _any("""
        run re-?run verify ensure confirm check expected read review inspect see keep leave note assert
        execute study no not never do_not don't avoid source spec input today currently
    """)
    + r"\b|\b(?:not|never|n't|without|no need to) (?:be )?"
    + rf"(?:{_EDIT}|touch)"
)
JOINS = _pattern(r"(?:\([^()]*\)|[\s,;/+&*_、→和或及]|->|\b(?:and|or|plus|und|to)\b|<br/?>)*+")

NEXT_IN_LINE = _pattern(r"(?:\([^()]*\)|[^—–:.()-])*[,;] (?:[^ ,;]+ ){0,5}\(?")
PLACE_IN_LINE = _pattern(r"[^—–:.()]* in ")

# What comes after a name.
LEFT_ALONE = _pattern(
    rf"^(?!{_EDIT}\b|make\b)(?:[\w_]+ ){{0,3}}{_UNCHANGED}(?!.*(?:[,;] |but )(?:only |just |but )?{_EDIT}\b)"
    rf"|^\W+{_UNCHANGED}|\({_UNCHANGED}\)|^(?:already|as.is)\b|^(?:no|none) ?(?:\||$)"
)
WORK_FOLLOWS = _pattern(
    rf"^(?:to )?(?:{_EDIT}|{_WORK})\b|^(?:gains?|gets?|needs)\b|\b(?:be|is|are|was|were) {_EDITED}\b"
    rf"|^(?:must|should|will) (?!not|stay|remain|continue|still|pass)|{_EDIT_ABROAD}"
)

# The remark beside an entry of a list or a tree.
_MARKS = (
    rf"(?:new|create|modify|update|edit|delete|remove|rename|move|extend|rewrite|mod|{_EDITED})"
)
MARK = re.compile(
    rf"\b{_MARKS.upper()}\b|(?i:(?:^|[(\[|] ?){_MARKS}(?: file)? ?(?:$|[)\]:|,(—–-]))|新規|新增|新建|신규|🆕"
)
NEW = _pattern(r"\W*(?:new|created?)\b")
ACTION = _pattern(rf"(?:^|: )\+|^(?:adds|gains|replaces|removes)\b|{WORK.pattern}")
MODEL = _pattern(
    r"^\W*(?:reference|ref|pattern|reuse[ds]?|template for|see)\b|\((?:reference|reused?)\)"
)
EXISTING = _pattern(
    r"^\W*(?:existing|exists|already|keep)\b|\((?:existing|exists)\)|\b(?:to follow|as (?:a )?reference)\b"
    r"|既存|现有|已有|기존"
)


class Topic(Enum):
    """What a heading or a label announces."""

    WORK = auto()
    BACKGROUND = auto()
    CHANGES = auto()
    """Files that change."""
    FILES = auto()
    """Files, which change unless the surroundings say otherwise."""
    LAYOUT = auto()
    """Files, of which only some may change."""


_NUMBERING = _pattern(r"^\W*(?:[a-z]?\d[\d.]*[a-z]?\W+)?")
_TOUCH = (
    rf"(?:{_EDITED}|new|create|modify|change|update|edit|delete|remove|add|touch|touched|affected)"
)
_STEP = _pattern(
    r"(?:step|task|phase|stage|milestone|chunk|part) \w+"
    r"|(?:the |proposed )?(?:fix|solution|implementation|changes(?: required)?)$"
)
_IS_ORDER = _pattern(rf"{_EDIT} \w")
_TOPICS = {
    Topic.BACKGROUND: _pattern(
        rf".*{_UNCHANGED}|.*\b(?:not (?:to )?(?:doing|do|in|included|modify|change|touch)|out.of.scope)\b"
        r"|.*\b(?:references|to (?:review|read|reuse|follow|study)|considered|rejected|used)\)?$"
        r"|.*(?:this feature|この機能|本功能)|(?:code |files? )?reference\b|depends on"
        r"|.*(?:やらない|しない|参考|参照|現状|现状|背景|検証|验证|참고)|(?:bewusst )?nicht\b"
        r"|(?:current|existing(?! files?)|related|relationship to|why|what (?:already )?exists|prior art|non.goals?)\b"
        r"|(?:(?:key|automated|manual|final|technical|repository|code|open) )?"
        + _any("""
            context background problems? problem_statement motivation root_cause analysis findings research
            discoveries surprises decision_log risks? alternatives? verification verify future
            future_\\w+ follow.ups? deferred (?:success|acceptance)_criteria acceptance questions assumptions
            prerequisites rollback idempotence tolerances examples? usage manual_test\\w*(?:_steps)? pros cons
            validation_and_acceptance validation_commands affected_specs
            (?:new_|modified_)?capabilities reuse patterns? before evidence see_also sources standards
        """)
        + r"(?:$| ?[&/(:,]| and | (?:commands|steps|plan|checklist|assessment|files)$)"
    ),
    Topic.CHANGES: _pattern(
        rf"(?:\S+ ){{0,2}}{_FILES}\W+(?:(?:to|that|will|be|being|likely|expected) )*{_TOUCH}\b"
        rf"|(?:\S+ ){{0,2}}{_TOUCH}(?: (?:\w+|the following))? {_FILES}(?: ?[(/&].*| summary| list)?$"
        rf"|(?:{_TOUCH}\W*(?:and |or )?){{1,3}}$"
        r"|(?:affected|impacted|modified|changed) (?:code|paths|modules|components|areas)"
        r"|files?(?:.level|.by.file)? (?:changes?|modifications?|edits)|changes by file|code changes$"
        r"|art[ie]facts produced|(?:変更|修正|対象|新規|修改|新增|涉及|변경|수정).{0,4}" + _FILES
    ),
    Topic.FILES: _pattern(
        rf"(?:(?:target|test|primary) )?{_FILES}(?:\(s\))?(?: ?\(.*| summary| list| involved| in scope)?$"
        r"|(?:summary|list) of (?:files|changes)|changes? summary|impact$|location$|path$"
    ),
    Topic.LAYOUT: _pattern(
        r"(?:key|critical|important|main|relevant|core) files|source code\b"
        r"|(?:\w+ )?(?:file|directory|folder|project|package) "
        r"(?:structure|layout|locations|map|tree|inventory)"
        r"|ソースコード|源代?码|소스 코드|(?:プロジェクト|ディレクトリ|ファイル|项目|目录|文件)(?:構造|構成|结构)"
    ),
}
NOTHING_TO_DO = _pattern(
    r"(?:changes?|action)(?: required)?: (?:none\W*$|(?:already .*)?no changes?(?: \w+)?\W*$)"
)
NEW_FILES = _pattern(r"(?:new files?|files? to (?:be )?created?)\W*")
GATE = _pattern(r"constitution|pre-?(?:requisite|condition|flight)|\bgates?\b")
_FILE_COLUMN = _pattern(rf"{_FILES}|\bpath\b")
_CHANGE_COLUMN = _pattern(
    rf"\b(?:changes?|actions?|modifications?|edits?)\b|änderung|{_EDIT_ABROAD}"
)


def topic_of(title: str) -> Topic | None:
    """None where the title says nothing, so that the topic around it goes on."""
    title = _NUMBERING.sub("", title[:120].replace("*", "")).rstrip(" :：]")
    if _STEP.match(title):
        return Topic.WORK
    topic = next((topic for topic, pattern in _TOPICS.items() if pattern.match(title)), None)
    return None if topic is Topic.BACKGROUND and _IS_ORDER.match(title) else topic


def topic_of_table(header: str) -> Topic | None:
    """A table with a column of files and one of changes lists files, under whatever heading."""
    return Topic.FILES if _FILE_COLUMN.search(header) and _CHANGE_COLUMN.search(header) else None
