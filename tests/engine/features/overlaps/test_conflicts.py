import pytest

from memtend_engine.errors import Refusal
from memtend_engine.matching.opposites import opposes
from support import INDEX, MEMORY

AGENTS = ".aiox-core/development/agents"
OPPOSED = [
    ("Always rebase feature branches", "Never rebase feature branches"),
    ("Indent with tabs, not spaces", "Indent with spaces, not tabs"),
    ("Push to main", "Don't push to main"),
    ("The upload timeout is 30 seconds", "The upload timeout is 90 seconds"),
    ("Builds need Node 18", "Builds need Node 20"),
    ("Run at most four workers in CI", "Run at most 8 workers in CI"),
    ("Always use semicolons", "Never use semicolons"),
    ("The hosting budget is $50 a month", "The hosting budget is $80 a month"),
    ("请求的超时时间是30秒", "请求的超时时间是60秒"),
    ("Ветки перед слиянием сжимать", "Ветки перед слиянием не сжимать"),
]


def agent(box, name, *patterns):
    bullets = "".join(f"- {pattern}\n" for pattern in patterns)
    return box.write(
        f"{AGENTS}/{name}/MEMORY.md", f"## Active Patterns\n{bullets}\n## Promotion Candidates\n\n## Archived\n"
    )


def fix(finding, words):
    return next(intent for intent in finding.fixes if words in intent.title)


@pytest.mark.parametrize(("one", "other"), OPPOSED)
def test_opposites_are_one_conflict_and_either_side_can_settle_it(box, one, other):
    for holds in (0, -1):
        box.write(INDEX, "")
        box.memory("first", one, f"{one}.")
        box.memory("second", other, f"{other}.")
        [finding] = box.findings("conflict")
        assert not box.findings("duplicate") and not any(intent.safe for intent in finding.fixes)
        update = [intent for intent in finding.fixes if "supersede" not in intent.title][holds]
        box.do(update)
        assert not box.findings("conflict")


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Never push without running tests", "Always push, running tests"),
        ("Never push to main", "Push to your branch"),
        ("The staging cluster runs 4 worker nodes", "The production cluster runs 8 worker nodes"),
        ("Step 2 builds the image", "Step 3 builds the image"),
        ("Released the parser on 2026-01-02", "Released the parser on 2026-03-04"),
        ("Stop polling the build queue", "Don't poll the build queue"),
        ("Use async/await over callbacks", "Use async/await (never callbacks)"),
        ("Install with pnpm, never npm", "Install with pnpm, not npm"),
        ("Fixed the parser crash in #12", "Fixed the parser crash in #14"),
        ("Run four workers in CI", "Run 4 workers in CI"),
        ("The cache lives 60 minutes", "The cache lives 1 hour"),
        ("Always rebase branches", "Never rebase branches when shared"),
        ("Two things to carry forward.", "Three things to carry forward."),
        ("", "never"),
    ],
)
def test_statements_that_can_both_hold(one, other):
    assert opposes(one, other) is None and opposes(other, one) is None


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Rebase shared feature branches before review", "Do not rebase feature branches before review"),
        ("Run migrations before the deploy", "Run migrations after the deploy"),
        ("Query logging is enabled on staging", "Query logging is disabled on staging"),
        ("The API timeout is 30 seconds", "Set the API timeout to 60s"),
        ("The dev server runs on port 3000", "Dev server listens on port 8080"),
        ("Always squash commits before merging", "Never squash commits when merging"),
        ("Strict mode is on in the compiler", "Strict mode is off in the compiler"),
        ("Set strict to true in tsconfig", "Set strict to false in tsconfig"),
    ],
)
def test_a_looser_difference_is_neither_a_conflict_nor_a_duplicate(box, one, other):
    box.memory("first", one, f"{one}.")
    box.memory("second", other, f"{other}.")
    assert not box.findings("conflict") and not box.findings("duplicate")


def test_layers_are_listed_by_precedence_and_one_plan_updates_them_all(box):
    rule = "Keep at most {} release branches open."
    box.write("CLAUDE.md", f"# Rules\n\n- {rule.format(2)}\n")
    box.write(".claude/rules/git.md", rule.format(3) + "\r\n")
    box.write("wiki/meta/git.md", f"# Git\n\n{rule.format(3)}\n")
    box.memory("branches", "Branch habits", "Keep at most **5** release\nbranches open. Tags live 5 years.")
    [finding] = box.findings("conflict")
    layers = ["CLAUDE.md", "wiki/meta/git.md", ".claude/rules/git.md"]
    assert [place.path for place in finding.related] == [box.path(name) for name in layers]
    assert "CLAUDE.md wins" in finding.message
    box.do(finding.fixes[0])
    assert box.read(".claude/rules/git.md") == rule.format(2) + "\r\n" and rule.format(2) in box.read(
        "wiki/meta/git.md"
    )
    assert "at most **2** release\nbranches open. Tags live 5 years." in box.read(f"{MEMORY}/branches.md")


