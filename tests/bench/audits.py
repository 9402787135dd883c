"""The cost of a whole audit, ours and the peers'."""

import json
import os
import subprocess
import sys
import tempfile
from typing import NamedTuple

from site_under_test import MEMTEND

PYTHON_PEERS = ["amagi-vaultgraph==0.1.0", "agnix==0.59.3", "claude-memory-lint==0.4.0"]
AUDIT = [*MEMTEND, "audit", "--strict", "--format", "json"]
COLD, WARM, EDITED = "memtend, cold", "memtend, unchanged", "memtend, one memory edited"
LIKE_CTXLINT, LIKE_VAULTGRAPH = "memtend, paths and index size", "memtend, links"
SELECTIONS = {LIKE_CTXLINT: "stale-path,index-overflow", LIKE_VAULTGRAPH: "link-broken,link-unwritten,index-dead-link"}
CTXLINT_CHECKS = "session-stale-memory,session-duplicate-memory,session-memory-index-overflow"


class Cost(NamedTuple):
    """CPU counts the command's own children, such as git."""

    seconds: float
    megabytes: float


def install_peers(folder):
    if not (folder / "venv/bin/cml").exists():
        subprocess.run([sys.executable, "-m", "venv", folder / "venv"], check=True)
        subprocess.run([folder / "venv/bin/pip", "install", "--quiet", *PYTHON_PEERS], check=True)
    if not (folder / "node_modules/@yawlabs/ctxlint").exists():
        subprocess.run(["npm", "install", "--silent", "--prefix", folder, "@yawlabs/ctxlint@0.14.1"], check=True)


def ctxlint(folder):
    return ["node", folder / "node_modules/@yawlabs/ctxlint/dist/index.js"]


def peer_commands(folder, site):
    """Two of the peers take half a minute or more on 10,000 memories, so they stop at 1,000."""
    tools = folder / "venv/bin"
    commands = {
        "ctxlint": [*ctxlint(folder), site.repo, "--session-only", "--format", "json", "--checks", CTXLINT_CHECKS],
        "agnix": [tools / "agnix", "--max-files", "20000", "--format", "json", site.store],
    }
    if site.size <= 1_000:
        commands["vaultgraph"] = [tools / "vaultgraph", site.store, "--no-html", "-q", "--json", site.home / "out.json"]
        commands["claude-memory-lint"] = [tools / "cml", "check", "--dangling-links", "--format", "json", site.store]
    return commands


def run(site, command, given=b""):
    with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as errors:
        streams = {"stdin": subprocess.PIPE, "stdout": out, "stderr": errors}
        process = subprocess.Popen(command, cwd=site.repo, env=site.environment, **streams)
        with process.stdin:
            process.stdin.write(given)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        out.seek(0)
        errors.seek(0)
        complaint = errors.read()
        if process.returncode not in (0, 1) or b"Traceback" in complaint:
            sys.exit(f"{command} failed with {process.returncode}: {complaint.decode()}")
        peak = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
        return Cost(usage.ru_utime + usage.ru_stime, peak), out.read()


def measure_planning(site, runs):
    """CPU seconds for the whole of a cold `slim --to 60 --dry-run`, and for a cold audit."""

    def cold(command):
        site.forget_caches()
        return run(site, command)[0].seconds

    both = [(cold([*MEMTEND, "slim", "--to", "60", "--dry-run"]), cold(AUDIT)) for _ in range(runs)]
    return tuple(map(min, zip(*both, strict=True)))


def measure_pins(site, runs, count=2_000):
    """CPU seconds for a cold audit with `count` pins, and with none. Every pinned file has been edited since."""
    memories = sorted(path for path in site.store.glob("*.md") if path.name != "MEMORY.md")
    sources, pins = [site.repo / f"pinned_{number}.py" for number in range(count // 10)], []
    for source in sources:
        source.write_text("".join(f"def step_{n}(crates):\n    return weigh(crates, {n})\n" for n in range(100)))
    for number in range(count):
        memory, sentence = memories[number % len(memories)], f"Step {number} weighs the crates."
        with memory.open("a") as file:
            file.write(f"\n{sentence}\n")
        evidence = {"path": sources[number // 10].name, "quote": f"weigh(crates, {number % 10})"}
        pins.append({"path": str(memory), "sentence": sentence, "evidence": evidence})

    def cold():
        site.forget_caches()
        return run(site, AUDIT)[0].seconds

    without = min(cold() for _ in range(runs))
    answer = json.dumps({"schema": 1, "proposals": [], "pins": pins}).encode()
    if b"refused" in run(site, [*MEMTEND, "propose", "-"], answer)[1]:
        sys.exit("Some pins were refused")
    for source in sources:
        source.write_text(f"import os\n{source.read_text()}")
    return min(cold() for _ in range(runs)), without


def measure_audits(site, peers, runs):
    """The least of `runs` for each tool. The tools take turns, so that a busy spell hits them all."""
    costs = {}
    for _ in range(runs):
        site.forget_caches()
        (cold, first), (warm, second) = run(site, AUDIT), run(site, AUDIT)
        if first != second:
            sys.exit(f"The warm audit of {site.size} memories differs from the cold one")
        site.edit_one_memory()
        edited, _ = run(site, AUDIT)
        selected = {}
        for name, rules in SELECTIONS.items():
            site.forget_caches()
            selected[name], _ = run(site, [*AUDIT, "--select", rules])
        theirs = {name: run(site, command)[0] for name, command in peer_commands(peers, site).items()}
        for name, cost in {COLD: cold, WARM: warm, EDITED: edited, **selected, **theirs}.items():
            costs[name] = min(cost, costs.get(name, cost))
    return costs
