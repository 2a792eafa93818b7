"""A file of queries as one page, and rows in pandas and in a notebook."""

from pathlib import Path

import lxml.html
import pytest

from kazoe import connect
from kazoe.cli import main
from kazoe.export import export
from kazoe.render.answer import Answer
from kazoe_query.commands import COMMANDS
from kazoe_query.parser import parse
from terminal.browser import CHROMIUM, browser

MORNING = """
# 朝の報告
# 営業部 <b>向け</b>

# 支持率
# 世論調査から。
graph 内閣支持率
＃ 事件
ライブドアの記事は何件？
月別に
# そのほか
brief
search の
articles 存在しない言葉
count の by:day sort:largest
"""


@pytest.fixture(scope="module")
def report(demo_folder, tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    (folder / "morning.kazoe").write_text(MORNING, "utf-8")
    arguments = ["--file", str(folder / "morning.kazoe"), "--out", str(folder / "brief.html")]
    assert main(["query", *arguments]) == 0
    return folder / "brief.html"


def test_comments_are_headings_and_every_query_has_its_section(report):
    page = lxml.html.parse(report).getroot()
    assert page.xpath("//title/text() | //h1/text()") == ["朝の報告"] * 2
    assert page.xpath("//h2/text()") == ["支持率", "事件", "そのほか"]
    assert page.xpath("//nav/a/@href") == [f"#{name}" for name in page.xpath("//h2/@id")]
    assert page.xpath("//body/p/text()") == ["営業部 <b>向け</b>", "世論調査から。"]
    graph, total, months, brief, hits, nothing, ranked = page.xpath("//section")
    assert [len(each.xpath(".//figure")) for each in (graph, months, ranked)] == [1, 1, 0]
    assert "Source: " in graph.text_content() and "not real news" in graph.text_content()
    assert total.text_content().startswith("Found ") and brief.xpath(".//li")
    assert len(hits.xpath(".//mark")) == 50 and "first 50 rows" in hits.text_content()
    assert nothing.text_content().startswith("Nothing was found.")
    assert "A chart has room for 200" in ranked.text_content() and ranked.xpath(".//table")


@pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed")
def test_it_loads_nothing_and_fits_a_phone_and_paper(report, tmp_path):
    shown = "[...document.images].filter(i => i.offsetWidth).map(i => i.parentNode.className)"
    with browser(tmp_path / "profile") as page:
        page.open(report)
        assert page.value(shown) == ["wide"] * 2
        assert page.value("performance.getEntriesByType('resource').length") == 0
        phone = {"width": 360, "height": 700, "deviceScaleFactor": 1, "mobile": True}
        page.call("Emulation.setDeviceMetricsOverride", **phone)
        assert page.value(shown) == ["narrow"] * 2
        assert page.value("document.documentElement.scrollWidth") == 360
        page.call("Emulation.setEmulatedMedia", media="print")
        assert page.value(shown) == ["wide"] * 2


def test_every_commands_example_makes_a_section_and_a_sheet(demo):
    queries = [it.examples[0] for it in COMMANDS.values() if it.examples and not it.writes]
    for name in ("all.html", "all.xlsx"):
        answers = (Answer.of(parse(it), demo.query(it), demo) for it in queries)
        assert export(answers, Path(name)).rows > len(queries)
    assert len(lxml.html.parse("all.html").xpath("//section")) == len(queries)


def test_only_a_web_address_becomes_a_link(make_corpus):
    urls = ['https://news.example/?a="><script>', "javascript:alert(1)"]
    articles = [{"title": "<i>題</i>", "body": "<script>本文", "url": url} for url in urls]
    with connect(make_corpus(articles, only_search=True)) as corpus:
        assert corpus.query("articles 本文").export("a.html") == 2
    page = lxml.html.fromstring(Path("a.html").read_text("utf-8"))
    assert set(page.xpath("//a/@href")) == {urls[0]} and not page.xpath("//script | //i")


def test_a_report_does_not_tell_where_a_series_file_is_kept(survey, tmp_path):
    (folder := tmp_path / "secret plans").mkdir()
    (folder / "price.csv").write_text("date,price\n2019-06-01,5\n2021-06-01,9\n")
    survey.query(f'count 値上げ by:year series:"{folder}/price.csv"').export("a.html")
    page = Path("a.html").read_text("utf-8")
    assert "price.csv" in page and "secret plans" not in page


def test_rows_become_a_flat_typed_frame(survey):
    rows, frame = list(survey.query("articles 値上げ")), survey.query("articles 値上げ").to_pandas()
    assert list(frame["date"].dt.strftime("%Y-%m-%d")) == [row["date"] for row in rows]
    assert list(frame["業種 =1"]) == [row["fields"]["業種 =1"] for row in rows]
    assert "marks" not in frame and frame["hits"].sum() == sum(row["hits"] for row in rows)
    assert "title" in survey.query("search 存在しない").to_pandas()


@pytest.mark.parametrize(("query", "tag"), [("search 円", "mark"), ("count 円 by:day", "img")])
def test_a_notebook_draws_rows_without_using_them_up(demo, query, tag):
    rows = demo.query(query, page=7)
    assert lxml.html.fromstring(rows._repr_html_()).xpath(f"//{tag}")
    assert list(rows) == list(demo.query(query)) and rows._repr_html_() is None
