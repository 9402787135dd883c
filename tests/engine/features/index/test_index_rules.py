"""The rules on the index."""

import pytest

from memtend_engine.audit.choices import safe_fix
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


def test_a_memory_that_is_cited_or_retired_is_only_a_note(store):
    store.memory("cited", "Reached by a link", indexed=False)
    store.memory("hub", "Start here", "[[cited]]")
    store.memory("retired", "Old", "Superseded by [[hub]]", indexed=False)
    store.memory("retired-too", "Older", "# Plan\n\nThis memory is superseded by [[hub]].", indexed=False)
    store.memory("stray", "Superseded invoices are kept", indexed=False)
    found = {finding.subject: finding.severity for finding in store.findings("not-indexed")}
    assert found == {"cited.md": "note", "retired.md": "note", "retired-too.md": "note", "stray.md": "warning"}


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


def test_a_repeated_line_with_notes_of_its_own_needs_a_look_and_keeps_them(store):
    before = store.read(INDEX)
    store.append(INDEX, before.split("\n")[0] + "\n  - only in April\n")
    (finding,) = store.findings("index-repeat")
    assert not finding.fixes[0].safe
    store.do(finding.fixes[0])
    assert store.read(INDEX) == before + "- only in April\n"
