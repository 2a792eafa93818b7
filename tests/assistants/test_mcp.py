"""`kazoe mcp` as an assistant starts it, through the SDK's own client."""

import asyncio
import json
import os
import sys

from mcp import Client, StdioServerParameters

from kazoe.mcp.answers import MOST_CHARACTERS


def session(folder, conversation):
    async def run():
        arguments = ["-m", "kazoe", "mcp", "--corpus", str(folder)]
        command = StdioServerParameters(
            command=sys.executable, args=arguments, env=dict(os.environ)
        )
        async with Client(command) as client:

            async def call(tool, **arguments):
                result = await client.call_tool(tool, arguments)
                text = result.content[0].text
                assert len(text) < 2 * MOST_CHARACTERS
                return text if result.is_error else json.loads(text)

            await conversation(client, call)

    asyncio.run(run())


def test_answers_are_short_and_cite_their_articles(demo_folder, demo):
    async def conversation(client, call):
        tools = (await client.list_tools()).tools
        assert {tool.name for tool in tools} == {"describe_archive", "ask", "query", "read_article"}
        assert all(tool.annotations.read_only_hint for tool in tools)
        assert (await call("describe_archive"))["articles"] == demo.info["corpus"]["articles"]

        count = await call("ask", question="ライブドアの記事は何件？")
        assert count["query"] == "count ライブドア"
        assert count["rows"] == list(demo.query("count ライブドア"))
        by_month = await call("ask", question="月別に", after=count["query"])
        assert by_month["query"] == "count ライブドア by:month"

        for question in (
            "ライブドアの記事は何件？",
            "内閣支持率の推移",
            "ライブドアの経緯",
            "逮捕",
        ):
            answer = await call("ask", question=question)
            assert answer["rows"] and answer["articles"]
            for article, citation in answer["articles"].items():
                read = await call("read_article", article=article)
                assert (read["title"], read["date"]) == (citation["title"], citation["date"])
            assert {row["article"] for row in answer["rows"] if "article" in row} <= {
                *answer["articles"]
            }

        first = await call("query", text="search の")
        second = await call("query", text="search の", skip=first["next"])
        paged = [(row["article"], row["right"]) for row in first["rows"] + second["rows"]]
        whole = demo.query(f"search の limit:{len(paged)}")
        assert paged == [(row["article"], row["right"]) for row in whole]

    session(demo_folder, conversation)


def test_the_tools_write_nothing_and_read_no_file(make_corpus, tmp_path):
    body = "長い記事だ。" * 1000
    folder = make_corpus([{"date": "2006-01-16", "title": "見出し", "body": body}])
    series = tmp_path / "private.csv"
    series.write_text("date,秘密\n2006-01-16,1\n")

    async def conversation(client, call):
        assert "only read" in await call("query", text="watch 記事")
        assert (await call("query", text="watch"))["rows"] == []
        for text in (f"topic relate {series}", f"count 記事 by:day series:{series}"):
            assert "秘密" not in str(await call("query", text=text))
        assert "Try: search 記事" in await call("query", text="serch 記事")
        assert "No article" in await call("read_article", article="none")
        first = await call("read_article", article="1")
        rest = await call("read_article", article="1", skip=first["next"])
        assert first["text"] + rest["text"] == body and "next" not in rest

    session(folder, conversation)
