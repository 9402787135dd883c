import shutil
from dataclasses import replace
from datetime import date, timedelta

import pytest

from memtend_engine.code.definitions import defined_in, values_in
from memtend_engine.disk.git.run import Git
from memtend_engine.model.repository import Repository
from memtend_engine.reading.citations import cited_things
from memtend_engine.store.age import age_days
from memtend_engine.store.memory_edits import verifying
from memtend_engine.text.code import code_spans
from memtend_engine.text.mentions import find_mentions
from support import INDEX, MEMORY

STALE = ["stale-path", "stale-symbol", "stale-value"]
NOTE = f"{MEMORY}/note.md"
GRADER = "MIN_BRIX = {}\n\ndef {}(bin):\n    pass\n\nFLAGS = [{}]\n"


@pytest.fixture
def repo(store):
    store.write("src/grader.py", GRADER.format(11, "grade_bin", "'--skip-bruised'"))
    store.write("src/old_scale.py", "print('scale')\n")
    store.write("docs/spray.md", "# Spraying\n\nCopper before bud break.\n")
    store.write("tools/weigh/tare.sh", "echo tare\n")
    store.write("out/report.html", "<p>\n")
    store.commit(days_ago=20)
    store.git("mv", "docs/spray.md", "docs/sprays.md")
    store.git("mv", "tools/weigh", "tools/scales")
    store.git("rm", "-q", "src/old_scale.py", "out/report.html")
    store.write(".gitignore", "out/\n")
    store.write("src/grader.py", GRADER.format(12, "grade_one_bin", ""))
    store.commit(days_ago=5)
    return store


def stale(box, body=None):
    if body:
        box.memory("note", "A note", body)
    return [f for rule in STALE for f in box.findings(rule)]


def fix(box, finding, title):
    box.do(next(intent for intent in finding.fixes if intent.title.startswith(title)))


def age(box, name=NOTE):
    snapshot = box.snapshot()
    return age_days(snapshot, snapshot.require(box.path(name)))


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("See `a/b.py:12`, (c/d.md) and **e/f.ts**.", ["a/b.py", "c/d.md", "e/f.ts"]),
        ("Run `python tools/x.py --fast`, then a/b.md.", ["tools/x.py", "--fast", "a/b.md"]),
        ("`bash set_up.sh --wet | sort --stable` `git push --mirror`", ["set_up.sh", "--wet"]),
        ("`a/[id]/b.tsx` `a/My Notes.md` `a\\b.py`", ["a/[id]/b.tsx", "a/My Notes.md", "a\\b.py"]),
        ("See *a/b.py* and load_it().\n設定はc/d.pyにあります。", ["a/b.py", "load_it", "c/d.py"]),
        ("`${A_KEY}` `B_KEY=abc` `Ledger` `f(n_jobs=2)x` `n_jobs=2`", ["A_KEY", "B_KEY", "Ledger"]),
        ("`a/b.py::run_it` `Api.getUser(id)` `--dry-ish=1`", ["a/b.py", "run_it", "getUser", "--dry-ish"]),
        ("`MAX_N` is 3 and MIN_N = 2.", ["MAX_N", "MIN_N"]),
        ("`a/*.py` `a/<n>/b.md` `a/b/...` a/{x}/c.md https://h.example/a.md [a](b/c.md) `Node.js` `--help`", []),
        ("<!-- a/b.md --> [`a/b.md`](a/b.md) and/or `word` @docs/a.md", []),
    ],
)
def test_what_counts_as_a_mention(text, names):
    found = find_mentions(text, code_spans(text))
    assert [mention.name for mention in found] == names
    assert [text[mention.start : mention.end] for mention in found] == names


@pytest.mark.parametrize(
    "line",
    [
        "async def the_name(x):",
        "export const the_name = () => {",
        "func (s *Server) the_name() {",
        "pub(crate) fn the_name() {",
        "    private static List<int> the_name(int a)",
        "    private suspend fun the_name() {",
        "the_name() {",
        "the_name () {",
        "the_name: int = 3",
        "  the_name(id: string): void {",
        "macro_rules! the_name {",
    ],
)
def test_definitions_in_several_languages(line):
    assert defined_in(f"-{line}\n-    other_name(1)\n-    const local_name = 2\n".encode()) == ["the_name"]


def test_a_computed_value_is_no_literal():
    code = "export const MAX_N: number = 5;\nMAX_N = 5 * 60\nif MAX_N == 3:\n#define MAX_N 7\n"
    assert list(values_in(code, "MAX_N")) == [(1, "5"), (2, ""), (4, "7")]


