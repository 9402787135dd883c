import pytest

from memtend_engine.errors import Refusal
from memtend_engine.features.overlaps.alignment import Standing, toggled
from memtend_engine.features.overlaps.merge import EditedMerge, Merge, MergeChoice, aligned, merging
from memtend_engine.matching.plan_losses import losses
from memtend_engine.store.successors import marks
from support import INDEX, MEMORY

SHARED = "The thumbnail cache is purged nightly by the janitor job."
STEPS = "1. Stop the pump.\n2. Swap the filter."


def twins(box, one="Originals stay on disk.", other="Purging takes ten minutes.", **options):
    return (
        box.memory("thumbnail-cache", "Thumbnail cache is purged nightly", f"{SHARED}\n\n{one}"),
        box.memory("cache-purge", "The janitor purges the thumbnail cache", f"{SHARED}\n\n{other}", **options),
    )


def merged(box, one, other, untick=""):
    keep, gone = box.memory("keep", "Notes", one), box.memory("gone", "Notes", other)
    choice = None
    if untick:
        snapshot = box.snapshot()
        sides = aligned(snapshot, snapshot.documents[keep], snapshot.documents[gone]).pieces()
        found = [next((piece for piece in side if untick in piece.sentence.text), None) for side in sides]
        choice = MergeChoice(
            *(toggled(s, p, frozenset()) if p else frozenset() for s, p in zip(sides, found, strict=True))
        )
    box.do(Merge(keep, (gone,), choice=choice).intent)
    return box.read(keep).partition("---\n\n")[2].rstrip("\n")


@pytest.mark.parametrize(
    ("fuller", "lesser"),
    [
        (STEPS, STEPS),
        ("## A\n\n- Red\n- Blue\n\nEnd.", "## A\n\n- Blue"),
        ("- Prune in March\n  - but not the plums", "- Prune in\n  March"),
    ],
)
def test_a_survivor_that_has_it_all_stays_as_it_is(box, fuller, lesser):
    assert merged(box, fuller, lesser) == fuller


def test_each_text_stays_under_its_own_description(box):
    keep = box.memory("north", "The north field only", "## Water\n\n- Test the soil.")
    box.do(merging(keep, box.memory("south", "The south field only", "## Water\n\n- Test the soil.\n- Flood it.")))
    assert box.read(keep).endswith(
        "---\n\n## North\n\nThe north field only\n\n### Water\n\n- Test the soil.\n\n"
        "## South\n\nThe south field only\n\n### Water\n\n- Test the soil.\n- Flood it.\n"
    )


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Start the API before workers.", "Start workers before the API."),
        ("Keep size < 5.", "Keep size > 5."),
        ("Always spray the young pear trees.", "Always spray the young pear trees in May."),
        ("✅ Spray at noon.", "❌ Spray at noon."),
        ("- [x] Oil the press", "- [ ] Oil the press"),
        ("## North\n\n- Water daily.", "## South\n\n- Water daily."),
        ("**North**\n- Water daily.", "**South**\n- Water daily."),
        ("- North\n  - Water daily.", "- South\n  - Water daily."),
        ("For pears, wait. Water the whole row twice a day.", "For plums, start. Water the whole row twice a day."),
        ("To reset, run:\n\n```sh\nmake wipe\n```", "Never run this:\n\n```sh\nmake wipe\n```"),
        ("Never do these:\n\n- Burn cuttings", "- Sweep the yard"),
        ("Fact.", "```sh\n# a\n\nls. Then\n```"),
        ("Fact.", "| a |\n|---|\n| b |"),
        (STEPS, "1. Swap the filter.\n2. Stop the pump."),
        ("Pears.\n\n**Why:** cost.", "Plums.\n\n**Why:** speed."),
        ("Ship it.\n\n**How to apply:** Run:\n```sh\nship\n```", "Ship it.\n\n**How to apply:** Never run:\n\n- sink"),
    ],
)
def test_passages_that_differ_both_stay_whole(box, one, other):
    ours, theirs = merged(box, one, other).split("## Gone")
    assert one in ours and other in theirs


@pytest.mark.parametrize(
    ("one", "other", "result"),
    [
        ("Nunca:\n\n- Burn it", "- Sweep", "## Keep\n\nNotes\n\nNunca:\n\n- Burn it\n\n## Gone\n\nNotes\n\n- Sweep"),
        ("# North\n\nWater.", "# South\n\nWater.", "# North\n\nNotes\n\nWater.\n\n# South\n\nNotes\n\nWater."),
        (f"{SHARED}\n\nAsh.", f"{SHARED}\n\nElm.", f"{SHARED}\n\n## Keep\n\nNotes\n\nAsh.\n\n## Gone\n\nNotes\n\nElm."),
        (
            "Fact. See [[gone]].",
            "Unlike [[keep]], dry.",
            "## Keep\n\nNotes\n\nFact.\n\n## Gone\n\nNotes\n\nUnlike “Keep”, dry.",
        ),
    ],
)
def test_only_a_shared_opening_is_kept_once(box, one, other, result):
    assert merged(box, one, other) == result


