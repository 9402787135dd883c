"""The rules on the index."""

import pytest

from memtend_engine.audit.choices import safe_fix
from memtend_engine.store.memory_edits import longest_hooks, rewording_hooks
from support import INDEX, MEMORY


def test_a_repeat_is_safe_to_drop_only_when_it_is_word_for_word(store):
    line = store.read(INDEX).splitlines()[0]
    store.append(INDEX, f"{line}\n- [Other](press-day.md) — other words\n- [Part](bin-labels.md#chalk) — a part\n")
    assert [bool(safe_fix(finding)) for finding in store.findings("index-repeat")] == [True, False]


def test_a_dead_index_link_finds_the_file_it_meant(store):
    store.memory("graft-care", "Wax the cut", indexed=False)
    store.append(INDEX, "- [Grafts](graft_care.md) — wax the cut\n- [Web](https://example.invalid/a.md)\n")
    [finding] = store.findings("index-dead-link")
    store.do(finding.fixes[0])
    assert "[Grafts](graft-care.md)" in store.read(INDEX) and store.findings() == []


def test_a_memory_that_is_cited_is_only_a_note_and_a_retired_one_needs_no_line(store):
    store.memory("cited", "Reached by a link", indexed=False)
    store.memory("hub", "Start here", "[[cited]]")
    store.memory("retired", "Old", "Superseded by [[hub]]", indexed=False)
    store.memory("retired-too", "Older", "# Plan\n\nThis memory is superseded by [[hub]].", indexed=False)
    store.memory("stray", "Superseded invoices are kept", indexed=False)
    found = {finding.subject: finding.severity for finding in store.findings("not-indexed")}
    assert found == {"cited.md": "note", "stray.md": "warning"}


@pytest.mark.parametrize(("filler", "cut"), [(197, None), (198, 201)])
def test_the_index_is_cut_after_two_hundred_lines(store, filler, cut):
    store.write(INDEX, "".join(f"## Part {n}\n" for n in range(filler)) + store.read(INDEX))
    found = store.findings("index-overflow")
    assert [(f.line, [place.path for place in f.related]) for f in found] == (
        [(cut, [store.path(f"{MEMORY}/press-day.md")])] if cut else []
    )


def filled(box, count, line):
    for n in range(count):
        box.memory(f"m{n}", "short", indexed=False)
    box.write(INDEX, "".join(line.format(f"m{n}") for n in range(count)))


def recommended(finding):
    return [fix.kind for fix in finding.fixes if fix.recommended]


@pytest.mark.parametrize(("count", "rule"), [(110, "index-overflow"), (95, "index-nearly-full")])
def test_a_full_index_has_a_recommended_fix(box, count, rule):
    filled(box, count, "- [{0}]({0}.md) — short\n\n")
    [finding] = box.findings(rule)
    assert recommended(finding) == ["slim"]
    box.do(finding.fixes[0])
    assert box.findings(rule) + box.findings("not-indexed") == []


def test_no_fix_cuts_a_long_hook(box):
    filled(box, 60, "- [{0}]({0}.md) — " + "long words " * 45 + "NEVER\n")
    [finding] = box.findings("index-overflow")
    assert finding.view == "fit" and recommended(finding) == ["slim"]
    for fix in finding.fixes:
        box.do(fix)
    assert sum(raw.count(b"long words NEVER") for raw in box.contents().values()) == 60


def test_a_reworded_hook_survives_in_its_memory(store):
    store.write(INDEX, store.read(INDEX).replace("booked by phone", "booked by phone,\n  and never on Sundays"))
    snapshot = store.snapshot()
    longest = longest_hooks(snapshot, snapshot.require(store.path(INDEX)))[0]
    store.do(rewording_hooks({longest.path: "Phone first"}))
    assert store.read(INDEX).endswith("— Phone first\n") and "never on Sundays" in store.read(longest.path)


def test_an_entry_that_would_not_load_is_only_offered(box):
    filled(box, 200, "- [{0}]({0}.md) — short\n")
    box.memory("late", "Came too late", indexed=False)
    [finding] = box.findings("not-indexed")
    assert recommended(finding) == [] and "no room" in finding.proof[-1]


def test_memories_left_out_on_purpose_draw_no_warning(store):
    for stem in ("plan-east", "old-ladder", "named-elsewhere"):
        store.memory(stem, "A note", indexed=False)
    store.append(INDEX, "\nOver: `old-ladder` and `plan-*`.\n")
    store.append(f"{MEMORY}/press-day.md", "More in `named-elsewhere.md`.\n")
    found = store.findings("not-indexed")
    assert {(f.subject[:5], f.severity, *recommended(f)) for f in found} == {("named", "note")}


