"""An index edit touches its own lines only, and every operation can be taken back."""

import shutil

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memtend_engine.errors import Refusal
from memtend_engine.features.links.edits import add_link
from memtend_engine.features.links.rename import rename
from memtend_engine.plans import Edits
from memtend_engine.store.index_edits import add_entry, move_entry, remove_entries, set_hook, set_priority, sink
from memtend_engine.store.memory_edits import create_memory, delete_memory, supersede
from memtend_engine.text.index import Priority
from support import INDEX, MEMORY

A, B, C, D = (f"- [{stem.upper()}]({stem}.md) — about {stem}\n" for stem in "abcd")
TABLE = "| File | Type | Note |\n|---|---|---|\n| [A](a.md) | user | about a |\n"


@pytest.fixture
def edited(box):
    """The index after an edit to one of the memories a to d."""
    for stem in "abcd":
        box.memory(stem, f"about {stem}", kind="feedback" if stem in "cd" else "reference", indexed=False)

    def run(index, edit, stem, *arguments):
        box.write(INDEX, index)
        edits = Edits(box.snapshot())
        edit(edits, box.path(f"{MEMORY}/{stem}.md"), *arguments)
        return edits.document(box.path(INDEX)).raw.decode()

    return run


STARRED = A.replace("[A", "[⭐ PREF: A")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("", D),
        ("# Index\n", f"# Index\n\n{D}"),
        (A + B, D + A + B),
        (STARRED + B, STARRED + D + B),
        (STARRED.rstrip(), STARRED + D.rstrip()),
        (f"## User\n{A}## Feedback\n{C}", f"## User\n{A}## Feedback\n{D}{C}"),
        (f"## User\n{A}## Feedback\n", f"## User\n{A}## Feedback\n{D}"),
        (f"## Now\n{A}## Archive\n{C}", f"## Now\n{D}{A}## Archive\n{C}"),
        (A.replace("-", "*", 1), (D + A).replace("- ", "* ")),
        (A.replace("-", "1.", 1), (D + A).replace("- ", "1. ")),
        (A.replace("\n", "\r\n"), (D + A).replace("\n", "\r\n")),
        (TABLE, TABLE.replace("| [A]", "| [D](d.md) | feedback | about d |\n| [A]")),
    ],
)
def test_a_new_line_goes_where_it_belongs(edited, before, after):
    assert edited(before, add_entry, "d") == after


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (f"{A}  wrapped on\n{B}", B),
        (f"{C}{A}  {B}    - a detail\n{D}", f"{C}{B}  - a detail\n{D}"),
        ("- Never prune in frost (see [A](a.md)), ever.\n", "- Never prune in frost (see A), ever.\n"),
        ("- Notes on pruning in [A](a.md) — about a\n", ""),
        ("- [A](a.md), [B](b.md) — both\n", "- [B](b.md) — both\n"),
        (f"{B}\nWhen in doubt, read [the first](a.md) twice.\n", f"{B}\nWhen in doubt, read the first twice.\n"),
        (f"<!--\n{A}-->\n{A}", f"<!--\n{A}-->\n"),
        ("- [A](a.md) — about a, unlike [B](b.md)\n", "- [B](b.md)\n"),
        (f"- [A](a.md) — about a, unlike [B](b.md)\n{B}", B),
        ("- [A](a.md): one · [B](b.md): two\n", "- [B](b.md): two\n"),
        ("- [B](b.md) — two | ⚠ **[A](a.md)** — one,\n  wrapped\n", "- [B](b.md) — two\n"),
        ("- [B](b.md) — two; [A](a.md) — one; [C](c.md) — three\n", "- [B](b.md) — two; [C](c.md) — three\n"),
        ("- **Pests:** [A](a.md) (moths), [B](b.md) (mites)\n", "- **Pests:** [B](b.md) (mites)\n"),
        ("- [B](b.md), [A](a.md) — both\n", "- [B](b.md) — both\n"),
        ("- Mow in May · [A](a.md) — about a\n", "- Mow in May\n"),
        ("- [B](b.md) — pests, [A](a.md) among them\n", "- [B](b.md) — pests, A among them\n"),
        ("- Mow high. See [A](a.md).\n", "- Mow high. See A.\n"),
        ("- Hoch mähen. Siehe [A](a.md).\n", "- Hoch mähen. Siehe A.\n"),
        ("- Mow high, as told in\n  [A](a.md). Then rake.\n", "- Mow high, as told in\n  A. Then rake.\n"),
        ("- Mowing: see [A](a.md)\n", ""),
        (f"- [A](a.md) — mow, but\nonly when dry\n{B}", B),
        (f"{B}\n{A}\n{C}", f"{B}\n{C}"),
        ("| [A](a.md), [B](b.md) | pests |\n", "| A, [B](b.md) | pests |\n"),
    ],
)
def test_removing_keeps_all_other_text(edited, before, after):
    assert edited(before, remove_entries, "a") == after


