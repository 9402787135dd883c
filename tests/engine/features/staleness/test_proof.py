"""A warning has the right proof, what is only likely is a note, and a fix changes what the proof covers."""

from dataclasses import replace

import pytest

from memtend_engine.audit.choices import dismissal
from memtend_engine.disk.git import stretches
from memtend_engine.disk.git.run import Git
from memtend_engine.model.repository import Repository
from memtend_engine.text.language import is_foreign
from support import MEMORY

NOTE = f"{MEMORY}/note.md"


def history(box, *states):
    """One commit for each state, which maps paths to their text, or to None for a deletion."""
    for n, files in enumerate(states):
        for path, text in files.items():
            box.git("rm", "-q", path) if text is None else box.write(path, text)
        box.commit(days_ago=3 * (len(states) - n))


def found(box, rule, body, kind="project"):
    box.memory("note", "A note", body, kind=kind)
    return box.findings(rule)


def recommended(finding):
    return [fix for fix in finding.fixes if fix.recommended]


def lines_of(word):
    return "".join(f"{word} step {n}\n" for n in range(12))


@pytest.mark.parametrize(
    ("body", "kind", "levels"),
    [
        ("Weigh with `src/scale.py`.", "project", ["warning"]),
        ("Used by: `src/scale.py`.", "project", ["warning"]),
        ("Call the shared `src/scale.py`.", "project", ["warning"]),
        ("Edit `src/scale.py` if the tare was wrong.", "project", ["warning"]),
        ("`src/scale.py` was slow.\n\nWeigh with `src/scale.py`.", "project", ["warning"]),
        ('Name a file, e.g. "see `src/scale.py`".', "project", ["note"]),
        ("Tuned `src/scale.py` for pears.", "project", ["note"]),
        ("Mara rewired the loader in `src/scale.py`.", "project", ["note"]),
        ("Tare check PASS (`src/scale.py`).", "project", ["note"]),
        ("`tare()` was removed; weigh with `src/scale.py`.", "project", ["note"]),
        ("`src/scale.py` — removed in spring.", "project", []),
        ("- [x] Tare in `src/scale.py`", "project", []),
        ("Весы в `src/scale.py`.", "project", ["note"]),
        ("El peso se calcula con `src/scale.py`.", "project", ["note"]),
        ("Весы в `src/scale.py`.", "reference", ["warning"]),
    ],
)
def test_how_sure_a_sentence_makes_it(store, body, kind, levels):
    history(store, {"src/scale.py": "x = 1\n", "src/keep.py": ""}, {"src/scale.py": None})
    findings = found(store, "stale-path", body, kind)
    assert [f.severity for f in findings] == levels
    assert all("src/scale.py" in f.quote and "commit" in f.proof[0] and not recommended(f) for f in findings)


@pytest.mark.parametrize(
    ("prose", "foreign"),
    [("Tare first", False), ("Café is on the list", False), ("先に風袋を引く", True), ("Das ist nicht neu", True)],
)
def test_telling_english_from_other_languages(prose, foreign):
    assert is_foreign(prose) == foreign


def test_a_rewrite_leaves_the_past_alone(store):
    history(store, {"docs/a.md": lines_of("a")}, {"docs/a.md": None, "guide/a.md": lines_of("a")})
    rest = "\n\nFinished `docs/a.md` on Monday.\n\n- [x] Draft `docs/a.md`"
    warning = next(f for f in found(store, "stale-path", f"Read `docs/a.md`.{rest}") if f.severity == "warning")
    store.do(*recommended(warning))
    assert f"Read `guide/a.md`.{rest}" in store.read(NOTE)
    assert not any(map(recommended, store.findings("stale-path")))


def test_a_folder_that_moved_is_one_cause(store):
    before = {f"plans/fruit/{name}": lines_of(name) for name in ("pears.md", "plums.md", "sort.py")}
    history(store, before, {**dict.fromkeys(before), **{f"(old)x/{path}": text for path, text in before.items()}})
    findings = found(store, "stale-path", "See `plans/fruit/pears.md`, `plans/fruit/` and plans/fruit/plums.md.")
    assert len({f.cause for f in findings}) == 1
    assert [bool(recommended(f)) for f in findings] == [True, True, False]  # brackets need a code span


def test_a_folder_of_documents_may_only_have_been_emptied(store):
    before = {f"inbox/new/{name}.md": lines_of(name) for name in ("pears", "plums")}
    history(store, before, {**dict.fromkeys(before), **{p.replace("new", "done"): t for p, t in before.items()}})
    [finding] = found(store, "stale-path", "Look in `inbox/new/`.")
    assert finding.fixes[0].kind == "update-path" and not recommended(finding)


