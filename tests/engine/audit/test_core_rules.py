"""The rules about the index and the header: each finds its fault, and its fixes end it without losing text."""

import pytest

from support import INDEX, MEMORY, with_header

RULES_BLOCK = (
    "## House rules\n\n- Never prune in rain.\n- Always shut the gate.\n- Never stack crates.\n- Wear gloves.\n"
)
TOPICS = "".join(f"## {topic}\n\n{f'All about {topic}. ' * 12}\n\n" for topic in ("Pears", "Plums", "Quinces"))


FAULTS = {
    "index-dead-link": lambda box: box.append(INDEX, "- [Gone](gone.md) — the well is dry in August\n"),
    "index-repeat": lambda box: box.append(INDEX, "- [Again](press-day.md) — other words\n"),
    "index-content": lambda box: box.append(INDEX, f"\n{RULES_BLOCK}"),
    "index-order": lambda box: box.memory("late", "Starred, but last", star="⭐ PREF: "),
    "not-indexed": lambda box: box.memory("stray", "Nobody lists it", indexed=False),
    "hook-too-long": lambda box: (
        box.memory("wordy", "Few words", indexed=False),
        box.append(INDEX, "- [Wordy](wordy.md) — " + "Many words " * 20 + "end\n"),
    ),
    "frontmatter-invalid": lambda box: with_header(box, "name: odd\ndescription: Rule: keep cold\ntype: user"),
    "frontmatter-missing": lambda box: with_header(box, "name: odd"),
    "type-unknown": lambda box: box.memory("odd", "An odd one", kind="gotcha"),
    "many-facts": lambda box: box.memory("fruit", "Three things", TOPICS),
    "name-mismatch": lambda box: with_header(box, "name: Odd One Out\ndescription: Odd\ntype: user"),
    "secret": lambda box: box.memory("login", "The portal", "password: Qu1nce" + "-Jelly!"),
    "unreadable": lambda box: box.write(f"{MEMORY}/junk.md", bytes(range(256))),
}


def test_a_healthy_store_has_no_finding_even_when_strict(store):
    assert store.findings(strict=True) == []


@pytest.mark.parametrize("rule", FAULTS)
def test_every_fix_ends_its_finding_adds_no_warning_and_can_be_undone(store, rule):
    FAULTS[rule](store)
    before = store.contents()
    [finding] = store.findings(rule)
    assert finding.fixes
    for fix in finding.fixes:
        store.do(fix)
        assert [f.message for f in store.findings(strict=True) if f.rule == rule or f.severity != "note"] == []
        store.run("undo")
        assert store.contents() == before


@pytest.mark.parametrize("rule", ["index-content", "hook-too-long", "many-facts"])
def test_moving_text_loses_no_word(store, rule):
    def words():
        return set(b" ".join(store.contents().values()).split())

    FAULTS[rule](store)
    before = words()
    for fix in store.findings(rule)[0].fixes:
        store.do(fix)
        assert before <= words()
        store.run("undo")
