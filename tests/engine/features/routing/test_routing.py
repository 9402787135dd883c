import re

import pytest
import yaml

from memtend_engine.errors import Refusal
from memtend_engine.features.lifecycle.promotion import destinations
from memtend_engine.features.routing.fact_text import subject_of
from memtend_engine.features.routing.file_fact import filing_intent
from memtend_engine.features.routing.filing import Case, Filing
from memtend_engine.features.routing.request import impact
from memtend_engine.features.routing.schedule import cron_for
from memtend_engine.features.routing.suggestion import suggest
from memtend_engine.features.routing.withdraw import fact_at
from support import INDEX, MEMORY

RULE = "Ask before deleting any branch."
PAGE = "wiki/meta/ask-before-deleting-branch.md"
AGENTS = "# Shop\n\n## Rules\n\n- Write dates in ISO form.\n\n## Layout\n\nOne package.\n"
AWKWARD = 'Fees: "PR #12" ../../x\n---\n# Title\n@secret/file.md <!-- open\n<!-- /memtend:projection -->\n```\ncode'


@pytest.fixture
def wiki(box):
    box.write("AGENTS.md", AGENTS)
    box.write("wiki/tools/jq.md", "# jq\n\nFilters JSON.\n\n## Timeline\n\n- 2020-01-01 | Made. Source: a talk\n")
    return box


def file(box, text, case, **choices):
    """Returns the names of the files that changed."""
    before = box.contents()
    box.do(filing_intent(Filing(text, case, **choices)))
    return {name for name, content in box.contents().items() if before.get(name) != content}


def header(text):
    return yaml.safe_load(re.match(r"---\n(.*?)\n---\n", text, re.S)[1])


@pytest.mark.parametrize(
    ("text", "case"),
    [
        ("Before merging, squash the fixups.", Case.RULE),
        ("Release notes are written by the Oslo office.", Case.WORLD),
        ("We opted for leasing, to keep cash free.", Case.DECISION),
        ("We will not be selling in Brazil.", Case.DECISION),
        ("Thanks, that fixed it.", Case.ONE_OFF),
        ("Don't edit the generated client.", Case.PROJECT),
        ("Send the figures on weekday mornings.", Case.SCHEDULE),
        ("I believe small teams win.", Case.BELIEF),
        ("I'd rather see a diff than a description.", Case.PREFERENCE),
        ("Empty the trash folder every night.", Case.SCHEDULE),
        ("To hire, post the role, screen the replies, then call the best.", Case.WORKFLOW),
        ("In this repo, keep fixtures small.", Case.PROJECT),
        ("For now, use the file I just attached.", Case.ONE_OFF),
        ("load_cart() returns a list of lines.", Case.DERIVABLE),
    ],
)
def test_the_form_of_a_sentence_gives_its_case(box, text, case):
    assert suggest(box.snapshot(), text)[:2] == (case, True)


def test_another_language_is_never_sure_and_the_wiki_tips_a_doubt(wiki):
    assert not suggest(wiki.snapshot(), "ブランチを消す前に確認する").sure
    assert suggest(wiki.snapshot(), "Streaming is slow in jq.")[:2] == (Case.TOOL, True)


@pytest.mark.parametrize(
    ("words", "cron"),
    [
        ("every Monday and Thursday at 4:30pm", "30 16 * * 1,4"),
        ("on weekdays at noon", "0 12 * * 1-5"),
        ("every 15 minutes", "*/15 * * * *"),
        ("on the 15th of each month", "0 9 15 * *"),
        ("on the first of each month", "0 9 1 * *"),
        ("nightly", "0 2 * * *"),
        ("0 9 * * 5", "0 9 * * 5"),
        ("every 7 hours", None),
        ("every other week", None),
        ("on the first Monday of each month", None),
        ("every year on 3 May", None),
        ("every weekday at 9, update the Friday report", "0 9 * * 1-5"),
        ("every weekday except Friday", None),
        ("every day at 9, but not on Saturdays or Sundays", None),
        ("every Monday to Friday at 9", None),
        ("every Monday-Friday", None),
    ],
)
def test_a_schedule_becomes_cron_only_where_cron_can_say_it(words, cron):
    assert cron_for(words) == cron


@pytest.mark.parametrize(
    ("present", "written"),
    [
        ({"AGENTS.md": "x"}, {"AGENTS.md"}),
        ({"AGENTS.md": "x", "CLAUDE.md": "x"}, {"AGENTS.md", "CLAUDE.md"}),
        ({"AGENTS.md": "x", "CLAUDE.md": "@AGENTS.md"}, {"AGENTS.md"}),
        ({"CLAUDE.md": "x", ".claude/rules/a.md": "x"}, {".claude/rules/ask.md"}),
        ({"CLAUDE.md": "x", ".cursor/rules/a.mdc": "x"}, {"CLAUDE.md"}),
        ({".cursor/rules/a.mdc": "x"}, {".cursor/rules/ask.mdc"}),
        ({}, {"AGENTS.md"}),
    ],
)
def test_a_rule_reaches_each_harness_in_use(box, present, written):
    for name, text in present.items():
        box.write(name, text)
    assert file(box, RULE, Case.RULE, title="Ask") == written


