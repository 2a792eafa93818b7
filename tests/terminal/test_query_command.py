"""`kazoe query`, as a whole process."""

import csv
import io
import json
import re
import subprocess
import sys
from pathlib import Path

import pexpect
import pytest

from kazoe.render.text import ACTING
from kazoe_query.version import __version__

KAZOE = [sys.executable, "-m", "kazoe"]
pytestmark = pytest.mark.usefixtures("demo_folder")


def kazoe(*arguments, stdin=b""):
    done = subprocess.run([*KAZOE, *arguments], input=stdin, capture_output=True, check=False)
    return done.returncode, done.stdout.decode(), done.stderr.decode()


def test_version():
    assert kazoe("--version") == (0, f"kazoe {__version__}\n", "")


def test_jsonl_and_csv_hold_every_row_and_nothing_else(demo):
    rows = list(demo.query("search 円"))
    status, out, err = kazoe("query", "search 円", "--format", "jsonl")
    assert (status, [json.loads(each) for each in out.splitlines()]) == (0, rows)
    assert "model-written" in err
    table = csv.DictReader(io.StringIO(kazoe("query", "--format", "csv", "search 円")[1]))
    assert [(row["article"], int(row["offset"])) for row in table] == [
        (row["article"], row["offset"]) for row in rows
    ]


def test_no_rows_is_an_answer_with_the_hint_on_standard_error():
    status, out, err = kazoe("query", "search 存在しない言葉", "--format", "csv")
    assert (status, out) == (0, "article,date,source,title,field,offset,left,match,right,values\n")
    assert err.count("note: ") == 2


def test_jsonl_is_exact_and_utf8_whatever_the_locale(unruly, unruly_folder, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    out = kazoe("query", "search 目印", "--corpus", unruly_folder, "--format", "jsonl")[1]
    assert not ACTING.search(out.replace("\n", ""))
    assert [json.loads(each) for each in out.splitlines()] == list(unruly.query("search 目印"))


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["query", "serch 円"], 2, "Did you mean: search 円"),
        (["query", "search 円 sort:value"], 2, "^^"),
        (["query"], 2, "give one query"),
        (["query", "status", "--out", "a.pdf"], 2, ".xlsx"),
        (["query", "-", "--out", "a.png"], 2, "one query"),
        (["query", "status", "--connect", "localhost"], 2, "tcp://"),
        (["qeury"], 2, "Try: query"),
        (["query", "戻る"], 2, "only in the REPL"),
        (["query", "run 朝"], 2, "No query is saved as 朝"),
        (["query", "status", "--title", "朝"], 2, "goes with --out"),
        (["query", "status", "--corpus", "missing"], 1, "There is no corpus"),
        (["query", "--file", "missing"], 1, "missing"),
        (["query", "status", "--out", "missing/a.csv"], 1, "Cannot write"),
    ],
)
def test_failures(arguments, status, message):
    result = kazoe(*arguments)
    assert result[:2] == (status, "")
    assert message in result[2] and "Traceback" not in result[2]


@pytest.mark.parametrize("words", [["count", "円"], ["円は何件？", "--format", "csv"]])
def test_a_query_needs_no_subcommand(words):
    assert (answer := kazoe(*words))[0] == 0 and answer == kazoe("query", *words)


def test_a_person_who_writes_a_file_is_told_so_in_words():
    arguments = ["query", "円の件数を年別に", "--out", "a.csv"]
    shown = pexpect.spawn(KAZOE[0], [*KAZOE[1:], *arguments], encoding="utf-8", timeout=None).read()
    assert "count 円 by:year" in shown and "Wrote a.csv: 6 rows." in shown and "meta:" not in shown
    assert "meta: {" in kazoe(*arguments)[2]


def test_a_bad_line_is_reported_and_the_others_are_answered():
    lines = "\ufeffcount 円\r\n\r\n# a comment\r\ncount [2..1]\r\ncount ドル\r\n".encode()
    Path("queries.kazoe").write_bytes(lines)
    for source in (["-"], ["--file", "queries.kazoe"]):
        status, out, err = kazoe("query", *source, "--format", "csv", stdin=lines)
        assert (status, len(out.splitlines()), out.count("hits,articles")) == (2, 3, 1)
        assert "line 4: error" in err


