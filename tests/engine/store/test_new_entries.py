"""Where a new index entry goes, what it says, and when adding it is recommended."""

import re

import pytest

from support import INDEX


def order(box):
    return re.findall(r"\]\((.+?)\.md\)", box.read(INDEX))


def add(box, stem="late", description="Ladders hang in the barn", **options):
    box.memory(stem, description, "Text.", indexed=False, **options)
    [finding] = box.findings("not-indexed")
    box.do(finding.fixes[0])
    return finding


@pytest.mark.parametrize(
    ("ages", "age", "place"),
    [
        ((40, 30, 20, 10), 0, 4),
        ((10, 20, 30, 40), 25, 2),
        ((10, 20, 30, 40), 5, 0),
        ((9,) * 4, 30, 4),
        ((9,) * 4, 0, 0),
    ],
)
def test_an_entry_follows_the_order_of_the_index(box, ages, age, place):
    for name, days in zip("abcd", ages, strict=True):
        box.memory(name, f"Row {name}", days_ago=days)
    add(box, days_ago=age)
    assert order(box).index("late") == place


def test_a_new_entry_stays_below_the_profile_and_pinned_lines(box):
    box.memory("grower", "Who runs the orchard", kind="user", days_ago=9)
    box.memory("harvest", "The harvest", star="**ACTIVE** ", days_ago=9)
    box.memory("bins", "Bins", days_ago=9)
    add(box)
    assert order(box) == ["grower", "harvest", "late", "bins"]


def test_an_entry_that_would_not_load_at_the_end_goes_first(box):
    box.memory("bins", "Bins")
    box.append(INDEX, "- [Bins](bins.md) — again\n" * 200)
    assert not add(box, days_ago=30).fixes[0].recommended
    assert order(box)[0] == "late"


def test_a_heading_that_names_the_topic_wins_and_another_days_section_never_does(box):
    for heading, stem, kind in [("2020-03-04", "a", "project"), ("Pruning", "b", "user"), ("Sales", "c", "reference")]:
        box.append(INDEX, f"## {heading}\n")
        box.memory(stem, "Something", kind=kind)
    add(box, "pruning-saws", days_ago=30)
    add(box, kind="project", days_ago=30)
    assert order(box)[:3] == ["a", "b", "pruning-saws"]


def test_the_last_free_line_goes_to_the_most_urgent_memory(box):
    box.memory("bins", "Bins")
    box.append(INDEX, "- [Bins](bins.md) — again\n" * 198)
    for stem, description in [("apples", "Apples keep"), ("spray", "NEVER spray in bloom"), ("wasps", "Wasps nest")]:
        box.memory(stem, description, "Text.", indexed=False)
    box.run("fix", "--select", "not-indexed", "--unsafe")
    assert set(order(box)) == {"bins", "spray"}


@pytest.mark.parametrize(("rest", "is_recommended"), [("", True), (" Never climb alone.", False)])
def test_a_long_description_is_cut_only_between_sentences_and_never_before_a_warning(box, rest, is_recommended):
    description = f"Ladders hang in the barn. They came from {'the old farm and ' * 20}the mill.{rest}"
    assert add(box, description=description).fixes[0].recommended is is_recommended
    assert box.read(INDEX).endswith(f"— {'Ladders hang in the barn.' if is_recommended else description}\n")


@pytest.mark.parametrize(
    ("body", "title"), [("# Who holds the keys\n", "Who holds the keys"), ("Text.\n", "QA-1.2 keys")]
)
def test_the_title_is_the_authors_own(box, body, title):
    box.memory("qa12-keys", "QA-1.2 moved the keys", body, indexed=False)
    box.do(box.findings("not-indexed")[0].fixes[0])
    assert box.read(INDEX).startswith(f"- [{title}](")


def test_an_entry_taken_out_long_ago_is_not_put_back(box):
    box.memory("ladders", "Ladders hang in the barn", "Text.")
    box.commit()
    box.memory("bins", "Bins")
    for n in range(32):
        box.write(INDEX, f"- [Bins](bins.md) — {n} bins\n")
        box.git("commit", "-qam", "Count")
    [finding] = box.findings("not-indexed")
    assert not any(fix.recommended for fix in finding.fixes)
