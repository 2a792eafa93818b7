"""Which quantities are levels, and not changes, forecasts, targets, thresholds or incidentals.

Two scorers decide. The first sees characters only, and spares most sentences their analysis. The
second also knows the words of the sentence, and the name and time that the figure would get.
"""

import re

from kazoe_server.figures.document import Document, Figure, Sentence
from kazoe_server.figures.model import band
from kazoe_server.figures.quantities import Quantity, is_dated, significant_digits
from kazoe_server.figures.terms import MEASURES
from kazoe_server.figures.units import unit_kind
from kazoe_server.text.period import Period

_FIGURES = re.compile("[0-9〇一二三四五六七八九十百千][0-9〇一二三四五六七八九十百千万億兆.,・]*")
_ROUGHLY = re.compile("(?:余り|あまり|ほど|程度|前後|近く|近辺|ちょうど|強|弱)?")
_CLOSES = re.compile(
    "で(?:した|、|す|あ)|だった|と(?:、|なり|なっ|推定)|に(?:上っ|上り|達し|及)|を(?:記録|観測)|[。、(]"
)
_CUES = {
    "change": "[増減高安]|上[昇回がげ]|下[落回がげ]|低[下いく]|多[いく]|少な|伸び|値[上下]"
    "|改善|悪化|拡大|縮小|アップ|ダウン|プラス|マイナス|引き[上下]|落ち|上積|円[高安]",
    "bar": "超え|超す|突破|割り込|割れ|割っ|割る|切[っる]|回復|届|迫",
    "future": "見込|見通|予報|予想|予測|予定|目標|目指|計画|想定|方針"
    "|試算|恐れ|おそれ|可能性|だろう|そうだ|みられ|と[み見]て",
    "norm": "目安|基準|上限|平年|枠|見積|必要",
    "record": "最[高多低少安悪大]|記録|更新|達し|上[っりる]|とどま|連続|ぶり",
    "source": "発表|調査|まとめ|統計|集計|によ[るり]|分か[っり]|わか[っり]",
    "compared": "前[年月週日期回]|[去昨]年|先[月週]|比べ|より",
    "offer": "発売|税[込別抜]|搭載|対応|無料|プレゼント|円から|キャンペーン|ください|サイズ",
    "measure": "[率数額量高価格速圧度温者][はがも、]",
}
_CUE = re.compile("|".join(f"(?P<{name}>{pattern})" for name, pattern in _CUES.items()))
_MEASURED = re.compile(r"(?:[率数額量速圧温]|上高|[深高]さ)(?:[はが]、?|:)?\Z")
_ITEM = re.compile(r"(?<![0-9].)(?<=[一-龥ァ-ーa-z」])\(([0-9.]+%)\)")
_FORESEEN = re.compile(_CUES["future"])
_MARGINS = (-1, -0.5, 0, 0.5, 1)


def sentence_cues(text: str, sentence: Sentence) -> list[tuple[int, str]]:
    return [
        (cue.start(), str(cue.lastgroup))
        for cue in _CUE.finditer(text, sentence.start, sentence.end)
    ]


def glance_features(
    text: str, sentence: Sentence, index: int, cues: list[tuple[int, str]]
) -> list[str]:
    quantity = sentence.quantities[index]
    start, end, value, unit, lead = quantity
    kind = unit_kind(unit)
    rough = _ROUGHLY.match(text, end)
    end = rough.end() if rough else end
    left = _FIGURES.sub("0", text[max(lead - 12, sentence.start) : lead])
    right = _FIGURES.sub("0", text[end : min(end + 14, sentence.end)])
    ending = text[max(sentence.end - 5, sentence.start) : sentence.end]
    digits = min(significant_digits(value), 5)
    ahead = [(at - end, cue) for at, cue in cues if at >= end]
    behind = [(lead - at, cue) for at, cue in cues if at < lead]
    neighbours = sentence.quantities[index + 1 : index + 2]
    following = _relation(quantity, neighbours[0]) if neighbours else "none"
    preceding = _relation(quantity, sentence.quantities[index - 1]) if index else "none"
    dated = is_dated(text, quantity)
    is_foreseen = any(cue == "future" for _, cue in ahead)
    opened, closed = (text.rfind(mark, sentence.start, start) for mark in "「」")
    features = [
        "bias",
        f"unit {unit}",
        f"digits {digits} {kind}",
        f"size {band(abs(value), (2, 10, 100, 1000, 10000))} {value.is_integer()} {kind}",
        f"lead {text[lead:start][-2:]}",
        f"rough {rough and rough[0]}",
        f"around {left[-1:]} {right[:1]}",
        f"around {left[-1:]} {right[:2]}",
        f"kind {kind} {right[:1]}",
        f"following {following} {right[:1]}",
        f"preceding {preceding} {left[-1:]}",
        f"dated {dated}",
        f"dated {dated} {ahead[-1][1] if ahead else ''}",
        f"ending {ending[-3:]}",
        f"ending {ending}",
        f"position {min(sentence.index, 3)}",
        f"quoted {opened > closed}",
        f"verdict {ahead[-1][1] if ahead else ''} {digits > 2}",
        f"foreseen {is_foreseen} {dated or bool(_CLOSES.match(right))}",
        *(f"left {left[-size:]}" for size in (1, 2, 3, 4)),
        *(f"right {right[:size]}" for size in (1, 2, 3, 4, 5)),
        *{f"near left {character}" for character in left[-8:]},
        *{f"near right {right[at : at + 2]}" for at in range(1, min(len(right), 9))},
        *{f"ahead {cue}" for _, cue in ahead},
        *{f"behind {cue}" for _, cue in behind},
    ]
    if ahead:
        distance, cue = ahead[0]
        features.append(f"next cue {cue} {band(distance, (1, 2, 4, 10))}")
        features.append(f"next cue {cue} {right[:1]} {digits > 2}")
    if behind:
        features.append(f"last cue {behind[-1][1]} {band(behind[-1][0], (3, 5, 10))}")
    return features


