"""Files that are one article each, and formats that are refused by name."""

import quopri
import sys

import docx
import pytest

from indexing.tools import read, write
from kazoe_server.store.article import Article

SENTENCES = ["港で十六日、恒例の冬祭りがあり、朝から多くの家族連れでにぎわった。", "人出は1200人。"]
PAGE = f"""<!DOCTYPE html><html><head><meta charset="shift_jis"><title>港の祭り | 新報</title>
    <meta property="og:site_name" content="新報"><link rel="canonical" href="http://a.test/1">
    <script type="application/ld+json">{{"datePublished": "2006-01-15T20:00:00Z"}}</script></head>
    <body><h1>新報</h1><nav><a href="/">トップ</a><a href="/s">スポーツ</a></nav>
    <article><h1>港の祭り</h1><figure><img src="a.jpg"><figcaption>夜の港</figcaption></figure>
    <div><p>{SENTENCES[0] * 9}</p><p><ruby>人出<rt>ひとで</rt></ruby>は1200人。</p></div></article>
    <div class="sidebar"><a href="/2">株価が下がる</a></div><footer>転載を禁じます。</footer>
    </body></html>"""


def check_page(article):
    assert article[:3] + article[4:7] == (
        "a",
        "2006-01-16",
        "港の祭り",
        "新報",
        "http://a.test/1",
        "05:00",
    )
    assert sorted(article.body.split()) == sorted([SENTENCES[0] * 9, SENTENCES[1], "夜の港"])


@pytest.mark.parametrize(
    "text",
    [
        "---\ntitle: 港の祭り\ndate: 2006-01-16\ntags: [港, 010]\n---\n",
        '+++\ntitle = "港の祭り"\ndate = 2006-01-16\ntags = ["港", "010"]\n+++\n',
        "---\ntags:\n- 港\n- 010\n---\n# 港の祭り\n\n2006年1月16日\n\n",
    ],
)
def test_markdown(tmp_path, text):
    text += "**「冬祭り」**が[港](http://a.test/9)で\nあった。\n\n![](a.jpg)\n\n- 人出は1200人\n"
    body = "「冬祭り」が港であった。\n人出は1200人"
    expected = Article("a", "2006-01-16", "港の祭り", body, "", "", "", {"tags": "港, 010"})
    assert read(write(tmp_path / "a.md", text).parent) == ([expected], [])


def test_a_saved_page_without_its_menus_and_the_folder_beside_it(tmp_path):
    write(tmp_path / "a.html", PAGE, "cp932")
    write(tmp_path / "a_files" / "advert.html", "<html><p>今なら半額です。</p></html>")
    [article], problems = read(tmp_path)
    check_page(article)
    assert not problems


def test_the_short_parts_of_an_article_are_not_dropped(tmp_path):
    parts = (
        '<p class="meta">雪の祭りだ。</p><ul><li><a href="/3">関連する記事。</a></li></ul><figure>'
    )
    [article], problems = read(write(tmp_path / "a.html", PAGE.replace("<figure>", parts)))
    assert article.body.startswith("雪の祭りだ。\n夜の港") and not problems


def test_a_box_inside_the_article_is_part_of_it(tmp_path):
    page = PAGE.replace("</article>", "<aside>百年続く行事だ。</aside></article>")
    [article], problems = read(write(tmp_path / "a.html", page))
    assert article.body.endswith("百年続く行事だ。") and not problems


def test_a_footnote_in_markdown_is_text(tmp_path):
    [article], _ = read(write(tmp_path / "a.md", "雪だ。[^1]\n\n[^1]: 気象台による。"))
    assert article.body.endswith("気象台による。")


def test_text_outside_the_article_is_reported_and_can_be_had(tmp_path):
    comments = '<div class="comment"><p>楽しい祭りでした。</p></div><footer>'
    path = write(tmp_path / "a.html", PAGE.replace("<footer>", comments))
    [article], [problem] = read(path)
    assert "楽しい" not in article.body and "skipped" in problem and "--element body" in problem
    [article], problems = read(path, element="body")
    assert "楽しい" in article.body and not problems


def test_a_page_saved_as_a_single_file(tmp_path):
    head = 'MIME-Version: 1.0\nContent-Type: multipart/related; boundary="b"\n\n--b\n'
    head += "Content-Type: text/html\nContent-Transfer-Encoding: quoted-printable\n\n"
    data = head.encode() + quopri.encodestring(PAGE.encode("cp932")) + b"\n--b--\n"
    check_page(*read(write(tmp_path / "a.mhtml", data))[0])


