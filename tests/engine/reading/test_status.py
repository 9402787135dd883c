import pytest

from memtend_engine.reading.origin import origin_of
from memtend_engine.reading.status import dated_lines, retired_lines, status_of
from memtend_engine.store.customs import is_archive_folder
from support import MEMORY, Box


@pytest.mark.parametrize(
    ("name", "body", "status"),
    [
        ("pump", "It is primed by hand.", "live"),
        ("older-pump", "It is primed by hand.", "live"),
        ("old/pump", "It is primed by hand.", "archived"),
        ("archive/pump", "It is primed by hand.", "archived"),
        ("pump", "ARCHIVED: it was sold.", "archived"),
        ("pump", "SUPERSEDED by [[frost-fans]]", "superseded"),
        ("sessions/pump", "It is primed by hand.", "record"),
        ("pump-2026-03-01", "It is primed by hand.", "record"),
        ("2026-03", "It is primed by hand.", "record"),
        ("handoffs/pump", "It is primed by hand.", "record"),
        ("session-14", "It is primed by hand.", "record"),
        ("session-cookies", "They last a day.", "live"),
        ("pump-handoff", "# Pump, 3 March 2026\nIt is primed by hand.", "record"),
        ("pump", "# 2026年3月1日\n手动启动。", "record"),
        ("pump", "---\ntype: project\n---\n" + "".join(f"## 2026-03-0{day}\nPrimed.\n" for day in (1, 2, 3)), "live"),
        ("ask-first-2026-03-01", "---\ntype: feedback\n---\nAsk before priming.", "live"),
        ("decision_pump_2026-03-01", "We keep the old pump.", "live"),
        ("drafts/pump", "It is primed by hand.", "material"),
        ("raw/pump", "It is primed by hand.", "material"),
        ("pump.template", "It is primed by hand.", "material"),
        ("pump", '---\ntitle: "{{title}}"\n---\nText.', "material"),
        ("email-templates", "They live in the CRM.", "live"),
    ],
)
def test_status(store, name, body, status):
    path = store.write(f"{MEMORY}/{name}.md", body + "\n")
    snapshot = store.snapshot()
    assert status_of(snapshot, snapshot.require(path)) == status


@pytest.mark.parametrize(("folder", "conflicts"), [("archive", 0), ("old", 0), ("pumps", 1)])
def test_only_a_live_memory_conflicts(store, folder, conflicts):
    store.write("CLAUDE.md", "- Prime the river pump at most 2 times.\n")
    store.write(f"{MEMORY}/{folder}/pump.md", "Prime the river pump at most 5 times.\n")
    assert len(store.findings("conflict")) == conflicts


def test_a_projects_own_name_does_not_make_its_store_a_subagents(scratch_home):
    box = Box(scratch_home, scratch_home / "agent-memory-server")
    box.memory("pump", "The pump is primed by hand", "Twice.")
    box.write(".claude/agent-memory/tester/MEMORY.md", "- [x](x.md)\n")
    assert {store.label: store.agent for store in box.snapshot().stores} == {
        MEMORY: None,
        ".claude/agent-memory/tester": "tester",
    }


def test_ticked_items_and_past_sections_are_no_claims(store):
    text = "- [x] Dug the\n  trench.\n- [ ] Lay the pipe.\n- ~~Hire a digger~~\n"
    text += "## History\n- a.py\n## Done when\nIt flows.\n"
    path = store.write(f"{MEMORY}/pipe.md", text)
    assert retired_lines(store.snapshot().require(path)) == {1, 2, 4, 5, 6}


def test_dated_lines(store):
    path = store.write(
        f"{MEMORY}/pipe.md", "It leaks.\n- 2026-03-01: taped.\n## Update (2026-03-02)\nDry.\n## Use\nGently.\n"
    )
    assert dated_lines(store.snapshot().require(path)) == {2, 3, 4}


@pytest.mark.parametrize(
    ("mark", "content", "origin"),
    [
        (".claude/skills/rain/.clawhub/origin.json", "{}", "installed skill"),
        ("skills-lock.json", '{"skills": {"rain": {"sourceType": "github"}}}', "installed skill"),
        ("skills-lock.json", '{"skills": {"rain": {"sourceType": "local"}}}', None),
        ("skills-lock.json", '{"skills": ["rain"', None),
        ("skills-lock.json", "[]", None),
    ],
)
def test_installed_skills(store, mark, content, origin):
    path = store.write(".claude/skills/rain/SKILL.md", "---\nname: rain\ndescription: Forecasts\n---\nLook up.\n")
    store.write(mark, content)
    snapshot = store.snapshot()
    assert origin_of(snapshot, snapshot.require(path)) == origin


def test_a_store_that_is_shipped_as_a_template(store):
    path = store.memory("pump", "The pump", folder="starter/.claude/memory")
    snapshot = store.snapshot()
    assert origin_of(snapshot, snapshot.require(path)) == "template"


def test_the_names_of_archive_folders():
    assert list(filter(is_archive_folder, ["archive", "_Archived", "old", "older", "pumps"])) == [
        "archive",
        "_Archived",
        "old",
    ]


@pytest.mark.parametrize(
    ("name", "origin"),
    [
        ("template/.claude/rules/pumps.md", "template"),
        ("templates/CLAUDE.md", None),
        (".claude/skills/templates/SKILL.md", None),
    ],
)
def test_instructions_that_are_shipped_as_a_template(store, name, origin):
    path = store.write(name, "Prime the pump.\n")
    snapshot = store.snapshot()
    assert origin_of(snapshot, snapshot.require(path)) == origin


def test_a_typed_memory_is_no_log_by_its_name_alone(box):
    rule = box.memory("history", "Keep the history linear", "Rebase before merging.")
    log = box.memory("changelog", "What changed", "2024-03-01: the press moved.")
    snapshot = box.snapshot()
    assert [status_of(snapshot, snapshot.documents[path]) for path in (rule, log)] == ["live", "record"]


def statuses(box, paths):
    snapshot = box.snapshot()
    return [status_of(snapshot, snapshot.require(path)) for path in paths]


def test_a_history_is_known_by_its_name_and_its_dated_sections(store):
    days = "".join(f"## Checked (2026-03-0{day})\nDry.\n" for day in (1, 2, 3))
    paths = [store.memory("pump-log-north", "Pumps", days), store.memory("git-history", "Linear since 2026-03-01")]
    assert statuses(store, paths) == ["record", "live"]


@pytest.mark.parametrize(("title", "status"), [("Memory — Retired", "archived"), ("Retired tractors", "live")])
def test_an_index_can_retire_its_whole_store(store, title, status):
    left, listed = (store.write(f"{MEMORY}/{name}.md", "It is primed by hand.\n") for name in ("pump", "well"))
    store.write(f"{MEMORY}/MEMORY.md", f"# {title}\n\n- [Well](well.md) — priming\n")
    snapshot = store.snapshot()
    assert [status_of(snapshot, snapshot.require(path)) for path in (left, listed)] == [status, "live"]
