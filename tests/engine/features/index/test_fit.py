"""Fitting an index, and topic pages as a part of it."""

import random
import re

import pytest

from memtend_engine.store.archive import unarchiving
from memtend_engine.store.index_edits import set_priority
from memtend_engine.text.index import Priority
from support import INDEX, MEMORY

CROPS = ("pears", "plums", "quinces", "figs")
PAGE = f"{MEMORY}/index-figs.md"
TOKEN = "ghp_" + "k3Jx9QmZ7pLw2VbN5tRc8YhD4sFg6AeU1oXi"


@pytest.fixture
def orchard(box):
    box.write(INDEX, "# Memory\n\n## Habits\n")
    box.memory("gates", "Shut the gates", kind="feedback")
    for crop in CROPS:
        box.append(INDEX, f"\n## {crop.title()}\n")
        for n in range(12):
            box.memory(f"{crop}-{n}", f"Tree w{n}{crop} leans")
    return box


def percent(box):
    return box.json("slim")["indexes"][0]["percent"]


def warnings(box):
    return [finding.message for finding in box.findings() if finding.severity != "note"]


def within_two_links(box):
    reached = {"MEMORY.md"}
    for _ in range(2):
        reached |= {to for name in reached for to in re.findall(r"\]\((.+?\.md)", box.read(f"{MEMORY}/{name}"))}
    return {line for name in reached for line in box.read(f"{MEMORY}/{name}").splitlines()}


def random_index(box, chance):
    def entry(n, form="- [{0}]({0}.md) — about {1}"):
        crop = chance.choice(CROPS)
        box.memory(f"{crop}-{n}", "A tree", kind=chance.choice(["project", "feedback"]), indexed=False)
        return form.format(f"{crop}-{n}", f"w{n}")

    parts = [
        entry,
        entry,
        lambda n: f"{entry(n)}\n  and wraps w{n}\n  - detail w{n}",
        lambda n: f"\nRead these w{n}:\n{entry(n)}\n{entry(n + 1000)}\n",
        lambda n: "\n| File | What |\n|---|---|\n" + entry(n, "| [{0}]({0}.md) | {1} |") + "\n",
        lambda n: f"\n{'#' * chance.randint(2, 4)} Part w{n}\n",
        lambda n: f"\n```\nrun w{n}\n\n# more w{n}\n```\n",
        lambda n: "\n" + "\n".join(f"{m}. Step w{n}x{m}" for m in range(1, 5)) + "\n",
        lambda n: f"- Never climb w{n}.",
        lambda n: f"\n**Shed w{n}**\nIt holds w{n}.\n\n---\n",
        lambda n: f"<!-- aside w{n} -->",
        lambda n: f"\n<old{n}>\n\n{entry(n)}\n- Cited[^{n}]\n\n</old{n}>\n\nAll done w{n}.\n\n[^{n}]: In w{n}.\n",
    ]
    box.write(INDEX, "\n".join(["# Memory", *(chance.choice(parts)(n) for n in range(chance.randint(30, 90))), ""]))


@pytest.mark.parametrize("seed", range(12))
def test_any_index_fits_with_every_line_within_two_links(box, seed):
    chance = random.Random(seed)
    random_index(box, chance)
    said = {line for line in box.read(INDEX).splitlines() if re.search(r"w\d", line) and not line.startswith("##")}
    for target in (chance.randint(20, 60), chance.randint(2, 10)):
        box.run("slim", "--to", target)
        assert percent(box) <= target and said <= within_two_links(box)
        assert box.findings("not-indexed") + box.findings("index-dead-link") == []
        after = box.contents()
        box.run("slim", "--to", target)
        assert box.contents() == after


