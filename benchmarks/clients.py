"""Each interface as a function that takes a query and returns when it is answered."""

import os
import subprocess
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import pexpect
from anyio.from_thread import start_blocking_portal
from mcp import Client as McpClient
from mcp import StdioServerParameters

import kazoe
from benchmarks.peers.kazoe import KAZOE, Client

Ask = Callable[[str], object]

# prompt-toolkit turns bracketed paste off when it accepts a line, and on for the next prompt.
_ACCEPTED, _PROMPTING = r"\x1b\[\?2004l", r"\x1b\[\?2004h"


@contextmanager
def every_client(endpoint: str) -> Iterator[dict[str, Ask]]:
    def run_process(query: str) -> None:
        command = [*KAZOE, "query", "--connect", endpoint, query]
        subprocess.run(command, check=True, capture_output=True)

    with kazoe.connect(endpoint) as api, _repl(endpoint) as repl, _assistant(endpoint) as assistant:
        yield {
            "Socket": Client(endpoint).query,
            "Python API": lambda query: list(api.query(query)),
            "MCP": assistant,
            "REPL, Enter to the next prompt": repl,
            "`kazoe query`, the whole process": run_process,
        }


@contextmanager
def _repl(endpoint: str) -> Iterator[Ask]:
    command = ["PROMPT_TOOLKIT_NO_CPR=1", *KAZOE, "--connect", endpoint]
    with pexpect.spawn("env", command, dimensions=(200, 120), timeout=300) as terminal:

        def enter(query: str) -> None:
            terminal.send(f"{query}\r")
            terminal.expect(_ACCEPTED)
            terminal.expect(_PROMPTING)

        terminal.delaybeforesend = None
        terminal.expect(_PROMPTING)
        enter("search の limit:1")  # the first answer imports what draws it
        yield enter


@contextmanager
def _assistant(endpoint: str) -> Iterator[Ask]:
    python, *arguments = [*KAZOE, "mcp", "--connect", endpoint]
    command = StdioServerParameters(command=python, args=arguments, env=dict(os.environ))
    with (
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(McpClient(command)) as client,
    ):

        def call(query: str) -> None:
            result = portal.call(client.call_tool, "query", {"text": query})
            assert not result.is_error, result

        call("status")  # it connects at the first call
        yield call
