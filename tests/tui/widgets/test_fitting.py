import pytest
from rich.cells import cell_len

from memtend_tui.widgets.box import project_label
from memtend_tui.widgets.text import fit_file, fit_name, fit_path


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("reviewer-correctness", "reviewer-completeness"),
        ("provenance-compose-go-verified", "provenance-compose-go-drift"),
        ("known_gap_transform_usage", "known_gap_transform_order"),
    ],
)
@pytest.mark.parametrize("width", [12, 19])
def test_names_that_start_alike_stay_apart(one, other, width):
    assert fit_name(one, width) != fit_name(other, width)


@pytest.mark.parametrize("name", ["a-b", "x" * 40, "果樹園-の-剪定-覚え書き", "ends-with-a-" + "long" * 9, "-" * 30])
def test_a_name_or_a_path_takes_exactly_its_room(name):
    assert all(cell_len(fitting(name, width)) == width for fitting in (fit_name, fit_path) for width in range(1, 40))


def test_a_subagents_index_is_named_by_its_agent(box):
    index = box.write(".claude/agent-memory/reviewer-performance/MEMORY.md", "- Time it first.\n")
    assert fit_file(box.snapshot().documents[index], 20) == "reviewer-performance"


def test_the_top_row_says_as_much_as_it_has_room_for():
    assert project_label("ferryline", 14_100, 0.13, 12).plain == "14.1k 13% "
    assert project_label("ferryline", 0, 0.13, 12).plain == "ferryline "
    assert project_label("ferryline", 14_100, 0.13, 24).plain == "ferryline · 14.1k tok "
    assert project_label("ferryline", 14_100, 0.13, 30).plain == "ferryline · 14.1k tok · 13% "
    assert project_label("ferryline", 950, 0.13, 50).plain == "ferryline · 950 tokens · index 13% full "


def test_a_cut_path_still_starts_from_home():
    assert fit_path("~/.claude/rules/orchard/spraying.md", 24).rstrip() == "~/…/orchard/spraying.md"
