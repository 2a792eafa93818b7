"""The figures that a brief tells."""

import kazoe

MONTHLY = [
    {"date": f"2021-{month + 1:02}-28", "body": f"{month}月の完全失業率は2.{month}%だった。"}
    for month in range(1, 4)
]


def figure_rows(corpus, query):
    return [row for row in corpus.query(query) if row["section"] == "figure"]


def told(make_corpus, *bodies):
    articles = [*MONTHLY, *({"date": "2021-05-28", "body": body} for body in bodies)]
    with kazoe.connect(make_corpus(articles)) as corpus:
        return [(row["name"], row["value"]) for row in figure_rows(corpus, "brief")]


def test_a_statistic_that_recurs_comes_before_one_that_is_reported_once(make_corpus):
    once = "27日の市長選挙の投票率は41.25%だった。"
    recurring = "総務省が28日に発表した労働力調査によると、4月の完全失業率は2.8%だった。"
    assert told(make_corpus, once, recurring) == [("完全失業率", 2.8), ("投票率", 41.25)]


def test_a_figure_recalled_from_years_ago_is_no_news(make_corpus):
    assert told(make_corpus, "2009年7月の完全失業率は5.5%だった。") == []


def test_a_figure_in_another_unit_than_its_graph_is_not_told(make_corpus):
    articles = [
        {"date": f"2021-{month + 1:02}-28", "body": f"{month}月の輸出額は{month}200億円だった。"}
        for month in range(1, 5)
    ]
    articles.append({"date": "2021-06-28", "body": "5月の輸出額は48億ドルだった。"})
    with kazoe.connect(make_corpus(articles)) as corpus:
        assert [row["value"] for row in figure_rows(corpus, "brief until:2021-05")] == [4200e8]
        assert figure_rows(corpus, "brief") == []


def test_a_rejected_figure_leaves_the_brief(make_corpus):
    with kazoe.connect(make_corpus(MONTHLY)) as corpus:
        [row] = figure_rows(corpus, "brief")
        corpus.query(f"graph reject {row['point']}")
        assert figure_rows(corpus, "brief") == []
