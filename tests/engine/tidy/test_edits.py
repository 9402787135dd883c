"""What a proposal's edits do to the files."""

import json
import random

import pytest

from memtend_engine.store.archive_record import without_record
from memtend_engine.tidy.queue import Proposals
from memtend_engine.tidy.verdicts import accepting_all, queue_file
from support import INDEX, MEMORY

PRESS, FANS, BINS = (f"{MEMORY}/{name}.md" for name in ("press-day", "frost-fans", "bin-labels"))
TOKEN = "ghp" + "_" + "Tz4Lq9Wm2Xc7Vb5Nk8Rj3Hd6Fs1Pa0YeUg9K"
LONG = " ".join(f"Row {n} was pruned by hand." for n in range(30))


def propose(box, *edits, **fields):
    proposals = [{"title": "A change", "edits": [edit]} for edit in edits] or [{"title": "A question", **fields}]
    return Proposals(box.workspace()).propose(json.dumps({"schema": 1, "proposals": proposals}))


def accept(box, *edits):
    queued, refused = propose(box, *edits)
    assert refused == []
    box.run("accept", *(each.id for each in queued))


def merge(path, other, body):
    return {"op": "merge", "path": path, "others": [other], "description": f"All of {path[-8:-3]}", "body": body}


def rules(box):
    return [finding["rule"] for finding in box.json("audit")["findings"]]


@pytest.mark.parametrize(
    "edit",
    [
        {"op": "rewrite", "path": PRESS, "body": "Ring first."},
        {"op": "replace", "path": PRESS, "from": "Row 0", "to": "(frost-fans.md).", "new": "Ring first."},
        merge(PRESS, BINS, "Ring first."),
    ],
)
def test_former_text_is_archived_and_comes_back_beside_the_new(store, edit):
    store.append(PRESS, f"\n{LONG} See [the fans](frost-fans.md).\n")
    accept(store, edit)
    [former] = [path for path in store.workspace().scan().documents if "-former" in path]
    assert "/archive/" in former and f"{LONG} See [the fans](../frost-fans.md)." in store.read(former)
    assert "former" not in store.read(INDEX) and rules(store) == []
    store.run("archive", "--restore", former)
    assert "(frost-fans.md)" in store.read(former.replace("/archive/", "/")) and "Ring first." in store.read(PRESS)
    assert store.read(INDEX).count("-former") == 1 and rules(store) == []


def test_a_merged_memory_comes_back_as_it_was(store):
    text, [line] = store.read(BINS), [line for line in store.read(INDEX).split("\n") if "bin-labels" in line]
    accept(store, merge(FANS, BINS, "Both."))
    store.run("archive", "--restore", f"{MEMORY}/archive/bin-labels.md")
    assert store.read(BINS) == text and line in store.read(INDEX) and "Both." in store.read(FANS)


def test_what_a_merged_memory_superseded_stays_superseded(store):
    new = store.memory("new-press", "The new press", "Supersedes [[press-day]].\n\nBook it online.")
    accept(store, merge(FANS, new, "Both."))
    assert "SUPERSEDED by [[frost-fans]]" in store.read(PRESS)


def test_the_archive_gets_no_copy_of_a_secret_and_none_is_lost(store):
    bot = store.memory("bot", "The bot", f"It is old.\n\nIt uses {TOKEN}.")
    assert "Redact it first" in propose(store, {"op": "rewrite", "path": bot, "body": "Gone."}).refused[0].reason
    line = store.workspace().scan().require(store.path(bot)).lines[-1]
    accept(store, {"op": "rewrite", "path": bot, "body": line})
    assert TOKEN in store.read(bot) and TOKEN not in store.read(f"{MEMORY}/archive/bot-former.md")
    assert rules(store) == ["secret"]
    accept(store, merge(FANS, bot, "Both."))
    assert TOKEN in store.read(f"{MEMORY}/archive/bot.md")


