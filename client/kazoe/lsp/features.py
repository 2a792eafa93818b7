"""LSP's requests, each turned into a line and an offset, and its answer turned back."""

import re
import uuid
from pathlib import Path

from lsprotocol import types
from pygls.uris import to_fs_path

from kazoe import Corpus, QueryError
from kazoe.lsp import card, prose, queries
from kazoe.lsp.continuations import continuations
from kazoe.lsp.corpus_access import CorpusAccess
from kazoe.lsp.documents import DocumentLine, holds_queries, line_at, lines_of
from kazoe.lsp.hover import prose_card
from kazoe.lsp.server import KazoeServer
from kazoe.render.text import printable
from kazoe.render.wording import counted
from kazoe_query.completion import Suggestion, what_fits
from kazoe_query.language import _
from kazoe_query.parser import MAX_QUERY_CHARACTERS

RUN = "kazoe.run"

_TOKEN_TYPES = {
    "command": "keyword",
    "option": "property",
    "operator": "operator",
    "range": "number",
    "quoted": "string",
    "comment": "comment",
}
_ITEM_KINDS = {
    "command": types.CompletionItemKind.Keyword,
    "option": types.CompletionItemKind.Property,
    "operator": types.CompletionItemKind.Operator,
    "value": types.CompletionItemKind.EnumMember,
}


def create_server(access: CorpusAccess) -> KazoeServer:
    server = KazoeServer(access)
    completing = types.CompletionOptions(trigger_characters=[":"], resolve_provider=True)
    legend = types.SemanticTokensLegend(list(_TOKEN_TYPES.values()), [])
    for method, handler, options in (
        (types.INITIALIZE, initialize, None),
        (types.TEXT_DOCUMENT_DID_OPEN, did_open, None),
        (types.TEXT_DOCUMENT_DID_CHANGE, did_change, None),
        (types.TEXT_DOCUMENT_DID_CLOSE, did_close, None),
        (types.TEXT_DOCUMENT_COMPLETION, completion, completing),
        (types.COMPLETION_ITEM_RESOLVE, resolve_completion, None),
        (types.TEXT_DOCUMENT_INLINE_COMPLETION, inline_completion, types.InlineCompletionOptions()),
        (types.TEXT_DOCUMENT_HOVER, hover, None),
        (types.TEXT_DOCUMENT_CODE_ACTION, code_actions, None),
        (types.TEXT_DOCUMENT_CODE_LENS, code_lenses, None),
        (types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL, semantic_tokens, legend),
    ):
        server.feature(method, options)(handler)
    server.command(RUN)(run_line)
    return server


def initialize(ls: KazoeServer, params: types.InitializeParams) -> None:
    ls.client_name = params.client_info.name if params.client_info else ""


def did_open(ls: KazoeServer, params: types.DidOpenTextDocumentParams) -> None:
    """A document that will need the corpus starts its server, before the first keystroke."""
    document = ls.document(params.text_document.uri)
    _publish_mistakes(ls, document.uri)
    if holds_queries(document) or prose.JAPANESE.search(document.source):
        ls.in_background(ls.wait_for("start", _warm_up, _("Opening the corpus")))


def did_change(ls: KazoeServer, params: types.DidChangeTextDocumentParams) -> None:
    _publish_mistakes(ls, params.text_document.uri)


def did_close(ls: KazoeServer, params: types.DidCloseTextDocumentParams) -> None:
    ls.text_document_publish_diagnostics(
        types.PublishDiagnosticsParams(params.text_document.uri, [])
    )


async def completion(ls: KazoeServer, params: types.CompletionParams) -> types.CompletionList:
    line, offset = ls.place(params.text_document.uri, params.position)
    complete = (
        _query_items if holds_queries(ls.document(params.text_document.uri)) else _prose_items
    )
    items = await complete(ls, line, offset)
    for rank, item in enumerate(items):
        item.sort_text = f"{rank:03}"
    # Incomplete, so that the editor asks again after a keystroke instead of filtering this list.
    return types.CompletionList(is_incomplete=True, items=items)