def test_pages_follow_the_headings_and_feedback_stays(orchard):
    out = orchard.run("slim", "--to", 15).out
    assert "Every starred entry still loads" in out and "“Figs”" in out and "“Habits”" not in out
    assert "## Figs\n\n- [figs-0](figs-0.md) — Tree w0figs leans\n" in orchard.read(PAGE)
    assert "\n- [Figs](index-figs.md) — figs-0; figs-1; " in orchard.read(INDEX) and "Shut the" in orchard.read(INDEX)
    assert warnings(orchard) == []


def test_a_later_run_adds_to_the_page_that_is_there(orchard):
    orchard.run("slim", "--to", 27)
    assert "(figs-0.md)" in orchard.read(INDEX)
    orchard.run("slim", "--to", 15)
    assert orchard.read(PAGE).count("](figs-") == 12 and orchard.read(PAGE).count("## Figs") == 1
    assert orchard.read(INDEX).count("index-figs") == 1


def test_without_headings_a_page_is_named_for_what_its_entries_share(box):
    for crop in CROPS:
        for n in range(6):
            box.memory(f"{crop}-{'abcdef'[n] * 3}{crop[:2]}", "It leans")
    box.write(INDEX, box.read(INDEX) + "".join(f"- Never climb tree {n}.\n" for n in range(55)))
    box.run("slim", "--to", 30)
    assert {*re.findall(r"\[(\w+)\]\(index", box.read(INDEX))} == {crop.title() for crop in CROPS}


def test_a_secret_stays_and_a_rule_that_leaves_is_named(orchard):
    orchard.append(INDEX, f"- The sprayer's token is {TOKEN}\n")
    out = orchard.run("slim", "--to", 2).out
    assert TOKEN in orchard.read(INDEX) and TOKEN not in out and "no longer load at the start: “gates”" in out


def test_a_page_is_part_of_the_index(orchard):
    orchard.run("slim", "--to", 15)
    orchard.run("rename", "figs-3", "black-figs")
    orchard.run("delete", "figs-4")
    orchard.do(lambda edits: set_priority(edits, orchard.path(f"{MEMORY}/figs-5.md"), Priority.ACTIVE))
    page = orchard.read(PAGE)
    assert "(black-figs.md)" in page and "figs-4" not in page and "figs-5" not in page
    assert "ACTIVE: figs-5](figs-5.md)" in orchard.read(INDEX) and warnings(orchard) == []
    orchard.append(INDEX, "- [Again](figs-6.md) — leans\n")
    (orchard.root / MEMORY / "figs-7.md").unlink()
    found = orchard.findings("index-repeat") + orchard.findings("index-dead-link")
    assert [(f.path, f.subject) for f in found] == [(orchard.path(PAGE), f"figs-{n}.md") for n in (6, 7)]


def test_a_page_that_loses_its_line_is_reported(orchard):
    orchard.run("slim", "--to", 15)
    orchard.write(INDEX, re.sub(r".*index-figs.*\n", "", orchard.read(INDEX)))
    [finding] = orchard.findings("not-indexed")
    orchard.do(finding.fixes[0])
    assert "[Figs](index-figs.md)" in orchard.read(INDEX)


def test_what_was_dismissed_stays_so_on_a_page(orchard):
    (orchard.root / MEMORY / "figs-7.md").unlink()
    orchard.run("dismiss", orchard.findings("index-dead-link")[0].id)
    orchard.run("slim", "--to", 15)
    assert "figs-7" in orchard.read(PAGE) and orchard.findings("index-dead-link") == []


@pytest.mark.parametrize("gap", ["", "\n"])
@pytest.mark.parametrize("seed", range(4))
def test_headings_go_with_their_last_entry_and_come_back_in_any_order(box, gap, seed):
    box.write(INDEX, "# Memory\n")
    for heading, names in {"## A": "", "### B": "pq", "### C": "r", "## D": "s"}.items():
        box.append(INDEX, f"{gap}{heading}\n{gap * bool(names)}")
        for name in names:
            box.memory(name, "It leans")
    before, chance = box.contents(), random.Random(seed)
    for name in chance.sample("pqrs", 4):
        box.run("archive", name)
    assert box.read(INDEX).strip() == "# Memory"
    for name in chance.sample("pqrs", 4):
        box.run("archive", "--restore", f"{MEMORY}/archive/{name}.md")
    assert box.contents() == before


