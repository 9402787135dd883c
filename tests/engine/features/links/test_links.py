"""Resolving links, and the rules about those that lead nowhere or in circles."""

import unicodedata

import pytest

from memtend_engine.errors import Refusal
from memtend_engine.features.links.drafting import related_to
from memtend_engine.features.links.edits import linking
from memtend_engine.features.links.graph import link_graph, overview
from memtend_engine.store.resolving import edges
from support import INDEX, MEMORY


def targets(box, source):
    return [edge.target for edge in edges(box.snapshot()) if edge.source.path == source]


@pytest.mark.parametrize(
    "link",
    [
        "[[feedback_prune_late]]",
        "[[feedback_prune_late.md]]",
        "[[Feedback Prune-Late]]",
        "[[prune-late]]",
        "[[wait-for-march]]",
        "[[secateurs]]",
        "[[prune-late#why|the rule]]",
        "[x](feedback_prune_late.md)",
        "[x](./feedback_prune_late.md#why)",
        "[x](feedback_prune_late)",
        "[x](./feedback_prune_late.md:3)",
        f"[x]({MEMORY}/feedback_prune_late.md)",
        f"[[{MEMORY}/feedback_prune_late]]",
    ],
)
def test_every_spelling_reaches_the_file(store, link):
    target = store.write(f"{MEMORY}/feedback_prune_late.md", "---\nname: wait-for-march\naliases: [secateurs]\n---\n")
    assert targets(store, store.memory("hub", "Start here", link)) == [target]


def test_unicode_forms_are_one_name(store):
    target = store.memory(unicodedata.normalize("NFD", "pépin"), "Seeds")
    assert targets(store, store.memory("hub", "Start here", "[[pépin]] [x](p%C3%A9pin.md)")) == [target, target]


def test_a_real_name_beats_an_alias(store):
    store.write(f"{MEMORY}/aardvark.md", "---\nname: aardvark\naliases: [chalk]\n---\n")
    named = store.write(f"{MEMORY}/zebra.md", "---\nname: chalk\n---\n")
    assert targets(store, store.memory("hub", "Start here", "[[chalk]]")) == [named]


def test_the_namesake_beside_the_source_wins(box):
    box.write("wiki/index.md", "# Wiki\n")
    box.write("wiki/apples/storage.md", "Cold.\n")
    near = box.write("wiki/pears/storage.md", "Colder.\n")
    assert targets(box, box.write("wiki/pears/picking.md", "[[storage]] [[pears/storage]]\n")) == [near, near]


def test_header_fields_link_only_where_they_name_a_file(store):
    source = store.write(f"{MEMORY}/hub.md", "---\nname: hub\nrelated:\n  - press-day\n  - weather\n---\n")
    assert targets(store, source) == [store.path(f"{MEMORY}/press-day.md")]


@pytest.mark.parametrize("slip", ["frost-fan", "frots-fans", "Frost_Fanns", "brost-fans", "project_frost_fan"])
def test_one_slip_is_broken_and_can_be_mended(store, slip):
    store.memory("hub", "Start here", f"See [[{slip}|the fans]].")
    [finding] = store.findings("link-broken")
    assert store.findings("link-unwritten") == [] and not any(fix.safe for fix in finding.fixes)
    store.do(finding.fixes[0])
    assert "See [[frost-fans|the fans]]." in store.read(f"{MEMORY}/hub.md")


@pytest.mark.parametrize(("written", "wanted"), [("week-41", "week-42"), ("plan-a", "plan-b"), ("pear", "peat")])
def test_the_next_in_a_series_is_a_wish(store, written, wanted):
    store.memory(written, "Written")
    store.memory("hub", "Start here", f"[[{wanted}]]")
    assert store.findings("link-broken") == []
    assert [finding.subject for finding in store.findings("link-unwritten")] == [wanted]


@pytest.mark.parametrize(
    "text",
    [
        "`[[in-code]]`",
        "<!-- [[in-comment]] -->",
        "if [[ -f lock ]]; then",
        "[[:alpha:]] and [[1, 2]]",
        "Link with [[their-name]] or [[wikilinks]].",
        "[docs](https://example.invalid/a.md) [top](#top) [text](url) [route](/docs/intro)",
        "[log](logs/YYYY-MM-DD.md) [x]({folder}/a.md) [x](path/to/file.md)",
        "![[diagram.png]]",
    ],
)
def test_what_only_looks_like_a_link_is_not_reported(store, text):
    store.memory("hub", "Start here", text)
    assert store.findings("link-broken") + store.findings("link-unwritten") == []


def test_a_dead_markdown_link_finds_the_moved_file_or_is_unlinked(store):
    store.write("src/press.py", "")
    store.memory("hub", "Start here", "[a](old/press-day.md) [b](../../src/press.py) [the pump](../../src/pump.py)")
    for finding in store.findings("link-broken"):
        store.do(finding.fixes[0])
    assert "[a](press-day.md) [b](../../src/press.py) the pump\n" in store.read(f"{MEMORY}/hub.md")


