"""`graph` through a real server, on model-written articles that are not in the training text."""

import pytest

import kazoe
from kazoe_server.indexing.build import build, index_articles
from kazoe_server.indexing.runners import jobs_for
from kazoe_server.store.article import Article
from kazoe_server.store.update import updating

NEWS = [
    Article(id, day, title, body, source, "")
    for id, day, source, title, body in [
        (
            "poll1",
            "2021-05-11",
            "東海テレビ",
            "内閣支持率 35%",
            "東海テレビは今月7日から3日間、世論調査を行いました。内閣を「支持する」と答えた人は、"
            "先月より9ポイント下がって35%でした。「支持しない」と答えた人は43%でした。"
            "各党の支持率は、自民党が33.7%、公明党が2.9%でした。",
        ),
        (
            "poll2",
            "2021-06-21",
            "西部新聞",
            "内閣支持率が上昇",
            "本社が19、20の両日に行った世論調査で、内閣支持率は5ポイント増の４１％だった。"
            "不支持率は３８％。首相は年内に50%を目指すとしている。",
        ),
        (
            "fuel1",
            "2021-07-14",
            "西部新聞",
            "ガソリン値上がり",
            "12日時点のレギュラーガソリンの全国平均価格は1リットル158.3円と、前の週の158.0円を上回った。"
            "ハイオク、軽油はそれぞれ169.1円、138.2円だった。",
        ),
        (
            "fuel2",
            "2021-07-16",
            "東海テレビ",
            "ｶﾞｿﾘﾝ高で運送業に打撃",
            "ｺｽﾄが膨らんでいます。12日時点のﾚｷﾞｭﾗｰｶﾞｿﾘﾝの価格は1リットル158.3円でした。",
        ),
        (
            "yen",
            "2021-07-20",
            "西部新聞",
            "円、小幅に上昇",
            "19日の東京外国為替市場は円買いが優勢だった。午後5時現在は1ドル=109円87銭。"
            "対ユーロは1ユーロ=129円45銭だった。",
        ),
        (
            "snow",
            "2022-02-08",
            "西部新聞",
            "山沿いで大雪",
            "7日の積雪は、津南町で3m41cm、湯沢町で268cm、妙高市で255cmとなった。",
        ),
        (
            "honey",
            "2022-03-30",
            "西部新聞",
            "蜂蜜の生産量、3年ぶり増",
            "農林水産省が29日発表した2021年の蜂蜜の生産量は、前年比4%増の2929トンだった。"
            "今年は3100トンを見込んでいる。",
        ),
        ("undated", None, "", "内閣支持率", "内閣支持率は77%だった。"),
    ]
]


@pytest.fixture
def folder(make_corpus):
    return make_corpus(NEWS)


@pytest.fixture
def news(folder):
    with kazoe.connect(folder) as corpus:
        yield corpus


def values(corpus, query):
    return [row["value"] for row in corpus.query(query)]


def test_each_statistic_gets_its_own_levels(news):
    wanted = {
        "内閣支持率": [35, 41],
        "内閣不支持率": [43, 38],
        "自民党支持率": [33.7],
        "レギュラーガソリン価格": [158, 158.3],
        "軽油価格": [138.2],
        "円相場": [109.87],
        "蜂蜜の生産量": [2929],
    }
    assert {name: values(news, f"graph {name}") for name in wanted} == wanted


def test_points_have_period_series_sentence_and_sources(news):
    first, second = news.query("graph 内閣支持率")
    assert (first["start"], first["end"], first["series"]) == (
        "2021-05-07",
        "2021-05-09",
        "東海テレビ",
    )
    assert (second["series"], second["unit"], second["article"]) == ("西部新聞", "%", "poll2")
    assert second["sentence"] == NEWS[1].body.partition("不支持")[0]

    before, repeated = news.query("graph レギュラーガソリン価格")
    assert (before["start"], repeated["start"]) == ("2021-07-05", "2021-07-12")
    assert repeated["sources"] == ["fuel1", "fuel2"]
    [halfwidth] = news.query("graph レギュラーガソリン価格 source:東海テレビ")
    assert halfwidth["sentence"] == NEWS[3].body.partition("。")[2]

    depths = {row["series"]: (row["value"], row["unit"]) for row in news.query("graph 積雪")}
    assert depths == {"津南町": (341, "cm"), "湯沢町": (268, "cm"), "妙高市": (255, "cm")}


