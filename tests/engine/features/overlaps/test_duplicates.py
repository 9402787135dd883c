import random

import pytest

from memtend_engine.errors import Refusal
from memtend_engine.features.overlaps.listing import dismissing, overlaps
from memtend_engine.features.overlaps.merge import EditedMerge, MergeChoice, merging
from memtend_engine.matching import vocabulary
from memtend_engine.matching.already_written import similar_to
from memtend_engine.matching.candidates import candidates
from support import INDEX, MEMORY

SHARED = "The thumbnail cache is purged nightly by the janitor job."


def twins(box, one="Originals stay on disk.", other="Purging takes ten minutes.", **options):
    return (
        box.memory("thumbnail-cache", "Thumbnail cache is purged nightly", f"{SHARED}\n\n{one}"),
        box.memory("cache-purge", "The janitor purges the thumbnail cache", f"{SHARED}\n\n{other}", **options),
    )


def merged(box, one, other):
    keep, gone = box.memory("keep", "Notes", one), box.memory("gone", "Notes", other)
    box.do(merging(keep, gone))
    return box.read(keep).partition("---\n\n")[2].removesuffix("\n")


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


@pytest.mark.parametrize(
    ("one", "other", "result"),
    [
        (
            "Alpha is slow. Beta is fast.",
            "**Alpha** is slow! Gamma is new.",
            "Alpha is slow. Beta is fast.\n\nGamma is new.",
        ),
        ("Fact.\n\n**Why:** cost.", "Other.\n\n**Why:** the speed.", "Fact.\n\nOther.\n\n**Why:** cost. The speed."),
        ("Fact.", "Fact.\n\n**Why:** speed.", "Fact.\n\n**Why:** speed."),
        ("- one\n- two", "- two\n- three\n- four", "- one\n- two\n- three\n- four"),
        (
            "## A\n\nRed.\n\n## B\n\nBlue.",
            "## A\n\nGreen.\n\n## C\n\nPink.",
            "## A\n\nRed.\n\nGreen.\n\n## B\n\nBlue.\n\n## C\n\nPink.",
        ),
        ("Fact.", "```sh\n# a\n\nls. Then\n```", "Fact.\n\n```sh\n# a\n\nls. Then\n```"),
        ("Fact.", "| a |\n|---|\n| b |", "Fact.\n\n| a |\n|---|\n| b |"),
        ("Each worker holds two open sockets.", "Workers hold two sockets.", "Each worker holds two open sockets."),
        (
            "Start the API before workers.",
            "Start workers before the API.",
            "Start the API before workers.\n\nStart workers before the API.",
        ),
        ("Keep size < 5.", "Keep size > 5.", "Keep size < 5.\n\nKeep size > 5."),
        ("Fact.\n\nRelated: [[gone]], [[x]]", "More.\n\nSee [[keep]].", "Fact.\n\nMore.\n\nRelated: [[x]]"),
        ("Fact.", "## Empty heading with a fact", "Fact.\n\n## Empty heading with a fact"),
        ("Fact.", "# Lifts close during storms\n\nFact.", "Fact.\n\nLifts close during storms"),
        ("", "Fact.", "Fact."),
        ("A.\n\n**Why:** b.", "## C\n\n**Why:** d.", "A.\n\n**Why:** b.\n\n## C\n\n**Why:** d."),
        ("## B\n\nRed.", "## C\n\n### B\n\nPink.", "## B\n\nRed.\n\n## C\n\n### B\n\nPink."),
    ],
)
def test_what_a_merge_writes(box, one, other, result):
    assert merged(box, one, other).rstrip("\n") == result


def test_a_merge_takes_the_star_moves_links_and_is_one_undo(box):
    keep, other = twins(box, star="⭐ ACTIVE: ")
    box.memory("hub", "Start here", "See [[cache-purge|it]].")
    before = box.contents()
    box.run("merge", "thumbnail-cache", "cache-purge")
    assert "[[thumbnail-cache|it]]" in box.read(f"{MEMORY}/hub.md") and "cache-purge" not in box.read(INDEX)
    assert "⭐" in next(line for line in box.read(INDEX).splitlines() if "thumbnail-cache" in line)
    box.run("undo")
    assert box.contents() == before
    box.do(merging(keep, other, MergeChoice(frozenset({"Originals stay on disk."}))))
    assert box.read(keep).endswith(f"{SHARED}\n\nPurging takes ten minutes.\n")


def test_merges_that_are_refused(box):
    keep, other = twins(box)
    before = box.contents()
    assert "itself" in box.run("merge", keep, keep, status=2).err
    assert "not a single memory" in box.run("merge", keep, INDEX, status=2).err
    with pytest.raises(Refusal, match="has changed"):
        box.do(merging(keep, other, draft=EditedMerge("an older merge", "mine")))
    assert box.contents() == before


def test_the_command_lists_each_pair_once(box):
    twins(box, "The janitor keeps 4 spare copies.", "The janitor keeps 9 spare copies.")
    [pair] = box.json("dupes")["pairs"]
    assert pair["verdict"] == "conflict" and "4" in pair["reasons"][0]
    assert "cache-purge.md" in box.run("dupes").out
    box.run("dupes", "--top", "0", status=2)
