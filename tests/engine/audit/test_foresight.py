"""A preview announces the warnings that its own change brings."""

from memtend_engine.plans import Intent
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


def test_a_link_that_was_broken_is_not_new_where_it_is_respelled(store):
    source = store.write("CLAUDE.md", "# Farm\n\nRead [the rota](docs/rota.md).\n")
    target = store.path(f"{MEMORY}/press-day.md")

    def move(edits, link):
        edits.write(source, "# Farm\n")
        edits.write(target, f"{edits.text(target)}\nRead [the rota]({link}).\n")

    def announced(link):
        return [
            f.rule for f in store.workspace().preview(Intent("Move", lambda edits: move(edits, link))).new_warnings()
        ]

    assert announced("../../docs/rota.md") == [] and announced("../../docs/other.md") == ["link-broken"]
