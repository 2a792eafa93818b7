"""The names of statistics: their breakdowns, and what a follow-up keeps of the last one."""

import re

from kazoe_query.scripts import HIRAGANA
from kazoe_server.text.names import canonical_place

_BETWEEN_PHRASES = re.compile(f"の(?![{HIRAGANA}])| ")
_BREAKDOWN = re.compile("^[^の ]+(?:別|ごと)の")
_BY_SEX = re.compile("男女|性")
_GROUP = re.compile("[男女][性子]?|若者|高齢者|子ども|大人|[0-9]+代")
_OF_AN_EVENT = re.compile(
    "(?:(?:死亡?|負傷|重[傷症]|感染|患|被[害災]|犠牲|(?:行方)?不明|避難|搬送|参加|[来入]場|利用)者"
    "|けが人|観客)(?:の?人?数)?|(?:被害|負債)総?額|震度|マグニチュード|費用|値段|価格|売り?上げ?高?"
)


def needs_a_subject(name: str) -> bool:
    """True for 死者 and 被害額, which say nothing until it is known of what."""
    return _OF_AN_EVENT.fullmatch(name) is not None


def is_group(name: str) -> bool:
    return _GROUP.fullmatch(name) is not None


def broken_down(name: str, breakdown: str) -> list[str]:
    """国別の人口 for 人口 and 国別. By sex it is two names, since each then finds its own line."""
    name = _BREAKDOWN.sub("", name)
    if _BY_SEX.match(breakdown):
        return [with_subject(name, sex) for sex in ("男性", "女性")]
    return [f"{breakdown}の{name}"]


def with_subject(name: str, subject: str) -> str:
    """ホンダの売上高 for トヨタの売上高 and ホンダ: it takes the place of one of its own kind."""
    *subjects, measure = _BETWEEN_PHRASES.split(name)
    kinds = list(map(_kind, subjects))
    if _kind(subject) in kinds:
        subjects[kinds.index(_kind(subject))] = subject
    else:
        subjects.insert(0, subject)
    return "の".join([*subjects, measure])


def subject_of(name: str) -> str:
    """The トヨタ of トヨタの売上高; empty for a name of one phrase."""
    return "の".join(_BETWEEN_PHRASES.split(name)[:-1])


def _kind(phrase: str) -> str:
    if canonical_place(phrase):
        return "place"
    return "group" if is_group(phrase) else "other"
