"""Whether two articles are the same one, and under which ids an article may be found.

Replacing an article loses it, while keeping both costs only a duplicate. So every rule here asks
for evidence, and the answer in doubt is no.
"""

import re
from hashlib import blake2b

import orjson

from kazoe_server.store.article import Article, Delivery, is_blank

_LEAST_SHARED_TEXT = 0.5
_COMPARED_CHARACTERS = 20_000
_SAMPLED_TRIGRAMS = 32
_IDS_SHOWN = 5
_ROW_NUMBER = re.compile(r"\d{1,5}")
_SITE = re.compile(r"(?:\w+:)?(?://)?[^/?#]*/*(?:(?:index|default|top|home)(?:\.\w+)?/?$)?")


def possible_ids(delivery: Delivery) -> list[str]:
    """Its own id, then those derived for when that is another article's. It takes the first free.

    They come from content, so the same files give the same ids, and a corrected article comes upon
    its earlier version. Users' corpora hold such ids: never change how one is derived.
    """
    article = delivery.article
    text = [article.date, article.title, article.body, article.source, article.url]
    whole = [*text, article.time, sorted(article.fields.items())]
    if not article.id:
        return [digest(text), digest(whole)]
    url = None if is_blank(article.url) else article.url
    clues: list[object] = [delivery.origin.identity, url, _headline(article)]
    clues += [_headline(article) and [*text[:2], article.source, delivery.origin.file], text, whole]
    return [article.id, *(f"{article.id}-{digest(clue, 6)}" for clue in clues if clue)]


def is_copy(known: Article, article: Article) -> bool:
    """All is the same but the id, and a time or fields that one of them lacks."""
    return known[1:6] == article[1:6] and not _details_differ(known, article)


def is_recrawl(known: Article, article: Article) -> bool:
    """The same text from the same page, whenever and under whatever id it was fetched."""
    same_text = (known.title, known.body) == (article.title, article.body)
    return same_text and known.url == article.url and names_a_page(article.url)


def is_edited_page(known: Article, article: Article) -> bool:
    """For an article that has no id, where only its URL leads to an earlier version."""
    same_page = known.url == article.url and names_a_page(article.url)
    return same_page and _same_headline(known, article) and is_similar(known, article)


def is_version(known: Article, delivery: Delivery, known_file: str) -> bool:
    """Whether an article is a new version of the one that came with the same id before."""
    article, file = delivery.article, delivery.origin.file
    same_page = known.url == article.url and names_a_page(article.url)
    same_day = article.date is not None and known.date == article.date
    if known.source and article.source and known.source != article.source:
        return same_page and is_similar(known, article)
    if file and known_file:
        is_edited = known.date == article.date and is_similar(known, article)
        return known_file == digest(file) and (is_edited or _same_headline(known, article))
    if not is_local_id(delivery):
        other_page = not same_page and names_a_page(known.url) and names_a_page(article.url)
        if _same_headline(known, article):
            return not other_page or is_similar(known, article)
        if same_page:
            is_own_page = is_numbered(article.url) or is_similar(known, article)
            return is_own_page or same_day
        return not other_page and _is_retitled(known, article)
    if same_page and is_numbered(article.url):
        return same_day or is_similar(known, article)
    if _details_differ(known, article):
        return False
    agree = _same_headline(known, article) or (same_page and same_day)
    return agree and is_similar(known, article)


def is_local_id(delivery: Delivery) -> bool:
    """Whether other articles may well have its id: a row number, a file's name or a feed's link."""
    article = delivery.article
    return bool(
        delivery.origin.file or _ROW_NUMBER.fullmatch(article.id) or article.id == article.url
    )


def names_a_page(url: str) -> bool:
    """False for no URL, and for a site's top page."""
    return not is_blank(url) and bool(_SITE.sub("", url, count=1))


def is_numbered(url: str) -> bool:
    """An article's own page nearly always has a number in its address, and a section's has none."""
    return bool(re.search(r"\d", _SITE.sub("", url, count=1)))


def is_similar(known: Article, article: Article) -> bool:
    """Whether half of the shorter text's character trigrams stand in the longer."""
    ours, theirs = _trigrams(known), _trigrams(article)
    return len(ours & theirs) >= _LEAST_SHARED_TEXT * min(len(ours), len(theirs))


def sample_of(article: Article) -> str:
    """By which an edited version is known again, where the id and the headline prove nothing.

    It is short hashes of a few trigrams, which say nothing to one who lacks the date and title.
    """
    is_row = _ROW_NUMBER.fullmatch(article.id.partition("-")[0])
    is_link = article.url and article.id.startswith(article.url)
    if article.source or not _headline(article) or not (is_row or is_link):
        return ""
    return " ".join(sorted(_trigram_hashes(article))[:_SAMPLED_TRIGRAMS])


def matches_sample(article: Article, sample: str) -> bool:
    """Whether it has the date, the title and half of the text that the sample was taken from."""
    if not (sampled := set(sample.split())):
        return False
    return len(sampled & _trigram_hashes(article)) >= _LEAST_SHARED_TEXT * len(sampled)


def digest(content: object, size: int = 8) -> str:
    return blake2b(orjson.dumps(content), digest_size=size).hexdigest()


def first_ids(ids: list[str]) -> str:
    """For a message."""
    return ", ".join(ids[:_IDS_SHOWN]) + (", …" if len(ids) > _IDS_SHOWN else "")


def _trigrams(article: Article) -> set[str]:
    text = (article.body or article.title)[:_COMPARED_CHARACTERS]
    return {text[start : start + 3] for start in range(max(1, len(text) - 2))}


def _trigram_hashes(article: Article) -> set[str]:
    secret = digest([article.date, article.title], 16)
    return {digest([secret, trigram], 4) for trigram in _trigrams(article)}


def _headline(article: Article) -> tuple[str, str] | None:
    return (article.date, article.title) if article.date and article.title else None


def _same_headline(known: Article, article: Article) -> bool:
    """Two articles that both lack a date or a title do not thereby agree."""
    return _headline(article) is not None and _headline(article) == _headline(known)


def _is_retitled(known: Article, article: Article) -> bool:
    return bool(article.body) and (known.date, known.body) == (article.date, article.body)


def _details_differ(known: Article, article: Article) -> bool:
    if known.time and article.time and known.time != article.time:
        return True
    return any(known.fields.get(name, value) != value for name, value in article.fields.items())
