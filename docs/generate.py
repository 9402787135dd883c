"""Write keys.md, rules.md and commands.md from the code: `python docs/generate.py`."""

import tomllib
from itertools import groupby
from pathlib import Path  # noqa: TID251
from typing import Any

from memtend_engine.audit.registry import all_rules
from memtend_engine.findings import SEVERITY_ORDER, Rule
from memtend_tui.cli.registry import TASKS, command_parser, command_summary
from memtend_tui.keymap import GROUPS

NOTICE = "<!-- Written by docs/generate.py. -->"


def table(head: tuple[str, ...], rows: list[tuple[str, ...]]) -> str:
    cells = [head, ("---",) * len(head), *rows]
    return "\n".join("| " + " | ".join(cell.replace("|", "\\|") for cell in row) + " |" for row in cells)


def keys() -> list[str]:
    parts = [
        "# Keys",
        "A choice on screen has its key beside it, and that comes first. Where any other key does not apply, the "
        "status row says where it does. "
        "While you type, letters are text; `esc`, `F1`, `ctrl+p` and the typing keys still act.",
    ]
    for name, group in GROUPS.items():
        rows = [(" ".join(f"`{k}`" for k in key.keys), key.title, key.where) for key in group]
        parts += [f"## {name}", table(("Key", "Does", "Only"), rows)]
    return parts


def rule_section(rule: Rule, example: dict[str, Any]) -> list[str]:
    files = "\n\n".join(f"── {name}\n{text.strip()}" for name, text in example.get("files", {}).items())
    return [
        f"### `{rule.name}`",
        f"{rule.summary}. {rule.why}",
        f"**Example.** {example.get('when', '')}".strip(),
        *([f"```text\n{files}\n```"] if files else []),
        f"**To mend it.** {example['mend']}",
    ]


def rules() -> list[str]:
    examples = tomllib.loads(Path(__file__).with_name("rule_examples.toml").read_text(encoding="utf-8"))
    ordered = sorted(all_rules(), key=lambda r: (r.convention, SEVERITY_ORDER[r.severity], -r.harm, r.name))
    if lacking := [rule.name for rule in ordered if rule.name not in examples]:
        raise SystemExit(f"docs/rule_examples.toml needs an example for {', '.join(lacking)}")
    rows = [(f"[`{r.name}`](#{r.name})", "convention" if r.convention else r.severity, r.summary) for r in ordered]
    parts = [
        "# Rules",
        "Each rule is one check. Findings are ranked by level and then in the order below, and rise where the file is "
        "starred, cited or read. Where its evidence is weak, a rule reports at a lower level than its usual one. "
        "`ignore` in [`.memtend.toml`](formats.md#settings) turns a rule off.",
        "A convention is a note about style. Conventions are on with `--strict`, `strict = true` or the `!` key, and "
        "in a store that plainly follows them: its index uses stars, and most of its names match their files.",
        "In a rule's name, `hook` means the summary after a link in the index. The examples leave out a memory's "
        "header where it does not matter.",
        table(("Rule", "Level", "When"), rows),
    ]
    for title, group in groupby(ordered, lambda rule: "convention" if rule.convention else rule.severity):
        parts.append(f"## {title.capitalize()}s")
        for rule in group:
            parts += rule_section(rule, examples[rule.name])
    return parts


def command_row(name: str) -> tuple[str, str]:
    parser = command_parser(name)
    parser._mutually_exclusive_groups.clear()  # each Python lays these out in its own way
    usage = " ".join(parser.format_usage().split()[2:])
    return f"`{usage.replace(' [-h] [-C PATH]', '')}`", command_summary(name)


def commands() -> list[str]:
    parts = [
        "# Commands",
        "`memtend [PATH]` opens the app, or prints the audit where there is no terminal. PATH is a project, a memory "
        "folder or one file. `memtend COMMAND -h` explains each option, and [scripting](scripting.md) covers JSON and "
        "exit codes.",
        "Every command takes `-C PATH`, to work on another project. With `--dry-run`, a command shows what it would do "
        "and writes nothing. `--follow-links` lets it reach files that [link out of the project](safety.md#symlinks).",
    ]
    for task, names in TASKS.items():
        parts += [f"## {task}", table(("Command", "Does"), [command_row(name) for name in names])]
    return parts


def pages() -> dict[str, str]:
    return {f"{page.__name__}.md": "\n\n".join([NOTICE, *page()]) + "\n" for page in (keys, rules, commands)}


if __name__ == "__main__":
    for file_name, text in pages().items():
        Path(__file__).with_name(file_name).write_text(text, encoding="utf-8")
