import pytest

from kazoe_server.topics import timeline
from topics.wire import ask, day, revise, story, tracked, wire


@pytest.fixture(scope="module")
def news(tmp_path_factory):
    def headed(articles, *titles):
        return [each._replace(title=title) for each, title in zip(articles, titles, strict=True)]

    affair = list(story("affair", [1, 2, 3, 20, 21, 22]))
    affair[4] = affair[4]._replace(title="続報", body=affair[4].body.replace("affair", "同社"))
    passing = list(story("other", range(12)))
    passing[::3] = [each._replace(body=f"{each.body * 2}affairも。") for each in passing[::3]]
    [profile] = headed(story("profile", [25]), "岡田氏が会見")
    [aside] = headed(story("aside", [26]), "原発で点検")
    articles = [
        *headed(story("coach", [36]), "岡田武史監督が帰国"),
        *headed(story("party", [38]), "岡田克也氏が当選"),
        profile._replace(body=f"{profile.body * 3}岡田克也氏は語った。"),
        aside._replace(body=f"{aside.body * 3}不祥事も点検計画もあった。"),
        *headed(
            story("airline", [27, 28, 29]), "日本航空が減便", "日本航空の再建", "日本航空が黒字"
        ),
        *(
            article
            for number, title in enumerate(
                ["機の部品", "管制の歴史", "写真の展示", "券の値上げ"] * 2
            )
            for article in headed(story(f"air{number}x", [3 * number]), f"日本で航空{title}")
        ),
        *wire(40, stories=5, alone=150),
        *affair,
        *passing,
        *headed(story("premier", [5, 6, 7]), "福田首相が辞任", "福田氏の辞任に驚き", "後継選び"),
        *headed(story("tokyo", [5, 6]), "東京都が調査", "東京都の計画"),
        *headed(story("kyoto", [8]), "京都で祭り"),
        *headed(story("games", [9, 10]), "トリノオリンピック開幕", "トリノオリンピックで金"),
        *headed(story("leader", [11, 12]), "細野氏が代表選に出馬", "細野元幹事長が政策を発表"),
        *headed(story("namesake", [13]), "鈴木一郎選手が引退"),
        *headed(story("skiing", [14, 15]), "スノーボードで遭難", "スノーボードの3人を救助"),
        *headed(story("burger", [16, 17]), "マクドナルドで異物", "マクドナルドが異物で陳謝"),
        *headed(story("bill", [21, 22]), "安全保障の法案を提出", "安全保障の法案が成立"),
        *headed(story("treaty", [39]), "安保の歴史"),
        *headed(story("computer", [18]), "マックの新型を発売"),
        *headed(story("sumo", [19, 20]), "朝青龍がＮＨＫに出演", "朝青龍、ＮＨＫで語る"),
        *headed(story("skis", [2]), "暖冬でスキー場が閉鎖"),
        *headed(story("greens", [17]), "暖冬で野菜が安値"),
        *headed(story("coats", [33]), "コートが暖冬で売れず"),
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


def test_track_knows_the_abbreviations_of_headlines(news):
    assert tracked(news, "五輪") == ids("games", 2)


@pytest.mark.parametrize(
    ("term", "name", "read_as"),
    [
        ("細野豪志", "leader", "細野"),
        ("スノボ遭難", "skiing", "スノーボード"),
        ("マック 異物", "burger", "マクドナルド"),
    ],
)
def test_track_reads_full_names_and_clipped_words_and_says_so(news, term, name, read_as):
    assert tracked(news, term) == ids(name, 2)
    assert f"read as {read_as}" in ask(news, f"topic track {term}").notes[0]


@pytest.mark.parametrize("term", ["鈴木花子", "福田親王", "細野 遭難"])
def test_track_answers_no_term_by_a_part_of_it(news, term):
    result = ask(news, f"topic track {term}")
    assert result.rows == []
    assert "Try: topic track" in result.notes[0]


def test_the_other_words_of_a_term_tell_what_an_abbreviation_stands_for(news):
    assert tracked(news, "安保法案") == ids("bill", 2)


def test_a_full_name_counts_where_the_title_has_the_surname(news):
    assert tracked(news, "岡田克也") == ids("profile", 1) | ids("party", 1)


def test_the_words_of_a_term_must_meet_in_one_article(news):
    assert tracked(news, "マクドナルド 陳謝") == ids("burger", 2)
    assert (
        tracked(news, "マクドナルド異物 出馬") == tracked(news, "スノーボード 遭難 救助") == set()
    )


def test_the_words_of_a_name_apart_are_not_that_name(news):
    assert tracked(news, "日本航空") == ids("airline", 3)


def test_a_term_that_stands_whole_counts_in_passing_beside_its_words(news):
    assert len(ask(news, "topic list 点検計画").rows) == 1


@pytest.mark.parametrize("term", ["不祥事", "原発 不祥事"])
def test_a_passing_mention_is_no_story(news, term):
    assert tracked(news, term) == set()


def test_a_term_without_a_story_is_left_to_search(news):
    assert "Try: search 不祥事" in ask(news, "topic track 不祥事").notes[0]


def test_of_a_standing_subject_track_gives_a_selection_and_show_gives_all(news, monkeypatch):
    monkeypatch.setattr(timeline, "MOST_TRACKED", 14)
    monkeypatch.setattr(timeline, "SELECTED", 5)
    result = ask(news, "topic track steady")
    numbers = [int(article.partition("-")[2]) for article in tracked(news, "steady")]
    assert sorted(number // 3 for number in numbers) == [0, 1, 2, 3, 4]
    assert result.meta["coverage"] == {"mentioning": 15, "covered": 5}
    whole = ask(news, result.notes[-1].partition("For all: ")[2]).rows
    assert sum(len(row["articles"]) for row in whole) == 15


def test_a_broad_term_has_all_its_stories_on_one_timeline(news):
    assert tracked(news, "暖冬") == {"skis-0", "greens-0", "coats-0"}
    assert ask(news, "topic track 暖冬").meta["topics"] == 3


def test_track_says_how_many_of_the_mentions_it_covers(news):
    result = ask(news, "topic track affair")
    assert result.meta["coverage"] == {"mentioning": 9, "covered": 5}
    assert "5 of the 9" in result.notes[0]


def test_labels_are_spelled_as_in_the_articles(news):
    [row] = ask(news, "topic list 朝青龍").rows
    assert {"朝青龍", "NHK"} <= set(row["labels"])
    assert row["headline"].startswith("朝青龍")


def test_track_prefers_the_word_itself_and_names_other_topics(news):
    assert tracked(news, "京都") == ids("kyoto", 1)
    assert [other["size"] for other in ask(news, "topic track 京都").meta["others"]] == [2]


def test_a_standing_title_makes_no_topic(tmp_path):
    columns = [next(story(f"note{week}x", [7 * week])) for week in range(12)]
    titled = [each._replace(title="東北 商店街（代表者）", body=each.title) for each in columns]
    topic_of = revise(tmp_path, wire(90, stories=0, alone=100) + titled)
    assert len({topic_of[each.id] for each in titled}) == len(titled)


def test_phases_are_labelled_apart_and_in_time_order(news, monkeypatch):
    monkeypatch.setattr(timeline, "MOST_PHASES", 2)
    phases = ask(news, "topic track affair").rows
    assert [(row["start"], row["end"]) for row in phases] == [(day(1), day(3)), (day(20), day(22))]
    assert all(row["labels"] and "affair" not in row["labels"] for row in phases)
    assert all(row["headline"] in row["articles"] for row in phases)


def test_filters_cut_a_timeline(news):
    assert tracked(news, f"affair until:{day(2)}") == ids("affair", 2)
    assert tracked(news, "affair source:local") == set()


def test_show_takes_a_topic_or_a_cluster(news):
    phases = ask(news, "topic track affair").rows
    for name in (phases[0]["topic"], phases[1]["cluster"].upper()):
        shown = ask(news, f"topic show {name}").rows
        assert [row["articles"] for row in shown] == [row["articles"] for row in phases]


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


def test_the_demo_shows_the_livedoor_affair_in_phases(demo):
    phases = list(demo.query("topic track ライブドア"))
    labels = {label for row in phases for label in row["labels"]}
    assert {"粉飾決算", "保釈"} <= labels
    assert not {"ライブ", "ドア", "ライブドア"} & labels
    assert (phases[0]["start"], phases[-1]["end"][:7]) == ("2006-01-16", "2007-03")
