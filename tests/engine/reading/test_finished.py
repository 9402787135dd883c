import pytest

from memtend_engine.instructions.load import entry_cost
from memtend_engine.reading.finished import finished_work, likely_finished, sweep_order
from support import INDEX, MEMORY

DONE = "**DONE.** Merged as PR #101. 93 tests green."


def judged(box, path):
    snapshot = box.snapshot()
    return finished_work(snapshot, snapshot.require(path))


@pytest.mark.parametrize(
    ("name", "description", "body", "kind", "is_over"),
    [
        ("press", "The press, COMPLETE", DONE, "project", True),
        ("press", "The press", "".join(f"- Step {n} DONE\n" for n in range(5)), "project", True),
        ("session-2026-03-01", "Pressing day", "Wir haben gepresst.", "project", True),
        ("press", "Apples are pressed twice", "The second run gives a third more.", "project", False),
        ("press", "Delete merged branches", "Once the work is done.", "project", False),
        ("adr-0004-press", "The press, COMPLETE", DONE, "project", False),
        ("press", "The press, COMPLETE", DONE, "feedback", False),
    ],
)
def test_what_is_finished_work(store, name, description, body, kind, is_over):
    assert judged(store, store.memory(name, description, body, kind=kind, days_ago=40)).is_likely == is_over


def test_the_frontier_is_not_finished_work(store):
    recent = store.memory("state", "Current state: sprint 4 closed, sprint 5 active", DONE, kind="project")
    starred = store.memory("press", "The press, COMPLETE", DONE, kind="project", star="⭐⭐ ACTIVE: ")
    assert not judged(store, recent).is_likely and judged(store, starred) is None


def test_git_and_a_later_member_are_signs_in_any_language(store):
    path = store.memory("101-presse", "Die Presse", "Zwei Schrauben.", kind="project")
    store.memory("102-fass", "Das Fass", "Eiche.", kind="project")
    store.commit(days_ago=3)
    assert not judged(store, path).is_likely
    store.git("commit", "-q", "--allow-empty", "-m", "Presse (#101)")
    finished = judged(store, path)
    assert finished.is_likely and finished.reasons == ("#101 was merged", "later work followed")
    assert sweep_order(store.snapshot())[0].memory.path == path


def test_faint_signs_can_tip_a_memory_over(store):
    path = store.memory("press", "The press", "**DONE.** It came as #101, on feat/press, in COMMIT.", kind="project")
    store.commit(days_ago=3)
    store.git("commit", "-q", "--allow-empty", "-m", "Press (#101)")
    text = (store.root / path).read_text()
    (store.root / path).write_text(text.replace("COMMIT", store.git("rev-parse", "HEAD")[:9]))
    snapshot = store.snapshot()
    finished = likely_finished(snapshot, snapshot.require(path))
    assert finished.score == 0.5 and finished.reasons[:3] == ("says DONE", "names a branch", "#101 was merged")


def test_the_lines_that_may_be_a_lesson(store):
    lesson = "Never oil the screws, because the oil reaches the juice."
    body = f"{DONE}\n\nWe went with the oak frame from the second quote.\n\n## Lessons\n- {lesson}\n"
    assert [line.text for line in judged(store, store.memory("press", "Done", body)).lessons] == [lesson]
    assert judged(store, store.memory("barrel", "Done", DONE)).lessons == []


def test_one_row_says_what_share_of_the_index_it_takes_and_replaces_aged(store):
    paths = [store.memory(name, "COMPLETE", DONE, kind="project", days_ago=90) for name in ("press", "barrel")]
    snapshot, found = store.snapshot(), store.findings("finished-work")
    saved = sum(entry_cost(snapshot, path).units for path in paths)
    share = round(100 * saved / len(store.read(INDEX).strip()))
    assert {(f.cause, f.view) for f in found} == {
        (f"Notes on finished work take {share}% of the index's text", "sweep")
    }
    assert len(found) == 2 and store.findings("aged") == []
    assert found[0].fixes[0].kind == "archive" and not any(fix.recommended for fix in found[0].fixes)
    before = len(store.read(INDEX))
    for finding in found:
        store.do(finding.fixes[0])
    assert before - len(store.read(INDEX)) == saved and store.findings("finished-work") == []