def test_an_instruction_avoids_the_frameworks_section(box):
    owned = "# Shop\n\n<!-- FRAMEWORK-OWNED: do not customize -->\n## Rules\n\n- Theirs.\n"
    box.write("CLAUDE.md", owned)
    file(box, RULE, Case.PROJECT)
    assert box.read("CLAUDE.md").startswith(owned + "\n") and box.read("CLAUDE.md").endswith(f"- {RULE}\n")


def test_drift_says_which_side_changed_and_mends_either(wiki):
    wiki.write(".claude/rules/a.md", "x"), wiki.write("CLAUDE.md", "x")
    copy = ".claude/rules/ask-before-deleting-branch.md"
    assert file(wiki, RULE, Case.RULE) == {PAGE, "AGENTS.md", copy}
    assert not [f for f in wiki.findings() if f.severity != "note"]
    wiki.write("AGENTS.md", wiki.read("AGENTS.md").replace("any branch.", "any tag."))
    [finding] = wiki.findings("projection-drift")
    assert "edited here" in finding.message and not any(fix.safe for fix in finding.fixes)
    wiki.do(finding.fixes[0])
    assert "any tag." in wiki.read(PAGE) and "any tag." in wiki.read(copy) and not wiki.findings("projection-drift")

    wiki.write(PAGE, wiki.read(PAGE).replace("any tag.", "a [tool](../tools/jq.md)."))
    wiki.write(copy, wiki.read(copy).replace("any tag.", "anything."))
    found = {finding.path: finding for finding in wiki.findings("projection-drift")}
    assert "both" in found[wiki.path(copy)].message and not found[wiki.path(copy)].fixes[0].safe
    wiki.run("fix")
    assert "[tool](wiki/tools/jq.md)" in wiki.read("AGENTS.md") and "anything." in wiki.read(copy)
    assert re.sub(r"(?s)<!-- memtend.*projection -->\n\n", "", wiki.read("AGENTS.md")) == AGENTS


def test_a_projection_follows_a_rename_and_outlives_its_page(wiki):
    file(wiki, RULE, Case.RULE)
    wiki.run("rename", wiki.path(PAGE), "branches", "-C", wiki.root)
    assert not wiki.findings("projection-drift")
    (wiki.root / "wiki/meta/branches.md").unlink()
    wiki.do(wiki.findings("projection-drift")[0].fixes[0])
    assert RULE in wiki.read("AGENTS.md") and "memtend" not in wiki.read("AGENTS.md")


def test_a_tool_joins_its_page_and_the_map(wiki):
    wiki.write("wiki/Capability Routing Map.md", "| Tool | Good for |\n|---|---|\n")
    file(wiki, "jq sorts keys with a | b.", Case.TOOL)
    assert re.search(r"a \| b\.\n\n## Timeline\n\n- \S+ \| Added.*\n- 2020", wiki.read("wiki/tools/jq.md"))
    assert wiki.read("wiki/Capability Routing Map.md").endswith("| [jq](tools/jq.md) | jq sorts keys with a \\| b. |\n")


def test_a_skill_is_valid_and_listed(wiki):
    wiki.write("wiki/meta/skill-registry.md", "# Registry\n")
    wiki.write("wiki/skills/release.md", "# Publishing\n")
    wiki.write("wiki/skills/hiring.md", "# Interviews\n")
    skill = ".agents/skills/release-cafe-app/SKILL.md"
    changed = file(wiki, "To release the café app: tag it, then publish.", Case.WORKFLOW)
    assert changed == {skill, "AGENTS.md", "wiki/meta/skill-registry.md", "wiki/skills/release.md"}
    assert header(wiki.read(skill))["name"] == "release-cafe-app"


def test_an_automation_follows_the_schema(wiki):
    wiki.write("wiki/meta/automation-schema.md", "```\n---\nid: x\ncron: x\nowner: x\n---\n## Prompt\n```\n")
    [path] = file(wiki, "Every Friday, draft the update.", Case.SCHEDULE)
    assert header(wiki.read(path)) == {"id": "draft-update", "cron": "0 9 * * 5", "owner": None}
    assert "## Prompt\n\nEvery Friday" in wiki.read(path)


def test_a_hook_gets_a_pointer_and_no_setting_is_written(wiki):
    wiki.write("config/claude/hooks.json", "{}")
    [page] = file(wiki, "A hook must block force pushes.", Case.RULE)
    assert "`config/claude/hooks.json`" in wiki.read(page)


