import pytest

from support import INDEX, MEMORY


def hooked(box, hook, description, body, kind="project"):
    box.memory("press", description, body, kind=kind, indexed=False)
    box.append(INDEX, f"- [Press](press.md) — {hook}\n")
    return box.findings("hook-outdated")


@pytest.mark.parametrize(
    ("hook", "description", "body", "is_outdated"),
    [
        ("Cider press: planned", "Cider press, IMPLEMENTED", "It has two screws.", True),
        ("Cider press is in progress", "The cider press", "**Status:** done.", True),
        ("Cider press; build not started", "The cider press", "**BUILT** on Friday; the PR is open.", True),
        (
            "Phase 1 done; phase 2 is next",
            "The cider press",
            "Two screws.\n\nSteel.\n\nPhase 2 shipped on Friday.",
            True,
        ),
        ("The press holds 40 crates", "The cider press", "The press holds 60 crates.", True),
        ("Season so far: 1,200 bottles", "The cider press", "We have filled 3,400 bottles.", True),
        ("Cider press: planned", "The cider press", "It is not built yet.", False),
        ("Cider press: planned", "The cider press", "The survey is done.", False),
        ("Cider press: planned", "The cider press", "When it is done, rest.", False),
        ("The south press is next", "The presses", "The north press shipped on Friday.", False),
        ("TODO: the press", "The cider press", "Make it a complete **press** for all.", False),
        ("Phase 2 is next", "The cider press", "Phase 1 DONE.", False),
        ("Cider press is awaiting review", "The cider press", "**DONE.**", False),
        ("The press holds 40 crates", "The cider press", "The press holds 40 crates, the barn 60 crates.", False),
        ("The press holds 40 crates", "The cider press", "The lorry takes 60 crates to market.", False),
    ],
)
def test_a_hook_against_its_file(store, hook, description, body, is_outdated):
    assert [finding.quote for finding in hooked(store, hook, description, body)] == [hook] * is_outdated


def test_the_description_is_recommended_only_where_nothing_is_lost(store):
    [finding] = hooked(store, "Cider press: planned", "Cider press, IMPLEMENTED", "Two screws.")
    assert finding.fixes[0].recommended and "IMPLEMENTED" in finding.proof[0]
    store.write(INDEX, store.read(INDEX).replace("planned", "planned; never oil the screws"))
    [finding] = store.findings("hook-outdated")
    assert not any(fix.recommended for fix in finding.fixes)


def test_a_figure_is_mended_in_the_hook_and_the_description_at_once(store):
    [finding] = hooked(store, "The press holds 40 crates", "The press holds 40 crates", "The press holds 60 crates.")
    assert not finding.fixes[0].recommended
    store.do(finding.fixes[0])
    assert "40" not in store.read(INDEX) + store.read(f"{MEMORY}/press.md")


def test_a_new_figure_leaves_the_rest_of_a_long_hook(store):
    rest = "and " + "oak, " * 35 + "so never oil it"
    [finding] = hooked(store, f"It has filled 1,200 bottles {rest}", "The press", "It has filled 3,400 bottles.")
    store.do(finding.fixes[0])
    assert f"3,400 bottles {rest}" in store.read(INDEX)


def test_a_description_against_its_own_text(store):
    [finding] = hooked(store, "How we press", "Cider press; build not started", "**BUILT** on Friday.")
    assert (finding.path, finding.line) == (store.path(f"{MEMORY}/press.md"), 3)
    assert not finding.fixes
