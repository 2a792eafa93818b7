from datetime import date

import pytest
import xlsxwriter

from kazoe_query.errors import KazoeError
from kazoe_server.readers.series import read_series

DAILY = [(date(2006, 1, 16), date(2006, 1, 16), 1234.5), (date(2006, 2, 1), date(2006, 2, 1), -2.0)]
MONTHLY = [(date(2005, 12, 1), date(2005, 12, 31), 4.4), (date(2006, 1, 1), date(2006, 1, 31), 4.5)]


def values(text, column=None, encoding="utf-8"):
    return read_series("s.csv", text.encode(encoding), column).values


@pytest.mark.parametrize(
    "text",
    [
        "date,close,volume\n2006-01-16,1234.5,7\n2006-02-01,-2,8\n",
        "2006-01-16,1234.5\n2006-02-01,-2\n",
        "株価,2006/3/1,2件\n\n日付,終値\n2006/2/1,▲2円\n2006/1/20,-\n"
        '2006/1/16,"1,234.5円"\n平均,616\n出典: 取引所\n',
        "Datum;Kurs\n16.01.2006;1.234,5\n01.02.2006;-2\n",
        ",コード,名前,日付,終値\n0,6758,甲,20060116,1234.5\n1,6758,甲,20060201,-2\n",
        "年\t月\t日\t値\n2006\t1\t16\t１２３４．５\n\t2\t1\t−2\n",
        "date,close\n,(円)\n2006-01-10,\n2006-01-16,1234.5\n2006-02-01,(2)\n",
        "a,end,start\n1234.5,2006-01-16,2006-01-16\n-2,,2006-02-01\n",
        "close,date\n1234.5,H18.1.16\n-2,H18.2.1\n",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp932"])
def test_daily_figures_however_saved(text, encoding):
    assert values(text, encoding=encoding) == DAILY


@pytest.mark.parametrize(
    "text",
    [
        "month,percent\n2005-12,4.4\n2006-01,4.5\n",
        "年月,率\n平成17年12月,4.4%\n平成18年1月,4.5 p\n",
        "年,月,率\n2005,12,4.4\n2006,1,4.5\n",
        "年,月,率\n平成17年,12月,4.4\n平成18年,1月,4.5\n",
        "month,percent\nDec-05,4.4\nJan-06,4.5\n",
        "month,percent\n200512,4.4\n200601,4.5\n",
        "項目,2005年10月,2005年11月,2005年12月,2006年1月\n率,…,…,4.4,4.5\n",
    ],
)
def test_a_monthly_figure_spans_its_month(text):
    assert values(text) == MONTHLY


def test_fiscal_years_and_polls_of_several_days():
    assert values("年度,額\n2005,1990\n") == [(date(2005, 4, 1), date(2006, 3, 31), 1990)]
    assert values("start,end,by,approve\n2009-01-10,,a,20\n2009-02-06,2009-02-08,b,18\n") == [
        (date(2009, 1, 10), date(2009, 1, 10), 20),
        (date(2009, 2, 6), date(2009, 2, 8), 18),
    ]


def test_years_of_an_era_that_is_written_once():
    text = "年次,人口\n平成30年,1\n令和元年,2\n2,3\n"
    assert [each.start.year for each in values(text)] == [2018, 2019, 2020]


def test_the_quarters_of_the_national_accounts():
    text = "実質,,(10億円)\n,総生産,消費\n1994/ 7- 9.,1,7\n10-12.,2,8\n1995/ 1- 3.,3,9\n"
    series = read_series("s.csv", text.encode())
    assert (series.name, series.values[1]) == ("総生産", (date(1994, 10, 1), date(1994, 12, 31), 2))


def test_a_column_by_name():
    series = read_series("s.csv", b"date,close,Volume\n2006-01-16,1,7\n", "volume")
    assert (series.name, series.values[0].value) == ("Volume", 7)


def test_workbook(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "s.xlsx", {"default_date_format": "yyyy/m/d"}) as book:
        book.add_worksheet().write(0, 0, "説明")
        sheet = book.add_worksheet()
        for number, row in enumerate([("日付", "終値"), *(each[1:] for each in DAILY)], 2):
            sheet.write_row(number, 1, row)
    assert read_series("s.xlsx", (tmp_path / "s.xlsx").read_bytes()) == ("終値", DAILY)


@pytest.mark.parametrize(
    ("text", "column", "message"),
    [
        ("date,a\n2006-01-16,1\n", "b", "no column of numbers named b. It has: a"),
        (
            "date,a\n01/02/2006,1\n02/02/2006,2\n",
            None,
            's.csv:2: the date "01/02/2006" is ambiguous',
        ),
        ("date,a\n2006-01-16,1\n2006-01-17,約2\n2006-01-18,3\n", None, 's.csv:3: "約2" in a'),
        (
            "date,a\n2006-01-16,1\n2006-01-17,2\n2006-01-32,3\n",
            None,
            "s.csv:4: .* not in the calendar",
        ),
        ("date,a\n2006-01-16,1,234\n2006-01-17,1,235\n", None, "s.csv:2: it has more cells"),
        ("年,1月,2月\n2005,1,2\n2006,3,4\n", None, "a column for each month"),
        ("本文\n文章です。\n", None, "no row has both a date and a number"),
        ("", None, "no row has both"),
    ],
)
def test_faults_are_named(text, column, message):
    with pytest.raises(KazoeError, match=message):
        values(text, column)


@pytest.mark.parametrize(
    "text",
    [
        "年月,率\n2005年11月,-\n　　12月,4.4\n2006年1月,4.5\n",
        "年月,率\n2005/ 11,-\n12,4.4\n2006/ 1,4.5\n",
        "年月,,率\n2005年,11月,-\n,12月,4.4\n2006年,1月,4.5\n",
        "年度,月,率\n2005,12月,4.4\n,1月,4.5\n",
        "時点,率\n2005年,9\n2005年度,9\n2005年11月,-\n2005年12月,4.4\n2006年1月,4.5\n",
        "code,time_code,時間軸（月）,value\n1,2005001212,2005年12月,4.4\n1,2006000101,2006年1月,4.5\n",
        "cat_code,time_code,value\n1,2005001212,4.4\n1,2006000101,4.5\n",
        "年月,率\n2005年12月,4.4\n2006年1月,4.5\n1) 速報値,9\n",
    ],
)
def test_months_as_statistics_offices_write_them(text):
    assert values(text) == MONTHLY


@pytest.mark.parametrize(
    "above",
    [
        "品目,総合,食料,a,b\nItem,All,Food,c,d\n符号,0001,0002,3,4\nウエイト,3000000000,900000000,1,2\n",
        "統計表\n2024/1/16\n,物価,物価,物価,物価\n系列名称,総合,食料,a,b\nコード,X,Food,Y,Z\n"
        "収録開始期,1970/01,1971/01,1972/01,1973/01\n",
    ],
)
@pytest.mark.parametrize("column", ["食料", "food"])
def test_columns_go_by_their_names_among_codes_and_weights(above, column):
    text = f"{above}2005/12,1,4.4,1,1\n2006/01,2,4.5,1,1\n"
    assert read_series("s.csv", text.encode(), column) == ("食料", MONTHLY)


def test_rows_for_two_regions_are_asked_about():
    rows = [("2005年12月", 4.4), ("2006年1月", 4.5)]
    text = "時点,area_code,品目,地域,値\n" + "".join(
        f"{month},{code},{item},{area},{value * factor * code}\n"
        for month, value in rows
        for item, factor in (("総合", 1), ("食料", 3))
        for area, code in (("全国", 1), ("東京都", 2))
    )
    with pytest.raises(
        KazoeError, match=r"品目: 総合, 食料; 地域: 全国, 東京都.* column:総合/全国"
    ):
        values(text)
    with pytest.raises(KazoeError, match="column:東京都/総合"):
        values(text, "東京都")
    assert read_series("s.csv", text.encode(), "総合/全国") == ("値/総合/全国", MONTHLY)


def test_polls_that_fall_on_one_day_are_said_to_be_averaged():
    text = b"date,by,rate\n2009-01-10,a,20\n2009-01-10,b,22\n2009-02-06,a,18\n2009-02-08,b,19\n"
    assert read_series("s.csv", text).name == "rate (the mean where rows share a date)"
    assert [each.value for each in read_series("s.csv", text, "b").values] == [22, 19]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("年月,率\n2005年11月,1\n12月,2\n1月,3\n", 's.csv:4: the date "1月"'),
        ("年,月,率\n2005,11,1\n,12,2\n,1,3\n", 's.csv:4: the date "1月"'),
        ("年月,率\n2005年1月,1\n2005年2月,2\n2005年1月,3\n", "s.csv:4: an earlier row"),
    ],
)
def test_a_date_in_doubt_is_asked_about(text, message):
    with pytest.raises(KazoeError, match=message):
        values(text)
