"""A pinned sentence is doubted when its code changes, wherever the two have moved."""

import json

import pytest

from hooking import after_read
from memtend_engine.agents.tools import AgentTools
from memtend_engine.audit.choices import settling_pins
from memtend_engine.disk.git.absence import first_holders
from memtend_engine.disk.state.pins import load_pins, pins_file
from memtend_engine.features.pins.standing import checking_of, unchecked
from memtend_engine.features.sweep.choosing import verifying_all
from memtend_engine.text.secrets import MASK
from support import MEMORY

CRATES, SAID = f"{MEMORY}/crates.md", "A full crate weighs twenty kilos."
PRESS = f"{MEMORY}/press-day.md"
QUOTE = {"path": "scale.py", "quote": "KILOS = 20"}
REST = "".join(f"ROW_{n} = 'pear'\n" for n in range(12))


@pytest.fixture
def repo(store):
    store.memory("crates", "Crates", f"{SAID} See `scale.py` and [the press](press-day.md).")
    store.write("scale.py", f"KILOS = 20\n{REST}")
    store.commit(days_ago=2)
    return store


def pin(box, evidence=QUOTE, sentence=SAID, *, proposals=(), checked=()):
    pins = [{"path": CRATES, "sentence": sentence, "evidence": evidence}]
    return AgentTools(box.workspace()).propose(list(proposals), pins, list(checked))


def broken(box):
    return box.findings("evidence-changed")


@pytest.mark.parametrize(
    ("code", "holds"),
    [("KILOS=20", True), ("KILOS =\n  20  # full", True), ("KILOS = 200", False), ("# KILOS = 20\nKILOS = 9", False)],
)
def test_only_live_code_with_the_same_words_holds_a_quote(repo, code, holds):
    pin(repo)
    repo.write("scale.py", code)
    assert bool(broken(repo)) is not holds


def test_the_commit_that_removed_the_quote_is_named_across_a_rename(repo):
    pin(repo)
    repo.write("scale.py", f"KILOS = 18\n{REST}")
    repo.commit(days_ago=1)
    removal = repo.git("rev-parse", "--short=7", "HEAD").strip()
    repo.git("mv", "scale.py", "weights.py")
    repo.commit()
    [finding] = broken(repo)
    assert finding.message.startswith(f"weights.py no longer has “KILOS = 20” since {removal}")
    assert (finding.quote, finding.severity) == (SAID, "warning")
    assert SAID in after_read(repo, CRATES)


def test_code_may_outlive_its_file(repo):
    pin(repo)
    repo.git("rm", "-q", "scale.py")
    repo.commit()
    assert [finding.severity for finding in broken(repo)] == ["note"]
    repo.write("other.py", "KILOS = 20\n")
    assert broken(repo) == []


@pytest.mark.parametrize("evidence", [{"missing": "tare.py"}, {"absent": "TARE_KILOS"}])
def test_a_pin_on_what_is_not_there_breaks_when_it_comes(repo, evidence):
    pin(repo, evidence)
    repo.write("plan.md", "Add TARE_KILOS.\n")
    repo.commit()
    assert broken(repo) == []
    repo.write("tare.py", "TARE_KILOS = 1\n")
    repo.commit()
    assert [finding.message.split()[0] for finding in broken(repo)] == ["tare.py"]


def test_propose_says_how_many_pins_stand(repo):
    pin(repo)
    repo.write("answer.json", '{"schema": 1, "proposals": []}')
    assert "now has 1 pin." in repo.run("propose", "answer.json").out


@pytest.mark.parametrize(
    ("edit", "places"),
    [
        ({"op": "merge", "path": PRESS, "others": [CRATES], "description": "Both", "body": SAID}, ["press-day.md"]),
        ({"op": "move", "path": CRATES, "from": "A full", "to": "kilos.", "into": "AGENTS.md"}, ["AGENTS.md"]),
        ({"op": "rewrite", "path": CRATES, "body": "Crates are heavy."}, []),
    ],
)
def test_a_pin_goes_where_its_sentence_goes_but_not_into_the_archive(repo, edit, places):
    repo.run("accept", pin(repo, proposals=[{"title": "Tidy", "edits": [edit]}])["queued"][0]["id"])
    repo.write("scale.py", "")
    assert [finding.path.rpartition("/")[2] for finding in broken(repo)] == places


def test_still_true_can_be_undone_and_follows_a_rename(repo):
    pin(repo)
    repo.write("scale.py", "")
    repo.run("verify", CRATES)
    assert broken(repo) == []
    repo.run("undo")
    assert broken(repo)
    repo.run("verify", CRATES)
    repo.run("rename", CRATES, "boxes")
    assert broken(repo) == []


def test_a_pin_counts_from_acceptance_until_its_sentence_is_edited(repo):
    edit = {"op": "replace", "path": CRATES, "old": "twenty", "new": "20"}
    answer = pin(repo, sentence="weighs 20 kilos", proposals=[{"title": "Digits", "edits": [edit]}], checked=[CRATES])
    repo.write("scale.py", "")
    assert broken(repo) == []
    repo.run("accept", answer["queued"][0]["id"])
    snapshot = repo.snapshot()
    memory = snapshot.require(str(repo.root / CRATES))
    assert broken(repo) and checking_of(snapshot, memory) == "all sentences checked today, 1 pinned"
    repo.write(CRATES, repo.read(CRATES).replace("20 kilos", "18 kilos"))
    assert broken(repo) == []