def test_a_question_shows_its_query_and_the_next_line_refines_it(demo):
    lines = "ライブドアの記事は何件？\n月別に\n終了\nstatus\n".encode()
    status, out, err = kazoe("query", "-", stdin=lines)
    (total,) = demo.query("count ライブドア")
    assert status == 0 and out.startswith(f"Found {total['hits']} hits in") and "2006-01" in out
    assert "→ count ライブドア by:month\nFound" in err and "characters" not in out


def test_a_saved_query_runs_with_its_dates_still_relative():
    assert kazoe("query", "save 朝 count 円 since:先月 until:先月")[0] == 0
    for today, month in (("2006-02-15", "2006-01"), ("2006-03-15", "2006-02")):
        saved = kazoe("query", f"run 朝 today:{today}", "--format", "jsonl")[1]
        assert (
            saved == kazoe("query", f"count 円 since:{month} until:{month}", "--format", "jsonl")[1]
        )


@pytest.mark.parametrize("variable", ["KAZOE_LANG", "LANG"])
def test_help_and_mistakes_are_in_the_users_language(monkeypatch, variable):
    for name in ("KAZOE_LANG", "LC_ALL", "LC_MESSAGES"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv(variable, "ja_JP.UTF-8")
    for arguments in (["query", "--help"], ["query", "--format", "x"], ["query", "ヘルプ"]):
        said = "".join(kazoe(*arguments)[1:])
        assert said and not re.search(r"usage:|error:|\b(?:the|this|choice)\b", said), said


def test_queries_in_another_encoding_are_refused_by_name():
    status, _, err = kazoe("query", "-", stdin="count 円安".encode("cp932"))
    assert status != 0 and "UTF-8" in err


def test_a_bad_line_leaves_the_out_file_as_it_was():
    Path("a.csv").write_text("old")
    assert kazoe("query", "-", "--out", "a.csv", stdin=b"status\ncount [2..1]\n")[0] == 2
    assert Path("a.csv").read_text() == "old"


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx", "a.svg"])
def test_a_full_disk_is_a_message_and_leaves_the_file(demo, name):
    Path(name).write_text("old")
    command = ["sh", "-c", 'ulimit -f 4; exec "$@"', "sh", *KAZOE, "query", "count 円 by:day"]
    done = subprocess.run([*command, "--out", name], capture_output=True, text=True, check=False)
    assert (done.returncode, Path(name).read_text()) == (1, "old")
    assert "Cannot write" in done.stderr and "Traceback" not in done.stderr


def test_each_line_is_answered_before_the_next_is_read():
    command = [*KAZOE, "query", "-", "--format", "jsonl"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdin.write(b"status\n")
        process.stdin.flush()
        assert json.loads(process.stdout.readline())["demo"]


@pytest.mark.parametrize("form", ["table", "jsonl", "csv"])
def test_a_closed_pipe_ends_it_quietly(form):
    command = [*KAZOE, "query", "search の OR に OR を", "--format", form]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        complaints = [
            each for each in process.stderr if not each.startswith((b"note: ", b"Found "))
        ]
    assert (process.returncode, complaints) == (0, [])


def test_a_terminal_gets_the_first_hits_and_a_pipe_all(demo):
    (total,) = demo.query("count の")
    assert len(kazoe("query", "search の")[1].splitlines()) == total["hits"]
    shown = pexpect.spawn(
        KAZOE[0], [*KAZOE[1:], "query", "search の"], encoding="utf-8", timeout=None
    ).read()
    assert shown.count("demo-") == 200 and "limit:all" in shown


@pytest.mark.parametrize(("form", "also_spared"), [("table", set()), ("jsonl", {"rich"})])
def test_nothing_slow_is_imported(monkeypatch, demo, form, also_spared):
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    report = kazoe("query", "graph 内閣支持率", "--format", form)[2]
    imported = {each.rpartition("|")[2].strip() for each in report.splitlines()}
    assert "zmq" in imported
    assert not imported & {"numpy", "matplotlib", "prompt_toolkit", "kazoe_server", *also_spared}


def test_the_repl_reads_lines_from_a_pipe():
    status, out, _ = kazoe(stdin="ライブドア\n1\n".encode())
    assert status == 0 and "→ search ライブドア" in out and "· demo-" in out and "\x1b" not in out