def test_a_log_that_has_left_the_index_is_swept_but_not_reported(store):
    path = store.memory("session-2026-03-01", "Pressing day", kind="project", indexed=False, days_ago=40)
    assert judged(store, path).is_likely and store.findings("finished-work") == []


def test_a_dormant_project_does_not_rot(store):
    store.memory("older", "Grafts took", kind="project")
    store.commit(days_ago=200)
    store.memory("last", "Next step: budding", kind="project")
    store.commit(days_ago=100)
    assert [finding.path for finding in store.findings("aged")] == [store.path(f"{MEMORY}/older.md")]
    store.commit()
    assert len(store.findings("aged")) == 2


def test_remarks_on_a_plan_are_swept_before_a_plain_fact(store):
    body = "The plan has a gap: Task 2 needs the pump of Task 4. The plan should swap them; see line 120 of the plan."
    remarks = judged(store, store.memory("review", "Order of the work", body, kind="project"))
    fact = judged(store, store.memory("press", "Apples are pressed twice", kind="project"))
    assert remarks.score > fact.score and not remarks.is_likely


@pytest.mark.parametrize(
    ("written", "kept"),
    [
        ("Lesson: always oil the screws before a pressing.", "Always oil the screws before a pressing."),
        ("**Key gotcha:** pressctl needs the lid to be shut.", "pressctl needs the lid to be shut."),
        ("**Lesson: never oil the screws in the autumn.**", "**Lesson: never oil the screws in the autumn.**"),
        (
            "Oak frames: never leave them out in the rain, a lesson.",
            "Oak frames: never leave them out in the rain, a lesson.",
        ),
    ],
)
def test_a_lesson_loses_only_its_label(store, written, kept):
    assert judged(store, store.memory("press", "Done", f"{DONE}\n\n{written}")).lessons[0].text == kept


@pytest.mark.parametrize(
    ("description", "body"),
    [
        ("The press, deployed 2026-03-01", "Deployed 2026-03-01. It holds forty crates."),
        ("Leaks FIXED; 2 open concerns", DONE),
        ("Leaks FIXED; check this before reporting one", DONE),
        ("The press, COMPLETE", f"{DONE}\n\n## Pending\nThe second screw."),
    ],
)
def test_what_is_still_in_use_is_not_finished_work(store, description, body):
    assert not judged(store, store.memory("press", description, body, kind="project", days_ago=40)).is_likely


def test_what_the_instructions_name_is_not_finished_work(store):
    path = store.memory("press", "The press, COMPLETE", DONE, kind="project", days_ago=40)
    store.write("CLAUDE.md", f"Begin with `{MEMORY}/press.md`.\n")
    assert not judged(store, path).is_likely


@pytest.mark.parametrize(
    ("first", "second", "is_series"),
    [("v2-press", "v11-yields", False), ("v2-press", "v11-press", True), ("sprint-2-press", "sprint-11-yields", True)],
)
def test_a_series_needs_more_than_a_number(store, first, second, is_series):
    path = store.memory(first, "The press")
    store.memory(second, "The yields")
    assert (f"{second} came after it" in judged(store, path).reasons) == is_series


@pytest.mark.parametrize("use", ["", "first", "named", "list"])
def test_what_the_agent_relies_on_is_never_likely_finished(store, use):
    items = "".join(f"- [[{name}]] DONE\n" for name in "abcde") if use == "list" else "- Step DONE\n" * 5
    for name in "abcde":
        store.memory(name, f"Row {name}")
    summary = "The press, COMPLETE" + " (read first)" * (use == "first")
    path = store.memory("press", summary, f"{DONE}\n{items}", kind="project", days_ago=40)
    store.write("CLAUDE.md", "Add each pressing to press.md.\n" if use == "named" else "Shut the gate.\n")
    assert judged(store, path).is_likely == (not use)