def test_a_chain_of_moves_is_rewritten_in_every_file_without_renewing_them(repo):
    assert stale(repo) == []
    repo.git("mv", "docs/sprays.md", "docs/care.md")
    repo.commit()
    repo.write("CLAUDE.md", "Read ./docs/spray.md first.\n")
    repo.memory("note", "A note", "See `./docs/spray.md:3`.\nAlso ./docs/spray.md.", days_ago=9)
    repo.run("fix", "--select", "stale-path", "--unsafe")
    assert "`./docs/care.md:3`.\nAlso ./docs/care.md." in repo.read(NOTE) and "care" in repo.read("CLAUDE.md")
    assert stale(repo) == [] and age(repo) == 9


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("Scripts live in `tools/weigh/`.", "moved to tools/scales"),
        ("Run `weigh/tare.sh`.", "moved to tools/scales/tare.sh"),
        ("Weights come from `old_scale.py`.", "was deleted in"),
        ("Call `grade_bin()`.", "probably grade_one_bin"),
        ("Pass `--skip-bruised`.", "removed from src/grader.py"),
        ("We pick at `MIN_BRIX = 11`.", "is 12 in src/grader.py:1"),
        ("`MIN_BRIX` is set to 11.", "is 12"),
        ("`MIN_BRIX` (11) holds when it rains.", "is 12"),
        ("Use `src/old_scale.py` instead of guessing; it handles missing weights.", "was deleted in"),
        ("See `src/old_scale.py` and lib/legacy/fax.py.", "was deleted in"),
    ],
)
def test_a_warning_gives_its_proof_and_a_correction_settles_it(repo, body, message):
    [finding] = stale(repo, body)
    assert finding.severity == "warning" and message in finding.message
    fix(repo, finding, "Add a dated correction")
    assert body in repo.read(NOTE) and stale(repo) == []


@pytest.mark.parametrize(
    "body",
    [
        "Open `out/report.html`.",
        "`tare.sh` and `scales/tare.sh` zero it.",
        "We used `src/old_scale.py`. Then `src/old_scale.py` was deleted.",
        "Removed: `grader.grade_bin()`.",
        "`grade_bin` is now `grade_one_bin`.",
        "Create `src/planned.py` next.",
        "Call `never_here()`.",
        "It has `MIN_BRIX = 12.0`.",
        "`MIN_BRIX` is 3 times that of cider.",
        "Pages are like `src/[slug].py`, and `src/run grader.py` runs.",
    ],
)
def test_what_only_looks_stale(repo, body):
    assert stale(repo, body) == []


def test_a_file_that_git_never_knew_is_only_a_note(repo):
    assert [f.severity for f in stale(repo, "It is in `src/sorter.py`.")] == ["note"]


def test_a_file_rewritten_as_it_moved_is_followed_by_name(repo):
    repo.git("rm", "-q", "docs/sprays.md")
    repo.write("guide/sprays.md", "Nothing alike.\n")
    repo.commit()
    assert "moved to guide/sprays.md" in stale(repo, "See `docs/sprays.md`.")[0].message


def test_a_folder_is_followed_through_two_moves(repo):
    repo.git("mv", "tools/scales", "tools/mass")
    repo.commit()
    assert "moved to tools/mass" in stale(repo, "Look in `tools/weigh/`.")[0].message


@pytest.mark.parametrize(("old", "new"), [("./sort.sh", "./tools/sort_v2.sh"), ("sort_it.sh", "tools/sort_v2.sh")])
def test_a_script_that_left_the_root_is_rewritten_with_its_folder(repo, old, new):
    repo.write(old, "echo sorting\n")
    repo.commit()
    repo.git("mv", old, new)
    repo.commit()
    fix(repo, stale(repo, f"Run `bash {old}`.")[0], "Rewrite")
    assert f"`bash {new}`" in repo.read(NOTE)


