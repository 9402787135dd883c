"""`tidy` through the real clients, against a mock model, in a network namespace with only loopback."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from clients.install import Unavailable, install
from clients.namespace import require_namespaces


@pytest.mark.parametrize("client", ["codex", "gemini"])
def test_a_real_client_gets_the_brief_cannot_write_and_has_its_answer_queued(client):
    try:
        require_namespaces()
        install()
    except Unavailable as reason:
        pytest.skip(str(reason))
    command = [sys.executable, "-m", "clients.tidying", client]
    outcome = json.loads(subprocess.check_output(command, cwd=Path(__file__).parents[1]))
    assert "Queued 1 proposal." in outcome["said"] and outcome["got_the_brief"], outcome["said"]
    assert outcome["files"] == [".claude", ".git"]
