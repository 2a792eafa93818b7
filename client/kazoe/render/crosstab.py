"""The rows of `count`, arranged by their keys and terms. The terminal and pictures share this."""

from collections.abc import Iterable
from datetime import date, timedelta
from typing import NamedTuple

from kazoe import Row
from kazoe.render.answer import Answer
from kazoe.render.headings import heading
from kazoe.render.series import Coordinates
from kazoe.render.wording import figure, period_in_words
from kazoe_query.commands.options import PERIOD_KEYS
from kazoe_query.fold import fold
from kazoe_query.language import _, current_language
from kazoe_query.time.period import Period
from kazoe_query.time.written import read_period

_FEW_LABELS = 20
_FEW_PERIODS = 24


class Counts(NamedTuple):
    rows: list[Row]
    keys: list[str]
    """The fields that tell the rows apart: those of `by:`, then `term` if several are compared."""
    measure: str
    """The field to draw: hits, share or articles."""
    period_key: str
    """The one of `PERIOD_KEYS` that divides time, if any does."""
    overlays: list[str]
    """The fields that hold a series."""
    is_ranked: bool
    """Whether the rows go by size, so that their periods make no time axis."""

    @classmethod
    def of(cls, answer: Answer) -> "Counts":
        meta, options = answer.meta, answer.query.options
        return cls(
            rows=list(answer.rows),
            keys=meta["keys"] + (["term"] if len(meta["terms"]) > 1 else []),
            measure=meta["measure"],
            period_key=period_key(options.keys),
            overlays=meta.get("series", []),
            is_ranked=options.sort in ("largest", "value", "share"),
        )

    @property
    def is_over_time(self) -> bool:
        """Whether each term makes one line over the periods."""
        return self.keys in (["period"], ["period", "term"]) and not self.is_ranked

    def heading(self, key: str) -> str:
        return heading(self.period_key if key == "period" else key)

    @property
    def measure_name(self) -> str:
        return _("share of articles") if self.measure == "share" else heading(self.measure)

    def labels(self, key: str) -> list[str]:
        """Periods oldest first, and others as they come."""
        labels = list(dict.fromkeys(row[key] for row in self.rows))
        return sorted(labels) if key == "period" else labels

    def without_empty_labels(self) -> "Counts":
        """A field with hundreds of values would bury the few that have hits."""
        rows = self.rows
        for key in self.keys:
            if key not in ("period", "term") and len(self.labels(key)) > _FEW_LABELS:
                filled = {row[key] for row in rows if row[self.measure]}
                rows = [row for row in rows if row[key] in filled]
        return self._replace(rows=rows or self.rows)

    def name_of(self, row: Row) -> str:
        return " · ".join(shown_label(row[key]) for key in self.keys)

    def name_in_words(self, row: Row) -> str:
        """The same for a sentence: 2006年の逮捕."""
        names = {key: shown_label(row[key]) for key in self.keys}
        if "period" in names and current_language() == "ja":
            names["period"] = period_in_words(*map(str, days_of(row["period"], self.period_key)))
        whole, *parts = (names[key] for key in sorted(names, key=lambda key: key != "period"))
        for part in parts:
            whole = _("{part} in {whole}").format(part=part, whole=whole)
        return whole

    def period_names(self) -> dict[float, str]:
        """For an axis, by each period's middle. Many short periods go by the calendar instead."""
        labels = self.labels("period")
        if len(labels) > _FEW_PERIODS and self.period_key not in ("year", "fiscal"):
            return {}
        return {self.middle(label): label for label in labels}

    def written(self, value: float) -> str:
        return percent(value) if self.measure == "share" else f"{value:,.0f}"

    def places(self, rows: Iterable[Row], field: str) -> list[Coordinates]:
        """The values of a field, each at the middle of its period."""
        values = {row["period"]: row[field] for row in rows if row[field] is not None}
        return [(self.middle(label), value) for label, value in values.items()]

    def middle(self, label: str) -> float:
        start, end = days_of(label, self.period_key)
        return (start.toordinal() + end.toordinal()) / 2


class Grid(NamedTuple):
    """Counts by two keys. A third key, the term, makes a grid each."""

    term: str | None
    cells: dict[tuple[str, str], Row]
    """By the labels of the two keys. A cell without articles is absent."""


def grids(counts: Counts, first_key: str, second_key: str) -> list[Grid]:
    by_term: dict[str | None, Grid] = {}
    for row in counts.rows:
        term = row["term"] if len(counts.keys) > 2 else None
        by_term.setdefault(term, Grid(term, {})).cells[row[first_key], row[second_key]] = row
    return list(by_term.values())


def period_key(keys: Iterable[str]) -> str:
    return next((key for key in keys if key in PERIOD_KEYS), "")


def days_of(label: str, key: str) -> Period:
    """Of a period of `count by:`. A week goes by the name of its Monday."""
    period = read_period(fold(label))
    assert period is not None
    if key == "week":
        return Period(period.start, period.start + min(timedelta(6), date.max - period.start))
    return period


def shown_label(label: str) -> str:
    return label or _("(none)")


def share_tick(share: float) -> str:
    return f"{figure(round(share * 100, 10))}%"


def percent(share: float) -> str:
    """A small share keeps enough digits to be told from none."""
    return f"{share:.1%}" if share >= 0.01 or not share else f"{share * 100:.2g}%"
