"""Compare what each real client sends with what `memtend context` says that it loads."""

import argparse
import json
import re
import subprocess
import sys
import tempfile

from clients.claude_layouts import CLAUDE_LAYOUTS
from clients.install import Unavailable, install
from clients.layouts import LAYOUTS, marks_in
from clients.mock_model import MockModel
from clients.namespace import isolate, require_namespaces
from clients.running import Machine, run


def sent(layout, machine, packages):
    with MockModel() as model:
        options = {"folder": layout.folder, "trusted": layout.trusted, "settings": layout.settings}
        done = run(layout.client, machine, model, packages, **options)
    if not model.requests:
        raise SystemExit(f"{layout.name}: the client sent nothing\n{done.stdout}{done.stderr}")
    # A client also asks the model for titles and the like.
    return max(map(marks_in, model.prompts()), key=len)


def foreseen(layout, machine):
    command = [sys.executable, "-m", "memtend_tui", "context", "--harness", layout.client, "--full", "--format", "json"]
    output = subprocess.check_output(command, cwd=machine.project / layout.folder, env=machine.environment)
    return marks_in("\n".join(item["text"] for item in json.loads(output)["loaded"]))


def in_short(marks):
    return " ".join(marks if len(marks) < 30 else [*marks[:6], f"({len(marks)} in all)", *marks[-6:]])


def main():
    parser = argparse.ArgumentParser(prog=".ci/clients", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help="only the layouts whose names hold one of these")
    parts = parser.parse_args().parts or [""]
    every = [*CLAUDE_LAYOUTS, *LAYOUTS]
    if not (layouts := [layout for layout in every if any(part in layout.name for part in parts)]):
        parser.error(f"no layout has such a name; there are: {', '.join(layout.name for layout in every)}")
    try:
        require_namespaces()
        packages = install()
        isolate()
    except Unavailable as reason:
        print(f"Skipped the comparison with real clients: {reason}.")
        return 0
    differing = 0
    for layout in layouts:
        # Without the suffix, a random name that ends in "zq" would make a mark of the project's path.
        with tempfile.TemporaryDirectory(suffix="0", ignore_cleanup_errors=True) as folder:
            machine = Machine(folder)
            auto = f"~/.claude/projects/{re.sub('[^a-zA-Z0-9]', '-', str(machine.project))}/memory"
            for name, content in layout.files.items():
                is_text = isinstance(content, str)
                filled = content.replace("{project}", str(machine.project)) if is_text else content
                machine.write(name.replace("{auto}", auto), filled)
            real, ours = sent(layout, machine, packages), foreseen(layout, machine)
        if not layout.is_ordered:
            real, ours = sorted(real), sorted(ours)
        differing += real != ours
        print("agrees " if real == ours else "DIFFERS", layout.name, flush=True)
        if real != ours:
            print(f"  client:  {in_short(real)}\n  memtend: {in_short(ours)}", flush=True)
    print(f"{len(layouts) - differing} of {len(layouts)} layouts agree")
    return 1 if differing else 0


sys.exit(main())
