"""Moving content out of a full index."""

import pytest

from support import INDEX, MEMORY

RULES = "\n## House rules\n" + "".join(f"- Never leave gate {n} open.\n" for n in range(12))


def section(heading, lines=4):
    return f"\n## {heading}\n" + "".join(f"- The pears of row {n} are in the {heading} shed.\n" for n in range(lines))


def moves(store):
    return [fix for finding in store.findings("index-overflow") for fix in finding.fixes]


def names(store):
    return {path.stem for path in (store.root / MEMORY).glob("*.md")}


def test_the_entries_of_moved_sections_form_one_list_that_loads(store):
    store.append(INDEX, RULES + "".join(section(f"Plot {n}") for n in range(90)))
    store.do(*moves(store))
    index = store.read(INDEX)
    assert RULES in index and index.count("## Notes by topic\n- [Plot 0](plot-0.md) — ") == 1
    assert "## Plot 0\n" not in index and "\n# Plot 0\n\n- The pears of row 0" in store.read(f"{MEMORY}/plot-0.md")
    assert [
        f.message for rule in ("index-overflow", "index-nearly-full", "not-indexed") for f in store.findings(rule)
    ] == []


def test_a_heading_that_links_to_a_memory_stays(store):
    linked = section("Elms", 30).replace("## Elms", "## [Elms](elms.md)")
    store.append(INDEX, linked + "".join(section(f"Plot {n}", 20) for n in range(12)))
    store.do(*moves(store))
    assert "## [Elms](elms.md)\n- [Elms](" in store.read(INDEX)


def test_a_heading_that_is_linked_to_stays(store):
    store.append(INDEX, "".join(section(f"Plot {n}", 20) for n in range(12)))
    store.append(f"{MEMORY}/press-day.md", "See [the plot](MEMORY.md#plot-1).\n")
    store.do(*moves(store))
    assert "## Plot 1\n- [Plot 1](plot-1.md)" in store.read(INDEX)


@pytest.mark.parametrize(
    ("heading", "stem"),
    [
        ("Frost fan timer (added 2026-02-24)", "frost-fan-timer"),
        ("Cider press — DISABLED (2026-03-24)", "cider-press"),
        ("Grafting: whip (spring) vs bud (summer) — Mar 25", "grafting-whip-vs-bud"),
        ("Where the long ladders of the north barn hang", "where-the-long-ladders"),
        ("Pruning the old pear trees 2026-03-04", "pruning-the-old-pear-trees"),
        ("Harvest 2026-09-30", "harvest-2026-09-30"),
    ],
)
def test_a_new_memory_is_named_for_its_subject(store, heading, stem):
    before = names(store)
    store.append(INDEX, section(heading))
    store.do(store.findings("index-content")[0].fixes[0])
    assert names(store) - before == {stem}


def test_details_below_an_entry_are_named_for_their_heading(store):
    details = "- Before: 9 crates\n- After: 14 crates\n- Method: by hand\n- Cost: none\n"
    store.append(INDEX, f"\n## Press repair\n- [Press](press-day.md)\n{details}")
    store.do(store.findings("index-content")[0].fixes[0])
    assert store.read(INDEX).endswith("- [Press repair](press-repair.md) — Before: 9 crates\n")


def test_of_two_blocks_with_the_same_lines_the_chosen_one_moves(store):
    east = section("East")
    store.append(INDEX, east + east.replace("## East", "## West"))
    store.do(next(f for f in store.findings("index-content") if f.subject == "West").fixes[0])
    assert east in store.read(INDEX) and "west" in names(store)


@pytest.mark.parametrize(
    "ending", ["```sh\n# oil it\noil --all\n\n---\n```\n", "| Row | Crop |\n|---|---|\n| 1 | Pears |\n"]
)
def test_code_and_tables_move_whole(store, ending):
    before = store.read(INDEX)
    store.append(INDEX, f"{section('Shed')}\n{ending}")
    store.do(store.findings("index-content")[0].fixes[0])
    assert store.read(f"{MEMORY}/shed.md").endswith(ending) and store.read(INDEX).count("\n") == before.count("\n") + 3


def test_plain_content_does_not_become_rules_in_the_instructions(store):
    store.write("CLAUDE.md", "# Orchard\n")
    store.append(INDEX, section("Shed").replace("## Shed\n", ""))
    store.do(store.findings("index-content")[0].fixes[1])
    assert "## Notes\n\n- The pears of row 0" in store.read("CLAUDE.md")
