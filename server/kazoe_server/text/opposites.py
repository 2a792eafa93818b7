"""Words of opposite meaning, which stand in the same contexts as synonyms do."""

from kazoe_server.text.directions import direction_of

# Words that differ only by one of these pairs are opposites: 輸入 and 輸出, 男性 and 女性.
_KANJI_PAIRS = (
    "上下 増減 高低 高安 大小 多少 長短 強弱 内外 出入 前後 男女 父母 兄弟 姉妹 左右 東西 南北 "
    "開閉 始終 売買 勝敗 勝負 賛否 可否 有無 善悪 良悪 好悪 好不 黒赤 益損 進退 発着 送受 攻守 "
    "昇降 騰落 当落 乗降 与野 公私 官民 明暗 寒暖 冷暖 軽重 早遅 遠近 表裏 朝夕 昼夜 縦横 生死 "
    "貸借 新旧"
).split()
_WORD_PAIRS = """
    成功/失敗 賛成/反対 勝利/敗北 開始/終了 開始/停止 需要/供給 収入/支出 利益/損失
    好調/不振 好調/低調 好調/低迷 好況/不況 安全/危険 安心/不安 戦争/平和 積極/消極
    楽観/悲観 肯定/否定 緩和/強化 緩和/引き締め 就任/辞任 就任/退任 結婚/離婚
    出発/到着 購入/売却 生産/消費 原因/結果 過去/未来 都市/地方 大人/子供 大人/子ども
    国内/海外 不足/過剰 延長/短縮 加害/被害 原告/被告 許可/禁止 簡単/複雑 質問/回答
    権利/義務 理想/現実 インフレ/デフレ メリット/デメリット ポジティブ/ネガティブ
    アナログ/デジタル 好調/不調 不況/好景気 拡大/縮小 促進/抑制 上司/部下 先輩/後輩
    最初/最後 開幕/閉幕 開店/廃業 就職/退職 採用/解雇 入学/卒業 攻撃/防御 敵/味方
    長所/短所 利点/欠点 得意/苦手 上手/下手 希望/絶望 期待/失望 幸福/不幸 成長/衰退
    発展/衰退 建設/破壊 集中/分散 統合/分割 全体/部分 具体/抽象 主観/客観 絶対/相対
    直接/間接 自然/人工 自動/手動 一般/特殊 原則/例外 単純/複雑 容易/困難 緊張/緩和
    延期/前倒し 追加/削除 加入/脱退 出席/欠席 可決/否決 合法/違法 資産/負債 債権/債務
    貯蓄/消費 節約/浪費 富裕/貧困 都会/田舎 中央/地方 若者/高齢者 新人/ベテラン 夫/妻
    息子/娘 少年/少女 天国/地獄 天使/悪魔 喜劇/悲劇 本音/建前 本物/偽物 真実/虚偽
    点灯/消灯 離陸/着陸 得点/失点 賞賛/非難 称賛/批判 反発/反落 プロ/アマチュア
    ハード/ソフト ホーム/アウェー オン/オフ スタート/ゴール メジャー/マイナー
    アップロード/ダウンロード
""".split()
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