@pytest.mark.parametrize(
    ("after", "story"),
    [
        ({"lib/sort/a.py": "a = 1\n", "lib/sort/b.py": "b = 2\n"}, "became the folder lib/sort/"),
        ({"tools/sort.py": "unlike = True\n"}, "probably moved to tools/sort.py"),
        ({"archive/sort.py": lines_of("sort")}, "moved to archive/sort.py"),
    ],
)
def test_a_new_place_that_needs_judgement_is_only_offered(store, after, story):
    history(store, {"lib/sort.py": lines_of("sort")}, {"lib/sort.py": None, **after})
    [finding] = found(store, "stale-path", "Sorting is in `lib/sort.py`.")
    assert story in finding.message and finding.fixes[0].kind == "update-path" and not recommended(finding)


def test_a_queue_that_ran_dry_did_not_move(store):
    tickets = {f"ready/t{n}.md": lines_of(f"t{n}") for n in range(3)}
    moves = ({path: None, f"week{n}/t{n}.md": text} for n, (path, text) in enumerate(tickets.items()))
    history(store, tickets, *moves)
    [finding] = found(store, "stale-path", "Take work from `ready/`.")
    assert "was emptied" in finding.message and not recommended(finding)


def test_a_subfolders_instructions_mean_their_own_folder(store):
    files = {"web/src/a.ts": lines_of("a"), "api/src/a.ts": lines_of("b"), "web/CLAUDE.md": "Start in `src/a.ts`.\n"}
    history(store, files, {"web/src/a.ts": None, "api/src/a.ts": None, "web/src/b.ts": lines_of("a")})
    store.do(*recommended(*store.findings("stale-path")))
    assert store.read("web/CLAUDE.md") == "Start in `src/b.ts`.\n"


@pytest.mark.parametrize(
    ("file", "code", "body", "grades"),
    [
        ("a.py", "MAX_BINS = 4", "- `MAX_BINS = 3`", [True]),
        ("a.py", "MAX_BINS = 4", "Bruising halved with `MAX_BINS = 3`.", [False]),
        ("a.py", "MAX_BINS = 4", "It has `MAX_BINS = 3`, so 3 trips.", [False]),
        ("a.py", "MAX_BINS = 4", "It has `MAX_BINS = 3` (one pallet).", [False]),
        ("a.scene", "MAX_BINS = 4", "It has `MAX_BINS = 3`.", []),
        ("a.sh", "MAX_BINS=4\n[ $1 ] && MAX_BINS=3", "It has `MAX_BINS = 3`.", []),
        ("a.sh", 'BIN_DIR="${BIN_DIR:-/a}"', 'It has `BIN_DIR="/a"`.', []),
        ("vendor/a.py", "MAX_BINS = 4", "It has `MAX_BINS = 3`.", []),
    ],
)
def test_a_value_is_rewritten_only_where_the_code_settles_it(store, file, code, body, grades):
    history(store, {file: f"{code}\n"})
    assert [bool(recommended(f)) for f in found(store, "stale-value", body)] == grades


def test_a_long_history_names_the_very_commit_through_a_move(store, monkeypatch):
    monkeypatch.setattr(stretches, "_MOST_STRETCHES", 2)
    code = "".join(f"def step_{n}():\n    pass\n" for n in range(9))
    history(store, {"a.py": f"{code}def wash_bin():\n"}, {"a.py": None, "b.py": f"{code}def wash_bin():\n"})
    history(store, {"b.py": code})
    removal = store.git("rev-parse", "HEAD")[:7]
    history(store, *({"c.py": f"n = {n}\n"} for n in range(8)))
    [finding] = found(store, "stale-symbol", "Call `wash_bin()`.")
    assert f"from b.py in {removal}" in finding.message


def test_a_move_into_the_tests_is_not_the_removal(store):
    code = "".join(f"def step_{n}():\n    pass\n" for n in range(9))
    moved = {"a.py": None, "tests/a.py": f"{code}def wash_bin():\n    pass\n"}
    history(store, {"a.py": f"{code}def wash_bin():\n"}, moved, {"tests/a.py": code})
    [finding] = found(store, "stale-symbol", "Call `wash_bin()`.")
    assert f"from tests/a.py in {store.git('rev-parse', 'HEAD')[:7]}" in finding.message


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_a_flag_is_lost_although_its_neighbour_has_the_same_attribute(store, ending):
    tare, wash = (f"  #[arg(long)]{ending}  {name}: bool,{ending}" for name in ("no_tare", "no_wash"))
    history(store, {"a.rs": wash + tare}, {"a.rs": wash})
    assert [f.subject for f in found(store, "stale-symbol", "Pass `--no-tare` or `--no-wash`.")] == ["--no-tare"]


