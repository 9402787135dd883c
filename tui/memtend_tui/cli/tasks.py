"""The commands by what the user wants to do, for `--help` and the manual."""

from memtend_tui.cli.registry import command_summary

TASKS = {
    task: tuple(names.split())
    for task, names in {
        "Start here": "audit fix sweep tidy undo",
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