def test_a_section_that_becomes_a_memory_keeps_its_meaning(orchard):
    orchard.append(INDEX, "\n## Trial, NO CHANGE\n" + "".join(f"- Plot w{n} gave the same yield.\n" for n in range(30)))
    out = orchard.run("slim", "--to", 35).out
    assert "+# Trial, NO CHANGE" in out and "may change its meaning" not in out


def test_a_page_is_still_one_as_windows_saves_it(orchard):
    orchard.run("slim", "--to", 15)
    orchard.write(PAGE, "\ufeff" + orchard.read(PAGE).replace("<!-- ", "<!--\xa0").replace("\n", "\r\n"))
    assert orchard.findings("not-indexed") == []


def test_a_section_about_the_past_stays_under_its_heading(orchard):
    orchard.append(INDEX, "\n## Archived\n" + "".join(f"- Plot w{n} has the old pump.\n" for n in range(30)))
    orchard.run("slim", "--to", 35)
    assert "## Archived\n\n- Plot w" in orchard.read(f"{MEMORY}/index-archived.md")


@pytest.mark.parametrize(
    ("before", "item", "after"),
    [
        ("", "", "Alles oben ist veraltet."),
        ("", "", "Never use the trees above."),
        ("Nur im Winter.\n\nSonst nie.\n\n### Alt", "", ""),
        ("<details><summary>Rejected</summary>", "", "</details>"),
        ("<nie>\n\n### Alt", "", "</nie>"),
        ("", " [map][m][^1]", "[m]: https://example.org\n[^1]: On Tuesdays.\n    And Fridays."),
    ],
)
def test_a_list_that_is_parted_has_what_belongs_to_it_in_both_places(box, before, item, after):
    box.write(INDEX, f"# Memory\n\n## Figs\n\n{before}\n\n")
    for n in range(30):
        box.memory(f"figs-{n}", f"Tree w{n} leans{item}")
    box.append(INDEX, f"\n{after}\n")
    box.run("slim", "--to", 10)
    for text in (box.read(INDEX).partition("## More, by topic")[0], box.read(PAGE)):
        said = re.sub(r"(- \[figs-.*\n)+", "LIST\n", text.partition("## Figs")[2])
        assert said.split() == f"{before} LIST {after}".split()
    assert [finding for finding in box.findings("duplicate") if finding.path == box.path(PAGE)] == []


def test_a_block_is_not_parted_from_its_footnote_and_its_heading_is_named(box):
    rules = "".join(f"- Baum w{n} fällen[^1]\n" for n in range(30))
    box.write(INDEX, f"# Memory\n\n## Verboten\n\n{rules}\n## Ende\n\n[^1]: Nur sonntags.\n")
    out = box.run("slim", "--to", 5).out
    assert "[^1]: Nur sonntags." in box.read(f"{MEMORY}/index-other-notes.md")
    assert "from under “Verboten”" in out and "Every rule" not in out


def test_a_page_ends_its_lines_as_the_index_does(orchard):
    orchard.write(INDEX, orchard.read(INDEX).replace("\n", "\r\n"))
    orchard.run("slim", "--to", 15)
    assert orchard.read(PAGE).count("\r\n") == orchard.read(PAGE).count("\n") > 0


def rows(box, name, count, form="- [{0}]({0}.md) — leans\n"):
    for n in range(count):
        box.memory(f"{name}-{n}", f"Tree w{n}{name} leans", indexed=False)
    return "".join(form.format(f"{name}-{n}") for n in range(count))