def _relation(quantity: Quantity, other: Quantity) -> str:
    if quantity.unit != other.unit:
        return "other"
    ratio = abs(quantity.value / other.value) if other.value else 1.0
    return f"same {band(ratio, (0.2, 0.6, 1.6, 5))}"


def level_features(document: Document, figure: Figure) -> list[str]:
    sentence, quantity = figure.sentence, figure.quantity
    kind = unit_kind(quantity.unit)
    before = [phrase for phrase in sentence.phrases if phrase.start < quantity.start]
    after = sentence.phrases[len(before) :]
    verbs = [phrase for phrase in after if phrase.kind in ("verb", "action")]
    strongest = max(
        (p.margin for one in document.context(sentence, 1) for p in one.phrases), default=-9
    )
    features = [
        *figure.glance,
        f"headline {figure.is_headline}",
        f"verb {verbs[0].terms[-1:] if verbs else ''}",
        f"last verb {verbs[-1].terms[-1:] if verbs else ''}",
        f"figures {band(len(document.figures) / len(document.sentences), (0.2, 0.5, 1))}",
        f"name around {band(strongest, _MARGINS)}",
        f"name before {band(max((p.margin for p in before), default=-9), _MARGINS)}",
        f"like previous {figure.previous and _relation(quantity, figure.previous.quantity)}",
    ]
    for side, phrase in (("left", before[-1:]), ("right", after[:1])):
        for one in phrase:
            gap = band(max(quantity.lead - one.end, one.start - quantity.end), (1, 2, 4))
            link = one.after if side == "left" else one.before
            features += [
                f"{side} name {band(one.margin, _MARGINS)} {gap}",
                f"{side} phrase {one.kind} {link} {gap}",
                f"{side} word {one.terms[-1]}",
                f"{side} measure {one.terms[-1] in MEASURES} {link} {kind}",
            ]
    closes = _CLOSES.match(document.text, quantity.end) is not None
    subject = next(
        (p for p in reversed(before[-3:]) if p.after[:1] in ("は", "が", "も", "")), None
    )
    if subject and not any(
        subject.end <= one.start < quantity.start for one in sentence.quantities
    ):
        is_name = subject.margin > -0.3 or subject.terms[-1] in MEASURES
        features.append(f"subject {is_name} {closes} {band(quantity.lead - subject.end, (3, 10))}")
    if times := [time for time in sentence.times if time.start < quantity.start]:
        when = times[-1].meaning
        future = isinstance(when, Period) and when.start > document.day
        features.append(f"time {future} {band(quantity.lead - times[-1].end, (2, 4, 10))}")
    return features


def is_plainly_stated(text: str, sentence: Sentence, quantity: Quantity) -> bool:
    """深さは約20kmで: a level by its grammar, whether or not the scorers know the field."""
    is_stated = _MEASURED.search(
        text, max(quantity.lead - 3, sentence.start), quantity.lead
    ) and _CLOSES.match(text, quantity.end)
    return bool(is_stated or _is_listed(text, sentence, quantity)) and not _FORESEEN.search(
        text, sentence.start, sentence.end
    )


def _is_listed(text: str, sentence: Sentence, quantity: Quantity) -> bool:
    """甲党(35%)、乙党(20%)."""
    if text[quantity.start - 1] != "(":
        return False
    starts = [item.start(1) for item in _ITEM.finditer(text, sentence.start, sentence.end)]
    return len(starts) > 1 and quantity.start in starts
