"""Keeps a corpus's reports up to date with its articles."""

from datetime import date

from kazoe_query.fold import fold, fold_with_offsets
from kazoe_server.figures import tables
from kazoe_server.figures.extraction import extract, read_document
from kazoe_server.figures.quantities import MAY_HOLD_QUANTITY
from kazoe_server.figures.reporting import Origin, report_of
from kazoe_server.figures.reports import Report
from kazoe_server.store.article import Article
from kazoe_server.store.jobs import Jobs
from kazoe_server.store.update import Changes, Update
from kazoe_server.text.morphology import Morphology, morphology

_BATCH = 1000  # articles

_Batch = tuple[tuple[str, ...], list[tuple[int, Article]]]


def update(update: Update, changes: Changes, jobs: Jobs) -> None:
    update.create_tables(tables.SCHEMA)
    tables.remove_reports(update, changes.removed)
    batches = [changes.added[at : at + _BATCH] for at in range(0, len(changes.added), _BATCH)]
    work = ((update.words, list(zip(keys, update.articles(keys), strict=True))) for keys in batches)
    for reports in jobs.map("Graphs", read_batch, work, len(batches)):
        tables.add_reports(update, reports)


def read_batch(batch: _Batch) -> list[Report]:
    words, articles = batch
    tagger = morphology(words)
    return [report for key, article in articles for report in read_article(key, article, tagger)]


def read_article(key: int, article: Article, tagger: Morphology) -> list[Report]:
    if not article.date or not MAY_HOLD_QUANTITY.search(article.body or article.title):
        return []
    title, text = fold(article.title), f"{article.title}\n{article.body}"
    folded = fold_with_offsets(text)
    body = folded.text[len(title) + 1 :]
    document = read_document(title, body, date.fromisoformat(article.date), tagger)
    origin = Origin(key, article.id, article.source, text, folded)
    return [report_of(document, figure, origin) for figure in extract(document, tagger)]