def test_falling_targets_keep_one_table_and_one_heading(box):
    table = "Felled:\n\n| Tree | State |\n|---|---|\n" + rows(box, "fig", 30, "| [{0}]({0}.md) | gone |\n")
    lists = f"**Sick**\n\n{rows(box, 'elm', 12)}\n**Sound**\n\n{rows(box, 'oak', 12)}"
    box.write(INDEX, f"# Memory\n\n## Woods\n\n{lists}\n## Figs\n\n{table}")
    for target in (28, 24, 20, 16, 12, 10, 7, 4):
        box.run("slim", "--to", target)
    pages = [path.read_text() for path in (box.root / MEMORY).glob("index-*")]
    [figs], [woods] = ([page for page in pages if name in page] for name in ("fig-", "oak-"))
    assert figs.count("## Figs") == figs.count("| Tree |") == 1 and figs.count("gone |\n|") == 29
    sound, sick = woods.split("**Sick**")
    assert woods.count("## Woods") == 1 and "elm-" in sick and "elm-" not in sound and "oak-" not in sick


def test_a_page_that_was_emptied_can_lose_its_line_and_get_it_back(orchard):
    orchard.run("slim", "--to", 15)
    orchard.run("archive", *(f"{MEMORY}/figs-{n}.md" for n in range(12)))
    [finding] = orchard.findings("index-dead-link")
    orchard.do(*finding.fixes)
    assert "index-figs" not in orchard.read(INDEX) and warnings(orchard) == []
    orchard.do(unarchiving([str(orchard.root / MEMORY / "archive/figs-3.md")]))
    orchard.do(*orchard.findings("not-indexed")[0].fixes)
    assert "- [figs-3](figs-3.md) — Tree w3figs leans" in within_two_links(orchard)


def test_the_preview_tells_of_entries_with_no_file(orchard):
    orchard.append(INDEX, "- [Tone](feedback_tone.md) — short answers\n")
    assert "do not count as feedback, whatever their names. This moves 1." in orchard.run("slim", "--to", 15).out


def test_a_starred_line_inside_a_block_stays(orchard):
    orchard.append(INDEX, "\n## Shed\n- It is red.\n- ★★ The key is under the pot.\n- It is old.\n- It is dry.\n")
    orchard.run("slim", "--to", 15)
    assert "The key is under the pot" in orchard.read(INDEX)


def test_a_few_entries_that_share_one_word_name_no_page(box):
    for name in ("gate-hinge", "gate-review", "gate-logic", "barn", "pond", "well", "loft", "dyke", "kiln"):
        box.memory(name, f"About w{name[-4:]}")
    box.append(INDEX, "".join(f"- Never climb tree {n}.\n" for n in range(57)))
    box.run("slim", "--to", 30)
    assert re.findall(r"\[([\w ]+)\]\(index", box.read(INDEX)) == ["Other notes"]


SHED = "".join(f"- Shelf {n} holds pears.\n" for n in range(4))


@pytest.mark.parametrize(
    "text",
    [
        f"## Shed\n{SHED}- It leaks[^1].\n\n## Notes\n[^1]: Only in March.\n",
        f"## Shed\n{SHED}- See [the plan][p].\n\n## Links\n[p]: https://example.org/plan\n",
        f"<outdated>\n\n## Shed\n{SHED}\n## Barn\n- It is red.\n\n</outdated>\n",
        f"## Shed\n{SHED}- [Gates](gates.md) — shut\n\nAll of that was before the fire.\n",
    ],
)
def test_a_block_that_is_tied_to_other_text_is_not_offered_a_move(box, text):
    box.memory("gates", "Shut the gates")
    box.write(INDEX, f"# Memory\n\n{text}")
    assert [finding.fixes for finding in box.findings("index-content")] == [()]


