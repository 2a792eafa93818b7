"""Graphs of figures that are made without reading any text."""

from kazoe_query.time.period import months
from kazoe_server.figures.graphs.drawing import CERTAIN, draw
from kazoe_server.figures.graphs.matching import Match
from kazoe_server.figures.graphs.question import parse_question
from kazoe_server.text.morphology import morphology


def match(figure, confidence=0.9, centrality=0.9, telling=None):
    """Its place tells it from others, unless other terms are given."""
    return Match(figure, confidence, centrality, telling or tuple(figure.place.split()))


def drawing(figures, name="来場者数", rejections=()):
    matches = [one if isinstance(one, Match) else match(one) for one in figures]
    return draw(parse_question(name, morphology()), matches, CERTAIN, rejections)


def lines(figures, name="来場者数"):
    found = {}
    for point in drawing(figures, name).points:
        found.setdefault(point.series, []).append(point.value)
    return found


MAY, JUNE, JULY = (months(2020, month) for month in (5, 6, 7))
