import random
from datetime import date, timedelta

import pytest

from kazoe_query.time.period import Period, Shift, days, months
from kazoe_server.text.periods import find_periods


def meanings(text, today):
    found = find_periods(text, date.fromisoformat(today))
    return [
        f"{one.meaning.start} {one.meaning.end}" if isinstance(one.meaning, Period) else one.meaning
        for one in found
    ]


@pytest.mark.parametrize(
    ("text", "today", "period"),
    [
        ("先月", "2020-01-15", "2019-12-01 2019-12-31"),
        ("昨年度", "2020-01-15", "2018-04-01 2019-03-31"),
        ("昨年度", "2020-04-15", "2019-04-01 2020-03-31"),
        ("12月の", "2020-01-15", "2019-12-01 2019-12-31"),
        ("28日の", "2020-01-05", "2019-12-28 2019-12-28"),
        ("平成二十年四月一日", "2010-01-01", "2008-04-01 2008-04-01"),
        ("令和元年度", "2021-01-01", "2019-04-01 2020-03-31"),
        ("98年", "1999-02-01", "1998-01-01 1998-12-31"),
        ("17年度", "2006-05-01", "2005-04-01 2006-03-31"),
        ("去年の年末", "2020-03-01", "2019-12-31 2019-12-31"),
        ("10~12月期", "2020-02-17", "2019-10-01 2019-12-31"),
        ("2019年3月期の決算", "2019-05-10", "2018-04-01 2019-03-31"),
        ("9月中間決算", "2019-11-10", "2019-04-01 2019-09-30"),
        ("今年度の第1四半期", "2019-08-10", "2019-04-01 2019-06-30"),
        ("ことし上半期", "2019-08-10", "2019-01-01 2019-06-30"),
        ("16、17の両日", "2011-04-18", "2011-04-16 2011-04-17"),
        ("7月31日と8月1日", "2011-08-02", "2011-07-31 2011-08-01"),
        ("今月8日から3日間", "2019-03-11", "2019-03-08 2019-03-10"),
        ("先月28日までの1週間", "2018-02-02", "2018-01-22 2018-01-28"),
        ("3月までの1年間", "2019-05-08", "2018-04-01 2019-03-31"),
        ("先週末", "2019-03-11", "2019-03-08 2019-03-08"),
        ("先週の日曜日", "2022-01-12", "2022-01-09 2022-01-09"),
        ("大みそか", "2020-01-02", "2019-12-31 2019-12-31"),
    ],
)
def test_expression(text, today, period):
    assert meanings(text, today) == [period]


@pytest.mark.parametrize(
    "text", ["生誕100年", "3年ぶり", "10年物", "2月30日", "13月", "1日の出来高"]
)
def test_no_date(text):
    assert meanings(text, "2020-03-20") == [None]


def test_comparisons_count_from_another_period():
    [shift] = meanings("去年の同じ月", "2020-03-20")
    assert shift.apply(months(2020, 2)) == months(2019, 2)
    [shift] = meanings("前の期", "2020-03-20")
    assert shift.apply(months(2020, 1, 3)) == months(2019, 10, 3)


def test_whole_months_stay_whole():
    rng = random.Random(1)
    for _ in range(500):
        year, month, count, step = (
            2000,
            rng.randint(-30, 30),
            rng.randint(1, 12),
            rng.randint(-25, 25),
        )
        assert Shift(months=step).apply(months(year, month, count)) == months(
            year, month + step, count
        )


def test_overlap_against_sets_of_days():
    rng = random.Random(2)
    for _ in range(500):
        one, other = (days(date(2020, 1, rng.randint(1, 20)), rng.randint(1, 15)) for _ in "ab")
        a, b = ({p.start + timedelta(n) for n in range(p.length)} for p in (one, other))
        assert one.overlap(other) == pytest.approx(len(a & b) / len(a | b))


def test_any_jumble_gives_ordered_periods():
    rng = random.Random(3)
    pieces = "9999年 0月 12月 31日 0日 から までの 1週間 9999日間 "
    pieces += "~ 、 末 前年 昨年度 上期 先週の 月曜 初め 期"
    for _ in range(3000):
        text = "".join(rng.choices(pieces.split(), k=5))
        today = rng.choice([date.min, date(2020, 2, 29), date.max])
        for mention in find_periods(text, today):
            assert mention.start < mention.end
            if isinstance(mention.meaning, Period):
                assert mention.meaning.start <= mention.meaning.end, text
