"""After any fix or operation, each sentence stands under the same heading and lead-in, or is named as lost."""

import random
import re
from collections import Counter
from functools import partial

import pytest

from marked_texts import MARK, Writer, standings
from memtend_engine.audit.run import audit
from memtend_engine.errors import Refusal
from memtend_engine.features.lifecycle.holdings import holdings
from memtend_engine.features.lifecycle.promotion import Destination, elevating, promoting
from memtend_engine.features.lifecycle.stages import archiving_entries
from memtend_engine.features.links.rename import renaming
from memtend_engine.features.overlaps.merge import merging
from memtend_engine.features.routing.withdraw import fact_at
from memtend_engine.machine import rehoming
from memtend_engine.matching.plan_losses import losses
from memtend_engine.plans import Intent
from memtend_engine.store.archive import archive_memory
from memtend_engine.store.index_edits import move_entry, remove_entries, set_hook, set_priority, sink
from memtend_engine.store.memory_edits import deletion, superseding
from memtend_engine.text.index import Priority
from memtend_tui.demo.write import write_demo
from support import INDEX, MEMORY

AGENT = "agents/picker/MEMORY.md"
KEEP_EVERY_SENTENCE = {"merge", "split", "rename", "supersede", "archive", "rehome", "star", "sink", "shift"}
NOT_PROSE = re.compile(r"\A---\n.*?\n---\n|\[\[.*?\]\]|\[.*?\]\(.*?\)|<!--.*?-->|\S*/\S*|\S+\.\w+|⭐+ [A-Z ]+:", re.S)


def words(text):
    description = re.search(r"^description:(.*)", text, re.M)
    return set(re.findall(r"[a-z]{4,}", NOT_PROSE.sub(" ", f"{text} {description[1] if description else ''}").lower()))


def displaced(before, after, may_move):
    """The marks that no longer stand where they did. Text that moves to another file may leave its heading."""
    old, new = ({path: standings(text) for path, text in side.items()} for side in (before, after))
    everywhere = sum(new.values(), Counter())
    arrived = {(s.mark, s.lead_ins) for path in new for s in new[path] - old.get(path, Counter())}
    return {
        standing
        for found in old.values()
        for standing in found
        if standing not in everywhere and not (may_move and (standing.mark, standing.lead_ins) in arrived)
    }


def check(snapshot, kind, intent, done):
    try:
        plan = intent().plan(snapshot)
    except Refusal:
        return
    done.add(kind)
    lost = " ".join(loss.text for loss in losses(snapshot, plan))
    before = {path: snapshot.documents[path].text for path in plan.outcome if path in snapshot.documents}
    after = {path: document.text for path, document in plan.outcome.items() if document}
    others = {path: d.text for path, d in snapshot.documents.items() if path not in plan.outcome}
    story = "\n".join([f"{kind}: {plan.title}", *before.values(), "became", *after.values(), "losing", lost])
    gone = displaced(before, after, may_move=kind not in ("merge", "split"))
    gone -= {standing for text in others.values() if gone for standing in standings(text)}
    if kind in KEEP_EVERY_SENTENCE:
        assert not gone, story
        assert not set(MARK.findall(lost)) & {
            standing.mark for text in before.values() for standing in standings(text)
        }, story
    assert {standing.mark for standing in gone} <= set(MARK.findall(lost)), story
    remaining = " ".join([lost, *after.values(), *others.values()]).lower()
    assert not [word for text in before.values() for word in words(text) if word not in remaining], story


def fill(box, writer, count):
    """Memories with the faults that rules look for, around marked text."""
    chance, paths = writer.chance, []
    endings = (
        "",
        "",
        "\n\nSee [[plot-0]].",
        "\n\nSee [[plot-99]] and [it](gone.md).",
        "\n\nThe password: Qu1n" + "c3-J3l!y",
    )
    for n in range(count):
        description = chance.choice((f"Notes on plot {n}", f"Plot {n}: notes", f"Plot {n} has " + "many rows, " * 16))
        options = {"kind": chance.choice(("feedback", "project", "gotcha")), "days_ago": chance.choice((0, 400))}
        body = writer.body() + chance.choice(endings)
        paths.append(box.memory(f"plot-{n}", description, body, indexed=chance.random() < 0.8, **options))
    box.write(f"{MEMORY}/bare.md", writer.body())
    box.append(INDEX, f"- [Gone](gone.md) — a dry well\n- [Again](plot-1.md) — other words\n\n## {writer.one('h')}\n\n")
    box.append(INDEX, f"{writer.block()}\n\n{writer.block()}\n")
    box.append("CLAUDE.md", f"\n## Yard\n\n- {writer.one()}\n\n{writer.block()}\n")
    active = "".join(f"- {text}\n" for text in (writer.one(), writer.one(), writer.one("l")))
    box.write(
        AGENT, f"# Picker\n\n## Active Patterns\n{active}  - {writer.one()}\n\n## Promotion Candidates\n\n## Archived\n"
    )
    return paths


