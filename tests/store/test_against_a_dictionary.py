"""Random additions, replacements, removals, corrections, dumps, restores and kills.

After each step the corpus must hold what a plain dictionary does. For a long run:

    MODEL_STEPS=10000 pytest tests/store/test_against_a_dictionary.py -k search --timeout 0
"""

import json
import os
import random
import shutil
from collections import Counter
from contextlib import closing
from dataclasses import dataclass, field

import pytest

from indexing.tools import holders, stored, write
from kazoe_query.parser import parse
from kazoe_server.commands import execute
from kazoe_server.commands.result import Context
from kazoe_server.indexing import runners
from kazoe_server.store.corrections import correct
from kazoe_server.store.database import Store
from kazoe_server.store.garbage import collect_if_due
from kazoe_server.store.snapshot import Snapshot
from store.doomed import doomed_commands

STEPS = int(os.environ.get("MODEL_STEPS", "120"))
MOST_ARTICLES, MOST_FILES = 25, 8
WIRE_ITEM = """<newsItem xmlns="http://iptc.org/std/nar/2006-10-01/" guid="urn:test:{number}"
version="{version}"><itemMeta><versionCreated>{date}T12:00:00+09:00</versionCreated>
<pubStatus qcode="stat:{status}"/></itemMeta><contentMeta><headline>{title}</headline></contentMeta>
<contentSet><inlineData>{body}</inlineData></contentSet></newsItem>"""


@dataclass(frozen=True)
class Version:
    """One version of a story, as one of four kinds of file would give it."""

    number: int
    kind: str
    date: str
    version: int = 1
    is_cancelled: bool = False

    @property
    def title(self):
        return f"見出しq{self.number}q"

    @property
    def secret(self):
        letters = random.Random(f"{self.number} {self.version}").choices("bcdfghjkmp", k=12)
        return "".join(letters)

    @property
    def body(self):
        return f"{self.secret}。この記事によると、市の完全失業率は{self.version}%だったという。"

    def file(self):
        if self.kind == "wire":
            status = "canceled" if self.is_cancelled else "usable"
            texts = {"title": self.title, "body": self.body, "status": status}
            return "xml", WIRE_ITEM.format(**vars(self), **texts)
        ids = {"named": f"n-{self.number}", "row": str(self.number % 3), "page": ""}
        url = f"https://a.test/{self.number}" if self.kind == "page" else "https://a.test/"
        record = {"id": ids[self.kind], "date": self.date, "title": self.title, "url": url}
        return "jsonl", json.dumps(record | {"body": self.body, "面": str(self.number % 4)})


@dataclass
class Model:
    live: dict = field(default_factory=dict)
    removed: dict = field(default_factory=dict)
    """By number: the id that it had, and its last version."""
    aliases: dict = field(default_factory=dict)
    files: list = field(default_factory=list)
    """The versions that the daily run finds, as it has all been indexed before."""
    gone: list = field(default_factory=list)
    """Text that must not be on the disk."""

    def copy(self):
        return Model(**{name: value.copy() for name, value in vars(self).items()})

    def expected(self):
        return sorted((each.date, each.title, each.body) for each in self.live.values())

    def deliver(self, version):
        self.files = [*self.files, version][-MOST_FILES:]
        if version.number not in self.removed:
            self.drop(version.number)
            if not version.is_cancelled:
                self.live[version.number] = version

    def drop(self, number):
        if version := self.live.pop(number, None):
            self.gone = [*self.gone, version.secret][-4:]
        return version


