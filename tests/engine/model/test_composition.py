"""Two intents in one plan give what the two give in turn."""

from contextlib import suppress
from functools import partial
from itertools import count

from hypothesis import given, settings
from hypothesis import strategies as st

from memtend_engine.errors import Refusal
from memtend_engine.features.links.edits import linking
from memtend_engine.features.links.rename import renaming
from memtend_engine.features.overlaps.merge import merging
from memtend_engine.plans.edits import Intent
from memtend_engine.store.archive import archive_memory
from memtend_engine.store.index_edits import set_priority, sink
from memtend_engine.store.memory_edits import deletion, superseding
from memtend_engine.text.index import Priority
from support import INDEX, MEMORY, Box

NAMES = ["frost", "bins", "press", "hives"]
memory = st.sampled_from([*NAMES, "cider"])
OPERATIONS = {
    "merge": merging,
    "supersede": superseding,
    "link": linking,
    "rename": lambda a, b: renaming(a, "cider"),
    "delete": lambda a, b: deletion(a),
    "archive": lambda a, b: Intent("Archive", partial(archive_memory, path=a)),
    "star": lambda a, b: Intent("Star", partial(set_priority, path=a, priority=Priority.READ_FIRST)),
    "sink": lambda a, b: Intent("Sink", partial(sink, path=a)),
}
steps = st.lists(st.tuples(st.sampled_from(sorted(OPERATIONS)), memory, memory), min_size=2, max_size=3)


def orchard(home, number):
    box = Box(home, home / str(number) / "orchard")
    for name, other in zip(NAMES, [*NAMES[1:], NAMES[0]], strict=True):
        box.memory(name, f"About the {name}", f"The {name} come first. See [[{other}]] and [it]({other}.md).")
    box.write(INDEX, box.read(INDEX).replace("[hives]", "[⭐ PREF: hives]"))
    return box


def intent(box, name, *stems):
    return OPERATIONS[name](*(box.path(f"{MEMORY}/{stem}.md") for stem in stems))


def test_any_operations_compose(scratch_home):
    numbers = count()

    @settings(max_examples=150)
    @given(steps)
    def check(chosen):
        in_turn, at_once = orchard(scratch_home, next(numbers)), orchard(scratch_home, next(numbers))
        done = []
        for step in chosen:
            with suppress(Refusal):
                in_turn.workspace().perform(lambda _, step=step: intent(in_turn, *step), evidence=False)
                done.append(intent(at_once, *step))
        both = Intent("All", lambda edits: [each.edit(edits) for each in done])
        at_once.workspace().perform(lambda _: both, evidence=False)
        assert at_once.contents() == in_turn.contents()

    check()


def test_a_star_survives_two_merges(scratch_home):
    box = orchard(scratch_home, 0)
    box.do(lambda edits: [intent(box, "merge", *pair).edit(edits) for pair in (("press", "hives"), ("bins", "press"))])
    assert "PREF: bins](bins.md)" in box.read(INDEX)
