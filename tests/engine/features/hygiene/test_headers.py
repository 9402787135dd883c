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


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ('"Cold" is 4, not "cool"', '"Cold" is 4, not "cool"'),
        ("'north' is wet, use 'south'", "'north' is wet, use 'south'"),
        ('"Say "cold" twice"', 'Say "cold" twice'),
        ("'It's Ann's row'", "It's Ann's row"),
        ('"In C:\\orchard"', "In C:\\orchard"),
    ],
)
def test_quoting_keeps_the_authors_quotes(store, written, meant):
    with_header(store, f"name: odd\ndescription: {written}\ntype: user")
    store.run("fix")
    assert yaml.safe_load(store.read(f"{MEMORY}/odd.md").split("---\n")[1])["description"] == meant


FIELDS = "---\nname: odd\ndescription: Odd\ntype: user\n"


@pytest.mark.parametrize(
    ("text", "mended"),
    [
        (f"# Odd\n\n{FIELDS}---\n\nText.\n", f"{FIELDS}---\n\n# Odd\n\nText.\n"),
        (f"# Odd\n{FIELDS}---\nText.\n", f"{FIELDS}---\n\n# Odd\n\nText.\n"),
        (f"{FIELDS}\nText.\n", f"{FIELDS}---\n\nText.\n"),
    ],
)
def test_a_header_that_is_not_read_is_mended_and_not_doubled(store, text, mended):
    with_header(store, "")
    path = store.write(f"{MEMORY}/odd.md", text)
    assert [finding.rule for finding in store.findings()] == ["frontmatter-invalid"]
    store.run("fix", "--select", "frontmatter-invalid", "--unsafe")
    assert store.read(path) == mended


@pytest.mark.parametrize(("fields", "kind"), [("\nkind: feedback", "feedback"), ("", "")])
def test_a_type_is_filled_in_only_where_the_memory_shows_it(store, fields, kind):
    with_header(store, f"name: odd\ndescription: Odd{fields}")
    store.run("fix", "--select", "frontmatter-missing", "--unsafe")
    assert store.snapshot().require(store.path(f"{MEMORY}/odd.md")).type == kind


@pytest.mark.parametrize(("stem", "name"), [("tall_ladders", "tall-ladders"), ("press_day", "press_day")])
def test_a_name_is_filled_in_with_the_stores_hyphens_unless_that_one_is_taken(store, stem, name):
    path = store.write(f"{MEMORY}/{stem}.md", "---\ndescription: Odd\ntype: user\n---\nText.\n")
    store.run("fix", "--select", "frontmatter-missing")
    assert store.snapshot().require(path).header.get("name") == name


def test_a_record_needs_no_header_and_no_why(store):
    store.write(f"{MEMORY}/sessions/2025-03-04.md", "We pressed.\n")
    store.memory("session-2025-03-05", "Pressing", "We pressed again.", kind="project")
    assert store.findings("frontmatter-missing") == store.findings("why-missing") == []


@pytest.mark.parametrize("quote", "'\"")
def test_a_quoted_value_that_runs_on_is_valid_and_left_alone(store, quote):
    with_header(store, f"name: odd\ndescription: {quote}For pears.\n\nNot for: plums.{quote}\ntype: user")
    odd = store.snapshot().require(store.path(f"{MEMORY}/odd.md"))
    assert (odd.description, odd.type, store.findings()) == ("For pears.\nNot for: plums.", "user", [])


def test_a_quote_that_is_never_closed_is_no_safe_fix(store):
    with_header(store, "name: odd\ndescription: 'For pears\ntype: user")
    assert safe_fix(store.findings("frontmatter-invalid")[0]) is None


@pytest.mark.parametrize(
    ("body", "description"),
    [("Drain it. Soon.", "Drain it."), ("## Nunca\n\n- Drain it", "Nunca: Drain it"), ("# Pump\n\nOil it.", "Oil it.")],
)
def test_a_description_is_the_files_own_opening_and_not_its_index_line(store, body, description):
    store.append(INDEX, "- [Pump](pump.md) — leave it full\n")
    path = store.write(f"{MEMORY}/pump.md", f"---\nname: pump\ntype: user\n---\n{body}\n")
    store.do(store.findings("frontmatter-missing")[0].fixes[0])
    assert store.snapshot().require(path).description == description
