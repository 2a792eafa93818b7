"""The view of each kind of result. A view yields blocks of lines, reading rows as it needs them."""

from collections.abc import Callable, Iterator

from kazoe.render import articles, brief, counts, graphs, hits, lists, topics
from kazoe.render.answer import Answer
from kazoe.render.lines import LineBlock
from kazoe.render.screen import Screen

VIEWS: dict[str, Callable[[Screen, Answer], Iterator[LineBlock]]] = {
    "hits": hits.hits,
    "articles": articles.articles,
    "article": articles.article,
    "count": counts.total,
    "counts": counts.counts,
    "numbers": counts.numbers,
    "usage": lists.usage,
    "synonyms": lists.synonyms,
    "keywords": lists.keywords,
    "related": lists.related,
    "brief": brief.brief,
    "watches": lists.watches,
    "status": lists.fields,
    "topics": topics.topics,
    "timeline": topics.timeline,
    "phase": topics.phase,
    "relations": topics.relations,
    "predictions": topics.predictions,
    "statistics": graphs.statistics,
    "points": graphs.points,
    "figures": graphs.figures,
    "point": graphs.point,
}


def view(screen: Screen, answer: Answer) -> Iterator[LineBlock]:
    return VIEWS.get(answer.kind, lists.any_rows)(screen, answer)
