"""Only what one agent loads together, in one scope, can repeat or conflict; and only proof recommends a fix."""

import pytest

from memtend_engine.features.overlaps.listing import overlaps
from memtend_engine.findings import Severity
from memtend_engine.matching.topics import topics
from memtend_engine.plans.edits import dismiss
from memtend_engine.text.words import digest
from support import MEMORY

LIMIT = "Retry a failed upload at most {} times."
ALWAYS, NEVER = "Always squash commits before merging.", "Never squash commits before merging."
LESSON = "Warm the greenhouse sensors before taking a reading."
FACT = "Below freezing the north pump seizes, so drain it in autumn and tell the foreman."


def levels(box, rule):
    return [finding.severity for finding in box.findings(rule)]


def recommended(box, rule="conflict"):
    return [fix for finding in box.findings(rule) for fix in finding.fixes if fix.recommended]


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ("## Rules\n", "## Learned\n", [Severity.WARNING]),
        ("## Uploads\n", "## Failed uploads\n", [Severity.WARNING]),
        ("## Network\n", "## Notes\n", [Severity.WARNING]),
        ("## On a metered link\n", "## Notes\n", []),
        ("## Photos\n", "## Invoices\n", []),
        ("## Staging\n### Rules\n", "## Production\n### Rules\n", []),
        ("**Photos:**\n", "**Invoices:**\n", []),
        ("- Photos\n  ", "- Invoices\n  ", []),
        ("## Review (@critic)\n", "## Review (@builder)\n", []),
    ],
)
def test_what_stands_above_a_line_scopes_it(box, one, other, expected):
    box.write("CLAUDE.md", f"# Orchard\n\n{one}- {LIMIT.format(2)}\n\n{other}- {LIMIT.format(5)}\n")
    assert levels(box, "conflict") == expected and not recommended(box)


@pytest.mark.parametrize(("title", "found"), [("Harvest log", 0), ("Frost report", 1)])
def test_a_limit_that_names_nothing_is_about_its_heading(box, title, found):
    box.write(".claude/rules/one.md", "# Frost report\n\nKeep under 80 lines.\n")
    box.write(".claude/rules/other.md", f"# {title}\n\nKeep under 200 lines.\n")
    assert len(box.findings("conflict")) == found


@pytest.mark.parametrize(("agent", "found"), [("critic", 0), ("builder", 1)])
def test_a_role_in_a_heading_speaks_to_that_agent_only(box, agent, found):
    box.write("CLAUDE.md", f"## Building (@builder)\n- {LIMIT.format(2)}\n- {LESSON}\n")
    box.write(f"agents/{agent}/MEMORY.md", f"## Active Patterns\n- {LIMIT.format(5)}\n- {LESSON}\n\n## Archived\n")
    assert len(box.findings("conflict")) == len(box.findings("repeats-instructions")) == found


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ("web/CLAUDE.md", "api/CLAUDE.md", []),
        ("CLAUDE.md", "web/CLAUDE.md", []),
        ("GEMINI.md", ".cursorrules", []),
        ("CLAUDE.md", ".claude/rules/git.md", [Severity.WARNING]),
    ],
)
def test_instruction_files_conflict_where_they_load_together(box, one, other, expected):
    box.write(one, f"- {ALWAYS}\n"), box.write(other, f"- {NEVER}\n")
    assert levels(box, "conflict") == expected
    assert expected == [Severity.WARNING] or not recommended(box)


@pytest.mark.parametrize("path", ["web/CLAUDE.md", ".cursor/rules/sensors.mdc"])
def test_an_instruction_that_may_not_load_does_not_make_a_memory_needless(box, path):
    box.write(path, f"- {LESSON}\n")
    box.memory("sensors", "Sensors", LESSON)
    assert not box.findings("repeats-instructions")


def test_memories_about_two_environments_may_differ(box):
    box.memory("a", "Uploads on staging", LIMIT.format(2)), box.memory("b", "Uploads in production", LIMIT.format(5))
    assert not box.findings("conflict")


