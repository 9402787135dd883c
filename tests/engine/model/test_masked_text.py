"""Edits work on masked text, and leave each secret where it was. Every value here is made up."""

import json

import pytest

from memtend_engine.errors import Refusal
from memtend_engine.matching.lost_text import Fate
from memtend_engine.plans import Intent
from memtend_engine.plans.edits import dismiss
from memtend_engine.text.words import digest
from memtend_engine.tidy.queue import Proposals
from support import MEMORY

BARN, SHED = "Qn7tLx2w" + "pear", "Zk4vMb8r" + "plum"
HIDDEN = "∗" * len(BARN)
LOGINS = f"{MEMORY}/logins.md"


def edited(box, body, change):
    path = box.memory("logins", "Logins", body)
    box.do(lambda edits: edits.write(path, change(edits.text(path))))
    return box.read(LOGINS).split("---\n\n")[1].rstrip()


def test_an_edit_on_the_line_of_a_secret_keeps_it(box):
    changed = edited(box, f"In the barn use password={BARN} daily.", lambda text: text.replace("daily", "weekly"))
    assert changed == f"In the barn use password={BARN} weekly."


def test_secrets_that_look_alike_follow_their_headings(box):
    def swap(text):
        return text.replace("Barn", "@").replace("Shed", "Barn").replace("@", "Shed")

    changed = edited(box, f"## Barn\npassword={BARN}\n## Shed\npassword={SHED}", swap)
    assert changed == f"## Shed\npassword={SHED}\n## Barn\npassword={BARN}"


def test_a_copy_within_the_file_stays_masked(box):
    changed = edited(box, f"Use password={BARN}", lambda text: text.replace("Use", f"See password={HIDDEN}\nUse"))
    assert changed == f"See password={HIDDEN}\nUse password={BARN}"


@pytest.mark.parametrize(("old", "new"), [("password=", "word "), ("Use", "Type")])
def test_an_edit_that_would_expose_or_confuse_secrets_is_refused(box, old, new):
    with pytest.raises(Refusal, match="Redact the secret first"):
        edited(box, f"Use password={BARN} here.\nUse password={SHED} there.", lambda text: text.replace(old, new))


def test_a_secret_is_not_moved_to_another_file(store):
    path = store.memory("logins", "Logins", f"Open the barn with password={BARN} at dawn.")
    store.write("CLAUDE.md", "# Rules\n")
    before = store.contents()
    assert "secret" in store.run("route", "--move", path, "--case", "project-instruction", "--apply", status=2).err
    assert "secret" in store.run("route", f"Always use password={BARN}", "--apply", "--new", status=2).err
    assert store.contents() == before


def test_a_secret_that_goes_with_its_twin_line_is_named(box):
    box.memory("barn", "Login", f"Open it with password={BARN} at dawn.")
    shed = box.memory("shed", "Login", f"Open it with password={SHED} at dawn.")
    losses = box.workspace().preview(Intent("Delete", lambda edits: edits.delete(shed))).losses()
    assert [loss.text for loss in losses if loss.fate is Fate.REDACTED] == [f"Open it with password={HIDDEN} at dawn."]


def test_a_dismissal_that_was_made_from_unmasked_text_holds(box):
    box.memory("logins", "Logins", f"Use password={BARN} at dawn.", kind="feedback")
    [finding] = box.findings("why-missing")
    box.do(lambda edits: dismiss(edits, {finding.id: digest(f"\nUse password={BARN} at dawn.\n")}))
    assert box.findings("why-missing") == []


def test_another_secret_in_the_place_of_a_dismissed_one_is_reported(box):
    box.memory("logins", "Logins", f"Use password={BARN}")
    box.run("dismiss", box.findings("secret")[0].id)
    box.write(LOGINS, box.read(LOGINS).replace(BARN, SHED))
    assert len(box.findings("secret")) == 1


def test_a_password_is_masked_and_redacted_where_another_file_repeats_it(box):
    box.memory("logins", "Logins", f"Use password={BARN}")
    box.run("changes", "--reviewed")
    box.memory("gate", f"Type {BARN} at the gate", f"The gate takes {BARN}.")
    assert BARN not in box.run("changes", "--diff").out
    assert BARN not in box.run("brief").out + box.run("list").out + box.run("delete", "gate", "--dry-run").out
    assert BARN not in box.run("fix", "--select", "secret", "--unsafe").out
    assert not any(BARN.encode() in raw for raw in box.contents().values())


def test_a_mask_is_never_written_without_a_word(box):
    path = box.write("CLAUDE.md", f"# Rules\n\n- The password is {BARN} today.\n- Type {BARN} at the gate.\n")
    box.memory("fans", "Fans")
    assert "in place of a secret" in box.run("route", "--move", f"{path}:4", "--type", "project", "--apply").out


def test_a_password_column_is_masked(box):
    box.memory("logins", "Logins", f"| Who | Password | Since |\n|---|---|---|\n| picker | `{BARN}` | 2024-Q1x |\n")
    assert [finding.quote for finding in box.findings("secret")] == [f"| picker | `{HIDDEN}` | 2024-Q1x |"]


@pytest.mark.parametrize(
    ("body", "old", "new"),
    [
        ("Open the gate.", "the gate", f"it with password={BARN}"),
        (f"| Who | Word |\n|---|---|\n| picker | {BARN} |", "Word", "Password"),
    ],
)
def test_a_secret_that_an_edit_brings_is_masked_in_the_plan(box, body, old, new):
    path = box.memory("logins", "Logins", body)
    plan = Intent("Edit", lambda edits: edits.write(path, edits.text(path).replace(old, new))).plan(box.snapshot())
    assert HIDDEN in plan.outcome[path].text and BARN not in plan.outcome[path].text


def replacing(old, new):
    return {"op": "replace", "path": LOGINS, "old": old, "new": new}


@pytest.mark.parametrize(
    "asking",
    [
        lambda guess: {"edits": [replacing(f"={guess[:5]}", "")]},
        lambda guess: {"edits": [replacing(f"password={guess}", "the vault")]},
        lambda guess: {"edits": [replacing("dawn", guess)]},
        lambda guess: {"edits": [replacing("Gate", guess), replacing(guess, "Door")]},
        lambda guess: {"edits": [replacing("=", f"={guess} or ")]},
        lambda guess: {"edits": [replacing("Gate", "Door")], "evidence": [{"absent": guess[:6]}]},
        lambda guess: {"edits": [replacing("Gate", "Door")], "evidence": [{"path": "gate.py", "quote": guess[:6]}]},
    ],
)
def test_a_right_guess_gets_the_same_answer_as_a_wrong_one(box, asking):
    box.memory("logins", "Logins", f"Gate\n\nUse password={BARN} at dawn.")
    box.write("gate.py", f'password = "{BARN}"\n')
    box.commit()
    answers = []
    for guess in (BARN, SHED):
        text = json.dumps({"schema": 1, "proposals": [{"title": "Ask", **asking(guess)}]})
        queued, refused = Proposals(box.workspace()).propose(text)
        answers.append((len(queued), [each.reason.replace(guess[:6], "") for each in refused]))
    assert answers[0] == answers[1]
