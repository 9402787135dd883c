"""Renaming, moving and superseding: no link may break, and nothing else may change."""

import os

import pytest

from memtend_engine.errors import Refusal
from memtend_engine.features.links.rename import renaming
from memtend_engine.reading.status import is_retired
from memtend_engine.store.memory_edits import superseding
from memtend_engine.store.relink import retarget_links
from memtend_engine.store.successors import marks
from support import INDEX, MEMORY

PRESS = f"{MEMORY}/press-day.md"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("[[press-day#when|booking]]", "[[juicing#when|booking]]"),
        ("[[Press_Day.md]]", "[[juicing.md]]"),
        ("| [[press-day\\|x]] |", "| [[juicing\\|x]] |"),
        ('[x](./press-day.md#when "Title")', '[x](./juicing.md#when "Title")'),
        (f"[x]({PRESS})", f"[x]({MEMORY}/juicing.md)"),
        ("[press-day.md](press-day.md)", "[juicing.md](juicing.md)"),
        ("[x][1]\n\n[1]: press-day.md", "[x][1]\n\n[1]: juicing.md"),
        ("`[[press-day]]` press-day [[press-days-off]]", "`[[press-day]]` press-day [[press-days-off]]"),
    ],
)
def test_each_link_keeps_its_style(store, before, after):
    store.memory("hub", "Start here", before)
    store.do(renaming(store.path(PRESS), "juicing"))
    assert store.read(f"{MEMORY}/hub.md").endswith(f"\n\n{after}\n")


def test_rename_reaches_fields_imports_and_bare_index_names_and_is_one_undo(store):
    store.write(f"{MEMORY}/hub.md", "---\r\nname: hub\r\nrelated: [bin-labels, press-day]\r\n---\r\nText\r\n")
    store.write("CLAUDE.md", f"@{PRESS}\n")
    store.append(
        INDEX, "- `press-day.md`: again\n\nOn a wet morning, before anything else is done, read press-day.md.\n"
    )
    before = store.contents()
    store.run("rename", PRESS, "juicing.md")
    assert "related: [bin-labels, juicing]\r\n" in store.read(f"{MEMORY}/hub.md")
    assert store.read("CLAUDE.md") == f"@{MEMORY}/juicing.md\n"
    assert store.read(INDEX).count("juicing.md") == 3 and "press-day" not in store.read(INDEX)
    store.run("undo")
    assert store.contents() == before


def test_rename_keeps_ages_and_tells_of_plain_mentions(store):
    hub = store.memory("hub", "Start here", "[[press-day]], kept in `press-day.md`.", days_ago=40)
    age = os.stat(hub).st_mtime
    plan = store.do(renaming(store.path(PRESS), "juicing")).plan
    assert os.stat(hub).st_mtime == pytest.approx(age, abs=1)
    assert plan.notes == ("press-day.md is still named, outside any link, in hub.md.",)


@pytest.mark.parametrize("name", ["bin-labels", "Bin_Labels", "", "../out", "a|b", "a#b", ".hidden", "MEMORY", "a\nb"])
def test_a_taken_or_unfit_name_is_refused(store, name):
    before = store.contents()
    store.run("rename", PRESS, name, status=2)
    assert store.contents() == before


def test_a_new_name_may_not_capture_a_link_to_another_file(store):
    store.memory("feedback_pruning", "Prune late")
    store.memory("hub", "Start here", "[[pruning]]")
    with pytest.raises(Refusal, match="would lead here"):
        store.do(renaming(store.path(PRESS), "pruning"))


def test_a_link_from_another_store_steps_around_a_namesake(store):
    folder = ".claude/agent-memory/picker"
    store.memory("juicing", "The picker's own", folder=folder)
    store.memory("hub", "Start here", "[[press-day]]", folder=folder)
    store.do(renaming(store.path(PRESS), "juicing"))
    assert "[[../../memory/juicing]]" in store.read(f"{folder}/hub.md")
    assert store.findings("link-unwritten") + store.findings("link-broken") == []


