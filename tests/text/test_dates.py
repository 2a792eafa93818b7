import random
from datetime import UTC, date, datetime, timedelta, timezone
from email.utils import format_datetime

import pytest

from kazoe_query.time.japan import JST
from kazoe_server.text.dates import (
    AmbiguousDate,
    DateError,
    read_dated,
    read_instant,
    read_period,
    read_time,
)

SPELLINGS = """
2006-01-16 | 2006/1/16 | 2006.01.16 | 20060116 | 2006年1月16日 | 2006年1月16日(月)
2006年 1月16日 月曜日 | ２００６年１月１６日（月） | ２００６／１／１６ | 平成18年1月16日
平18.1.16 | H18.1.16 | h18/01/16 | Ｈ１８．１．１６ | ㍻18年1月16日 | 平成十八年一月十六日
二〇〇六年一月一六日 | 2006(平成18)年1月16日 | 2006/01/16 朝刊 | 2006年1月16日付
2006-01-16T23:59:59 | 2006-01-16 00:00:00.000 | 2006/1/16 9:05 | 2006/1/16 25:30
2006年1月16日(月) 15時30分 | 2006年1月16日15時 | 2006年1月16日 午後3時30分
2006-01-16T00:00+09:00 | 2006-01-15T15:00:00Z | 2006-01-16T14:59:59.999Z
2006-01-16T10:00:00+0900 | 2006-01-15T20:00:00-05 | 2006-01-15 15:00:00 UTC | 20060115T160000Z
20060116T093000+0900 | 20060116093000 | 200601160930 | Mon, 16 Jan 2006 10:00:00 +0900
Sun, 15 Jan 2006 20:00:00 GMT | 15 Jan 2006 10:00 EST | Mon, 16 Jan 06 10:00:00 JST
Sun Jan 15 20:00:00 +0000 2006 | January 16th, 2006 | 16-Jan-06 | Jan. 16, 2006
Jan 15, 2006 3:00 PM UTC | 16/01/2006 | 1/16/2006 | 38733 | 38733.75 | 1137337200 | 1137337200000
2006-01-16T08:00:00+09:00[Asia/Tokyo] | 2006−01−16 | 公開日：2006.01.16 | 日付: 2006/1/16
[2006年1月16日正午] | 2006年1月16日号 | 2006/1/16 東京朝刊 | 2006/01/15 8:00:00 午後 GMT+0
2006-Jan-16 | 2006/1/15 25:30 +0900 | 2006年1月16日3時
"""
VALUES = [20060116, 20060116.0, 38733, date(2006, 1, 16), datetime(2006, 1, 15, 15, tzinfo=UTC)]


def read_day(value, order=None):
    return date.fromisoformat(read_dated(value, order).day)


@pytest.mark.parametrize("value", SPELLINGS.strip().replace("\n", " | ").split(" | ") + VALUES)
def test_spellings_of_one_day(value):
    assert read_day(value) == date(2006, 1, 16)


@pytest.mark.parametrize(
    ("text", "day"),
    [("平成20.4.1", "2008-04-01"), ("令和元年5月1日", "2019-05-01"), ("S64.1.7", "1989-01-07")],
)
def test_eras(text, day):
    assert read_day(text).isoformat() == day


@pytest.mark.parametrize(
    ("text", "start", "end"),
    [
        *[
            (text, "2008-02-01", "2008-02-29")
            for text in (
                "2008-02",
                "2008/2",
                "200802",
                "平成20年2月",
                "Feb-08",
                "2008M02",
                "2/2008",
                "February 2008",
                "2008 Feb",
                "2008年 2月末",
            )
        ],
        ("2008-02-01 10:00", "2008-02-01", "2008-02-01"),
        ("2008年", "2008-01-01", "2008-12-31"),
        ("平成20年度", "2008-04-01", "2009-03-31"),
        ("2008Q4", "2008-10-01", "2008-12-31"),
        ("2008年度第4四半期", "2009-01-01", "2009-03-31"),
        ("2008年7〜9月期", "2008-07-01", "2008-09-30"),
    ],
)
def test_longer_periods(text, start, end):
    assert [day.isoformat() for day in read_period(text)] == [start, end]


