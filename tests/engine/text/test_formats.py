"""What is read and written back is what was there, and an edit changes only what it names."""

import codecs
from itertools import pairwise

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from memtend_engine.text.code import blank_out, code_spans
from memtend_engine.text.diff import merge_text, opcodes
from memtend_engine.text.encoding import NotText, decode, encode_like
from memtend_engine.text.frontmatter import FieldFault, join_headers, new_header, parse_header, remove_field, set_field
from memtend_engine.text.index import LineKind, Priority, format_entry, parse_index, with_hook, with_priority
from memtend_engine.text.lines import join_like, split_lines
from memtend_engine.text.links import as_inert_text, find_links, quote_target, unquote_target
from memtend_engine.text.outline import find_sections
from memtend_engine.text.secrets import find_secrets, mask_secrets, visible
from memtend_engine.text.words import shorten, slug

PIECES = [
    *"[]()`#|*:\"'\\>-&{ \n\n\n\t",
    *("[[", "]]", "](", "```", "<!--", "-->", "---\n", "- ", "## ", ": ", " #", "a.md", "pear", "é", "梨", "⭐", "🍎"),
    *("[x](a.md)", "[[b]]", "name: ", "\u2028", "\x85", "\x1b"),
]
markdown = st.lists(st.sampled_from(PIECES), max_size=30).map("".join)
phrases = (markdown | st.text(st.characters(exclude_categories=["Cs"]), max_size=20)).map(str.strip)
ENCODINGS = [(b"", "utf-8"), (codecs.BOM_UTF8, "utf-8")]


@given(st.lists(st.sampled_from(["a", "é", "梨", " ", "\n", "\r\n", "\r"]), max_size=20), st.sampled_from(ENCODINGS))
def test_decoding_then_encoding_gives_the_same_bytes(pieces, encoding):
    raw = encoding[0] + "".join(pieces).encode(encoding[1])
    assert encode_like(raw, decode(raw)) == raw


@given(st.binary(max_size=40))
def test_any_bytes_either_round_trip_or_are_not_text(raw):
    try:
        text = decode(raw)
    except NotText as fault:
        assert str(fault).startswith("it ")
    else:
        assert encode_like(raw, text) == raw


def test_an_edit_keeps_each_line_its_own_ending():
    assert encode_like(b"a\r\nb\nc\r\n", "a\nb\nc\nd\n") == b"a\r\nb\nc\r\nd\r\n"


@given(markdown)
def test_parsing_an_index_keeps_every_line(text):
    assert join_like(text, [line.text for line in parse_index(text)]) == text == join_like(text, split_lines(text))


@given(markdown)
def test_spans_and_links_stand_where_they_say(text):
    spans = code_spans(text)
    assert all(a.end <= b.start for a, b in pairwise(spans))
    assert [len(line) for line in blank_out(text, spans).split("\n")] == [len(line) for line in text.split("\n")]
    for link in find_links(text):
        assert text[link.target_start : link.target_end] == link.target
        assert link.line == text.count("\n", 0, link.start) + 1


@given(phrases)
def test_inert_text_is_one_line_without_links(text):
    inert = as_inert_text(text)
    assert "\n" not in inert and find_links(inert) == []


@given(phrases, phrases.filter(lambda name: name and "\0" not in name), phrases, st.sampled_from([None, *Priority]))
def test_an_entry_reads_back_whatever_its_words(title, stem, hook, priority):
    [line] = parse_index(format_entry(title, f"{stem}.md", hook, priority))
    assert (line.kind, line.priority) == (LineKind.ENTRY, priority)
    assert [unquote_target(link.target).removeprefix("./") for link in line.links] == [f"{stem.removeprefix('./')}.md"]


def test_a_path_is_quoted_only_where_it_must_be():
    assert quote_target("梨 (old).md") == "梨%20%28old%29.md"


ENTRIES = [
    "- [Pears](pears.md) — keep cold",
    "* **[Pears](pears.md)**: keep cold",
    "1. [Pears](./pears.md) -- keep cold",
    "| [Pears](pears.md) | keep cold |",
    "- [[pears]] – keep cold",
    "- `pears.md` - keep cold",
]


@pytest.mark.parametrize("text", ENTRIES)
def test_every_shape_of_entry_has_a_hook_and_takes_stars(text):
    [line] = parse_index(text)
    assert (line.kind, line.hook) == (LineKind.ENTRY, "keep cold")
    assert with_hook(line, "keep dry") == text.replace("cold", "dry")
    for priority in Priority:
        [starred] = parse_index(with_priority(line, priority))
        assert (starred.priority, starred.hook) == (priority, "keep cold")
        assert with_priority(starred, None) == text


def test_a_sentence_about_a_kind_of_file_is_no_entry():
    text = "- CLAUDE.md has the rest\n- `AGENTS.md` is shared\n- NOTES.md — the rest\n- pears.md has the rest\n"
    assert [line.kind.value for line in parse_index(text)] == ["content", "content", "entry", "entry"]


def test_the_other_lines_of_an_index():
    text = "# Index\n<!--\n- [a](a.md)\n-->\n- [b](b.md) — one\n  and two\n\nProse.\n---\n```\n- [c](c.md)\n```\n"
    assert [line.kind.value for line in parse_index(text)] == (
        "heading hidden hidden hidden entry wrapped blank content frame content content content".split()
    )


