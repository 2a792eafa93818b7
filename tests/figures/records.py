"""Figures that are made without reading any text."""

from datetime import date, timedelta

from kazoe_query.time.period import Period
from kazoe_server.figures.record import ROLES, Figure, NameTerm


def figure(key, value, period, **parts):
    offset = parts.pop("at", 100)
    record = Figure(
        key=key,
        article=f"a{key}",
        day=period.end,
        source="西部新聞",
        span=(offset, offset + 3),
        sentence=(offset - 5, offset + 5),
        value=value,
        unit="人",
        period=period,
        is_dated=True,
        kind="level",
        measure="",
        owner="",
        place="",
        group="",
        basis=(),
        terms={},
        setting=[],
        lead=[],
        level_probability=1.0,
        period_probability=1.0,
    )
    return record._replace(**parts)


def random_figures(chooser):
    for at in range(chooser.randint(1, 40)):
        start = date(2020, 1, 1) + timedelta(chooser.randrange(400))
        yield figure(
            chooser.randrange(6),
            chooser.choice([0, -3.5, 12, 120, 123, 1234, 1200]),
            Period(start, start + timedelta(chooser.choice([0, 6, 30, 364]))),
            at=10 * at + 10,
            place=chooser.choice(["", "青森", "秋田県"]),
            basis=chooser.choice([(), ("total",), ("new",)]),
            is_dated=chooser.random() < 0.7,
            terms={"来場": NameTerm([0.5, 0.0, 0.25, 0.0, 0.5], 1.0, token=at)},
            lead=["祭"],
        )


def terms_in(roles):
    """A figure's `terms`, each certainly in the one role that is given for it."""
    return {
        term: NameTerm([float(one == role) for one in ROLES], 1.0) for term, role in roles.items()
    }