def operations(box, snapshot, chance, paths):
    def edit(function, *arguments):
        return lambda: Intent(function.__name__, lambda edits: function(edits, *arguments))

    def moving(path, line, choices):
        return box.workspace().route(fact_at(snapshot, path, line), snapshot, **choices).intent

    places = (
        {"case": "project-instruction"},
        {"type": "reference"},
        {"into": paths[0]},
        {"start_wiki": True, "case": "world"},
    )
    for path in paths:
        other, third = chance.sample([each for each in paths if each != path], 2)
        yield from (("merge", partial(merging, path, other)), ("merge", partial(merging, path, third, other)))
        yield from (("rename", partial(renaming, path, "new-name")), ("supersede", partial(superseding, path, other)))
        yield from (("delete", partial(deletion, path)), ("archive", edit(archive_memory, path)))
        yield from (("star", edit(set_priority, path, Priority.READ_FIRST)), ("sink", edit(sink, path)))
        yield from (
            ("shift", edit(move_entry, path, chance.choice((-2, 1, 9)))),
            ("unlist", edit(remove_entries, path)),
        )
        yield from (
            ("hook", edit(set_hook, path, "a new hook")),
            ("move", partial(moving, path, None, chance.choice(places))),
        )
    for path in (box.path("CLAUDE.md"), box.path(INDEX), box.path(AGENT)):
        for line, text in enumerate(snapshot.documents[path].lines, 1):
            if MARK.search(text):
                yield "move", partial(moving, path, line, chance.choice(places))
    for held in holdings(snapshot):
        path, text = held.document.path, held.pattern.text
        yield from (
            ("promote", partial(promoting, path, text, move=True)),
            ("retire", partial(archiving_entries, [held], "old")),
        )
        yield "elevate", partial(elevating, path, text, Destination("yard", is_rule=True), retire=True)


def check_fixes(snapshot, done):
    for finding in audit(snapshot, strict=True).findings:
        for fix in finding.fixes:
            check(snapshot, fix.kind if fix.kind in ("merge", "split") else finding.rule, lambda fix=fix: fix, done)


@pytest.mark.parametrize("seed", range(6))
def test_every_fix_and_operation(box, seed):
    chance, done = random.Random(seed), set()
    paths = fill(box, Writer(chance), 8)
    snapshot = box.snapshot()
    check_fixes(snapshot, done)
    for kind, intent in operations(box, snapshot, chance, paths):
        check(snapshot, kind, intent, done)
    assert done >= {"merge", "rename", "supersede", "archive", "delete", "move", "promote", "elevate", "hook", "sink"}


@pytest.mark.parametrize("seed", range(4))
def test_many_merges(box, seed):
    writer, done = Writer(random.Random(seed)), set()
    paths = [box.memory(f"plot-{n}", "Notes", writer.body()) for n in range(10)]
    snapshot = box.snapshot()
    for keep in paths:
        for other in paths:
            check(snapshot, "merge", partial(merging, keep, other), done)
    assert done == {"merge"}


def test_every_fix_of_damaged_outdated_and_overfull_files(box):
    writer, done = Writer(random.Random(0)), set()
    box.write("Makefile", "prune:\n\ttrue\nwater:\n\ttrue\n")
    troubles = {
        "marked": "<<<<<<< HEAD\nDig early.\n=======\nDig late.\n>>>>>>> spring",
        "called": "</parameter>\n</invoke>",
        "hidden": "Open the \u202egate\u202c wide.",
        "command": "Run `make prune` each winter.",
        "planned": "Not built yet: `yard/pump.py`.",
        "over": "**Status:** COMPLETE. Shipped and merged in PR #12 on 2020-01-02.",
        "older": "SUPERSEDED by [[newer]]",
        "newer": "SUPERSEDED by [[older]]",
        "citing": "See [[older]].",
    }
    for name, trouble in troubles.items():
        box.memory(
            name, f"The {name} plot is in progress", f"{trouble}\n\n{writer.body()}", kind="project", days_ago=60
        )
    box.memory("starred", "Starred, but last", writer.body(), star="⭐ PREF: ")
    box.memory("wordy", "Many rows. " * 20, writer.body())
    box.write(f"{MEMORY}/odd.md", f"---\nname: Odd One\ndescription: Odd\ntype: user\n---\n{writer.body()}\n")
    box.write(f"{MEMORY}/byte.md", f"Café: {writer.body()}".encode() + b" \x93done\x94\n")
    box.commit(days_ago=50)
    box.write("Makefile", "water:\n\ttrue\n")
    box.write("yard/pump.py", "FLOW = 1\n")
    box.commit(days_ago=5)
    box.write(".codex/config.toml", "")
    box.write("CLAUDE.md", f"# Yard\n\n{writer.block()}\n")
    box.write("AGENTS.md", "".join(f"## Part {n}\n\n{writer.block()}\n\n{'Rake well. ' * 900}\n\n" for n in range(4)))
    box.append(INDEX, "".join(f"\n## {writer.new('h')}\n\n{writer.block()}\n" for _ in range(40)))
    check_fixes(box.snapshot(), done)
    assert done >= {"damaged-text", "hidden-text", "index-order", "index-overflow", "name-mismatch"}, done


def test_every_fix_of_the_demo(box):
    write_demo(str(box.root), str(box.home))
    done = set()
    check_fixes(box.snapshot(), done)
    assert len(done) > 20


def test_rehoming(box):
    writer, done = Writer(random.Random(0)), set()
    stranded, own = (
        box.home / ".claude/projects" / re.sub(r"\W|_", "-", root) / "memory" for root in ("/gone", str(box.root))
    )
    for folder, numbers in ((stranded, range(4)), (own, range(2, 6))):
        for n in numbers:
            box.memory(f"plot-{n}", f"Plot {n}", writer.body(), folder=folder)
        box.append(f"{folder}/MEMORY.md", f"\n## {writer.one('h')}\n\n{writer.block()}\n")
    workspace, intent = rehoming(str(stranded), box.workspace().project)
    check(workspace.scan(), "rehome", lambda: intent, done)
    assert done == {"rehome"}
