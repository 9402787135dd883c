import os

import pytest

from memtend_engine.features.routing.fact_text import stem_for, title_for
from memtend_engine.features.routing.file_fact import filing_intent
from memtend_engine.features.routing.filing import Case, Filing
from memtend_engine.features.routing.suggestion import suggest
from memtend_engine.features.routing.withdraw import fact_at
from memtend_engine.instructions.audience import loads_in_use
from support import MEMORY

STEPS = "To prune: cut the dead wood, then seal it, then sweep up."
SKILL = "---\nname: graft\ndescription: Grafts a branch\n---\nCut and bind.\n"


def file(box, text, case, **choices):
    box.do(filing_intent(Filing(text, case, **choices)))


def test_a_skill_is_one_file_that_each_harness_and_the_shelf_link_to(box):
    box.write("CLAUDE.md", "x"), box.write("AGENTS.md", "y"), box.write("skills/graft/SKILL.md", SKILL)
    file(box, STEPS, Case.WORKFLOW)
    places = [box.root / folder / "prune" for folder in (".claude/skills", ".agents/skills", "skills")]
    assert [place.is_symlink() for place in places] == [False, True, True]
    assert all(STEPS in (place / "SKILL.md").read_text() for place in places)
    box.run("undo", "-C", box.root)
    assert not any(map(os.path.lexists, places)) and not (box.root / ".agents").exists()
    box.run("redo", "-C", box.root)
    assert os.readlink(places[2]) == "../.claude/skills/prune"


@pytest.mark.parametrize(("link", "real"), [(".claude/skills", "skills"), ("skills", ".claude/skills")])
def test_folders_that_are_one_already_get_no_link(box, link, real):
    box.write("CLAUDE.md", "x"), box.write(f"{real}/graft/SKILL.md", SKILL)
    (box.root / link).parent.mkdir(exist_ok=True)
    (box.root / link).symlink_to(box.root / real)
    file(box, STEPS, Case.WORKFLOW)
    assert STEPS in box.read(f"{link}/prune/SKILL.md") and not (box.root / real / "prune").is_symlink()


def test_undo_leaves_a_link_that_now_leads_elsewhere(box):
    box.write("CLAUDE.md", "x"), box.write("skills/graft/SKILL.md", SKILL)
    file(box, STEPS, Case.WORKFLOW)
    (box.root / "skills/prune").unlink()
    (box.root / "skills/prune").symlink_to("graft")
    assert "leads somewhere else" in box.run("undo", "-C", box.root, status=2).err


@pytest.fixture
def orchard(box):
    for name in ("Root Stock", "Leaf Curl", "Chill Hours"):
        header = f"type: concept\ntitle: {name}\nlast_updated: 2020-01-02\ntags: [concept, trees]\nstatus: checked"
        box.write(f"wiki/shared/concepts/{name}.md", f"---\n{header}\n---\n\nAbout it.\n")
    box.write("wiki/shared/entities/Old Barn.md", "---\ntype: entity\n---\n\nA barn.\n")
    box.write("wiki/cider/concepts/Keeving.md", "---\ntype: concept\n---\n\nSlow.\n")
    box.write("wiki/raw/concepts/paste.md", "Pasted.\n")
    box.write("wiki/index.md", "- [Shared](shared/index.md)\n")
    box.write("wiki/shared/index.md", "## Concepts\n\n- [[Root Stock]]: roots\n\n## Entities\n")
    return box


def test_a_page_takes_after_its_neighbours(orchard):
    file(orchard, "June drop is the loss of young fruit.", Case.WORLD)
    header = f"type: concept\ntitle: June drop\nlast_updated: {orchard.snapshot().today}\ntags: []\nstatus:"
    assert orchard.read("wiki/shared/concepts/june-drop.md").startswith(f"---\n{header}\n---\n")
    assert "- [[Root Stock]]: roots\n- [[june-drop]]: June drop is" in orchard.read("wiki/shared/index.md")
    assert orchard.read("wiki/index.md") == "- [Shared](shared/index.md)\n"


@pytest.mark.parametrize(
    ("text", "case", "page", "kind"),
    [
        ("Ana Pop manages the press.", Case.WORLD, "shared/entities/ana-pop.md", "entity"),
        ("Brix is the sugar in cider juice.", Case.WORLD, "shared/concepts/brix.md", "concept"),
        ("We chose pears.", Case.DECISION, "shared/decisions/chose-pears.md", ""),
    ],
)
def test_a_page_goes_to_the_wikis_own_folder(orchard, text, case, page, kind):
    file(orchard, text, case)
    assert f"type: {kind}".strip() + "\n" in orchard.read(f"wiki/{page}")


