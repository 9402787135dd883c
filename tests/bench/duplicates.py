"""Average precision of the duplicate score on labelled pairs.

LABELS is a TSV with the columns store, a, b and label. CORPUS holds one project folder for each store,
and a and b are paths inside it. A pair that is not listed scores 0, and ties count against the score.
--leave-out shows what each adjustment adds when each store in turn is left out, and how that store then fares.
"""

import argparse
import csv
import random
import tempfile
from itertools import product
from pathlib import Path
from unittest.mock import patch

from memtend_engine.features.overlaps.listing import pairs
from memtend_engine.matching import alike_files
from memtend_engine.matching.alike_files import Likeness
from memtend_engine.workspace import Workspace

# Each adjustment, with the value that switches it off.
ADJUSTMENTS = {"_TITLE_WEIGHT": 1, "_OPENING_WEIGHT": 1, "_NUMBERED_WEIGHT": 1, "_LENGTH_PENALTY": 0}


def average_precision(scored):
    ranked = [is_true for _, is_true in sorted(scored, key=lambda item: (-item[0], item[1]))]
    found, total = 0, 0.0
    for position, is_true in enumerate(ranked, 1):
        if is_true:
            found += 1
            total += found / position
    return total / found if found else 0.0


def scores_in(root, home):
    snapshot = Workspace.open(cwd=str(root), environment={"HOME": home}).scan(evidence=False)
    return {frozenset((p.a.path, p.b.path)): p.score for p in pairs(snapshot) if isinstance(p.source, Likeness)}


def scored_rows(rows, corpus):
    with tempfile.TemporaryDirectory() as home:
        scores = {store: scores_in(corpus / store, home) for store in {row["store"] for row in rows}}
    paths = (frozenset(str(corpus / row["store"] / row[side]) for side in "ab") for row in rows)
    return [(scores[r["store"]].get(p, 0), r["label"] == "duplicate") for r, p in zip(rows, paths, strict=True)]


def leave_out(rows, corpus):
    trials = {}
    for choice in product((False, True), repeat=len(ADJUSTMENTS)):
        off = tuple(name for name, is_off in zip(ADJUSTMENTS, choice, strict=True) if is_off)
        with patch.multiple(alike_files, LEAST=alike_files.LEAST, **{name: ADJUSTMENTS[name] for name in off}):
            trials[off] = scored_rows(rows, corpus)

    def precision(off, store, is_own):
        return average_precision(s for s, r in zip(trials[off], rows, strict=True) if (r["store"] == store) == is_own)

    print("left out", "its duplicates", *(f"gain of {name}" for name in ADJUSTMENTS), "its own figure", sep="\t")
    for store in sorted({row["store"] for row in rows if row["label"] == "duplicate"}):
        gains = (precision((), store, False) - precision((name,), store, False) for name in ADJUSTMENTS)
        best = max(trials, key=lambda off: precision(off, store, False))
        count = sum(row["store"] == store and row["label"] == "duplicate" for row in rows)
        print(store, count, *(f"{gain:+.3f}" for gain in gains), f"{precision(best, store, True):.2f}", sep="\t")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labels", type=Path)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--leave-out", action="store_true")
    arguments = parser.parse_args()
    with arguments.labels.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    corpus = arguments.corpus.resolve()
    if arguments.leave_out:
        leave_out(rows, corpus)
        return
    scored = scored_rows(rows, corpus)
    chance = random.Random(0)
    resampled = sorted(average_precision(chance.choices(scored, k=len(scored))) for _ in range(1000))
    true_scores = [score for score, is_true in scored if is_true]
    print(f"{len(rows)} pairs in {len({row['store'] for row in rows})} stores, {len(true_scores)} of them duplicates")
    print(f"average precision {average_precision(scored):.2f} (95% bootstrap {resampled[25]:.2f}-{resampled[974]:.2f})")
    print(f"duplicates listed at all: {sum(map(bool, true_scores))}")


if __name__ == "__main__":
    main()