SHARED = "- [A](a.md) — one · [⭐ PREF: B](b.md) — two · [C](c.md)\n"
WITHOUT_B = "- [A](a.md) — one · [C](c.md)\n"


@pytest.mark.parametrize(
    ("edit", "stem", "arguments", "after"),
    [
        (set_hook, "a", ["new"], SHARED.replace("one", "new") + D),
        (set_hook, "c", ["new"], SHARED.replace("(c.md)", "(c.md) — new") + D),
        (sink, "b", [], f"{WITHOUT_B}{D}- [B](b.md) — two\n"),
        (move_entry, "b", [-1], f"- [⭐ PREF: B](b.md) — two\n{WITHOUT_B}{D}"),
        (set_priority, "b", [Priority.READ_FIRST], f"- [⭐⭐ READ FIRST: B](b.md) — two\n{WITHOUT_B}{D}"),
        (set_priority, "a", [None], SHARED + D),
        (rename, "c", ["e"], SHARED.replace("[C](c.md)", "[E](e.md)") + D),
    ],
)
def test_an_edit_changes_only_its_own_entry_on_a_shared_line(edited, edit, stem, arguments, after):
    assert edited(SHARED + D, edit, stem, *arguments) == after


def test_superseding_marks_every_entry_and_no_neighbour(edited, box):
    after = edited(f"{SHARED}{D}- [B again](b.md) — three\n", supersede, "b", box.path(f"{MEMORY}/d.md"))
    assert after == f"{WITHOUT_B}{D}- [B](b.md) — SUPERSEDED: two\n- [B again](b.md) — SUPERSEDED: three\n"


def test_a_new_hook_is_not_cut_and_keeps_the_only_link_to_another_memory(edited):
    hook, cited = "word " * 50 + "NEVER", "[B](b.md)"
    assert edited(f"- [A](a.md) — like\n  {cited}\n", set_hook, "a", hook) == f"- [A](a.md) — {hook} (see {cited})\n"
    assert (
        edited("- Pests: [A](a.md), [B](b.md)\n", set_hook, "a", "x") == "- Pests: [B](b.md)\n- Pests: [A](a.md) — x\n"
    )


def test_a_starred_step_keeps_its_number_and_place(edited):
    steps = "1. [B](b.md) — first\n2. [A](a.md) — then\n"
    assert edited(steps, set_priority, "a", Priority.PREF) == steps.replace("[A", "[⭐ PREF: A")


def test_stars_lift_a_line_and_sinking_lowers_it(edited):
    assert edited(B + C + A, set_priority, "a", Priority.PREF) == STARRED + B + C
    assert edited(f"{STARRED}  wrapped\n{B}{C}\nThe end.\n", sink, "a") == f"{B}{C}{A}  wrapped\n\nThe end.\n"


def test_an_entry_moves_with_what_is_nested_under_it(edited):
    nested = f"{A}  - only in winter\n"
    assert edited(nested + B, sink, "a") == B + nested
    assert edited(nested + B, move_entry, "a", 1) == B + nested
    assert edited(B + nested, move_entry, "b", 1) == nested + B
    assert edited(B + nested, sink, "b") == nested + B
    assert edited(f"{STARRED}  - only in winter\n", add_entry, "d") == f"{STARRED}  - only in winter\n{D}"
    assert edited(f"{A}  {B}{C}", move_entry, "c", -1) == f"{C}{A}  {B}"


