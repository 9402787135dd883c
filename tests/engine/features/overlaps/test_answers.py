import pytest

from memtend_engine.features.overlaps.answers import answers_to, claims_of
from memtend_engine.features.overlaps.listing import overlaps

STORY = " ".join(f"The {word} crew was trained on the {word} winch." for word in "bow aft port keel mast hold".split())
STORY = f"Deck crews settled this in spring. It binds each ferry and each harbour. {STORY}"


def answer(box, which):
    snapshot = box.snapshot()
    holds, agree = answers_to(snapshot, overlaps(snapshot)[0])
    box.do(agree if which == "agree" else holds[which])


@pytest.mark.parametrize("shape", ["{rule}", "{rule}\n\n{story}", "{story}\n\n{rule}"])
@pytest.mark.parametrize(
    ("one", "other", "kind"),
    [
        ("Always lash the trailers.", "Never lash the trailers.", "conflict"),
        ("Do not lash the trailers.", "Do lash the trailers.", "conflict"),
        ("Prefer chains over straps in rough weather.", "Prefer straps over chains in rough weather.", "conflict"),
        ("Use chains instead of straps on deck.", "Use straps instead of chains on deck.", "conflict"),
        ("Keep 4 straps on each trailer.", "Keep 6 straps on each trailer.", "conflict"),
        ("Prefer chains to straps in rough weather.", "Prefer straps to chains in rough weather.", "may disagree"),
        ("Lash the trailers before the ramp closes.", "Lash the trailers after the ramp closes.", "may disagree"),
        ("Enable the ramp alarm in harbour.", "Disable the ramp alarm in harbour.", "may disagree"),
        ("Always sound the ramp horn at night.", "Masters never sound the ramp horn at night, ever.", "may disagree"),
        ("Never sail in fog (2026-03-02).", "Always sail in fog (2026-03-02).", "may disagree"),
    ],
)
def test_a_rule_and_its_opposite_are_no_duplicates(box, one, other, kind, shape):
    for name, rule in (("deck-one", one), ("deck-two", other)):
        box.memory(name, "Deck practice", shape.format(rule=rule, story=STORY))
    found = overlaps(box.snapshot())
    assert found[0].kind == kind and not box.findings("duplicate")
    assert {side[0].text for side in claims_of(found[0])} == {one, other}
    assert all(item.finding.fixes[0].kind != "merge" for item in found)


def test_converses_with_one_ending_agree(box):
    box.memory("one", "Layers", "Billing never calls ticketing in production.")
    box.memory("two", "Modules", "Ticketing never calls billing in production.")
    assert not box.findings("conflict")


def test_only_the_sentence_goes_from_a_memory_that_says_more(box):
    box.write("CLAUDE.md", "- Always lash the trailers.\n")
    path = box.memory("deck", "Deck practice", "Chock every wheel. Never lash the trailers. Count the axles.")
    answer(box, 0)
    assert box.read(path).endswith("\nChock every wheel. Count the axles.\n")


def test_a_memory_that_is_all_about_the_claim_is_superseded_and_keeps_its_text(box):
    box.write("CLAUDE.md", "- Always lash the trailers.\n")
    body = "Never lash the trailers.\n\n**Why:** Straps fray."
    path = box.memory("deck", "Deck practice", body)
    answer(box, 0)
    assert "SUPERSEDED" in box.read(path) and body in box.read(path)


def test_a_bullet_of_the_instructions_can_yield(box):
    box.write("CLAUDE.md", "- Always lash the trailers.\n- Count the axles.\n")
    box.memory("deck", "Deck practice", "Never lash the trailers.")
    answer(box, 1)
    assert box.read("CLAUDE.md") == "- Count the axles.\n"


def test_a_number_in_a_wider_rule_is_changed_and_the_rule_stays(box):
    box.write("CLAUDE.md", "- Max 8 deckhands on the ramp.\n")
    path = box.memory("crew", "Work in pairs (max 4 deckhands on the ramp), never alone", "Radios stay on.")
    answer(box, 0)
    assert "max 8 deckhands" in box.read(path) and "SUPERSEDED" not in box.read(path)


def test_a_copy_of_an_instruction_goes_without_the_rest_of_its_memory(box):
    rule = "Show fares in whole pence, never as floats."
    box.write("CLAUDE.md", f"- {rule}\n")
    path = box.memory("till", "The till", f"{rule} Refunds need a supervisor. Receipts print twice.")
    answer(box, "agree")
    assert box.read(path).endswith("\nRefunds need a supervisor. Receipts print twice.\n")