def test_a_missing_object_within_a_stretch_hides_no_other_commit(store, monkeypatch):
    monkeypatch.setattr(stretches, "_MOST_STRETCHES", 2)
    history(store, *({"a.py": f"def wash_bin():\n    return {n}\n"} for n in range(3)), {"a.py": "n = 1\n"})
    blob = store.git("rev-parse", "HEAD~2:a.py").strip()
    history(store, *({"c.py": f"n = {n}\n"} for n in range(3)))
    (store.root / ".git/objects" / blob[:2] / blob[2:]).unlink()
    assert [f.subject for f in found(store, "stale-symbol", "Call `wash_bin()`.")] == ["wash_bin"]


def test_a_missing_object_costs_only_its_own_file_until_it_is_back(store):
    first = {"a.py": "def wash_bin():\n", "b.py": "def dry_bin():\n", "docs/a.md": lines_of("a")}
    moved = {"docs/a.md": None, "docs/b.md": lines_of("a") + "more\n"}
    history(store, first, moved, {"a.py": "", "b.py": None, "c.py": "unlike = 1\n"})
    blob = store.git("rev-parse", "HEAD~:b.py").strip()
    place = store.root / ".git/objects" / blob[:2] / blob[2:]
    place.rename(store.home / "blob")
    body = "Call `wash_bin()` and `dry_bin()`, as `docs/a.md` says."
    assert [f.subject for f in found(store, "stale-symbol", body)] == ["wash_bin"]
    assert "moved to docs/b.md" in store.findings("stale-path")[0].message
    assert store.snapshot().evidence(Repository).limits
    (store.home / "blob").rename(place)
    assert len(store.findings("stale-symbol")) == 2 and not store.snapshot().evidence(Repository).limits


def test_only_safe_directory_is_taken_from_the_environment(store, monkeypatch):
    store.commit()
    for n, (key, value) in enumerate([("core.sshCommand", "false"), ("Safe.Directory", "/orchard")]):
        monkeypatch.setenv(f"GIT_CONFIG_KEY_{n}", key)
        monkeypatch.setenv(f"GIT_CONFIG_VALUE_{n}", value)
    monkeypatch.setenv("GIT_CONFIG_COUNT", "2")
    settings = Git(store.snapshot().project).ask("config", "--list")
    assert b"safe.directory=/orchard" in settings and b"sshcommand" not in settings


def test_one_commit_that_moved_files_apart_is_one_cause(store):
    before = {"a/pears.md": lines_of("pears"), "b/plums.md": lines_of("plums")}
    history(store, before, {**dict.fromkeys(before), "c/x.md": lines_of("pears"), "d/y.md": lines_of("plums")})
    first, second = found(store, "stale-path", "See `a/pears.md` and `b/plums.md`.")
    assert first.cause == second.cause


def test_instructions_can_tell_of_the_past_too(store):
    text = "- Mara added `src/scale.py` in haste.\n- ✅ Shared `src/scale.py` for weights\n"
    history(store, {"src/scale.py": "x = 1\n", "CLAUDE.md": text}, {"src/scale.py": None})
    assert {f.line: f.severity for f in store.findings("stale-path")} == {1: "note", 2: "warning"}


def test_a_sentence_with_both_paths_is_left_to_its_owner(store):
    history(store, {"docs/a.md": lines_of("a")}, {"docs/a.md": None, "guide/a.md": lines_of("a")})
    [finding] = found(store, "stale-path", "Keep `guide/a.md` in step with `docs/a.md`.")
    assert finding.fixes[0].kind == "update-path" and not recommended(finding)


