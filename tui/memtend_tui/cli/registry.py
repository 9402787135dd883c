"""The commands by name. A group's module is imported only when one of its commands is wanted."""

import argparse
from importlib import import_module
from inspect import cleandoc
from typing import Any

from memtend_engine import VERSION

_GROUPS = {
    "audit": "audit",
    "findings": "fix dismiss rules",
    "memories": "list sweep verify delete",
    "history": "log undo redo purge",
    "overlaps": "dupes merge supersede",
    "links": "graph rename",
    "routing": "route",
    "lifecycle": "patterns promote elevate archive sections",
    "staleness": "ledger recover",
    "loading": "context",
    "machine": "stores changes restore rehome",
    "proposals": "brief propose proposals accept reject tidy",
    "harnesses": "hook install mcp",
    "setup": "demo completion",
}
COMMANDS = dict(sorted((name, group) for group, names in _GROUPS.items() for name in names.split()))


def _member(name: str, form: str) -> Any:
    return getattr(import_module(f"memtend_tui.cli.commands.{COMMANDS[name]}"), form.format(name))


def _help(name: str) -> str:
    return cleandoc(_member(name, "run_{}").__doc__)


def command_summary(name: str) -> str:
    return _help(name).partition("\n")[0]


def command_parser(name: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog=f"memtend {name}", description=_help(name))
    _add_folder_option(parser)
    _member(name, "add_{}_arguments")(parser)
    return parser


def run_command(name: str, arguments: argparse.Namespace) -> int:
    return int(_member(name, "run_{}")(arguments))


def _add_folder_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-C", dest="folder", metavar="PATH", help="work on the project around PATH")


def app_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="memtend",
        usage="memtend [PATH]\n       memtend COMMAND [-h] ...",
        description="Tend the memory of AI coding agents. Without a command, opens the app.",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("path", nargs="?", metavar="PATH", help="a project, a memory folder or one file")
    _add_folder_option(parser)
    parser.add_argument("--strict", action="store_true", help="turn the convention rules on")
    parser.add_argument("--no-mouse", action="store_true", help="leave the mouse to the terminal")
    parser.add_argument("--version", action="version", version=f"memtend {VERSION}")
    return parser