def test_a_step_over_a_heading_can_be_retraced(edited):
    index = f"## One\n{A}{B}## Two\n{C}"
    moved = edited(index, move_entry, "b", 1)
    assert moved == f"## One\n{A}## Two\n{B}{C}" and edited(moved, move_entry, "b", -1) == index
    with pytest.raises(Refusal, match="already first"):
        edited(index, move_entry, "a", -1)


def test_a_hook_is_only_ever_one_line_of_text(edited):
    assert edited(A + B, set_hook, "a", "new\n- [x](c.md) <!--") == "- [A](a.md) — new - x <! --\n" + B


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("| [A](a.md) | user | about a |", "| [A](a.md) | user | x \\| y |"),
        ("| [A](a.md) | old \\| older | 3 |", "| [A](a.md) | x \\| y | 3 |"),
        ("| [A](a.md) | |", "| [A](a.md) | x \\| y |"),
        ("| user | [A](a.md) |", "| user | [A](a.md) — x \\| y |"),
        ("| [A](a.md) — about a | user |", "| [A](a.md) — x \\| y | user |"),
        ("- [A](a.md) —", "- [A](a.md) — x | y"),
    ],
)
def test_a_new_hook_keeps_the_shape_of_its_line(edited, before, after):
    assert edited(before, set_hook, "a", "x | y") == after


@pytest.mark.parametrize(
    ("body", "hook"),
    [
        (
            "# Fans\nThe fans start when the\nlow field freezes. Then stop.",
            " — The fans start when the low field freezes.",
        ),
        ("```sh\nmake fans\n```\nStart them by hand.", " — Start them by hand."),
        ("**Why:** \n\n**How to apply:** ", ""),
    ],
)
def test_a_hook_made_from_the_body_is_a_whole_sentence(edited, box, body, hook):
    box.write(f"{MEMORY}/e.md", body)
    assert edited("", add_entry, "e") == f"- [E](e.md){hook}\n"


OPERATIONS = [
    lambda edits, one, _: delete_memory(edits, one),
    lambda edits, one, _: rename(edits, one, "renamed"),
    lambda edits, one, _: set_priority(edits, one, Priority.READ_FIRST),
    lambda edits, one, _: set_hook(edits, one, "梨 | pear"),
    lambda edits, one, _: move_entry(edits, one, 2),
    lambda edits, one, _: create_memory(edits, edits.document(one).store, "New", "A fact.", "user"),
    supersede,
    add_link,
]
steps = st.tuples(st.sampled_from(OPERATIONS), st.sampled_from("abcd"), st.sampled_from("abcd"))
indexes = st.permutations([A, B, C, "\n", "## More\n", "Some prose.\n", "<!-- note -->\n"]).map("".join)


@settings(max_examples=30)
@given(indexes, st.sampled_from(["\n", "\r\n"]), st.sampled_from(["utf-8", "utf-8-sig"]), st.lists(steps, max_size=4))
def test_applying_then_undoing_restores_every_byte(box, index, ending, encoding, chosen):
    shutil.rmtree(box.root / MEMORY, ignore_errors=True)
    box.write(INDEX, index.replace("\n", ending).encode(encoding))
    for stem, cited in zip("abcd", "bcaa", strict=True):
        box.write(f"{MEMORY}/{stem}.md", f"---\nname: {stem}\n---\n[[{cited}]]".replace("\n", ending).encode(encoding))
    states = [box.contents()]
    for operation, *stems in chosen:
        paths = [box.path(f"{MEMORY}/{stem}.md") for stem in stems]
        try:
            if box.do(lambda edits, do=operation, paths=paths: do(edits, *paths)).operation:
                states.append(box.contents())
        except Refusal:
            assert box.contents() == states[-1]
    assert "Some prose." + ending in states[-1][INDEX].decode(encoding) and box.findings("index-dead-link") == []
    for state in reversed(states[:-1]):
        box.workspace().history.undo()
        assert box.contents() == state