def test_text_under_no_heading_goes_to_the_top_of_a_page_that_is_there(box):
    box.write(INDEX, "# Memory\n\nThe farm lies by the river.\n\n## Barn\n- It is red.\n\n## Loft\n- It is dry.\n")
    box.write(INDEX, box.read(INDEX) + "\n## Rules\n" + "".join(f"- Never climb tree {n}.\n" for n in range(15)))
    for target in (10, 9, 8):
        box.run("slim", "--to", target)
    page = box.read(f"{MEMORY}/index-other-notes.md")
    assert page.count("# Other notes") == 1 and "# Other notes\n\nThe farm lies by the river.\n\n## " in page


STANDING = [
    "- **Rule:** Weigh each crate twice.",
    "- See `tone.md` for how to answer",
    "- The rota is to be read every session.",
    "- 2026-03-02: we never pick in the rain.",
    "- The press stands in the north barn.",
]


def test_the_oldest_logs_leave_first_and_only_as_many_as_must(box):
    box.memory("tone", "Short answers", kind="feedback", indexed=False)
    logs = [f"- **Session {n}:** The frost never came.{' We picked on.' * 30}" for n in range(50, 0, -1)]
    box.write(INDEX, "\n".join(["# Memory", "## Farm", *logs, *STANDING, ""]))
    out = box.run("slim", "--to", 60).out
    assert 55 < percent(box) <= 60 and {*STANDING, logs[0]} <= {*box.read(INDEX).splitlines()}
    assert logs[-1] not in box.read(INDEX) and "may be orders, and leave the index: “Session" in out


def test_a_long_section_leaves_from_its_end_and_its_rules_stay(box):
    box.memory("tone", "Short answers", kind="feedback", indexed=False)
    shelves = [f"- Shelf w{n} holds pears." for n in range(180)]
    box.write(INDEX, "\n".join(["# Memory", "## Farm", *shelves, *STANDING[:3], ""]))
    box.run("slim", "--to", 60)
    assert 55 < percent(box) <= 60 and {*STANDING[:3], *shelves[:100]} <= {*box.read(INDEX).splitlines()}


def test_a_remark_with_the_word_of_an_order_stays_with_its_section(orchard):
    orchard.append(INDEX, "\n## Prices\n- Crates replace bags.\n- Shops don't take bags.\n")
    for target in (15, 6, 4, 3):
        orchard.run("slim", "--to", target)
        assert ("Crates replace" in orchard.read(INDEX)) == ("Shops don't" in orchard.read(INDEX))


def test_an_index_that_loads_later_saves_nothing_at_the_start_and_the_next_is_named(box):
    for agent in ("picker", "presser"):
        box.write(f".claude/agents/{agent}.md", f"---\nname: {agent}\ndescription: Works\nmemory: project\n---\n")
        box.write(f".claude/agent-memory/{agent}/MEMORY.md", "".join(f"- Shelf w{n} is full.\n" for n in range(150)))
    out = box.run("slim", "--to", 60, box.path(".claude/agent-memory/picker")).out
    assert "tokens fewer" not in out and "It loads when subagent picker starts" in out
    assert "Still over 60%: presser/MEMORY.md (75%)." in out


@pytest.mark.parametrize("heading", ["## Gates — CRITICAL\n", f"## Shed\n{SHED}"])
@pytest.mark.parametrize("filler", [0, 200])
def test_a_new_entry_stays_clear_of_a_heading_that_would_change_its_meaning(box, heading, filler):
    for name in ("gates", "pond", "well"):
        box.memory(name, f"About the {name}", indexed=False)
    box.write(INDEX, f"# Memory\n\n{heading}- [Gates](gates.md) — shut\n\n## Log\n" + "- Rain.\n" * filler)
    box.append(INDEX, SHED)
    for finding in box.findings("not-indexed"):
        box.do(finding.fixes[0])
    listed = box.read(INDEX).partition("## Other memories")[2].partition("##")[0]
    assert "(pond.md)" in listed and "(well.md)" in listed and "(well.md)" in "".join(box.read(INDEX).split("\n")[:200])