@pytest.mark.parametrize(
    ("other", "untick", "result"),
    [
        ("Never:\n\n- burn\n- flood\n\nEnd.", "Never", "End."),
        ("Never:\n\n- burn\n- flood\n\nEnd.", "flood", "Never:\n\n- burn\n\nEnd."),
        ("Never:\n\n- burn\n\nEnd.", "burn", "End."),
        ("End.\n\n## Yard\n\nSweep.", "Sweep", "End."),
        ("End.\n\n| Row |\n|---|\n| 1 |", "Row", "End."),
        ("**Why:** cost. Speed too.", "cost", "**Why:** Speed too."),
    ],
)
def test_unticking_strands_nothing(box, other, untick, result):
    assert merged(box, "Start.", other, untick).endswith(f"Start.\n\n## Gone\n\nNotes\n\n{result}")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("As [[gone]] says, dig.", "As [[keep]] says, dig."),
        ("See [[keep]] and [[gone]].", "See [[keep]]."),
        ("See [keep](keep.md), [gone](gone.md).", "See [keep](keep.md)."),
        ("See [[keep]] and [[gone|the elms]].", "See [[keep]] and [[keep|the elms]]."),
        ("Related: [[gone]], [[x]], [[keep]]", "Related: [[keep]], [[x]]"),
        ("See [[keep]], [[x]] and [[gone]].", "See [[keep]], [[x]]."),
        ("- [[keep]]\n- [[x]]\n- [[gone]]\n- [[y]]", "- [[keep]]\n- [[x]]\n- [[y]]"),
        ("Before:\n- [[keep]]\n\nAfter:\n- [[gone]]", "Before:\n- [[keep]]\n\nAfter:\n- [[keep]]"),
        ("- [[keep]]\n- [[gone]]\n  - in May", "- [[keep]]\n- [[keep]]\n  - in May"),
        ("Unlike [[keep]], [[gone]] is dry.", "Unlike [[keep]], “Gone” in [[keep]] is dry."),
        ("Dig. This supersedes [[gone]] for pears.", "Dig. This supersedes “Gone” in [[keep]] for pears."),
        ("Dig, which replaces [[keep]].", "Dig, which replaces “Keep” in [[keep]]."),
        ("Dig; [[gone]] is wrong.", "Dig; “Gone” in [[keep]] is wrong."),
        ("Dig. It was replaced by [[gone]].", "Dig. It was replaced by [[keep]]."),
        ("SUPERSEDED by [[gone]], not [[keep]]", "SUPERSEDED by [[keep]], not [[keep]]"),
        ("See [[x]], [[keep]], and [[gone]].", "See [[x]], [[keep]]."),
        ("See [[keep]], not [[gone]].", "See [[keep]], not “Gone” in [[keep]]."),
        ("[[keep]] → [[gone]] → [[x]]", "[[keep]] → “Gone” in [[keep]] → [[x]]"),
        ("See **[[keep]]** and **[[gone]]**.", "See **[[keep]]** and **“Gone” in [[keep]]**."),
        ("Dig by ![[keep]], ![[gone]]", "Dig by ![[keep]], “Gone” in ![[keep]]"),
        ("- [[keep]] ✅\n- [[gone]] ❌", "- [[keep]] ✅\n- [[keep]] ❌"),
        ("- [[keep]]\n- Not [[gone]]", "- [[keep]]\n- Not [[keep]]"),
        ("- Pears\n  - [[keep]]\n- [[gone]]", "- Pears\n  - [[keep]]\n- [[keep]]"),
        ("See [[keep]] and [[gone#Pears]].", "See [[keep]] and [[keep#Pears]]."),
    ],
)
def test_a_third_memory_says_what_it_said_before(box, before, after):
    third = box.memory("third", "Other notes", before)
    intent = merging(box.memory("keep", "Notes", "Ash."), box.memory("gone", "Notes", "Elm."))
    snapshot = box.snapshot()
    assert losses(snapshot, intent.plan(snapshot)) == []
    box.do(intent)
    assert box.read(third).endswith(f"---\n\n{after}\n")


def test_a_row_keeps_its_cells(box):
    third = box.memory("third", "Other notes", "| [[keep]] | [[gone]] |")
    keep, gone = box.memory("keep", "Notes", "Ash."), box.memory("gone", "Notes", "Elm.")
    box.write(INDEX, box.read(INDEX).replace("[Gone]", "[Elm | oak]").replace("[gone]", "[Elm | oak]"))
    box.do(merging(keep, gone))
    assert box.read(third).endswith("| [[keep]] | “Elm \\| oak” in [[keep]] |\n")


@pytest.mark.parametrize(
    ("stem", "before", "after"),
    [
        ("third", "related: [keep, x, gone]\n", "related: [keep, x]\n"),
        ("third", 'related:\n  - "[[gone]]"\n  - "[[keep]]"\n', 'related:\n  - "[[keep]]"\n'),
        ("keep", "related: [gone, x]\n", "related: [x]\n"),
        ("keep", "related: gone\n", ""),
        ("third", "related: ['keep', \"gone\"]\n", "related: ['keep', \"keep\"]\n"),
    ],
)
def test_a_header_lists_the_survivor_once_and_never_in_itself(box, stem, before, after):
    keep, gone = box.memory("keep", "Notes", "Ash."), box.memory("gone", "Notes", "Elm.")
    path = box.write(f"{MEMORY}/{stem}.md", f"---\n{before}description: Notes\n---\n\nAsh.\n")
    box.do(merging(keep, gone))
    assert box.read(path).startswith(f"---\n{after}description: Notes\n---\n")