@pytest.mark.parametrize(
    "text",
    [
        "The picker suite has {} specs.",
        "Grading is wired, with {} crates remaining.",
        "See bug {} for the leak.",
        "Alle {} Prüfungen bestanden, Linter sauber.",
    ],
)
def test_tallies_and_tickets_are_not_settings(box, text):
    box.memory("ash", "Grading", text.format(41)), box.memory("elm", "Weighing", text.format(57))
    assert not box.findings("conflict")


@pytest.mark.parametrize("folder", ["template/.claude/memory", "kiosk/.claude/memory"])
def test_a_copy_in_a_store_that_is_not_loaded_with_it_is_a_suggestion(box, folder):
    for home in (MEMORY, folder):
        box.memory("pump", "The pump seizes", FACT, folder=home)
    assert not box.findings("duplicate") and [item.verdict for item in overlaps(box.snapshot())] == ["related"]


@pytest.mark.parametrize("names", [("pump-phase-b", "pump-phase-d"), ("pump", "session_2026-03-02_pump")])
def test_stages_and_logs_are_not_duplicates(box, names):
    for name in names:
        box.memory(name, "The pump seizes", FACT)
    assert not box.findings("duplicate")


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ("## Rules\n- Use uv, not pip", "## Learned\n- Use uv, not pip", [Severity.WARNING]),
        (f"## Seedlings\n- {LESSON}", f"## Irrigation\n- {LESSON}", [Severity.NOTE]),
        (f"- {LESSON}", f"- {LESSON[:-1]} outdoors.", [Severity.NOTE]),
        ("## Seedlings\n- Owner: the foreman Ada", "## Irrigation\n- Owner: the foreman Ada", []),
        ("- Plan A covers the upper rows", "- Plan I covers the upper rows", []),
        ("- Prune the pears before the plums", "- Prune the plums before the pears", []),
        (f"## Do\n- {LESSON}", f"## Don't\n- {LESSON}", []),
        (f"seeds:\n  rules:\n    - {LESSON}", f"water:\n  rules:\n    - {LESSON}", []),
        (f"1. {LESSON}\n2. Open the vents.", f"3. {LESSON}", []),
    ],
)
def test_an_instruction_file_that_repeats_itself(box, one, other, expected):
    box.write("CLAUDE.md", f"{one}\n\n{other}\n")
    assert levels(box, "duplicate") == expected and not recommended(box, "duplicate")


@pytest.mark.parametrize("titles", [("Billing service", "Search service"), ("Invoices", "The photo gallery")])
def test_a_memorys_subject_scopes_its_numbers(box, titles):
    for name, title, port in zip(("ash", "elm"), titles, (8080, 9090), strict=True):
        box.memory(name, title, f"The service listens on port {port}.")
    assert not box.findings("conflict")


def test_a_short_rule_repeats_the_instructions(box):
    box.write("CLAUDE.md", "- Use uv, not pip\n")
    box.memory("installer", "Use uv, not pip", "Use uv, not pip")
    assert levels(box, "repeats-instructions") == [Severity.NOTE] and not recommended(box, "repeats-instructions")


def test_no_rewording_drops_what_only_the_memory_says(box):
    box.write("CLAUDE.md", "- Label crates by row, variety, picker and date.\n")
    path = box.memory("crates", "Crates", "Label crates by row, variety, picker, date and weight.")
    [fix] = [fix for fix in box.findings("repeats-instructions")[0].fixes if fix.kind == "reword"]
    box.do(fix)
    assert "weight" in box.read(path)


def test_a_conflict_that_was_dismissed_with_its_looser_wordings_stays_dismissed(box):
    looser = "Never squash the fixup commits before merging."
    box.memory("ash", "Git", f"{NEVER} {looser}", indexed=False), box.memory("elm", "Git", ALWAYS, indexed=False)
    [finding] = box.findings("conflict")
    released = digest("conflict", f"{MEMORY}/elm.md", "squash commits before merging", "1")
    box.do(lambda edits: dismiss(edits, {released: digest("\0".join(sorted((ALWAYS, NEVER, looser))))}))
    assert len(finding.related) == 1 and not box.findings("conflict")
    box.write("CLAUDE.md", f"- {NEVER}\n")
    assert box.findings("conflict")


