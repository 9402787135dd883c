"""What an agent might propose for Ferryline. No model wrote these, so each is labelled as an example."""

import json

from memtend_engine.tidy import Proposals
from memtend_engine.workspace import Workspace
from memtend_tui.demo.story import MEMORY, Story

_MEMORY = f"{MEMORY}/bicycle-fares.md"
_PROPOSALS = [
    {
        "title": "Example: bicycles are free now",
        "why": "The fare table charges nothing for bicycles, so the memory would have an agent bill them.",
        "evidence": [{"path": "ferryline/bicycles.py", "quote": "BICYCLE_FARE_CENTS = 0"}],
        "edits": [
            {"op": "replace", "path": _MEMORY, "old": "Each one costs a child's fare.", "new": "Each one is free."}
        ],
    },
    {
        "title": "Example: do tandems still need a booking?",
        "why": "Nothing in the code says so either way.",
        "evidence": [{"path": _MEMORY, "quote": "Tandems are booked ahead until the new rack arrives."}],
        "question": "Has the new rack arrived?",
    },
]


def tell(story: Story) -> None:
    story.file("ferryline/bicycles.py", "BICYCLE_FARE_CENTS = 0\n", 6)
    story.memory(
        "bicycle-fares",
        "reference",
        "What cyclists pay, and when they must book",
        "Each one costs a child's fare.\nTandems are booked ahead until the new rack arrives.",
        days_ago=28,
    )


def after(root: str, environment: dict[str, str]) -> None:
    workspace = Workspace.open(cwd=root, environment=environment)
    Proposals(workspace).propose(json.dumps({"schema": 1, "proposals": _PROPOSALS}), "An example agent")