@pytest.mark.parametrize("text", ["01/02/2024", "06/01/16", "18.1.16", "1.2.2024 10:00"])
def test_an_ambiguous_date_is_named(text):
    with pytest.raises(AmbiguousDate, match=text):
        read_day(text)


def test_an_order_settles_it():
    assert read_day("01/02/2024", "dmy") == date(2024, 2, 1)
    assert read_day("01/02/2024", "mdy") == date(2024, 1, 2)
    assert read_day("06/01/16", "ymd") == date(2006, 1, 16)


@pytest.mark.parametrize(
    "value",
    [
        *"生誕100年 2006-02-30 2006年 1月16日 きのう 0 1500-01-16 16-Jan 十十月".split(),
        *"206/1/16 1/16/206 16-Foo-06 Foo-06 不明_10:00 20060116.0 H180116 2006/1/169:05".split(),
        *(True, "9" * 5000, 1e300),
    ],
)
def test_what_is_no_day(value):
    with pytest.raises(DateError) as caught:
        read_day(value)
    assert not isinstance(caught.value, AmbiguousDate)
    assert len(str(caught.value)) < 200
    assert ("…" in str(caught.value)) == (len(str(value)) > 40)


def test_a_day_with_the_number_of_its_month_is_not_ambiguous():
    assert read_day("03/03/2024") == date(2024, 3, 3)


def test_a_time_apart_from_its_date():
    assert read_time("午後3時", "2006-01-16") == ("2006-01-16", "15:00")
    assert read_time("20:00 UTC", "2006-01-16") == ("2006-01-17", "05:00")
    assert read_time("25:30", "2006-01-16") is None
    assert read_time("朝刊", "2006-01-16") is None


def test_an_instant_without_a_zone_is_japanese():
    assert read_instant("2006-01-16") == datetime(2006, 1, 15, 15, tzinfo=UTC)
    assert read_instant("2006-01-16T09:00:05") == datetime(2006, 1, 16, 0, 0, 5, tzinfo=UTC)
    assert read_instant("2006-01-16T09:00:05.5Z") == datetime(2006, 1, 16, 9, 0, 5, tzinfo=UTC)


def test_any_zone_gives_the_japanese_day():
    chance = random.Random(7)
    for _ in range(500):
        zone = timezone(timedelta(minutes=30 * chance.randint(-24, 28)))
        moment = datetime.fromtimestamp(chance.randrange(10**8, 2 * 10**9), zone)
        for spelling in (moment.isoformat(), str(moment), format_datetime(moment)):
            assert read_day(spelling) == moment.astimezone(JST).date(), spelling


@pytest.mark.parametrize(
    ("value", "time"),
    [
        ("Sun Jan 15 2006 15:05:00 GMT-0500 (Eastern Standard Time)", "05:05"),
        ("Mon Jan 16 2006 09:00:00 GMT+0900 (日本標準時)", "09:00"),
        ("1/16/2006, 12:30:00\u202fAM", "00:30"),
        ("2006年1月16日 午後3時", "15:00"),
        (38733.75, "18:00"),
        ("2006-01-16T00:00:00+09:00", "00:00"),
        ("2006-01-16 00:00:00", ""),
        ("2006/1/16 9:05", "09:05"),
        ("2006/1/16 25:30", ""),
    ],
)
def test_the_time_of_day(value, time):
    assert read_dated(value) == ("2006-01-16", time)


@pytest.mark.parametrize("value", ["2006年2月", "2006-02", 200602, "平成18年2月", "Feb-06"])
def test_a_month_stands_on_its_first_day(value):
    assert read_dated(value) == ("2006-02-01", "")


def test_six_digits_that_are_a_day():
    with pytest.raises(AmbiguousDate):
        read_dated("160105")
    assert read_dated("200105", "ymd").day == "2020-01-05"


def test_milliseconds_that_begin_like_a_date():
    assert read_dated("2006011612345").day == "2033-07-27"
