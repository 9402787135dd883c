"""Average precision of the duplicate score on labelled pairs.

LABELS is a TSV with the columns store, a, b and label. CORPUS holds one project folder for each store,
and a and b are paths inside it. A pair that is not listed scores 0, and ties count against the score.
"""

import argparse
import csv
import random
import tempfile
from pathlib import Path

from memtend_engine.features.overlaps.listing import pairs
from memtend_engine.matching.alike_files import Likeness
from memtend_engine.workspace import Workspace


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


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labels", type=Path)
    parser.add_argument("corpus", type=Path)
    arguments = parser.parse_args()
    with arguments.labels.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    corpus = arguments.corpus.resolve()
    with tempfile.TemporaryDirectory() as home:
        scores = {store: scores_in(corpus / store, home) for store in {row["store"] for row in rows}}
    scored = []
    for row in rows:
        paths = frozenset(str(corpus / row["store"] / row[side]) for side in "ab")
        scored.append((scores[row["store"]].get(paths, 0), row["label"] == "duplicate"))
    chance = random.Random(0)
    resampled = sorted(average_precision(chance.choices(scored, k=len(scored))) for _ in range(1000))
    true_scores = [score for score, is_true in scored if is_true]
    print(f"{len(rows)} pairs in {len(scores)} stores, {len(true_scores)} of them duplicates")
    print(f"average precision {average_precision(scored):.2f} (95% bootstrap {resampled[25]:.2f}-{resampled[974]:.2f})")
    print(f"duplicates listed at all: {sum(map(bool, true_scores))}")


if __name__ == "__main__":
    main()