def test_word(tmp_path):
    document = docx.Document()
    for text in ("港の祭り", "2006年1月16日", SENTENCES[0] + " "):
        document.add_paragraph(text)
    ruby = """<w:r xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"><w:ruby>
        <w:rt><w:r><w:t>ひとで</w:t></w:r></w:rt><w:rubyBase><w:r><w:t>人出</w:t></w:r></w:rubyBase>
        </w:ruby></w:r>"""
    cell = document.add_table(1, 1).cell(0, 0).paragraphs[0]
    cell._p.append(docx.oxml.parse_xml(ruby))
    cell.add_run("は1200人。")
    document.save(tmp_path / "a.docx")
    expected = Article("a", "2006-01-16", "港の祭り", "\n".join(SENTENCES), "", "")
    assert read(tmp_path) == ([expected], [])
    document.sections[0].footer.paragraphs[0].text = "雨天でも開く。"
    document.save(tmp_path / "a.docx")
    articles, [problem] = read(tmp_path)
    assert articles == [expected] and "skipped" in problem and "雨天でも開く。" in problem


def write_pdf(path, *pages):
    import matplotlib
    import matplotlib_fontja
    from matplotlib.backends.backend_pdf import PdfPages
    from matplotlib.figure import Figure

    with matplotlib.rc_context({"pdf.fonttype": 42}), PdfPages(path) as pdf:
        matplotlib_fontja.japanize()
        for text in pages:
            figure = Figure()
            figure.text(0.1, 0.5, text)
            pdf.savefig(figure)
    return path


def test_pdf_without_its_page_numbers(tmp_path):
    path = write_pdf(
        tmp_path / "a.pdf", "港の祭り\n2006年1月16日\n雨だった。人出は12\n- 1 -", "00人。\n2"
    )
    expected = Article("a", "2006-01-16", "港の祭り", "雨だった。人出は12\n00人。", "", "")
    assert read(path) == ([expected], [])
    assert "OCR" in read(write_pdf(path, ""))[1][0]


@pytest.mark.parametrize(
    ("name", "data", "module"),
    [("a.html", PAGE, "readability"), ("a.pdf", "%PDF-1.4", "pypdfium2")],
)
def test_the_extra_is_named(tmp_path, monkeypatch, name, data, module):
    monkeypatch.setitem(sys.modules, module, None)
    assert "documents extra" in read(write(tmp_path / name, data))[1][0]


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.xml", "<mediawiki><page><title>題</title></page></mediawiki>", "MediaWiki"),
        ("a.xml", "<svg><title>図</title><text>文。</text></svg>", "SVG"),
        ("a.txt", "<h1>一月</h1>\n<h2>祭り</h2>\n人が出た。\n", "KH Coder"),
        ("a.txt", "{\\rtf1 text}", "RTF"),
        ("a.txt", "1\n00:00:01,000 --> 00:00:02,000\n字幕。\n", "SRT"),
        ("a.txt", "AUTHOR: a\nTITLE: 題\n-----\nBODY:\n文。\n", "Movable Type"),
        ("a.txt", "題\n\n文。\n\n文書 HIFUMI0020060116e21g00001\n", "Factiva"),
        ("a.txt", "From: a@a.test\nMIME-Version: 1.0\n\n5paH44CC\n", "MIME"),
        ("a.txt", "TY  - JOUR\nTI  - 題\n", "RIS"),
        ("a.txt", "id:1\ttitle:題\tbody:文。\n", "LTSV"),
        ("a.txt", "[{'body': '文。'}]", "not valid JSON"),
        ("a.webarchive", b"bplist00", "Safari"),
        ("a.xls", "<table><tr><td>本文</td></tr></table>", "HTML under a table's name"),
        ("a.doc", b"\xd0\xcf\x11\xe0" + bytes(600), "Word 97"),
        ("a.yaml", "- title: 題\n", "YAML"),
        ("a.jpg", b"\xff\xd8\xff\xe0 JFIF", "image/jpeg"),
        ("a.db", b"SQLite format 3\0", "SQLite"),
        ("a.dat", bytes(range(128)), "not text"),
        ("a.pdf", "%PDF-1.4 cut", "cannot be read as PDF"),
        ("a.md", "---\ntitle: [\n---\n文。", "front matter"),
        ("a.md", "---\na: &a [x]\nb: *a\n---\n文。", "YAML alias"),
        ("a.csv", "2006-01-16,題,文だ。\n2006-01-17,題,文だ。\n", "first row holds text"),
    ],
)
def test_what_is_not_read_is_refused_by_name(tmp_path, name, data, cause):
    articles, [problem] = read(write(tmp_path / name, data))
    assert not articles and cause in problem and "skipped" not in problem
