"""The rules about the index and the header: each finds its fault, and its fixes end it without losing text."""

import pytest
import yaml

from memtend_engine.audit.choices import safe_fix
from support import INDEX, MEMORY

RULES_BLOCK = (
    "## House rules\n\n- Never prune in rain.\n- Always shut the gate.\n- Never stack crates.\n- Wear gloves.\n"
)
TOPICS = "".join(f"## {topic}\n\n{f'All about {topic}. ' * 12}\n\n" for topic in ("Pears", "Plums", "Quinces"))


def with_header(box, fields, body="Text.\n"):
    box.append(INDEX, "- [Odd](odd.md) — an odd one\n")
    box.write(f"{MEMORY}/odd.md", f"---\n{fields}\n---\n{body}")


FAULTS = {
    "index-dead-link": lambda box: box.append(INDEX, "- [Gone](gone.md) — the well is dry in August\n"),
    "index-repeat": lambda box: box.append(INDEX, "- [Again](press-day.md) — other words\n"),
    "index-content": lambda box: box.append(INDEX, f"\n{RULES_BLOCK}"),
    "index-order": lambda box: box.memory("late", "Starred, but last", star="⭐ PREF: "),
    "not-indexed": lambda box: box.memory("stray", "Nobody lists it", indexed=False),
    "hook-too-long": lambda box: box.memory("wordy", "Many words " * 20 + "end"),
    "frontmatter-invalid": lambda box: with_header(box, "name: odd\ndescription: Rule: keep cold\ntype: user"),
    "frontmatter-missing": lambda box: with_header(box, "name: odd"),
    "type-unknown": lambda box: box.memory("odd", "An odd one", kind="gotcha"),
    "many-facts": lambda box: box.memory("fruit", "Three things", TOPICS),
    "name-mismatch": lambda box: with_header(box, "name: Odd One Out\ndescription: Odd\ntype: user"),
    "secret": lambda box: box.memory("login", "The portal", "password: Qu1nce" + "-Jelly!"),
    "unreadable": lambda box: box.write(f"{MEMORY}/junk.md", bytes(range(256))),
}


def test_a_healthy_store_has_no_finding_even_when_strict(store):
    assert store.findings(strict=True) == []


@pytest.mark.parametrize("rule", FAULTS)
def test_every_fix_ends_its_finding_adds_no_warning_and_can_be_undone(store, rule):
    FAULTS[rule](store)
    before = store.contents()
    [finding] = store.findings(rule)
    assert finding.fixes
    for fix in finding.fixes:
        store.do(fix)
        assert [f.message for f in store.findings(strict=True) if f.rule == rule or f.severity != "note"] == []
        store.run("undo")
        assert store.contents() == before


@pytest.mark.parametrize("rule", ["index-content", "hook-too-long", "many-facts"])
def test_moving_text_loses_no_word(store, rule):
    def words():
        return set(b" ".join(store.contents().values()).split())

    FAULTS[rule](store)
    before = words()
    for fix in store.findings(rule)[0].fixes:
        store.do(fix)
        assert before <= words()
        store.run("undo")


@pytest.mark.parametrize("description", ["Rule: keep cold", "`cold` store", '"Cold" means 4', "Fixed in #12 today"])
def test_quoting_is_safe_and_gives_yaml_the_whole_value(store, description):
    with_header(store, f"name: odd\ndescription: {description}\nmetadata: \n  type: user")
    store.do(safe_fix(store.findings("frontmatter-invalid")[0]))
    header = store.read(f"{MEMORY}/odd.md").split("---\n")[1]
    assert yaml.safe_load(header)["description"] == description and "metadata: \n" in header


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


def test_a_memory_that_is_cited_or_retired_is_only_a_note(store):
    store.memory("cited", "Reached by a link", indexed=False)
    store.memory("hub", "Start here", "[[cited]]")
    store.memory("retired", "Old", "Superseded by [[hub]]", indexed=False)
    store.memory("retired-too", "Older", "# Plan\n\nThis memory is superseded by [[hub]].", indexed=False)
    store.memory("stray", "Superseded invoices are kept", indexed=False)
    found = {finding.subject: finding.severity for finding in store.findings("not-indexed")}
    assert found == {"cited.md": "note", "retired.md": "note", "retired-too.md": "note", "stray.md": "warning"}


def test_a_store_without_headers_is_not_told_to_have_them(box):
    for stem in "abc":
        box.write(f"{MEMORY}/{stem}.md", "Plain text.\n")
    box.write(INDEX, "")
    assert box.findings("frontmatter-missing") == []


@pytest.mark.parametrize("body", ["**Why**: a\n**How to apply**: b", "## Why\na\n## How to apply\nb"])
def test_why_is_found_in_its_other_spellings(store, body):
    store.memory("odd", "An odd one", body, kind="feedback")
    assert store.findings("why-missing") == []


def test_why_labels_count_only_once_they_are_filled_in(store):
    path = store.memory("odd", "An odd one", "Do it.", kind="feedback")
    store.do(store.findings("why-missing")[0].fixes[0])
    [finding] = store.findings("why-missing")
    assert finding.fixes == ()
    store.write(path, store.read(path).replace(":** ", ":** Because."))
    assert store.findings("why-missing") == []


@pytest.mark.parametrize(("filler", "cut"), [(197, None), (198, 201)])
def test_the_index_is_cut_after_two_hundred_lines(store, filler, cut):
    store.write(INDEX, "".join(f"## Part {n}\n" for n in range(filler)) + store.read(INDEX))
    found = store.findings("index-overflow")
    assert [(f.line, [place.path for place in f.related]) for f in found] == (
        [(cut, [store.path(f"{MEMORY}/press-day.md")])] if cut else []
    )


@pytest.mark.parametrize(
    ("count", "line"),
    [(110, "- [{0}]({0}.md) — short\n\n"), (60, "- [{0}]({0}.md) — " + "long words " * 45 + "\n")],
    ids=["blank lines", "long hooks"],
)
def test_the_first_fix_brings_an_index_under_its_limit(box, count, line):
    for n in range(count):
        box.memory(f"m{n}", "short", indexed=False)
    box.write(INDEX, "".join(line.format(f"m{n}") for n in range(count)))
    box.do(box.findings("index-overflow")[0].fixes[0])
    assert box.findings("index-overflow") + box.findings("not-indexed") == []


def test_a_rule_that_cites_a_memory_is_not_a_second_entry(store):
    store.append(INDEX, "- Never prune in frost (see [fans](frost-fans.md)), whoever asks.\n")
    assert store.findings("index-repeat") == []


def test_an_archived_log_needs_no_header(store):
    store.write(f"{MEMORY}/archive/monday.md", "We pressed.\n")
    assert store.findings("frontmatter-missing") == []


def test_a_repeated_line_with_notes_of_its_own_needs_a_look_and_keeps_them(store):
    before = store.read(INDEX)
    store.append(INDEX, before.split("\n")[0] + "\n  - only in April\n")
    (finding,) = store.findings("index-repeat")
    assert not finding.fixes[0].safe
    store.do(finding.fixes[0])
    assert store.read(INDEX) == before + "- only in April\n"
