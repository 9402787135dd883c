import os

import pytest
from hypothesis import HealthCheck, settings

from support import Box

settings.register_profile(
    "seeded", derandomize=True, max_examples=60, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.register_profile("thorough", settings.get_profile("seeded"), derandomize=False, max_examples=1_500)
settings.load_profile("seeded")

ELSEWHERE = (
    "CLAUDE_",
    "CODEX_",
    "HERMES_",
    "OPENCLAW_",
    "COPILOT_",
    "GEMINI_",
    "QWEN_",
    "OPENCODE_",
    "XDG_",
    "GIT_",
    "NO_COLOR",
)


@pytest.fixture(autouse=True)
def scratch_home(tmp_path, monkeypatch):
    """No test can reach the machine's own agent folders."""
    home = tmp_path.resolve() / "home"
    home.mkdir()
    for name in [name for name in os.environ if name.startswith(ELSEWHERE)]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(home / ".claude"))
    monkeypatch.setenv("XDG_STATE_HOME", str(home / "state"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(home / "cache"))
    monkeypatch.setenv("MEMTEND_DEBUG", "1")
    return home


@pytest.fixture
def box(scratch_home, monkeypatch):
    """An empty project, which is also the working directory."""
    root = scratch_home / "code" / "orchard"
    root.mkdir(parents=True)
    monkeypatch.chdir(root)
    return Box(scratch_home, root)


@pytest.fixture
def store(box):
    """A project with three healthy, unrelated memories."""
    box.memory("frost-fans", "Fans start when the low field nears freezing", "They mix warmer air down.")
    box.memory("bin-labels", "Harvest bins carry a row number", "Pickers chalk it on the short side.")
    box.memory("press-day", "The cider press is booked by phone", "Its owner does not read email.")
    return box