def test_what_a_merged_memory_superseded_stays_superseded(box):
    old = box.memory("old", "Old notes", "Oak.")
    keep = box.memory("keep", "Notes", "Ash.\n\n## Pears\n\nWait.")
    box.do(merging(keep, box.memory("gone", "Notes", "# Elms\n\nSupersedes [[old]].\n\nElm.")))
    assert marks(box.snapshot())[old].successor == keep


def test_a_line_under_another_heading_is_not_shown_as_shared(box):
    keep, other = twins(box, "## North\n\nWater daily.", "## South\n\nWater daily.")
    snapshot = box.snapshot()
    _, theirs = aligned(snapshot, snapshot.documents[keep], snapshot.documents[other]).pieces()
    assert [piece.standing for piece in theirs] == [Standing.SHARED, Standing.ONLY, Standing.ALIKE]


def test_a_merge_takes_the_star_moves_links_and_is_one_undo(box):
    twins(box, star="⭐ ACTIVE: ")
    box.memory("hub", "Start here", "See [[cache-purge|it]].")
    before = box.contents()
    box.run("merge", "thumbnail-cache", "cache-purge")
    assert "[[thumbnail-cache|it]]" in box.read(f"{MEMORY}/hub.md") and "cache-purge" not in box.read(INDEX)
    assert "⭐" in next(line for line in box.read(INDEX).splitlines() if "thumbnail-cache" in line)
    box.run("undo")
    assert box.contents() == before


def test_several_merge_as_one_change_under_a_new_hook(box):
    keep, other = twins(box)
    third = box.memory(
        "sizes", "Three sizes are kept", "Small, medium and large. See [[cache-purge]].", star="⭐ PREF: "
    )
    box.run("merge", keep, other, third, other, "--hook", "All about thumbnails", "--description", "Sizes: three")
    assert box.read(INDEX) == "- [⭐ PREF: thumbnail-cache](thumbnail-cache.md) — All about thumbnails\n"
    assert '"Sizes: three"' in box.read(keep) and box.read(keep).endswith(
        "minutes.\n\n## Sizes\n\nThree sizes are kept\n\nSmall, medium and large.\n"
    )
    assert len(box.json("log")["operations"]) == 1


def test_merges_that_are_refused(box):
    keep, other = twins(box)
    unclosed = box.memory("open", "Open", "```sh\nls")
    before = box.contents()
    assert "open.md:8 is never closed" in box.run("merge", unclosed, keep, status=2).err
    assert "itself" in box.run("merge", keep, other, keep, status=2).err
    assert "not a single memory" in box.run("merge", keep, INDEX, status=2).err
    assert "room for 150" in box.run("merge", keep, other, "--hook", "long " * 40, status=2).err
    with pytest.raises(Refusal, match="has changed"):
        box.do(Merge(keep, (other,), draft=EditedMerge("an older merge", "mine")).intent)
    merge = Merge(keep, (other,))
    with pytest.raises(Refusal, match="empty"):
        box.do(merge._replace(draft=EditedMerge(merge.text(box.snapshot()), "\n")).intent)
    assert box.contents() == before


@pytest.mark.parametrize("shared", [f"{SHARED}\n\nTake a snapshot first.", STEPS])
def test_a_text_that_the_survivor_contains_keeps_its_own_scope(box, shared):
    keep = box.memory("staging", "Staging reset", f"{shared}\n\nDrop all tables.")
    box.do(merging(keep, box.memory("prod", "Production reset", shared)))
    staging, production = box.read(keep).split("## Prod\n")
    assert "Drop all tables." in staging.partition("## Staging")[2]
    assert "Production reset" in production and "Drop" not in production


def test_a_survivor_that_is_only_the_shared_opening_keeps_its_scope(box):
    keep = box.memory("prod", "Production reset", SHARED)
    box.do(merging(keep, box.memory("staging", "Staging reset", f"{SHARED}\n\nDrop all tables.")))
    assert box.read(keep).endswith("## Prod\n\nProduction reset\n\n## Staging\n\nStaging reset\n\nDrop all tables.\n")


@pytest.mark.parametrize(("description", "name"), [("Production reset", "prod"), ("Resetting", "Production reset")])
def test_the_very_same_text_is_kept_once_with_both_scopes(box, description, name):
    keep = box.memory("staging", "Resetting", STEPS)
    other = box.write(f"{MEMORY}/prod.md", f"---\nname: {name}\ndescription: {description}\n---\n\n{STEPS}\n")
    box.do(merging(keep, other))
    assert box.read(keep).endswith(f"---\n\n{STEPS}\n\nAlso filed as: Production reset\n")