def test_a_clone_without_old_contents_still_finds_what_it_can(store):
    first = {"docs/a.md": lines_of("a"), "a.py": "def wash_bin():\n", "Makefile": "wash:\n"}
    store.memory("note", "A note", "See `docs/a.md`, `wash_bin()` and `make wash`.")
    history(store, first, {"docs/a.md": None, "guide/a.md": lines_of("a"), "a.py": "", "Makefile": "dry:\n"})
    store.git("config", "uploadpack.allowFilter", "true")
    partial = replace(store, root=store.home / "partial")
    store.git("clone", "-q", "--filter=blob:none", f"file://{store.root}", str(partial.root))
    assert "moved to guide/a.md" in partial.findings("stale-path")[0].message
    assert partial.findings("stale-symbol") == partial.findings("stale-command") == []
    assert "could not be read" in partial.snapshot().evidence(Repository).limits[-1]


@pytest.mark.parametrize(
    ("path", "text", "count"),
    [
        ("NOTES.md.orig", "def weigh_crate(): pass\n", 0),
        ("tests/test_lint.py", 'CASE = """\ndef weigh_crate(): pass\n"""\n', 0),
        ("tests/helpers.py", '"""Helpers."""\n# one ` tick\ndef weigh_crate(): pass\n# and ` another\n', 1),
    ],
)
def test_only_real_code_defines_a_name(box, path, text, count):
    history(box, {path: text, "app.py": "x = 1\n"}, {path: None})
    assert len(found(box, "stale-symbol", "Call `weigh_crate()`.")) == count


def test_a_sentence_from_the_removing_commit_is_a_report(box):
    old = "Weigh with `src/scale.py`.\n"
    history(
        box,
        {"src/scale.py": "x = 1\n", "CLAUDE.md": old},
        {"src/scale.py": None, "CLAUDE.md": f"{old}\nPoistettu `src/scale.py`.\n"},
    )
    assert [finding.line for finding in box.findings("stale-path")] == [1]


def test_what_a_sparse_checkout_leaves_out_is_unknown(box):
    code, advice = "def weigh_crate(): pass\n", "Call `weigh_crate()`, as [the guide](far/guide.md) says.\n"
    history(
        box,
        {"a.py": f"{code}x = 1\n", "CLAUDE.md": advice, "far/guide.md": "# Guide\n"},
        {"a.py": "x = 1\n", "far/b.py": code},
    )
    box.git("sparse-checkout", "set", "near")
    assert box.findings() == []


def test_code_that_went_into_a_submodule_is_unknown(box):
    history(box, {"core/old_scale.py": "def weigh_crate(): pass\n"}, {"core/old_scale.py": None})
    box.write(".gitmodules", '[submodule "core"]\n\tpath = core\n')
    (box.root / "core").mkdir()
    box.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},core")
    box.write("CLAUDE.md", "Call `weigh_crate()` in `core/old_scale.py`, as [the guide](core/guide.md) says.\n")
    box.commit()
    assert box.findings() == []


@pytest.mark.parametrize("holder", ["apps/till/AGENTS.md", "apps/till/.claude/rules/pay.md"])
def test_a_packages_paths_start_at_the_package(box, holder):
    files = {"apps/till/lib/pay.js": "a\n", "apps/shop/lib/pay.js": "b\n", holder: "Pay with `lib/pay.js`.\n"}
    history(box, files, {"apps/till/lib/pay.js": None})
    assert [finding.subject for finding in box.findings("stale-path")] == ["lib/pay.js"]


@pytest.mark.parametrize(("with_deletion", "count"), [({}, 1), ({".gitignore": "tools/\n"}, 0)])
def test_a_file_stays_deleted_when_its_folder_is_ignored_later(box, with_deletion, count):
    history(box, {"tools/tare.py": "x\n"}, {"tools/tare.py": None, **with_deletion}, {".gitignore": "tools/\n"})
    assert len(found(box, "stale-path", "Run `tools/tare.py`.")) == count


@pytest.mark.parametrize("top", ["orchard/\n", ".\n", ""])
def test_a_drawn_tree_reports_the_highest_branch_that_is_gone(box, top):
    tree = f"```\n{top}├── src/\n│   ├── press/  # juice\n│   │   └── run.py\n│   └── app.py\n└── <name>/\n```\n"
    history(box, {"src/press/run.py": "a\n", "src/app.py": "b\n", "CLAUDE.md": tree}, {"src/press/run.py": None})
    [finding] = box.findings("stale-path")
    assert "press/" in finding.quote and not finding.fixes


def test_a_changed_package_manager(box):
    history(box, {"poetry.lock": "a\n"}, {"poetry.lock": None, "uv.lock": "b\n"})
    [finding] = found(box, "stale-command", "Start with `poetry install`. Users run `poetry install orchard`.")
    box.do(finding.fixes[0])
    assert "Start with `uv sync`. Users run `poetry install orchard`." in box.read(NOTE)