def test_writing_the_missing_memory_satisfies_every_spelling(store):
    store.memory("spring", "Spring jobs", "Mow first. Then follow [[graft-care]] closely.")
    store.memory("autumn", "Autumn jobs", "See [[Graft_Care]] and [[mulch-depth]].")
    first = store.findings("link-unwritten")[0]
    assert "2 files want it" in first.message
    store.do(first.fixes[0])
    assert [finding.subject for finding in store.findings("link-unwritten")] == ["mulch-depth"]
    [stub] = [text for name, text in store.contents().items() if "graft" in name.lower()]
    assert b"spring: Then follow graft-care closely." in stub and "graft" in store.read(INDEX).lower()


def test_a_wish_cannot_write_outside_its_store(store):
    store.memory("hub", "Start here", "[[../../src/escape]]")
    with pytest.raises(Refusal, match="outside"):
        store.do(store.findings("link-unwritten")[0].fixes[0])


def test_links_are_added_to_one_closing_line_and_never_twice(store):
    hub = store.memory("hub", "Start here", "Text.")
    for stem in ("press-day", "bin-labels"):
        store.do(linking(hub, store.path(f"{MEMORY}/{stem}.md")))
    assert store.read(f"{MEMORY}/hub.md").endswith("Text.\n\nSee also: [[press-day]], [[bin-labels]]\n")
    with pytest.raises(Refusal, match="already links"):
        store.do(linking(hub, store.path(f"{MEMORY}/press-day.md")))


def test_a_link_is_not_added_inside_an_open_code_block(store):
    with pytest.raises(Refusal, match="code block"):
        store.do(linking(store.memory("hub", "Start here", "```sh\nls"), store.path(f"{MEMORY}/press-day.md")))


def test_suggestions_put_a_memory_named_in_the_text_first(store):
    hub = store.memory("hub", "Start here", "Mind the press day. See [[bin-labels]].")
    snapshot = store.snapshot()
    found = related_to(snapshot, snapshot.require(hub), unlinked=True)
    assert [(s.document.stem, s.reason) for s in found] == [("press-day", "named in the text"), ("frost-fans", "")]


def test_one_cycle_finding_for_a_knot_and_its_fix_opens_it(store):
    store.memory("one", "First", "[[two]]", days_ago=3)
    store.memory("two", "Second", "[[three]]", days_ago=9)
    store.memory("three", "Third", "[[one]] [[three]]", days_ago=6)
    [finding] = store.findings("link-cycle")
    assert finding.message == "one → two → three → one" and len(finding.related) == 2
    store.do(finding.fixes[0])
    assert store.findings("link-cycle") == [] and "[[" not in store.read(f"{MEMORY}/two.md")


def test_a_supersede_notice_is_neither_a_cycle_nor_a_link_to_newer(store):
    store.memory("old-plan", "Before", "SUPERSEDED by [[new-plan]]", days_ago=30)
    store.memory("new-plan", "After", "Unlike [[old-plan]].")
    store.memory("survey", "Soil survey", "[[new-plan]]", days_ago=10)
    assert store.findings("link-cycle") == []
    [finding] = store.findings("link-to-newer")
    store.do(finding.fixes[0])
    assert finding.path.endswith("survey.md") and store.findings("link-to-newer") == []


def test_the_overview_and_the_outline(store):
    store.memory("one", "First", "[[two]] [[press-day]] [[wanted]]")
    store.memory("two", "Second", "[[one]] [[press-day]]")
    store.memory("old", "Before", "Superseded by [[frost-fans]].")
    snapshot = store.snapshot()
    graph, shape = link_graph(snapshot), overview(snapshot)

    def names(nodes):
        return [graph.name(node) for node in nodes]

    assert (shape.files, shape.links, len(shape.clusters)) == (6, 6, 2)
    assert names(shape.orphans + shape.unwritten) == ["bin-labels", "wanted"]
    assert [names(group) for group in shape.cycles + shape.chains] == [["one", "two"], ["old", "frost-fans"]]
    outline = [b for b in graph.outline(store.path(f"{MEMORY}/one.md"), 2) if not b.inward]
    assert [(graph.name(b.node), len(b.lasts), b.closes_cycle) for b in outline] == [
        ("two", 1, False),
        ("one", 2, True),
        ("press-day", 2, False),
        ("press-day", 1, False),
        ("wanted", 1, False),
    ]


def test_a_missing_memory_in_a_subfolder_gets_a_header_and_an_index_line(box):
    box.memory("pears", "Pears")
    box.memory("figs/roots", "Roots", "See [[root rot]].")
    fix = box.findings("link-unwritten")[0].fixes[0]
    box.do(fix)
    assert "root-rot.md" in fix.title
    assert box.read(".claude/memory/figs/root-rot.md").startswith("---\nname: root-rot\n")
    assert "(figs/root-rot.md)" in box.read(".claude/memory/MEMORY.md") and not box.findings("link-unwritten")
