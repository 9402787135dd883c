"""What the import contracts cannot say: no circles among modules, and threads in one place."""

from pathlib import Path

import grimp
import networkx as nx


def test_no_modules_import_each_other_in_a_circle():
    graph = grimp.build_graph("memtend_engine", "memtend_tui", cache_dir=None)
    imports = nx.DiGraph({module: graph.find_modules_directly_imported_by(module) for module in graph.modules})
    assert [knot for knot in nx.strongly_connected_components(imports) if len(knot) > 1] == []


def test_only_jobs_starts_threads():
    sources = (Path(__file__).parents[1] / "tui").rglob("*.py")
    assert [f.name for f in sources if any(call in f.read_text() for call in ("Thread(", "to_thread("))] == ["jobs.py"]
