"""The hook and the MCP server through the real clients, against a mock model, in a namespace with only loopback."""

from clients.scenes import outcome_of


def prompts_in(scene):
    outcome = outcome_of("clients.in_the_loop", scene)
    print(outcome["log"])
    return outcome["prompts"]


def test_gemini_cli_set_up_by_install_sends_the_hooks_words_to_the_model():
    prompts = prompts_in("gemini-hooks")

    def first_with(words):
        return next(number for number, prompt in enumerate(prompts) if words in prompt)

    assert first_with("harvest.md is marked READ FIRST") == first_with("before you save or update a memory") == 0
    assert first_with("baskets.md is superseded by") == 1
    assert first_with("but winter-cut.md says") == 2
    assert first_with("bees.md: has no line in the index") == 4


def test_codex_calls_the_mcp_server():
    before, after = prompts_in("codex-mcp")
    assert "We pick into folding crates" not in before and "We pick into folding crates" in after


def test_claude_code_runs_the_installed_hooks_once_wherever_it_starts():
    assert [prompt.count("harvest.md is marked READ FIRST") for prompt in prompts_in("claude-hooks")] == [1, 1]
