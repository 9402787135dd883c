import codecs

import pytest

RULES = "# Orchard\n\n- Dry every ladder after rain.\n- Never prune during a frost.\n"
SKILL = "---\nname: graft\ndescription: Grafts a scion\n---\nCut on the slant.\n"


def found(box):
    return box.findings("not-loaded")


def mend(box, *, recommended):
    """Applies the only finding's first fix, which must settle it."""
    [finding] = found(box)
    assert finding.proof and finding.fixes[0].recommended is recommended and not finding.fixes[0].safe
    box.do(finding.fixes[0])
    assert found(box) == []
    return finding


@pytest.mark.parametrize(
    ("wrong", "right", "recommended"),
    [
        ("Claude.md", "CLAUDE.md", False),
        ("agents.md", "AGENTS.md", False),
        ("GEMINI.MD", "GEMINI.md", False),
        (".claude/skills/graft/skill.md", ".claude/skills/graft/SKILL.md", True),
        (".claude/skills/graft.md", ".claude/skills/graft/SKILL.md", False),
        (".claude.local.md", "CLAUDE.local.md", False),
        ("AGENT.md", "AGENTS.md", False),
        (".cursor/rules/web/forms.md", ".cursor/rules/web/forms.mdc", False),
        (".github/instructions/forms.md", ".github/instructions/forms.instructions.md", False),
    ],
)
def test_a_name_that_nothing_reads(box, wrong, right, recommended):
    box.write(wrong, SKILL)
    assert mend(box, recommended=recommended).severity == ("note" if "graft.md" in wrong else "warning")
    assert box.contents() == {right: SKILL.encode()}


@pytest.mark.parametrize("name", ["docs/agents.md", "user.md", ".cursor/rules/README.md", "skills/graft/skill.md"])
def test_a_page_for_people_has_no_wrong_name(box, name):
    box.write(name, RULES)
    assert found(box) == []


@pytest.mark.parametrize("text", ["@.claude/instructions.md\n", "Read .claude/instructions.md first.\n"])
def test_an_odd_name_is_fine_where_the_instructions_lead_to_it(box, text):
    box.write(".claude/instructions.md", RULES), box.write("CLAUDE.md", text)
    assert found(box) == []


def test_a_rename_that_would_switch_agents_md_off_is_only_offered(box):
    box.write("AGENTS.md", RULES), box.write("Claude.md", "Answer briefly, please.\n")
    assert not found(box)[0].fixes[0].recommended


def test_a_byte_order_mark_matters_only_to_some(box):
    box.write("AGENTS.md", codecs.BOM_UTF8 + RULES.encode())
    box.write(".gemini/skills/graft/SKILL.md", "\ufeff" + SKILL), box.write("GEMINI.md", "@AGENTS.md\n")
    assert found(box) == []
    box.write(".codex/skills/graft/SKILL.md", "\ufeff" + SKILL)
    assert "Codex" in mend(box, recommended=True).message
    assert box.read(".codex/skills/graft/SKILL.md") == SKILL


@pytest.mark.parametrize(
    ("text", "recommended"),
    [
        ("# Grafting\n\nCut on the slant.\n", False),
        ("---\nname: graft\n---\nCut on the slant.\n", False),
        ("<!-- ours -->\n" + SKILL, True),
        ("\n" + SKILL, True),
    ],
)
def test_a_skill_with_a_broken_header(box, text, recommended):
    box.write(".agents/skills/graft/SKILL.md", text)
    mend(box, recommended=recommended)
    assert set(text.split("\n")) <= set(box.read(".agents/skills/graft/SKILL.md").split("\n"))


def test_a_torn_header_is_left_to_its_author(box):
    box.write(".agents/skills/graft/SKILL.md", SKILL.replace("scion\n", "scion\ntags:\n  - [a\n"))
    [finding] = found(box)
    assert "not valid YAML" in finding.message and not finding.fixes


def test_claude_code_needs_no_header_on_a_skill(box):
    box.write(".claude/skills/graft/SKILL.md", "Cut on the slant.\n")
    assert found(box) == []


def test_a_rule_whose_header_does_not_parse_always_loads(box):
    box.write(".claude/rules/py.md", "---\npaths:\n  - **/*.py\n---\nUse types.\n")
    assert [item["path"] for item in box.json("context")["loaded"]] == [".claude/rules/py.md"]
    assert mend(box, recommended=True).line == 3
    assert box.read(".claude/rules/py.md") == '---\npaths:\n  - "**/*.py"\n---\nUse types.\n'


@pytest.mark.parametrize(
    ("name", "text", "target", "mended", "recommended"),
    [
        ("CLAUDE.md", "See @docs/a.md: it helps.", "docs/a.md", "See @docs/a.md : it helps.", False),
        ("CLAUDE.md", "@my docs/a b.md", "my docs/a b.md", "@my\\ docs/a\\ b.md", True),
        ("GEMINI.md", "See @a.md.", "a.md", "See @a.md .", False),
        ("GEMINI.md", "@1-a.md", "1-a.md", "@./1-a.md", True),
    ],
)
def test_an_import_that_is_skipped(box, name, text, target, mended, recommended):
    box.write(name, f"{text}\n"), box.write(target, RULES)
    assert box.findings("import-broken") == []
    mend(box, recommended=recommended)
    assert box.read(name) == f"{mended}\n"


