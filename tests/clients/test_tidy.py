"""`tidy` through the real clients, against a mock model, in a network namespace with only loopback."""

import pytest

from clients.scenes import outcome_of


@pytest.mark.parametrize("client", ["codex", "gemini"])
def test_a_real_client_gets_the_brief_cannot_write_and_has_its_answer_queued(client):
    outcome = outcome_of("clients.tidying", client)
    assert "Queued 1 proposal." in outcome["said"] and outcome["got_the_brief"], outcome["said"]
    assert outcome["files"] == [".claude", ".git"]
