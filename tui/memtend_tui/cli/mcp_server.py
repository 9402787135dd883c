"""The MCP server. Importing the SDK takes about a second, so nothing else imports this module."""

from collections.abc import Callable
from typing import Any

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

from memtend_engine import VERSION, Refusal
from memtend_engine.agents import AgentTools, Answer
from memtend_engine.text import masked_data, shown
from memtend_engine.workspace import Workspace

_INSTRUCTIONS = (
    "This project's agent memory. Search it before saving a new memory, and check a draft before writing it. "
    "`read` says which of a memory's claims the repository has overtaken. No tool changes a memory: "
    "`propose` queues changes for the owner to review."
)
_READS = ToolAnnotations(read_only_hint=True, idempotent_hint=True, open_world_hint=False)
_QUEUES = ToolAnnotations(read_only_hint=False, destructive_hint=False, idempotent_hint=True, open_world_hint=False)


def serve(workspace: Workspace, *, follow_links: bool = False) -> None:
    server = MCPServer("memtend", instructions=_INSTRUCTIONS, version=VERSION, log_level="WARNING")
    tools = AgentTools(workspace, follow_links=follow_links)

    # The tools are coroutines so that they take turns: the SDK would run plain functions in threads.
    @server.tool(annotations=_READS)
    async def search(query: str, limit: int = 10) -> Answer:
        """Find memories by words or a question, best first, each with its status and its age in days."""
        return _answered(tools.search, query, limit)

    @server.tool(annotations=_READS)
    async def read(path: str, from_line: int = 1) -> Answer:
        """Read a memory by path or name, with its age, what supersedes it, and the claims that have gone stale."""
        return _answered(tools.read, path, from_line)

    @server.tool(annotations=_READS)
    async def check(text: str, path: str | None = None) -> Answer:
        """Check a draft before saving it: whether it repeats or contradicts a memory, or holds a secret.

        Give `path` if the draft is the new text of an existing file.
        """
        return _answered(tools.check, text, path)

    @server.tool(annotations=_READS)
    async def route(fact: str) -> Answer:
        """Say where a fact belongs, such as memory, instructions or a skill, and where it is already written."""
        return _answered(tools.route, fact)

    @server.tool(annotations=_QUEUES)
    async def propose(
        proposals: list[dict[str, Any]], pins: list[dict[str, Any]] | None = None, checked: list[str] | None = None
    ) -> Answer:
        """Queue changes to memory for the owner to review. Nothing changes until the owner accepts.

        A proposal has `title`, `why`, `evidence`, and either `edits` or a `question`.
        Evidence is a list of {path, quote}, {commit, quote}, {missing: path} or {absent: text}.
        Each edit has an `op` and its fields: replace (path, old, new); rewrite (path, body, description);
        move (path, from, to, into); entry (path, and hook, title or remove); retire (path, by);
        merge (path, others, description, body); create (name, type, description, body);
        header (path, type, description); refile (path, heading, case: scoped with paths, or doc or workflow with when).
        A replace with "all": true changes every occurrence. A question may have `answers`: [{answer, edits}].

        A pin is {path, sentence, evidence}: it ties a true sentence to one piece of evidence other than a commit, and
        memtend warns when that changes. `checked` lists the files that you read against the code.
        """
        return _answered(tools.propose, proposals, pins, checked)

    server.run()


def _answered(tool: Callable[..., Answer], *arguments: object) -> Answer:
    try:
        answer: Answer = masked_data(tool(*arguments))
    except Refusal as refusal:
        raise ToolError(shown(str(refusal))) from None
    return answer
