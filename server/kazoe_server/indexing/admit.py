"""What becomes of an incoming article: it is new, a new version, known already, or not wanted back.

docs/corpus.md has the rules as a table, and `identity` the evidence that they go by.
"""

from collections import Counter
from dataclasses import dataclass

from kazoe_server.indexing import identity
from kazoe_server.indexing.history import History, Marks, removals, text_digest, version_digest
from kazoe_server.indexing.identity import digest, names_a_page, possible_ids
from kazoe_server.indexing.slots import MOST_VERSIONS_OF_A_PAGE, Slot, Slots
from kazoe_server.store.article import Article, Batch, Delivery, Origin
from kazoe_server.store.blocks import CompressedBatch
from kazoe_server.store.update import Update

_NO_HISTORY = History()


@dataclass
class Outcomes:
    """How many articles met each fate."""

    added: int = 0
    replaced: int = 0
    unchanged: int = 0
    withdrawn: int = 0
    """Articles that a cancellation took out."""
    removed_before: int = 0
    """Left out, as the user has removed them."""
    renamed: int = 0
    """Those of the added whose own id was another article's."""
    undated: int = 0
    """Of the added."""
    outdated: int = 0
    """Those of the unchanged that are earlier versions of what the corpus has had since."""


class Admission:
    def __init__(self, update: Update, replace: bool = False, restore: bool = False) -> None:
        """With `replace`, an id alone is enough to take a known article's place.

        With `restore`, articles that the user has removed come back.
        """
        self.counts = Outcomes()
        self._update, self._replace, self._restore = update, replace, restore
        self._slots = Slots(update)
        self._removed: dict[str, list[str]] = {}
        """The ids of the removed articles, by the marks that need no id to go with them."""
        self._from_dump: set[str] = set()
        """The ids among those that came with a dump in this update."""
        self._replaced_now: set[str] = set()
        """Versions that this update has replaced. In its own files, the last version stands."""
        for article_id, marks in removals(update):
            self._note_removal(article_id, marks)

    def take(self, batch: Batch | CompressedBatch) -> None:
        self._slots = Slots(self._update)
        if not isinstance(batch, CompressedBatch):
            self._take_each(batch)
        elif self._are_new(batch.ids, batch.urls):
            self._add_all(batch)
        else:
            self._take_each(batch.articles())

    def _take_each(self, batch: Batch) -> None:
        articles = [each.article if isinstance(each, Delivery) else each for each in batch]
        ids, urls = [each.id for each in articles], [each.url for each in articles]
        is_plain = not any(map(_has_history, batch))
        if articles and is_plain and self._are_new(ids, urls):
            self._add_all(CompressedBatch.of(articles))
            return
        self._slots.load(own_ids := set(ids))
        if is_plain and all(self._slots[article.id].article == article for article in articles):
            self.counts.unchanged += len(batch)  # as most batches of a daily run are
            return
        self._slots.load_pages(_pages_of(articles))
        self._slots.load_derived(own_ids)
        deliveries = [each if isinstance(each, Delivery) else Delivery(each) for each in batch]
        foreseen = list(map(self._ids_to_search, deliveries))
        self._slots.load({each for searched in foreseen for each in searched} - own_ids)
        for delivery, searched in zip(deliveries, foreseen, strict=True):
            if self._is_known(delivery):
                self.counts.unchanged += 1
                continue
            if len(searched) == 1 and self._slots.is_taken(searched[0]):  # within this batch
                self._slots.load(searched := possible_ids(delivery))
            self._admit(delivery, [self._slots[article_id] for article_id in searched])
        self._slots.save()

    def remember(self, from_dump: dict[str, History]) -> None:
        """Take on a dump's history, ahead of its articles. What the corpus itself knows stands."""
        slots = Slots(self._update)
        slots.load(from_dump)
        for article_id, history in from_dump.items():
            slot = slots[article_id]
            if not slot.history and not slot.article:
                slots.put_history(slot, history)
                if history.removed:
                    self._from_dump.add(article_id)
                    self._note_removal(article_id, history.removed)
        slots.save()

    def _note_removal(self, article_id: str, marks: Marks) -> None:
        for mark in filter(None, (marks.text, marks.crawl, marks.page_and_headline)):
            self._removed.setdefault(mark, []).append(article_id)

    def _are_new(self, ids: list[str], urls: list[str]) -> bool:
        """True if they plainly are, so that none of them needs a closer look."""
        pages = list(filter(names_a_page, filter(None, urls)))
        are_distinct = len(set(ids)) == len(ids) and all(ids) and len(set(pages)) == len(pages)
        return are_distinct and not self._removed and self._slots.are_unknown(ids, pages)

    def _add_all(self, batch: CompressedBatch) -> None:
        self._update.add_compressed(batch)
        self.counts.added += len(batch.ids)
        self.counts.undated += batch.undated

    def _ids_to_search(self, delivery: Delivery) -> list[str]:
        """Deriving ids is the slow step, and an article that is known or plainly new needs none."""
        own = delivery.article.id
        needs_none = own and (not self._slots.is_taken(own) or self._is_known(delivery))
        return [own] if needs_none else possible_ids(delivery)

    def _is_known(self, delivery: Delivery) -> bool:
        article = delivery.article
        return self._slots[article.id].article == article and not _has_history(delivery)

    def _admit(self, delivery: Delivery, places: list[Slot]) -> None:
        """`places` are the slots of its possible ids."""
        article = delivery.article
        if delivery.origin.identity and (slot := _slot_of_item(delivery, places)):
            self._revise_item(slot, delivery)
        elif self._may_overwrite(delivery, places[0]):
            self._overwrite(delivery, places)
        elif delivery.is_dumped and _is_free_for(places[0], text_digest(article)):
            self._restore_dumped(delivery, places)
        elif slot := self._slot_of_copy(delivery, places):
            (self._put if delivery.origin.withdrawn else self._keep)(slot, delivery)
        elif self._stays_removed(delivery, places):
            self.counts.removed_before += 1
        elif self._is_outdated(article, [*places, *self._slots.at_page(article.url)]):
            self._pass_over()
        elif slot := self._slot_of_earlier_version(delivery, places):
            self._put(slot, delivery)
        else:
            self._put(self._free_slot(delivery, places), delivery)

    def _revise_item(self, slot: Slot, delivery: Delivery) -> None:
        """The latest revision stands, in whatever order they come."""
        if slot.history and slot.history.removed:
            if not self._restore:
                self.counts.removed_before += 1
                return
            self._slots.put_history(slot, None)
        known = slot.history or _NO_HISTORY
        origin = delivery.origin
        rank = (origin.revision, origin.updated, origin.withdrawn)
        known_rank = (known.revision, known.updated, known.withdrawn)
        if rank < known_rank:
            self._pass_over()
        elif slot.article and not origin.withdrawn and _same(slot.article, delivery.article):
            self._keep(slot, delivery)
        elif rank == known_rank and self._is_outdated(delivery.article, [slot]):
            self._pass_over()
        else:
            self._put(slot, delivery)

    def _restore_dumped(self, delivery: Delivery, places: list[Slot]) -> None:
        """Under its own id, however like another article or an earlier version it is."""
        if self._stays_removed(delivery, places):
            self.counts.removed_before += 1
        else:
            self._put(places[0], delivery)

    def _may_overwrite(self, delivery: Delivery, own: Slot) -> bool:
        """The id of a removed article is given to no other."""
        is_open = not (own.history or _NO_HISTORY).removed and not delivery.origin.identity
        return self._replace and bool(delivery.article.id) and is_open

    def _overwrite(self, delivery: Delivery, places: list[Slot]) -> None:
        own, *derived = places
        if own.article and _same(own.article, delivery.article):
            self._keep(own, delivery)
        elif self._stays_removed(delivery, places):
            self.counts.removed_before += 1
        else:
            # Indexed once without --replace, it was kept beside the article it was to replace.
            for slot in derived:
                if slot.article and identity.is_copy(slot.article, delivery.article):
                    self._slots.put_article(slot, None)
                    self._slots.put_history(slot, None)
            self._put(own, delivery)

    def _slot_of_copy(self, delivery: Delivery, places: list[Slot]) -> Slot | None:
        article = delivery.article
        for slot in places:
            if slot.article and identity.is_copy(slot.article, article):
                return None if _is_other_item(slot, delivery) else slot
        for slot in self._slots.at_page(article.url):
            is_own = slot.id == article.id  # then a new date or field is a correction
            if slot.article and identity.is_recrawl(slot.article, article):
                is_corrected = is_own and not identity.is_local_id(delivery)
                return None if is_corrected or _is_other_item(slot, delivery) else slot
        return None

    def _stays_removed(self, delivery: Delivery, places: list[Slot]) -> bool:
        """Under `restore`, it forgets the removal instead."""
        if not self._removed:
            return False
        marks = Marks.of(delivery.article)
        removed = [slot for slot in places if _was_removed_from(slot, delivery, marks)]
        clues = [marks.crawl]
        if not delivery.article.id:
            clues += [marks.text, marks.page_and_headline]
        elif identity.is_local_id(delivery):
            clues.append(marks.text)
        ids = [article_id for clue in clues for article_id in self._removed.get(clue, ())]
        if ids:
            self._slots.load(ids)
        removed += [self._slots[article_id] for article_id in ids]
        removed = [slot for slot in removed if slot.history and slot.history.removed]
        if delivery.is_dumped:  # it may be the twin that was kept
            removed = [slot for slot in removed if slot.id not in self._from_dump]
        if self._restore:
            for slot in removed:
                self._slots.put_history(slot, None)
        return bool(removed) and not self._restore

    def _is_outdated(self, article: Article, places: list[Slot]) -> bool:
        earlier = {each for slot in places if slot.history for each in slot.history.earlier}
        if not earlier or self._replace:
            return False
        versions = {version_digest(article), text_digest(article)}
        return bool(versions & earlier - self._replaced_now)

    def _slot_of_earlier_version(self, delivery: Delivery, places: list[Slot]) -> Slot | None:
        article = delivery.article
        for slot in places if article.id else self._slots.at_page(article.url):
            if not slot.article or _is_other_item(slot, delivery):
                continue
            if not article.id:
                is_version = identity.is_edited_page(slot.article, article)
            else:
                known_file = (slot.history or _NO_HISTORY).file
                is_version = identity.is_version(slot.article, delivery, known_file)
            if is_version:
                return slot
        return None

    def _free_slot(self, delivery: Delivery, places: list[Slot]) -> Slot:
        """An id with a history is not given to another article, since corrections may name it."""
        latest = text_digest(delivery.article)
        slot = next((slot for slot in places if _is_free_for(slot, latest)), None)
        while slot is None or not _is_free_for(slot, latest):
            previous = (slot or places[-1]).id
            self._slots.load([article_id := f"{places[0].id}-{digest(previous, 6)}"])
            slot = self._slots[article_id]
        return slot

    def _pass_over(self) -> None:
        self.counts.unchanged += 1
        self.counts.outdated += 1

    def _keep(self, slot: Slot, delivery: Delivery) -> None:
        """The text is known. The article may still bring a time or fields that were lacking."""
        known, article = slot.article, delivery.article
        assert known
        richer = known._replace(time=known.time or article.time)
        richer = richer._replace(fields={**article.fields, **known.fields})
        if richer != known and identity.is_copy(known, article):
            self._slots.put_article(slot, richer)
            self.counts.replaced += 1
        else:
            self.counts.unchanged += 1
        history = slot.history or _NO_HISTORY
        origin = delivery.origin._replace(file="") if history.file else delivery.origin
        self._record(slot, origin, history)

    def _put(self, slot: Slot, delivery: Delivery) -> None:
        """Add the article, or with it replace or withdraw the slot's own."""
        known, article, history = slot.article, delivery.article, slot.history or _NO_HISTORY
        if known:
            self._replaced_now.add(replaced := version_digest(known))
            history = history._replace(earlier=tuple(dict.fromkeys((*history.earlier, replaced))))
        if delivery.origin.withdrawn:
            self.counts.withdrawn += bool(known)
            self.counts.unchanged += not known
        elif known:
            self.counts.replaced += 1
        else:
            self.counts.added += 1
            self.counts.undated += article.date is None
            self.counts.renamed += bool(article.id) and slot.id != article.id
        if known or not delivery.origin.withdrawn:
            self._slots.put_article(slot, None if delivery.origin.withdrawn else article)
        self._record(slot, delivery.origin, history)

    def _record(self, slot: Slot, origin: Origin, history: History) -> None:
        if origin.file:
            history = history._replace(file=digest(origin.file))
        if origin.identity:
            history = history._replace(
                identity=digest(origin.identity),
                revision=origin.revision,
                updated=origin.updated,
                withdrawn=origin.withdrawn,
            )
        if history != _NO_HISTORY:
            latest = text_digest(slot.article) if slot.article else ""
            self._slots.put_history(slot, history._replace(latest=latest))


