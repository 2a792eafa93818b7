import numpy as np
import pytest

from kazoe_server.topics.clustering.evidence import Evidence
from kazoe_server.topics.features.background import shipped_background
from kazoe_server.topics.features.bags import read_bags


@pytest.mark.parametrize(
    ("days", "shares_name"),
    [
        pytest.param([0, 1, 2, 3, 4, 5], True, id="one burst"),
        pytest.param([0, 30, 60, 200, 230, 260], True, id="a sequel"),
        pytest.param([0, 30, 60, 61, 90, 120], False, id="side by side for months"),
    ],
)
def test_a_shared_name_counts_in_a_burst_or_after_a_pause(days, shares_name):
    texts = [("ゼトランを捜索", "")] * 3 + [("ゼトランの株価", "")] * 3
    evidence = Evidence(read_bags(texts, ()), np.array(days), shipped_background())
    comparison = evidence.compare(np.repeat([0, 3], 3), np.array([0]), np.array([3]))
    assert comparison.shares_name.tolist() == [shares_name]
