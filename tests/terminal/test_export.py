"""Files, read back as their users' programs read them."""

import csv
import json
import zipfile
from datetime import date
from itertools import combinations
from pathlib import Path
from xml.etree import ElementTree

import pytest
from matplotlib import font_manager
from matplotlib.figure import Figure
from matplotlib.image import imread
from matplotlib.text import Text
from python_calamine import CalamineWorkbook

from kazoe import KazoeError, connect
from kazoe.export import FORMATS, export, workbook
from kazoe.export.charts import draw, fonts
from kazoe.export.charts.fonts import drawing_style
from kazoe.render.answer import Answer
from kazoe.render.text import ACTING
from kazoe_query.parser import parse
from terminal.browser import CHROMIUM, browser

CHARTS = [
    "graph 内閣支持率, ガソリン価格",
    "count ライブドア by:week",
    "count 円 by:source",
    "numbers [..]歳の",
    "topic track ライブドア",
    "count 上昇, 下落 by:quarter series:ガソリン価格",
    "count 円 by:year,source",
    "keywords ライブドア",
    "related ライブドア",
]


def exported(corpus, query, name):
    export([Answer.of(parse(query), corpus.query(query), corpus)], Path(name))
    return Path(name)


def test_csv_opens_in_excel_and_holds_no_formula(unruly):
    path = exported(unruly, "search 目印", "hits.CSV")
    assert path.read_bytes().startswith(b"\xef\xbb\xbfarticle,date,")
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    cells = [cell for row in rows for cell in row.values()]
    assert len(rows) == 5 and "'=SUM(A1)目印" in cells
    assert not [cell for cell in cells if cell.lstrip().startswith(tuple("=+-@"))]
    assert set(ACTING.findall("".join(cells))) <= set("\r\n")


def test_a_negative_number_stays_a_number_in_csv():
    export([Answer(parse("status"), "x", [{"a": -3, "b": [-1.5], "c": ["x", "y"]}])], Path("a.csv"))
    assert Path("a.csv").read_bytes().endswith(b"\r\n-3,-1.5,x; y\r\n")


def test_xlsx_has_text_numbers_and_dates(unruly):
    path = exported(unruly, "search 目印 OR 世論", "hits.xlsx")
    header, *rows = (
        CalamineWorkbook.from_path(path).get_sheet_by_index(0, load_merged_cells=False).to_python()
    )
    columns = dict(zip(header, zip(*rows, strict=True), strict=True))
    assert {"=SUM(A1)目印", "<r>目印</r>"} < set(columns["title"])
    assert (columns["article"][0], columns["date"][0]) == ("0012", date(2006, 3, 12))
    assert columns["offset"][0] == 0
    assert b"<f>" not in zipfile.ZipFile(path).read("xl/worksheets/sheet1.xml")


def sheet_rows(path, index=0):
    header, *rows = (
        CalamineWorkbook.from_path(path)
        .get_sheet_by_index(index, load_merged_cells=False)
        .to_python()
    )
    return [dict(zip(header, row, strict=True)) for row in rows]


@pytest.mark.parametrize(
    "query", ["graph 内閣支持率", "topic track ライブドア", "search 円", "brief"]
)
def test_workbook_rows_are_flat_and_cited(demo, query):
    rows = sheet_rows(exported(demo, query, "a.xlsx"))
    assert rows and not [
        it for row in rows for it in row.values() if str(it).startswith(("{", "[{"))
    ]
    for row in rows:
        (article,) = demo.query(f"show {row['article']}")
        cited = [row["title"], row["source"], str(row["date"]), row["url"]]
        assert cited == [article[field] for field in ("title", "source", "date", "url")]


def test_an_articles_fields_are_columns_whose_names_are_no_formulas(survey):
    articles, rows = (
        list(survey.query("articles")),
        sheet_rows(exported(survey, "articles", "a.xlsx")),
    )
    assert [row["地域"] for row in rows] == [it["fields"].get("地域", "") for it in articles]
    export([Answer(parse("status"), "x", [{"=1+1": 2}])], Path("a.csv"))
    assert Path("a.csv").read_text("utf-8-sig").startswith("'=1+1")


def test_sheets_are_named_for_their_queries(demo):
    long = "count " + "𠮷" * 30
    queries = [
        "search [20..40]歳の in:body",
        "count A",
        "count a",
        f"{long}甲",
        f"{long}乙",
        "count '",
    ]
    export([Answer.of(parse(it), demo.query(it), demo) for it in queries], Path("a.xlsx"))
    names = CalamineWorkbook.from_path("a.xlsx").sheet_names
    assert names[:3] == ["search (20..40)歳の in=body", "count A", "count a (2)"]
    assert len(set(names)) == 6 and all(len(name.encode("utf-16-le")) <= 62 for name in names)


