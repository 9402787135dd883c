from memtend_engine.features.links.drafting import new_duplicate

FACT = "The purser logs lost property before the vessel turns round."
FREIGHT = "Standing freight orders hold the centre lanes until noon. Hauliers reserve lane metres a season ahead."


def test_a_conflict_says_which_file_gives_which_number(box):
    box.write("CLAUDE.md", "- Retry a declined card at most 2 times.\n")
    box.memory("cards", "Card payments", "Retry a declined card at most 5 times.")
    [finding] = box.findings("conflict")
    rule = "“Retry a declined card at most {} times”"
    assert finding.message.startswith(f"CLAUDE.md says {rule.format(2)}, but cards.md says {rule.format(5)}")
    assert "at most 5 times" in finding.quote and "at most 2 times" in finding.proof[0]


def test_a_fact_added_to_another_memory_is_noticed_once(box):
    purser = box.memory("purser", "Lost property", FACT)
    freight = box.memory("freight", "Freight slots", FREIGHT)
    snapshot = box.snapshot()
    before = snapshot.require(freight)
    draft = before.with_text(f"{before.text}\n{FACT}\n")
    assert new_duplicate(snapshot, before, draft).path == purser
    assert new_duplicate(snapshot, draft, draft.with_text(draft.text.replace("turns round", "turns around"))) is None
    assert new_duplicate(snapshot, before, before.with_text(f"{before.text}\nTankers sail on Sundays only.\n")) is None
