import math
import random
from itertools import combinations, pairwise

import numpy as np
import pytest

from kazoe_query.errors import QueryError
from kazoe_server.search import ranges
from kazoe_server.search.ranges import histogram, range_numbers
from search.engine import Engine, article

PAPER = [
    [[1, 2], [213, 215]],
    [[300, 330, 350]],
    [[1], [1_000_000]],
    [[180, 200], [1000]],
]


def ends(values, **options):
    return [(each.low, each.high) for each in histogram(np.array(values, float), **options)]


@pytest.mark.parametrize("times", [1, 3, 1000])
@pytest.mark.parametrize("groups", PAPER)
def test_the_papers_groupings_hold_however_often_the_values_occur(groups, times):
    values = [value for group in groups for value in group]
    assert ends(values * times) == [(group[0], group[-1]) for group in groups]
    numbers = [number for number, group in enumerate(groups) for _ in group]
    assert range_numbers(np.array(values * times, float)).tolist() == numbers * times


def test_the_partition_is_the_most_probable_of_all():
    def log_probability(places, counts, starts):
        total = 0
        for first, last in pairwise([*starts, len(places)]):
            part = np.repeat(places[first:last], counts[first:last])
            spread = np.eye(len(part)) + ranges.PRIOR_SPREAD**2
            scatter = ((part - part.mean()) ** 2).sum()
            total += math.log(math.factorial(len(part) - 1))
            total -= (scatter + np.linalg.slogdet(spread)[1]) / 2
        return total

    generator = np.random.default_rng(1)
    for _ in range(30):
        places = generator.uniform(0.3, 4, 6).cumsum()
        counts = generator.integers(1, 6, 6)
        cuts = (cut for size in range(6) for cut in combinations(range(1, 6), size))
        best = max(([0, *cut] for cut in cuts), key=lambda s: log_probability(places, counts, s))
        assert ranges._partition(places, counts).tolist() == best


def test_signs_and_zero_never_share_a_range():
    assert ends([-0.2, -0.1, 0, 0, 0.1, 0.2, 1000]) == [
        (-0.2, -0.1),
        (0, 0),
        (0.1, 0.2),
        (1000, 1000),
    ]
    assert ends([-1000, -950, -3, -2]) == [(-1000, -950), (-3, -2)]
    assert ends([0, 0]) == [(0, 0)]


def test_years_fall_into_eras_but_prices_of_that_size_stay_together():
    assert ends([1944, 1945, 1945, 2005, 2006, 2008]) == [(1944, 1945), (2005, 2008)]
    assert ends([1900, 1950, 1980, 2000, 2100]) == [(1900, 2100)]
    assert ends([1900, 2000], years=True) == [(1900, 1900), (2000, 2000)]


def test_many_values_give_the_modes_that_they_were_drawn_from():
    generator = np.random.default_rng(2)
    modes = {30: 20_000, 5000: 30_000, 2e8: 50_000}
    values = np.concatenate([mode * generator.lognormal(0, 0.15, n) for mode, n in modes.items()])
    found = histogram(values)
    assert [each.size for each in found] == list(modes.values())
    assert histogram(generator.permutation(values)) == found


@pytest.mark.parametrize(
    "draw",
    [
        lambda generator: 10 ** generator.uniform(0, 12, 100_000),
        lambda generator: generator.normal(16_000, 300, 100_000),
        lambda generator: generator.normal(0, 5, 100_000).round(1),
        lambda generator: generator.integers(1900, 2030, 100_000).astype(float),
    ],
)
def test_many_values_give_a_histogram_that_fits_a_screen(draw):
    values = draw(np.random.default_rng(3))
    found = histogram(values)
    assert 3 <= len(found) <= ranges.SCREENFUL
    assert max(each.size for each in found) < 0.6 * len(values)


def test_extreme_values_are_all_accounted_for():
    values = np.array([-1e300, -1e-300, 0, 1e-300, 1, 1e300, 1e300])
    assert sum(each.size for each in histogram(values)) == len(values)


@pytest.fixture(scope="module")
def engine(tmp_path_factory):
    generator = random.Random(4)
    prices = [int(10 ** generator.uniform(1, 6)) for _ in range(300)]
    articles = [
        article(f"p{n}", f"価格は{price}円。", source="甲乙"[n % 2])
        for n, price in enumerate(prices)
    ]
    articles.append(article("y", "1900年に3人、二〇〇〇年に四人、2000年に900人。"))
    return Engine(tmp_path_factory.mktemp("numbers"), articles)


@pytest.mark.parametrize("pattern", ["{}円", "は{}", "価格は{}円。", "{}円 source:甲", "価格*{}円"])
def test_each_row_counts_the_hits_of_its_range(engine, pattern):
    rows = engine.rows(f"numbers {pattern.format('[..]')}")
    assert len(rows) > 3
    assert all(below["high"] < above["low"] for below, above in pairwise(rows))
    for row in rows:
        narrowed = pattern.format(f"[{row['low']}..{row['high']}]")
        values = [hit["values"][0] for hit in engine.rows(f"search {narrowed}")]
        assert (min(values), max(values), len(values)) == (row["low"], row["high"], row["count"])
        assert values.count(row["commonest"]) == max(map(values.count, values))
    total = engine.rows(f"count {pattern.format('[..]')}")[0]["hits"]
    assert sum(row["count"] for row in rows) == total


def test_the_unit_tells_that_round_numbers_are_years(engine):
    assert engine.column("numbers [..]年", "count") == [1, 2]


def test_of_several_ranges_the_open_one_is_reported(engine):
    result = engine.result("numbers [1990..2010]年に[..]人")
    assert [row["low"] for row in result.rows] == [4, 900]
    assert "range 2 of 2" in result.notes[0]


def test_a_pattern_without_a_range_is_refused_with_a_fix(engine):
    with pytest.raises(QueryError) as refusal:
        engine.rows("numbers 円")
    assert refusal.value.fix == "numbers [..]円"


def test_no_values_come_with_a_hint(engine):
    result = engine.result("numbers [..]ドル")
    assert not list(result.rows) and "ドル does not occur" in result.notes[0]
