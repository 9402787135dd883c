"""Time the staleness checks on a generated repository: python tests/bench/big_repository.py [FILES COMMITS]."""

import json
import os
import random
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

MEMORIES = 300
RULES = "stale-path,stale-symbol,stale-value,aged"


def source(n, revision, verb="handle"):
    helpers = "".join(f"\n\ndef step_{n}_{k}(order):\n    return order.total * {k} + order.fees\n" for k in range(12))
    return f"LIMIT_{n} = {revision}\n\n\ndef {verb}_order_{n}(order):\n    return order{helpers}"


def history(files, commits, planted):
    """A fast-import stream. Each commit edits three files; one in ten also moves, deletes or renames."""
    chance, start = random.Random(7), int(time.time()) - commits * 600

    def path(n):
        return f"src/area{n % 50}/part{n // 50 % 40}/module_{n}.py"

    def put(n, *version):
        text = source(n, *version)
        return f"M 644 inline {path(n)}\ndata {len(text)}\n{text}\n"

    fated = list(range(files // 2))
    for number in range(commits):
        yield f"commit refs/heads/main\ncommitter bench <> {start + number * 600} +0000\ndata 1\n.\n"
        if number == 0:
            yield from (put(n, 0) for n in range(files))
            continue
        yield from (put(chance.randrange(files // 2, files), number) for _ in range(3))
        if number % 10 == 0 and fated:
            n = fated.pop()
            kind = number // 10 % 4
            moved = f"R {path(n)} lib/{path(n)[4:]}\n"
            yield (moved, f"D {path(n)}\n", put(n, 0, "process"), put(n, 1))[kind]
            planted.append((f"`{path(n)}`", f"`{path(n)}`", f"`handle_order_{n}()`", f"`LIMIT_{n} = 0`")[kind])


def build(root, files, commits, git):
    planted = []
    subprocess.run([*git, "init", "-qb", "main"], check=True)
    with subprocess.Popen([*git, "fast-import", "--quiet"], stdin=subprocess.PIPE, text=True) as importer:
        importer.stdin.writelines(history(files, commits, planted))
    subprocess.run([*git, "reset", "-q", "--hard"], check=True)
    chosen = random.Random(7).sample(planted, min(MEMORIES, len(planted)))
    (root / ".claude/memory").mkdir(parents=True)
    for n, cited in enumerate(chosen):
        remember(root, f"fact-{n}", f"Orders depend on {cited}, and on `step_{files - 1 - n}_3()`.")
    return len(chosen)


def remember(root, name, body):
    header = f"---\nname: {name}\ndescription: {name}\ntype: reference\n---\n"
    (root / f".claude/memory/{name}.md").write_text(f"{header}\n{body}\n")


def audit(label, root, environment):
    before, started = resource.getrusage(resource.RUSAGE_CHILDREN), time.monotonic()
    command = [sys.executable, "-m", "memtend_tui", "audit", "--select", RULES, "--format", "json"]
    report = json.loads(subprocess.run(command, cwd=root, env=environment, capture_output=True).stdout)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    print(f"{label:28}{time.monotonic() - started:6.1f} s wall {cpu:6.1f} s CPU {len(report['findings']):5} findings")


def main(files=50_000, commits=20_000):
    with tempfile.TemporaryDirectory() as home:
        root = Path(home, "project")
        root.mkdir()
        environment = {"HOME": home, **{k: os.environ[k] for k in ("PATH", "PYTHONPATH") if k in os.environ}}
        git = ["git", "-C", str(root), "-c", "user.name=bench", "-c", "user.email=bench@example.invalid"]
        print(f"{files:,} files, {commits:,} commits, {build(root, files, commits, git)} planted faults", flush=True)
        time.sleep(2)  # files younger than this are always read again
        audit("first run", root, environment)
        audit("nothing changed", root, environment)
        remember(root, "fresh", "Start from `step_0_1()`.")
        audit("a memory cites a new name", root, environment)
        (root / "notes.py").write_text("done = True\n")
        subprocess.run([*git, "add", "notes.py"], check=True)
        subprocess.run([*git, "-c", "gc.auto=0", "commit", "-qm", "More"], check=True)
        audit("after one more commit", root, environment)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
