"""Completion scripts, generated from the argument parsers so that they cannot fall behind."""

import re
from argparse import SUPPRESS, ArgumentParser
from shlex import quote
from typing import NamedTuple

from memtend_engine.audit import rule_names
from memtend_tui.cli.registry import COMMANDS, app_parser, command_parser, command_summary

_PATHS = ("PATH", "DIR", "FILE")


class Flag(NamedTuple):
    flag: str
    help: str
    takes_value: bool
    takes_path: bool
    choices: tuple[str, ...]


class Command(NamedTuple):
    """Without a name, the app itself. `words` are the choices of its positional arguments."""

    name: str
    help: str
    options: list[Flag]
    words: list[str]


def _described(name: str, help: str, parser: ArgumentParser) -> Command:
    command = Command(name, help, [], [])
    for action in parser._actions:  # argparse has no public way to list them
        choices = rule_names() if action.dest == "select" else tuple(map(str, action.choices or ()))
        if not action.option_strings:
            command.words.extend(choices)
        elif action.help != SUPPRESS:
            details = (action.help or "", action.nargs != 0, action.metavar in _PATHS, choices)
            command.options.extend(Flag(flag, *details) for flag in action.option_strings)
    return command


def commands() -> list[Command]:
    """The app comes last."""
    named = [_described(name, command_summary(name), command_parser(name)) for name in COMMANDS]
    return [*named, _described("", "", app_parser())]


def bash(commands: list[Command]) -> str:
    names = [command.name for command in commands[:-1]]
    arms = [
        f"        {command.name}:{option.flag}) words={quote(' '.join(option.choices))} ;;"
        for command in commands
        for option in command.options
        if option.takes_value
    ]
    arms += [
        f"        {command.name}:*) words={quote(' '.join(command.words if command.name else names))}"
        f" flags={quote(' '.join(option.flag for option in command.options))} ;;"
        for command in commands
    ]
    cases = "\n".join(arms)
    return f"""_memtend() {{
    local typed=${{COMP_WORDS[COMP_CWORD]}} at=1 command= words= flags=
    [[ ${{COMP_WORDS[1]}} == -C ]] && at=3
    ((COMP_CWORD > at)) && command=${{COMP_WORDS[at]}}
    case $command:${{COMP_WORDS[COMP_CWORD - 1]}} in
{cases}
    esac
    [[ $typed == -* ]] && words=$flags
    local earlier=${{typed%"${{typed##*,}}"}}
    COMPREPLY=($(compgen -P "$earlier" -W "$words" -- "${{typed##*,}}"))
}}
complete -o default -F _memtend memtend"""


def _zsh_specs(command: Command) -> str:
    specs = []
    for option in command.options:
        values = f"({' '.join(option.choices)})" if option.choices else "_files" if option.takes_path else " "
        help = re.sub(r"([][\\])", r"\\\1", option.help)
        specs.append(f"{option.flag}[{help}]" + (f":value:{values}" if option.takes_value else ""))
    if command.name:
        specs.append(f"*:argument:({' '.join(command.words)})" if command.words else "*:file:_files")
    return " ".join(map(quote, specs))


def zsh(commands: list[Command]) -> str:
    *named, app = commands
    listed = "\n".join(f"        {quote(f'{command.name}:{command.help}')}" for command in named)
    cases = "\n".join(f"        {command.name}) _arguments {_zsh_specs(command)} ;;" for command in named)
    return f"""#compdef memtend
_memtend() {{
    local context state state_descr line
    local -A opt_args
    local -a subcommands=(
{listed}
    )
    _arguments {_zsh_specs(app)} '1: :->first' '*:: :->rest' && return
    if [[ $state == first ]]; then
        _describe command subcommands || _files
        return
    fi
    case $words[1] in
{cases}
    esac
}}
if [[ $funcstack[1] == _memtend ]]; then _memtend "$@"; else compdef _memtend memtend; fi"""


def _fish_quote(text: str) -> str:
    return "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'"


def fish(commands: list[Command]) -> str:
    first = "not __fish_seen_subcommand_from " + " ".join(command.name for command in commands[:-1])
    lines = [f"function __memtend_has_no_command; {first}; end"]
    start_of_app = "complete -c memtend -n __memtend_has_no_command"
    for command in commands:
        start = start_of_app
        if command.name:
            lines.append(f"{start} -a {command.name} -d {_fish_quote(command.help)}")
            start = f"complete -c memtend -n '__fish_seen_subcommand_from {command.name}'"
        if command.words:
            lines.append(f"{start} -f -a {_fish_quote(' '.join(command.words))}")
        for option in command.options:
            flag = f"-l {option.flag[2:]}" if option.flag.startswith("--") else f"-s {option.flag[1:]}"
            value = " -r" if option.takes_path else " -x" if option.takes_value else ""
            choices = f" -a {_fish_quote(' '.join(option.choices))}" if option.choices else ""
            lines.append(f"{start} {flag}{value}{choices} -d {_fish_quote(option.help)}")
    return "\n".join(lines)


SHELLS = {"bash": bash, "zsh": zsh, "fish": fish}
