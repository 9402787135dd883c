"""Measure memtend beside its peers on generated stores and real repositories, and print the tables as Markdown.

Needs Linux, git, Node.js and a few quiet minutes. Everything is written to a scratch folder.
"""

import argparse
import os
import platform
import sys
import tempfile
from pathlib import Path

from audits import (
    COLD,
    EDITED,
    LIKE_CTXLINT,
    LIKE_VAULTGRAPH,
    WARM,
    install_peers,
    measure_audits,
    measure_pins,
    measure_planning,
)
from growth import FEW, measure_growth
from hooks import AUDIT, MOST_AUDITS, measure_hooks
from repositories import measure_repository, repositories_in
from sessions import measure_keys, measure_launches, measure_proposals
from site_under_test import Site

SIZES = SMALL, MEDIUM, LARGE = 100, 1_000, 10_000
PARTS = ("audit", "slim", "pins", "growth", "repositories", "proposals", "app", "hook")


def against(measure, ours, unit, most, base, what):
    digits = 2 if unit == "s" else 0
    measured = f"{ours:,.{digits}f} {unit}, {ours / base:.2f}×"
    return measure, measured, f"{most:.3g}× {what} ({base:,.{digits}f} {unit})", ours <= most * base


def within(measure, ours, unit, most):
    return measure, f"{ours:,.0f} {unit}", f"{most:,} {unit}", ours <= most


def audit_rows(costs):
    medium, large = ({name: cost.seconds for name, cost in costs[size].items()} for size in (MEDIUM, LARGE))
    links, paths = medium[LIKE_VAULTGRAPH], large[LIKE_CTXLINT]
    yield against("Only the rules on links, 1,000, CPU", links, "s", 0.5, medium["vaultgraph"], "vaultgraph")
    yield against("Only stale-path and index-overflow, 10,000, CPU", paths, "s", 1, large["ctxlint"], "ctxlint")
    yield against("Cold audit of 10,000, CPU", large[COLD], "s", 2.5, large["ctxlint"], "ctxlint")
    yield against("Cold audit of 10,000, CPU", large[COLD], "s", 12, medium[COLD], "our 1,000")
    yield within("Cold audit of 10,000, memory", costs[LARGE][COLD].megabytes, "MB", 400)
    yield against("Unchanged audit of 10,000, CPU", large[WARM], "s", 1, large["ctxlint"], "ctxlint")
    yield against("After editing one of 10,000, CPU", large[EDITED], "s", 0.35, large[COLD], "the cold audit")


def growth_rows(growth):
    for name, (few, many) in growth.items():
        yield against(f"Four times as many {name}, CPU", many, "s", 5, few, f"that of {FEW}")


def on_each(measure, ratios, most, what):
    worst, met = max(ratios, key=ratios.get), sum(ratio <= most for ratio in ratios.values())
    result = f"met on {met} of {len(ratios)}; worst {ratios[worst]:.2f}× ({worst})"
    return measure, result, f"{most:.3g}× {what}", met == len(ratios)


def repository_rows(timings):
    each = timings.items()
    yield on_each("Cold audit of a repository, CPU", {n: t.cold / t.ctxlint for n, t in each}, 1.5, "ctxlint")
    yield on_each("After a small commit, CPU", {n: t.committed / t.unchanged for n, t in each}, 3, "unchanged")


def app_rows(small, large):
    def most(measure):
        return max(small[measure], large[measure])

    yield against("Launch to a usable queue, 100", small["queue"], "ms", 1.75, small["empty"], "an empty app")
    yield against("First frame, 10,000", large["frame"], "ms", 1.5, large["empty"], "an empty app")
    progress = "with progress" if large["progress"] else "without progress"
    yield (
        "Launch to a usable queue, 10,000",
        f"{large['queue']:,.0f} ms, {progress}",
        "progress shown",
        large["progress"],
    )
    for view in ("triage", "index", "dupes", "graph"):
        measure, move = f"Cursor move in {view.title()}, 10,000", f"{view} move"
        yield against(measure, large[move], "ms", 1.5, small[move], "at 100")
        yield within(measure, large[move], "ms", 16)
        yield within(f"Most sent for a move in {view.title()}", most(f"{view} bytes"), "bytes", 4096)
    yield within("Most sent for a move in the editor", most("editor bytes"), "bytes", 4096)
    yield within("Filter key in Index, 10,000", large["filter key"], "ms", 50)
    yield within("Apply to next finding, 10,000", large["apply"], "ms", 200)
    yield within("Sent in 3 idle seconds", most("idle bytes"), "bytes", 0)


def hook_rows(costs):
    """Each event at the size where it compares worst."""
    for event, most in MOST_AUDITS.items():
        size = max(costs, key=lambda size: costs[size][event] / costs[size][AUDIT])
        yield against(f"Hook, {event}, {size:,}", costs[size][event], "s", most, costs[size][AUDIT], f"an {AUDIT}")


