"""What the import contracts cannot say: no circles among modules, and threads in one place."""

import gc
import inspect
import re
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import grimp
import networkx as nx

from memtend_engine import memo, plugins


def test_no_modules_import_each_other_in_a_circle():
    graph = grimp.build_graph("memtend_engine", "memtend_tui", cache_dir=None)
    imports = nx.DiGraph({module: graph.find_modules_directly_imported_by(module) for module in graph.modules})
    assert [knot for knot in nx.strongly_connected_components(imports) if len(knot) > 1] == []


def test_the_app_imports_at_most_thirty_modules_of_the_engine():
    graph = grimp.build_graph("memtend_engine", "memtend_tui", cache_dir=None)
    imported = (graph.find_modules_directly_imported_by(name) for name in graph.find_descendants("memtend_tui"))
    assert len({name for names in imported for name in names if name.startswith("memtend_engine")}) <= 30


def test_no_public_name_is_hidden_by_a_module_of_that_name():
    modules = [import_module(name) for name in grimp.build_graph("memtend_engine", cache_dir=None).modules]
    public = [(each, name) for each in modules if "__getattr__" in vars(each) for name in plugins._homes(each.__name__)]
    assert public and [name for package, name in public if inspect.ismodule(getattr(package, name))] == []


def test_only_jobs_starts_threads():
    sources = (Path(__file__).parents[1] / "tui").rglob("*.py")
    assert [f.name for f in sources if any(call in f.read_text() for call in ("Thread(", "to_thread("))] == ["jobs.py"]


def test_every_lazy_pattern_compiles_and_is_never_handed_to_re():
    for name in grimp.build_graph("memtend_engine", cache_dir=None).modules:
        module = import_module(name)
        handed = re.findall(r"\bre\.\w+\((\w+)[,)]", Path(module.__file__).read_text())
        assert not [word for word in handed if isinstance(getattr(module, word, None), memo._LazyPattern)], name
    gc.unfreeze()  # an audit in an earlier test hides all that it found from the collector
    patterns = [found for found in gc.get_objects() if type(found) is memo._LazyPattern]
    assert patterns and all(pattern.groups >= 0 for pattern in patterns)


def test_an_audit_leaves_out_the_code_that_only_fixes_need(store):
    store.memory("Ladder_Store", "Ladders", "See [[barn-doors]] and [the plan](gone.md).")
    program = "import sys; from memtend_tui.cli.main import main; main(['audit', '--strict']); print(*sys.modules)"
    printed = subprocess.check_output([sys.executable, "-c", program], text=True)
    unwanted = (
        "routing.wiki",
        "routing.suggestion",
        "routing.layout",
        "links.rename",
        "hygiene.split",
        "cli.writing",
    )
    assert "link-broken" in printed and [name for name in printed.split() if name.endswith(unwanted)] == []
