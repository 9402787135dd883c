"""Floors on invented, model-labelled data, so that no part of a score can be switched off unnoticed."""

import csv
from pathlib import Path

import pytest

from memtend_engine.features.routing.filing import Case
from memtend_engine.features.routing.suggestion import weigh
from memtend_engine.matching.alike_files import alike_files
from support import INDEX

TWINS = {
    "frost-fans-start": ("Frost fans start near freezing", "The fans in the low field switch on at one degree."),
    "wind-machines": ("Start the frost fans when it nears freezing", "Warm air from above protects the blossom."),
    "press-booking": ("Book the cider press by phone", "Its owner never reads email, so ring a week ahead."),
    "cider-press": ("The cider press is booked by phone", "Ring in the evening; messages go unanswered."),
    "ladder-storage": ("Ladders are stored dry in the barn", "Wet rungs rot within a season."),
    "dry-ladders": ("Store ladders dry, in the barn", "Hang them on the north wall after picking."),
}
SPRAYED = "Sprayed the upper rows with copper, checked the nozzles, rinsed the tank and logged {}."
PRUNING = "Cut crossing branches first, then thin the crown so that light reaches {}."
OTHERS = {
    "spray-round-1": ("Copper spray round", SPRAYED.format("drizzle at dawn, under low cloud")),
    "spray-round-2": ("Copper spray round", SPRAYED.format("strong gusts from the west ridge")),
    "pruning-apples": ("Apple trees want an open goblet", PRUNING.format("each spur")),
    "pruning-plums": ("Plums bleed unless cut in summer", PRUNING.format("the fruit") + " See [[pruning-apples]]."),
    "bin-labels": ("Harvest bins carry a row number", "Pickers chalk it on the short side."),
    "hive-rental": ("Hives arrive at bud break", "The beekeeper rings a week ahead."),
}


def scores(box, memories):
    for name, (description, body) in memories.items():
        box.memory(name, description, body)
    return {frozenset((pair.a.stem, pair.b.stem)): pair.score for pair in alike_files(box.snapshot())}


def test_every_true_duplicate_outranks_every_lookalike(box):
    found, names = scores(box, TWINS | OTHERS), list(TWINS)
    true = [found.pop(frozenset(pair)) for pair in zip(names[::2], names[1::2], strict=True)]
    assert min(true) > max(found.values()) + 5


def score_of(box, one, other, names=("ash", "elm")):
    return scores(box, dict(zip(names, (one, other), strict=True)))[frozenset(names)]


def test_a_word_counts_for_more_in_the_description(box):
    described = score_of(box, ("Copper spray", "Dawn drizzle."), ("Copper spray", "Ridge gusts."))
    mentioned = score_of(box, ("Dawn drizzle", "Copper spray."), ("Ridge gusts", "Copper spray."))
    assert described > mentioned + 15


def test_a_word_counts_for_more_in_the_opening(box):
    shared = " ".join(f"shared{n}" for n in range(40))
    own = [" ".join(f"{word}{n}" for n in range(60)) for word in ("apple", "plums")]
    first = score_of(box, *(("The", f"{shared} {text}") for text in own))
    last = score_of(box, *(("The", f"{text} {shared}") for text in own))
    assert first > last + 5


def test_names_with_other_numbers_lower_the_score(box):
    pair = OTHERS["spray-round-1"], OTHERS["spray-round-2"]
    found = scores(box, dict(zip(("ash-row", "elm-lot", "fir-1", "oak-2"), pair * 2, strict=True)))
    assert found[frozenset(("ash-row", "elm-lot"))] > found[frozenset(("fir-1", "oak-2"))] + 5


def test_long_texts_need_more_in_common_than_short_ones(box):
    def text(own, size):
        return " ".join(f"w{n}" for n in range(size)) + " " + " ".join(f"{own}{n}" for n in range(size))

    short, long = (scores(box, {name: ("The", text(name, size)) for name in "pq"}).popitem()[1] for size in (60, 900))
    assert long < short * 0.92


@pytest.mark.parametrize("lift", ["star", "citation"])
def test_a_finding_ranks_higher_in_a_file_that_matters(store, lift):
    for name in ("almond", "walnut"):
        store.memory(name, f"About the {name}", f"Its map is [here](maps/{name}.png).")
    assert "almond" in store.findings("link-broken")[0].path
    if lift == "star":
        store.write(INDEX, store.read(INDEX).replace("[walnut]", "[⭐ PREF: walnut]"))
    else:
        store.memory("grove", "The nut grove", "See [[walnut]].")
    assert "walnut" in store.findings("link-broken")[0].path


@pytest.mark.parametrize(("name", "floor"), [("tuned", 0.95), ("fresh", 0.8)])
def test_routing_finds_the_layer(name, floor):
    with open(Path(__file__).parents[1] / f"bench/routing_{name}.tsv", encoding="utf-8") as file:
        rows = list(csv.DictReader((line for line in file if line[0] != "#"), delimiter="\t", quoting=csv.QUOTE_NONE))
    answers = [(weigh(row["text"]), Case(row["case"]).layer) for row in rows]
    sure = [answer.case.layer is layer for answer, layer in answers if answer.sure]
    assert sum(answer.case.layer is layer for answer, layer in answers) / len(rows) >= floor
    assert sum(sure) / len(sure) >= 0.9