@pytest.mark.parametrize(
    ("rule", "is_setting"),
    [
        ("Never skip the pre-commit hook.", False),
        ("Never call React hooks in a loop.", False),
        ("Prefer the tracker's MCP server to its web pages.", False),
        ("Enable the tracker's MCP server for every agent.", True),
        ("Run the linter in a PostToolUse hook.", True),
    ],
)
def test_a_rule_reaches_the_agent_unless_it_is_a_setting(wiki, rule, is_setting):
    file(wiki, rule, Case.RULE)
    assert (rule in wiki.read("AGENTS.md")) != is_setting


def test_the_workspaces_layout_and_settings_decide(wiki):
    wiki.write("wiki/ADR/one.md", "# One\n")
    assert file(wiki, "We chose tea.", Case.DECISION) == {"wiki/ADR/chose-tea.md"}
    wiki.write(".memtend.toml", '[routes]\ndecision = "docs/log.md"\n')
    for text in ("We chose milk.", "We chose sugar."):
        assert file(wiki, text, Case.DECISION) == {"docs/log.md"}
    assert "We chose milk.\n\nWe chose sugar." in wiki.read("docs/log.md")


def test_starting_a_wiki_tells_the_agents(box):
    box.write("CLAUDE.md", "# Shop\n")
    box.run("route", "We chose tea.", "--start-wiki", "--apply", "-C", box.root)
    assert "We chose tea." in box.read("wiki/decisions/chose-tea.md") and "`wiki/`" in box.read("CLAUDE.md")


@pytest.mark.parametrize("case", [case for case in Case if case.is_written and case is not Case.SCOPED])
def test_awkward_text_stays_text(wiki, case):
    changed = file(wiki, AWKWARD, case, schedule="daily")
    assert all(".." not in name for name in changed)
    assert any('Fees: "PR #12" ../../x' in wiki.read(name) for name in changed)
    snapshot = wiki.snapshot()
    assert [s.title for s in snapshot.require(wiki.path("AGENTS.md")).sections][:3] == ["Shop", "Rules", "Layout"]
    assert all(p.sections[-1].title == "Timeline" for p in snapshot.documents.values() if p.role == "page")
    assert not [f for f in wiki.findings() if f.severity != "note"]


@pytest.mark.parametrize(
    ("filing", "message"),
    [
        (Filing(" \n… ", Case.WORLD), "empty"),
        (Filing("Sorts.", Case.TOOL, title="JQ", folder="wiki/tools"), "is taken"),
        (Filing("Sorts.", Case.WORLD, folder="../elsewhere"), "outside the workspace"),
        (Filing("Tidy up.", Case.SCHEDULE), "needs a schedule"),
        (Filing("発表する", Case.WORKFLOW), "Latin"),
    ],
)
def test_bad_input_writes_nothing(wiki, filing, message):
    before = wiki.contents()
    folder = filing.folder and wiki.workspace().absolute(filing.folder)
    with pytest.raises(Refusal, match=message):
        wiki.do(filing_intent(filing._replace(folder=folder)))
    assert wiki.contents() == before


def test_world_knowledge_moves_to_the_wiki_with_its_links(wiki):
    wiki.memory("osaka", "The Osaka plant has two lines", "Both run nights; see [pace](pace.md).")
    wiki.memory("pace", "Slow down near deadlines", "Mind [the plant](osaka.md).", kind="feedback")
    [finding] = wiki.findings("misrouted")
    wiki.do(finding.fixes[0])
    page = wiki.read("wiki/concepts/osaka.md")
    assert "The Osaka plant has two lines." in page and f"(../../{MEMORY}/pace.md)" in page
    assert "(../../wiki/concepts/osaka.md)" in wiki.read(f"{MEMORY}/pace.md") and "osaka" not in wiki.read(INDEX)
    assert f"{MEMORY}/osaka.md" not in wiki.contents()


def test_without_a_wiki_only_a_passing_remark_is_misrouted(box):
    box.memory("osaka", "The Osaka plant has two lines")
    path = box.memory("here", "We are looking at line 42 right now", kind="project")
    assert [finding.path for finding in box.findings("misrouted")] == [path]


def test_a_line_moves_out_of_the_instructions_and_frees_start_up_context(wiki):
    snapshot = wiki.snapshot()
    intent = filing_intent(fact_at(snapshot, wiki.path("AGENTS.md"), 5)._replace(case=Case.DECISION))
    effect = impact(snapshot, intent.plan(snapshot))
    assert effect.tokens["Codex"] < 0 and "Codex" in effect.readers[wiki.path("AGENTS.md")]
    wiki.do(intent)
    assert "ISO" not in wiki.read("AGENTS.md") and any(
        b"Rules: Write dates" in page.read_bytes() for page in (wiki.root / "wiki/decisions").iterdir()
    )


