"""A purge reaches all that is kept, and takes nothing but the secret. The secrets here are made up."""

import json
import zlib
from contextlib import suppress
from pathlib import Path

import pytest

from hooking import after_write, told
from memtend_engine.disk.sessions import confirmations_file, read_confirmations
from memtend_engine.disk.state.files import dismissals_path, project_state
from memtend_engine.disk.state.hook_sessions import session_file, updating_session
from memtend_engine.model.document import Draft
from memtend_engine.model.evidence import confirmation_key
from memtend_engine.plans.edits import dismiss
from memtend_engine.store.memory_edits import saving
from memtend_engine.tidy.format import Proposal
from memtend_engine.tidy.verdicts import load_queue, save_queue
from support import MEMORY

TOKEN = "ghp_" + "k3Vd8Qn1Zr6Tb0Xw5Hy2Mc9Lf4Js7Pa1Ge8U"
PASSWORD = "vw8rk2mz5qt9xb"
PUMP = f"{MEMORY}/pump.md"


def kept(box):
    project, found = box.workspace().project, {}
    for folder in (project.state_folder, project.cache_folder):
        for path in filter(Path.is_file, Path(folder).rglob("*")):
            found[path] = path.read_bytes()
            with suppress(zlib.error):
                found[path] = zlib.decompress(found[path])
    return found


def holders(box):
    pieces = [text.lower().encode() for text in (TOKEN[4:16], PASSWORD)]
    return sorted(path.name for path, raw in kept(box).items() if any(piece in raw.lower() for piece in pieces))


@pytest.fixture
def leaky(store):
    store.memory("pump", "The pump's panel", f"Open it with {TOKEN} only.\n\nDB_PASSWORD={PASSWORD}\n\nPrime it first.")
    told(store, "SessionStart")
    return store


def replacing(old, why=""):
    return Proposal("Reword", why, "", (), ({"op": "replace", "path": PUMP, "old": old, "new": "x"},), bases=("",))


@pytest.mark.parametrize("flags", [(), ("--all",)])
def test_every_kind_of_state_is_listed_and_then_purged(leaky, flags):
    workspace, text = leaky.workspace(), leaky.read(PUMP)
    project, state = workspace.project, Path(project_state(workspace.project))
    after_write(leaky, leaky.append(PUMP, "Oil it in May.\n"))
    workspace.drafts.save(Draft(leaky.path(PUMP), text, f"{text}Typed.\n"))
    survivor = replacing("Prime", why=f"It is beside {TOKEN[:18]}")
    save_queue(project, [replacing(PASSWORD), survivor])
    Path(dismissals_path(project)).write_text(json.dumps({"id": "q", "about": f"answered: use {TOKEN}"}) + "\n")
    old = {"version": 1, "sessions": {f"a.md#use-{TOKEN.lower().replace('_', '-')}": {"s": "2026-01-01"}}}
    Path(confirmations_file(project).path).write_text(json.dumps(old))
    with updating_session(session_file(project, "other")) as session:
        session.held = f"It says “{TOKEN[:20]}…”"
    (state / "proposals.json.0a.tmp").write_text(TOKEN)
    (state / "drafts/torn.json").write_text('{"text": "a\\n' + TOKEN)
    before = kept(leaky)
    listed = leaky.run("purge", "--dry-run", *flags).out.splitlines()
    assert len(holders(leaky)) == 9 and len(listed) >= 11 and kept(leaky) == before
    assert leaky.run("purge", *flags).out.splitlines()[:-1] == listed[:-1]
    assert holders(leaky) == []
    assert [proposal.id for proposal in load_queue(project)] == [survivor.id]
    assert list(read_confirmations(project)) == [confirmation_key("a.md", f"Use {TOKEN}")]
    assert "q" in leaky.snapshot().dismissals.by_id
    assert leaky.run("purge").out == "Forgot 0 operations.\n"


def test_a_masked_copy_shows_no_change_and_restores_no_mask_over_a_live_secret(leaky):
    text = leaky.read(PUMP)
    leaky.run("purge")
    assert leaky.json("changes")["changes"] == []
    leaky.write(PUMP, text.replace("Prime it first.", ""))
    leaky.run("restore", "pump")
    assert leaky.read(PUMP) == text


def test_a_redaction_after_a_purge_is_no_outside_change(leaky):
    leaky.run("purge")
    leaky.run("fix", "--select", "secret", "--unsafe")
    assert leaky.json("changes")["changes"] == []


def test_a_deleted_memory_comes_back_without_its_secret(leaky):
    (leaky.root / PUMP).unlink()
    leaky.run("purge")
    leaky.run("restore", "pump")
    assert "Prime it first." in leaky.read(PUMP) and TOKEN not in leaky.read(PUMP)


def test_a_masked_draft_can_still_be_saved(leaky):
    text, drafts = leaky.read(PUMP), leaky.workspace().drafts
    drafts.save(Draft(leaky.path(PUMP), text, f"{text}Typed.\n"))
    leaky.run("purge")
    [draft] = drafts.load().values()
    leaky.do(saving(*draft, merge=True))
    assert leaky.read(PUMP) == f"{text}Typed.\n"


def test_answers_and_confirmations_store_no_secret(store):
    snapshot = store.snapshot()
    store.workspace().confirm_in_session(snapshot, next(iter(snapshot.documents.values())), f"Use {TOKEN}", "s")
    store.do(lambda edits: dismiss(edits, {"q": f"answered: use {TOKEN}"}))
    assert holders(store) == []
