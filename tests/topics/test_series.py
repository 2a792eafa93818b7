import random
from itertools import accumulate

import numpy as np
import pytest

from kazoe_query.errors import QueryError
from kazoe_server.topics.series import themes
from topics.wire import ask, coin, day, revise, story, wire

DAYS = 900


@pytest.fixture(scope="module")
def news(tmp_path_factory):
    """A corpus in which short stories on one theme recur, and the days on which they run."""
    dice = random.Random(1)
    articles, days = wire(DAYS, stories=60, alone=1500), []
    for first in [*sorted(dice.sample(range(0, DAYS - 3, 3), 70)), DAYS - 2]:
        days += [first, first + 1]
        theme = ["燃料", "原油", "灯油", coin(dice), coin(dice), coin(dice)]
        articles += story(f"{coin(dice)}と燃料", days[-2:], words=theme)
    folder = tmp_path_factory.mktemp("news")
    revise(folder, articles)
    return folder, set(days)


def table(values, column="close"):
    return f"date,{column}\n" + "".join(f"{day(at)},{x:.3f}\n" for at, x in enumerate(values))


def walk(seed, pushed=(), lag=1):
    """A drifting random walk that jumps `lag` days after each of the `pushed` days."""
    dice = random.Random(seed)
    steps = (dice.gauss(-0.2, 1) + 2.5 * (at - lag in pushed) for at in range(DAYS))
    return list(accumulate(steps, initial=1000))[1:]


def test_relate_finds_a_planted_theme_and_its_lag(news):
    folder, days = news
    result = ask(folder, "topic relate s.csv", s=table(walk(0, days, lag=2)))
    best = result.rows[0]
    assert {"燃料", "原油", "灯油"} == set(best["labels"][:3])
    assert not any(label.isascii() for label in best["labels"])  # the words of single stories
    assert (best["lag"], result.meta["lag_unit"]) == (2, "day")
    assert best["correlation"] > 0.3
    assert best["p"] < 0.01
    assert ask(folder, f"topic show {best['topic']}").rows
    assert [note[:16] for note in result.notes[1:]] == ["A row is a theme"]
    assert best["size"] > 100


def test_themes_do_not_depend_on_how_many_topics_are_read_at_once(news, monkeypatch):
    folder, days = news
    series = table(walk(0, days))
    at_once = ask(folder, "topic relate s.csv", s=series).rows
    monkeypatch.setattr(themes, "_TOPICS_AT_ONCE", 97)
    assert ask(folder, "topic relate s.csv", s=series).rows == at_once


def test_relate_takes_topics_over_a_short_span(tmp_path, monkeypatch):
    dice = random.Random(0)
    days = set(dice.sample(range(120), 40))
    revise(tmp_path, [*wire(120, stories=30, alone=300), *story("affair", sorted(days))])
    monkeypatch.setattr(themes, "MOST_THEMES", 1)
    result = ask(tmp_path, "topic relate s.csv", s=table(walk(0, days)))
    best = result.rows[0]
    assert len(result.notes) == 1
    assert len(result.rows) == sum(row["size"] > 2 for row in ask(tmp_path, "topic list").rows)
    assert (best["labels"][0], best["size"], best["lag"]) == ("affair", 40, 1)
    assert best["p"] < 0.01


def test_trends_and_shuffles_are_rarely_significant(news):
    folder, days = news
    series = [walk(seed) for seed in range(10)]
    series += [random.Random(seed).sample(walk(0, days), DAYS) for seed in range(10)]
    least = [ask(folder, "topic relate s.csv", s=table(each)).rows[0]["p"] for each in series]
    assert sum(p < 0.05 for p in least) <= 2


def test_predict_finds_a_planted_signal(news):
    folder, days = news
    result = ask(folder, "topic predict s.csv", s=table(walk(0, days)))
    test = result.meta["backtest"]
    assert test["precision"] > 0.8 > 0.6 > test["base_rate"]
    assert test["p"] < 0.01
    assert "That is better than chance" in result.notes[0]
    assert "燃料" in result.meta["themes"][0]["labels"]
    assert result.meta["polarity"]["燃料"] > 0.2
    assert "燃料" in result.rows[0]["title"]
    assert result.rows[0]["probability"] > result.rows[-1]["probability"] + 0.2


def test_predict_claims_nothing_on_noise(news):
    results = [ask(news[0], "topic predict s.csv", s=table(walk(seed))) for seed in range(12)]
    tests = [result.meta["backtest"] for result in results]
    assert abs(np.mean([test["precision"] - test["base_rate"] for test in tests])) < 0.06
    assert sum("no better than chance" in result.notes[0] for result in results) >= 10


def test_predict_never_sees_what_follows_the_articles_it_scores(news):
    folder, days = news
    values = walk(0, days)
    result = ask(folder, "topic predict s.csv limit:all", s=table(values))
    cut = next(at for at in range(DAYS) if day(at) == min(row["date"] for row in result.rows))
    altered = table(values[:cut] + walk(1)[cut:])
    assert ask(folder, "topic predict s.csv limit:all", s=altered) == result


def test_days_without_trading_are_no_falls_in_volume(news):
    volumes = table([0 if at % 7 == 0 else 100 + at for at in range(DAYS)], "volume")
    meta = ask(news[0], "topic predict s.csv column:volume", s=volumes).meta
    assert meta["backtest"]["base_rate"] == 1
    assert "polarity" not in meta


@pytest.mark.parametrize("verb", ["relate", "predict"])
def test_a_series_that_cannot_be_used_is_explained(news, verb):
    for text in (table([1]), table([1, 2, 3]), table(walk(0)).replace("\n20", "\n19")):
        result = ask(news[0], f"topic {verb} s.csv", s=text.replace("1920-02-29", "1920-02-28"))
        assert result.rows == []
        assert "at least" in result.notes[0]
        assert "The articles run from" in result.notes[0]
    no_articles = ask(news[0], f"topic {verb} s.csv since:2030", s=table(walk(0)))
    assert no_articles.notes[-1].endswith(f"It runs from {day(0)} to {day(DAYS - 1)}.")
    with pytest.raises(QueryError, match=r"no file missing\.csv"):
        ask(news[0], f"topic {verb} missing.csv")


def test_a_constant_series_relates_to_nothing(news):
    result = ask(news[0], "topic relate s.csv", s=table([5] * DAYS))
    assert {row["p"] for row in result.rows} == {1}
    assert result.notes[-1].startswith("Nothing moves")


def test_predict_counts_only_the_outcomes_that_were_known_in_time(tmp_path):
    revise(tmp_path, story("affair", range(-5, 25)))
    # The latest fifth of the articles begins on day 18, and the first five precede the series.
    for figures, known in ((25, 17), (10, 9)):
        result = ask(tmp_path, "topic predict s.csv", s=table(range(figures)))
        assert f"has {known}." in result.notes[0]


def test_no_theme_or_word_is_said_to_raise_a_series_that_never_rises(news):
    meta = ask(news[0], "topic predict s.csv", s=table([5] * DAYS)).meta
    assert meta["themes"] == []


def test_relate_takes_a_statistic_of_the_corpus(demo):
    rows = demo.query("topic relate 内閣支持率")
    assert {"topic", "labels", "lag", "correlation", "p"} <= next(iter(rows)).keys()
    with pytest.raises(Exception, match="neither a file nor a statistic"):
        demo.query("topic relate 火星の人口")
