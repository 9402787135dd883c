import pytest

from memtend_engine.errors import Refusal
from memtend_engine.matching.plan_losses import losses
from support import INDEX, MEMORY

LONG = "is a job for a dry morning, takes two people and the long ladder, and goes in the yard book afterwards."
WARNING = "**Abandoned. Do not do any of this.**"


def topics(*titles, ending=""):
    return "\n\n".join(
        f"## {title}\nThe work on {title} {LONG}{ending}" for title in titles or ("Pears", "Plums", "Figs")
    )


def split(box):
    [finding] = box.findings("many-facts")
    snapshot = box.snapshot()
    assert losses(snapshot, finding.fixes[0].plan(snapshot)) == []
    box.do(finding.fixes[0])
    return [text.decode() for name, text in box.contents().items() if name.endswith(("plums.md", "figs.md"))]


def test_a_warning_covers_every_part_and_its_hook(box):
    path = box.memory("plan", "A plan", f"{WARNING}\n\n{topics()}\n\n**Why:** cost.\n\n**How to apply:** refuse.")
    parts = split(box)
    assert len(parts) == 2 and all(WARNING in text and "refuse" not in text for text in parts)
    assert box.read(INDEX).count("Do not do any of this") == 2
    assert box.read(path).endswith("figs]].\n\n**Why:** cost.\n\n**How to apply:** refuse.\n")


def test_a_topic_takes_its_own_why_and_its_links_still_lead(box):
    box.write(f"{MEMORY}/yard/map.md", "A map.\n")
    box.memory(
        "plan", "A plan", topics(ending="\n\n**Why:** see [it](map.md)."), folder=f"{MEMORY}/yard", indexed=False
    )
    box.write(INDEX, "- [Plan](yard/plan.md) — a plan\n")
    assert ["**Why:** see [it](yard/map.md)." in text for text in split(box)] == [True, True]


def test_steps_are_not_split(box):
    box.memory("plan", "A plan", topics("Step 1: dig", "Step 2: plant", "Step 3: water"))
    assert [finding.fixes for finding in box.findings("many-facts")] == [()]


def test_a_memory_that_no_longer_holds_is_not_split(box):
    box.memory("new", "The new plan")
    box.memory("plan", "A plan", f"SUPERSEDED by [[new]]\n\n{topics()}")
    with pytest.raises(Refusal, match="no longer holds"):
        box.do(box.findings("many-facts")[0].fixes[0])