def print_hook_costs(costs):
    rows = [[event, *(f"{costs[size][event]:.2f} s" for size in SIZES)] for event in (AUDIT, *MOST_AUDITS)]
    print_table(["The hook's CPU", *(f"{size:,} memories" for size in SIZES)], rows)


def print_table(head, rows):
    for row in (head, ["---"] * len(head), *rows):
        print(f"| {' | '.join(row)} |")
    print(flush=True)


def print_costs(costs):
    def cell(cost):
        return f"{cost.seconds:.2f} s, {cost.megabytes:.0f} MB" if cost else "not run"

    rows = [[tool, *(cell(costs[size].get(tool)) for size in SIZES)] for tool in costs[SMALL]]
    print_table(["CPU and peak memory", *(f"{size:,} memories" for size in SIZES)], rows)


def print_repositories(timings):
    rows = [
        [
            name,
            f"{t.memories:,}",
            f"{t.cold:.2f}",
            f"{t.ctxlint:.2f} ({t.cold / t.ctxlint:.2f}×)",
            f"{t.unchanged:.2f}",
            f"{t.committed:.2f} ({t.committed / t.unchanged:.2f}×)",
        ]
        for name, t in timings.items()
    ]
    print_table(["CPU seconds", "Memories", "Cold", "ctxlint", "Unchanged", "After a commit"], rows)


def parse_options():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--generator",
        type=Path,
        default=Path(__file__).with_name("generate.py"),
        help="a script run as SCRIPT DIR N --repo REPO",
    )
    parser.add_argument("--peers", type=Path, help="install the peers here, or reuse them")
    parser.add_argument("--runs", type=int, default=3, help="audits report the least of these, launches the median")
    parser.add_argument("--only", choices=PARTS, nargs="+", default=PARTS)
    parser.add_argument("--repositories", type=Path, nargs="+", default=(), help="git repositories, or folders of them")
    return parser.parse_args()


def main():
    options = parse_options()
    parts, origins = set(options.only), repositories_in(options.repositories)
    machine = f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}"
    print(f"{machine}, load {os.getloadavg()[0]:.1f}\n")
    rows = []
    with tempfile.TemporaryDirectory(prefix="memtend-bench-") as folder:
        scratch = Path(folder).resolve()
        sizes = (
            SIZES
            if parts & {"audit", "app", "hook"}
            else [SMALL] * ("proposals" in parts) + [MEDIUM] * ("slim" in parts)
        )
        sites = {size: Site(scratch / str(size), size, options.generator.resolve()) for size in sizes}
        peers = (options.peers or scratch / "peers").resolve()
        if parts & {"audit", "repositories"}:
            install_peers(peers)
        if "audit" in parts:
            costs = {size: measure_audits(site, peers, options.runs) for size, site in sites.items()}
            print_costs(costs)
            rows += audit_rows(costs)
        if "slim" in parts:
            planning, audit = measure_planning(sites[MEDIUM], options.runs)
            rows.append(against("Planning to fit an index of 1,000, CPU", planning, "s", 2, audit, "a cold audit"))
        if "pins" in parts:
            pinned, audit = measure_pins(Site(scratch / "pins", MEDIUM, options.generator.resolve()), options.runs)
            rows.append(against("Cold audit of 1,000 with 2,000 pins, CPU", pinned, "s", 4 / 3, audit, "without"))
        if "growth" in parts:
            rows += growth_rows(measure_growth(scratch, options.runs))
        if "repositories" in parts and origins:
            timings = {path.name: measure_repository(path, scratch / "copy", peers, options.runs) for path in origins}
            print_repositories(timings)
            rows += repository_rows(timings)
        if "proposals" in parts:
            waiting, none = measure_proposals(sites[SMALL], 2 * options.runs + 1)
            rows.append(against("Launch to a usable queue, 100 proposals", waiting, "ms", 1.25, none, "that with none"))
        if "app" in parts:
            small = measure_launches(sites[SMALL], 2 * options.runs + 1) | measure_keys(sites[SMALL], 0)
            large = measure_launches(sites[LARGE], options.runs) | measure_keys(sites[LARGE], options.runs)
            rows += app_rows(small, large)
        if "hook" in parts:
            hooks = {size: measure_hooks(site, options.runs) for size, site in sites.items()}
            print_hook_costs(hooks)
            rows += hook_rows(hooks)
    print_table(["Measure", "Result", "Target, at most", "Met"], [[*row, "yes" if met else "no"] for *row, met in rows])
    return int(not all(row[-1] for row in rows))


if __name__ == "__main__":
    sys.exit(main())
