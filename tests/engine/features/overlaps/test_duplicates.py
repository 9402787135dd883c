import random

import pytest

from memtend_engine.errors import Refusal
from memtend_engine.features.overlaps.listing import dismissing, overlaps
from memtend_engine.matching import candidates as vocabulary
from memtend_engine.matching.already_written import similar_to
from memtend_engine.matching.candidates import candidates

SHARED = "The thumbnail cache is purged nightly by the janitor job."


def twins(box, one="Originals stay on disk.", other="Purging takes ten minutes.", **options):
    return (
        box.memory("thumbnail-cache", "Thumbnail cache is purged nightly", f"{SHARED}\n\n{one}"),
        box.memory("cache-purge", "The janitor purges the thumbnail cache", f"{SHARED}\n\n{other}", **options),
    )


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Кэш миниатюр очищается каждую ночь заданием уборки", "Каждую ночь задание уборки очищает кэш миниатюр"),
        ("缩略图缓存每天夜里由清理任务清空", "清理任务每天夜里清空缩略图缓存"),
    ],
)
def test_paraphrases_in_any_script(box, one, other):
    box.memory("note-a", one, one)
    box.memory("note-b", other, other)
    box.memory("fonts", "Typeface licence", "The typeface is for the web only.")
    assert len(box.findings("duplicate")) == 1


def test_a_dated_series_does_not_flood(box):
    for day in range(10, 30):
        box.memory(f"standup-2026-03-{day}", "Daily standup log", f"Blockers, progress and plans. Topic{day}x came up.")
    twins(box)
    assert [item.verdict for item in overlaps(box.snapshot())].count("duplicate") == 1
    assert "cache" in overlaps(box.snapshot())[0].a.path


def test_copies_kept_by_two_agents_are_only_a_suggestion(box):
    for name in ("dev", "qa"):
        box.memory("cache", "Thumbnail cache", SHARED, folder=f".claude/agent-memory/{name}")
    [item] = overlaps(box.snapshot())
    assert item.verdict == "related" and "two agents" in item.reasons[-1] and not box.findings("duplicate")


def test_the_work_for_each_text_is_bounded():
    chance = random.Random(1)
    vectors = [[str(n) for n in chance.sample(range(30), 15)] for _ in range(600)]
    assert 0 < len(list(candidates(vectors, len(vectors)))) <= 12 * len(vectors)


def test_a_rescan_reads_the_words_of_the_edited_file_only(box, monkeypatch):
    _, other = twins(box)
    workspace = box.workspace()
    overlaps(workspace.scan())
    read = []
    split = vocabulary.terms_by_line
    monkeypatch.setattr(vocabulary, "terms_by_line", lambda text: read.append(text) or split(text))
    box.append(other, "One more thing.\n")
    assert overlaps(workspace.scan())
    assert ["One more thing" in text for text in read] == [True]


def test_not_duplicates_is_remembered_until_the_text_changes(box):
    keep, _ = twins(box)
    snapshot = box.snapshot()
    [item] = overlaps(snapshot)
    assert item.finding.id == box.findings("duplicate")[0].id
    box.do(dismissing(snapshot, item))
    assert not overlaps(box.snapshot()) and not box.findings("duplicate")
    box.append(keep, "More.\n")
    assert box.findings("duplicate")


@pytest.mark.parametrize("entries", [[0, 1, 2], [1, 0, 2], [2, 0, 1]])
def test_a_repeated_entry_goes_with_its_separator(box, entries):
    texts = ["Backups run on Sunday nights.", "The printer is upstairs.\nIt jams.", "Backups run on Sunday nights!"]
    path = box.write("memories/MEMORY.md", "\n§\n".join(texts[n] for n in entries))
    box.write(".memtend.toml", 'stores = ["memories"]\n')
    [finding] = box.findings("duplicate")
    box.do(finding.fixes[0])
    assert sorted(entry[:7] for entry in box.read(path).split("\n§\n")) == ["Backups", "The pri"]
    with pytest.raises(Refusal):
        box.do(finding.fixes[1])


def test_patterns_repeat_within_an_agent_and_not_across_agents(box):
    pattern = "- Name files in kebab-case\n"
    for name, text in (("dev", pattern * 2 + "- Stories: `docs/a/`\n- Stories: `docs/a/b/`\n"), ("qa", pattern)):
        box.write(f".aiox-core/development/agents/{name}/MEMORY.md", f"## Active Patterns\n{text}")
    [finding] = box.findings("duplicate")
    assert "/dev/" in finding.path and (finding.line, finding.related[0].line) == (3, 2)


def test_similar_text_is_found_but_its_opposite_is_not_the_same(box):
    path = box.write("CLAUDE.md", "# Rules\n\n- Always sign release tags.\n")
    snapshot = box.snapshot()
    [same], [opposite] = (similar_to(snapshot, text) for text in ("Sign release tags", "Never sign release tags"))
    assert (same.path, same.line, same.is_same, opposite.is_same) == (path, 3, True, False)
    assert similar_to(snapshot, "Sign release tags", exclude=[path]) == similar_to(snapshot, "") == []


def test_the_command_lists_each_pair_once(box):
    twins(box, "The janitor keeps 4 spare copies.", "The janitor keeps 9 spare copies.")
    [pair] = box.json("dupes")["pairs"]
    assert pair["verdict"] == "conflict" and "4" in pair["reasons"][0]
    assert "cache-purge.md" in box.run("dupes").out
    box.run("dupes", "--top", "0", status=2)


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("- Wash the bins\n  - {0}\n- Oil the press\n  - {0}\n".format("Sign the cellar book when you finish"), 0),
        ("- Wash the bins\n  - {0}\n  - {0}\n".format("Sign the cellar book when you finish"), 1),
    ],
)
def test_a_sentence_that_leans_on_its_place_is_no_repeat(box, text, count):
    box.write("CLAUDE.md", text)
    assert len(box.findings("duplicate")) == count


def test_only_near_copies_warn(box):
    twins(box, "Originals stay on disk.", "Originals stay on disk.")
    assert [finding.severity for finding in box.findings("duplicate")] == ["warning"]
    twins(box, indexed=False)
    assert {finding.severity for finding in box.findings("duplicate")} == {"note"}
