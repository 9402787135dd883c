import random

import pytest

from agent_files import agent, agent_path
from memtend_engine.errors import Refusal
from memtend_engine.features.lifecycle.holdings import holdings
from memtend_engine.features.lifecycle.stages import archiving_entries, capturing, new_agent, restoring
from memtend_engine.matching.paraphrase import group_wordings, same_pattern, wording
from memtend_engine.text.patterns import Stage, agent_template, parse_patterns

REAL = """# Dev Agent Memory (Dex)

## Active Patterns
<!-- - not a pattern -->
### Git
- Sign commits
  with the team key
  - even merges

  ```sh
  - also not a pattern
  ```
1. Lint first <!-- verified: 2026-01-02, 2026-01-03 -->

## Promotion Candidates
<!-- Format: - **{pattern}** | Source: {agent} | Detected: {YYYY-MM-DD} -->
- **Pipe `a | b`** | Source: dev, qa (2 agents) | Detected: 2026-02-22 | Status: Already in CLAUDE.md

## Archived
- ~~Fax it~~ | Archived: 2026-01-05 | Reason: gone | for good

## Scratch
- Ask about caches
"""


def test_a_file_is_read_as_it_really_is():
    sign, lint, pipe, fax, scratch = parse_patterns(REAL)
    assert sign[:5] == ("Sign commits with the team key", 6, 12, Stage.ACTIVE, "Git")
    assert (lint.text, lint.verified) == ("Lint first", ["2026-01-02", "2026-01-03"])
    assert (pipe.text, pipe.fields["source"], pipe.faults) == ("Pipe `a | b`", "dev, qa (2 agents)", [])
    assert (fax.stage, fax.fields["reason"]) == (Stage.ARCHIVED, "gone | for good")
    assert (scratch.stage, scratch.category) == (Stage.ACTIVE, "Scratch")
    assert parse_patterns(agent_template("New", "Nia")) == []


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("NEVER push — hand over to @ops", "Do not push (hand over to @ops)"),
        ("Run the linter before committing", "Always run linter before you commit"),
        ("Indent with two spaces", "Indent with 2 spaces"),
        ("Commit prefixes: `feat:`, `fix:`, `docs:`", "Commit prefixes: `docs:` for guides"),
        ("`src/core/` — core modules", "`src/core/` — engine modules"),
        ("提交前必须运行全部测试", "提交前必须运行全部测试。"),
    ],
)
def test_one_pattern_in_other_words(a, b):
    assert same_pattern(wording(a), wording(b)) and same_pattern(wording(b), wording(a))


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("Always squash before merging", "Never squash before merging"),
        ("Use tabs, never spaces", "Use spaces, never tabs"),
        ("Force pushes are forbidden", "Force pushes are fine"),
        ("Prefer tabs over spaces", "Prefer spaces over tabs"),
        ("Migrate before deploying", "Migrate after deploying"),
        ("Turn caching on in staging", "Turn caching off in staging"),
        ("Indent with two spaces", "Indent with four spaces"),
        (
            "Install packages with pnpm in every monorepo workspace",
            "Install packages with yarn in every monorepo workspace",
        ),
        ("Templates live in `docs/stories/`", "Templates live in `docs/stories/epics/`"),
        ("Default branch: main", "Default branch: trunk"),
        ("Story creation → @sm", "Epic creation → @pm"),
        ("NEVER push — delegate to @devops", "ONLY agent authorized for git push"),
        ("Never deploy without a backup", "Never deploy with a backup"),
        ("Only admins may restart workers", "Admins may not restart workers"),
    ],
)
def test_different_patterns_that_read_alike(a, b):
    assert not same_pattern(wording(a), wording(b)) and not same_pattern(wording(b), wording(a))


def test_a_short_wording_does_not_chain_two_longer_ones():
    groups = group_wordings(["Run tests", "Run tests", "Run tests in Docker", "Run tests nightly"])
    assert not any({2, 3} <= set(group) for group in groups)


def entry(box, text):
    return next(entry for entry in holdings(box.snapshot()) if entry.pattern.text == text)


