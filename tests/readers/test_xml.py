import pytest

from indexing.tools import read, write
from kazoe_server.readers.markup import html_to_text
from kazoe_server.readers.xml.repair import repaired
from kazoe_server.store.article import Article

BODY = "港で祭りがあった。\n人出は1200人。"
HTML = "<p>港で<b>祭り</b>があった。</p><p>人出は1200人。</p>"
ESCAPED = HTML.replace("<", "&lt;")
URL = "http://a.test/1"

FEEDS = {
    "RSS 2.0": f"""<rss version="2.0" xmlns:c="http://purl.org/rss/1.0/modules/content/"><channel>
        <title>新報</title><item><title>祭り</title><link>{URL}</link><guid>n1</guid>
        <pubDate>Sun, 15 Jan 2006 20:00:00 GMT</pubDate><description>港で…</description>
        <c:encoded><![CDATA[{HTML}]]></c:encoded></item></channel></rss>""",
    "RSS 1.0": f"""<r:RDF xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#"
        xmlns="http://purl.org/rss/1.0/" xmlns:dc="http://purl.org/dc/elements/1.1/">
        <channel><title>新報</title></channel><item r:about="n1"><title>祭り</title>
        <link>{URL}</link><dc:date>2006-01-16T10:00+09:00</dc:date><description>{ESCAPED}</description>
        </item></r:RDF>""",
    "Atom": f"""<feed xmlns="http://www.w3.org/2005/Atom"><title>新報</title><entry><id>n1</id>
        <title>祭り</title><link rel="edit" href="x"/><link href="{URL}"/>
        <updated>2007-01-01T00:00:00Z</updated><published>2006-01-16T00:00:00Z</published>
        <content type="xhtml"><div xmlns="http://www.w3.org/1999/xhtml">{HTML}</div></content>
        </entry></feed>""",
    "NewsML 1": f"""<!DOCTYPE NewsML SYSTEM "NewsMLv1.2.dtd"><NewsML><NewsItem><Identification>
        <NewsIdentifier><ProviderId>新報</ProviderId><DateId>20060116</DateId>
        <NewsItemId>n1</NewsItemId></NewsIdentifier></Identification><NewsComponent>
        <NewsLines><HeadLine>祭り</HeadLine></NewsLines><ContentItem><DataContent><nitf><body>
        <body.head><hl1>祭り</hl1></body.head><body.content>{HTML}</body.content></body></nitf>
        </DataContent></ContentItem></NewsComponent></NewsItem></NewsML>""",
    "NewsML-G2": f"""<newsItem xmlns="http://iptc.org/std/nar/2006-10-01/" guid="n1"><itemMeta>
        <provider literal="新報"/><versionCreated>2006-01-16T10:00:00+09:00</versionCreated>
        </itemMeta><contentMeta><headline>祭り</headline></contentMeta><contentSet><inlineXML>
        <html><head><title>祭り</title></head><body>{HTML}</body></html></inlineXML></contentSet></newsItem>""",
}
FIELDS = "<date>2006-01-16</date><title>祭り</title>"
ELEMENTS = [
    f'<doc id="n1">{FIELDS}<text>{BODY}</text></doc>',
    f'<article id="n1">{FIELDS}<body>{HTML}</body></article>',
    f'<doc id="n1" date="2006-01-16" title="祭り">{BODY}</doc>',
    f'<row id="n1" date="2006-01-16" title="祭り" body="{ESCAPED}"/>',
    f"<doc><head><id>n1</id>{FIELDS}</head><body><text><![CDATA[{HTML}]]></text></body></doc>",
    f'<doc id="n1"><author><id>9</id><title>記者</title></author>{FIELDS}<body>{BODY}</body></doc>',
    f'<doc id="n1">{FIELDS}<body><line>港で祭りがあった。</line>'
    "<line>人出は1200人。</line></body></doc>",
    f'<doc id="n1">{FIELDS}<text>港で<ne type="x">祭り</ne>があった。</text>'
    "<text>人出は1200人。</text></doc>",
    f'<doc id="n1">{FIELDS}{HTML}</doc>',
    f'<doc id="n1"><story>{FIELDS}<body>{BODY}</body></story></doc>',
    f'<issue date="2006-01-16"><doc id="n1"><title>祭り</title><body>{BODY}</body></doc></issue>',
    f'<doc><field name="id">n1</field>{FIELDS}<field name="body">{BODY}</field></doc>',
]


@pytest.mark.parametrize("kind", FEEDS)
def test_feeds(tmp_path, kind):
    url = "" if "NewsML" in kind else URL
    time = {"RSS 2.0": "05:00", "Atom": "09:00", "NewsML 1": ""}.get(kind, "10:00")
    expected = Article("n1", "2006-01-16", "祭り", BODY, "新報", url, time)
    assert read(write(tmp_path / "feed", FEEDS[kind])) == ([expected], [])


@pytest.mark.parametrize("element", ELEMENTS, ids=range(len(ELEMENTS)))
@pytest.mark.parametrize("count", [1, 3])
@pytest.mark.parametrize("root", ["export", "feed"])
def test_any_repeated_element(tmp_path, element, count, root):
    text = f"<{root}><title>一覧</title>\n<list>{element * count}</list></{root}>"
    expected = Article("n1", "2006-01-16", "祭り", BODY, "", "")
    if "author" in element:
        expected = expected._replace(fields={"author.id": "9", "author.title": "記者"})
    assert read(write(tmp_path / "a.xml", text)) == ([expected] * count, [])


