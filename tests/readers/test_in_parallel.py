"""JSON Lines that workers read give what one process gives."""

import gzip
import json
import random

import pytest

from indexing.tools import stored, write
from kazoe_server.readers import Reading, json_values
from kazoe_server.readers.inputs import find_inputs
from kazoe_server.readers.records import ReadOptions
from kazoe_server.store.blocks import CompressedBatch

ODD_LINES = [
    b"",
    b"{broken",
    b'{"text": "\xff"}',
    b'{"kazoe": "word", "key": "abc", "value": ""}',
    '{"items": [{"text": "一。"}, {"text": "二。"}]}'.encode(),
    '{"id": 12345678901234567890123, "text": "長い番号。"}'.encode(),
    '{"text": "欄がある。", "面": "1", "日": "2020-01-02"}'.encode(),
]


def line(number):
    record = {"id": number, "date": "2020-01-01", "text": f"{number}番目の記事。" * 30}
    return json.dumps(record, ensure_ascii=False).encode()


@pytest.fixture(autouse=True)
def small_chunks(monkeypatch):
    monkeypatch.setattr(json_values, "_CHUNK", 1)  # so each block that is read makes one


def outcome(path, in_parallel):
    problems, articles, compressed = [], [], 0
    options = ReadOptions(names={"source": "面"})
    reading = Reading(find_inputs([str(path)]), options, problems.append, in_parallel)
    for batch in reading.batches():
        compressed += isinstance(batch, CompressedBatch)
        articles += batch.articles() if isinstance(batch, CompressedBatch) else batch
    return compressed, (articles, problems, reading.settings, reading.summary())


@pytest.mark.parametrize("seed", range(4))
def test_odd_lines_and_damage_are_reported_in_their_places(tmp_path, seed):
    chance = random.Random(seed)
    lines = list(map(line, range(1500)))
    for odd in ODD_LINES:
        lines.insert(chance.randrange(300, 1200), odd)
    packed = gzip.compress((b"\r\n" if seed == 1 else b"\n").join(lines))
    path = write(tmp_path / "a.jsonl.gz", packed[:-500] if seed % 2 else packed)
    compressed, in_parallel = outcome(path, map)
    assert compressed and in_parallel == outcome(path, None)[1]
    assert len(in_parallel[0]) > 1200


def test_real_workers_add_new_articles_and_know_old_ones(cli, folder, tmp_path):
    path = write(tmp_path / "a.jsonl", b"\n".join(map(line, [*range(500), 7])))
    assert cli("index", path, "--only", "search").out.startswith("500 added, 0 replaced, 1 unch")
    assert [each.id for each in stored(folder)] == list(map(str, range(500)))
    assert cli("index", path, "--only", "search").out.startswith("0 added, 0 replaced, 501 unch")
