"""A link that leads nowhere in this checkout, and may well be right."""

import pytest

from support import INDEX, MEMORY


def levels(box, rule):
    return {finding.subject: finding.severity for finding in box.findings(rule)}


def test_an_ignored_folder_of_which_only_some_files_are_tracked(store):
    store.append(INDEX, "- [Own](own-notes.md) — kept at home\n")
    store.memory("hub", "Start", "See [mine](own-notes.md).")
    store.commit()
    store.write(".gitignore", f"{MEMORY}/\n")
    assert levels(store, "index-dead-link") == {"own-notes.md": "note"} and not store.findings("link-broken")
    store.git("rm", "-rq", "--cached", MEMORY)
    assert levels(store, "index-dead-link") == {"own-notes.md": "error"} and store.findings("link-broken")


def test_a_folder_that_git_ignores(store):
    store.write(".gitignore", "scratch/\n")
    store.append(INDEX, "\nSee [scratch](scratch/) and [drafts](drafts/).\n")
    store.commit()
    assert levels(store, "index-dead-link") == {"scratch/": "note", "drafts/": "error"}


def test_links_that_one_key_repoints_are_one_cause(store):
    store.write("docs/spray-rates.md", "Rates.\n")
    store.write("tools/row-map.md", "Rows.\n")
    store.memory("hub", "Start", "[a](../docs/spray-rates.md) [b](../tools/row-map.md) [c](nowhere.md)")
    a, b, c = (finding.cause for finding in sorted(store.findings("link-broken"), key=lambda f: f.subject))
    assert a == b != c


def test_an_unlisted_memory_waits_for_an_index_that_is_cut(store):
    store.write(f"{MEMORY}/gloves.md", "---\nname: gloves\ndescription: Wear them\ntype: feedback\n---\nAlways.\n")
    assert levels(store, "not-indexed") == {"gloves.md": "warning"}
    store.append(INDEX, "".join(f"- Row {n} is pears\n" for n in range(220)))
    [finding] = store.findings("not-indexed")
    assert finding.severity == "warning" and "too long" in finding.message and not finding.fixes[0].recommended


def test_an_index_may_give_file_names_as_examples(store):
    store.append(INDEX, "\nSnapshots (`snap1.md`, `snap2.md`, etc.) are apart. Read `pruning.md` (or `grafts.md`).\n")
    assert set(levels(store, "index-missing-file")) == {"pruning.md", "grafts.md"}


def test_an_ignored_file_is_no_error_before_the_history_is_read(store):
    store.write(".gitignore", "own-*.md\n")
    store.append(INDEX, "- [Own](own-notes.md) — kept at home\n- [Gone](gone.md) — nowhere\n")
    store.commit()
    workspace = store.workspace()
    first = workspace.audit(workspace.for_quick_rules(workspace.scan(evidence=False), None), quick=True, strict=True)
    dead = {f.subject: (f.severity, f.convention) for f in first.findings if f.rule == "index-dead-link"}
    assert dead == {"own-notes.md": ("note", False), "gone.md": ("error", False)}


@pytest.mark.parametrize(
    ("target", "level"),
    [
        ("../../../../src/farm/docs/press.md", "note"),
        ("~/notes/pears.md", "note"),
        ("../../../docs/press.md", "warning"),
    ],
)
def test_a_link_out_of_the_checkout_may_work_for_its_writer(store, target, level):
    store.write("docs/press.md", "# The press\n")
    store.memory("note", "A note", f"See [this]({target}).")
    store.commit()
    assert [f.severity for f in store.findings("link-broken")] == [level]