def test_several_names_and_options(news):
    rows = list(news.query("graph 内閣支持率、内閣不支持率"))
    assert len({row["series"] for row in rows}) == 4
    assert values(news, "graph 内閣支持率, 内閣不支持率 sort:largest") == [43, 41, 38, 35]
    assert values(news, "graph 内閣支持率 since:2021-06") == [41]
    assert values(news, "graph 内閣支持率 until:2021-05-08") == [35]


def test_no_match_gives_no_rows_and_the_nearest_names(news):
    for name in ("民主党支持率", "アメリカの蜂蜜の生産量", "灯油価格", "の", "123"):
        assert values(news, f"graph {name}") == [], name
    note = news.query("graph 民主党支持率").notes[0]
    assert "支持率" in note.partition("nearest")[2]
    with pytest.raises(kazoe.QueryError, match="up to 12 names"):
        news.query(f"graph {'率' * 101}")


def test_the_mark_is_on_the_figure_and_not_on_an_equal_digit(make_corpus):
    article = {"date": "2021-08-06", "title": "厚生労働省", "body": "　5月の完全失業率は5%だった。"}
    with kazoe.connect(make_corpus([article])) as corpus:
        [row] = corpus.query("graph 完全失業率")
    assert (row["sentence"], row["mark"]) == ("5月の完全失業率は5%だった。", [9, 2])
    assert 0.3 < row["confidence"] <= 1


def test_figures_are_cited_and_filtered_by_a_range(news):
    [row] = news.query("figures 内閣支持率 [40..]")
    cited = {field: row[field] for field in ("value", "date", "title", "source")}
    assert cited == {
        "value": 41,
        "date": "2021-06-21",
        "title": NEWS[1].title,
        "source": "西部新聞",
    }
    assert values(news, "figures 積雪 [2.6..]m sort:value") == [268, 341]
    assert "38 to 43%" in " ".join(news.query("figures 内閣不支持率 [90..]").notes)


def test_a_party_s_support_is_in_no_line_of_the_cabinet_s(news):
    assert values(news, "figures 内閣支持率") == [35, 41]
    with pytest.raises(kazoe.QueryError, match="counted in cm"):
        news.query("figures 積雪 [100..]円")


def test_lines_and_years_can_be_chosen(news):
    assert values(news, "graph 積雪 series:湯沢町") == [268]
    assert values(news, "graph 2021年6月の内閣支持率の推移") == [41]
    assert values(news, "graph 内閣支持率 topic:poll-that-is-not") == []


def test_by_asks_for_periods_of_a_length(news):
    assert values(news, "graph 蜂蜜の生産量 by:year") == [2929]
    polls = news.query("graph 内閣支持率 by:year")
    assert len(list(polls)) == 2 and "all its points are shown" in " ".join(polls.notes)
    with pytest.raises(kazoe.QueryError, match="one period"):
        news.query("graph 内閣支持率 by:source")


def test_uncertain_points_can_be_asked_for(news):
    sure, everything = (
        list(news.query(f"graph ガソリン価格 {more}")) for more in ("", "confidence:all series:all")
    )
    assert {row["value"] for row in sure} < {row["value"] for row in everything}


def test_an_uncertain_point_can_be_rejected_and_twice_is_once(news):
    sure, query = values(news, "figures ガソリン価格"), "figures ガソリン価格 confidence:all"
    doubtful = next(row for row in news.query(query) if row["value"] not in sure)
    for _ in range(2):
        news.query(f"graph reject {doubtful['point']}")
    assert doubtful["value"] not in values(news, query)
    assert len(list(news.query("graph corrections"))) == 1


def test_two_names_without_a_comma_get_the_fix(news):
    for joined in ("内閣支持率と内閣不支持率", "内閣支持率 内閣不支持率"):
        assert news.query(f"graph {joined}").notes[0].endswith("graph 内閣支持率, 内閣不支持率")


def test_a_rejection_is_for_one_graph_and_outlasts_an_edit(folder, news):
    point = list(news.query("graph レギュラーガソリン価格"))[-1]
    news.query(f"graph reject {point['point']}")
    with jobs_for() as jobs, updating(folder) as update:
        update.remove_articles([update.key_of("fuel1")])
        update.add_articles([NEWS[2]._replace(body=f"資源エネルギー庁が発表した。{NEWS[2].body}")])
        build(update, jobs)
    assert point["value"] not in values(news, "graph レギュラーガソリンの価格")
    assert point["value"] in values(news, "graph ガソリン価格")


