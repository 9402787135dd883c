import pytest

from memtend_engine.errors import Refusal
from memtend_engine.features.routing.file_fact import filing_intent
from memtend_engine.features.routing.filing import Case, Filing
from memtend_engine.features.routing.withdraw import fact_at, lesson_at
from support import INDEX


def move(box, path, line=None):
    box.do(filing_intent(fact_at(box.snapshot(), path, line)._replace(case=Case.PROJECT)))


@pytest.mark.parametrize("lead", ["Never do these:", "**Jamais**", "Das ist verboten."])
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
