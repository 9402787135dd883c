import pytest

from support import INDEX, MEMORY

NOTE = f"{MEMORY}/note.md"


def say(box, message, days_ago=2):
    box.git("add", "-A")
    box.git("commit", "-q", "--allow-empty", "-m", message, days_ago=days_ago)


@pytest.fixture
def noted(store):
    """Commits a project memory with this text, twelve days ago."""

    def write(body, description="State of the orchard"):
        store.write("src/app.py", "def water(): pass\n")
        store.memory("note", description, body, kind="project")
        store.commit(days_ago=12)
        return store

    return write


def subjects(box):
    return [(finding.subject, finding.severity) for finding in box.findings("stale-status")]


@pytest.mark.parametrize(
    ("text", "subject"),
    [
        ("Not built yet: `src/press.py`.", "src/press.py"),
        ("`press.py` does not exist yet.", "press.py"),
        ("`src/press.py` is not\n  built yet.", "src/press.py"),
        ("TODO: write `src/press.py`.", "src/press.py"),
        ("`src/press.py` 未实现", "src/press.py"),
        ("## Update 2026-03-01\nNot built yet: `src/press.py`.", "src/press.py"),
        ("Retries in `src/press.py` are not implemented yet.", None),
        ("Not built yet: `src/bottle.py`.", None),
        ("Not built yet: `src/app.py`.", None),
        ("If `src/press.py` does not exist yet, copy it.", None),
        ("- [x] Not built yet: `src/press.py`", None),
        ("```\nNot built yet: src/press.py\n```", None),
    ],
)
def test_what_is_called_unbuilt_and_has_been_added(noted, text, subject):
    box = noted(text)
    assert subjects(box) == []
    box.write("src/press.py", "def press_apples(): pass\n")
    say(box, "Press apples")
    assert subjects(box) == ([(subject, "warning")] if subject else [])


@pytest.mark.parametrize(
    ("text", "message", "subject"),
    [
        ("PR #412 is open.", "Add the press (#412)", "#412"),
        ("PR 412 is awaiting review.", "Merge pull request #412 from ann/press", "#412"),
        ("Open PR: #412.", "Add the press\n\nSee merge request farm/orchard!412", "#412"),
        ("| #73 press | Ready to implement |", "Add the press\n\nCloses #73", "#73"),
        ("`feat/press` is not merged yet.", "Merge branch 'feat/press'", "feat/press"),
        ("PR #41 is open.", "Add the press (#412)", None),
        ("PR #412 is open.", "Prepare for #412", None),
        ("PR #412 is open.", 'Revert "Add the press (#412)" (#413)', None),
        ("PR #412 was open for a week.", "Add the press (#412)", None),
        ("PR #412 merged; #413 is open.", "Add the press (#412)", None),
        ("PR #412 is not yet deployed.", "Add the press (#412)", None),
        ("The upstream PR #412 is open.", "Add the press (#412)", None),
        ("ann/tools#412 is open.", "Add the press (#412)", None),
        ("Open question on #412.", "Add the press (#412)", None),
        ("Next: PR3, the labels.", "Add the press (#3)", None),
        ("PR #412 found what the built-in review missed.", "Add the press (#412)", None),
    ],
)
def test_what_is_called_open_and_has_been_merged(noted, text, message, subject):
    box = noted(text)
    say(box, message)
    assert subjects(box) == ([(subject, "warning")] if subject else [])


def test_a_number_that_was_settled_long_before_is_only_a_note(store):
    store.commit(days_ago=90)
    say(store, "Add the press (#7)", days_ago=80)
    store.memory("note", "The pump", "PR #7 is open.", kind="project")
    assert subjects(store) == [("#7", "note")]


def test_a_sentence_keeps_its_own_age_in_a_memory_that_is_added_to(noted):
    box = noted("Not built yet: `src/press.py`.")
    box.write("src/press.py", "pass\n")
    say(box, "Press apples", days_ago=6)
    box.append(NOTE, "\nThe barrels have come.\n")
    say(box, "Note the barrels")
    [finding] = box.findings("stale-status")
    assert finding.quote == "Not built yet: `src/press.py`." and "Press apples" in finding.proof[0]


def test_a_defect_in_a_file_that_has_changed_since_is_a_note(noted):
    box = noted("It is `src/app.py` that floods.", "A bug in app.py floods the rows")
    assert subjects(box) == []
    box.write("src/app.py", "def water(): return\n")
    say(box, "Stop flooding the rows")
    assert subjects(box) == [("src/app.py", "note")]


@pytest.mark.parametrize(
    ("opened", "closed", "is_answered"),
    [
        ("## OPEN QUESTION: which press to buy", "## RESOLVED: which press to buy", True),
        ("Next: phase 2.", "Phase 2 shipped on Friday.", True),
        ("Next: phase 2.", "Phase 1 shipped on Friday.", False),
        ("Next: phase 2.", "Once phase 2 is done, rest.", False),
        ("Phase 2 is not merged.", "Phase 2 is done.", False),
        ("TODO: label the barrels.", "DONE: wash the barrels.", False),
    ],
)
@pytest.mark.parametrize("order", [1, -1])
def test_what_the_same_file_has_answered(store, opened, closed, is_answered, order):
    store.memory("note", "The press", "\n\n".join([opened, closed][::order]), kind="project")
    assert [severity for _, severity in subjects(store)] == ["note"] * is_answered


@pytest.mark.parametrize(
    ("text", "marked"),
    [
        ("PR #412 is open. Wait.", "PR #412 is open (since done in {}). Wait."),
        ("| #412 | open |", "open (since done in {}) |"),
    ],
)
def test_marking_it_as_done_is_offered_and_ends_the_finding(noted, text, marked):
    box = noted(text)
    say(box, "Add the press (#412)")
    [finding] = box.findings("stale-status")
    assert not any(fix.recommended for fix in finding.fixes)
    box.do(finding.fixes[0])
    assert marked.format(box.git("rev-parse", "HEAD")[:7]) in box.read(NOTE) and subjects(box) == []


def test_an_index_line_is_checked_against_git(noted):
    box = noted("The press.", "PR #412 is open")
    say(box, "Add the press (#412)")
    found = box.findings("stale-status")
    assert {finding.path for finding in found} == {box.path(INDEX)}
    for finding in found:
        box.do(finding.fixes[0])
    assert subjects(box) == []


def test_a_dated_log_has_no_open_work(store):
    store.memory("session-2026-03-01", "The day", "PR #412 is open.", kind="project")
    store.commit(days_ago=12)
    say(store, "Add the press (#412)")
    assert subjects(store) == []


def test_of_two_sentences_with_the_same_words_the_open_one_is_marked(noted):
    box = noted("- [x] PR #412 is open\n- PR #412 is open\n")
    say(box, "Add the pump (#412)")
    box.do(box.findings("stale-status")[0].fixes[0])
    assert "- [x] PR #412 is open\n- PR #412 is open (since done" in box.read(NOTE)


def test_open_work_in_a_note_that_is_over_is_only_a_note(store):
    store.memory("note", "The pump shipped (#7)", "The pump is done.\n\nPR #7 is open.", kind="project")
    store.commit(days_ago=60)
    say(store, "Add the pump (#7)", days_ago=50)
    assert subjects(store) == [("#7", "note")]
