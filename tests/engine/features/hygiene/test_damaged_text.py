"""What a failed write leaves is found, and mending it keeps the text."""

import pytest

from support import INDEX, MEMORY

FANS = f"{MEMORY}/frost-fans.md"
NOTES = "# Orchard\n\n- Shut the gate.\n"
LOST = "## Rows\n\n- Pears grow in row one.\n\n- Plums grow in row two.\n"


def mended(box, rule="damaged-text"):
    [finding] = box.findings(rule)
    assert finding.fixes[0].recommended
    box.do(finding.fixes[0])
    assert box.findings(rule) == []
    return finding


@pytest.mark.parametrize(
    ("damaged", "whole"),
    [
        ("Oil them.\n</content>\n</invoke>\n", "Oil them.\n"),
        ("Oil them.</parameter>\n</invoke>", "Oil them.\n"),
        ("Oil them.\n</content>\nAnd later, dust them.\n", "Oil them.\nAnd later, dust them.\n"),
        ("Café — `é` → 梨 🍎\n".encode().decode("latin-1"), "Café — `é` → 梨 🍎\n"),
        ("It’s cold.\n".encode().decode("cp1252").encode().decode("cp1252"), "It’s cold.\n"),
        ("Größe — itâ€™s fine.\n", "Größe — it’s fine.\n"),
    ],
)
def test_debris_goes_and_the_text_stays(store, damaged, whole):
    start = store.read(FANS)
    store.append(FANS, damaged)
    mended(store)
    assert store.read(FANS) == start + whole


@pytest.mark.parametrize(
    "text",
    [
        "A stray </content> tag broke the hook.",
        "<content>\nPears\n</content>",
        "```\n</invoke>\n<<<<<<< HEAD\n// ... existing code ...\n```",
        "Title\n=======",
        "The rest is unchanged.",
        "Fans (the rest are unchanged) run on diesel...",
        "Search for `â€”` in the file.",
        "In the wrong encoding a dash shows as â€”.",
        "„Zu groß“, “café…” and “IRMÃ”.",
    ],
)
def test_samples_and_prose_stay_quiet(store, text):
    store.append(FANS, f"\n{text}\n")
    assert store.findings("damaged-text") == []


def test_a_merge_conflict_is_the_owners_choice(store):
    start = store.read(FANS)
    store.append(FANS, "<<<<<<< HEAD\nTwo fans.\n||||||| base\nOne fan.\n=======\nThree fans.\n>>>>>>> spring\n")
    [finding] = store.findings("damaged-text")
    for fix, kept in zip(finding.fixes, ["Two fans.\nThree fans.\n", "Two fans.\n", "Three fans.\n"], strict=True):
        store.do(fix)
        assert store.read(FANS) == start + kept and not fix.recommended
        store.run("undo")


@pytest.mark.parametrize(
    "placeholder",
    [
        "[... the rest is unchanged ...]",
        "<!-- existing content here -->",
        "*(rest of file unchanged)*",
        "... existing rules ...",
    ],
)
def test_a_placeholder_gives_way_to_what_git_has(box, placeholder):
    box.write("CLAUDE.md", f"{NOTES}\n{LOST}")
    box.commit(days_ago=2)
    box.write("CLAUDE.md", f"New.\n{NOTES}\n{placeholder}\n")
    box.commit()
    assert "5 lines" in mended(box).proof[0]
    assert box.read("CLAUDE.md") == f"New.\n{NOTES}\n{LOST}"


@pytest.mark.parametrize("left", ["", "\n", "\0" * 64])
def test_an_emptied_memory_gets_its_text_back_and_no_header(store, left):
    whole = store.read(FANS)
    store.commit()
    store.write(FANS, left)
    assert [finding.rule for finding in store.findings()] == ["damaged-text"]
    mended(store)
    assert store.read(FANS) == whole


def test_without_git_an_empty_memory_is_only_named(store):
    store.write(FANS, "")
    [finding] = store.findings()
    assert "empty" in finding.message and not any(fix.recommended for fix in finding.fixes)


def test_an_index_in_lower_case_is_renamed(store):
    before = store.contents()
    (store.root / INDEX).rename(store.root / MEMORY / "memory.md")
    [finding] = store.findings()
    store.do(finding.fixes[0])
    assert "MEMORY.md" in finding.message and store.contents() == before


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.rstrip().replace("\n", "\\n") + "\n",
        lambda text: "".join(f"{n:6}→{line}\n" for n, line in enumerate(text.splitlines(), 1)),
        lambda text: "".join(f"{n:6}|{n:6}|{line}\n" for n, line in enumerate(text.splitlines(), 8)),
    ],
)
def test_a_bad_save_is_undone(box, save):
    whole = f"{NOTES}- Labels end in `\\n`.\n{LOST}"
    box.write("CLAUDE.md", save(whole))
    mended(box)
    assert box.read("CLAUDE.md") == whole


@pytest.mark.parametrize(
    "text",
    [
        'Send "Hello\\n- one\\n- two" to the printer.\n',
        "---\ndescription: Sprays\\n- pears\\n- plums\n---\nText.\n",
        "1|pears\n2|plums\n3|figs\n",
        "```\n1|# Orchard\n2|- Shut the gate.\n```\n",
        "```sh\nprune\n## by hand\n```",
        "- Run:\n  ```sh\n  prune\n\n## Rows\n",
    ],
)
def test_escapes_numbers_and_blocks_that_are_meant(box, text):
    box.write("CLAUDE.md", text)
    assert box.findings("damaged-text") == []


def test_an_open_code_block_is_closed_only_by_choice(box):
    box.write("CLAUDE.md", f"{NOTES}\n````sh\n# first\nprune\n\n{LOST}")
    [finding] = box.findings("damaged-text")
    assert (finding.line, finding.severity, finding.fixes[0].recommended) == (5, "warning", False)
    box.do(finding.fixes[0])
    assert box.read("CLAUDE.md") == f"{NOTES}\n````sh\n# first\nprune\n````\n\n{LOST}"


def test_the_closer_of_a_nested_block_is_not_closed_again(store):
    text = f"```markdown\n```sh\nprune\n```\n```\n\n{LOST}"
    store.write("CLAUDE.md", text)
    store.append(FANS, text)
    assert [(f.path.endswith("CLAUDE.md"), f.fixes) for f in store.findings("damaged-text")] == [(True, ())]