def test_a_line_that_was_taken_out_is_not_put_back_unasked(store):
    before = store.read(INDEX)
    store.memory("drains", "Drains are dug", kind="project")
    store.memory("gloves", "Wear gloves", kind="feedback")
    store.commit(days_ago=2)
    store.write(INDEX, before)
    store.commit()
    found = {f.subject: (f.severity, recommended(f)) for f in store.findings("not-indexed")}
    assert found == {"drains.md": ("note", []), "gloves.md": ("warning", [])}


def test_a_dead_entry_is_dropped_only_where_its_memory_was_deleted(store):
    store.write(".gitignore", "private-*\n")
    store.append(INDEX, "- [Only](only-copy.md) — a fact\n- [Own](private-notes.md)\n- [Map](row-map.md)\n")
    store.write("docs/plans/row-map.md", "Rows.\n")
    store.commit(days_ago=2)
    (store.root / MEMORY / "press-day.md").unlink()
    store.write(INDEX, store.read(INDEX).replace("(row-map.md)", "(../docs/plans/row-map.md)"))
    found = {f.subject: recommended(f) for f in store.findings("index-dead-link") if f.severity == "error"}
    assert found == {"press-day.md": ["remove-entry"], "only-copy.md": [], "../docs/plans/row-map.md": ["repoint"]}


def test_a_missing_file_named_in_plain_text(store):
    store.write("docs/soil.md", "Loam.\n")
    store.append(INDEX, "\nMore is in wasp-traps.md, soil.md, `press-day.md` and CLAUDE.md.\n- `netting.md` — birds\n")
    assert sorted(f.subject for f in store.findings("index-missing-file")) == ["netting.md", "wasp-traps.md"]


def test_a_repeat_under_another_heading_is_deliberate(store):
    store.append(INDEX, "\n## Before frost\n" + store.read(INDEX).splitlines()[0] + "\n")
    [finding] = store.findings("index-repeat")
    assert finding.severity == "note" and recommended(finding) == []


def test_two_hooks_for_one_memory_can_be_joined(store):
    store.append(INDEX, "- [Wasps](bin-labels.md) — chalk draws them · [Other](frost-fans.md#oil) — oil\n")
    store.do(store.findings("index-repeat")[0].fixes[0])
    assert "row number; Wasps: chalk draws them\n" in store.read(INDEX)
    assert store.read(INDEX).endswith("\n- [Other](frost-fans.md#oil) — oil\n")


def test_stars_are_lifted_with_their_wrapped_lines_but_not_out_of_steps(store):
    before, starred = store.read(INDEX), "- [⭐ PREF: Oil](frost-fans.md#oil) — oil them, but\nonly in autumn\n"
    steps = "\nIn turn:\n- [One](press-day.md#a)\n- [⭐ PREF: Two](press-day.md#b)\n"
    store.write(INDEX, before + starred + steps)
    store.do(safe_fix(store.findings("index-order")[0]))
    assert store.read(INDEX) == starred + before + steps and store.findings("index-order") == []


@pytest.mark.parametrize(("extra", "kinds"), [("", ["extract"]), ("- ⚠ Row 9 floods.\n", [])])
def test_content_with_a_warning_in_it_stays_loaded(store, extra, kinds):
    store.append(INDEX, "- [Press](press-day.md) — booked by phone\n" * 180)
    store.append(INDEX, "\n## Rows\n" + "".join(f"- Row {n} has pears.\n" for n in range(5)) + extra)
    assert [recommended(finding) for finding in store.findings("index-content")] == [kinds]


def test_content_is_not_moved_from_the_middle_of_an_item(store):
    store.append(INDEX, "\n" + "".join(f"- Row {n} has pears,\n" for n in range(5)) + "  as in [[press-day]] too.\n")
    assert [finding.fixes for finding in store.findings("index-content")] == [()]


def test_a_rule_that_cites_a_memory_is_not_a_second_entry(store):
    store.append(INDEX, "- Never prune in frost (see [fans](frost-fans.md)), whoever asks.\n")
    assert store.findings("index-repeat") == []


def test_a_repeated_line_with_notes_of_its_own_needs_a_look_and_keeps_them(store):
    before = store.read(INDEX)
    store.append(INDEX, before.split("\n")[0] + "\n  - only in April\n")
    (finding,) = store.findings("index-repeat")
    assert recommended(finding) == []
    store.do(next(fix for fix in finding.fixes if fix.kind == "remove-entry"))
    assert store.read(INDEX) == before + "- only in April\n"


def test_a_summary_is_not_joined_to_the_entry_for_one_section(store):
    store.memory("pump", "The pump", indexed=False)
    store.append(INDEX, "- [Seals](pump.md#seals) — grease\n- [Pump](pump.md) — drain\n- [Pump](pump.md) — prime\n")
    assert "join-entries" not in [fix.kind for fix in store.findings("index-repeat")[0].fixes]
