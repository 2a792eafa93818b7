import kazoe


def test_fields_their_values_and_periods_are_completed(make_corpus):
    areas = ["沖縄", "沖縄", "北 海道"]
    folder = make_corpus([{"body": "観光客", "fields": {"地域": area}} for area in areas])
    with kazoe.connect(folder) as corpus:

        def completed(text):
            return [text[: each["start"]] + each["text"] for each in corpus.complete(text)]

        assert completed("count a where:") == ["count a where:地域="]
        assert completed("count a where:地域=") == [
            "count a where:地域=沖縄",
            'count a where:地域="北 海道"',
        ]
        assert corpus.complete("count a where:地域=沖")[0]["detail"] == "2 articles"
        assert completed("count a where:業種=") == []
        assert completed("count a by:year,地") == ["count a by:year,地域"]
        assert completed("count a by:year,") == ["count a by:year,source", "count a by:year,地域"]
        assert completed("count a by:q") == ["count a by:quarter"]
        assert completed("count a since:先") == ["count a since:先週", "count a since:先月"]


def test_unwatch_completes_what_is_watched(make_corpus):
    with kazoe.connect(make_corpus([{"body": "観光客が増えた。"}])) as corpus:
        corpus.query("watch 観光客 in:body")
        corpus.query("watch 値上げ")
        assert [each["text"] for each in corpus.complete("unwatch 観")] == ["観光客 in:body"]
        assert len(corpus.complete("unwatch ")) == 2
