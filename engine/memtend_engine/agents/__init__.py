"""What memtend does inside an agent's own loop: the hook, its installer, and the tools of the MCP server."""

from typing import TYPE_CHECKING

from memtend_engine.plugins import public_names

if TYPE_CHECKING:
    from memtend_engine.agents.gate import is_worth_a_look
    from memtend_engine.agents.hook import answer
    from memtend_engine.agents.install import Installer
    from memtend_engine.agents.tools import AgentTools, Answer
else:
    __getattr__ = public_names(__name__)
