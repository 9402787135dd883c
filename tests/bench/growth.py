"""How the time grows on the stores that are hardest: memories that are all alike, and a fix for every memory."""

import random
import sys

from audits import AUDIT, run
from generate import Prose
from site_under_test import MEMTEND, Home

FEW, MANY = 250, 1_000


def _store(home, bodies, lines):
    site = Home(home)
    site.store.mkdir(parents=True)
    for n, body in enumerate(bodies):
        header = f"---\nname: note-{n}\ndescription: {body.partition('.')[0]}\ntype: feedback\n---"
        (site.store / f"note-{n}.md").write_text(f"{header}\n\n{body}\n")
    (site.store / "MEMORY.md").write_text("\n".join(["# Memory", "", *lines, ""]))
    return site


def audit_near_identical(home, count):
    """Eleven sentences are the same in every memory, and one is its own."""
    prose = Prose(random.Random(1))
    topic = prose.draw(6)
    common = " ".join(prose.sentence(topic) for _ in range(11))
    bodies = [f"{common} {prose.sentence(topic)}" for _ in range(count)]
    lines = [f"- [Note {n}](note-{n}.md) — {prose.sentence(topic)}" for n in range(count)]
    return run(_store(home, bodies, lines), AUDIT)[0].seconds


def fix_in_bulk(home, count):
    """Every memory's index line stands twice."""
    prose = Prose(random.Random(1))
    bodies = [prose.sentence(prose.draw(6)) for _ in range(count)]
    lines = [f"- [Note {n}](note-{n}.md) — {body}" for n, body in enumerate(bodies)]
    site = _store(home, bodies, lines * 2)
    cost, _ = run(site, [*MEMTEND, "fix"])
    if (site.store / "MEMORY.md").read_text().count("- [") != count:
        sys.exit(f"`fix` did not remove the {count} repeated index lines")
    return cost.seconds


def measure_growth(scratch, runs):
    """CPU seconds for FEW and for MANY, each the least of `runs`."""

    def least(case, count):
        return min(case(scratch / f"{case.__name__}-{count}-{n}", count) for n in range(runs))

    cases = {"near-identical memories": audit_near_identical, "bulk fixes": fix_in_bulk}
    return {name: [least(case, FEW), least(case, MANY)] for name, case in cases.items()}
