"""Which card a place in prose gets."""

from kazoe import Corpus
from kazoe.lsp import prose
from kazoe.lsp.card import Card
from kazoe.lsp.quantities import quantity_card
from kazoe.lsp.terms import term_card
from kazoe.render.wording import joined
from kazoe_query.language import _


def prose_card(corpus: Corpus, line: str, offset: int) -> Card | None:
    offset = min(offset, len(line) - 1)
    words = prose.words_between(corpus, line, offset - prose.REACH, offset + prose.REACH)
    at = next((at for at, word in enumerate(words) if word.start <= offset < word.end), None)
    if at is None:
        return None
    if words[at].kind in ("number", "unit"):
        card = quantity_card(corpus, words, at - (words[at].kind == "unit"))
    else:
        card = term_card(corpus, words, at)
    if card and corpus.info["corpus"]["demo"]:
        return card._replace(summary=joined(card.summary, _("demo corpus, not real news")))
    return card
