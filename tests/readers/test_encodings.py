import random
import zipfile

import endec
import pytest

from indexing.tools import read, write

JAPANESE = ["utf-8", "shift_jis", "euc-jp", "iso-2022-jp"]
FEED = '<?xml version="1.0" encoding="{}"?><rss><item><title>{}</title></item></rss>'


def bodies(path, **options):
    articles, problems = read(path, **options)
    return [each.body for each in articles], problems


@pytest.mark.parametrize("encoding", JAPANESE)
@pytest.mark.parametrize("is_named", [False, True])
def test_characters_that_only_windows_has(tmp_path, encoding, is_named):
    text = "①髙島屋の山﨑さんが㈱を設立した。"
    path = write(tmp_path / "a.csv", endec.encode(f"body\n{text}\n", encoding))
    assert bodies(path, encoding=encoding if is_named else None) == ([text], [])


def test_half_width_kana_in_iso_2022_jp(tmp_path):
    assert bodies(write(tmp_path / "a.txt", "ﾃｽﾄです。", "iso2022_jp_ext")) == (["ﾃｽﾄです。"], [])


@pytest.mark.parametrize(
    ("declared", "actual", "title"),
    [
        ("Shift_JIS-2004", "shift_jis_2004", "鷗と𠮟"),
        ("ISO-8859-1", "cp1252", "Pokémon™"),
        ("Shift_JIS", "cp932", "ｱｲｳｴ"),
        ("EUC-JP", "euc_jp", "亜"),
        ("Shift_JIS", "utf-8", "変換された"),
        ("UTF-8", "cp932", "保存し直した"),
        ("UTF-16", "cp932", "保存し直した"),
        ("no-such", "cp932", "保存し直した"),
    ],
)
def test_a_declaration_holds_where_it_fits_the_bytes(tmp_path, declared, actual, title):
    [article], _ = read(write(tmp_path / "a.xml", FEED.format(declared, title), actual))
    assert article.title == title


def test_a_declaration_holds_after_much_ascii(tmp_path):
    title = "x " * 150_000 + "最後"
    [article], _ = read(write(tmp_path / "a.xml", FEED.format("EUC-JP", title), "euc_jp"))
    assert article.title == title


@pytest.mark.parametrize("encoding", JAPANESE[1:])
def test_text_after_much_ascii_is_not_misread(tmp_path, encoding):
    text = "body\n" + f"{'only english here ' * 100}\n" * 200 + "最後は日本語です。\n"
    path = write(tmp_path / "a.csv", endec.encode(text, encoding))
    found, [problem] = bodies(path)
    assert len(found) == 200 and "a.csv:202: it is not utf-8 text. Name its" in problem
    assert bodies(path, encoding=encoding)[0][-1] == "最後は日本語です。"


@pytest.mark.parametrize("encoding", JAPANESE)
def test_a_broken_character_costs_only_its_row(tmp_path, encoding):
    chance = random.Random(2)
    for _ in range(20):
        texts = [f"{n}番目の記事は長い。" for n in range(chance.randint(4, 30))]
        lines = [endec.encode(text, encoding) for text in texts]
        broken = chance.randrange(len(lines))
        lines[broken] += b"\xff"
        path = write(tmp_path / "a.csv", b"\n".join([b"body", *lines]))
        found, [problem] = bodies(path, encoding=None if encoding == "utf-8" else encoding)
        assert found == texts[:broken] + texts[broken + 1 :]
        assert f"a.csv:{broken + 2}: it is not {encoding} text" in problem


@pytest.mark.parametrize("encoding", JAPANESE[1:])
def test_a_broken_character_that_hides_the_encoding_leads_to_a_question(tmp_path, encoding):
    content = endec.encode("body\n最初の記事。\n", encoding) + b"\xff\n"
    found, problems = bodies(write(tmp_path / "a.csv", content))
    assert not found and all("ame its encoding" in problem for problem in problems) and problems


@pytest.mark.parametrize("encoding", JAPANESE)
def test_one_long_line_is_never_cut_inside_a_character(tmp_path, encoding):
    chance = random.Random(4)
    texts = ["".join(chance.choices("表示がぜ能ソ髙,x", k=50)) + "。" for _ in range(4000)]
    document = "[" + ",".join(f'{{"body":"{text}"}}' for text in texts) + "]"
    assert bodies(write(tmp_path / "a.json", endec.encode(document, encoding))) == (texts, [])


@pytest.mark.parametrize("encoding", [None, "Shift_JIS"])
def test_shift_jis_is_cp932(tmp_path, encoding):
    path = write(tmp_path / "a.csv", "本文\n①髙橋さんが㈱を設立した。\n", "cp932")
    assert read(path, encoding=encoding)[0][0].body == "①髙橋さんが㈱を設立した。"


@pytest.mark.parametrize("body", ["üééü", "é😀é", "１２３４５６７８９", "ｱｲｳ", "髙①"])
def test_little_text_in_utf8_is_taken_for_nothing_else(tmp_path, body):
    assert read(write(tmp_path / "a.txt", body))[0][0].body == body


def test_encoding_overrides(tmp_path):
    path = write(tmp_path / "a.csv", "body\ncafé\n", "latin-1")
    assert read(path, encoding="latin-1")[0][0].body == "café"


@pytest.mark.parametrize("text", ["、団体旅行の減", "間勤務の対象も、3歳の誕"])
def test_a_few_words_of_euc_jp_are_not_taken_for_cp932(tmp_path, text):
    [article], _ = read(write(tmp_path / "a.txt", text, "euc_jp"))
    assert article.body == text


@pytest.mark.parametrize("encoding", ["cp932", "utf-8"])
def test_names_in_a_zip_that_does_not_say_their_encoding(tmp_path, encoding):
    name = "東京の記事.txt".encode(encoding)
    with zipfile.ZipFile(path := tmp_path / "a.zip", "w") as archive:
        archive.writestr("x" * len(name), "本文。")
    [article], _ = read(write(path, path.read_bytes().replace(b"x" * len(name), name)))
    assert article.id == "東京の記事"