def test_one_limit_in_different_words(box):
    box.memory("crew", "Crew size", "Max 4 devs as teammates.")
    rules = box.write("CLAUDE.md", "Spawn up to 8 dev teammates for the nightly refactoring sweep.")
    box.memory("upload", "Uploads", "Max 3 retries for upload requests.")
    box.memory("hooks", "Webhooks", "Max 5 retries for webhook requests.")
    [finding] = box.findings("conflict")
    assert {finding.path, finding.related[0].path} == {box.path(f"{MEMORY}/crew.md"), rules}


@pytest.mark.parametrize("text", ["The browser suite has {} passing tests", "Run at most {} browser workers"])
def test_a_hook_against_its_own_file_is_left_to_another_rule(box, text):
    box.memory("suite", "Suite", text.format(48) + ".", indexed=False)
    box.write(INDEX, f"- [Suite](suite.md) — {text.format(16)}\n")
    assert not box.findings("conflict") and box.findings("hook-outdated")


@pytest.mark.parametrize(
    "body",
    [
        "Never:\n\n- Rebase feature branches",
        "```\nRebase feature branches\n```",
        "## History\n\nRebase feature branches",
        "SUPERSEDED by [[first]]\n\nRebase feature branches",
    ],
)
def test_what_is_not_a_standing_claim(box, body):
    box.memory("first", "Git habits", "Never rebase feature branches.")
    box.memory("second", "Old ways", body)
    assert not box.findings("conflict")


def test_a_contradicted_pattern_can_be_archived(box):
    box.write("CLAUDE.md", "- Never rebase feature branches\n")
    path = agent(box, "dev", "Always rebase feature branches")
    box.do(fix(box.findings("conflict")[0], "archive"))
    assert "contradicted by CLAUDE.md" in box.read(path).partition("## Archived")[2]
    assert not box.findings("conflict")


def test_two_agents_may_differ_but_one_may_not(box):
    agent(box, "dev", "Never push release tags")
    agent(box, "ops", "Always push release tags")
    assert not box.findings("conflict")
    agent(box, "dev", "Never push release tags", "Always push release tags")
    assert len(box.findings("conflict")) == 1


def test_a_fix_refuses_once_the_line_has_changed(box):
    box.write("CLAUDE.md", "- Never rebase feature branches\n")
    box.memory("git", "Git habits", "Always rebase feature branches.")
    [finding] = box.findings("conflict")
    box.memory("git", "Git habits", "Something else.", indexed=False)
    with pytest.raises(Refusal, match="no longer says"):
        box.do(finding.fixes[0])


def test_repeats_of_the_instructions(box):
    box.write("CLAUDE.md", "- Store prices in whole pence, never floats.\n- Templates live in `web/mail`.\n")
    box.write(".claude/rules/web.md", "---\npaths: web/**\n---\nLabel every form field clearly.\n")
    path = box.memory("pence", "Prices", "Store prices in whole pence, not floats.")
    box.memory("forms", "Forms", "Label every form field clearly.")
    box.memory("mail", "Mail", "Templates live in `web/mail/old`.")
    [finding] = box.findings("repeats-instructions")
    assert (finding.path, finding.related[0].line) == (path, 1)
    box.do(finding.fixes[0])
    assert "pence" not in box.read(INDEX)


@pytest.mark.parametrize("numbers", [(1, 2), (2, 5), (11, 12), range(4)])
def test_numbered_siblings_are_a_list(box, numbers):
    agent(box, "dev", *(f"Never prune terrace {n} in the rain" for n in numbers))
    assert not box.findings("conflict") and not box.findings("duplicate")


def test_a_timeline_does_not_make_pages_alike(box):
    timeline = "\n\n## Timeline\n- 2026-01-02 Added the release checklist: bump, tag, build wheels, upload them\n"
    box.write("wiki/meta/skills.md", f"# Skills{timeline}")
    box.write("wiki/meta/operations.md", f"# Operations{timeline}")
    assert not box.json("dupes")["pairs"]


@pytest.mark.parametrize(
    ("one", "other", "is_opposed"),
    [
        ("The press module must never import the cellar module", "The cellar module imports the press module", False),
        ("The press module must never import the cellar module", "The press module imports the cellar module", True),
        ("The juice loss is at most 5.4% per run", "The juice loss is at most 5.27% per run", True),
        ("The press timeout is 2 seconds", "The press timeout is 2.4 seconds", True),
        ("Builds need Python 3.1", "Builds need Python 3.12", True),
    ],
)
def test_a_converse_is_no_conflict(one, other, is_opposed):
    assert bool(opposes(one, other)) == bool(opposes(other, one)) == is_opposed