def test_names_that_are_not_usual(tmp_path):
    path = write(tmp_path / "a.xml", "<all><k><t>一。</t></k>\n<k><t>二。</t></k></all>")
    assert "a.xml:1: no text is found under its names (t)" in read(path)[1][0]
    for element in (None, "k"):
        articles, _ = read(path, names={"body": "t"}, element=element)
        assert [article.body for article in articles] == ["一。", "二。"]


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("<ruby>漢<rp>(</rp><rt>かん</rt></ruby>字<script>x()</script>&amp;&#x41;", "漢字&A"),
        (
            "<p>one\n two</p><!-- x --><ul><li>日本\n 語</li></ul>a<br>b",
            "one two\n\n日本語\n\na\nb",
        ),
        ("一<a href='x'>二</a>\n\n三", "一二\n\n三"),
    ],
)
def test_html_becomes_text(html, text):
    assert html_to_text(html) == text


def test_angle_brackets_in_prose_are_no_html(tmp_path):
    path = write(
        tmp_path / "a.xml", "<doc><title>&lt;NHK&gt; A&amp;B</title><body>1&lt;2</body></doc>"
    )
    assert read(path)[0][0][2:4] == ("<NHK> A&B", "1<2")


@pytest.mark.parametrize(
    "declaration",
    ['[<!ENTITY x SYSTEM "{secret}">]', 'SYSTEM "{dtd}"', '[<!ENTITY % p SYSTEM "{dtd}"> %p;]'],
)
def test_external_entities_are_not_loaded(tmp_path, declaration):
    secret = write(tmp_path / "private", "hidden words").as_uri()
    dtd = write(tmp_path / "a.dtd", '<!ENTITY x "hidden words">').as_uri()
    doctype = f"<!DOCTYPE doc {declaration.format(secret=secret, dtd=dtd)}>"
    articles, problems = read(write(tmp_path / "a.xml", f"{doctype}<doc><body>a&x;</body></doc>"))
    assert "hidden" not in str((articles, problems))
    assert problems


def test_entities_that_multiply_are_refused(tmp_path):
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
    text = f'<!DOCTYPE doc [<!ENTITY e0 "ha">{entities}]><doc><body>&e10;</body></doc>'
    articles, [problem] = read(write(tmp_path / "a.xml", text))
    assert not articles
    assert "malformed" in problem


def test_the_usual_slips_cost_nothing(tmp_path):
    text = (
        "<doc><title>M&A\x0b&hellip;</title><!-- & --><body><![CDATA[Q&A]]>&amp;&#65;</body></doc>"
    )
    assert read(write(tmp_path / "a.xml", text))[0][0][2:4] == ("M&A…", "Q&A&A")
    whole = b"".join(repaired([text.encode()]))
    for size in range(1, 30):
        blocks = [text[at : at + size].encode() for at in range(0, len(text), size)]
        assert b"".join(repaired(blocks)) == whole


def test_articles_before_a_fault_go_in(tmp_path):
    text = f"<all>\n{ELEMENTS[3]}\n{ELEMENTS[3]}\n<row body=x/></all>"
    articles, [problem] = read(write(tmp_path / "a.xml", text))
    assert len(articles) == 2
    assert "a.xml:4: the XML is malformed" in problem


def test_a_file_longer_than_the_sample(tmp_path):
    articles, problems = read(write(tmp_path / "a.xml", f"<all>{ELEMENTS[1] * 8000}</all>"))
    assert (len(articles), len(set(map(repr, articles))), problems) == (8000, 1, [])


@pytest.mark.parametrize(
    "feed",
    [
        "<rss {}><channel><item>{}<description>本文。</description></item></channel></rss>",
        "<feed {}><entry>{}<summary>本文。</summary></entry></feed>",
    ],
)
def test_the_caption_of_a_picture_follows_the_article(tmp_path, feed):
    picture = "<m:title>写真</m:title><m:description>説明</m:description>"
    inner = f"{picture}<m:content>{picture}</m:content><title>祭り</title>"
    text = feed.format('xmlns:m="http://search.yahoo.com/mrss/"', inner)
    [article], _ = read(write(tmp_path / "a.xml", text))
    assert (article.title, article.body) == ("祭り", "本文。\n説明")


def test_no_prose_of_an_element_is_dropped(tmp_path):
    text = """<report><head><title>地震</title><area>沖縄</area><area>奄美</area></head>
        <part><title>被害</title><text>けが人はない。</text></part>
        <photo><id>p1</id><caption>港の様子</caption></photo><note>津波はない。</note></report>"""
    [article], _ = read(write(tmp_path / "a.xml", text), element="report")
    assert (article.title, article.body) == ("地震", "被害\n\nけが人はない。\n港の様子")
    assert article.fields == {"area": "沖縄, 奄美", "photo.id": "p1", "note": "津波はない。"}


@pytest.mark.parametrize("count", [2, 3000])
def test_prose_that_lies_in_no_article_is_reported(tmp_path, count):
    text = f"<all>{ELEMENTS[0] * count}\n<column><text>余談だ。</text></column></all>"
    articles, [problem] = read(write(tmp_path / "a.xml", text))
    assert len(articles) == count
    assert f"a.xml:{count + 2}: skipped: <text> holds text, and lies outside of <doc>" in problem
