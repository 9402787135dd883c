"""Each example in the manual's page on rules makes its rule fire."""

import json
import re
import tomllib
from pathlib import Path

import pytest

from memtend_engine.audit.registry import all_rules
from support import INDEX, MEMORY

EXAMPLES = tomllib.loads((Path(__file__).parents[3] / "docs/rule_examples.toml").read_text(encoding="utf-8"))


def put(store, name, text, listed):
    path = name if "/" in name or name in ("CLAUDE.md", "AGENTS.md") else f"{MEMORY}/{name}"
    if text is False:
        (store.root / path).unlink()
    elif path == INDEX:
        store.append(path, f"{text.strip()}\n")
    elif path.startswith(MEMORY) and not text.startswith("---"):
        stem = name.removesuffix(".md")
        store.memory(stem, stem.replace("-", " "), text, indexed=listed)
    else:
        store.write(path, f"{text.strip()}\n")
        if listed and path.startswith(MEMORY):
            store.append(INDEX, f"- [{name}]({name})\n")


def fill_index(store, entries):
    for number in range(entries - 3):
        store.memory(f"tree-{number}", f"Tree {number}")


def cut_a_memory_down(store):
    store.memory("rows", "What grows where", "".join(f"Row {row} has apples on dwarf stock.\n" for row in range(40)))
    store.run("changes", "--reviewed")
    store.memory("rows", "What grows where", "Apples.", indexed=False)


def edit_a_projected_page(store):
    store.write("CLAUDE.md", "# Orchard\n")
    store.run("route", "Ask before felling any tree.", "--case", "rule", "--start-wiki", "--apply")
    [page] = [page for page in store.root.glob("wiki/meta/*.md") if "felling any" in page.read_text()]
    page.write_text(page.read_text().replace("felling any", "felling or topping any"))


def change_pinned_code(store):
    evidence = {"path": "src/crates.py", "quote": "CRATE_KILOS = 20"}
    pin = {"path": f"{MEMORY}/crates.md", "sentence": "A full crate weighs twenty kilos.", "evidence": evidence}
    store.write("answer.json", json.dumps({"schema": 1, "proposals": [], "pins": [pin]}))
    store.run("propose", "answer.json")
    store.write("src/crates.py", "CRATE_KILOS = 18\n")


def work_in(store, *names, exists=True):
    """Leave what Claude Code would, had it run in these projects."""
    for project in (store.home / "code" / name for name in names):
        if exists:
            project.mkdir()
        folder = store.home / ".claude/projects" / re.sub(r"[^A-Za-z0-9]", "-", str(project))
        store.memory("doors", "The doors stick", folder=str(folder / "memory"))
        store.write(folder / f"{project.name}.jsonl", json.dumps({"type": "user", "cwd": str(project)}) + "\n")


# What an example tells in words alone.
SCENES = {
    "evidence-changed": change_pinned_code,
    "index-overflow": lambda store: fill_index(store, 230),
    "index-nearly-full": lambda store: fill_index(store, 185),
    "instructions-overflow": lambda store: store.write("AGENTS.md", "Wash each crate before it is filled.\n" * 1100),
    "instructions-large": lambda store: store.write("CLAUDE.md", "Wash each crate before it is filled.\n" * 700),
    "ledger-uncommitted": lambda store: store.write("prices/autumn.csv", "pear,3\n"),
    "projection-drift": edit_a_projected_page,
    "setting-unknown": lambda store: store.write(".memtend.toml", '[limits]\n"claude-code.index-line" = 90\n'),
    "shrank": cut_a_memory_down,
    "store-orphaned": lambda store: work_in(store, "barn", exists=False),
    "store-shared": lambda store: work_in(store, "cold_store", "cold.store"),
}


def test_every_rule_has_an_example():
    assert sorted(EXAMPLES) == sorted(rule.name for rule in all_rules())


@pytest.mark.parametrize("rule", EXAMPLES)
def test_the_example_is_reported(store, rule):
    example = EXAMPLES[rule]
    files = example.get("files", {}) | example.get("beside", {})
    for name, text in files.items():
        put(store, name, text, listed="MEMORY.md" not in files and not example.get("unlisted"))
    store.commit(days_ago=60)
    for name, text in example.get("later", {}).items():
        put(store, name, text, listed=False)
    store.git("add", "-A")
    store.git("commit", "--allow-empty", "-qm", example.get("commit", "Change"))
    if rule in SCENES:
        SCENES[rule](store)
    whole_machine = ["--all"] if rule.startswith("store-") else []
    assert store.json("audit", "--select", rule, *whole_machine)["findings"]