def test_a_link_is_not_left_to_a_title_that_two_pages_share(box):
    box.write("wiki/index.md", "[[Cold Store]] [[fridge]]\n")
    box.write("wiki/a.md", "---\ntitle: Cold Store\n---\n")
    box.do(renaming(box.write("wiki/Cold Store.md", "---\ntitle: Cold Store\naliases: [fridge]\n---\n"), "Chiller"))
    assert box.read("wiki/index.md") == "[[Chiller]] [[fridge]]\n"


def test_a_name_that_would_break_a_header_is_refused(store):
    store.write(f"{MEMORY}/hub.md", "---\nrelated: '[[press-day]]'\n---\n")
    with pytest.raises(Refusal, match="valid YAML"):
        store.do(renaming(store.path(PRESS), "presser's day"))


def test_a_moved_file_keeps_its_own_relative_links(store):
    hub = store.memory("hub", "Start here", "[a](press-day.md) [me](hub.md)")
    new = store.path(f"{MEMORY}/guides/hub.md")
    store.do(lambda edits: (edits.move(hub, new), retarget_links(edits, hub, new)))
    assert "[a](../press-day.md) [me](hub.md)" in store.read(f"{MEMORY}/guides/hub.md")
    assert "(guides/hub.md)" in store.read(INDEX)


def test_serena_links_follow_a_rename(box):
    box.write(".serena/memories/core.md", "Read `mem:build/steps`.\n")
    box.do(renaming(box.write(".serena/memories/build/steps.md", "Compile.\n"), "order"))
    assert box.read(".serena/memories/core.md") == "Read `mem:build/order`.\n"


def test_fixing_every_name_at_once_breaks_no_link(store):
    for stem, name, link in [("user_a", "Alpha One", "beta"), ("user_b", "beta", "gamma"), ("c", "gamma", "Alpha One")]:
        store.write(f"{MEMORY}/{stem}.md", f"---\nname: {name}\n---\n[[{link}]] [x](user_a.md) [y](user_b.md)\n")
    store.run("fix", "--select", "name-mismatch", "--kind", "rename")
    assert store.findings("name-mismatch") == []
    for stem, link in [("user-a", "user-b"), ("user-b", "c"), ("c", "user-a")]:
        assert (
            store.read(f"{MEMORY}/{stem}.md") == f"---\nname: {stem}\n---\n[[{link}]] [x](user-a.md) [y](user-b.md)\n"
        )


def test_only_a_respelled_name_has_a_safe_fix(store):
    store.write(f"{MEMORY}/soil-ph.md", "---\nname: Soil_pH\n---\n")
    store.write(f"{MEMORY}/water.md", "---\nname: Water at dawn in July\n---\n")
    assert [finding.fixes[0].safe for finding in store.findings("name-mismatch")] == [True, False]


@pytest.mark.parametrize(
    ("header", "body", "successor"),
    [
        ("", "SUPERSEDED by [[press-day]]", "press-day"),
        ("", "# Old\n\n> **Superseded by** [the new one](press-day.md)", "press-day"),
        ("", "**SUPERSEDED 2026-07-31 — see [[press-day]].**", "press-day"),
        ("", "⚠️ This memory is superseded by `press-day.md`.", "press-day"),
        ("", "DEPRECATED: use [[press-day]]", "press-day"),
        ("", "Some text.\n\nMore text.\n\nSuperseded by [[press-day]].", "press-day"),
        ("", "Status: superseded", None),
        ("superseded_by: press-day\n", "", "press-day"),
        ("metadata:\n  superseded_by: [press-day.md]\n", "", "press-day"),
        ("status: superseded\n", "", None),
        ("description: The first pass — SUPERSEDED, see [[press-day]]\n", "", "press-day"),
    ],
)
def test_the_ways_people_say_superseded(store, header, body, successor):
    path = store.write(f"{MEMORY}/old.md", f"---\nname: old\n{header}---\n\n{body}\n")
    snapshot = store.snapshot()
    mark = marks(snapshot).get(path)
    found = snapshot.find(mark.successor or "") if mark else None
    assert is_retired(snapshot, snapshot.require(path)) and (found and found.stem) == successor


