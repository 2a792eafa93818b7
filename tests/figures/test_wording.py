"""The phrases that are made of the terms that the network pointed at."""

import numpy as np
import pytest

from figures.passages import terms_of, tokens_of
from kazoe_server.figures.reading.wording import part_spans


def phrases(text, firm, likely="", faint="", title=""):
    """The three name terms, between spaces, by how probably they are of the part."""
    body = f"{text}は100人。"
    tokens = tokens_of(body, title=title)
    shares = {
        term: share
        for terms, share in ((firm, 0.9), (likely, 0.4), (faint, 0.1))
        for term in terms.split()
    }
    probabilities = {at: shares[term] for at, term in enumerate(terms_of(tokens)) if term in shares}
    spans = part_spans(tokens, probabilities, np.zeros(len(tokens.words)))
    return [f"{title}\n{body}"[start:end] for start, end in spans]


def test_a_phrase_grows_from_a_firm_term_over_likely_ones():
    assert phrases("全国平均価格", "価格", likely="平均", faint="全国") == ["平均価格"]
    assert phrases("全国の価格", "価格", likely="全国") == ["価格"]


def test_a_part_has_at_most_five_phrases():
    towns = "青森 秋田 山形 福島 新潟 富山".split()
    assert len(phrases("と".join(towns), " ".join(towns))) == 5


@pytest.mark.parametrize(
    ("text", "firm", "phrase"),
    [
        ("ジョン・スミス", "ジョン スミス", "ジョン・スミス"),
        ("支持しない人", "不支持", "支持しない"),
        ("支持できない", "支持 ない", "支持できない"),
        ("御嶽山", "御岳", "御嶽山"),
        ("御嶽山", "山", "御嶽山"),
        ("インターネットバンキング", "バンキング", "インターネットバンキング"),
        ("全国平均", "平均", "平均"),
        ("衆議院総選挙", "衆議 院", "衆議院総選挙"),
        ("総人口", "総 人口", "総人口"),
        ("国内総。", "国内", "国内総"),
        ("御嶽山頂", "御岳", "御嶽"),
        ("長野県軽井沢", "軽井沢", "軽井沢"),
        ("世界総人口", "人口", "総人口"),
        ("今の熱感染", "感染", "熱感染"),
        ("長野県産", "産", "県産"),
        ("昔の富士山", "山", "富士山"),
        ("静岡富士山", "山", "富士山"),
        ("3%増売上", "売上", "売上"),
        ("米先月", "米", "米"),
        ("富士山噴火", "富士", "富士山"),
        ("国内インターネットバンキング", "バンキング", "インターネットバンキング"),
        ("米伸びる", "伸びる", "伸びる"),
    ],
)
def test_a_phrase_is_of_whole_words(text, firm, phrase):
    assert phrases(text, firm) == [phrase]


@pytest.mark.parametrize(("text", "firm"), [("その高さ", "さ"), ("雨はない", "ない")])
def test_a_lone_affix_is_no_phrase(text, firm):
    assert phrases(text, firm) == []


@pytest.mark.parametrize(
    ("title", "text", "firm", "found"),
    [
        ("価格", "平均", "価格 平均", ["価格", "平均"]),
        ("価格・", "平均", "価格 平均", ["価格", "平均"]),
        ("新米と米", "価格", "価格", ["価格"]),
        ("ジカ", "熱感染", "感染", ["熱感染"]),
    ],
)
def test_a_phrase_stays_in_its_sentence(title, text, firm, found):
    assert phrases(text, firm, title=title) == found
