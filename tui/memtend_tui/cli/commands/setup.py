"""The demo, and shell completion."""

import os
import tempfile
from argparse import ArgumentParser, Namespace

from memtend_engine.audit import rule_names
from memtend_tui.cli.output import say
from memtend_tui.cli.registry import COMMANDS, app_parser, command_parser, command_summary, launch
from memtend_tui.demo.write import scratch_environment, write_demo

# For each shell, what lets a path stand in place of a command.
_SHELLS = {
    "bash": "complete -o default -F _shtab_memtend memtend",
    "zsh": "",
    "fish": "complete -c memtend -n _shtab_memtend_using -F",
}


def add_demo_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--write", metavar="DIR", help="only write it, into a new or empty folder")


def run_demo(arguments: Namespace) -> int:
    """Open a scratch copy of an example workspace."""
    if arguments.write:
        write_demo(os.path.abspath(os.path.join(arguments.folder or ".", arguments.write)))
        say(f"Wrote the example workspace. Try: memtend {arguments.write}")
        return 0
    with tempfile.TemporaryDirectory(prefix="memtend-demo-") as scratch:
        home = os.path.realpath(scratch)
        root = os.path.join(home, "code", "ferryline")
        write_demo(root, home)
        environment = scratch_environment(home)
        os.environ.clear()
        os.environ.update(environment)
        os.chdir(root)
        return launch(None, None)


def add_completion_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("shell", choices=tuple(_SHELLS))


def run_completion(arguments: Namespace) -> int:
    """Print a shell's completion script.

    In ~/.bashrc or ~/.zshrc: eval "$(memtend completion bash)", or zsh.
    In config.fish: memtend completion fish | source
    """
    import shtab

    app = app_parser()
    app._actions[:] = [action for action in app._actions if action.option_strings]  # argparse has no public list
    commands = app.add_subparsers()
    parsers = [
        commands.add_parser(name, parents=[command_parser(name)], add_help=False, help=command_summary(name))
        for name in COMMANDS
    ]
    for action in (action for parser in (app, *parsers) for action in parser._actions):
        if action.dest == "select":
            action.choices = rule_names()
        elif action.metavar in ("PATH", "DIR", "FILE") or not (action.option_strings or action.choices):
            vars(action)["complete"] = shtab.FILE
    # For zsh, shtab expects `eval`, and people use `source` too.
    script = shtab.complete(app, arguments.shell).replace("[-1] == eval ]]", "[-1] == (eval|file) ]]")
    print(script, _SHELLS[arguments.shell], sep="\n")
    return 0
