"""Random edits of topic pages, orders and the user's own instructions lose nothing, and can be undone."""

import random
import re

import pytest

from marked_texts import MARK, Writer
from memtend_engine.features.changes import changed_orders, putting_back
from odd_inputs import SEEDS, damaged
from support import INDEX, MEMORY, Box

CROPS = ("pears", "plums", "quinces", "figs")
FACT = "Write dates with the year first."


def as_saved(text, chance):
    text = chance.choice([text, text, text.rstrip("\n"), text + "\n\n"])
    return chance.choice(["", "", "\ufeff"]) + text.replace("\n", chance.choice(["\n", "\n", "\r\n"]))


def names_in(folder):
    return sorted(file.name for file in folder.glob("*-*.md") if not file.name.startswith("index-"))


@pytest.mark.parametrize("seed", range(SEEDS))
def test_each_memory_keeps_one_entry_whatever_is_done_on_topic_pages(box, seed):
    chance, folder = random.Random(seed), box.root / MEMORY
    box.write(INDEX, "# Memory\n")
    for crop in CROPS:
        box.append(INDEX, chance.choice(["", "\n## {}\n", "\n## {}\n\n", "\n### {}\nIn the east:\n"]).format(crop))
        for n in range(chance.randint(3, 12)):
            box.memory(f"{crop}-{n}", f"Tree w{n}{crop} leans", f"See [[{crop}-0]].")
    box.write(INDEX, as_saved(box.read(INDEX), chance))
    before, summaries = box.contents(), re.findall(r"Tree w\w+ leans", box.read(INDEX))
    box.run("slim", "--to", 6)
    assert list(folder.glob("index-*.md"))
    for step in range(12):
        live, away = names_in(folder), names_in(folder / "archive")
        page = chance.choice(sorted(folder.glob("index-*.md")) or [folder / "none.md"])
        commands = [
            ["archive", *chance.sample(live, min(len(live) - 1, chance.choice([1, 1, 9])))],
            ["archive", *re.findall(r"\]\((\w+-\d+\.md)", page.read_text() if page.exists() else "")],
            *(["archive", "--restore", folder / "archive" / name] for name in chance.sample(away, min(len(away), 3))),
            ["rename", chance.choice(live), f"tree-{step}"],
            ["rename", page, f"index-{step}"],
            ["slim", "--to", chance.randint(2, 9)],
        ]
        box.run(*(command := chance.choice(commands)), status=None)
        listed = "".join(file.read_text() for file in (folder / "MEMORY.md", *folder.glob("index-*.md")))
        assert sorted(re.findall(r"\]\(((?!index-)[^)/]+\.md)\)", listed)) == names_in(folder), command
        found = box.workspace().audit(select=["not-indexed", "index-dead-link"]).findings
        assert all("nothing left on it" in finding.message for finding in found), command
        if not names_in(folder):
            break
    if away := names_in(folder / "archive"):
        box.run("archive", "--restore", *(folder / "archive" / name for name in away))
    listed = "".join(file.read_text() for file in (folder / "MEMORY.md", *folder.glob("index-*.md")))
    assert sorted(re.findall(r"\) — (Tree w\w+ leans)", listed)) == sorted(summaries)
    box.undo_all()
    assert box.contents() == before


def reworked(text, writer):
    """As an agent would: a few lines dropped, added, softened or moved."""
    chance, lines = writer.chance, text.split("\n")
    for _ in range(chance.randint(1, 3)):
        at = chance.choice([n for n, line in enumerate(lines) if "Never" in line] or [0])
        line, new = lines[at], f"Never {writer.new('s').lower()}"
        softer, shorter = line.replace("Never", "Try not to", 1), re.sub(r"Never [^.]+\. ?", "", line, count=1)
        lines[at : at + 1] = chance.choice([[], [softer], [shorter], [line, f"- {new}"], [f"{line} {new}"]])
    return "\n".join(lines)


@pytest.mark.parametrize("seed", range(SEEDS * 3))
def test_an_order_that_is_put_back_stands_as_it_did(box, seed):
    writer = Writer(chance := random.Random(seed))
    old = re.sub(r"\w+(?= the sq)", lambda verb: f"Never {verb[0].lower()}", writer.body() + "\n\n" + writer.body())
    old = re.sub(r"\bsq\w+", lambda _: MARK.search(writer.new("s"))[0], old) + "\n"
    box.write("CLAUDE.md", as_saved(old, random.Random(seed)))
    box.run("changes", "--reviewed")
    box.write("CLAUDE.md", as_saved(new := reworked(old, writer), chance))
    workspace, before = box.workspace(), box.contents()

    def orders():
        snapshot = workspace.scan(evidence=False)
        return changed_orders(snapshot, workspace.review.changes(snapshot))

    for order in orders():
        box.do(putting_back(order))
        text = box.read("CLAUDE.md")
        assert order.texts not in [each.texts for each in orders()]
        marks = MARK.findall(text)
        taken_back = MARK.findall(order.new.text) if order.kind == "added" else []
        assert set(MARK.findall(old)) & set(MARK.findall(new)) <= {*marks, *taken_back}
        twice = {mark for mark in marks if marks.count(mark) > max(old.count(mark), new.count(mark))}
        assert twice <= set(MARK.findall(order.old.text if order.kind == "removed" else ""))
        was = before["CLAUDE.md"].decode()
        assert text.count("\ufeff") == was.count("\ufeff") and "\ufeff" not in text[1:]
        assert set(re.findall(r"\r?\n", text)) <= set(re.findall(r"\r?\n", was))
        box.run("undo")
        assert box.contents() == before


@pytest.mark.parametrize("seed", range(SEEDS * 5))
def test_a_fact_for_all_projects_is_added_to_any_files_or_refused(box, seed):
    writer, home = Writer(chance := random.Random(seed)), Box(box.home, box.home)
    names = [".claude/CLAUDE.md", ".codex/AGENTS.md", ".gemini/GEMINI.md"]
    endings = ["", "\n## Preferences\n", "\n```\nopen\n", "\n<!-- open\n", "\n@~/.codex/AGENTS.md\n", "\n> Quoted"]
    for name in chance.sample(names, chance.randint(1, 3)):
        text = chance.choice(["", " \n", "---\na: b\n---\n", writer.body(), damaged(writer.body(), chance)])
        text = as_saved(text + chance.choice(endings), chance)
        home.write(name, text.encode(chance.choice(["utf-8"] * 9 + ["utf-16"])))
        if chance.random() < 0.3:
            (real := box.home / name).rename(target := box.home / f"dot-{real.name}")
            real.symlink_to(target)

    def files():
        return {name: raw for name, raw in home.contents().items() if name.endswith(".md")}

    before = files()
    ran = box.run("route", FACT, "--everywhere", "--apply", status=None)
    after = files()
    if ran.status:
        assert after == before and re.search(r"\w\.md", ran.err), ran.err
        return
    for name, raw in before.items():
        kept = iter(after[name])
        assert all(byte in kept for byte in raw.rstrip()) and after[name].count(FACT.encode()) <= 1
    for name, harness in zip(names, ("claude-code", "codex", "gemini"), strict=True):
        if name in before and "With your imports" not in ran.out:
            assert box.run("context", "--harness", harness, "--full").out.count(FACT) == 1
    box.run("route", FACT, "--everywhere", "--apply")
    assert files() == after
    box.run("undo")
    assert files() == before
