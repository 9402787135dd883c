"""Whatever a harness's settings, a manifest or one of our own state files holds, it is read or refused."""

import json
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hooking import after_read, told
from machine import auto_memory, record
from memtend_engine.agents.install import has_entries, with_entries, without_entries
from memtend_engine.agents.tools import AgentTools
from memtend_engine.code.manifests import declared, families_of
from memtend_engine.disk.state.files import packed, unpacked
from memtend_engine.disk.state.pins import pins_file
from memtend_engine.harnesses.hooks import HOOK_SETTINGS
from memtend_engine.harnesses.imports import imports_in
from memtend_engine.harnesses.settings_files import NotJson, parse
from memtend_engine.model.document import Draft
from odd_inputs import ODD_WORDS, altered, audit_and_plan, holding, pieced
from support import MEMORY

LOADING = ["not-loaded", "import-broken", "instructions-overflow"]
PRESS = f"{MEMORY}/press-day.md"
SETTINGS = {
    ".claude/settings.json": {
        "claudeMdExcludes": ["**/a.md"],
        "autoMemoryDirectory": "~/notes",
        "autoMemoryEnabled": True,
        "env": {"CLAUDE_CODE_DISABLE_AUTO_MEMORY": "0"},
        "enabledPlugins": {"agents-md@builtin": True},
    },
    "~/.claude/settings.json": {
        "autoMemoryDirectory": "~/notes",
        "pluginConfigs": {"agents-md@builtin": {"options": {"instructionFiles": "claude-md"}}},
    },
    ".gemini/settings.json": {"context": {"fileName": ["AGENTS.md"]}, "skills": {"enabled": True}},
    "~/.gemini/trustedFolders.json": {"ROOT": "TRUST_PARENT"},
    "~/.gemini/projects.json": {"projects": {"ROOT": "orchard"}},
    ".qwen/settings.json": {"context": {"fileName": "A.md"}, "memory": {"enableTeamMemory": True}},
    "opencode.json": {"instructions": ["docs/*.md"], "theme": "dark"},
    "~/.openclaw/openclaw.json": {"agents": {"workspace": "~/claw", "bootstrapMaxChars": 9}},
    "~/.hermes/config.yaml": {"memory_char_limit": 9, "context_file_max_chars": 9},
    "skills-lock.json": {"skills": {"prune": {"source": "a/b"}}},
    ".codex/config.toml": {"project_doc_max_bytes": 9, "project_doc_fallback_filenames": ["CLAUDE.md"]},
    "~/.codex/config.toml": {
        "project_doc_max_bytes": 9,
        "project_root_markers": [".git"],
        "developer_instructions": "Be brief.",
        "projects": {"ROOT": {"trust_level": "trusted"}},
    },
    ".memtend.toml": {"version": 1, "stores": ["a"], "exclude": ["a"], "limits": {"codex.bytes": 9}, "aged_days": 9},
}
JSON_PIECES = ["{", "}", "[", "]", ",", ": ", '"hooks"', '"Stop"', '"a"', '"', "1", "\n", "//", "/*", "*/", " ", "\\"]


def as_toml(value, *, top=True):
    if isinstance(value, dict):
        pairs = [f"{json.dumps(key)} = {as_toml(each, top=False)}" for key, each in value.items()]
        return "\n".join(pairs) if top else f"{{{', '.join(pairs)}}}"
    if isinstance(value, list):
        return f"[{', '.join(as_toml(each, top=False) for each in value)}]"
    return repr(value) if isinstance(value, float) else json.dumps(value)


@pytest.fixture
def project(store):
    store.write("CLAUDE.md", "# Orchard\n\n- Prune the old rows in winter.\n")
    store.write("docs/a b.md", "@../CLAUDE.md\n")
    store.write("sub/AGENTS.md", "- Wear gloves in the shed.\n")
    for name in (".codex/hooks.json", ".gemini/commands/a.toml", ".qwen/a.json", ".opencode/a.json"):
        store.write(name, "")
    return store


def test_any_settings_of_a_harness_are_read_or_passed_over(project):
    usual = json.loads(json.dumps(SETTINGS).replace("ROOT", str(project.root)))

    @given(st.sampled_from(list(usual)).flatmap(lambda name: st.tuples(st.just(name), altered(usual[name], "a.md"))))
    def check(case):
        name, values = case
        path = project.home / name[2:] if name.startswith("~/") else project.root / name
        with holding(path, as_toml(values) if name.endswith(".toml") else json.dumps(values)):
            audit_and_plan(project, LOADING)

    check()


@given(
    st.sampled_from(HOOK_SETTINGS),
    pieced(*JSON_PIECES).map("{{{}}}".format)
    | altered({"version": 1, "hooks": {"Stop": [{"hooks": [{"command": "memtend hook"}, {}]}]}}, "hooks").map(
        json.dumps
    )
    | st.lists(st.sampled_from(["", "\n", " // a\n", "/* , */", " "]), min_size=5, max_size=5).map(
        lambda gaps: '{}{{{}"hooks": {{"Stop": [{{}}{}]{}}}{}}}'.format(*gaps)
    ),
)
def test_hooks_go_in_and_out_of_any_settings_or_leave_them_alone(settings, text):
    with suppress(NotJson):
        parse(text), (added := with_entries(text, settings))
        assert has_entries(added) and not has_entries(removed := without_entries(added))
        assert removed.count("// a") == text.count("// a")


