"""Commands and versions against the project's manifests."""

import json

import pytest

from memtend_engine.code.manifests import declared, families_of


def package(**sections):
    return json.dumps(sections)


def changed(box, rule, file, before, after, text):
    box.write("CLAUDE.md", f"{text}\n")
    box.write(file, before)
    box.commit(days_ago=9)
    assert box.findings(rule) == []
    box.git("rm", "-q", file) if after is None else box.write(file, after)
    box.commit(days_ago=2)
    return box.findings(rule)


PICK, NONE = package(scripts={"pick": "node a.js"}), package(scripts={})


@pytest.mark.parametrize(
    ("file", "before", "after", "text", "is_stale"),
    [
        ("package.json", PICK, NONE, "Run `npm run pick`.", True),
        ("package.json", PICK, NONE, "```sh\ncd web && CI=1 pnpm pick --all\n```", True),
        ("web/package.json", PICK, None, "Run `pnpm --filter web run pick`.", True),
        ("package.json", PICK, package(dependencies={"pick": "1"}), "Run `yarn pick`.", False),
        ("package.json", PICK, PICK[:-1], "Run `npm run pick`.", False),
        ("package.json", PICK, NONE, "`npm run pick` was removed.", False),
        ("package.json", PICK, NONE, "Run `npm run never-here` or `npm run pick:*`.", False),
        ("Makefile", "pick: a\n\techo\n", ".PHONY: pick\n", "Run `make -j4 pick`.", True),
        ("Makefile", "pick: a\n\techo\n", "sort pick:\n\techo\n", "Run `make pick`.", False),
        ("Makefile", "pick-pears:\n\techo\n", "pick-%:\n\techo\n", "Run `make pick-pears`.", False),
        ("Makefile", "pick:\n\techo\n", "\n", "Then make pick lists.\n```\n# make pick lists\n```", False),
        ("justfile", "pick row='1':\n  echo\n", "sort:\n  ls\n", "```\n$ just pick 2\n```", True),
        ("Taskfile.yml", "tasks:\n  pick:\n    cmd: a\n", "tasks: {}\n", "Run `task pick`.", True),
        ("deno.json", package(tasks={"pick": "a"}), "{}", "Run `deno task pick`.", True),
    ],
)
def test_a_task_that_was_removed(store, file, before, after, text, is_stale):
    findings = changed(store, "stale-command", file, before, after, text)
    assert [(f.severity, f.fixes) for f in findings] == [("warning", ())] * is_stale


def test_a_task_that_another_manifest_has_is_not_lost(store):
    store.write("api/package.json", PICK)
    assert changed(store, "stale-command", "package.json", PICK, NONE, "Run `npm run pick`.") == []


def test_a_renamed_task_is_rewritten_in_commands_only(store):
    renamed, text = package(scripts={"harvest": "node a.js"}), "To pick, run `npm run {}` or `make pick`."
    [finding] = changed(store, "stale-command", "package.json", PICK, renamed, text.format("pick"))
    assert finding.fixes[0].recommended
    store.do(finding.fixes[0])
    assert store.read("CLAUDE.md").strip() == text.format("harvest")


@pytest.mark.parametrize(
    ("file", "form", "text", "rewritten"),
    [
        (".nvmrc", "v{}\n", "Node.js is pinned to 3.1.4.", "Node.js is pinned to 4.0.2."),
        (".python-version", "{}\n", "- **Python:** 3.1", "- **Python:** 4.0"),
        (".tool-versions", "nodejs {}\n", "We use Node 3 here.", "We use Node 4 here."),
        ("go.mod", "module a\n\ngo {}\n", "| Go | 3.1 |", "| Go | 4.0 |"),
        ("go.mod", "require (\n\ta.example/b/press/v3 v{}\n)\n", "Has press v3.1.4.", "Has press v4.0.2."),
        ("Gemfile.lock", "  specs:\n    press ({})\n", "Built with Press 3.1.4.", "Built with Press 4.0.2."),
        ("uv.lock", 'name = "press"\nversion = "{}"\n', "Has `press==3.1.4`.", "Has `press==4.0.2`."),
        ("package.json", package(dependencies={"press": "^{}"}), "Has `press@3.1`.", "Has `press@4.0`."),
        (".nvmrc", "{}\n", "Node 3+, or Node 3.1 or later.", None),
        (".nvmrc", "{}\n", "It has streams since Node 3.1.", None),
        (".nvmrc", "{}\n", "Node 2.0, Step 3.1.", None),
        (".nvmrc", "{}\n", "The kiosk has Node 3, and the rest Node 4.", None),
    ],
)
def test_a_version_that_moved_on(store, file, form, text, rewritten):
    before, after = (form.replace("{}", version) for version in ("3.1.4", "4.0.2"))
    findings = changed(store, "stale-value", file, before, after, text)
    assert [(f.severity, f.fixes[0].recommended) for f in findings] == [("warning", True)] * bool(rewritten)
    if rewritten:
        store.do(findings[0].fixes[0])
        assert store.read("CLAUDE.md").strip() == rewritten and store.findings("stale-value") == []


def test_a_fact_about_one_release_is_a_note(store):
    [finding] = changed(store, "stale-value", ".nvmrc", "3.1\n", "4.0\n", "Node 3.1 leaks handles.")
    assert finding.severity == "note" and not finding.fixes[0].recommended


@pytest.mark.parametrize("raw", [b"", b"[]", b"\xff\0", b'{"scripts": 1, "dependencies": {"a": 1}}', b"[" * 5000])
@pytest.mark.parametrize("path", ["package.json", "justfile", ".nvmrc", "rust-toolchain.toml", "yarn.lock"])
def test_a_broken_manifest_declares_nothing(path, raw):
    assert not any(declared(path, family, raw) for family in families_of(path))
