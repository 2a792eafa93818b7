"""How a corpus's figures are divided among tables as articles come and go."""

from types import SimpleNamespace

from figures.records import figure
from kazoe_query.time.period import months
from kazoe_server.figures import build
from kazoe_server.figures.table import FigureTable, columns_of, table_names
from kazoe_server.store.article import Article
from kazoe_server.store.update import Changes, updating


def a_figure_each(batch):
    _words, articles = batch
    return [columns_of([figure(key, key, months(2020, 1)) for key, _article in articles])]


def sizes_after(folder, monkeypatch, additions, removed=()):
    monkeypatch.setattr(build, "read_batch", a_figure_each)
    jobs = SimpleNamespace(map=lambda _label, job, work, _total: map(job, work))
    with updating(folder) as update:
        first = 1
        for count in additions:
            keys = range(first, first := first + count)
            update.add_articles([Article(str(key), None, "", "文", "", "") for key in keys])
            build.update(update, Changes(keys, []), jobs)
        build.update(update, Changes([], list(removed)), jobs)
        return [len(FigureTable(update.arrays(name))) for name in table_names(update)]


def test_new_figures_take_in_the_last_table_unless_it_is_far_larger(folder, monkeypatch):
    assert sizes_after(folder, monkeypatch, [20, 1, 2]) == [20, 3]


def test_a_large_update_makes_several_tables(folder, monkeypatch):
    monkeypatch.setattr(build, "_FULL_TABLE", 50)
    assert sizes_after(folder, monkeypatch, [110]) == [50, 50, 10]


def test_a_table_goes_with_its_last_figure(folder, monkeypatch):
    assert sizes_after(folder, monkeypatch, [20, 1], removed=[5, 21]) == [19]