@pytest.mark.parametrize(
    ("file", "before", "after", "body", "message"),
    [
        ("a.py", "def get_conn(url):\n  pass", "def open_db(url):\n  pass", "`get_conn()`", "probably open_db"),
        ("a.py", "def parse(x):", "", "`a.parse()`", "was removed"),
        ("a.py", "batch_size = 8", "batch_size = 16", "`batch_size = 8`", "is 16"),
        ("a.py", "", "def f():\n    batch_size = 16", "`batch_size = 8`", None),
        ("a.py", "", "WAIT_MS = 30000", "`WAIT_MS` is 30 seconds.", None),
        ("a.go", "const (\n\tMaxBins = 3\n)", "const (\n)", "`MaxBins`", "was removed"),
        ("a.go", "const (\n\tMaxBins = 3\n)", "const (\n\tMaxBins = 4\n)", "`MaxBins = 3`", "is 4"),
        ("a.go", 'v := flag.Bool("no-tare", false, "")', "", "`--no-tare`", "was removed"),
        ("a.rs", "  #[arg(long)]\n  no_tare: bool,", "", "`--no-tare`", "was removed"),
        ("a.rs", 'flag("--no-tare")', "  #[arg(long)]\n  no_tare: bool,", "`--no-tare`", None),
    ],
)
def test_changes_in_several_languages(store, file, before, after, body, message):
    for code in (before, after):
        store.write(file, f"{code}\n")
        store.commit()
    assert [message in finding.message for finding in stale(store, body)] == [True] * bool(message)


def test_the_working_tree_wins_over_the_cache(repo):
    assert len(stale(repo, "Call `grade_bin()`.")) == 1
    repo.write("README.md", "grade_bin\n")
    assert len(stale(repo)) == 1
    repo.write("src/compat.py", "grade_bin = None\n")
    assert stale(repo) == []
    repo.write("src/compat.py", "")
    assert len(stale(repo)) == 1


def test_a_rewound_history_is_read_again(repo):
    repo.write(".git/info/exclude", "note.md\n")
    assert len(stale(repo, "See `docs/spray.md` and `grade_bin()`.")) == 2
    repo.git("reset", "-q", "--hard", "HEAD~")
    assert stale(repo) == []


def test_values_are_updated_but_never_from_tests_or_rivals(repo):
    repo.write("tests/test_grader.py", "MIN_BRIX = 1\n")
    fix(repo, stale(repo, "We pick at `MIN_BRIX = 11`.")[0], "Say")
    assert "`MIN_BRIX = 12`" in repo.read(NOTE)
    repo.write("src/cider.py", "MIN_BRIX = 9\n")
    assert stale(repo, "We pick at `MIN_BRIX = 11`.") == []


def test_the_editor_gets_a_state_for_each_thing(repo):
    path = repo.memory("note", "A note", "`src/grader.py` `grade_bin()`\n`json.loads()` `MIN_BRIX = 12`")
    snapshot = repo.snapshot()
    assert cited_things(snapshot, snapshot.require(path)) == [
        ("src/grader.py", 8, "verified"),
        ("grade_bin", 8, "gone"),
        ("loads", 9, "unknown"),
        ("MIN_BRIX = 12", 9, "verified"),
    ]


def test_the_users_own_instructions_are_not_judged_by_this_project(repo):
    repo.write(str(repo.home / ".claude/CLAUDE.md"), "Read `docs/spray.md`.\n")
    assert stale(repo) == []


def test_less_is_claimed_with_less_history(repo, monkeypatch):
    repo.memory("note", "A note", "See `docs/spray.md` and `grade_bin()`.")
    repo.commit()
    shallow = replace(repo, root=repo.home / "shallow")
    repo.git("clone", "-q", "--depth=1", f"file://{repo.root}", str(shallow.root))
    [finding] = stale(shallow)
    assert finding.severity == "note" and "shallow" in finding.proof[-1]
    shallow.git("fetch", "-q", "--unshallow")
    assert [f.severity for f in stale(shallow)] == ["warning", "warning"]
    shutil.rmtree(shallow.root / ".git")
    assert "not in a git repository" in stale(shallow)[0].proof[-1]
    monkeypatch.setenv("PATH", str(repo.home))
    assert "not installed" in repo.snapshot().evidence(Repository).limits[0]


def test_nothing_that_the_repository_configures_is_run(repo):
    mark = repo.home / "ran"
    hook = repo.write("hook.sh", f"#!/bin/sh\ntouch {mark}\n")
    (repo.root / "hook.sh").chmod(0o755)
    repo.write(".gitattributes", "* diff=own filter=own\n")
    for key in ("core.fsmonitor", "core.pager", "diff.external", "diff.own.textconv", "filter.own.clean"):
        repo.git("config", key, hook)
    assert len(stale(repo, "See `docs/spray.md` and `grade_bin()`.")) == 2
    assert not mark.exists()


