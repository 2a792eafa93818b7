"""Related words as a co-occurrence network.

As in KH Coder, a circle's area is its word's articles, a line joins words that share sentences,
and a colour marks a community of words.
"""

import itertools
import math

import networkx
import numpy as np
from numpy.typing import NDArray
from rich.cells import cell_len

from kazoe.export.charts.canvas import HALO, LINE_HEIGHT, Canvas, Spot, line_count
from kazoe.render import styles
from kazoe.render.answer import Answer
from kazoe.render.wording import counted, listing
from kazoe_query.language import _
from kazoe_query.rewriting import argument_as_typed

MAX_NODES = 40
"""The server finds the links among so many."""

_LARGEST_CIRCLE = 0.55
"""Inches across."""
_LETTER_WIDTH = 0.075
_HUB = 0
"""The pattern itself. Every word is tied to it loosely, which keeps the network in one piece."""
_SPOKE_LENGTH = 2.2
_ROUNDS = 300


def network(canvas: Canvas, answer: Answer) -> None:
    rows = list(answer.rows)[:MAX_NODES]
    nodes = {row["term"]: node for node, row in enumerate(rows, start=1)}
    graph = networkx.Graph()
    graph.add_nodes_from(nodes.values())
    for link in answer.meta["links"]:
        if all(term in nodes for term in link["terms"]):
            graph.add_edge(*map(nodes.get, link["terms"]), weight=link["jaccard"], length=1)

    labels = [canvas.label(text, 0.3) for text in (argument_as_typed(answer.query), *nodes)]
    most = max(row["articles"] for row in rows)
    circles = [0, *(_LARGEST_CIRCLE * math.sqrt(row["articles"] / most) for row in rows)]
    boxes = np.array(list(map(_box, labels, circles)))
    size = np.array([canvas.width - 0.1, max(3.2 * boxes.prod(axis=1).sum() / canvas.width, 5)])
    places = _places(graph, boxes, size)

    canvas.figure.set_figheight(size[1] + 0.4)
    axes = canvas.figure.subplots()
    axes.set(xlim=(0, size[0]), ylim=(0, size[1]), xticks=[], yticks=[])
    axes.spines[:].set_visible(False)
    key = _("Circle: articles. Line: often in one sentence. Colour: a group of such words.")
    axes.set_xlabel(canvas.label(key, 0.95, size=8), size=8, loc="left", color="#555555")
    for one, other, jaccard in graph.edges(data="weight"):
        axes.plot(*places[[one, other]].T, color="#999999", linewidth=0.6 + 3 * jaccard, zorder=1)
    for node, colour in _colours(graph).items():
        x, y = places[node]
        axes.scatter(x, y, (72 * circles[node]) ** 2, color="white", linewidths=0, zorder=2)
        axes.scatter(
            x, y, (72 * circles[node]) ** 2, color=colour, alpha=0.4, linewidths=0, zorder=2
        )
        axes.text(x, y, labels[node], ha="center", va="center", path_effects=HALO)
        row, linked = rows[node - 1], listing(rows[other - 1]["term"] for other in graph[node])
        articles = counted(row["articles"], "article")
        canvas.spots.append(Spot(axes, (x, y), row["term"], articles, [linked] if linked else []))
    frame = {"boxstyle": "round", "facecolor": "white", "edgecolor": "#333333"}
    x, y = places[_HUB]
    axes.text(x, y, labels[_HUB], ha="center", va="center", bbox=frame)


def _box(label: str, circle: float) -> tuple[float, float]:
    """The inches that a word takes, with some air around it."""
    width = _LETTER_WIDTH * max(map(cell_len, label.split("\n")))
    return max(width, circle) + 0.15, max(LINE_HEIGHT * line_count(label), circle) + 0.15


def _places(
    graph: networkx.Graph, boxes: NDArray[np.float64], size: NDArray[np.float64]
) -> NDArray[np.float64]:
    """By Kamada and Kawai's method, after which words that overlap are pushed apart."""
    tied = graph.copy()
    tied.add_edges_from(((_HUB, node) for node in graph), length=_SPOKE_LENGTH)
    # Starting with linked words side by side saves most crossings.
    order = [node for group in _groups(graph) for node in sorted(group)]
    start = networkx.circular_layout(order) | {_HUB: np.zeros(2)}
    layout = networkx.kamada_kawai_layout(tied, pos=start, weight="length")
    unscaled = np.array([layout[node] for node in range(len(boxes))])
    shares = (unscaled - unscaled.min(axis=0) + 0.1) / (np.ptp(unscaled, axis=0) + 0.2)
    places: NDArray[np.float64] = shares * size
    for _round in range(_ROUNDS):
        places = places.clip(boxes / 2, size - boxes / 2)
        if not _push_apart(places, boxes):
            break
    return places


def _push_apart(places: NDArray[np.float64], boxes: NDArray[np.float64]) -> bool:
    """Move each two that overlap the shorter way. Returns whether any did."""
    moved = False
    for one, other in itertools.combinations(range(len(places)), 2):
        apart = places[one] - places[other]
        overlap = (boxes[one] + boxes[other]) / 2 - abs(apart)
        if overlap.min() > 0.01:
            axis = overlap.argmin()
            push = math.copysign(overlap[axis] / 2, apart[axis])
            places[one, axis] += push
            places[other, axis] -= push
            moved = True
    return moved


def _groups(graph: networkx.Graph) -> list[frozenset[int]]:
    """Largest first."""
    groups: list[frozenset[int]] = networkx.community.greedy_modularity_communities(graph, "weight")
    return groups


def _colours(graph: networkx.Graph) -> dict[int, str]:
    """A word on its own is grey, as are the groups for which no colour is left."""
    colours = {}
    for group, colour in itertools.zip_longest(_groups(graph), styles.PALETTE):
        for node in group or ():
            colours[node] = colour if colour and len(group) > 1 else styles.GREY
    return colours
