"""Reports in the corpus's database."""

import json
from collections.abc import Iterable
from datetime import date
from typing import Any

import orjson

from kazoe_server.figures.reports import Qualifier, Report
from kazoe_server.store.snapshot import Snapshot
from kazoe_server.store.update import Update
from kazoe_server.text.period import Period

SCHEMA = """
CREATE TABLE IF NOT EXISTS graphs_reports (
    number INTEGER PRIMARY KEY, id TEXT NOT NULL, key INTEGER NOT NULL, report BLOB NOT NULL,
    born INTEGER NOT NULL, died INTEGER
);
CREATE INDEX IF NOT EXISTS graphs_reports_id ON graphs_reports (id);
CREATE INDEX IF NOT EXISTS graphs_reports_key ON graphs_reports (key);
CREATE TABLE IF NOT EXISTS graphs_terms (
    term TEXT NOT NULL, number INTEGER NOT NULL, key INTEGER NOT NULL,
    born INTEGER NOT NULL, died INTEGER
);
CREATE INDEX IF NOT EXISTS graphs_terms_term ON graphs_terms (term, number, born, died);
CREATE TABLE IF NOT EXISTS graphs_names (
    name TEXT NOT NULL, unit TEXT NOT NULL, key INTEGER NOT NULL, period TEXT NOT NULL,
    value REAL NOT NULL, quality REAL NOT NULL, born INTEGER NOT NULL, died INTEGER
)
"""
_NAMEWORTHY = 0.6


def add_reports(update: Update, reports: Iterable[Report]) -> None:
    db, born = update.db, update.generation
    for report in reports:
        row = (report.id, report.key, orjson.dumps(report, default=tuple), born)
        number = db.execute(
            "INSERT INTO graphs_reports VALUES (NULL, ?, ?, ?, ?, NULL)", row
        ).lastrowid
        db.executemany(
            "INSERT INTO graphs_terms VALUES (?, ?, ?, ?, NULL)",
            [(term, number, report.key, born) for term in sorted(report.keys)],
        )
        if (quality := report.likelihood * report.linked) >= _NAMEWORTHY:
            figure = (report.unit, report.key, str(report.period.end), report.value, quality, born)
            db.executemany(
                "INSERT INTO graphs_names VALUES (?, ?, ?, ?, ?, ?, ?, NULL)",
                [(name, *figure) for name in report.names],
            )


def remove_reports(update: Update, keys: list[int]) -> None:
    for table in ("graphs_reports", "graphs_terms", "graphs_names") if keys else ():
        update.db.execute(
            f"UPDATE {table} SET died = ? "
            "WHERE died IS NULL AND key IN (SELECT value FROM json_each(?))",
            (update.generation, json.dumps(keys)),
        )


def reports_under(snapshot: Snapshot, terms: Iterable[str]) -> list[Report]:
    """Those filed under any of the terms."""
    numbers = (
        "SELECT number FROM graphs_terms "
        f"WHERE term IN (SELECT value FROM json_each(?)) AND {snapshot.live}"
    )
    sql = f"SELECT report FROM graphs_reports WHERE number IN ({numbers})"
    reports = [_decode(row) for (row,) in snapshot.db.execute(sql, (json.dumps(list(terms)),))]
    return sorted(reports, key=lambda report: (report.day, report.article, report.offset))


def report_by_id(snapshot: Snapshot, point: str) -> Report | None:
    sql = f"SELECT report FROM graphs_reports WHERE id = ? AND {snapshot.live}"
    return next((_decode(row) for (row,) in snapshot.db.execute(sql, (point,)).fetchall()), None)


def _decode(row: bytes) -> Report:
    fields: dict[str, Any] = dict(zip(Report._fields, orjson.loads(row), strict=True))
    fields["day"] = date.fromisoformat(fields["day"])
    fields["sentence"] = tuple(fields["sentence"])
    fields["period"] = Period(*map(date.fromisoformat, fields["period"]))
    fields["head"] = Qualifier._make(fields["head"])
    fields["alias"] = fields["alias"] and Qualifier._make(fields["alias"])
    fields["qualifiers"] = list(map(Qualifier._make, fields["qualifiers"]))
    return Report(**fields)
