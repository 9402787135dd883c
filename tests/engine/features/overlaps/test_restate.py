import pytest

from memtend_engine.errors import Refusal
from memtend_engine.features.overlaps.conflicts import Conflict, Stance
from memtend_engine.features.overlaps.restate import is_exact, removal, updating
from memtend_engine.matching.passages import Passage


def dispute(box, loser, winner):
    paths = box.write("CLAUDE.md", f"- {winner}\n"), box.write(".claude/rules/yard.md", f"- {loser}\n")
    stances = [
        Stance(Passage(path, 1, text, path), path, None) for path, text in zip(paths, (winner, loser), strict=True)
    ]
    return Conflict("subject", "reason", tuple(stances)), stances[0]


@pytest.mark.parametrize("loser", ["**Always** prune wet trees.", "Wet trees: prune"])
def test_a_sentence_is_replaced_whole(box, loser):
    conflict, stance = dispute(box, loser, "Never prune wet trees")
    assert not is_exact(conflict, stance)
    box.do(updating(conflict, stance))
    assert box.read(".claude/rules/yard.md") == "- Never prune wet trees\n"


@pytest.mark.parametrize("loser", ["Wet trees get pruned on Mondays by Ada", "Prune wet trees with care"])
def test_a_sentence_that_says_more_is_not_replaced(box, loser):
    conflict, stance = dispute(box, loser, "Never prune wet trees")
    with pytest.raises(Refusal, match="by hand"):
        box.do(updating(conflict, stance))


@pytest.mark.parametrize(
    ("text", "line", "result"),
    [
        ("Daily:\n- Oil the saw\n- Sweep\n", 2, "Daily:\n- Sweep\n"),
        ("Hello.\n\nDaily:\n\n- Oil the saw\n\nBye.\n", 5, "Hello.\n\nBye.\n"),
        ("- Tools:\n  - Oil the saw\n- Sweep\n", 2, "- Sweep\n"),
        ("It rusts. Daily:\n- Oil the saw\n", 2, None),
        ("- Oil the saw\n\n  - with linseed\n", 1, None),
        ("Oil the saw\n\n```sh\noil\n```\n", 1, None),
        ("1. Oil the saw\n2. Cut\n", 1, None),
    ],
)
def test_removing_an_entry_strands_nothing(box, text, line, result):
    intent = removal(box.write("CLAUDE.md", text), "Oil the saw", line)
    if result:
        box.do(intent)
    else:
        with pytest.raises(Refusal, match="edit the file"):
            box.do(intent)
    assert box.read("CLAUDE.md") == (result or text)