def test_archiving_carries_nested_lines_and_comments_there_and_back(box):
    path = agent_path("dev")
    box.write(path, REAL.replace("\n", "\r\n"))
    for text in ("Sign commits with the team key", "Lint first"):
        box.do(archiving_entries([entry(box, text)], "superseded"))
        assert entry(box, text).pattern.stage is Stage.ARCHIVED
        box.do(restoring(entry(box, text), "git"))
    expected = REAL.replace("commits\n  with", "commits with").replace("1. Lint", "- Lint")
    assert box.read(path) == expected.replace("\n", "\r\n")


@pytest.mark.parametrize(
    "typed",
    [
        "Mind <!-- this",
        "```js",
        "~/.cache is safe to clear",
        "~~Struck~~",
        "a\n## Archived\n- b",
        "x ~~y~~ | Reason: z",
        "`<!--` opens one",
    ],
)
def test_typed_text_stays_one_entry(box, typed):
    path = box.path(agent(box, "dev", "Keep me"))
    box.do(capturing(path, typed, "New kind"))
    _, captured = holdings(box.snapshot())
    assert (captured.pattern.stage, captured.pattern.category) == (Stage.ACTIVE, "New kind")
    box.do(archiving_entries([captured], typed))
    _, archived = holdings(box.snapshot())
    assert (archived.pattern.text, archived.pattern.faults) == (captured.pattern.text, [])
    assert box.findings("agent-format") == []


def test_capture_refuses_a_repeat_and_a_new_agent_gets_the_template(box):
    path = box.path(agent(box, "dev", "Keep me"))
    with pytest.raises(Refusal, match="already holds"):
        box.do(capturing(path, "keep me"))
    box.do(new_agent("../Data Eng", "Dara"))
    assert "Agent Memory (Dara)\n\n## Active Patterns" in box.read(agent_path("data-eng"))
    with pytest.raises(Refusal, match="already an agent"):
        box.do(new_agent("Dev"))


@pytest.mark.parametrize("seed", range(40))
def test_fixing_the_format_of_any_layout_keeps_every_line_and_stage(box, seed):
    blocks = [
        "## Active Patterns\n- one thing",
        "### Kind\n- two things\n  - nested",
        "Prose.",
        "- loose bullet",
        "## Promotion Candidates\n- **three** | Source: a | Detected: 2026-01-01",
        "## Archived\n- ~~four~~ | Archived: 2026-01-01 | Reason: old",
        "## Notes\n- five",
        "```\n## Archived\n```",
    ]
    chance = random.Random(seed)
    text = chance.choice(["# Dev\n\n", "", "---\na: b\n---\n"]) + "\n\n".join(
        chance.sample(blocks, chance.randint(1, 5))
    )
    box.write(agent_path("dev"), text)
    box.run("fix", "--select", "agent-format")
    after = box.read(agent_path("dev"))
    remaining = iter(after.split("\n"))
    assert all(line in remaining for line in text.split("\n"))
    assert [(p.text, p.stage) for p in parse_patterns(after)] == [(p.text, p.stage) for p in parse_patterns(text)]
    assert not any("lacks" in finding.message for finding in box.findings("agent-format"))


def test_a_malformed_entry_is_completed_only_on_request(box):
    path = agent(box, "dev")
    box.append(path, "- Fax it | Archived: last spring\n")
    [finding] = box.findings("agent-format")
    assert not finding.fixes[0].safe
    box.do(finding.fixes[0])
    assert "(last spring) | Reason: not recorded" in box.read(path) and box.findings("agent-format") == []


def test_nothing_is_archived_into_an_open_fence(box):
    path = agent(box, "dev", "Keep me")
    box.append(path, "```\nnever closed\n")
    with pytest.raises(Refusal, match="left open"):
        box.do(archiving_entries([entry(box, "Keep me")], "irrelevant"))


def test_the_report_names_agents_without_patterns_apart(box):
    box.do(new_agent("qa"))
    box.do(new_agent("dev"))
    box.do(capturing(box.path(".aiox-core/development/agents/dev/MEMORY.md"), "Tag each release"))
    report = box.run("patterns", "--format", "markdown").out
    assert "1 active pattern across 1 agent." in report and "No patterns: qa." in report and "| qa" not in report
