"""Text as the reader's stages see it, without any trained one."""

from kazoe_server.figures.reading.passages import read_passages
from kazoe_server.figures.reading.tokens import tokenize
from kazoe_server.store.article import Article
from kazoe_server.text.morphology import morphology

DAY = "2021-03-05"


def passages_of(body, title="", screen=lambda _sentence, _quantity: 1.0):
    return list(read_passages(Article("a", DAY, title, body, "", ""), morphology(), screen))


def tokens_of(body, **article):
    """Of the last passage."""
    return tokenize(passages_of(body, **article)[-1], morphology())


def terms_of(tokens):
    return [word.term for word in tokens.words]
