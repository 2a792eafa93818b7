"""XML in a layout of its maker's own: which element is an article, and what it holds."""

import re
from collections import Counter

from lxml import etree

from kazoe_server.readers.markup import Element, local_name, text_of, without_markup
from kazoe_server.readers.names import TEXT_ROLES, Naming, is_publication_date
from kazoe_server.readers.records import Record
from kazoe_server.store.article import COLUMNS

# Their titles, ids and URLs are not the article's.
_ASIDES = re.compile(
    "(?i)author|image|img|photo|figure|media|enclosure|related|comment|写真|画像|関連|著者"
)


def article_name(root: Element, naming: Naming) -> str:
    """From where most of the text is, up to the element that has the other parts too."""
    by_path: dict[str, list[Element]] = {}
    for element in root.iter(etree.Element):
        by_path.setdefault(_path(element), []).append(element)
    amounts = {path: sum(_amount(each, naming) for each in by_path[path]) for path in by_path}
    [(fullest, amount)] = Counter(amounts).most_common(1)
    if not amount:
        return local_name(next((same[0] for same in by_path.values() if len(same) > 1), root))

    outwards = [by_path[fullest][0], *by_path[fullest][0].iterancestors()]
    records = [_own_record(element, naming) for element in outwards]
    parts = [len(naming.roles(record).keys() & COLUMNS) for record in records]
    repeats = [len(by_path[_path(element)]) for element in outwards]
    # An article has several parts, or else it repeats, or else it has at least one part.
    merits = [(has > 1, times > 1, has > 0) for has, times in zip(parts, repeats, strict=True)]
    at = merits.index(max(merits))
    for outer in range(at + 1, len(outwards)):
        only_adds = parts[outer] > parts[at] and records[at].items() <= records[outer].items()
        if only_adds and repeats[outer] == repeats[at]:
            at = outer
    return local_name(outwards[at])


def prose_outside(root: Element, name: str) -> Element | None:
    """The first element with sentences that no article would have."""
    walk = etree.iterwalk(root, events=("start",))
    for _event, element in walk:
        if local_name(element) == name:
            walk.skip_subtree()
        elif "。" in (element.text or ""):
            return element
    return None


def record_of(article: Element, naming: Naming) -> Record:
    """With the date and source of `<issue date="…">`, where it has none of its own."""
    record = _own_record(article, naming)
    for ancestor in article.iterancestors():
        for name, value in ancestor.items():
            is_shared = is_publication_date(name) or naming.role(name) == "source"
            if is_shared and naming.role(name) not in naming.roles(record):
                record[name] = value
    return record


def _own_record(article: Element, naming: Naming) -> Record:
    """Attributes and descendants by name, those nearest to the top first."""
    record: Record = {
        name.rpartition("}")[2]: without_markup(value)
        for name, value in article.items()
        if not name.startswith("{http://www.w3.org/")
    }
    if (article.text or "").strip():
        record["text"] = text_of(article)
    level = [("", child) for child in article.iterchildren(etree.Element)]
    while level:
        settled, below = naming.roles(record).keys() - TEXT_ROLES, []
        for aside, element in level:
            name, role = _key(element), naming.role(_key(element))
            if role in (None, "body") and _is_structured(element, naming):
                inner_aside = f"{name}." if _ASIDES.match(name) else aside
                below += [(inner_aside, child) for child in element.iterchildren(etree.Element)]
                continue
            if role in settled or (aside and role != "caption"):
                name, role = f"{aside or _key(element.getparent()) + '.'}{name}", None
            elif role == "title" and record.get(name):
                name, role = "subhead", "subhead"
            _add(record, name, role, text_of(element) or _valued(element))
        level = below
    if "p" in record and "body" not in naming.roles(record):  # bare paragraphs
        record["text"] = record.pop("p")
    return record


def _add(record: Record, name: str, role: str | None, text: str) -> None:
    """Where a name repeats, text and fields go on, and an id or a date stands."""
    if role and role not in TEXT_ROLES:
        record[name] = record.get(name) or text.partition("\n")[0]
    elif isinstance(record.get(name), list):
        record[name].append(text)
    else:
        record[name] = [record[name], text] if name in record else text


def _amount(element: Element, naming: Naming) -> int:
    """Of the text that an element holds under a known name."""
    in_attributes = sum(len(value) for name, value in element.items() if naming.has_text([name]))
    is_named_text = local_name(element) == "p" or naming.has_text([_key(element)])
    if is_named_text and not _is_structured(element, naming):
        return in_attributes + len("".join(element.itertext()).strip())
    has_parts = naming.roles(name for name in element.attrib if name != "id")
    return in_attributes + (len((element.text or "").strip()) if has_parts else 0)


def _key(element: Element) -> str:
    """`<field name="title">` goes by its attribute."""
    is_generic = local_name(element).lower() in ("field", "meta", "column", "str", "property")
    return str((is_generic and element.get("name")) or local_name(element))


def _valued(element: Element) -> str:
    return next(filter(None, map(element.get, ("value", "content", "href", "name"))), "")


def _is_structured(element: Element, naming: Naming) -> bool:
    """Whether it holds parts of the article, rather than paragraphs."""
    children = [_key(each) for each in element.iterchildren(etree.Element)]
    if not children or local_name(element) == "p" or (element.text or "").strip():
        return False
    return not naming.role(_key(element)) or not naming.roles(children).keys().isdisjoint(COLUMNS)


def _path(element: Element) -> str:
    return "/".join(map(local_name, [element, *element.iterancestors()]))
