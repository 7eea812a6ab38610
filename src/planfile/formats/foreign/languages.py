"""What the words right beside a path say of it, in other languages than English."""

import re
from typing import Literal, cast

Said = Literal["create", "modify", "delete", "like", "not"]

# For each language, patterns for: create; modify; delete; like; not; what may stand in between.
_WORDS = {
    "Chinese": """创建 新建 新增 建立 創建; 修改 更新 编辑 重构 改动 更改 调整 改 动;
        删除 移除 刪除; 参考 参照 参见 详见 类似于? 仿照 按照? 根据;
        不要 不需要? 不得 不用 无需 禁止 请勿 别 不; 文件""",
    "Japanese": """新規作成 作成 新規; 変更 修正 編集 更新 触[らり];
        削除; 参考 参照 のように と同様;
        しない しません せず ない ません 不要 なし 禁止; ファイル [をはも] には?""",
    "Korean": """생성 작성 신규; 수정 변경 편집 업데이트 건드리;
        삭제 제거; 참고 참조 처럼 [와과].같이;
        하?지.[않마말] 금지 없음; 파일 [을를은는]""",
    "Spanish": """crear?; modific(?:a|ar) modifiques? actualizar? editar? cambi(?:a|ar|es) tocar;
        eliminar? borrar?; como igual.que similar.a según ver;
        no sin nunca; el un nuevo archivo se""",
    "Portuguese": """cri(?:a|ar|e); modifique alter(?:a|ar|e) atualiz(?:a|ar|e) edite mexer;
        remover remova exclu(?:a|ir) apagar; conforme igual.ao? veja;
        não sem; o um novo arquivo""",
    "Russian": """созда(?:ть|й|йте); (?:из)?мен(?:ить|и|ите|ять|яй|яйте) обнов(?:ить|и|ите) трогать;
        удал(?:ить|и|ите|ять); как аналогично по.аналогии.с по.образцу см;
        не; файл новый в""",
    "German": """erstellen? anlegen neu; ändern? ändere anpassen bearbeiten aktualisieren anfassen;
        löschen? entfernen?; wie analog.zu siehe;
        nicht; die eine neue datei""",
    "French": """crée[rz]?; modifie[rz]? mettre.à.jour touche[rz];
        supprime[rz]?; comme voir similaire.à;
        pas sans jamais; le un nouveau fichier ne à""",
}
_KINDS = ("create", "modify", "delete", "like", "not", "between")
_ROWS = [dict(zip(_KINDS, row.split(";"), strict=True)) for row in _WORDS.values()]
_LETTER = r"[a-zß-öø-ÿœа-яё]"  # Chinese, Japanese and Korean mark no end of a word.


def _any(*kinds: str) -> str:
    words = {word for row in _ROWS for kind in kinds for word in row[kind].split()}
    longest_first = sorted(sorted(words), key=len, reverse=True)
    return rf"(?<!{_LETTER})(?:{'|'.join(longest_first)})(?!{_LETTER})"


_VERB = _any("create", "modify", "delete")
_GAP = rf"(?:[\s*:：`]|{_any('between')})*+"
_WORD = "|".join(f"(?P<{kind}>{_any(kind)})" for kind in ("create", "modify", "delete", "like"))
_DENIAL = rf"(?P<not>{_any('not')}{_GAP}(?:\w+ )??{_VERB}|{_VERB}{_GAP}{_any('not')})"
_ENDS = r"[\s*]*+(?:$|[.,;()|—–。，；、（）]|する|し|[한합하]|(?:y|e|et|und|и) )"
# These are compiled on first use. That is slow, and an English plan seldom needs them.
_BEFORE = rf"(?i)(?:{_DENIAL}|{_WORD})(?:[\s*:：]|{_any('between')}(?<![をはもに을를은는]))*+$"
_AFTER = (
    rf"(?i)[\s(（—–-]*+{_GAP}(?:(?={_any('not')}{_GAP}{_VERB}{_ENDS}|{_VERB}){_DENIAL}"
    rf"|(?:{_WORD})(?={_ENDS}|[にて]|(?<=[に様럼이])))"
)
_DENIED = rf"(?i)\s*{_any('not')}{_ENDS}"
_has_a_word = re.compile(_any("create", "modify", "delete", "like")).search


def said_of(before: str, after: str) -> Said | None:
    """`before` and `after` are the texts around a path, or around a list of them."""
    if not _has_a_word(f"{before[-40:]}`{after[:40]}".lower()):
        return None
    found = re.search(_BEFORE, before[-40:])
    said = found and found.lastgroup
    if said and said != "like" and re.match(_DENIED, after):
        return "not"
    if said in ("create", "delete") and not re.match(_ENDS, after):
        return "modify" if said == "delete" else None  # "删除 `a.py` 中的函数"
    found = found or re.match(_AFTER, after)
    return cast("Said | None", found and found.lastgroup)