async def resolve_completion(ls: KazoeServer, item: types.CompletionItem) -> types.CompletionItem:
    """Add examples: as documentation, and as data for plugins that draw them themselves."""
    pattern = (item.data or {}).get("pattern")
    examples = pattern and await ls.if_quick("resolve", lambda it: prose.examples_of(it, pattern))
    if examples:
        lines = [line for each in examples for line in (each.marked, f"  {each.origin}")]
        formats = "text_document.completion.completion_item.documentation_format"
        item.documentation = _markup(ls, formats, card.code_block(lines), "\n".join(lines))
        item.data = {"pattern": pattern, "examples": [each._asdict() for each in examples]}
    return item


async def inline_completion(
    ls: KazoeServer, params: types.InlineCompletionParams
) -> list[types.InlineCompletionItem]:
    line, offset = ls.place(params.text_document.uri, params.position)
    is_inside_text = line.text[offset : offset + 1].isalnum()
    if is_inside_text or holds_queries(ls.document(params.text_document.uri)):
        return []
    found = await ls.if_quick("inline", lambda corpus: continuations(corpus, line.text, offset))
    cursor = line.range(offset, offset)
    return [types.InlineCompletionItem(each.text, range=cursor) for each in found or ()]


async def hover(ls: KazoeServer, params: types.HoverParams) -> types.Hover | None:
    line, offset = ls.place(params.text_document.uri, params.position)
    if holds_queries(ls.document(params.text_document.uri)):
        found = queries.help_card(line.text, offset)
    elif prose.JAPANESE.search(line.text):
        found = await ls.if_quick("hover", lambda corpus: prose_card(corpus, line.text, offset))
        if not found and (activity := ls.access.activity):
            return types.Hover(
                types.MarkupContent(types.MarkupKind.PlainText, f"kazoe: {activity}")
            )
    else:
        return None
    if not found:
        return None
    formats = "text_document.hover.content_format"
    contents = _markup(ls, formats, card.as_markdown(found), card.as_plain_text(found))
    return types.Hover(contents, line.range(found.start, found.end))


def code_actions(ls: KazoeServer, params: types.CodeActionParams) -> list[types.CodeAction]:
    document = ls.document(params.text_document.uri)
    line = line_at(document, params.range.start.line)
    if not holds_queries(document) or not queries.is_query(line.text):
        return []
    mistake = queries.mistake_in(line.text)
    if mistake is None:
        command = _run_command(document.uri, line)
        return (
            [] if params.context.only else [types.CodeAction(_("Run this query"), command=command)]
        )
    if mistake.fix is None:
        return []
    fix = types.CodeAction(
        _("Change to: {query}").format(query=printable(mistake.fix.strip())),
        kind=types.CodeActionKind.QuickFix,
        diagnostics=[_diagnostic(line, mistake)],
        is_preferred=True,
        edit=types.WorkspaceEdit({document.uri: [types.TextEdit(line.range(), mistake.fix)]}),
    )
    return [fix]


def code_lenses(ls: KazoeServer, params: types.CodeLensParams) -> list[types.CodeLens]:
    return [
        types.CodeLens(line.range(), _run_command(params.text_document.uri, line))
        for line in _query_file_lines(ls, params.text_document.uri)
        if queries.is_query(line.text) and not queries.mistake_in(line.text)
    ]


def semantic_tokens(ls: KazoeServer, params: types.SemanticTokensParams) -> types.SemanticTokens:
    data: list[int] = []
    kinds, previous = list(_TOKEN_TYPES), types.Position(0, 0)
    for line in _query_file_lines(ls, params.text_document.uri):
        for start, end, kind in queries.coloured(line.text):
            span = line.range(start, end)
            down, column = line.number - previous.line, span.start.character
            across = column if down else column - previous.character
            data += [down, across, span.end.character - column, kinds.index(kind), 0]
            previous = span.start
    return types.SemanticTokens(data)


def run_line(ls: KazoeServer, uri: str, number: int) -> None:
    lines = [line.text for line in lines_of(ls.document(uri))][: max(number + 1, 0)]
    if queries.is_query(line_at(ls.document(uri), number).text):
        ls.in_background(_show_answer(ls, lines, Path(to_fs_path(uri) or "").parent))
    else:
        ls.say(_("There is no query on this line."), types.MessageType.Info)


