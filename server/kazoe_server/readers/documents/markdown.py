"""Markdown, with the front matter of Jekyll, Hugo and their like."""

import re
import tomllib

from kazoe_query.language import _
from kazoe_server.readers.markup import html_to_text
from kazoe_server.readers.names import Naming
from kazoe_server.readers.plain import file_entry, headed_text
from kazoe_server.readers.records import Record, Records, Unreadable
from kazoe_server.readers.source import Source
from kazoe_server.store.article import MAX_ARTICLE_CHARACTERS

FRONT_MATTER = re.compile(r"\s*(---|\+\+\+) *\n(\w+ *[:=](?s:.*?))\n(?:\1|\.\.\.) *(?:\n|$)")


def read_markdown(source: Source, naming: Naming) -> Records:
    from markdown_it import MarkdownIt

    text, record = source.whole_text(2 * MAX_ARTICLE_CHARACTERS), {}
    if front := FRONT_MATTER.match(text):
        text, record = text[front.end() :], _front_matter(front[2], is_toml=front[1] == "+++")
    text = text.replace("[^", "\\[^")  # CommonMark would take a footnote for a link, and hide it
    html = MarkdownIt().enable(["table", "strikethrough"]).render(text)
    # CommonMark leaves the stars of **「強調」**を in the text.
    body = re.sub(r"\*\*([^*\n]+)\*\*", r"\1", html_to_text(html))
    roles = naming.roles(record)
    parts = {"body": body} if "title" in roles else headed_text(body, naming)
    if "date" in roles:
        parts.pop("date", None)
    if body or record:
        yield "", file_entry(source, record | parts, naming)


def _front_matter(text: str, is_toml: bool) -> Record:
    import yaml

    try:
        # Aliases of aliases would make a few lines into gigabytes of fields.
        if not is_toml and any(isinstance(token, yaml.AliasToken) for token in yaml.scan(text)):
            raise Unreadable(_("its front matter has a YAML alias. Write the value out"))
        # Under BaseLoader every value is a string: `id: 010` and `title: No` stay as they are.
        read = tomllib.loads(text) if is_toml else yaml.load(text, yaml.BaseLoader)
        return dict(read)
    except (yaml.YAMLError, ValueError, TypeError, RecursionError) as error:
        cause = _("its front matter cannot be read: {error}")
        raise Unreadable(cause.format(error=" ".join(str(error).split()))) from error
