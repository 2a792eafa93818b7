"""What each classifier should have said of a question, as its query shows."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import date

from training.asking.wordings import Asked

from kazoe_query.fold import fold
from kazoe_query.parser import parse
from kazoe_server.asking.bounds import keys_of
from kazoe_server.asking.deciding import Chooser, features_of, question_of
from kazoe_server.asking.draft import SORTS_OF_ORDER, Draft
from kazoe_server.asking.holdings import Holdings
from kazoe_server.asking.line import Line
from kazoe_server.asking.pieces import LinePiece, Mention
from kazoe_server.asking.question import Question
from kazoe_server.asking.subjects import Subject
from kazoe_server.asking.terms import whole_terms

TODAY = date(2006, 2, 15)

_UNWANTED = re.compile(r" NOT (\([^)]*\)|\S+)")
_BETWEEN_TERMS = re.compile(r'\[[^\]]*\]|[ ,()"*の]+')
_LISTING = re.compile(" ?(?:と、?|[、,/・]|および|,? and) ?")
_SAYS_BOTH = re.compile("両方|双方|どちらも|一緒|同時|ともに|セット|both")


class Lessons:
    def __init__(self, holdings: Holdings) -> None:
        self._holdings = holdings
        self.examples: dict[str, list[tuple[list[str], str]]] = defaultdict(list)
        """For each classifier, features with their label."""

    def add(self, asked: Asked) -> None:
        line = Line(asked.text, self._holdings, TODAY)
        meant = Draft.of(parse(asked.queries[0], TODAY)) if asked.queries[0] else Draft("nothing")
        last = Draft.of(parse(asked.last, TODAY)) if asked.last else None

        def role(features: Iterator[str], piece: LinePiece) -> str:
            return self._taught("role", features, _role(line, piece, meant, last))

        def link(features: Iterator[str], left: Subject, right: Subject) -> str:
            return self._taught("link", features, _link(line, left, right, meant))

        question = question_of(line, whole_terms(line), Chooser(role, link))
        features = list(features_of(question, last.subjects if last else ()))
        turn = self._taught("turn", features, _turn(question, meant, last))
        self._taught("order", features, _order(meant))
        if turn in ("anew", "otherwise"):
            self._taught("wish", features, _wish(question, meant))

    def _taught(self, classifier: str, features: Iterable[str], label: str) -> str:
        self.examples[classifier].append((list(features), label))
        return label


def _role(line: Line, piece: LinePiece, meant: Draft, last: Draft | None) -> str:
    text, pattern = line.text[piece.start : piece.end].strip("「」『』"), ", ".join(meant.subjects)

    def is_among(terms: str) -> bool:
        words = [fold(word) for word in _BETWEEN_TERMS.split(terms) if word]
        if isinstance(piece.meaning, Mention):
            return text in fold(terms) or any(word in text and len(word) > 1 for word in words)
        return text in words and len(text) > 1

    if is_among(" ".join(_UNWANTED.findall(pattern))):
        return "unwanted"
    return "wanted" if is_among(_UNWANTED.sub("", pattern)) else "wording"


def _link(line: Line, left: Subject, right: Subject, meant: Draft) -> str:
    between = ", ".join(meant.subjects).partition(left.text)[2].partition(right.text)[0]
    if operator := re.search(" (OR|NEAR) ", between):
        return operator[1]
    is_listed = _LISTING.fullmatch(line.text, left.end, right.start) and meant.command != "count"
    return "list" if "," in between or (is_listed and not _SAYS_BOTH.search(line.text)) else "AND"


def _wish(question: Question, meant: Draft) -> str:
    if meant.command == "count" and "by" in meant.options and not keys_of(question):
        return "coverage"
    if meant.command == "usage" and meant.subjects[0].startswith("*"):
        return "usage before"
    return meant.command


def _order(meant: Draft) -> str:
    sort = meant.options.get("sort", [""])[0].removeprefix("sort:")
    return next((order for order, sorts in SORTS_OF_ORDER.items() if sorts[0] == sort), "none")


def _turn(question: Question, meant: Draft, last: Draft | None) -> str:
    if last is None:
        return "anew"
    if not question.wanted and not question.subjects:
        is_drawn = _wish(question, meant) == "coverage" and "by" not in last.options
        is_same = (meant.command, meant.subjects) == (last.command, last.subjects)
        return "again" if is_same and not is_drawn else "otherwise"
    if len(meant.subjects) > len(last.subjects) > 0:
        return "as well"
    if last.subjects and meant.subjects[0].startswith(f"{last.subjects[0]} "):
        return "narrowed"
    keeps_bounds = meant.command == last.command and bool(meant.when) >= bool(last.when)
    return "again" if keeps_bounds else "anew"
