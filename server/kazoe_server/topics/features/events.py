"""Words that name something that happens, as against who or what it happens to.

Two reports that share 熊本地震 or 代表選 are likely one story. Two that share トランプ or ドローン,
which are as rare, are often not. A Japanese compound's last word says what it is.
"""

_ENDINGS = (
    # Disasters and epidemics
    "地震 震災 余震 津波 噴火 豪雨 大雨 大雪 豪雪 台風 ハリケーン 水害 洪水 災害 被災 被災地",
    "被災者 避難所 復興 猛暑 暖冬 寒波 感染 感染症 インフルエンザ ウイルス 流行",
    # Incidents and conflicts
    "事件 事故 テロ 襲撃 銃撃 殺害 殺傷 爆発 火災 墜落 沈没 脱線 遭難 誘拐 人質 流出 混入",
    "戦争 紛争 内戦 停戦 デモ クーデター 危機",
    # Affairs
    "問題 疑惑 不正 偽装 改ざん 汚職 騒動 訴訟 裁判 買収 統合 破綻 離脱 移設 再稼働 民営化 介入",
    # Contests
    "選 選挙 投票 五輪 オリンピック パラリンピック 大会 杯 カップ 選手権 場所 リーグ 甲子園",
    "賞 万博 駅伝 春闘",
    # Politics
    "法案 予算案 改正案 条約 協定 交渉 協議 会談 会議 サミット 談話 制度 構想 増税 減税",
    # Routine series
    "市場 相場",
)
_ALL_ENDINGS = tuple(" ".join(_ENDINGS).split())
_LAST_CHARACTERS = frozenset(ending[-1] for ending in _ALL_ENDINGS)


def names_an_event(word: str) -> bool:
    return word[-1] in _LAST_CHARACTERS and word.endswith(_ALL_ENDINGS)
