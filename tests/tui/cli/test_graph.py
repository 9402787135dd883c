import pytest

from support import MEMORY


@pytest.fixture
def linked(store):
    store.memory("hub", "Start here", "[[press-day]] [[mulch-depth]]")
    store.write(f'{MEMORY}/odd "name".md', "[[hub]]\n")
    return store


def test_json_has_every_file_and_an_edge_for_every_link(linked):
    graph = linked.json("graph")
    assert len(graph["nodes"]) == 5
    assert [(edge["text"], edge["target"]) for edge in graph["edges"]] == [
        ("press-day", f"{MEMORY}/press-day.md"),
        ("mulch-depth", None),
        ("hub", f"{MEMORY}/hub.md"),
    ]


def test_text_is_an_overview_or_an_outline(linked):
    assert linked.run("graph").out.startswith("5 files, 3 links, 1 cluster, 1 missing\n")
    assert linked.run("graph", "hub").out.splitlines()[1:] == [
        "├─> press-day  reference",
        "├─> mulch-depth  unwritten",
        '└<─ odd "name"  memory',
    ]


@pytest.mark.parametrize(("form", "label", "arrow"), [("dot", r"odd \"name\"", " -> "), ("mermaid", "#34;", " --> ")])
def test_exports_escape_names_and_heed_the_depth(linked, form, label, arrow):
    whole = linked.run("graph", "--format", form).out
    assert label in whole and whole.count(arrow) == 3
    assert linked.run("graph", "press-day", "--depth", "1", "--format", form).out.count(arrow) == 1


def test_an_empty_project_has_an_empty_graph(box):
    assert box.json("graph") == {"schema": 1, "nodes": [], "edges": [], "ties": []}


def test_namesakes_say_where_they_are(box):
    for folder in (".claude/memory", "memory", ".claude/memory/figs"):
        box.memory("pruning", "Prune", folder=folder)
    out = box.run("graph").out
    assert all(f"pruning ({where})" in out for where in (".claude/memory", "memory", "figs"))


def test_a_file_of_code_is_a_tie_and_can_be_asked_about(store):
    store.write("src/press.py", "BAR = 3\n")
    store.write("CLAUDE.md", "Never edit `src/press.py` by hand.\n")
    store.memory("bar", "Pressure", "The limit is in `src/press.py`.")
    assert store.json("graph")["ties"] == [
        {"a": f"{MEMORY}/bar.md", "b": "CLAUDE.md", "kind": "code", "about": "src/press.py"}
    ]
    assert "CLAUDE.md:1  Never edit `src/press.py` by hand." in store.run("graph", "src/press.py").out
    assert "CLAUDE.md  cites src/press.py" in store.run("graph", "bar").out