class Run:
    def __init__(self, cli, folder, chance, options):
        self.cli, self.folder, self.chance, self.options = cli, folder, chance, options
        self.model, self.stories, self.kills = Model(), 0, Counter()
        self.cursor = self.dumped = self.copied = None
        self.run_until_killed = None
        self.has_newer_files = False
        """Those that a backup was copied over lie there until the next update."""

    def take_step(self, number):
        [step] = self.chance.choices(list(WEIGHTS), list(WEIGHTS.values()))
        step = Run.remove if step is Run.add and len(self.model.live) > MOST_ARTICLES else step
        try:
            step(self)
            self.verify()
            self.verify_that_text_is_gone()
        except AssertionError as error:
            error.add_note(f"Step {number}: {step.__name__}")
            raise

    def add(self):
        versions = [self.new_story() for _ in range(self.chance.randint(1, 3))]
        self.change(self.indexing(versions), lambda model: list(map(model.deliver, versions)))

    def revise(self):
        known = [*self.model.live.values(), *(last for _, last in self.model.removed.values())]
        if known:
            old = self.chance.choice(known[:40])
            is_cancelled = old.kind == "wire" and self.chance.random() < 0.3
            new = Version(old.number, old.kind, old.date, old.version + 1, is_cancelled)
            self.change(self.indexing([new]), lambda model: model.deliver(new))

    def run_daily(self):
        files = self.chance.sample(self.model.files, len(self.model.files))
        if files:
            self.change(self.indexing(files), lambda model: None)

    def remove(self):
        if self.model.live:
            version = self.chance.choice(list(self.model.live.values()))
            [article] = [each for each in stored(self.folder) if each.title == version.title]
            words = self.chance.choice([[article.id], ["--matching", version.secret, "--yes"]])

            def effect(model):
                model.removed[version.number] = article.id, model.drop(version.number)

            self.change(["remove", *words], effect)

    def bring_back(self):
        if self.model.removed:
            number = self.chance.choice(list(self.model.removed))
            article_id, version = self.model.removed.pop(number)
            by_undoing = self.chance.random() < 0.5
            assert not by_undoing or self.cli("remove", "--undo", article_id).status == 0
            assert (
                self.cli(*self.indexing([version]), *["--restore"] * (not by_undoing)).status == 0
            )
            self.model.files = [each for each in self.model.files if each.number != number]
            self.model.gone = [each for each in self.model.gone if each != version.secret]
            self.model.deliver(version)

    def correct(self):
        key, value = self.chance.choice("甲乙丙"), self.chance.choice([None, "失業率", "人口"])
        correct(Store(self.folder), "alias", key, value)
        self.model.aliases = {k: v for k, v in (self.model.aliases | {key: value}).items() if v}

    def dump(self):
        path = self.folder.with_name("dump.jsonl")
        assert self.cli("dump", "--out", path, "--force").status == 0
        self.dumped = path, self.model.copy()

    def restore_dump(self):
        if self.dumped and self.dumped[0].stat().st_size:
            self.end_cursor()
            shutil.rmtree(self.folder)
            self.model, (path, dumped) = Model(), self.dumped
            words = ["index", path, *self.options]
            self.change(words, lambda model: vars(model).update(vars(dumped.copy())))
            if self.model != dumped:
                assert self.cli(*words).status == 0
                self.model = dumped.copy()

    def copy_folder(self):
        self.end_cursor()
        backup = self.folder.with_name("backup")
        shutil.rmtree(backup, ignore_errors=True)
        self.copied = shutil.copytree(self.folder, backup), self.model.copy()

    def restore_folder(self):
        if self.copied:
            self.end_cursor()
            shutil.copytree(self.copied[0], self.folder, dirs_exist_ok=True)
            self.model, self.has_newer_files = self.copied[1].copy(), True

    def open_cursor(self):
        self.end_cursor()
        self.cursor = Snapshot.open(Store(self.folder)), self.model.copy()

    def end_cursor(self):
        if self.cursor:
            snapshot, model = self.cursor
            with closing(snapshot):
                self.verify_snapshot(snapshot, model)
            self.cursor = None
            collect_if_due(Store(self.folder))

    def check(self):
        assert self.cli("check").out == "The corpus is sound.\n"

    def new_story(self):
        self.stories += 1
        kind = self.chance.choice(["named", "row", "page", "wire"])
        return Version(self.stories, kind, f"2020-01-0{self.chance.randint(1, 9)}")

    def indexing(self, versions):
        files = [(number, *version.file()) for number, version in enumerate(versions)]
        paths = [write(self.folder.with_name(f"{n}.{kind}"), text) for n, kind, text in files]
        return ["index", *paths, *self.options]

    def change(self, words, effect):
        """Run the command, which may be killed. Then all of its effect is there, or none."""
        changed = self.model.copy()
        effect(changed)
        if not (self.run_until_killed and self.chance.random() < 0.2):
            done = self.cli(*words)
            assert done.status == 0, done.err
            self.model, self.has_newer_files = changed, False
        elif self.was_committed_before_a_kill(words):
            self.model = changed

    def was_committed_before_a_kill(self, words):
        before, fatal_step = self.stamp(), self.chance.randint(1, 700)
        status = self.run_until_killed(fatal_step, [*words, "--corpus", self.folder])
        assert status in (0, -9)
        is_committed = status == 0 or self.stamp() not in (before, None)
        self.kills[status, is_committed] += 1
        if Store(self.folder).database.exists():
            self.check()
        return is_committed

    def stamp(self):
        if Store(self.folder).database.exists():
            with closing(Snapshot.open(Store(self.folder))) as snapshot:
                return snapshot.stamp if snapshot.generation else None
        return None

    def verify(self):
        found = [(each.date, each.title, each.body) for each in stored(self.folder)]
        assert sorted(found) == self.model.expected()
        with closing(Snapshot.open(Store(self.folder))) as snapshot:
            self.verify_snapshot(snapshot, self.model)

    def verify_snapshot(self, snapshot, model):
        def rows(text):
            return list(execute(parse(text), Context(snapshot)).rows)

        hits = rows("search この記事")
        assert sorted((hit["date"], hit["title"]) for hit in hits) == [
            e[:2] for e in model.expected()
        ]
        keys = [snapshot.key_of(hit["article"]) for hit in hits]
        assert sorted(each.body for each in snapshot.articles(keys)) == sorted(
            e[2] for e in model.expected()
        )
        assert snapshot.corrections("alias") == model.aliases
        if not self.options:
            assert {row["article"] for row in rows("topic articles")} == {
                hit["article"] for hit in hits
            }

    def verify_that_text_is_gone(self):
        if not self.cursor and not self.has_newer_files:
            assert not [text for text in self.model.gone if holders(self.folder, text)]


WEIGHTS = {
    Run.add: 6, Run.revise: 6, Run.run_daily: 3, Run.remove: 5, Run.bring_back: 2, Run.correct: 2,
    Run.dump: 1, Run.restore_dump: 0.5, Run.copy_folder: 0.5, Run.restore_folder: 0.3,
    Run.open_cursor: 1, Run.end_cursor: 2, Run.check: 0.5,
}  # fmt: skip


@pytest.mark.parametrize(
    ("options", "steps"), [(["--only", "search"], STEPS), ([], STEPS // 4)], ids=["search", "all"]
)
def test_the_corpus_holds_what_a_dictionary_does(cli, folder, monkeypatch, options, steps):
    # Starting processes for two tiny jobs would take most of the time.
    monkeypatch.setattr(runners.Runner, "in_parallel", staticmethod(map))
    chance = random.Random(int(os.environ.get("MODEL_SEED", "1")))
    run = Run(cli, folder, chance, options)
    run.add()
    with doomed_commands(options) as run.run_until_killed:
        for number in range(steps):
            run.take_step(number)
    run.end_cursor()
    assert run.kills
    print(f"{steps} steps; by exit status and whether committed: {dict(run.kills)}")