@given(phrases, phrases, st.booleans())
def test_a_new_header_reads_back_here_and_in_yaml(name, description, nested):
    text = new_header(name, description, "user", nested=nested)
    header = parse_header(text)
    assert [header.get(key) for key in ("name", "description", "type")] == [name, description, "user"]
    assert not any(field.fault for field in header.fields)
    loaded = yaml.safe_load(text.removeprefix("---\n").removesuffix("---\n"))
    assert (loaded["name"], loaded["description"]) == (name, description)


ODD_HEADER = "---\n# by hand\nname: 'pears'\nmetadata: \n    node: 1.10\ntags: [a,  b]\nbad: x: y\n---\nBody\n"


@given(phrases, st.booleans())
def test_adding_then_removing_a_field_leaves_every_byte(value, nested):
    added = set_field(ODD_HEADER, "verified", value, nested=nested)
    assert parse_header(added).get("verified") == value
    assert remove_field(added, "verified") == ODD_HEADER


@pytest.mark.parametrize(
    ("written", "value", "fault"),
    [
        ("no", "no", None),
        ('"a \\"b\\""', 'a "b"', None),
        (">-\n  one\n  two", "one two", None),
        ("Rule: keep cold", "Rule: keep cold", FieldFault.INVALID),
        ("`cold` store", "`cold` store", FieldFault.INVALID),
        ("Fixed in #12 today", "Fixed in #12 today", FieldFault.CUT),
        ("cold  # a comment", "cold", None),
        ("[" * 600, "", FieldFault.REFUSED),
    ],
)
def test_one_bad_field_costs_only_itself(written, value, fault):
    header = parse_header(f"---\nname: pears\ndescription: {written}\ntype: user\n---\n")
    assert (header.get("description"), header.field("description").fault) == (value, fault)
    assert (header.get("name"), header.get("type")) == ("pears", "user")


def test_prose_between_two_rules_is_no_header():
    assert not parse_header("---\nJust a thought.\n---\n").present


def test_two_headers_join_and_the_second_wins():
    text = "---\nname: a\norigin: x\n---\n---\nname: b\ntype: user\n---\nBody\n"
    assert join_headers(text) == "---\norigin: x\nname: b\ntype: user\n---\nBody\n"


def test_sections_nest_and_skip_code():
    found = find_sections("# A\n## B ##\n```\n# not\n```\n### C\n## D\n")
    assert [(s.title, s.line, s.last_line) for s in found] == [("A", 1, 7), ("B", 2, 6), ("C", 6, 6), ("D", 7, 7)]


lines = st.lists(st.sampled_from("abcde"), max_size=10)


@given(lines, lines)
def test_opcodes_rebuild_the_new_side(old, new):
    parts = (old[c.start : c.end] if c.equal else new[c.new_start : c.new_end] for c in opcodes(old, new))
    assert [line for part in parts for line in part] == new


@given(lines.map("\n".join), lines.map("\n".join))
def test_a_merge_with_one_changed_side_is_that_side(base, side):
    assert merge_text(base, side, base) == merge_text(base, base, side) == merge_text(base, side, side) == side


def test_a_merge_keeps_both_changes_or_gives_up():
    assert merge_text("a\nb\nc", "A\nb\nc", "a\nb\nC") == "A\nb\nC"
    assert merge_text("a\nb", "x\nb", "y\nb") is None


@given(phrases, st.integers(2, 40))
def test_shortening_fits_and_a_slug_is_a_plain_name(text, limit):
    assert len(shorten(text, limit)) <= limit
    assert slug(slug(text)) == slug(text) and not set(slug(text)) & set("/. \0")


@given(phrases)
def test_visible_text_keeps_its_length_and_has_no_escape(text):
    assert len(visible(text)) == len(text) and "\x1b" not in visible(text)


# Joined here so that no scanner takes this file for a leak. They open nothing.
@pytest.mark.parametrize(
    ("before", "value", "after"),
    [
        ("push with ", "ghp" + "_Zk3Vn8Qw1Rt6Yp0Lc5Hb9Md2Xs7Fg4JaUe", "."),
        ("password: `", "Qu1nce" + "-Jelly!", "`"),
        ("The admin password is ", "hunter" + "2!Xq", ""),
        ("postgres://app:", "m3dlar" + "Tree9", "@db.internal/orchard"),
    ],
)
def test_a_secret_is_masked_in_place(before, value, after):
    masked = mask_secrets(before + value + after)
    assert value not in masked and len(masked) == len(before + value + after)
    assert masked.startswith(before) and masked.endswith(after)


@pytest.mark.parametrize(
    "text",
    [
        "password: $DB_PASSWORD",
        "api_key = your-key-here",
        "token: settings.api_token",
        "The password is bcrypt-hashed.",
        "The password is base64-encoded.",
    ],
)
def test_a_placeholder_is_no_secret(text):
    assert find_secrets(text) == []


@given(st.from_regex(r"[aé1][a :'\"\[\],*\t-]{0,6}: [a #:'\"\[\]]{0,6}[a\]]", fullmatch=True))
def test_a_value_with_a_second_colon_is_invalid_as_it_is_to_yaml(written):
    field = parse_header(f"---\ndescription: {written}\n---\n").field("description")
    assert (field.value, field.fault) == (written, FieldFault.INVALID)
    with pytest.raises(yaml.YAMLError):
        yaml.safe_load(f"description: {written}")


def test_a_private_key_that_a_diff_removes_is_masked():
    lines = [f"-----BEGIN {'PRIVATE'} KEY-----", "Qm9ndXNLZXlGb3JBVGVzdA" * 2, "T3JjaGFyZFNoZWRMb2Nr" * 2, "-----END"]
    masked = mask_secrets("".join(f"-{line}\n" for line in lines))
    assert "GVzdA" not in masked and "RMb2Nr" not in masked