@pytest.mark.parametrize(
    ("old", "new", "stays"), [("scale.py", "src/scale.py", True), ("press-day", "x", True), ("twenty", "ten", False)]
)
def test_only_new_words_undo_a_check(repo, old, new, stays):
    pin(repo, checked=[CRATES])
    repo.write(CRATES, repo.read(CRATES).replace(old, new))
    snapshot = repo.snapshot()
    assert bool(unchecked(snapshot, [snapshot.require(str(repo.root / CRATES))])) is not stays


def test_a_bad_pin_is_refused_and_not_stored(repo):
    (repo.home / "own.py").write_text("KILOS = 20\n")
    (repo.root / "link.py").symlink_to(repo.home / "own.py")
    repo.write("keys.py", "DB_PASSWORD=wq7hzkd4mvx9tb\n")
    for evidence in (
        {**QUOTE, "path": "link.py"},
        {**QUOTE, "path": "~/own.py"},
        {"path": "keys.py", "quote": "wq7h"},
        {"path": ".git/HEAD", "quote": "ref"},
        {"commit": "abcdef12", "quote": "KILOS"},
        {"path": 3},
    ):
        assert pin(repo, evidence)["refused"], evidence
    assert pin(repo, sentence="Nobody wrote this.")["refused"]
    assert load_pins(repo.workspace().project).pins == ()


def test_the_first_format_is_read_and_purge_drops_a_pin_that_turns_out_to_hold_a_secret(repo):
    project = repo.workspace().project
    pin(repo)
    stored = [[CRATES, SAID, {"path": "scale.py", "quote": "open('wq7hzkd4mvx9tb')"}, 1.0, False, ""]]
    repo.write(pins_file(project).path, json.dumps({"version": 1, "pins": stored, "checks": [[1.0, "ab cd"]]}))
    assert broken(repo)
    repo.append(CRATES, "DB_PASSWORD=wq7hzkd4mvx9tb\n")
    assert "Drop 1 pin" in repo.run("purge").out
    assert load_pins(project).pins == ()


@pytest.mark.parametrize("damage", ["{", '{"version": 1, "pins": [], "checks": [[NaN, "ab"]]}'])
def test_damaged_pins_are_named_and_cost_no_proposal(repo, damage):
    pin(repo)
    repo.write(pins_file(repo.workspace().project).path, damage)
    assert "pins.json is damaged" in repo.run("audit").out
    answer = pin(repo, proposals=[{"title": "Sold", "edits": [{"op": "retire", "path": PRESS}]}])
    assert answer["queued"] and "damaged" in answer["refused"][0]["reason"]


def test_a_memory_that_the_answer_creates_may_be_called_checked(repo):
    edit = {"op": "create", "name": "bins", "type": "user", "description": "Bins", "body": "Bins are blue."}
    assert not pin(repo, proposals=[{"title": "Bins", "edits": [edit]}], checked=[f"{MEMORY}/bins.md"])["refused"]


def test_marking_several_as_still_true_settles_their_pins(repo):
    pin(repo)
    repo.write("scale.py", "")
    workspace, paths = repo.workspace(), [str(repo.root / path) for path in (CRATES, PRESS)]
    report = workspace.audit()
    workspace.apply(report.snapshot, settling_pins(report, paths, verifying_all(paths)).plan(report.snapshot))
    assert broken(repo) == [] and "verified" in repo.read(PRESS)


def test_an_absent_mask_does_not_tell_whether_an_absent_guess_is_right(repo):
    repo.write("keys.py", "DB_PASSWORD=wq7hzkd4mvx9tb\n")
    repo.commit()
    assert first_holders(repo.snapshot(), ["wq7h", f"={MASK}", MASK[:3]]) == {}


@pytest.mark.parametrize("guess", ["wq7hzkd4mvx9tb", "wq7hzkd4mvx9tc"])
def test_a_rewrite_does_not_tell_whether_it_has_guessed_a_secret(repo, guess):
    repo.append(CRATES, "\nDB_PASSWORD=wq7hzkd4mvx9tb\n")
    edit = {"op": "rewrite", "path": CRATES, "body": f"The crates say x{guess}x."}
    [refused] = AgentTools(repo.workspace()).propose([{"title": "Guess", "edits": [edit]}])["refused"]
    assert "Redact it first" in refused["reason"]


def test_a_pin_on_a_proposed_sentence_does_not_tell_whether_that_holds_a_files_secret(repo):
    repo.append(CRATES, "\nDB_PASSWORD=wq7hzkd4mvx9tb\n")
    refused = set()
    for said in ("Try wq7hzkd4mvx9tb now.", "Try wq7hzkd4mvx9tc now."):
        edit = {"op": "replace", "path": CRATES, "old": SAID, "new": said}
        answer = pin(repo, sentence=said, proposals=[{"title": "Guess", "edits": [edit]}])
        refused.add(tuple(each["reason"] for each in answer["refused"]))
    assert len(refused) == 1


def test_a_pin_stays_when_an_editor_curls_the_quotes(repo):
    repo.append(CRATES, '\nThe picker\'s "limit" is one crate.\n')
    pin(repo, sentence="is one crate")
    repo.write(CRATES, repo.read(CRATES).replace('\'s "limit"', "’s “limit”"))
    repo.write("scale.py", "")
    assert broken(repo)
