import re
from pathlib import Path

import pytest

from memtend_engine.features.routing.filing import Case
from memtend_engine.model.settings import LIMITS, ROUTES


@pytest.mark.parametrize(
    ("settings", "meant"),
    [
        ("[limits.codex]\nbyte = 9", "codex.bytes"),
        ('[routes]\ndecison = "docs"', "decision"),
        ('[ownership]\n"House ruls" = "L1"', "House rules"),
    ],
)
def test_a_misspelt_name_is_a_note_with_the_right_one(store, settings, meant):
    store.write("CLAUDE.md", "# Orchard\n\n## House rules\n\nShut the gate.\n")
    store.write(".memtend.toml", settings)
    assert f"did you mean `{meant}`?" in store.run("audit", "--select", "setting-unknown").out


def test_right_names_and_a_heading_yet_to_be_written_are_no_finding(store):
    store.write(".memtend.toml", '[limits.codex]\nbytes = 9\n[routes]\ndecision = "d"\n[ownership]\nLater = "L1"')
    assert store.findings("setting-unknown") == []


@pytest.mark.parametrize(("version", "said"), [('"1"', "without quotes"), ("0", "the number 1"), ("2", "newer")])
def test_only_a_higher_version_is_blamed_on_a_newer_memtend(store, version, said):
    store.write(".memtend.toml", f"version = {version}")
    assert said in store.run("audit", status=2).err


def test_the_known_names_are_those_in_use():
    root = Path(__file__).parents[3]
    source = "".join(path.read_text(encoding="utf-8") for path in (root / "engine").rglob("*.py"))
    assert set(re.findall(r'(?:\.limit|limits\.get)\("([^"]+)"', source)) <= set(LIMITS)
    assert set(ROUTES) == {case.value for case in Case if case.is_written} - {"scoped", "doc"}
