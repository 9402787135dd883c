"""Indexes, rules and skills that Claude Code never gets, and headers that it forgives."""

import os
import shutil

import pytest

from memtend_engine.errors import Refusal
from memtend_engine.harnesses import project_slugs
from memtend_engine.instructions.load import load_at_root
from support import MEMORY

INDEX = ".claude/memory/MEMORY.md"
RULES = "- Weigh the crates in grams.\n"


def has_run(box):
    box.write(box.home / f".claude/projects/{project_slugs(str(box.root))[0]}/one.jsonl", "{}\n")


def fill(box, folder=".claude/memory"):
    box.memory("saws", "Saws hang in the shed", "Oil them.", folder=folder)
    box.append(f"{folder}/MEMORY.md", "".join(f"Row {n} is pears.\n" for n in range(210)))


def loaded(box):
    return [item["path"] for item in box.json("context")["loaded"]]


def skill(box, folder, name):
    box.write(f"{folder}/{name}/SKILL.md", f"---\nname: {name}\ndescription: How to {name}\n---\nWith care.\n")


def link(box, path, target):
    os.makedirs(os.path.dirname(box.path(path)), exist_ok=True)
    os.symlink(target, box.path(path))


def test_an_index_that_never_arrives_is_said_first_and_has_no_limit(box):
    fill(box)
    box.write("AGENTS.md", RULES)
    assert box.findings("index-overflow") and not box.findings("not-loaded")
    has_run(box)
    first = box.findings()[0]
    assert first.rule == "not-loaded" and not first.fixes[0].recommended and not box.findings("index-overflow")
    box.do(first.fixes[0].edit)
    assert loaded(box) == ["CLAUDE.md", "AGENTS.md", INDEX]
    assert not box.findings("not-loaded") and not box.findings("index-overflow")


def test_an_index_that_the_agent_is_told_to_read_is_neither_lost_nor_cut(box):
    fill(box)
    has_run(box)
    box.write("CLAUDE.md", f"Start by reading `{INDEX}`.\n")
    assert not box.findings("not-loaded") and not box.findings("index-overflow")


def test_a_subagent_gets_its_memory_only_if_its_header_asks(box):
    fill(box, ".claude/agent-memory/grader")
    box.write(".claude/agents/grader.md", "---\nname: grader\ndescription: Grades fruit\n---\nBe strict.\n")
    [finding] = box.findings("not-loaded")
    assert not box.findings("index-overflow")
    box.do(finding.fixes[0].edit)
    assert not box.findings("not-loaded") and box.findings("index-overflow")


def test_a_stray_store_deep_in_the_project(box):
    box.memory("saws", "Saws hang in the shed", folder=".claude/agent-memory/grader")
    box.memory("bins", "Bins are blue", folder="a/b/c/d/e/f/g/h/i/j/.claude/agent-memory/grader")
    [finding] = box.findings("not-loaded")
    assert "only when started in a/b/c/d/e/f/g/h/i/j/" in finding.message


def test_a_stray_store_stays_while_a_symlink_leads_into_it(box):
    box.memory("saws", "Saws hang in the shed", folder=".claude/agent-memory/grader")
    box.memory("bins", "Bins are blue", folder="web/.claude/agent-memory/grader")
    box.memory("hoes", "Hoes are sharp")
    (box.root / MEMORY / "bins.md").symlink_to(box.root / "web/.claude/agent-memory/grader/bins.md")
    [finding] = (f for f in box.findings("not-loaded") if "only when started" in f.message)
    with pytest.raises(Refusal, match="symlink"):
        box.do(finding.fixes[0])


def test_auto_memory_needs_no_index(box):
    folder = box.home / f".claude/projects/{project_slugs(str(box.root))[0]}/memory"
    box.memory("saws", "Saws hang in the shed", indexed=False, folder=str(folder))
    assert not box.findings("not-indexed")


@pytest.mark.parametrize("header", ["globs: trees/*.py", "applyTo: 'trees/**'", "paths: [**/*.py, trees/*.{a,b}]"])
def test_a_rule_whose_scope_is_not_understood_can_be_mended(box, header):
    rule = ".claude/rules/trees.md"
    box.write(rule, f"---\n{header}\n---\n{RULES}")
    [finding] = box.findings("not-loaded")
    box.do(finding.fixes[0].edit)
    assert not box.findings("not-loaded") and rule not in loaded(box)


@pytest.mark.parametrize(
    ("glob", "is_idle"), [("**/*.rs", True), ("trees/*.rs", True), ("*.py", False), ("trees", False), ("out/**", False)]
)
def test_a_rule_for_files_that_never_existed_is_a_note(box, glob, is_idle):
    box.write("trees/pear.py", "")
    box.write(".gitignore", "out/\n")
    box.write(".claude/rules/trees.md", f"---\npaths: '{glob}'\n---\n{RULES}")
    box.commit()
    assert [finding.severity for finding in box.findings("not-loaded")] == ["note"] * is_idle


def test_a_mirror_that_lacks_a_skill_or_has_a_dead_link(box):
    for name in ("prune", "graft", "pick", "press"):
        skill(box, ".agents/skills", name)
        link(box, f".claude/skills/{name}", f"../../.agents/skills/{name}")
    link(box, ".claude/skills/elsewhere", "/no/such/folder")
    assert not box.findings("not-loaded")
    skill(box, ".agents/skills", "spray")
    shutil.rmtree(box.path(".agents/skills/press"))
    assert sorted((finding.severity, finding.message) for finding in box.findings("not-loaded")) == [
        ("warning", "Claude Code never gets the skill spray"),
        ("warning", "Is a link to .agents/skills/press, which does not exist"),
    ]


@pytest.mark.parametrize(
    ("description", "level"),
    [
        *((text, "note") for text in ("Saws: oil them", "`saw` first", "*Oil* them", "Saws: row #4", '"Oil" is: good')),
        ("How to oil and store the saws that hang in row #4", "note"),
        *((text, "warning") for text in ('"Oil" them', "'it's oil'", "As follows:", "- Oil", "Row #4", "A\n  b: c")),
    ],
)
def test_only_a_lost_description_is_a_warning(box, description, level):
    box.memory("saws", "x")
    box.write(".claude/memory/saws.md", f"---\nname: saws\ndescription: {description}\ntype: user\n---\nOil them.\n")
    assert [finding.severity for finding in box.findings("frontmatter-invalid")] == [level]


def test_a_blank_line_above_a_header_is_taken_out(box):
    box.memory("saws", "Saws hang in the shed", "Oil them.")
    text = box.read(path := ".claude/memory/saws.md")
    box.write(path, "\n" + text)
    [finding] = box.findings("frontmatter-invalid")
    box.do(finding.fixes[0].edit)
    assert box.read(path) == text


@pytest.mark.parametrize(
    ("written", "is_sent"), [("[saws]", False), ("#saws", False), ("# saws", False), ("[all] saws", True)]
)
def test_a_description_that_yaml_takes_for_something_else_is_not_sent(box, written, is_sent):
    box.write(".claude/agents/grader.md", f"---\nname: grader\ndescription: {written}\n---\nGrade them.\n")
    listings = [item.text for item in load_at_root(box.snapshot(), "claude-code").sent if item.is_excerpt]
    assert listings == [f"grader: {written}"] * is_sent
