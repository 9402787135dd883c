"""Playing a scene with the real clients, in a process of its own so that it can leave the network."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from clients.install import Unavailable, install
from clients.namespace import require_namespaces


def outcome_of(module, argument):
    try:
        require_namespaces()
        install()
    except Unavailable as reason:
        pytest.skip(str(reason))
    command = [sys.executable, "-m", module, argument]
    return json.loads(subprocess.check_output(command, cwd=Path(__file__).parents[1]))