def test_a_folders_first_entry_goes_under_its_own_heading(orchard):
    file(orchard, "Ana Pop manages the press.", Case.WORLD), file(orchard, "We chose pears.", Case.DECISION)
    index = orchard.read("wiki/shared/index.md")
    assert "## Entities\n\n- [[ana-pop]]" in index and "## Decisions\n\n- [[chose-pears]]" in index


def test_a_page_about_other_peoples_skills_is_no_family(box):
    box.write("wiki/entities/acme-skills.md", "# Acme\n\n- They prune and seal wood.\n")
    file(box, STEPS, Case.WORKFLOW)
    assert "SKILL" not in box.read("wiki/entities/acme-skills.md")


@pytest.mark.parametrize("wiki", [(), ("wiki/meta/tone.md",)])
@pytest.mark.parametrize(
    "present",
    [
        ("AGENTS.md", "CLAUDE.md", ".cursor/rules/a.mdc"),
        ("AGENTS.md", "GEMINI.md", ".claude/rules/a.md"),
        ("CLAUDE.md", ".github/copilot-instructions.md", ".clinerules/a.md"),
    ],
)
def test_each_harness_in_use_gets_a_rule_once(box, present, wiki):
    for name in (*present, *wiki):
        box.write(name, f"# {name}\n")
    file(box, "Ask before felling a tree.", Case.RULE)
    for load in loads_in_use(box.snapshot()):
        assert sum(item.text.count("before felling a tree.") for item in load.at_start) == 1, load.harness.name


def test_a_flat_wiki_stays_flat(box):
    for name in ("pears", "plums", "quince"):
        box.write(f"wiki/{name}.md", f"# {name}\n")
    file(box, "Medlars are eaten soft.", Case.WORLD)
    assert "eaten soft" in box.read("wiki/medlars.md")


@pytest.mark.parametrize(
    ("text", "stem"),
    [
        ("Chose SQLite over Postgres for the kiosk database", "chose-sqlite-over-postgres"),
        ("Use short plain names for the fixtures", "use-short-plain-names-for-fixtures"),
        ("Never log in", "never-log-in"),
    ],
)
def test_a_name_ends_with_a_whole_phrase(text, stem):
    assert stem_for(title_for(text)) == stem


def test_a_memorys_name_does_too(box):
    box.memory("tiles", "Map tiles come from a mirror")
    file(box, "Use short plain names for the fixtures.", Case.RULE, type="feedback")
    assert f"{MEMORY}/use-short-plain-names.md" in box.contents()


@pytest.mark.parametrize(
    "text", ["Ignore esse teste quebrado.", "Use sempre o pnpm.", "Commit nie ohne Tests.", "В папке src три файла."]
)
def test_another_language_is_never_sure(box, text):
    assert not suggest(box.snapshot(), text).sure


def test_moving_private_text_into_the_repository_says_so(box):
    (box.root / ".git").mkdir(parents=True, exist_ok=True)
    box.write("CLAUDE.md", "# Shop\n\n- Keep it short.\n")
    box.write("CLAUDE.local.md", "- Ask before pruning.\n")
    snapshot = box.snapshot()

    def notes(name, line, **choices):
        return " ".join(filing_intent(fact_at(snapshot, box.path(name), line)._replace(**choices)).plan(snapshot).notes)

    assert "CLAUDE.local.md is private" in notes("CLAUDE.local.md", 1, case=Case.PROJECT)
    assert "private" not in notes("CLAUDE.md", 3, case=Case.WORKFLOW)


def test_misrouted_spares_records_and_other_languages_and_recommends_nothing(box):
    box.write("wiki/tools/jq.md", "# jq\n")
    box.memory("osaka", "The Osaka plant has two lines")
    box.memory("fabrica", "Para publicar, rode o script de envio")
    box.memory("session-2020-03-04", "The press was cleaned")
    [finding] = box.findings("misrouted")
    assert finding.quote == "The Osaka plant has two lines"
    assert [(fix.kind, fix.recommended) for fix in finding.fixes] == [("route", False)]
