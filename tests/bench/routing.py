"""Score the routing suggestions: python tests/bench/routing.py [LABELS.tsv ...] [--stores FOLDER] [--misses]

A labels file has the columns text, layer and case. routing_fresh.tsv is always scored, and its misses
are never printed, so that nobody tunes to it. With --stores, the descriptions of real `feedback` and
`reference` memories are scored against the layer that their type implies.
"""

import argparse
import csv
from pathlib import Path

from memtend_engine.features.routing.suggestion import weigh
from memtend_engine.text.frontmatter import parse_header

FRESH = Path(__file__).with_name("routing_fresh.tsv")
LAYER_OF_TYPE = {"feedback": "config", "reference": "wiki"}


def labelled(path):
    with open(path, encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def described(folder):
    headers = (
        parse_header(path.read_text(errors="replace")) for path in sorted(folder.rglob("*.md")) if path.is_file()
    )
    types = {header.get("description"): header.get("type") for header in headers}
    return [
        {"text": text, "layer": LAYER_OF_TYPE[kind]} for text, kind in types.items() if text and kind in LAYER_OF_TYPE
    ]


def report(name, rows, show_misses=False):
    answers = [(weigh(row["text"]), row) for row in rows]
    right = [answer.case.layer == row["layer"] for answer, row in answers]
    sure = [is_right for is_right, (answer, _) in zip(right, answers, strict=True) if answer.sure]
    cases = [answer.case == row["case"] for answer, row in answers if "case" in row]
    shares = {"layer": right, "sure": [answer.sure for answer, _ in answers], "right when sure": sure, "case": cases}
    shares["case within a right layer"] = [
        a.case == row["case"] for a, row in answers if a.case.layer == row["layer"] and "case" in row
    ]
    print(f"{name}: {len(rows)} statements", *(f"{k} {sum(v) / len(v):.2f}" for k, v in shares.items() if v), sep=", ")
    for answer, row in answers if show_misses else ():
        if answer.case.layer != row["layer"] or answer.case != row.get("case", answer.case):
            print(f"  {row.get('case', row['layer'])} taken for {answer.case}{'!' * answer.sure}: {row['text']}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labels", nargs="*", type=Path)
    parser.add_argument("--stores", type=Path)
    parser.add_argument("--misses", action="store_true")
    arguments = parser.parse_args()
    for path in arguments.labels:
        report(path.name, labelled(path), arguments.misses)
    report(FRESH.name, labelled(FRESH))
    if arguments.stores:
        report("real descriptions", described(arguments.stores))
