"""What a heading, or a label such as `**Files**:`, says about the text under it."""

from enum import Enum, auto
from functools import lru_cache

from planfile.formats.foreign import vocabulary as words
from planfile.formats.foreign.phrases import NOT_CHANGED, rule
from planfile.formats.foreign.vocabulary import EDIT, EDITED, FILE, one_of


class Topic(Enum):
    WORK = auto()  # Steps, in running text.
    BACKGROUND = auto()  # Text whose files are only cited.
    CHANGES = auto()  # A list of files that change.
    FILES = auto()  # A list of files, which change unless it is part of the background.
    LAYOUT = auto()  # A list of files, of which only some may change.


_STEP = one_of("step, task, phase, stage, milestone, chunk, part")
_SOLUTION = one_of("fix, solution, implementation, changes( required)")

# Background: whole titles, and then words that count at the start, at the end or anywhere.
_BACKGROUND = one_of(r"""
    context, background, problem(s), problem statement, motivation, root cause, analysis, findings,
    research, discoveries, surprises, decision log, risk(s), alternative(s), verification, verify,
    future( \w+), follow.up(s), deferred, success/acceptance criteria, acceptance, questions,
    assumptions, prerequisites, rollback, idempotence, tolerances, example(s), usage, pros, cons,
    manual test\w*( steps), validation and acceptance, validation commands, affected specs, reuse,
    (new/modified )capabilities, pattern(s), before, evidence, see also, sources, standards,
    gotcha(s), mirror, validate, mitigation, execution context, debug log( references)
""")
_QUALIFIER = one_of("key, automated, manual, final, technical, repository, code, open")
_SUFFIX = one_of("commands, steps, plan, checklist, assessment, files")
_FIRST_WORDS = one_of("""
    current, related, relationship to, why, what (already )exists, prior art, non.goal(s),
    (code/file/files )reference, (bewusst )nicht
""")
_LAST_WORDS = one_of("references, considered, rejected, used, to review/read/reuse/follow/study")
_ANYWHERE = one_of("""
    this feature, この機能, 本功能, やらない, しない, 参考, 参照, 現状, 现状, 背景, 検証, 验证, 참고
""")

_CHANGE = one_of("new, create, modify, change, update, edit, delete, remove, add, touch(ed)")
_CHANGED = f"(?:{_CHANGE}|{EDITED}|affected)"
_CHANGED_CJK = one_of("変更, 修正, 対象, 新規, 修改, 新增, 涉及, 변경, 수정")
_AUXILIARY = one_of("to, that, will, be, being, likely, expected")
_CHANGES = one_of("""
    affected/impacted/modified/changed code/paths/modules/components/areas, changes by file,
    file(s)(.level|.by.file) change/modification/edits, artifacts/artefacts produced, code changes$
""")
_FILES = one_of("summary/list of files/changes, change(s) summary, impact$, location$, path$")
_FILES_SUFFIX = one_of("summary, list, involved, in scope")
_LAYOUT = one_of(r"""
    key/critical/important/main/relevant/core files, source code\b,
    ソースコード, 源(代)码, 소스 코드,
    (\w+ )file/directory/folder/project/package structure/layout/locations/map/tree/inventory
""")
_CHANGE_COLUMN = one_of("change(s), action(s), modification(s), edit(s)")
_FOLDER_CJK = one_of("プロジェクト, ディレクトリ, ファイル, 项目, 目录, 文件, 專案, 目錄, 檔案")
_STRUCTURE_CJK = one_of("構造, 構成, 结构, 結構")

# The first rule that matches the start of a title gives its topic.
_RULES = {
    Topic.WORK: rule(rf"{_STEP} \w", f"(?:the |proposed )?{_SOLUTION}$"),  # "Step 2", "The fix"
    Topic.BACKGROUND: rule(
        rf"(?:{_QUALIFIER} )?{_BACKGROUND}(?:$| ?[&/(:,]| and | {_SUFFIX}$)",  # "Key risks & costs"
        rf"{_FIRST_WORDS}\b|existing\b(?! file)|depends on",  # "Current state"
        rf".*\b{_LAST_WORDS}\)?$",  # "Options considered"
        rf".*(?:{NOT_CHANGED}|\b{words.EXCLUDED}\b|{_ANYWHERE})",  # "What we're not doing"
    ),
    Topic.CHANGES: rule(
        rf"(?:\S+ ){{0,2}}{FILE}\W+(?:{_AUXILIARY} )*{_CHANGED}\b",  # "Files that will be changed"
        # "Modified source files (3)"
        rf"(?:\S+ ){{0,2}}{_CHANGED}(?: \w+| the following)? {FILE}(?: ?[(/&].*| summary| list)?$",
        rf"(?:{_CHANGED}\W*(?:and |or )?){{1,3}}$",  # "Create or modify"
        rf"{_CHANGED_CJK}.{{0,4}}{FILE}",
        _CHANGES,
    ),
    # "Test files involved", "File(s)"
    Topic.FILES: rule(rf"(?:target |test |primary )?{FILE}(?: ?\(.*| {_FILES_SUFFIX})?$", _FILES),
    Topic.LAYOUT: rule(_LAYOUT, _FOLDER_CJK + _STRUCTURE_CJK),
}

_NUMBERING = rule(r"^\W*(?:[a-z]?\d[\d.]*[a-z]?\W+)?")  # "2.1 ", "A3) "
_STEP_TITLE = rule(
    rf"{_STEP} \w|[a-z]\d+\b",
    rf"[\d. ]*(?:(?:proposed |planned )?changes|implementation|steps|tasks|plan of work|{EDIT})\b",
)
_is_instruction = rule(rf"{EDIT} \w").match
_has_file_column = rule(FILE, r"\bpath\b").search
_has_change_column = rule(
    rf"\b{_CHANGE_COLUMN}\b", "änderung", words.WORK_IN_OTHER_LANGUAGES
).search


@lru_cache(maxsize=4096)  # Plans share the headings of their template.
def topic_of(title: str) -> Topic | None:
    """The topic that a title announces. If there is none, the topic around it goes on."""
    title = _NUMBERING.sub("", title[:120].replace("*", "")).rstrip(" :：]")
    for topic, pattern in _RULES.items():
        if pattern.match(title):
            is_step = topic is Topic.BACKGROUND and _is_instruction(title)  # "Update references"
            return None if is_step else topic
    return None


def is_step_title(title: str) -> bool:
    """Whether a heading is that of a step: "Phase 2", "T3: Tolls", "Implementation"."""
    return bool(_STEP_TITLE.match(title))


def topic_of_table(header: str) -> Topic | None:
    """A table with a column of files and a column of changes lists files, under any heading."""
    if _has_file_column(header) and _has_change_column(header):
        return Topic.FILES
    return None
