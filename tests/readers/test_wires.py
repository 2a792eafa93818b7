"""Identity, revision and cancellation, and the parts of a wire item."""

import pytest

from indexing.tools import deliveries, read, run_kazoe, stored, write

PICTURE = "/9j/4AAQSkZJRgABAQEASABIAAD/2wBDAAMCAgICAgMC"


def newsml(revision, text, status="Usable", provider="a.test", more=""):
    return f"""<NewsML><NewsItem><Identification><NewsIdentifier>
        <ProviderId>{provider}</ProviderId><DateId>20060116</DateId><NewsItemId>n1</NewsItemId>
        <RevisionId>{revision}</RevisionId></NewsIdentifier></Identification>
        <NewsManagement><Status FormalName="{status}"/></NewsManagement>
        <NewsComponent><NewsLines><HeadLine>{text}</HeadLine></NewsLines>{more}</NewsComponent>
        </NewsItem></NewsML>"""


def g2(revision, text, status="usable"):
    return f"""<newsItem guid="urn:a.test:n1" version="{revision}"><itemMeta>
        <pubStatus qcode="stat:{status}"/></itemMeta>
        <contentMeta><headline>{text}</headline></contentMeta></newsItem>"""


def atom(revision, text, status=""):
    when = f"2006-01-16T{revision + 10}:00:00+09:00"
    entry = (
        f"<entry><id>tag:a.test,2006:1</id><updated>{when}</updated><title>{text}</title></entry>"
    )
    gone = f'<deleted-entry xmlns="urn:tombstones" ref="tag:a.test,2006:1" when="{when}"/>'
    return feed(gone if status else entry)


def feed(*entries):
    return f'<feed xmlns="http://www.w3.org/2005/Atom">{"".join(entries)}</feed>'


@pytest.mark.parametrize("item", [newsml, g2, atom])
def test_revisions_share_an_identity_and_have_an_order(tmp_path, item):
    texts = [item(2, "3人けが"), item(10, "2人けが"), item(11, "", "canceled")]
    found, problems = deliveries(*(write(tmp_path / f"{n}.xml", t) for n, t in enumerate(texts)))
    order = [(each.origin.revision, each.origin.updated) for each in found]
    assert (len({(each.origin.identity, each.article.id) for each in found}), problems) == (1, [])
    assert found[0].origin.identity and order[0] < order[1] < order[2]
    assert [each.origin.withdrawn for each in found] == [False, False, True]


def test_the_latest_revision_stands_in_the_corpus(folder, tmp_path):
    texts = [newsml(2, "2人けが"), newsml(1, "3人けが"), newsml(1, "別の社", provider="b.test")]
    texts += [g2(2, "", "canceled"), g2(1, "誤報")]
    paths = [write(tmp_path / f"{n}.xml", text) for n, text in enumerate(texts)]
    assert run_kazoe("index", *paths, "--only", "search", "--corpus", folder).returncode == 0
    assert sorted(each.title for each in stored(folder)) == ["2人けが", "別の社"]


def test_a_newsml_patch_is_refused_by_name(tmp_path):
    text = newsml(2, "題").replace("</NewsItem>", "<Update/></NewsItem>")
    articles, [problem] = read(write(tmp_path / "a.xml", text))
    assert not articles and "NewsML patch" in problem


def test_entries_that_share_an_id_by_mistake_are_both_kept(tmp_path):
    entry = '<entry><id>urn:same</id><title>{0}</title><link href="http://a.test/{0}"/></entry>'
    found, _ = deliveries(write(tmp_path / "a.xml", feed(entry.format("一"), entry.format("二"))))
    assert [(each.id, each.title) for each in found] == [("", "一"), ("", "二")]


def test_a_bare_number_is_no_identity_across_days(tmp_path):
    entry = "<entry><id>1</id><title>{}</title></entry>"
    paths = [write(tmp_path / f"{title}.xml", feed(entry.format(title))) for title in "一二"]
    assert len({each.origin.identity for each in deliveries(*paths)[0]}) == 2


def test_all_the_prose_of_an_item_and_none_of_its_pictures(tmp_path):
    more = f"""<NewsLines><SubHeadLine>運休も</SubHeadLine></NewsLines>
        <ContentItem><DataContent><nitf><body><body.head><hedline><hl2>北日本</hl2></hedline>
        </body.head><body.content><p><location><state>青森県</state><city>弘前市</city></location>
        で積もった。</p></body.content></body></nitf></DataContent></ContentItem>
        <ContentItem><DataContent>雪の駅前</DataContent></ContentItem>
        <ContentItem><Encoding Notation="base64"><DataContent>{PICTURE[:20]}</DataContent>
        </Encoding></ContentItem><ContentItem><DataContent>{PICTURE}</DataContent></ContentItem>"""
    [article], _ = read(write(tmp_path / "a.xml", newsml(1, "大雪", more=more)))
    assert article.body.split() == ["運休も", "北日本", "青森県弘前市で積もった。", "雪の駅前"]


@pytest.mark.parametrize(
    ("content", "body"),
    [
        ("<content>&lt;p&gt;と&lt;/p&gt;の話。</content>", "<p>と</p>の話。"),
        ('<content type="html">&lt;p&gt;雪の話。</content>', "雪の話。"),
        ('<content type="image/png">iVBORw0K</content><summary>要約。</summary>', "要約。"),
    ],
)
def test_atom_text_is_of_the_type_that_it_says(tmp_path, content, body):
    entry = f'<entry><author><name>山田</name></author><category term="天気"/>{content}</entry>'
    [article], _ = read(write(tmp_path / "a.xml", feed(entry)))
    assert (article.body, article.fields) == (body, {"author": "山田", "category": "天気"})


def test_only_the_published_posts_of_a_wordpress_export(tmp_path):
    item = "<item><title>{1}</title><w:status>{1}</w:status><w:post_type>{0}</w:post_type></item>"
    kinds = [("post", "publish"), ("post", "draft"), ("nav_menu_item", "publish")]
    text = f'<rss xmlns:w="urn:wp">{"".join(item.format(*each) for each in kinds)}</rss>'
    articles, problems = read(write(tmp_path / "a.xml", text))
    assert [each.title for each in articles] == ["publish"]
    assert ["skipped" in problem for problem in problems] == [True, True]
