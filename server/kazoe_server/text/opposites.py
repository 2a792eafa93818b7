"""Words of opposite meaning, which stand in the same contexts as synonyms do."""

from kazoe_server.text.directions import direction_of

# Words that differ only by one of these pairs are opposites: 輸入 and 輸出, 男性 and 女性.
_KANJI_PAIRS = (
    "上下 増減 高低 高安 大小 多少 長短 強弱 内外 出入 前後 男女 父母 兄弟 姉妹 左右 東西 南北 "
    "開閉 始終 売買 勝敗 勝負 賛否 可否 有無 善悪 良悪 好悪 好不 黒赤 益損 進退 発着 送受 攻守 "
    "昇降 騰落 当落 乗降 与野 公私 官民 明暗 寒暖 冷暖 軽重 早遅 遠近 表裏 朝夕 昼夜 縦横 生死 "
    "貸借 新旧"
).split()
_WORD_PAIRS = (
    "成功/失敗 賛成/反対 勝利/敗北 開始/終了 開始/停止 需要/供給 収入/支出 利益/損失 好調/不振 "
    "好調/低調 好調/低迷 好況/不況 安全/危険 安心/不安 戦争/平和 積極/消極 楽観/悲観 肯定/否定 "
    "緩和/強化 緩和/引き締め 就任/辞任 就任/退任 結婚/離婚 出発/到着 購入/売却 生産/消費 原因/結果 "
    "過去/未来 都市/地方 大人/子供 大人/子ども 国内/海外 不足/過剰 延長/短縮 加害/被害 原告/被告 "
    "許可/禁止 簡単/複雑 質問/回答 権利/義務 理想/現実 インフレ/デフレ メリット/デメリット "
    "ポジティブ/ネガティブ アナログ/デジタル"
).split()
_NEGATIONS = ("不", "非", "未", "無", "反")

_PAIRS = {frozenset(pair) for pair in _KANJI_PAIRS} | {
    frozenset(pair.split("/")) for pair in _WORD_PAIRS
}


def are_opposites(one: str, other: str) -> bool:
    """Of folded words. It knows common pairs only, so False does not mean that they are alike."""
    if direction_of(one) * direction_of(other) < 0 or frozenset((one, other)) in _PAIRS:
        return True
    if len(one) != len(other):
        short, long = sorted((one, other), key=len)
        return len(short) > 1 and long.startswith(_NEGATIONS) and long[1:] == short
    differences = {frozenset(pair) for pair in zip(one, other, strict=True) if pair[0] != pair[1]}
    return bool(differences) and differences <= _PAIRS
