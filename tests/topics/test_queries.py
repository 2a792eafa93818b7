import pytest

from kazoe_query.errors import KazoeError
from kazoe_server.store.article import Article
from kazoe_server.text.morphology import morphology
from kazoe_server.topics.ranking import words_of
from topics.wire import ask, day, revise, story, tracked, wire


@pytest.fixture(scope="module")
def news(tmp_path_factory):
    def headed(articles, *titles):
        return [each._replace(title=title) for each, title in zip(articles, titles, strict=True)]

    affair = list(story("affair", [1, 2, 3, 20, 21, 22]))
    affair[4] = affair[4]._replace(title="続報", body=affair[4].body.replace("affair", "同社"))
    passing = [each._replace(body=f"{each.body}affairも。") for each in story("other", range(12))]
    articles = [
        *wire(40, stories=5, alone=150),
        *affair,
        *passing,
        *headed(story("premier", [5, 6, 7]), "福田首相が辞任", "福田氏の辞任に驚き", "後継選び"),
        *headed(story("tokyo", [5, 6]), "東京都が調査", "東京都の計画"),
        *headed(story("kyoto", [8]), "京都で祭り"),
        *headed(story("games", [9, 10]), "トリノオリンピック開幕", "トリノオリンピックで金"),
        *story("rising", [57, 58, 58, 59, 59], source="local"),
        *story("steady", range(30, 60, 2)),
    ]
    folder = tmp_path_factory.mktemp("news")
    revise(folder, articles)
    return folder


def ids(name, count):
    return {f"{name}-{number}" for number in range(count)}


def test_track_has_follow_ups_and_no_passing_mentions(news):
    assert tracked(news, "ＡＦＦＡＩＲ") == ids("affair", 6)


def test_track_finds_a_term_that_never_stands_whole(news):
    assert tracked(news, "福田辞任") == tracked(news, "福田 辞任") == ids("premier", 3)


@pytest.mark.parametrize(
    ("term", "words"),
    [
        ("ライブドアについて", ["ライブドア"]),
        ("堀江再逮捕", ["堀江", "再逮捕"]),
        ("台風14号", ["台風", "14号"]),
        ("郵政民営化", ["郵政", "民営化"]),
    ],
)
def test_the_words_of_a_term(term, words):
    assert words_of(term, morphology()) == words


def test_track_knows_the_abbreviations_of_headlines(news):
    assert tracked(news, "五輪") == ids("games", 2)


def test_track_prefers_the_word_itself_and_names_other_topics(news):
    assert tracked(news, "京都") == ids("kyoto", 1)
    assert [other["size"] for other in ask(news, "topic track 京都").meta["others"]] == [2]


def test_a_standing_title_makes_no_topic(tmp_path):
    columns = [next(story(f"note{week}x", [7 * week])) for week in range(12)]
    titled = [each._replace(title="東北 商店街（代表者）", body=each.title) for each in columns]
    topic_of = revise(tmp_path, wire(90, stories=0, alone=100) + titled)
    assert len({topic_of[each.id] for each in titled}) == len(titled)


def test_phases_are_labelled_and_in_time_order(news):
    phases = ask(news, "topic track affair").rows
    assert [(row["start"], row["end"]) for row in phases] == [(day(1), day(3)), (day(20), day(22))]
    assert all("affair" in row["labels"] for row in phases)


def test_filters_cut_a_timeline(news):
    assert tracked(news, f"affair until:{day(2)}") == ids("affair", 2)
    assert tracked(news, "affair source:local") == set()


def test_show_takes_a_topic_or_a_cluster(news):
    phases = ask(news, "topic track affair").rows
    for name in (phases[0]["topic"], phases[1]["cluster"].upper()):
        assert ask(news, f"topic show {name}").rows == phases


@pytest.mark.parametrize("query", ["track 存在しない語", 'track ""', "show t1", "list 猫"])
def test_nothing_found_is_said(news, query):
    result = ask(news, f"topic {query}")
    assert (result.rows, len(result.notes)) == ([], 1)


def test_list_is_by_size_and_covers_every_article(news):
    sizes = [row["size"] for row in ask(news, "topic list limit:all").rows]
    assert sizes == sorted(sizes, reverse=True)
    assert sum(sizes) == len(ask(news, "topic articles").rows)


def test_list_filters_by_term_date_and_source(news):
    [row] = ask(news, f"topic list steady since:{day(50)}").rows
    assert (row["start"], row["end"], row["size"]) == (day(50), day(58), 5)
    assert [row["labels"][0] for row in ask(news, "topic list source:local").rows] == ["rising"]


def test_rising_puts_the_new_before_the_large(news):
    assert ask(news, "topic list sort:rising").rows[0]["labels"][0] == "rising"
    assert ask(news, f"topic list sort:rising until:{day(22)} affair").rows[0]["size"] == 6


def test_a_corpus_without_topics_says_why(make_corpus):
    article = Article("1", None, "地震", "地震", "", "")
    with pytest.raises(KazoeError, match="search only"):
        ask(make_corpus([article], only_search=True), "topic list")
    for query in ("list", "list sort:rising", "track 地震", "articles"):
        assert "dated" in ask(make_corpus([article]), f"topic {query}").notes[0]


def test_the_demo_shows_the_livedoor_affair_in_phases(demo):
    phases = list(demo.query("topic track ライブドア"))
    labels = {label for row in phases for label in row["labels"]}
    assert {"ライブドア", "粉飾決算", "再逮捕", "保釈"} <= labels
    assert not {"ライブ", "ドア"} & labels
    assert "ライブドア" not in {row["labels"][0] for row in phases}
    assert len({row["topic"] for row in phases}) == 1
    assert (phases[0]["start"], phases[-1]["end"][:7]) == ("2006-01-16", "2007-03")
