"""Print a shell's completion script.

In ~/.bashrc or ~/.zshrc: eval "$(memtend completion bash)", or zsh. In config.fish: memtend completion fish | source
"""

from argparse import ArgumentParser, Namespace

from memtend_tui.cli.completion import SHELLS, commands


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("shell", choices=tuple(SHELLS))


def run(arguments: Namespace) -> int:
    print(SHELLS[arguments.shell](commands()))
    return 0
