"""Ties between memories, and the web that they make with links."""

from memtend_engine.features.links.graph import overview
from memtend_engine.features.links.ties import cited_code, ties_of
from memtend_engine.features.links.web import WHOLE, web_of
from support import MEMORY


def test_only_a_real_file_ties_however_it_is_spelled(box):
    box.write("src/vat/stir.py", "")
    box.write("CLAUDE.md", "# Rules\n")
    box.memory("speed", "Speed", "See `src/vat/stir.py:4`, `src/vat/`, `src/none.py` and `CLAUDE.md`.")
    box.memory("paddle", "Paddle", "Look at `stir.py` in `src/vat/`, `src/none.py` or `CLAUDE.md`.")
    assert [tie.about for tie in ties_of(box.snapshot()) if tie.kind == "code"] == [box.path("src/vat/stir.py")]


def test_a_file_that_moved_keeps_those_who_cite_its_old_path(box):
    box.write("src/stir.py", "SPEED = 12\n")
    box.memory("speed", "Speed", "The speed is in `src/stir.py`.")
    box.commit()
    box.git("mv", "src/stir.py", "src/mixer.py")
    box.commit()
    assert list(cited_code(box.snapshot())) == [box.path("src/mixer.py")]


def test_a_crowd_makes_one_cluster_with_no_more_ties_than_members(box):
    box.write("src/stir.py", "")
    for n in range(40):
        box.memory(f"vat-{n}", f"Vat {n}", "In `src/stir.py`.")
    snapshot = box.snapshot()
    assert sum(tie.kind == "code" for tie in ties_of(snapshot)) == 39
    assert overview(snapshot).orphans == []
    shared = web_of(snapshot, {}).around(box.path(f"{MEMORY}/vat-7.md"))[1][-1]
    assert len(shared.beyond) == 39


def test_a_topic_ties_memories_and_the_overview_shows_their_cluster(box):
    for name, body in (("cold", "stalls below ten degrees"), ("dose", "is weighed"), ("shop", "comes by post")):
        box.memory(f"yeast-{name}", f"Yeast: {name}", f"The yeast {body}.")
    box.memory("ladders", "Ladders", "Three rungs.")
    web = web_of(box.snapshot(), {})
    assert {tie.kind for tie in ties_of(web.graph.snapshot)} == {"topic"}
    clusters = [(web.name(near.node), len(near.beyond)) for near in web.around(WHOLE)[1]]
    assert clusters == [("yeast", 3), ("on their own", 1)]


def test_a_hub_is_cited_by_many_and_is_not_the_page_that_lists_them(box):
    names = ("pears", "figs", "plums", "sloes")
    box.memory("contents", "Contents", " ".join(f"[[{name}]]" for name in (*names, "water")))
    box.memory("water", "Water")
    for name in names:
        box.memory(name, name, "[[water]]")
    assert overview(box.snapshot()).clusters[0][0] == box.path(f"{MEMORY}/water.md")