def test_git_is_asked_in_batches_and_never_with_a_memorys_words(repo, monkeypatch):
    asked, command = [], Git._command
    monkeypatch.setattr(Git, "_command", lambda git, arguments: asked.append(arguments) or command(git, arguments))
    repo.memory("note", "A note", " ".join(f"`src/zebra{n}.py` `zebra_{n}()` `--zebra{n}`" for n in range(50)))
    repo.snapshot()
    assert len(asked) <= 11 and "zebra" not in str(asked)
    asked.clear()
    repo.snapshot()
    assert [arguments[0] for arguments in asked] == ["rev-parse", "ls-files", "check-ignore", "check-ignore"]


def test_repairs_and_moves_do_not_make_a_memory_young(store):
    store.memory("draft", "A note", "Prune in [[bin-labels]] winter.")
    store.commit(days_ago=50)
    store.git("mv", f"{MEMORY}/draft.md", NOTE)
    store.commit(days_ago=20)
    store.memory("note", "Reworded", "Prune in [[press-day]] winter.", indexed=False)
    assert age(store) == 50
    store.commit(days_ago=10)
    assert age(store) == 50
    store.append(NOTE, "And summer.\n")
    assert age(store) == 0
    store.commit(days_ago=3)
    assert age(store) == 3


def test_a_long_run_of_repairs_does_not_make_a_memory_young(store):
    for n in range(9):
        store.memory("note", f"Wording {n}", "Prune in winter." if n else "Prune.", indexed=not n)
        store.commit(days_ago=50 - n)
    assert age(store) == 49


@pytest.mark.parametrize(("days_ago", "expected"), [(40, 40), (-400, 7)])
def test_frontmatter_dates_win_unless_they_lie_ahead(store, days_ago, expected):
    store.write(NOTE, f"---\nmodified: {date.today() - timedelta(days_ago)}T10:00:00Z\n---\nText\n", days_ago=7)
    assert age(store) == expected


@pytest.mark.parametrize(
    ("body", "days", "is_aged"),
    [
        ("Grafts took.", 29, False),
        ("Grafts took.", 30, True),
        ("Next step: grafting.", 16, True),
        ("Next step: grafting.", 14, False),
        (f"Grafting is due on {date.today() - timedelta(3)}.", 16, True),
        (f"Grafted on {date.today() - timedelta(17)}.", 16, False),
    ],
)
def test_what_speaks_of_the_moment_decays_sooner(store, body, days, is_aged):
    store.memory("note", "Grafting", body, kind="project", days_ago=days)
    assert bool(store.findings("aged")) == is_aged


def test_a_sessions_confirmation_renews_a_memory(store):
    store.run("verify", store.memory("note", "Grafting", kind="project", days_ago=60), "--session", "one")
    assert age(store) == 0


def test_the_setting_moves_the_threshold(store):
    store.memory("note", "Grading", "Half done.", kind="project", days_ago=40)
    assert store.findings("aged")
    store.write(".memtend.toml", "aged_days = 60\n")
    assert store.findings("aged") == []


def test_each_answer_to_an_aged_memory(store):
    path = store.memory("note", "Grafting", "Half done.", kind="project", star="⭐ ACTIVE: ", days_ago=60)
    store.memory("later", "Budding", "Follows [[note]].", kind="project")
    before, [finding] = store.contents(), store.findings("aged")
    for title in ("Mark", "Supersede", "Archive", "Delete"):
        fix(store, finding, title)
        assert store.findings("aged") == [] and store.findings("index-dead-link") == [], title
        store.run("undo")
        assert store.contents() == before
    fix(store, finding, "Sink")
    assert store.read(INDEX).splitlines()[-1].startswith("- [note]")
    store.do(verifying(path))
    assert f"  type: project\n  verified: {date.today()}\n" in store.read(NOTE)


@pytest.mark.parametrize("folder", ["retired", "superseded", "legacy"])
def test_a_path_is_not_sent_unasked_to_a_file_that_was_put_away(store, folder):
    store.write("docs/pruning.md", "Cut above a bud.\n" * 20)
    store.memory("pruning", "How to prune", "Follow `docs/pruning.md`.")
    store.commit(days_ago=3)
    (store.root / "docs" / folder).mkdir()
    store.git("mv", "docs/pruning.md", f"docs/{folder}/pruning.md")
    store.commit()
    [finding] = store.findings("stale-path")
    assert finding.fixes[0].kind == "update-path" and not finding.fixes[0].recommended
