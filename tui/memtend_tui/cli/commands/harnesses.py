"""memtend inside an agent's loop: the hook, its installer and the MCP server."""

from argparse import ArgumentParser
from importlib.util import find_spec

from memtend_engine import Refusal
from memtend_engine.agents import Installer
from memtend_engine.harnesses import HOOK_SETTINGS
from memtend_tui.cli.hook import answer_event
from memtend_tui.cli.options import Arguments
from memtend_tui.cli.writing import add_write_options, carried_out, say_plan, say_result

_NAMES = [settings.harness for settings in HOOK_SETTINGS]


def add_hook_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--harness", metavar="NAME", help="the harness that sends the event, where events look alike")


def run_hook(arguments: Arguments) -> int:
    """Answer a harness's hook event on standard input. Always exits with 0."""
    return answer_event(arguments.harness)


def add_install_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("harness", choices=_NAMES, metavar="NAME", help=", ".join(_NAMES))
    parser.add_argument("--user", action="store_true", help="for all your projects, rather than this one")
    parser.add_argument("--remove", action="store_true", help="take them out again")
    add_write_options(parser)


def run_install(arguments: Arguments) -> None:
    """Add memtend's hooks and skill to a harness."""
    workspace = arguments.workspace
    installer = Installer(workspace)
    intent = (installer.removing if arguments.remove else installer.installing)(
        arguments.harness, for_user=arguments.user
    )
    outcome = carried_out(arguments, lambda _: intent)
    say_plan(workspace, outcome.plan)
    say_result(arguments, outcome.plan, outcome.operation)


def add_mcp_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--follow-links", action="store_true", help="also serve files that link out of the project")


def run_mcp(arguments: Arguments) -> None:
    """Serve this project's memory to an agent over MCP, on standard input and output."""
    if not find_spec("mcp") or not find_spec("mcp.server.mcpserver"):
        raise Refusal("The MCP server needs version 2 of the MCP SDK. Install it with: pip install 'memtend[mcp]'")
    from memtend_tui.cli.mcp_server import serve

    serve(arguments.workspace, follow_links=arguments.follow_links)