def test_xlsx_refuses_what_it_would_cut(demo, monkeypatch):
    with pytest.raises(KazoeError, match="32,767"):
        export([Answer(parse("status"), "x", [{"body": "あ" * 40_000}])], Path("a.xlsx"))
    monkeypatch.setattr(workbook, "MAX_ROWS", 10)
    with pytest.raises(KazoeError, match="holds 10 rows"):
        exported(demo, "search 円", "a.xlsx")


def test_jsonl_is_exact(unruly):
    lines = exported(unruly, "search 目印", "hits.jsonl").read_text(encoding="utf-8").splitlines()
    assert list(map(json.loads, lines)) == list(unruly.query("search 目印"))


@pytest.mark.parametrize("extension", FORMATS)
@pytest.mark.parametrize("failure", [KazoeError, KeyboardInterrupt])
def test_a_failed_export_leaves_the_file_and_no_litter(demo, tmp_path, extension, failure):
    def rows():
        yield from demo.query("count 円 by:year")
        raise failure

    answer = Answer.of(parse("count 円 by:year"), demo.query("count 円 by:year"))
    (path := tmp_path / f"old{extension}").write_text("old")
    with pytest.raises(failure):
        export([answer._replace(rows=rows())], path)
    assert (path.read_text(), list(tmp_path.iterdir())) == ("old", [path])


def test_replacing_keeps_permissions_and_links(demo):
    Path("private.csv").touch(mode=0o600)
    Path("link.csv").symlink_to("private.csv")
    assert exported(demo, "status", "link.csv").is_symlink()
    assert Path("private.csv").stat().st_mode & 0o777 == 0o600
    assert "articles" in Path("private.csv").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("query", "reason"), [("search 円", "no chart"), ("graph 存在しない率", "no rows to draw")]
)
def test_what_cannot_be_drawn_says_why(demo, query, reason):
    with pytest.raises(KazoeError, match=reason):
        exported(demo, query, "a.png")


@pytest.mark.parametrize("query", CHARTS)
@pytest.mark.filterwarnings("error::UserWarning")
def test_pictures_have_ink_and_need_no_font(demo, query):
    pixels = imread(exported(demo, query, "chart.png"))
    assert (pixels[..., 2] - pixels[..., 0] > 0.3).any()  # the first colour, a blue
    drawing = exported(demo, query, "chart.svg").read_text(encoding="utf-8")
    assert "IPAexGothic" in drawing
    assert not ElementTree.fromstring(drawing).findall(".//{*}text")


def texts_of(corpus, query, monkeypatch, title=""):
    """What is written on the picture, without its line breaks, and what the export said."""
    figures, save = [], Figure.savefig
    monkeypatch.setattr(
        Figure, "savefig", lambda it, *a, **k: figures.append(it) or save(it, *a, **k)
    )
    written = export([Answer.of(parse(query), corpus.query(query), corpus)], Path("a.png"), title)
    return [it.get_text().replace("\n", "") for it in figures[0].findobj(Text)], written.notes


def test_a_chart_has_its_title_its_sources_and_whole_names(survey, monkeypatch):
    same = "値上げ OR " + "人手不足が続く" * 12
    query = f"count {same}甲, {same}乙 by:year since:2020 source:朝刊"
    texts, _notes = texts_of(survey, query, monkeypatch, "物価と雇用")
    (total,) = survey.query("count since:2020 source:朝刊")
    assert "物価と雇用" in texts and sum(text.endswith(("続く甲", "続く乙")) for text in texts) == 2
    assert any(
        it.startswith(f"Source: 朝刊 · {total['articles']} articles · 2020-01-01") for it in texts
    )


def test_a_letter_that_no_font_has_is_named(make_corpus, monkeypatch):
    monkeypatch.setattr(fonts, "_families", lambda: ["IPAexGothic", "DejaVu Sans"])
    with connect(
        make_corpus([{"body": "値上げ", "source": "𠮷川日報"}], only_search=True)
    ) as corpus:
        texts, (note,) = texts_of(corpus, "count 値上げ by:source", monkeypatch)
    assert "𠮷 (U+20BB7)" in note and any("U+20BB7" in text for text in texts)


def test_a_letter_that_kazoes_fonts_lack_is_borrowed():
    figure = Figure()
    text = figure.suptitle("𝒜")  # matplotlib's own STIX fonts have it
    assert fonts.borrow_letters(figure) == [] and len(text.get_fontfamily()) == 3