def test_a_path_that_differs_only_in_its_ending(box):
    history(box, {"ci/build.yaml": "a\n"})
    [finding] = found(box, "stale-path", "See `ci/build.yml`.")
    box.do(finding.fixes[0])
    assert finding.severity == "note" and "`ci/build.yaml`" in box.read(NOTE)


def test_a_renaming_over_several_lines_names_the_successor(box):
    code = "def weigh_crate(n):\n    return weigh_crate(n - 1)\n"
    history(box, {"a.py": code}, {"a.py": code.replace("weigh_crate", "mass")})
    box.do(found(box, "stale-symbol", "Call `weigh_crate()`.")[0].fixes[0])
    assert "`mass()`" in box.read(NOTE)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("- Tare.\n- Use `a/b.py`\n  each day.\n- Pack.", "- Tare.\n- Pack."),
        ("Tare.\n\nUse `a/b.py`.\n\nPack.", "Tare.\n\nPack."),
        ("- Use `a/b.py`. Then pack.", "- Then pack."),
        ("Tare. Use `a/b.py`.", "Tare."),
        ("| A |\n|---|\n| `a/b.py` |\n| c |", "| A |\n|---|\n| c |"),
        ("| A |\n|---|\n| `a/b.py` |", None),
        ("| `a/b.py` |\n|---|\n| c |", None),
        ("Tools:\n- `a/b.py`", None),
        ("Steps of `a/b.py`:\n- Tare.", None),
        ("- Use `a/b.py`\n  - daily", None),
        ("Tare.\n\n**Why:** `a/b.py` needs it.", None),
        ("Tare.\n\n```\npython a/b.py \\\n  --fast\n```", None),
    ],
)
def test_removing_a_line_leaves_the_rest_whole(box, before, after):
    history(box, {"a/b.py": "x\n"}, {"a/b.py": None})
    fixes = [fix for fix in found(box, "stale-path", before)[0].fixes if fix.kind == "remove-line"]
    assert [fix.recommended for fix in fixes] == ([False] if after else [])
    if after:
        box.do(fixes[0])
        assert box.read(NOTE).endswith(f"---\n\n{after}\n")


def test_a_memory_that_is_wrong_in_many_places_is_one_finding(box):
    paths = [f"src/part_{n}.py" for n in range(5)]
    history(box, {path: path for path in paths}, dict.fromkeys(paths))
    lines = [f"- See `{path}`." for path in paths]
    earlier = found(box, "stale-path", "\n".join(lines[:3]))
    box.do(dismissal(box.snapshot(), earlier[:1]))
    [whole] = found(box, "stale-path", "\n".join(lines))
    assert len(earlier) == 3 and "4 paths" in whole.message
    assert len(whole.related) == 3 and whole.fixes[0].kind == "archive"


def test_only_the_latest_round_of_a_numbered_report_makes_claims(box):
    history(box, {"a/b.py": "x\n"}, {"a/b.py": None})
    paths = [box.memory(f"scan{n}", f"Scan of 2026-03-0{n}", "`a/b.py` is long.", kind="project") for n in (1, 2, 3)]
    assert [finding.path for finding in box.findings("stale-path")] == paths[-1:]


REPEATS = "- Weigh with `src/scale.py`.\n- Pears bruise.\n- Tare in `src/scale.py`.\n- Zero `src/scale.py` daily."


def test_a_repeated_name_is_one_warning_whose_fix_reaches_each_place(store):
    history(store, {"src/scale.py": "x = 1\n", "src/keep.py": ""}, {"src/scale.py": None})
    [finding] = found(store, "stale-path", REPEATS)
    assert [place.line - finding.line for place in finding.related] == [2, 3]
    store.do(next(fix for fix in finding.fixes if fix.kind == "remove-line"))
    assert "scale.py" not in store.read(NOTE) and "- Pears bruise." in store.read(NOTE)


def test_a_dismissed_mention_stays_apart_from_its_repeats(store):
    history(store, {"src/scale.py": "x = 1\n", "src/keep.py": ""}, {"src/scale.py": None})
    first = found(store, "stale-path", "- Weigh with `src/scale.py`.")
    store.do(dismissal(store.snapshot(), first))
    [finding] = found(store, "stale-path", REPEATS)
    assert [place.line - finding.line for place in finding.related] == [1]
    store.do(dismissal(store.snapshot(), [finding]))
    assert not store.findings("stale-path")