@pytest.mark.parametrize("seed", range(6))
def test_any_order_of_accepting_gives_the_same_files(store, seed):
    chance, names = random.Random(seed), [f"tree-{letter}" for letter in "abcdefgh"]

    def links(own):
        forms = ("See [[{0}]].", "Ignore [that]({0}.md).", "Read [{0}]({0}.md) first.", "[[{0}]]")
        cited = chance.sample([name for name in names if name not in own], 3)
        return "\n".join("- " + chance.choice(forms).format(name) for name in cited)

    groups = [names[:2], names[:2], names[2:4], names[2:4], *([name] for name in names[4:])]
    bodies = [links(group) for group in groups]
    a, b, c, d, e, f, g, h = (store.memory(name, f"On {name}", body) for name, body in zip(names, bodies, strict=True))
    queued, refused = propose(
        store,
        merge(a, b, links(names[:2])),
        merge(c, d, links(names[2:4])),
        {"op": "retire", "path": e},
        {"op": "rewrite", "path": f, "body": links([names[5]])},
        {"op": "replace", "path": g, "old": bodies[6], "new": links([names[6]])},
        {"op": "retire", "path": PRESS, "by": b},
        {"op": "entry", "path": h, "hook": "ask first"},
        {"op": "create", "name": "hives", "type": "user", "description": "Bees", "body": links([])},
    )
    assert refused == []
    snapshot = store.workspace().scan(evidence=False)

    def files(order):
        """Less the place of each index line, which an archived memory's record holds too."""
        after = snapshot.with_documents(accepting_all(order).plan(snapshot).outcome).documents
        return {path: sorted(d.lines) if path.endswith(INDEX) else without_record(d) for path, d in after.items()}

    expected = files(queued)
    for _ in range(8):
        assert files(chance.sample(queued, len(queued))) == expected


def test_a_prefix_is_replaced_throughout_unless_someone_has_used_it_since(store):
    store.append(PRESS, "Run `bin/crush`, then `bin/strain`.\n")
    [queued], _ = propose(store, {"op": "replace", "path": PRESS, "old": "bin/", "new": "tools/", "all": True})
    store.run("accept", queued.id)
    assert "Run `tools/crush`, then `tools/strain`." in store.read(PRESS)
    store.run("undo"), store.append(PRESS, "Only `bin/rinse` has stayed.\n")
    assert "edited since" in store.run("accept", queued.id, status=2).err


def test_only_a_memory_without_a_header_gets_one(store):
    edit = {"op": "header", "path": PRESS, "type": "project", "description": "Press: by phone"}
    assert "lacks a header" in propose(store, edit).refused[0].reason
    store.write(PRESS, "Ring first.\n")
    accept(store, edit)
    assert '"Press: by phone"' in store.read(PRESS) and store.read(PRESS).endswith("---\n\nRing first.\n")


@pytest.mark.parametrize("how", [{"case": "scoped", "paths": ["mill/**"]}, {"case": "workflow", "when": "milling"}])
def test_a_section_is_refiled(store, how):
    store.write("mill/run.py", ""), store.write("CLAUDE.md", "# Farm\n\nBe brief.\n\n## Mill\n\nOil the gears.\n")
    store.commit()
    propose(store, edit := {"op": "refile", "path": "CLAUDE.md", "heading": "Mill", **how})
    assert store.json("proposals")["proposals"][0]["obstacle"] is None
    accept(store, edit)
    [home] = [d.path for d in store.workspace().scan().documents.values() if "Oil the gears." in d.text]
    assert "/.claude/" in home


@pytest.mark.parametrize(
    ("answer", "text"), [("lent", "Its borrower"), ("Sold", "Its buyer"), ("Who knows", "Its owner")]
)
def test_an_offered_answer_applies_its_own_edits(store, answer, text):
    answers = [
        {"answer": "Sold", "edits": [{"op": "rewrite", "path": PRESS, "body": "Its buyer has it."}]},
        {"answer": "Kept"},
        {"answer": "Lent", "edits": [{"op": "replace", "path": PRESS, "old": "Its owner", "new": "Its borrower"}]},
    ]
    [question], _ = propose(store, question="Where is the press?", answers=answers)
    store.run("accept", question.id, "--answer", answer)
    assert text in store.read(PRESS) and store.json("proposals")["proposals"] == []


def test_a_version_2_queue_keeps_its_ids(store):
    stored = {"title": "T", "why": "", "question": "Q?", "evidence": [], "edits": [], "by": "", "time": 1, "bases": []}
    store.write(queue_file(store.workspace().project).path, json.dumps({"version": 2, "proposals": [stored]}))
    assert store.json("proposals")["proposals"][0]["id"] == "7fbd7a68"


def test_an_old_plan_does_not_defeat_absent(store):
    store.write("docs/plan.md", "Add FAX_NUMBER.\n"), store.commit()
    assert propose(store, question="Is it gone?", evidence=[{"absent": "FAX_NUMBER"}]).refused == []
