import pytest


def rules(count, word="Rule"):
    return "".join(f"- {word} {n:04}: {'pear ' * 17}\n" for n in range(count))


def spilled(box, text):
    box.write("AGENTS.md", text)
    box.write(".codex/config.toml", "")
    [fix] = box.findings("instructions-overflow")[0].fixes
    assert not fix.recommended
    box.do(fix)
    assert box.findings("instructions-overflow") == []
    return box.read("AGENTS.md"), box.read("AGENTS-continued.md")


def test_only_the_end_moves_and_it_keeps_its_heading(box):
    kept, moved = spilled(box, f"## Picking\n\n{rules(200)}\n## Never do these\n\n{rules(200, 'Ban')}")
    assert "- Ban 0100" in kept and kept.endswith("for Never do these.\n")
    assert moved.startswith("## Never do these\n\n- Ban 01")


@pytest.mark.parametrize(("opening", "closing"), [("<checks>\n\n## Checks\n", "</checks>\n"), ("Never run:\n", "")])
def test_a_tag_block_or_a_list_with_a_lead_in_is_not_split(box, opening, closing):
    block = f"{opening}\n{rules(100, 'Check')}\n{closing}"
    kept, moved = spilled(box, f"{rules(300)}\n{block}")
    assert moved == block and kept.startswith(rules(300))
