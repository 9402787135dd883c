"""Write keys.md, rules.md and commands.md from the code: `python docs/generate.py`."""

from pathlib import Path  # noqa: TID251

from memtend_engine.audit.ranking import SEVERITY_ORDER
from memtend_engine.audit.registry import all_rules
from memtend_tui.cli.registry import COMMANDS, command_parser, command_summary
from memtend_tui.keymap import GROUPS

NOTICE = "<!-- Written by docs/generate.py. -->"


def table(head: tuple[str, ...], rows: list[tuple[str, ...]]) -> str:
    cells = [head, ("---",) * len(head), *rows]
    return "\n".join("| " + " | ".join(cell.replace("|", "\\|") for cell in row) + " |" for row in cells)


def keys() -> list[str]:
    parts = [
        "# Keys",
        "A key has one meaning everywhere. Where it does not apply, the status row says where it does. "
        "While you type, letters are text; `esc`, `F1`, `ctrl+p` and the typing keys still act.",
    ]
    for name, group in GROUPS.items():
        rows = [(" ".join(f"`{k}`" for k in key.keys), key.title, key.where) for key in group]
        parts += [f"## {name}", table(("Key", "Does", "Only"), rows)]
    return parts


def rules() -> list[str]:
    ordered = sorted(all_rules(), key=lambda rule: (SEVERITY_ORDER[rule.severity], -rule.harm, rule.name))
    head = ("Rule", "Level", "When", "Why it matters")
    always, conventions = (
        [(f"`{r.name}`", r.severity, r.summary, r.why) for r in ordered if r.convention == wanted]
        for wanted in (False, True)
    )
    return [
        "# Rules",
        "Findings are ranked by level, then in the order below, lifted where the file is starred, cited or read. "
        "Some warnings drop to notes where the evidence is weaker. A safe fix neither guesses nor discards prose.",
        "## Always on",
        table(head, always),
        "## Conventions",
        "These are on with `--strict`, `strict = true`, the `!` key, or in a store that plainly follows them: "
        "its index uses star priorities and most of its names match their files.",
        table(head, conventions),
    ]


def commands() -> list[str]:
    rows = []
    for name in COMMANDS:
        usage = " ".join(command_parser(name).format_usage().split()[2:])
        rows.append((f"`{usage.replace(' [-h] [-C PATH]', '')}`", command_summary(name)))
    return [
        "# Commands",
        "`memtend [PATH]` opens the app, or prints the audit where there is no terminal. PATH is a project, a memory "
        "folder or one file. Every command takes `-C PATH` and `-h`. See [scripting](scripting.md) for JSON and "
        "exit codes.",
        table(("Command", "Does"), rows),
    ]


def pages() -> dict[str, str]:
    return {f"{page.__name__}.md": "\n\n".join([NOTICE, *page()]) + "\n" for page in (keys, rules, commands)}


if __name__ == "__main__":
    for file_name, text in pages().items():
        Path(__file__).with_name(file_name).write_text(text, encoding="utf-8")