@pytest.mark.parametrize(
    ("header", "body"),
    [
        ("", "Superseded invoices are kept for ten years."),
        ("", "The old pump was superseded by [[press-day]]."),
        ("", "Fact.\n\n## Earlier ruling\n\nSuperseded by [[press-day]]."),
        ("", "Fact.\n\n**Superseded 2026-08-04.** The limit used to be four."),
        ("", "Deprecated: the `--wet` flag."),
        ("", "## SUPERSEDED 2026-05-20: the old picker\n\nThe new one needs no toolkit."),
        ("", "```\nSUPERSEDED by [[press-day]]\n```"),
        ("superseded_by: null\n", ""),
        ("description: Picker rewritten. Earlier approach superseded.\n", ""),
    ],
)
def test_the_word_in_passing_marks_nothing(store, header, body):
    path = store.write(f"{MEMORY}/old.md", f"---\nname: old\n{header}---\n\n{body}\n")
    snapshot = store.snapshot()
    assert path not in marks(snapshot)


@pytest.mark.parametrize(("tail", "count"), [(".", 1), (" only for pears.", 0)])
def test_a_successor_can_make_the_claim(store, tail, count):
    store.memory("old", "Before", star="⭐ ACTIVE: ")
    store.memory("new", "After", f"Supersedes [[old]]{tail}")
    assert len(store.findings("superseded-active")) == count


def test_a_hidden_successor_is_indexed_by_the_fix(store):
    store.memory("old", "Before", "Superseded by [[middle]]")
    store.memory("middle", "Between", "Superseded by [[new]]", indexed=False)
    store.memory("new", "After", indexed=False)
    [finding] = store.findings("superseded-active")
    store.do(finding.fixes[0])
    assert "(new.md)" in store.read(INDEX) and store.read(INDEX).endswith("- [old](old.md) — SUPERSEDED: Before\n")
    assert store.findings("superseded-active") == []


def test_superseding_again_replaces_the_notice_and_cannot_loop(store):
    old = store.memory("old", "Before", "The text stays.", star="⭐ ACTIVE: ")
    for new in (f"{MEMORY}/bin-labels.md", PRESS):
        store.do(superseding(old, store.path(new)))
    assert store.read(f"{MEMORY}/old.md").endswith("---\n\nSUPERSEDED by [[press-day]]\n\nThe text stays.\n")
    assert store.read(INDEX).count("SUPERSEDED") == 1 and "⭐" not in store.read(INDEX)
    for pair in ((PRESS, old), (old, old), (INDEX, old)):
        store.run("supersede", *pair, status=2)


def test_an_import_follows_through_a_name_with_spaces(box):
    box.memory("pruning", "Prune in winter")
    box.write("CLAUDE.md", "See @.claude/memory/pruning.md.\n")
    box.run("rename", "pruning", "winter cuts")
    assert box.read("CLAUDE.md") == "See @.claude/memory/winter\\ cuts.md.\n"
    assert "cannot name" in box.run("rename", "winter cuts", "cuts (winter)", status=2).err
    box.run("rename", "winter cuts", "cuts")
    assert box.read("CLAUDE.md") == "See @.claude/memory/cuts.md.\n"


@pytest.mark.parametrize("link", ["[how](../.claude/memory/{}.md)", "[[{}]]", "@../.claude/memory/{}.md"])
def test_a_subfolders_instructions_follow_too(box, link):
    box.memory("pruning", "Prune in winter")
    box.write("web/CLAUDE.md", link.format("pruning"))
    box.run("rename", "pruning", "cuts")
    assert box.read("web/CLAUDE.md") == link.format("cuts")


def test_a_path_to_a_namesake_is_no_leftover_mention(box):
    path = box.memory("pruning", "Prune in winter")
    box.memory("pruning", "Prune figs", folder="memory")
    box.memory("figs", "Figs", "See [how](pruning.md).", folder="memory")
    box.memory("pears", "Pears", "As `pruning.md` says.")
    assert "outside any link, in pears.md." in box.run("rename", path, "cuts").out


@pytest.mark.parametrize(("name", "kept"), [("Water at dawn", True), ("水やり", True), ("dawn-watering", False)])
def test_a_name_with_words_of_its_own_is_kept_or_named(store, name, kept):
    path = store.write(f"{MEMORY}/water.md", f"---\nname: {name}\n---\nEarly.\n")
    plan = store.do(renaming(path, "hoses")).plan
    assert (name in store.read(f"{MEMORY}/hoses.md"), name in " ".join(plan.notes)) == (kept, not kept)
