"""Moved sections reach a real client's model when the preview says, and no sooner."""

import pytest

from clients.scenes import outcome_of

BY_POINTER = "when it follows the pointer."


@pytest.mark.parametrize(
    ("client", "title", "promises"),
    [
        ("claude-code", "Claude Code", ["with files like press/**, **/*.oil.", BY_POINTER, "or follows the pointer."]),
        ("codex", "Codex", [BY_POINTER] * 3),
    ],
)
def test_moved_text_arrives_when_the_preview_says(client, title, promises):
    outcome = outcome_of("clients.slimming", client)
    print(outcome["log"])
    said = [note for note in outcome["notes"] if note.startswith(title)]
    assert all(note.endswith(promise) for note, promise in zip(said, promises, strict=True))

    def first_with(words):
        return next((number for number, prompt in enumerate(outcome["prompts"]) if words in prompt), None)

    at_start = [
        "Cut in deep winter",
        "`docs/harvest-log.md` when planning",
        "rules/presses.md` before",
        "- bottling:",
    ]
    at_start += ["Follow `.claude/skills/bottling/SKILL.md`", *["Linseed is best"] * (client == "claude-code")]
    assert [words for words in at_start if first_with(words) != 0] == []
    assert [*map(first_with, ("Oil the screw weekly", "The pears came late", "Cap each bottle twice"))] == [1, 2, 3]
