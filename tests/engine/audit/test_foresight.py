"""A preview announces the warnings that its own change brings."""

from memtend_engine.store.archive import archiving
from support import INDEX, MEMORY


def test_making_room_in_the_index_is_not_blamed_for_what_was_never_in_it(store):
    store.memory("wasps", "Traps go up in June", indexed=False)
    store.append(INDEX, "\n.\n" * 100)
    store.write(INDEX, "".join(store.read(INDEX).splitlines(keepends=True)[:200]) + "- [Gate](gate.md) — It sticks\n")
    store.memory("gate", "It sticks", indexed=False)
    [before] = store.findings("not-indexed")
    preview = store.workspace().preview(archiving([str(store.path(f"{MEMORY}/{n}.md")) for n in ("gate", "press-day")]))
    assert "not-indexed" not in [finding.rule for finding in preview.new_warnings()]
    store.workspace().commit(preview)
    assert (before.severity, store.findings("not-indexed")[0].severity) == ("warning", "warning")
