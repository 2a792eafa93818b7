import numpy as np
import pytest

from kazoe_server.topics.columns import ShardColumn


def column(*parts):
    return ShardColumn([{"values": part} for part in parts], "values")


@pytest.mark.parametrize(
    "parts",
    [
        [np.uint8([255, 1]), np.uint8([]), np.uint16([65535]), np.uint32([2**32 - 1, 7])],
        [np.int16([-1, 3]), np.int16([-9])],
        [np.int32([-400]), np.int32([20_000])],
        [np.int64([2**60]), np.int64([5])],
    ],
)
def test_a_column_reads_as_its_parts_end_to_end(parts):
    whole, found = np.concatenate(parts), column(*parts)
    places = np.random.default_rng(0).integers(len(whole), size=30)
    assert found[places].tolist() == list(map(found.item, places)) == whole[places].tolist()
    assert found.copy().tolist() == whole.tolist()


@pytest.mark.parametrize("place", [-1, 2])
def test_a_column_reads_nothing_outside_its_parts(place):
    with pytest.raises(IndexError):
        column(np.uint8([1, 2]))[np.array([0, place])]
