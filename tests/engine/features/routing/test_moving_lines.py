import pytest

from memtend_engine.errors import Refusal
from memtend_engine.features.routing.file_fact import filing_intent
from memtend_engine.features.routing.filing import Case, Filing
from memtend_engine.features.routing.withdraw import fact_at, lesson_at
from support import INDEX


def move(box, path, line=None):
    box.do(filing_intent(fact_at(box.snapshot(), path, line)._replace(case=Case.PROJECT)))


@pytest.mark.parametrize("lead", ["Never do these:", "**Jamais**", "Das ist verboten.", "- Nunca:"])
def test_a_line_is_not_parted_from_what_it_introduces(box, lead):
    path = box.write("CLAUDE.md", f"{lead}\n- Burn cuttings\n")
    with pytest.raises(Refusal, match="cannot move alone"):
        fact_at(box.snapshot(), path, 1)


@pytest.mark.parametrize(
    ("above", "moved"),
    [
        ("# Memory\n\n", "Burn cuttings"),
        ("# Jamais\n\n", "Jamais: Burn cuttings"),
        ("# Orchard\n\n## 禁止\n\n### Yard\n", "禁止 › Yard: Burn cuttings"),
        ("**Jamais**\n", "Jamais: Burn cuttings"),
        ("Nunca:\n\n", "Nunca: Burn cuttings"),
        ("## Git\n- Nunca:\n- Dig\n", "Git › Nunca: Burn cuttings"),
        ("- Nunca:\n- Dig\n- Sempre:\n", "Sempre: Burn cuttings"),
        ("- Nunca:\n  - Dig\n", "Burn cuttings"),
        ("Nunca:\n- Dig\n\n---\n\n", "Burn cuttings"),
        ("Niemals dies tun.\n", "Niemals dies tun: Burn cuttings"),
        ("- Nunca\n  ", "Nunca: Burn cuttings"),
    ],
)
def test_a_line_takes_along_what_it_stood_under(box, above, moved):
    box.write("CLAUDE.md", "## Rules\n\n- Sweep\n")
    move(box, box.write(INDEX, f"{above}- Burn cuttings\n"), above.count("\n") + 1)
    assert box.read("CLAUDE.md") == f"## Rules\n\n- Sweep\n- {moved}\n"


def test_the_right_twin_leaves_and_its_lead_in_is_not_left_to_cover_other_text(box):
    box.write("CLAUDE.md", "## Rules\n")
    move(box, box.write(INDEX, "Siempre:\n- Water\n\nNunca:\n- Water\n\nRest.\n"), 5)
    assert box.read(INDEX) == "Siempre:\n- Water\n\nRest.\n"


def test_a_whole_memory_and_a_lesson_keep_the_title(box):
    box.write("CLAUDE.md", "## Rules\n")
    path = box.memory("yard", "Burn cuttings", "# Nunca\n\n- Burn cuttings")
    note = box.snapshot().require(path)
    assert lesson_at(note, len(note.lines), "Burn cuttings") == "Nunca: Burn cuttings"
    move(box, path)
    assert box.read("CLAUDE.md").endswith("- Nunca:\n\n  - Burn cuttings\n")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("## Rules\n\n- Dig\n\nNunca:\n- Burn\n", "## Rules\n\n- Dig\n- Sweep\n\nNunca:\n- Burn\n"),
        ("## Rules\n\n**Nunca**\n\n- Burn\n", "## Rules\n\n- Sweep\n\n**Nunca**\n\n- Burn\n"),
        ("## Dropped rules\n\n- Burn\n", "## Dropped rules\n\n- Burn\n\n## Rules\n\n- Sweep\n"),
        ("# Yard\n\n# Nunca\n\n- Burn\n", "# Yard\n\n# Nunca\n\n- Burn\n\n# Rules\n\n- Sweep\n"),
    ],
)
def test_a_line_lands_under_nothing_that_would_change_it(box, before, after):
    box.write("CLAUDE.md", before)
    box.do(filing_intent(Filing("Sweep", Case.PROJECT)))
    assert box.read("CLAUDE.md") == after


@pytest.mark.parametrize(
    "text",
    [
        "Nunca:\n\nDig.\n\nBurn cuttings.\n",
        "Nunca:\n- Dig\n\nFoi em maio.\n\n- Burn cuttings\n",
        "- Nunca:\n- Dig\n\nFoi em maio.\n\n- Burn cuttings\n",
        "- Nunca:\n- Dig\n- Yard:\n  - Burn cuttings\n",
    ],
)
def test_a_line_that_may_be_under_a_lead_in_does_not_move(box, text):
    with pytest.raises(Refusal, match="may or may not belong under “Nunca:”"):
        move(box, box.write(INDEX, text), text.count("\n"))


@pytest.mark.parametrize("block", ["- Dig", "```\ndig\n```", "| Dig |"])
def test_a_paragraph_after_a_list_or_code_is_free_of_their_lead_in(box, block):
    text = f"Nunca:\n\n{block}\n\nRest.\n"
    path = box.write(INDEX, text)
    assert fact_at(box.snapshot(), path, text.count("\n")).text == "Rest."


def test_a_lead_in_stays_for_what_may_still_be_under_it(box):
    move(box, box.write(INDEX, "Nunca:\n\nDig.\n\nBurn.\n"), 3)
    assert box.read(INDEX) == "Nunca:\n\nBurn.\n"


@pytest.mark.parametrize(
    ("above", "under"),
    [("- Nunca:\n", "Git › Nunca"), ("Nunca:\n- Dig\n\nFoi em maio.\n\n", "Git › Nunca › Foi em maio")],
)
def test_an_elevated_pattern_takes_its_lead_in_along(box, above, under):
    box.write("CLAUDE.md", "## Rules\n")
    text = f"## Active Patterns\n\n### Git\n{above}- Force push\n"
    path = box.write(".aiox-core/development/agents/dev/MEMORY.md", text)
    box.run("elevate", f"{path}:{len(text.splitlines())}", "--section", "Rules")
    assert f"- {under}: Force push" in box.read("CLAUDE.md")


@pytest.mark.parametrize("lead", ["Niemals dies tun", "Das ist wichtig. Niemals dies tun", "Nie, " * 45 + "niemals"])
def test_the_summary_of_a_moved_line_has_the_line(box, lead):
    box.memory("tiles", "Map tiles come from a mirror")
    path = box.write("CLAUDE.md", f"{lead}.\n- Äste verbrennen\n")
    box.do(filing_intent(fact_at(box.snapshot(), path, 2)._replace(type="feedback")))
    assert f" — {lead}: Äste verbrennen\n" in box.read(INDEX)
