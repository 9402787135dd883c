"""Opening the app, or printing the audit where there is no terminal."""

import os
import sys

from memtend_tui.cli.options import open_at
from memtend_tui.cli.registry import command_parser, run_command


def launch(path: str | None, folder: str | None, *, strict: bool = False, mouse: bool = True) -> int:
    if not (sys.stdin.isatty() and sys.stdout.isatty()) or os.environ.get("TERM") == "dumb":
        arguments = command_parser("audit").parse_args([])
        arguments.path, arguments.folder, arguments.strict = path, folder, strict
        return run_command("audit", arguments)
    workspace = open_at(path, folder)
    # At Textual's usual 60 frames a second, a key would wait up to 16 ms for its frame.
    os.environ.setdefault("TEXTUAL_FPS", "500")
    from memtend_tui.app.running import run_app

    return run_app(workspace, strict=strict, mouse=mouse)