def _pages_of(articles: list[Article]) -> list[str]:
    """Not a survey's URL, even for its first rows: two people may give the same answer."""
    texts = Counter(url for url, *_text in {(each.url, each.title, each.body) for each in articles})
    return [url for url in texts if texts[url] <= MOST_VERSIONS_OF_A_PAGE and names_a_page(url)]


def _has_history(each: Article | Delivery) -> bool:
    return isinstance(each, Delivery) and bool(each.origin.identity or each.origin.file)


def _same(known: Article, article: Article) -> bool:
    return known[1:] == article[1:]


def _slot_of_item(delivery: Delivery, places: list[Slot]) -> Slot | None:
    """Where earlier revisions are, including one that came with no identity or before format 2."""
    wanted, article = digest(delivery.origin.identity), delivery.article
    for slot in places:
        if slot.history and slot.history.identity == wanted:
            return slot
    own, known = places[0], places[0].article
    if not known or _is_other_item(own, delivery) or known.source not in ("", article.source):
        return None
    is_certain = article.id == delivery.origin.identity or identity.is_similar(known, article)
    is_cancelled = delivery.origin.withdrawn and not identity.is_local_id(delivery)
    return own if is_certain or is_cancelled else None


def _is_other_item(slot: Slot, delivery: Delivery) -> bool:
    """Once `_slot_of_item` has found none with the same identity."""
    return bool((slot.history or _NO_HISTORY).identity and delivery.origin.identity)


def _was_removed_from(slot: Slot, delivery: Delivery, marks: Marks) -> bool:
    """Whether this article, in any version, is the one that was removed from under this id."""
    if not slot.history or not (removed := slot.history.removed):
        return False
    if marks.text == removed.text or version_digest(delivery.article) in slot.history.earlier:
        return True
    if delivery.origin.file:
        same_origin = slot.history.file == digest(delivery.origin.file)
    elif identity.matches_sample(delivery.article, removed.sample):
        return True
    else:
        same_origin = bool(delivery.article.source) or not identity.is_local_id(delivery)
    same_page = identity.is_numbered(delivery.article.url) and marks.page == removed.page
    return same_page or (
        same_origin and bool(marks.headline) and marks.headline == removed.headline
    )


def _is_free_for(slot: Slot, latest: str) -> bool:
    """A dump's history comes first, and keeps the id for the article that it is about."""
    return not slot.article and (not slot.history or slot.history.latest == latest)
