import pytest
from hypothesis import given
from hypothesis import strategies as st

from memtend_engine.matching.searching import Finder
from memtend_engine.store.archive import archiving
from support import MEMORY


@pytest.fixture
def find(store):
    store.memory(
        "pruning", "Pears are pruned in winter", "Cut above an outward bud. Error: saw is blunt", kind="feedback"
    )
    store.memory("grafts", "Grafts of this spring", "Pears took well. The cider apples did not.", kind="project")
    store.memory("wasps", "Traps hang by the press", "A cider bait works.", folder=f"{MEMORY}/pests")
    workspace = store.workspace()
    return lambda query: [document.stem for document in workspace.search(query)]


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("when do we prune the pears?", "pruning"),
        ("how is the cider press booked", "press-day"),
        ("what do pickers write on a bin?", "bin-labels"),
        ("what about the grfats?", "grafts"),
        ("Error: saw is blunt", "pruning"),
        ("booking presses", "press-day"),
        ("frost-fns", "frost-fans"),
        ("prun", "pruning"),
    ],
)
def test_the_best_answer_comes_first(find, query, first):
    assert find(query)[0] == first


def test_keywords_must_all_be_there_unless_no_file_has_them_all(find):
    assert find("cider pears") == ["grafts"]
    assert set(find("chalk bait")) == {"bin-labels", "wasps"}
    assert find("zeppelin") == find("where is the zeppelin?") == []


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("type:project", {"grafts"}),
        ("TYPE:proj pears", {"grafts"}),
        ("type:project,feedback", {"grafts", "pruning"}),
        ("pears -type:project", {"pruning"}),
        ("in:pests cider", {"wasps"}),
        ("type:project frost-fns", set()),
        ("type:unheard", set()),
        ("chalk type:", {"bin-labels"}),
    ],
)
def test_filters(find, query, found):
    assert set(find(query)) == found


def test_an_archived_memory_is_found_after_the_others(store, find):
    store.do(archiving([store.path(f"{MEMORY}/press-day.md")]))
    assert find("press")[-1] == "press-day" and find("is:archived") == ["press-day"]
    assert "press-day" not in find("press -is:archived")


def test_any_typing_gives_each_file_at_most_once(store):
    finder = Finder(list(store.snapshot().documents.values()))

    @given(st.lists(st.sampled_from(["type:", "-", "is:", "?", " ", "the", "fans", "冷", ",", "_", "\0"])).map("".join))
    def check(typed):
        found = finder.find(typed)
        assert len(found) == len(set(found))

    check()