def test_a_skipped_import_is_no_loss_where_the_file_loads_anyway(box):
    box.write("CLAUDE.md", "Mind @a.md, always.\n@a.md\nMind @.claude/rules/b.md, too.\n")
    box.write("a.md", RULES), box.write(".claude/rules/b.md", "Count the bins.\n")
    assert found(box) == []


def test_only_a_harness_in_use_is_said_to_skip_imports(box):
    box.write("AGENTS.md", RULES + "@docs/a.md\n"), box.write("docs/a.md", "Count the bins daily.\n")
    assert found(box) == []
    box.write("opencode.json", "{}")
    assert "OpenCode" in mend(box, recommended=False).message


@pytest.mark.parametrize(
    ("name", "header", "mended"),
    [
        (
            ".claude/rules/a.md",
            'paths: ["api/**/*.{py,pyi}", "lib/api/*"]',
            'paths: ["server/**/*.{py,pyi}", "lib/api/*"]',
        ),
        (".cursor/rules/a.mdc", "globs: *.md,api/v1/*.py", "globs: *.md,server/v1/*.py"),
        (".github/instructions/a.instructions.md", "applyTo: 'api/**'", "applyTo: 'server/**'"),
    ],
)
def test_a_rule_follows_its_folder(box, name, header, mended):
    box.write("api/v1/bins.py", "print('bins')\n"), box.write(name, f"---\n{header}\n---\nMind api/v1.\n")
    box.commit(days_ago=3)
    assert found(box) == []
    box.git("mv", "api", "server"), box.commit()
    box.write("api/v1/.keep", ""), box.write(".gitignore", ".keep\n")
    mend(box, recommended=True)
    assert box.read(name) == f"---\n{mended}\n---\nMind api/v1.\n"


def test_a_subagents_memories_are_joined(box):
    box.memory("gate", "The gate sticks", folder=".claude/agent-memory/scout")
    box.memory("pump", "The pump leaks", folder="web/.claude/agent-memory/scout")
    mend(box, recommended=False)
    assert sorted(box.contents()) == [f".claude/agent-memory/scout/{name}.md" for name in ("MEMORY", "gate", "pump")]
    assert box.findings("not-indexed") == [] and "The pump leaks" in box.read(".claude/agent-memory/scout/MEMORY.md")


def test_joined_memories_keep_their_links_and_get_one_index(box):
    home, stray = ".claude/agent-memory/scout", "web/.claude/agent-memory/scout"
    box.write("web/plan.txt", "")
    box.memory("gate", "The gate sticks", folder=home, indexed=False)
    box.memory("gate", "The web gate", "See [[pump]] and [a plan](../../../plan.txt).", folder=stray, indexed=False)
    box.memory("pump", "The pump leaks", "See [the gate](gate.md).", folder=stray, indexed=False)
    box.write(f"{home}/MEMORY.md", f"# Scout\n\n- [Gate](gate.md) — sticks, as does [it](../../../{stray}/pump.md)\n")
    box.write(f"{stray}/MEMORY.md", "# Memory index\n\n- [Web](gate.md) — [a plan](../../../plan.txt)\n- [[pump]]\n")
    mend(box, recommended=False)
    assert box.read(f"{home}/MEMORY.md") == (
        "# Scout\n\n- [Gate](gate.md) — sticks, as does [it](pump.md)\n"
        "- [Web](gate-2.md) — [a plan](../../../web/plan.txt)\n- [[pump]]\n"
    )
    assert "See [[pump]] and [a plan](../../../web/plan.txt)." in box.read(f"{home}/gate-2.md")
    assert "(gate-2.md)" in box.read(f"{home}/pump.md")


def test_a_subfolders_own_subagent_keeps_its_memory_there(box):
    box.memory("gate", "The gate sticks", folder=".claude/agent-memory/scout")
    box.memory("pump", "The pump leaks", folder="web/.claude/agent-memory/scout")
    box.write("web/.claude/agents/scout.md", "---\nname: scout\ndescription: Looks\n---\n")
    assert found(box) == []


def test_a_subagent_that_claude_code_cannot_read(box):
    text = "---\ndescription: Grafts a scion\n---\nCut on the slant.\n"
    box.write(".claude/agents/graft.md", text), box.write(".claude/agents/about.md", RULES)
    mend(box, recommended=True)
    assert sorted(box.read(".claude/agents/graft.md").split("\n")) == sorted(SKILL.split("\n"))


def test_a_rules_header_that_is_never_closed(box):
    box.write(".claude/rules/py.md", "---\npaths:\n  - a/**\n\n- *Always* use types.\n")
    [finding] = found(box)
    assert "closes" in finding.proof[0] and not finding.fixes


@pytest.mark.parametrize("stub", [None, "See AGENTS.md.\n"])
def test_an_import_at_the_root_does_not_bring_a_subfolders_file(box, stub):
    (
        box.write("AGENTS.md", RULES),
        box.write("web/AGENTS.md", "Label every field.\n"),
        box.write(".claude/settings.json", "{}"),
    )
    assert found(box) == []
    box.write("CLAUDE.md", "@AGENTS.md\n")
    if stub:
        box.write("web/CLAUDE.md", stub)
    mend(box, recommended=bool(stub))
    assert box.read("web/CLAUDE.md").startswith("@AGENTS.md\n")


@pytest.mark.parametrize("text", [RULES, "The rules are in team/CLAUDE.md.\n"])
def test_a_harness_whose_own_file_has_the_same_text_misses_nothing(box, text):
    box.write("CLAUDE.md", text)
    box.write("GEMINI.md", text)
    assert found(box) == []
