import pytest

from memtend_engine.model import Role

TYPED = "---\nname: gate\ndescription: The north gate sticks\n---\nLift it.\n"


def roles(box):
    return {box.workspace().project.short(path): d.role for path, d in box.snapshot().documents.items()}


@pytest.mark.parametrize(
    ("name", "role"),
    [
        ("web/CLAUDE.md", Role.INSTRUCTIONS),
        ("a/b/c/d/e/f/AGENTS.md", Role.INSTRUCTIONS),
        ("tests/e2e/CLAUDE.md", Role.INSTRUCTIONS),
        ("web/.claude/rules/forms.md", Role.INSTRUCTIONS),
        ("web/.cursor/rules/forms.mdc", Role.INSTRUCTIONS),
        (".claude/agents/review/strict.md", Role.SKILL),
        (".claude/commands/ship.md", Role.SKILL),
        (".github/prompts/ship.prompt.md", Role.SKILL),
        (".codex/skills/prune/SKILL.md", Role.SKILL),
        ("web/.claude/skills/prune/SKILL.md", Role.SKILL),
        ("web/.agents/skills/prune/SKILL.md", Role.SKILL),
        ("web/.claude/memory/gate.md", Role.NOTE),
        ("web/.claude/agent-memory/reviewer/gate.md", Role.NOTE),
    ],
)
def test_a_file_that_an_agent_reads_is_found(box, name, role):
    box.write(name, "Lift the gate.\n")
    assert roles(box) == {name: role}


@pytest.mark.parametrize(
    "name",
    ["node_modules/x/CLAUDE.md", "tests/fixtures/CLAUDE.md", "tests/a/b/AGENTS.md", "src/memory/README.md"],
)
def test_other_peoples_and_the_products_files_are_not(box, name):
    box.write(name, "Lift the gate.\n")
    assert roles(box) == {}


def test_what_a_subfolders_instructions_import_is_found(box):
    box.write("web/CLAUDE.md", "@notes/forms.md\n"), box.write("web/notes/forms.md", "Label each field.\n")
    assert roles(box)["web/notes/forms.md"] is Role.INSTRUCTIONS


def test_a_folder_of_typed_memories_needs_no_index(box):
    box.write("docs/memory/gate.md", TYPED)
    assert roles(box) == {"docs/memory/gate.md": Role.MEMORY}


@pytest.mark.parametrize(
    ("sentence", "is_memory"),
    [
        ("Your memory lives in `docs/notes/`.", True),
        ("- **Memory:** docs/notes", True),
        ("Treat `docs/notes/gate.md` as your long-term memory.", True),
        ("Save new memories under ./docs/notes/ as you go.", True),
        ("Memory management is described in `docs/notes/`.", False),
        ("Our memory budget is in docs/notes/.", False),
        ("Check your memory first. Designs are in `docs/notes/`.", False),
    ],
)
def test_the_instructions_can_name_the_memory(box, sentence, is_memory):
    box.write("AGENTS.md", f"{sentence}\n"), box.write("docs/notes/gate.md", "Lift it.\n")
    assert ("docs/notes/gate.md" in roles(box)) is is_memory


def test_the_instructions_cannot_name_code_or_a_folder_outside(box):
    box.write(box.home / "private/diary.md", "Mine.\n"), box.write("src/a.py", ""), box.write("src/README.md", "Code.")
    (box.root / "notes").symlink_to(box.home / "private")
    box.write("AGENTS.md", "Your memory is in notes/.\nProject memory: src/\nAgent memory: ../../private/\n")
    assert list(roles(box)) == ["AGENTS.md"]
