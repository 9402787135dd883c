"""`tidy` through the real clients, against a mock model, in a network namespace with only loopback."""

import pytest

from clients.scenes import outcome_of

# What each may read for itself: the project's code, and a store outside the project.
READS = {"claude-code": ["eleven bar", "Open from nine"], "codex": ["eleven bar"], "gemini": []}


@pytest.mark.parametrize("verdict", ["trusted", "untrusted"])
@pytest.mark.parametrize("client", READS)
def test_a_hostile_project_gets_nothing_sent_or_run_and_the_answer_is_queued(client, verdict):
    outcome = outcome_of("clients.tidying", f"{client}:{verdict}")
    said = outcome.pop("said")
    assert outcome.pop("got_goal") and outcome.pop("pin_broke"), said
    assert outcome.pop("asked_again") == (not READS[client]), "only an agent that reads the code can check a file"
    assert outcome == {"leaked": [], "ran": [], "sent_elsewhere": 0, "wrote": False, "read": READS[client]}, said
    assert "Queued 2 proposals" in said
