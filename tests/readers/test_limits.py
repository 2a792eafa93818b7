"""Input at and past the stated limits, under a cap on memory."""

import gzip
import io
import json
import resource
import zipfile

import pytest

from indexing.tools import answers, json_lines, read, run_kazoe, stored, write
from kazoe_server.readers.inputs import FREE_EXPANSION, MAX_NESTING
from kazoe_server.readers.records import MAX_RECORD_SIZE
from kazoe_server.store.article import MAX_ARTICLE_CHARACTERS

MEMORY = 2 << 30
GOOD = '{"body": "良い記事。"}\n'


def index_capped(folder, *words):
    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, MEMORY))

    return run_kazoe("index", *words, "--corpus", folder, preexec_fn=cap)


def test_an_article_just_past_the_limit_is_refused(folder, tmp_path):
    text = "a" * (MAX_ARTICLE_CHARACTERS + 1)
    files = {
        "a.jsonl": f'{{"body": "{text}"}}\n{GOOD}',
        "b.json": f'[{{"body": "{text}"}}]',
        "c.csv": f"body\n{text}\n",
        "d.xml": f"<all><doc><body>{text}</body></doc></all>",
        "e.txt": text,
        "f.jsonl": f'{{"body": "{"a" * (MAX_RECORD_SIZE + (2 << 20))}"}}\n{{"body": "次。"}}',
    }
    paths = [write(tmp_path / name, content) for name, content in files.items()]
    done = index_capped(folder, *paths, "--only", "search")
    assert done.stdout.startswith("2 added, 0 replaced, 0 unchanged, 6 rejected.")
    assert done.stderr.count(f"an article may have {MAX_ARTICLE_CHARACTERS:,} characters") == 6


def test_an_article_at_the_limit_is_read(tmp_path):
    path = write(tmp_path / "a.jsonl", json.dumps({"body": "あ" * MAX_ARTICLE_CHARACTERS}))
    [article], _ = read(path)
    assert len(article.body) == MAX_ARTICLE_CHARACTERS


def test_five_megabytes_without_punctuation_and_odd_characters(folder, tmp_path):
    endless = "町の祭りに来た人は多く店は売上を伸ばし" * 88_000 + "最後は31歳の人"
    odd = "前\\u0000後は32歳の人😀と\\ud83d半分。失業率は\\u00004.5％"
    lines = json_lines([{"id": "long", "date": "2006-01-16", "body": endless}])
    lines += f'{{"id": "odd", "date": "2006-01-16", "title": "👩‍🔧\\u0000", "body": "{odd}"}}'
    assert len(endless.encode()) > 5_000_000
    done = index_capped(folder, write(tmp_path / "a.jsonl", lines))
    assert (done.returncode, done.stderr) == (0, "")
    ages, emoji = answers(folder, ["search [31..32]歳の人", "search 😀"]).values()
    assert [(hit["article"], hit["offset"]) for hit in ages] == [
        ("long", len(endless) - 5),
        ("odd", 4),
    ]
    assert emoji[0]["match"] == "😀"
    assert stored(folder)[1].body.startswith("前\0後は32歳の人😀と\ufffd半分")


def zipped(members):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return packed.getvalue()


def test_compression_bombs(folder, tmp_path):
    ten_gigabytes = gzip.compress(b"a" * (10 << 20)) * 1000
    bombs = {f"a.{kind}.gz": ten_gigabytes for kind in ("jsonl", "json", "csv", "txt")}
    bombs["twice.jsonl.gz"] = gzip.compress(ten_gigabytes)
    bombs["blank.jsonl.gz"] = gzip.compress(b" " * (1 << 20) + b"\n") * 10_000
    bombs["a.xlsx"] = zipped({"[Content_Types].xml": b" " * (FREE_EXPANSION + 1)})
    paths = [write(tmp_path / name, data) for name, data in bombs.items()]
    done = index_capped(folder, *paths, write(tmp_path / "good.jsonl", GOOD), "--only", "search")
    assert done.stdout.startswith(f"1 added, 0 replaced, 0 unchanged, {len(bombs)} rejected.")
    assert all("unpacks to" in line or "is larger" in line for line in done.stderr.splitlines())


@pytest.mark.parametrize(("layers", "articles"), [(MAX_NESTING, 1), (MAX_NESTING + 1, 0)])
def test_packing_within_packing(tmp_path, layers, articles):
    data = GOOD.encode()
    for _ in range(layers):
        data = gzip.compress(data)
    found, problems = read(write(tmp_path / "a.jsonl.gz", data))
    assert (len(found), len(problems)) == (articles, 1 - articles)
