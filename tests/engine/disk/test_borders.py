"""A symlink that came with a project opens nothing; one to the project's own auto memory is followed."""

from pathlib import Path

import pytest

from memtend_engine.errors import Refusal
from memtend_engine.model import Role
from support import INDEX, MEMORY

BROKEN = "---\nname: far\ndescription: Rule: keep cold\ntype: user\n---\nText.\n"


@pytest.mark.parametrize("link", ["wiki", "memory", ".claude/agent-memory/picker"])
def test_a_linked_folder_is_written_only_on_request(store, link):
    far = store.write(store.home / "elsewhere/far.md", BROKEN)
    (store.root / link).parent.mkdir(exist_ok=True)
    (store.root / link).symlink_to(store.home / "elsewhere")
    store.run("fix")
    assert store.read(far) == BROKEN
    store.run("fix", "--id", store.findings("frontmatter-invalid")[0].id, "--follow-links")
    assert store.read(far) != BROKEN


@pytest.mark.parametrize("from_project", [True, False])
def test_a_link_between_a_project_and_its_auto_memory_is_followed(box, from_project):
    own, auto = box.root / MEMORY, Path(box.snapshot().searched[0])
    link, folder = (own, auto) if from_project else (auto, own)
    path = box.write(folder / "far.md", BROKEN)
    link.parent.mkdir(parents=True)
    link.symlink_to(folder)
    box.run("fix")
    assert '"Rule: keep cold"' in box.read(path)


@pytest.mark.parametrize("private", ["tangerine", "The spare key is under the third crate from the door. " * 9])
def test_text_from_beyond_a_link_is_not_copied_in(store, private):
    (store.root / MEMORY / "notes.md").symlink_to(store.write(store.home / "private.txt", private))
    index = store.path(INDEX)
    with pytest.raises(Refusal, match="would get text from"):
        store.do(lambda edits: edits.write(index, f"{edits.text(index)}- [Notes](notes.md) — {private[:80]}\n"))
    store.do(lambda edits: edits.write(index, f"{edits.text(index)}- [Notes](notes.md) — my own words\n"))
    assert "my own words" in store.read(INDEX)


def test_a_file_never_replaces_a_link_by_writing_through_it(store):
    target = store.write("docs/pests.md", "Moths.\n")
    (link := store.root / MEMORY / "pests.md").symlink_to(target)

    def replace(edits):
        home = edits.document(str(link)).store
        edits.delete(str(link))
        edits.create(str(link), "Wasps.\n", Role.MEMORY, home)

    with pytest.raises(Refusal, match="symlink"):
        store.do(replace)


@pytest.mark.parametrize("name", ["only.md", "another-name.md"])
def test_rehome_refuses_to_break_a_link(box, name):
    own, stranded = Path(box.snapshot().searched[0]), box.home / ".claude/projects/-gone/memory"
    only = box.memory("only", "The only copy", "Precious.", folder=stranded)
    own.mkdir(parents=True)
    (own / name).symlink_to(only)
    assert "is a symlink to" in box.run("rehome", stranded, ".", status=2).err
    assert "Precious." in box.read(own / name)
