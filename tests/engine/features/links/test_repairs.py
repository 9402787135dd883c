"""Dead links: which are faults, and when the evidence decides the repair."""

from dataclasses import replace

import pytest

from memtend_engine.audit.run import audit
from support import INDEX, MEMORY

SKILL = ".claude/skills/spray/SKILL.md"


def skill(box, body):
    box.write(SKILL, f"---\nname: spray\ndescription: Sprays\n---\n{body}\n")


def test_a_rename_keeps_a_link_from_the_wikis_root(box):
    box.write("wiki/index.md", "# Wiki\n")
    box.write("wiki/pests/moth.md", "On [pears](trees/pear.md), [figs](fig-tree.md).\n")
    box.write("wiki/trees/pear.md", "Pears.\n")
    box.write("wiki/trees/fig-tree.md", "Figs.\n")
    box.run("fix", "--select", "link-broken", "--unsafe")
    box.run("rename", "wiki/trees/pear.md", "nashi")
    assert box.read("wiki/pests/moth.md") == "On [pears](trees/nashi.md), [figs](../trees/fig-tree.md).\n"


@pytest.mark.parametrize(
    ("target", "files", "kinds"),
    [
        ("../../docs/rates.md", ["docs/rates.md"], ["repoint!", "unlink"]),
        ("/Users/someone/orchard/docs/rates.md", ["docs/rates.md"], ["repoint!", "unlink"]),
        ("refs/rates.md", ["tools/other/refs/rates.md"], ["repoint", "unlink"]),
        ("README.md", ["tools/README.md"], ["unlink"]),
        ("spray-rates.md", ["a/spray-rates.md", "b/spray-rates.md"], ["unlink"]),
    ],
)
def test_a_repair_is_recommended_only_where_one_file_fits(box, target, files, kinds):
    for file in files:
        box.write(file, "Text.\n")
    skill(box, f"See [the rates]({target}).")
    [finding] = box.findings("link-broken")
    assert [fix.kind + "!" * fix.recommended for fix in finding.fixes] == kinds


def test_git_shows_a_move_a_deletion_and_an_ignored_file(store):
    store.write(".gitignore", "local/\n")
    store.write("src/pump.py", "def pump(): ...\n" * 9)
    store.memory("hub", "Start", "[a](../../src/pump.py) [b](../../local/keys.txt) [[press-day]] [[mulch]]")
    store.commit(days_ago=3)
    store.git("mv", "src/pump.py", "src/water.py")
    store.run("delete", "press-day")
    store.commit()
    moved, deleted = store.findings("link-broken")
    assert moved.fixes[0].recommended and "src/water.py" in moved.proof[0]
    assert (deleted.subject, deleted.severity, [fix.kind for fix in deleted.fixes]) == ("press-day", "note", ["unlink"])
    assert [finding.subject for finding in store.findings("link-unwritten")] == ["mulch"]


def test_a_live_memory_that_rests_on_a_superseded_one(store):
    store.memory("booking", "How to book", "Book as [[press-day]] says.")
    store.memory("story", "Why it changed", "Unlike [[press-day]], nobody phones.")
    store.memory("press-form", "The press is booked online")
    store.run("supersede", "press-day", "press-form")
    [finding] = store.findings("link-superseded")
    store.do(finding.fixes[0])
    assert "as [[press-form]] says" in store.read(f"{MEMORY}/booking.md") and store.findings("link-superseded") == []


def test_a_link_in_another_case_counts_where_the_file_system_ignores_case(store):
    store.write(INDEX, store.read(INDEX).replace("(press-day.md)", "(Press-Day.md)"))
    [finding] = store.findings("index-dead-link")
    assert finding.fixes[0].recommended
    caseless = replace(store.snapshot(), present=frozenset([store.path(f"{MEMORY}/Press-Day.md")]))
    assert audit(caseless, select=["index-dead-link", "not-indexed"]).findings == ()


def test_a_move_carries_definitions_and_symlinks_and_can_be_undone(store):
    hub = store.memory("hub", "Start", "See [p].\n\n[p]: <press-day.md#when> 'The press'")
    store.append(f"{MEMORY}/press-day.md", "\n[h]: ./hub.md\n")
    link = store.root / ".claude/rules/press.md"
    link.parent.mkdir()
    link.symlink_to("../memory/press-day.md")
    before = store.contents()
    store.run("rename", f"{MEMORY}/press-day.md", "autumn/")
    assert "<autumn/press-day.md#when>" in store.read(hub) and "[h]: ../hub.md" in link.read_text()
    store.run("undo")
    assert store.contents() == before and str(link.readlink()) == "../memory/press-day.md"
    store.run("redo")
    assert str(link.readlink()) == "../memory/autumn/press-day.md"


@pytest.mark.parametrize("name", ["../press", "/tmp/press", ".git/press"])
def test_a_memory_does_not_leave_its_store(store, name):
    before = store.contents()
    store.run("rename", f"{MEMORY}/press-day.md", name, status=2)
    assert store.contents() == before


def test_a_folder_link_with_a_step_too_few_is_repointed(box):
    box.write("docs/rows/pears.txt", "Pears.\n")
    box.write("tools/press/CLAUDE.md", "See [the rows](../docs/rows/).\n")
    box.run("fix", "--select", "link-broken", "--unsafe")
    assert box.read("tools/press/CLAUDE.md") == "See [the rows](../../docs/rows/).\n"


@pytest.mark.parametrize(("target", "level"), [("rates.md", "warning"), ("../../../handbook/rates.md", "note")])
def test_a_skill_that_points_into_another_tree_only_gets_a_note(box, target, level):
    skill(box, f"See [the rates]({target}).")
    assert [finding.severity for finding in box.findings("link-broken")] == [level]
