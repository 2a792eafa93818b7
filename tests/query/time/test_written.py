import random
from datetime import date, timedelta

import pytest

from kazoe_query.errors import QueryError
from kazoe_query.parser import parse
from kazoe_query.rewriting import spell_period
from kazoe_query.time.written import period_at, period_within, read_period

TODAY = date(2006, 2, 15)  # a Wednesday

ABSOLUTE = {
    "2006 2006年 平成18年 平成十八年 h18 平18 二〇〇六年 二千六年": "2006-01-01 2006-12-31",
    "2006-01 2006/1 2006年1月 2006年1 2006m01 平成18年の1月 2006ー01": "2006-01-01 2006-01-31",
    "2006-01-16 20060116 2006年1月16日 2006年1月16 2006・1・16 h18.1.16": "2006-01-16 2006-01-16",
    "2019年度 fy2019 令和元年度 r1年度": "2019-04-01 2020-03-31",
    "2019年度2月 2020年2月分": "2020-02-01 2020-02-29",
    "2019-q2 2019q2 2019年第2四半期 2019年度第一四半期 2019年4~6月期": "2019-04-01 2019-06-30",
    "2019年11-1月": "2019-11-01 2020-01-31",
    "2005年上半期 2005年前半": "2005-01-01 2005-06-30",
    "2005年度下期": "2005-10-01 2006-03-31",
    "2005年末 2005年の暮れ": "2005-12-01 2005-12-31",
    "2005年冬": "2005-12-01 2006-02-28",
    "2008年2月下旬": "2008-02-21 2008-02-29",
    "1990年代 1990s": "1990-01-01 1999-12-31",
}
RELATIVE = {
    "今日 きょう today": "2006-02-15 2006-02-15",
    "昨日 yesterday 1日前 2月14日 今月14日": "2006-02-14 2006-02-14",
    "先週 last-week 1週間前": "2006-02-06 2006-02-12",
    "先週末": "2006-02-11 2006-02-12",
    "先週の金曜日": "2006-02-10 2006-02-10",
    "先月 1月 今年1月 last-month ひと月前 january": "2006-01-01 2006-01-31",
    "先々月 12月 去年の12月 2か月前 昨年末": "2005-12-01 2005-12-31",
    "去年 昨年 05年 last-year 1年前": "2005-01-01 2005-12-31",
    "今年度": "2005-04-01 2006-03-31",
    "昨年度": "2004-04-01 2005-03-31",
    "昨夏 この夏 去年の夏": "2005-06-01 2005-08-31",
    "7d 1w 過去7日 直近1週間 ここ一週間": "2006-02-09 2006-02-15",
    "30d 過去30日間": "2006-01-17 2006-02-15",
    "this-month": "2006-02-01 2006-02-28",
    "98年": "1998-01-01 1998-12-31",
    "6m 過去半年 この6ヶ月": "2005-08-16 2006-02-15",
}


def cases(table):
    return [(text, days) for texts, days in table.items() for text in texts.split()]


def spelled(period):
    return " ".join(map(str, period))


@pytest.mark.parametrize(("text", "days"), cases(ABSOLUTE))
def test_a_period_that_needs_no_today(text, days):
    assert spelled(read_period(text)) == days


@pytest.mark.parametrize(("text", "days"), cases(RELATIVE))
def test_a_period_that_counts_from_today(text, days):
    assert spelled(read_period(text, TODAY)) == days
    assert read_period(text) is None


@pytest.mark.parametrize("text", ["10年", "14日以内", "200", "2006年の国債", "17年度", "先"])
def test_what_is_no_period(text):
    assert read_period(text, TODAY) is None


@pytest.mark.parametrize(
    "text", ["2006-13", "2006-02-29", "平成0年", "0d", "9999y", "0000", "13月", "十十月"]
)
def test_what_is_not_in_the_calendar(text):
    with pytest.raises(ValueError):
        read_period(text, TODAY)


def test_the_end_of_a_range_takes_its_year_from_the_start():
    november = read_period("2005年11月")
    assert spelled(period_within("2月", 0, november).period) == "2006-02-01 2006-02-28"
    assert spelled(period_within("20日", 0, november).period) == "2005-11-20 2005-11-20"


def test_options_count_from_their_today_wherever_it_stands():
    options = parse("search a since:先月 until:昨日 today:2006-02-15", date(2020, 1, 1)).options
    assert (options.since, options.until) == ("2006-01-01", "2006-02-14")
    options = parse("search a since:14d until:7d", TODAY).options
    assert (options.since, options.until) == ("2006-02-02", "2006-02-08")
    with pytest.raises(QueryError, match="backwards"):
        parse("search a since:2007..2006")


def test_a_spelled_period_reads_back():
    rng = random.Random(0)
    for _ in range(500):
        first = date(rng.randrange(1990, 2030), rng.choice([1, 1, 2, 12]), rng.choice([1, 1, 9]))
        last = date(first.year + 1, rng.choice([1, 1, 3]), rng.choice([1, 1, 20])) - timedelta(1)
        options = parse(f"search a {spell_period((first, last))}").options
        assert (options.since, options.until) == (str(first), str(last))


@pytest.mark.parametrize(
    ("text", "days"),
    [
        ("16 jan 2004", "2004-01-16 2004-01-16"),
        ("january 2004", "2004-01-01 2004-01-31"),
        ("past week", "2006-02-09 2006-02-15"),
    ],
)
def test_english_of_several_words(text, days):
    assert spelled(read_period(text, TODAY)) == days


def test_last_summer_is_of_last_year_even_in_autumn():
    assert spelled(read_period("昨夏", date(2006, 10, 1))) == "2005-06-01 2005-08-31"


@pytest.mark.parametrize(
    "text",
    [
        *"|200601165 |二〇〇六人 |二千人 |平成185 |mayor |last-weekend |90年代 |7days".split(),
        *"2006年1月|5人 2006年1月|初めて 2006年|初めて 2006年|春闘 2006|-123 平成18|.123".split(),
        *("3月|前", "|past weekend", "2006年|4~6月15日"),
    ],
)
def test_a_period_ends_at_the_bar(text):
    written = period_at(text.replace("|", ""), 0, TODAY)
    assert (written.end if written else 0) == text.index("|")


@pytest.mark.parametrize(
    ("first", "last", "options"),
    [
        (date(2005, 1, 1), date(2006, 12, 31), "since:2005 until:2006"),
        (date(2005, 1, 1), None, "since:2005"),
        (None, date(2006, 12, 31), "until:2006"),
        (date(2005, 4, 1), date(2006, 12, 31), "since:2005-04 until:2006-12"),
    ],
)
def test_a_period_is_spelled_as_briefly_as_both_ends_allow(first, last, options):
    assert spell_period((first, last)) == options