@pytest.mark.parametrize(
    ("text", "subject"),
    [
        ("For scanned PDFs, ocrmypdf works better than pdftotext.", "ocrmypdf"),
        ("Use ripgrep to search big repositories.", "ripgrep"),
        ("In winter, the north quay closes early.", "North quay"),
    ],
)
def test_a_page_is_named_for_its_subject(text, subject):
    assert subject_of(text) == subject


def test_a_person_is_filed_under_people(wiki):
    assert file(wiki, "Ana Pop owns the data platform.", Case.WORLD) == {"wiki/people/ana-pop.md"}


@pytest.mark.parametrize(
    ("words", "cron"),
    [
        ("on weekday mornings", "0 9 * * 1-5"),
        ("Fridays at four, draft it", "0 16 * * 5"),
        ("every day at 4 in the morning", "0 4 * * *"),
        ("every Friday night", "0 22 * * 5"),
        ("on weekends at 10", "0 10 * * 0,6"),
        ("every day, look at one report", "0 9 * * *"),
    ],
)
def test_everyday_schedules(words, cron):
    assert cron_for(words) == cron


@pytest.mark.parametrize(
    "when", ["every weekday except Friday", "every day but not on Saturdays", "every hour on weekdays"]
)
def test_a_schedule_keeps_the_days_that_it_leaves_out(wiki, when):
    [name] = file(wiki, f"Check the tides {when}.", Case.SCHEDULE)
    assert header(wiki.read(name))["schedule"] == when


@pytest.mark.parametrize("cron", ["99 9 * * *", "0 24 * * *", "0 9 0 * *", "*/0 * * * *", "1-- * * * *"])
def test_an_impossible_cron_is_refused(wiki, cron):
    with pytest.raises(Refusal, match="is not a schedule"):
        file(wiki, "Check the tides", Case.SCHEDULE, schedule=cron)


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("case", "home"), [(Case.WORLD, "wiki/concepts/osaka.md"), (Case.WORKFLOW, ".agents/skills/osaka/SKILL.md")]
)
def test_a_moved_memory_keeps_its_other_header_fields(wiki, case, home, newline):
    fields = (
        "tags:\n  - plant\n  - japan\nnote: |\n  two\n\n  lines\nmetadata:\n  type: reference\n  owner: 'ops: east'\n"
    )
    path = wiki.write(f"{MEMORY}/osaka.md", f"---\nname: osaka\n{fields}---\n\nTwo lines.\n".replace("\n", newline))
    wiki.do(filing_intent(fact_at(wiki.snapshot(), path)._replace(case=case)))
    carried = header(wiki.read(home).replace("\r", ""))
    carried = carried["metadata"] if case is Case.WORKFLOW else carried
    assert carried == {"tags": ["plant", "japan"], "note": "two\n\nlines\n", "owner": "ops: east"}


def test_fields_are_not_put_on_a_page_that_existed(wiki):
    path = wiki.write(f"{MEMORY}/slurp.md", "---\nname: slurp\nowner: ops\n---\n\nIt can slurp.\n")
    assert "not carried over: owner" in wiki.run("route", "--move", path, "--into", "wiki/tools/jq.md", "--apply").out
    assert "owner" not in wiki.read("wiki/tools/jq.md")


def test_a_recipe_and_what_the_wiki_links_to_are_not_misrouted(wiki):
    wiki.memory("retries", "How often a card is retried", "Retry it five times.")
    wiki.memory("holds", "Baskets keep their seats", "The limit is `HOLD_MINUTES`.")
    wiki.memory("tides", "Low water closes the ramp")
    assert [finding.subject for finding in wiki.findings("misrouted")] == ["tides"]
    wiki.write("wiki/projects/ferry.md", f"# Ferry\n\nSee [tides](../../{MEMORY}/tides.md).\n")
    assert not wiki.findings("misrouted")


def test_a_rule_is_found_at_its_source_and_not_in_its_copies(wiki):
    file(wiki, RULE, Case.RULE)
    assert [match["path"] for match in wiki.json("route", RULE)["similar"]] == [PAGE]


def test_a_file_is_no_folder(wiki):
    assert "is a file" in wiki.run("route", "Oslo is cold.", "--in", "AGENTS.md", "--dry-run", status=2).err


def test_a_generated_rule_is_no_place_to_elevate_into(wiki):
    wiki.write("CLAUDE.md", "# Shop\n")
    wiki.write(".claude/rules/style.md", "- Use short names.\n")
    assert ".claude/rules/ask-before-deleting-branch.md" in file(wiki, RULE, Case.RULE)
    assert [place.name for place in destinations(wiki.snapshot()) if place.is_rule] == ["style"]
