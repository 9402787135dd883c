"""What an agent might propose for Ferryline. No model wrote these, so each is labelled as an example."""

import json

from memtend_engine.tidy import Proposals
from memtend_engine.workspace import Workspace
from memtend_tui.demo.story import MEMORY, Story

_MEMORY = f"{MEMORY}/dog-tickets.md"
_PROPOSALS = [
    {
        "title": "Example: dogs travel free now",
        "why": "The fare table charges nothing for dogs, so the memory would have an agent bill them.",
        "evidence": [{"path": "ferryline/pets.py", "quote": "DOG_FARE_CENTS = 0"}],
        "edits": [{"op": "replace", "path": _MEMORY, "old": "Each dog pays a child's fare.", "new": "Dogs go free."}],
    },
    {
        "title": "Example: is the saloon still closed to dogs?",
        "why": "Nothing in the code says so either way.",
        "evidence": [{"path": _MEMORY, "quote": "They stay out of the saloon until the refit."}],
        "question": "Is the refit over, and may dogs use the saloon again?",
    },
]


def tell(story: Story) -> None:
    story.file("ferryline/pets.py", "DOG_FARE_CENTS = 0\n", 6)
    story.memory(
        "dog-tickets",
        "reference",
        "Dogs are booked with their owner",
        "Each dog pays a child's fare.\nThey stay out of the saloon until the refit.",
        days_ago=28,
    )


def after(root: str, environment: dict[str, str]) -> None:
    workspace = Workspace.open(cwd=root, environment=environment)
    Proposals(workspace).propose(json.dumps({"schema": 1, "proposals": _PROPOSALS}), "An example agent")
