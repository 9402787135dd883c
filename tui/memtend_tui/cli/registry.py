"""The commands by name. A group's module is imported only when one of its commands is wanted."""

import argparse
import os
import sys
from importlib import import_module
from inspect import cleandoc
from typing import Any

from memtend_engine import VERSION

_GROUPS = {
    "audit": "audit",
    "findings": "fix dismiss rules",
    "memories": "list sweep verify delete",
    "slim": "slim",
    "history": "log undo redo purge",
    "overlaps": "dupes merge supersede",
    "links": "graph rename",
    "routing": "route",
    "lifecycle": "patterns promote elevate archive sections",
    "ledger": "ledger recover",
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


def run_command(name: str, words: list[str]) -> int:
    """A command that returns nothing has succeeded."""
    from memtend_tui.cli.options import Arguments

    return int(_member(name, "run_{}")(command_parser(name).parse_args(words, Arguments())) or 0)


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


TASKS = {
    task: tuple(names.split())
    for task, names in {
        "Start here": "audit fix slim sweep tidy undo",
        "Look around": "demo list context dupes graph rules",
        "Change memories": "archive merge supersede rename delete verify dismiss route",
        "Review what your agent proposes": "brief propose proposals accept reject",
        "See what changed, and go back": "changes restore log redo purge",
        "Status tables and agents' patterns": "ledger recover patterns promote elevate sections",
        "This machine and its harnesses": "stores rehome install hook mcp completion",
    }.items()
}


def commands_help() -> str:
    return "\n\n".join(
        "\n".join([f"{task}:", *(f"  {name:11} {command_summary(name)}" for name in names)])
        for task, names in TASKS.items()
    )


def launch(path: str | None, folder: str | None, *, strict: bool = False, mouse: bool = True) -> int:
    if not (sys.stdin.isatty() and sys.stdout.isatty()) or os.environ.get("TERM") == "dumb":
        words = [*["--strict"] * strict, *([f"-C={folder}"] if folder else []), *(["--", path] if path else [])]
        return run_command("audit", words)
    from memtend_tui.cli.options import open_at

    workspace = open_at(path, folder)
    # At Textual's usual 60 frames a second, a key would wait up to 16 ms for its frame.
    os.environ.setdefault("TEXTUAL_FPS", "500")
    from memtend_tui.app.shell import run_app

    return run_app(workspace, strict=strict, mouse=mouse)