def test_any_import_is_found_where_it_stands(project):
    pieces = ["@", " @", "\n@", "docs/", "a", "\\ ", " ", "b.md", "AGENTS.md", "./", "../", "~/", "`", "```\n", "<!--"]

    @given(st.sampled_from(["CLAUDE.md", "GEMINI.md", "AGENTS.md"]), pieced(*pieces, ",", ".", "---\n", "é" * 200))
    def check(name, text):
        with holding(path := project.path(name), text):
            document = project.workspace().scan(evidence=False).require(path)
            for target, line, start in imports_in(document):
                assert text.startswith(f"@{target}", start) and target in document.line(line)
            audit_and_plan(project, LOADING)

    check()


MANIFESTS = "package.json deno.json Makefile justfile Taskfile.yml go.mod uv.lock yarn.lock .nvmrc rust-toolchain.toml"
PACKAGE = {"scripts": {"a": "b"}, "tasks": {"a": "b"}, "dependencies": {"a": "^1.2"}, "packageManager": "pnpm@9.1"}


@given(
    st.sampled_from(MANIFESTS.split()),
    altered(PACKAGE).map(json.dumps)
    | pieced("a", ":", "=", "\n", "\r", "\t", "  ", "\\", "1.2", "v", '"', "@", "name = ", "version", "\ufeff", "\0"),
)
def test_any_manifest_declares_texts_or_nothing(name, text):
    for family in families_of(name):
        found = declared(name, family, text.encode()) or {}
        assert all(isinstance(each, str) for pair in found.items() for each in pair)


def test_any_record_of_a_transcript_is_read_or_passed_over(store):
    transcript = auto_memory(store, store.root).parent / "one.jsonl"

    @given(altered(json.loads(record(store.root, "one", PRESS)), *(f"{word}.md" for word in ODD_WORDS)))
    def check(values):
        with holding(transcript, json.dumps(values) + "\n"):
            store.run("list", "--format", "json")

    check()


def test_an_archived_memory_with_any_record_is_brought_back_or_refused(store):
    store.run("archive", PRESS)
    [file] = store.root.rglob("press-day.md")
    before, opening, rest = file.read_text().partition("archived v2 ")
    stored, closing, after = rest.partition("\n")

    @given(altered(json.loads(stored), "../a.md", "MEMORY.md", "frost-fans.md"))
    def check(values):
        with holding(file, "".join([before, opening, json.dumps(values), closing, after])):
            store.run("archive", "--restore", file, "--dry-run", status=None)

    check()


def test_any_damage_to_our_state_is_passed_over_or_named(store):
    store.memory("ladders", "Ladders hang in the barn", indexed=False)
    store.run("changes", "--reviewed"), store.run("verify", PRESS, "--session", "one")
    store.run("dismiss", store.findings("not-indexed")[0].id, "--days", "2"), store.run("verify", PRESS)
    told(store, "SessionStart"), store.workspace().drafts.save(Draft(store.path(PRESS), "Old", "New"))
    edit = {"op": "entry", "path": PRESS, "hook": "Ring first"}
    proposals = {"schema": 1, "proposals": [{"title": "Ring", "edits": [edit]}]}
    store.run("propose", store.write("proposals.json", json.dumps(proposals)))
    store.run("audit", "--write-baseline", baseline := str(store.home / "state/baseline.json"))
    files = sorted(file for file in Path(store.home, "state").rglob("*") if file.is_file() and file.stat().st_size)
    commands = [["log", "2"], ["log", "--format", "json"], ["undo", "--dry-run"], ["purge", "--dry-run"], ["changes"]]
    commands += [["proposals"], ["audit", "--baseline", baseline, "--select", "not-indexed"]]

    @st.composite
    def damaged(draw):
        file = draw(st.sampled_from(files))
        if file.suffix.startswith(".json"):
            *earlier, last = [file.read_text()] if file.suffix == ".json" else file.read_text().splitlines()
            return file, "\n".join([*earlier, json.dumps(draw(altered(json.loads(last))))])
        head, contents = unpacked(file.read_bytes())
        return file, packed(draw(altered(head)), [contents.read()])

    @given(damaged())
    def check(case):
        with holding(*case):
            for command in commands:
                store.run(*command, status=None)
            for draft in store.workspace().drafts.load().values():
                assert isinstance(draft.path, str) and isinstance(draft.text, str)
            after_read(store, PRESS)

    check()


def test_any_damage_to_the_pins_costs_no_other_finding(store):
    store.memory("ladders", "Ladders hang in the barn", indexed=False)
    store.write("press.py", "PHONE = 1\n"), store.commit()
    kinds = [{"path": "press.py", "quote": "PHONE = 1"}, {"missing": "mail.py"}, {"absent": "INBOX"}]
    pins = [{"path": PRESS, "sentence": "Its owner", "evidence": evidence} for evidence in kinds]
    assert not AgentTools(store.workspace()).propose([], pins, [PRESS])["refused"]
    store.write("press.py", "INBOX = 1\n"), store.write("mail.py", ""), store.commit()
    file, before = Path(pins_file(store.workspace().project).path), store.contents()
    assert store.findings("evidence-changed")

    @given(altered(json.loads(file.read_text()), "press.py", "../a.py", ".git/HEAD", MEMORY, ":(glob)*", "-x"))
    def check(values):
        with holding(file, json.dumps(values)):
            found = store.workspace().audit(select=["evidence-changed", "not-indexed"]).findings
            assert "not-indexed" in [finding.rule for finding in found]
            for command in (["brief"], ["verify", PRESS, "--dry-run"], ["purge", "--dry-run"]):
                store.run(*command, status=None)
            after_read(store, PRESS)
            AgentTools(store.workspace()).propose([], pins[:1], [PRESS])

    check()
    assert store.contents() == before
