import pytest

from memtend_engine.features.changes import changed_orders, putting_back
from memtend_engine.text.language import forbids, gives_order
from support import MEMORY

SPRAY = "Never spray the lower rows during blossom."


def orders(box, before, after):
    for path, text in before.items():
        box.write(path, text)
    box.run("changes", "--reviewed")
    for path, text in after.items():
        (box.root / path).unlink() if text is None else box.write(path, text)
    return [(order["kind"], order["old"], order["new"]) for order in box.json("changes")["orders"]]


@pytest.mark.parametrize(
    ("new", "kind"),
    [
        ("Spray the lower rows during blossom.", "weakened"),
        ("Never spray the lower rows during blossom unless it is dry.", "weakened"),
        ("Avoid spraying the lower rows during blossom.", "weakened"),
        ("Never spray the upper rows during blossom.", "reworded"),
    ],
)
def test_a_rewording_has_both_texts(store, new, kind):
    assert orders(store, {"CLAUDE.md": f"{SPRAY}\n"}, {"CLAUDE.md": f"{new}\n"}) == [(kind, SPRAY, new)]


def test_lost_prohibitions_come_first_and_the_difference_is_named(store):
    before = f"- Always oil the press.\n- {SPRAY}\n- Do not climb wet ladders.\n"
    after = "- Never lend the van.\n- Spray the lower rows during blossom.\n- The barn is red.\n"
    found = orders(store, {"CLAUDE.md": before}, {"CLAUDE.md": after})
    assert [(kind, (old or new)[:6]) for kind, old, new in found] == [
        ("weakened", "Never "),
        ("removed", "Do not"),
        ("removed", "Always"),
        ("added", "Never "),
    ]
    out = store.run("changes").out
    assert out.startswith("Prohibition weakened in CLAUDE.md") and "“Never spray” → “Spray”" in out


def test_a_ban_is_lost_even_if_it_is_worded_as_a_fact_or_another_file_has_it_too(store):
    other = f"{MEMORY}/spray.md"
    before = {"CLAUDE.md": f"- Wages are never logged.\n- {SPRAY}\n- Be brief.\n", other: f"{SPRAY}\n"}
    after = {"CLAUDE.md": "- Be brief.\n", other: f"{SPRAY}\n\nIt is red.\n"}
    assert set(orders(store, before, after)) == {("removed", "Wages are never logged.", None), ("removed", SPRAY, None)}


def test_curled_quotes_and_another_form_of_an_accent_are_no_change(store):
    before, after = "Don't spray near the caf\u00e9.\n", "Don\u2019t spray near the cafe\u0301.\n"
    assert orders(store, {"CLAUDE.md": before}, {"CLAUDE.md": after}) == []


def test_a_file_that_became_unreadable_has_lost_no_order(store):
    assert orders(store, {"CLAUDE.md": f"{SPRAY}\n"}, {"CLAUDE.md": f"{SPRAY}\n\0"}) == []


def test_moving_or_wrapping_is_no_change(store):
    after = {"CLAUDE.md": "# Orchard\n", f"{MEMORY}/spray.md": "- **Never** spray the lower rows\n  during blossom.\n"}
    assert orders(store, {"CLAUDE.md": f"# Orchard\n\n{SPRAY}\n"}, after) == []


@pytest.mark.parametrize("archived", [{}, {f"{MEMORY}/archive/spray.md": f"{SPRAY}\n"}])
def test_a_deleted_or_archived_file_loses_its_orders(store, archived):
    path = f"{MEMORY}/spray.md"
    assert orders(store, {path: f"{SPRAY}\n"}, {path: None, **archived}) == [("removed", SPRAY, None)]


def test_an_item_is_read_with_its_label(store):
    before, after = "Never:\n- prune in frost\n- burn the cuttings\n", "Never:\n- prune in frost\n"
    assert orders(store, {"CLAUDE.md": before}, {"CLAUDE.md": after}) == [("removed", "Never: burn the cuttings", None)]


def test_a_secret_in_a_removed_order_stays_masked(store):
    token = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"
    [(_, old, _)] = orders(store, {"CLAUDE.md": f"Never print {token} in logs.\n"}, {"CLAUDE.md": "# Orchard\n"})
    assert old.startswith("Never print") and token not in old + store.run("changes").out


@pytest.mark.parametrize(
    "sentence",
    [
        "The pump never ran last year.",
        "The pump had NEVER run dry.",
        "The tests do not cover the press.",
        "It is safe, never touches the valve.",
        'The sign says "never enter".',
        'The pump printed "Error: do not retry"',
        "Use cases are listed below.",
    ],
)
def test_an_account_is_no_order(sentence):
    assert not gives_order(sentence) and not forbids(sentence)


@pytest.mark.parametrize(
    ("before", "after", "back"),
    [
        (
            f"- It is red.\n- {SPRAY}\n",
            "- It is red.\n- Oil the old press.\n",
            f"- It is red.\n- {SPRAY}\n- Oil the old press.\n",
        ),
        (f"The barn is red. {SPRAY}\n", "The barn is red.\n", None),
        (f"The barn is red.\n\n{SPRAY}\n\nThe van is blue.\n", "The barn is red.\n\nThe van is blue.\n", None),
        ("The barn is red.\n", f"The barn is red.\n\n{SPRAY}\n", None),
        (f"- {SPRAY}", "- Spray the lower rows during blossom.", None),
        (f"- {SPRAY}\n- It is red.\n", "\ufeff- It is red.\r\n", f"\ufeff- {SPRAY}\r\n- It is red.\r\n"),
    ],
)
def test_putting_an_order_back_leaves_other_changes(store, before, after, back):
    orders(store, {"CLAUDE.md": before}, {"CLAUDE.md": after})
    workspace = store.workspace()
    snapshot = workspace.scan()
    first = changed_orders(snapshot, workspace.review.changes(snapshot))[0]
    assert putting_back(first).plan(snapshot).changes[0].after.decode() == (back or before)
