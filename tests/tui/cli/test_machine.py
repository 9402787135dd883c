import json

from machine import auto_memory, project


def owners(box):
    return {store["project"]: store["stranded"] for store in box.json("stores")["stores"]}


def found(box, rule, *more):
    return box.json("audit", "--select", rule, *more)["findings"]


def test_a_store_without_transcripts_is_matched_by_encoding_folders(box):
    root = project(box, "a-b/c.d", recorded=False)
    project(box, "lost", exists=False, recorded=False)
    assert owners(box) == {str(root): False, None: True}


def test_the_prompt_history_names_a_lost_project(box):
    root = project(box, "lost", exists=False, recorded=False)
    box.write(box.home / ".claude/history.jsonl", "nonsense\n[]\n" + json.dumps({"project": str(root)}))
    assert owners(box) == {str(root): True}


def test_a_rename_that_keeps_the_folder_name_strands_nothing(box):
    project(box, "my_app", exists=False)
    (box.home / "code/my-app").mkdir()
    assert owners(box) == {str(box.home / "code/my-app"): False}


def test_a_moved_project_is_told_of_what_it_left_once(box):
    old = project(box, "before/orchard", exists=False)
    assert [f["subject"] for f in found(box, "store-orphaned")] == [str(old)]
    box.memory("a", "A")
    assert len(found(box, "store-orphaned", "--all")) == 1


def test_a_shared_store_is_listed_once(box):
    project(box, "a_b"), project(box, "a.b", stem="other")
    assert len(box.json("stores")["stores"]) == len(found(box, "store-shared", "--all")) == 1


def test_one_bad_project_does_not_hide_the_rest(store):
    store.write(project(store, "bad") / ".memtend.toml", "strict = 3")
    ran = store.run("audit", "--all", status=1)
    assert "`strict` must be" in ran.err and "3 files" in ran.out


def test_generated_memory_is_listed_but_read_only(box):
    path = box.write(box.home / ".codex/memories/MEMORY.md", "Generated.\n")
    assert [store["harness"] for store in box.json("stores")["stores"]] == ["codex"]
    assert "read-only" in box.run("delete", path, "-C", path, status=2).err


def test_search_covers_every_store(store):
    project(store, "vineyard", says="Frost candles are lit at dusk")
    assert {m["name"] for m in store.json("stores", "--query", "frost")["memories"]} == {"frost-fans", "pruning"}


def test_only_a_real_preference_is_offered(box):
    for name, rule in {"a": "Always squash commits on merge", "b": "always squash commits on merge."}.items():
        project(box, name, says=rule, kind="feedback")
        project(box, name, stem="me", says="Who the user is and what they do", kind="user")
    project(box, "c", says="Never squash commits on merge", kind="feedback")
    [offer] = box.json("stores")["shared_preferences"]
    assert len(offer["paths"]) == 2
    box.write(box.home / ".claude/CLAUDE.md", "- Always squash commits on merge\n")
    assert box.json("stores")["shared_preferences"] == []


def test_rehome_renames_a_clash_and_its_links_follow(box):
    old, new = project(box, "old", exists=False), project(box, "new")
    source, target = auto_memory(box, old), auto_memory(box, new)
    box.memory("ladder", "Ladders", "See [[pruning]] and [it](pruning.md).", folder=source)
    for folder in (source, target):
        box.memory("same", "The same in both", folder=folder)
    box.run("rehome", source.parent, new)
    assert "See [[pruning-2]] and [it](pruning-2.md)." in box.read(target / "ladder.md")
    assert "name: pruning-2" in box.read(target / "pruning-2.md") and "at new" in box.read(target / "pruning.md")
    assert box.read(target / "MEMORY.md").count("\n") == 4 and list(source.iterdir()) == []
    assert found(box, "store-orphaned,index-dead-link,not-indexed,index-repeat", "--all") == []


def test_rehome_into_a_project_without_a_store(box):
    source = auto_memory(box, project(box, "old", exists=False))
    before = {file.name: file.read_bytes() for file in source.iterdir()}
    box.run("rehome", source, ".")
    assert {file.name: file.read_bytes() for file in auto_memory(box, box.root).iterdir()} == before


def test_rehome_refuses_what_is_not_another_store(box):
    own = auto_memory(box, project(box, "orchard"))
    box.write("docs/guide.md", "# Guide\n")
    assert "not a store" in box.run("rehome", "docs", ".", status=2).err
    assert "already" in box.run("rehome", own, ".", status=2).err
    assert "not a folder" in box.run("rehome", "nowhere", ".", status=2).err
    assert "own folder" in box.run("rehome", own, own, status=2).err


def test_rehoming_names_the_attachments_that_stay(box):
    store = auto_memory(box, project(box, "lost", exists=False))
    box.write(store / "img/row.png", b"\x89PNG"), box.append(store / "pruning.md", "[The row](img/row.png)\n")
    assert "links to img/row.png break" in box.run("rehome", store, box.root).out
    assert "holds no memories" in box.run("rehome", store, box.root, status=2).err


def test_a_shared_preference_moves_with_its_reason_in_one_step(box):
    rule, stores = "Always squash commits on merge", {}
    for name, more in {"a": "", "b": "", "c": "\n\nRelease branches are the exception."}.items():
        stores[name] = auto_memory(box, project(box, name))
        box.memory(
            "squash", rule, f"{rule}.\n\n**Why:** Bisecting {name} is easy.{more}", kind="feedback", folder=stores[name]
        )

    def contents():
        return {file: file.read_bytes() for file in (box.home / ".claude").rglob("*.md")}

    before = contents()
    box.run("stores", "--share", "squash", "--dry-run")
    assert contents() == before
    said = box.run("stores", "--share", "squash").out
    assert f"- {rule}.\n\n  **Why:** Bisecting a is easy." in box.read(box.home / ".claude/CLAUDE.md")
    assert [(store / "archive/squash.md").exists() for store in stores.values()] == [True, True, False]
    assert ["squash" in box.read(store / "MEMORY.md") for store in stores.values()] == [False, False, True]
    assert "stays only there: “Bisecting b is easy.”" in said and "it also says “Release branches" in said
    box.run("undo")
    assert contents() == before