def test_another_company_s_or_place_s_figure_is_never_the_answer(make_corpus):
    articles = [
        ("トヨタに迫るホンダ", "ホンダの昨年度の営業利益は6300億円だった。"),
        ("大阪は改善、沖縄は悪化", "沖縄県の先月の完全失業率は5.1%だった。"),
        ("日本の株価に影響も", "アメリカの先月の失業率は6.3%だった。"),
    ]
    dated = [{"date": "2021-06-20", "title": title, "body": body} for title, body in articles]
    with kazoe.connect(make_corpus(dated)) as corpus:
        assert values(corpus, "graph ホンダの営業利益") == [6300e8]
        for name in ("トヨタの営業利益", "大阪の失業率", "日本の失業率"):
            assert not {6300e8, 6.3} & set(values(corpus, f"graph {name} confidence:all")), name
        assert values(corpus, "graph 大阪の失業率") == []


def test_the_list_agrees_with_the_graphs(demo):
    rows = list(demo.query("graph"))
    assert len(rows) <= 20 and len(list(demo.query("graph limit:all"))) >= len(rows)
    assert "内閣支持率" in [row["name"] for row in rows[:4]]
    for row in rows:
        assert values(demo, f'graph "{row["name"]}"'), row
    assert "series:all has no effect" in demo.query("graph series:all").notes[0]


def test_corrections_survive_reindexing(folder, news):
    point = next(iter(news.query("graph 内閣不支持率")))["point"]
    news.query(f"graph reject {point}")
    news.query("graph alias 人気 = 内閣不支持率")
    with jobs_for() as jobs, updating(folder) as update:
        update.reset("figures")
        build(update, jobs)
    assert values(news, "graph 人気") == [38]
    assert [row["key"] for row in news.query("graph corrections")] == [point, "人気"]

    news.query(f"graph restore {point}")
    news.query("graph unalias 人気")
    assert values(news, "graph 内閣不支持率") == [43, 38]
    assert values(news, "graph 人気") == []
    for mistake in (f"restore {point}", "reject 0000", "unalias 人気", "alias 人気"):
        with pytest.raises(kazoe.QueryError):
            news.query(f"graph {mistake}")


def test_articles_come_and_go(make_corpus, news):
    folder = make_corpus(NEWS[1:])
    with kazoe.connect(folder) as corpus:
        assert values(corpus, "graph 内閣支持率") == [41]
        index_articles(folder, NEWS[:1])
        assert list(corpus.query("graph 内閣支持率")) == list(news.query("graph 内閣支持率"))
        with jobs_for() as jobs, updating(folder) as update:
            update.remove_articles([update.key_of("poll2")])
            build(update, jobs)
        assert values(corpus, "graph 内閣支持率") == [35]


def test_a_corpus_for_search_only_says_so(make_corpus):
    with (
        kazoe.connect(make_corpus(NEWS, only_search=True)) as corpus,
        pytest.raises(kazoe.KazoeError, match="search only"),
    ):
        corpus.query("graph 内閣支持率")


def graph_of(make_corpus, name, articles):
    dated = [
        Article(str(at), f"2021-{at:02}-20", title, body, "西部新聞", "")
        for at, (title, body) in enumerate(articles, 1)
    ]
    with kazoe.connect(make_corpus(dated)) as corpus:
        return [(row["series"], row["value"]) for row in corpus.query(f"graph {name}")]


def test_one_sentence_is_enough(make_corpus):
    points = graph_of(make_corpus, "内閣支持率", [("", "内閣支持率は41%だった。")])
    assert points == [("内閣支持率", 41)]


def test_near_values_of_other_things_stay_out(make_corpus):
    poll = (
        "本社が17日に行った世論調査で、内閣支持率は42%だった。男性は44%、女性は40%だった。"
        "消費税を「引き下げるべきだ」とする人は47%に上った。"
    )
    abroad = "カナダで18日に公表された調査で、保守党は支持率41%となった。"
    articles = [("内閣支持率が横ばい", poll), ("カナダ総選挙は接戦", abroad)]
    assert graph_of(make_corpus, "内閣支持率", articles) == [("西部新聞", 42)]


def test_the_title_names_the_owner(make_corpus):
    filing = "{}は19日、民事再生法の適用を申請した。負債総額は{}億円。"
    articles = [
        ("青森県の旅館「ミナトヤ」が経営破綻", filing.format("青森県の旅館ミナトヤ", 12)),
        ("山田電工、民事再生法を申請", filing.format("山田電工", 3400)),
    ]
    assert graph_of(make_corpus, "負債総額", articles) == [
        ("旅館ミナトヤ", 12e8),
        ("山田電工", 3400e8),
    ]
