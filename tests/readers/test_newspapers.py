"""Many articles in one text file, and text files that only look like it."""

import pytest

from indexing.tools import deliveries, read, write
from kazoe_server.store.article import Article

STORIES = [
    ("港の祭り", "2006/01/16", "　人出は多かった。\n\n　来年も開く。"),
    ("桜が咲く。", "2006/02/03", "　今年は早い。"),
]


def test_the_tagged_text_of_a_newspapers_disc(tmp_path):
    tags = [("ＩＤ", "０００１"), ("Ｃ０", "９５０１１７００１"), ("ＡＤ", "４１")]
    tags += [("ＡＦ", "９５０１１７Ｅ０９"), ("Ｔ１", "港の祭り"), ("Ｓ１", "　’９５．１．１７")]
    tags += [("Ｓ２", "　雨だった。"), ("Ｔ２", "　雨だった。"), ("Ｔ２", "　人出は多い。")]
    text = "".join(f"＼{tag}＼{value}\r\n" for tag, value in [*tags, ("ＫＡ", "マツリ")])
    fields = {"朝夕刊": "夕刊", "ページ": "9", "面種": "41"}
    body = "　雨だった。\n　人出は多い。"
    expected = Article("950117001", "1995-01-17", "港の祭り", body, "", "", "", fields)
    assert read(write(tmp_path / "mai1995.txt", text * 2, "cp932")) == ([expected] * 2, [])


@pytest.mark.parametrize(
    ("layout", "source"),
    [
        ("{0}\n{1}　ひふみ新報　朝刊　１５ページ　３２０文字\n\n{2}\n\n", "ひふみ新報"),
        ("{0}\n{1} ひふみ新報 朝刊 15頁 (全320字)\n{2}\n", "ひふみ新報"),
        ("{0}\n\n{1} ひふみ新報 15頁\n\n{2}\n----------\n", "ひふみ新報"),
        ("{1} 朝刊 1経済 007 00320文字\n{0}\n{2}\n\n", ""),
        ("No.00001\n{1} 朝刊 1経済 007ページ\n{0}\n{2}\n\n", ""),
        ("{0}\nひふみ新報 {1} 朝刊\n{2}\n\n", "ひふみ新報"),
        ("見出し：{0}\n日付：{1}\n\n{2}\n\n", ""),
        ("【日付】\n{1}\n【出典】ひふみ新報\n【見出し】{0}\n【本文】\n{2}\n---\n", "ひふみ新報"),
        ("{0}\n{1} ひふみ通信 320文字\n{2}\n\n", "ひふみ通信"),
    ],
)
def test_a_databases_download(tmp_path, layout, source):
    text = "".join(layout.format(*story) for story in STORIES)
    articles, problems = read(write(tmp_path / "a.txt", text))
    expected = [(day.replace("/", "-"), title, body, source) for title, day, body in STORIES]
    assert ([each[1:5] for each in articles], problems) == (expected, [])


def test_one_article_under_labels_has_its_files_name(tmp_path):
    body = "市長：「人出は多い。」\n出典：市"
    path = write(tmp_path / "a.txt", f"タイトル: 祭り\n日付: 2006/1/16\n記者: 山田\n\n{body}")
    expected = Article("a", "2006-01-16", "祭り", body, "", "", "", {"記者": "山田"})
    assert read(path) == ([expected], [])


@pytest.mark.parametrize(
    ("layout", "count"),
    [
        ("■{0}（{1}）\n{2}\n\n", 3),
        ("{1}\n{0}\n{2}\n\n", 3),
        ("{0}\n{1}\n{2}\n\n", 3),
        ("{0}\n{1} ひふみ通信\n{2}\n\n", 2),
    ],
)
def test_many_articles_in_an_unknown_layout_do_not_become_one(tmp_path, layout, count):
    path = write(tmp_path / "a.txt", layout.format(*STORIES[0]) * count)
    articles, [problem] = read(path)
    assert not articles and problem.endswith("add --element body")
    assert len(read(path, element="body")[0]) == 1


def test_what_stands_before_the_first_article_is_reported(tmp_path):
    text = "検索結果 1件\n\n港の祭り\n夜まで続く\n2006/01/16 新報 朝刊\n人出は多い。\n"
    [article], [problem] = read(write(tmp_path / "a.txt", text))
    assert (article.title, article.fields) == ("港の祭り 夜まで続く", {"朝夕刊": "朝刊"})
    assert problem.endswith("skipped: a note: 検索結果 1件")


@pytest.mark.parametrize(
    "text",
    [
        "事件の経過\n2006/01/16 捜索\n2006/01/23 逮捕\n2006/02/13 起訴\n以上だ。",
        "事件の経過\n社長が逮捕された。\n" + "2006/01/16\n捜索が続いた。\n" * 3 + "以上です。",
        "巡回展\n2006/01/16 東京\n初日は無料。\n次の会場\n2006/02/01 大阪\n予約が要る。",
        "新製品\n2006年1月16日\n来月に出す。\n発売日\n2006年2月1日\n予約もできる。",
    ],
)
def test_dates_inside_one_article_do_not_split_it(tmp_path, text):
    [article], _ = read(write(tmp_path / "a.txt", text))
    assert article.body.endswith(text[-4:])


def test_the_first_line_of_a_wrapped_sentence_is_no_title(tmp_path):
    text = "市は十六日に開いた会議で、来年度からの物価\n"
    text += "高対策をまとめ、補正予算案を来月の議会に出\nすと決めた。"
    [article], _ = read(write(tmp_path / "a.txt", text))
    assert (article.title, article.body) == ("", text)


def test_aozora_bunko(tmp_path):
    rule = "-" * 40
    text = (
        f"岬\n山田一郎\n\n{rule}\n【テキスト中に現れる記号について】\n（例）岬《みさき》\n{rule}\n"
    )
    text += "\n［＃２字下げ］白い｜灯台《とうだい》に※［＃「區＋鳥」、第3水準1-94-69］がいた。"
    text += "\n\n底本：「全集」\n1990年1月1日発行\n"
    [article], _ = read(write(tmp_path / "a.txt", text, "cp932"))
    assert article[1:4] == (None, "岬", "白い灯台に鷗がいた。")
    assert article.fields == {"author": "山田一郎", "底本": "「全集」"}


def test_files_of_one_name_are_told_apart_by_their_path(tmp_path):
    paths = [write(tmp_path / city / "1.txt", "晴れだ。") for city in ("osaka", "tokyo")]
    found, _ = deliveries(tmp_path)
    assert [(each.article.id, each.origin.file) for each in found] == [
        ("1", str(path.resolve())) for path in paths
    ]