def test_a_conflict_that_lost_a_place_stays_dismissed(box):
    texts = [LIMIT.format(n) for n in (2, 3, 5)]
    box.write("CLAUDE.md", f"## Building (@builder)\n- {texts[0]}\n")
    box.write("agents/critic/MEMORY.md", f"## Active Patterns\n- {texts[1]}\n\n## Archived\n")
    box.write(".claude/rules/net.md", f"## Reviewing (@critic)\n- {texts[2]}\n")
    [finding] = box.findings("conflict")
    assert len(finding.related) == 1
    released = digest("conflict", "agents/critic/MEMORY.md", "retry a failed upload at most N times", "1")
    box.do(lambda edits: dismiss(edits, {released: digest("\0".join(texts))}))
    assert not box.findings("conflict") and not overlaps(box.snapshot())


@pytest.mark.parametrize(
    ("description", "rest", "is_recommended"),
    [("Uploads", "", True), ("Five tries", "", False), ("Uploads", "\n\n**Why:** fewer lost photos.", False)],
)
def test_the_winners_value_is_recommended_if_nothing_argues_for_the_old_one(box, description, rest, is_recommended):
    box.write("CLAUDE.md", f"# Rules\n\n- {LIMIT.format(2)}\n")
    path = box.memory("uploads", description, LIMIT.format(5) + rest)
    assert len(recommended(box)) == is_recommended
    if is_recommended:
        box.do(recommended(box)[0])
        assert LIMIT.format(2) in box.read(path) and not box.findings("conflict")


def test_nothing_is_recommended_between_equals(box):
    box.memory("ash", "Uploads", LIMIT.format(2)), box.memory("elm", "Photos", LIMIT.format(5))
    box.memory("pump", "The pump seizes", FACT), box.memory("north-pump", "The pump seizes", FACT)
    assert box.findings("conflict") and box.findings("duplicate")
    assert not recommended(box) and not recommended(box, "duplicate")


def test_topics_group_the_memories_about_one_thing(box):
    facts = ("Rinse the sprayer after use.", "The sprayer has a spare nozzle.", "Store the sprayer empty.")
    paths = {box.memory(f"sprayer-{word}", fact, fact) for word, fact in zip(("a", "b", "c"), facts, strict=True)}
    box.memory("pump", "The pump seizes", FACT)
    [topic] = topics(box.snapshot())
    assert (topic.title, set(topic.paths)) == ("sprayer", paths)


def test_a_topic_is_small_enough_to_review(box):
    for n in range(30):
        box.memory(f"pump-{'x' * n}", "The pump seizes", f"{FACT} Valve{n}.")
    found = topics(box.snapshot())
    paths = [path for topic in found for path in topic.paths]
    assert found and len(paths) == len(set(paths)) and max(len(topic.paths) for topic in found) <= 8


def test_three_copies_have_one_cause(box):
    for name in ("ash", "elm", "fir"):
        box.memory(name, "The pump seizes", FACT)
    assert {finding.cause for finding in box.findings("duplicate")} == {"ash.md, elm.md and fir.md say the same thing"}


def test_many_rivals_are_one_conflict_with_a_few_fixes(box):
    for n in range(120):
        box.memory(f"upload-{'x' * n}", "Uploads", LIMIT.format(n + 2), indexed=False)
    [finding] = box.findings("conflict")
    assert len(finding.related) == 119 and len(finding.fixes) <= 12


def test_days_of_a_shortened_month_are_no_rival_numbers(box):
    box.memory("north-press", "The press", "The cider press was deployed Mar 29.\n\nDeployed Mar 29 in the barn.")
    box.memory("south-press", "Another press", "Deployed Mar 4 in the barn.")
    assert box.findings("conflict") == []