async def _show_answer(ls: KazoeServer, lines: list[str], folder: Path) -> None:
    """LSP can show only a file, so the answer is one."""
    answer = await ls.wait_for(
        "run", lambda it: queries.answer_text(it, lines, folder), _("Running")
    )
    if answer is None:
        return
    path = Path(ls.answers.name, f"answer-{uuid.uuid4().hex[:6]}.txt")
    path.write_text(answer, "utf-8")
    if ls.client_can("window.show_document.support"):
        ls.window_show_document(types.ShowDocumentParams(path.as_uri(), take_focus=True))
    else:
        ls.say(_("The answer is in {path}").format(path=path), types.MessageType.Info)


def _warm_up(corpus: Corpus) -> None:
    prose_card(corpus, "今日", 0)


async def _prose_items(
    ls: KazoeServer, line: DocumentLine, offset: int
) -> list[types.CompletionItem]:
    before = line.text[max(offset - prose.REACH, 0) : offset]
    if not prose.JAPANESE.search(before):
        return []
    found = await ls.if_quick("completion", lambda corpus: continuations(corpus, line.text, offset))
    # Some editors filter by their own idea of the word before the cursor, which is a whole clause.
    # Eglot even overwrites that word with the label, so there the label and the edit repeat it.
    clause = re.split(r"[\s、。]", line.text[:offset])[-1]
    kept = clause if ls.client_name == "Eglot" else ""
    return [
        types.CompletionItem(
            kept + each.text,
            label_details=types.CompletionItemLabelDetails(description=counted(each.hits, "hit")),
            kind=types.CompletionItemKind.Text,
            detail=prose.readable(each.pattern),
            filter_text=clause + each.text,
            text_edit=types.TextEdit(line.range(offset - len(kept), offset), kept + each.text),
            data={"pattern": each.pattern},
        )
        for each in found or ()
    ]


async def _query_items(
    ls: KazoeServer, line: DocumentLine, offset: int
) -> list[types.CompletionItem]:
    if queries.is_comment(line.text) or len(line.text) > MAX_QUERY_CHARACTERS:
        return []

    def look_up(corpus: Corpus) -> list[Suggestion]:
        found = corpus.complete(line.text, offset)
        return [Suggestion(it["text"], it["start"], it["kind"], it["detail"]) for it in found]

    candidates, lookup, _start = what_fits(line.text, offset)
    if lookup:
        candidates = await ls.if_quick("completion", look_up) or candidates
    return [
        types.CompletionItem(
            text,
            kind=_ITEM_KINDS.get(kind, types.CompletionItemKind.Text),
            detail=detail or None,
            # What was typed may be in another width, or in the middle of the name.
            filter_text=line.text[start:offset] + text,
            text_edit=types.TextEdit(line.range(start, offset), text),
        )
        for text, start, kind, detail in candidates
        if text == printable(text)
    ]


def _query_file_lines(ls: KazoeServer, uri: str) -> list[DocumentLine]:
    document = ls.document(uri)
    return list(lines_of(document)) if holds_queries(document) else []


def _publish_mistakes(ls: KazoeServer, uri: str) -> None:
    if lines := _query_file_lines(ls, uri):
        mistakes = ((line, queries.mistake_in(line.text)) for line in lines)
        diagnostics = [_diagnostic(line, mistake) for line, mistake in mistakes if mistake]
        ls.text_document_publish_diagnostics(
            types.PublishDiagnosticsParams(uri, diagnostics, ls.document(uri).version)
        )


def _diagnostic(line: DocumentLine, mistake: QueryError) -> types.Diagnostic:
    return types.Diagnostic(
        line.range(*mistake.span or ()),
        printable(mistake.message),
        types.DiagnosticSeverity.Error,
        code=mistake.code,
        source="kazoe",
    )


def _run_command(uri: str, line: DocumentLine) -> types.Command:
    return types.Command(_("Run"), RUN, arguments=[uri, line.number])


def _markup(ls: KazoeServer, formats: str, markdown: str, plain: str) -> types.MarkupContent:
    if types.MarkupKind.Markdown in (ls.client_can(formats) or ()):
        return types.MarkupContent(types.MarkupKind.Markdown, markdown)
    return types.MarkupContent(types.MarkupKind.PlainText, plain)