def test_looking_for_a_letter_logs_nothing(monkeypatch, caplog):
    monkeypatch.setattr(fonts, "_families", lambda: ["Hairline"])
    hairline = font_manager.FontEntry(fonts.FONT_FILE, name="Hairline", weight=100, size="scalable")
    monkeypatch.setattr(font_manager.fontManager, "ttflist", [hairline])
    figure = Figure()
    figure.suptitle("𠮷")
    with drawing_style():
        assert fonts.borrow_letters(figure) == ["𠮷"]
    assert not caplog.records


def test_no_two_words_of_a_network_overlap(demo):
    query = "related 円 limit:40"
    with drawing_style():
        figure = draw(Answer.of(parse(query), demo.query(query))).figure
        figure.draw_without_rendering()
        boxes = [text.get_window_extent() for text in figure.axes[0].texts]
    assert len(boxes) > 20 and not any(a.overlaps(b) for a, b in combinations(boxes, 2))


def test_a_chart_holds_the_values_of_its_rows(demo):
    rows = list(demo.query("graph 内閣支持率"))
    with drawing_style():
        (axes,) = draw(Answer(parse("graph 内閣支持率"), "points", rows)).figure.axes
    drawn = [value for curve in axes.lines for value in curve.get_ydata()]
    assert sorted(drawn) == sorted(row["value"] for row in rows)


def test_companies_in_one_year_are_bars_that_cite_their_articles(demo):
    point = next(demo.query("graph 内閣支持率"))
    rows = [point | {"series": name, "value": value} for name, value in (("甲", -2), ("乙", 9))]
    with drawing_style():
        canvas = draw(Answer(parse("graph 利益"), "points", rows))
    (axes,) = canvas.figure.axes
    assert [bar.get_width() for bar in axes.patches] == [9, -2]
    assert [label.get_text() for label in axes.get_yticklabels()] == ["乙", "甲"]
    assert [spot.articles for spot in canvas.spots] == [point["sources"]] * 2


@pytest.mark.parametrize("values", [(2e8, 3e8, 4e8), (5e8, 9e9, 2e12)])
def test_large_values_are_labelled_as_the_news_writes_them(demo, values):
    points = demo.query("graph 内閣支持率")
    rows = [row | {"value": value} for row, value in zip(points, values, strict=False)]
    with drawing_style():
        (axes,) = draw(Answer(parse("graph 負債"), "points", rows)).figure.axes
        assert any(label.get_text().endswith("億") for label in axes.get_yticklabels())


@pytest.mark.parametrize("query", ["graph 内閣支持率", "topic track ライブドア"])
def test_a_page_cites_its_articles(demo, query):
    row = next(demo.query(query))
    (article,) = demo.query(f"show {row.get('article') or row['articles'][0]['id']}")
    page = exported(demo, query, "chart.html").read_text(encoding="utf-8")
    assert " · ".join(article[field] for field in ("title", "source", "date", "id")) in page


def test_labels_stay_text_in_svg(unruly):
    path = exported(unruly, 'count 目印 OR "$\\x$--><a>" by:source', "chart.svg")
    assert not ElementTree.parse(path).findall(".//{*}a")


@pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed")
def test_a_point_shows_its_sentence_in_a_browser(unruly, tmp_path):
    rows = list(unruly.query("graph 内閣支持率"))
    rows[0]["sentence"] = sentence = "<img src=x onerror=alert(1)><b>内閣支持率</b>は45%だった$5。"
    export([Answer(parse("graph 内閣支持率"), "points", rows)], Path("graph.html"))
    shown = (
        "[...document.querySelectorAll('.tip')].filter(t => t.offsetWidth).map(t => t.innerText)"
    )
    with browser(tmp_path / "profile") as page:
        page.open(Path("graph.html"))
        assert page.value(shown) == []
        spot = page.value("document.querySelector('.spot').getBoundingClientRect().toJSON()")
        x, y = spot["x"] + spot["width"] / 2, spot["y"] + spot["height"] / 2
        # The drawing has the point's marker right under the spot.
        red, _, blue, _ = page.value(f"""{{
            const image = document.images[0], box = image.getBoundingClientRect();
            const pen = new OffscreenCanvas(2000, 2000).getContext('2d');
            pen.drawImage(image, box.x, box.y, box.width, box.height);
            [...pen.getImageData({x}, {y}, 1, 1).data] }}""")
        assert blue - red > 100
        page.call("Input.dispatchMouseEvent", type="mouseMoved", x=x, y=y)
        (tip,) = page.value(shown)
        assert sentence in tip
        assert page.value("[document.images.length, document.scripts.length]") == [2, 0]
        assert page.value("document.fonts.ready.then(f => [...f][0].status)") == "loaded"
        assert page.value("performance.getEntriesByType('resource').length") == 0
