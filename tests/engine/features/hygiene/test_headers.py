"""The rules on a memory's header and shape."""

import pytest
import yaml

from memtend_engine.audit.choices import safe_fix
from support import INDEX, MEMORY, with_header


@pytest.mark.parametrize("description", ["Rule: keep cold", "`cold` store", '"Cold" means 4', "Fixed in #12 today"])
def test_quoting_is_safe_and_gives_yaml_the_whole_value(store, description):
    with_header(store, f"name: odd\ndescription: {description}\nmetadata: \n  type: user")
    store.do(safe_fix(store.findings("frontmatter-invalid")[0]))
    header = store.read(f"{MEMORY}/odd.md").split("---\n")[1]
    assert yaml.safe_load(header)["description"] == description and "metadata: \n" in header


def test_a_store_without_headers_is_not_told_to_have_them(box):
    for stem in "abc":
        box.write(f"{MEMORY}/{stem}.md", "Plain text.\n")
    box.write(INDEX, "")
    assert box.findings("frontmatter-missing") == []


@pytest.mark.parametrize("body", ["**Why**: a\n**How to apply**: b", "## Why\na\n## How to apply\nb"])
def test_why_is_found_in_its_other_spellings(store, body):
    store.memory("odd", "An odd one", body, kind="feedback")
    assert store.findings("why-missing") == []


def test_why_labels_count_only_once_they_are_filled_in(store):
    path = store.memory("odd", "An odd one", "Do it.", kind="feedback")
    store.do(store.findings("why-missing")[0].fixes[0])
    [finding] = store.findings("why-missing")
    assert finding.fixes == ()
    store.write(path, store.read(path).replace(":** ", ":** Because."))
    assert store.findings("why-missing") == []


def test_an_archived_log_needs_no_header(store):
    store.write(f"{MEMORY}/archive/monday.md", "We pressed.\n")
    assert store.findings("frontmatter-missing") == []
