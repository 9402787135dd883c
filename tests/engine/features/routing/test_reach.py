import pytest

from support import INDEX, MEMORY

FACT = "Write dates with the year first."
CLAUDE, CODEX, OPENCODE = ".claude/CLAUDE.md", ".codex/AGENTS.md", ".config/opencode/AGENTS.md"


@pytest.fixture
def shop(box, monkeypatch):
    for name in ("CLAUDE_CONFIG_DIR", "CODEX_HOME", "XDG_CONFIG_HOME"):
        monkeypatch.delenv(name, raising=False)
    for name in ("CLAUDE.md", "db/schema/1.sql", "web/app.ts", "tests/test_a.py"):
        box.write(name, "# Shop\n")
    box.commit()
    return box


def copies(box, harness):
    return box.run("context", "--harness", harness, "--full").out.count(FACT)


@pytest.mark.parametrize(
    ("files", "written"),
    [
        ({CLAUDE: "# Me\n", CODEX: "", ".gemini/settings.json": "{}"}, {CLAUDE, CODEX, ".gemini/GEMINI.md"}),
        ({CODEX: "Hidden.\n", ".codex/AGENTS.override.md": "Be brief.\n"}, {".codex/AGENTS.override.md"}),
        ({CODEX: "Be brief.\n", ".codex/AGENTS.override.md": ""}, {CODEX}),
        ({CODEX: "\ufeff"}, {CODEX}),
        ({CLAUDE: "@~/.codex/AGENTS.md\n", CODEX: "Be brief.\n"}, {CODEX}),
        ({CLAUDE: f"- {FACT}\n", CODEX: "Be brief.\n"}, {CODEX}),
        ({CLAUDE: "Be brief.\n", ".config/opencode/opencode.json": "{}"}, {CLAUDE}),
        ({".claude/settings.json": "{}", ".config/opencode/opencode.json": "{}"}, {CLAUDE}),
        ({CLAUDE: "Be brief.\n", OPENCODE: "Be kind.\n"}, {CLAUDE, OPENCODE}),
        ({".config/opencode/opencode.json": "{}"}, {OPENCODE}),
    ],
)
def test_each_harness_that_the_user_has_gets_it_once(shop, files, written):
    for name, text in files.items():
        shop.write(shop.home / name, text)
    shop.run("route", FACT, "--everywhere", "--apply")
    assert {path.removeprefix(f"{shop.home}/") for path in shop.workspace().history.operations()[-1].paths} == written
    folders = {".claude": "claude-code", ".codex": "codex", ".gemini": "gemini", ".config": "opencode"}
    assert {copies(shop, folders[name.partition("/")[0]]) for name in files} == {1}
    assert "already gets it" in shop.run("route", FACT, "--everywhere", "--apply").out
    shop.run("undo")
    assert all(shop.read(shop.home / name) == text for name, text in files.items())


def test_two_names_for_one_file_get_one_copy(shop):
    shared = shop.write(shop.home / "dotfiles/agents.md", "Be brief.\n")
    for name in (CLAUDE, CODEX):
        (shop.home / name).parent.mkdir(exist_ok=True)
        (shop.home / name).symlink_to(shared)
    shop.run("route", FACT, "--everywhere", "--apply")
    assert copies(shop, "codex") == copies(shop, "claude-code") == 1 and (shop.home / CLAUDE).is_symlink()


def test_a_moved_memory_takes_its_reason_and_is_archived(shop):
    path = shop.memory("dates", FACT, f"{FACT}\n\n**Why:** They sort.", kind="feedback")
    shop.run("route", "--move", path, "--everywhere", "--apply")
    assert "**Why:** They sort." in shop.read(shop.home / CLAUDE) and copies(shop, "claude-code") == 1
    assert "dates" not in shop.read(INDEX) and FACT in shop.read(f"{MEMORY}/archive/dates.md")


def test_a_projects_own_text_never_chooses_the_users_instructions(shop):
    path = shop.memory("mirror", "In all my projects, always fetch from the mirror", kind="feedback")
    shop.run("route", "--move", path, "--apply")
    assert not (shop.home / CLAUDE).exists()


@pytest.mark.parametrize(
    ("text", "reach"),
    [
        ("In all my projects, ask before deleting a branch.", "everywhere"),
        ("I use uv across all of my repos.", "everywhere"),
        ("Whatever project we are in, never force-push.", "everywhere"),
        ("Run the linter in every project of this monorepo.", "here"),
        ("Files in `db/schema/*.sql` need a row policy.", "db/schema/*.sql"),
        ("Never use default exports in the web folder.", "web/**"),
        ("In Go files under web/, always wrap errors.", "web/**"),
        ("In the specs under web/, select by role, not by class.", "web/**"),
        ("In 1.sql, always name the owner.", "**/1.sql"),
        ("Always ask before editing notes.txt.", "here"),
        ("Always follow the naming in 1.sql.", "here"),
        ("Always follow the naming in db/schema/1.sql.", "here"),
        ("In web/, prefer named exports.", "web/**"),
        ("The schema is in db/schema/1.sql.", "here"),
        ("Always run pytest on tests/ before a commit.", "here"),
        ("Ask before deploying. The site is under web/ and must stay up.", "here"),
        ("Put new screens under web/.", "here"),
        ("When editing api/*.go, always wrap errors.", "here"),
    ],
)
def test_the_wording_suggests_the_reach(shop, text, reach):
    filing = shop.workspace().route(text).filing
    assert ("everywhere" if filing.everywhere else filing.paths[0] if filing.case == "scoped" else "here") == reach


def test_a_symlink_to_nothing_is_named(shop):
    (shop.home / ".claude").mkdir()
    (shop.home / CLAUDE).symlink_to("../dotfiles/me.md")
    error = shop.run("route", FACT, "--everywhere", "--apply", status=2).err
    assert "~/.claude/CLAUDE.md is a symlink to ~/dotfiles/me.md, which does not exist" in error
    assert "--follow-links" not in error


def test_a_fact_is_never_written_into_a_code_block_that_was_left_open(shop):
    shop.write(shop.home / CLAUDE, "Be brief.\n\n```sh\nmake\n")
    assert "CLAUDE.md:3 opens a code block" in shop.run("route", FACT, "--everywhere", "--apply", status=2).err
    shop.write(shop.home / CLAUDE, "## Preferences\n\n- Be brief.\n\n## Tools\n\n```sh\nmake\n")
    shop.run("route", FACT, "--everywhere", "--apply")
    assert f"- Be brief.\n- {FACT}\n" in shop.read(shop.home / CLAUDE)
