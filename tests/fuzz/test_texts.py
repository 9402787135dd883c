"""Seeded fuzzing of the parsers: texts are built from the pieces that each one gives a meaning to."""

import pytest
import yaml
from hypothesis import assume, given
from hypothesis import strategies as st

from memtend_engine.text.code import blank_out, code_spans
from memtend_engine.text.diff import merge_lines, opcodes
from memtend_engine.text.encoding import NotText, decode, encode_like
from memtend_engine.text.frontmatter import new_header, parse_header, remove_field, set_field
from memtend_engine.text.index import parse_index
from memtend_engine.text.lines import split_lines
from memtend_engine.text.links import find_links
from memtend_engine.text.outline import find_sections
from memtend_engine.text.secrets import find_secrets, mask_secrets, shown

PIECES = [
    *"[]()`*#|>:-'\"\\&!{},?%@ \t\n\n\né⭐\x1b\x85\u2028İ",
    *["---\n", "```", "~~~", "<!--", "-->", "[[", "]]", "](", "a.md", "- ", "## ", ": ", "  ", "word"],
    *["password: ", "Zq7!kd93Lx", "ghp_" + "a1B2c3D4e5F6" * 3, "://u:", "`mem:a`"],
]
KEYS = ["name:", "description: ", "type: ", "metadata:", "  type: ", "  other: ", "tags:", "  - ", "  ", "# ", ""]
texts = st.lists(st.sampled_from(PIECES), max_size=30).map("".join)
values = st.lists(st.sampled_from([piece for piece in PIECES if "\n" not in piece]), max_size=4).map("".join)
header_lines = st.lists(
    st.tuples(st.sampled_from(KEYS), values | st.sampled_from(["", " word"])).map("".join), max_size=6
)
headed = st.builds(lambda lines, body: "\n".join(["---", *lines, "---", body]), header_lines, texts)
typed = st.text(st.characters(exclude_categories=["Cs"]), min_size=1).map(str.strip).filter(bool)
lines = st.lists(st.sampled_from("abcd"), max_size=10)
ENCODINGS = [(b"", "utf-8"), (b"\xef\xbb\xbf", "utf-8")]


@given(texts | headed)
def test_every_position_that_a_parser_gives_is_true(text):
    written, spans = split_lines(text), code_spans(text)
    edges = [edge for span in spans for edge in span[:2]]
    assert edges == sorted(edges)
    assert list(map(len, blank_out(text, spans).split("\n"))) == list(map(len, text.split("\n")))
    for link in find_links(text):
        assert text[link.target_start : link.target_end] == link.target
        assert link.target in written[link.line - 1]
    assert [line.text for line in parse_index(text)] == written
    assert all(0 < section.line <= section.last_line <= len(written) for section in find_sections(text))
    header = parse_header(text)
    assert all(header.line < field.line <= field.last_line < header.last_line for field in header.fields)


@given(texts)
def test_what_is_shown_keeps_its_length_and_holds_no_escape_or_secret(text):
    assert len(shown(text)) == len(text)
    assert "\x1b" not in shown(text)
    assert all("∗" in mask_secrets(text)[secret.start : secret.end] for secret in find_secrets(text))


@given(st.binary(max_size=40) | st.lists(st.sampled_from(b"a\r\n\0\xe9\xff\xfe\xc3\xa9"), max_size=12).map(bytes))
def test_bytes_are_refused_or_written_back_unchanged(raw):
    try:
        text = decode(raw)
    except NotText:
        return
    assert encode_like(raw, text) == raw


@given(texts, st.sampled_from(ENCODINGS), st.sampled_from(["\n", "\r\n", "\r"]))
def test_an_edit_keeps_the_encoding_and_the_endings(text, encoding, ending):
    def saved(text):
        return encoding[0] + text.replace("\n", ending).encode(encoding[1])

    assert decode(saved(text)) == text
    assert encode_like(saved(f"{text}\n"), f"New\n{text}\n") == saved(f"New\n{text}\n")


@given(typed | values.map(str.strip).filter(bool))
def test_any_value_reads_back_as_typed_by_us_and_by_yaml(value):
    text = new_header("name", value, "user")
    assert parse_header(text).get("description") == value
    assert yaml.load(text[4:-4], yaml.BaseLoader)["description"] == value


@given(headed | texts, st.sampled_from(["name", "description", "type", "verified"]), st.booleans())
def test_setting_a_field_changes_no_other_and_leaves_the_body(text, key, nested):
    old = parse_header(text)
    changed = set_field(text, key, "a: value", nested=nested)
    new = parse_header(changed)
    assert new.get(key) == "a: value"
    assert changed.endswith(text[old.end :])
    assert all(new.get(other) == old.get(other) for other in {"name", "description", "type", "tags"} - {key})


@given(headed)
def test_a_valid_header_stays_valid(text):
    def is_valid(text):
        header = parse_header(text)
        try:
            return isinstance(yaml.safe_load("\n".join(split_lines(text)[1 : header.last_line - 1])) or {}, dict)
        except (yaml.YAMLError, ValueError):
            return False

    assume(parse_header(text).present and is_valid(text))
    assert is_valid(set_field(text, "verified", "2026-01-01", nested=True))
    assert is_valid(set_field(text, "description", "a: value"))
    # Comments alone between two rules read as a heading, and no longer as a header.
    assert is_valid(bare := remove_field(text, "type")) or not parse_header(bare).present


@given(lines, lines)
def test_opcodes_rebuild_the_new_side(old, new):
    parts = [old[c.start : c.end] if c.equal else new[c.new_start : c.new_end] for c in opcodes(old, new)]
    assert [line for part in parts for line in part] == new


@given(lines, lines, st.integers(0, 10))
def test_a_merge_never_loses_the_other_sides_new_line(base, ours, at):
    assert merge_lines(base, ours, base) == merge_lines(base, base, ours) == merge_lines(base, ours, ours) == ours
    merged = merge_lines(base, ours, [*base[:at], "theirs", *base[at:]])
    assert merged is None or (merged.count("theirs") == 1 and [line for line in merged if line != "theirs"] == ours)


def test_a_header_of_blank_lines_is_a_header():
    assert parse_header("---\n  \n---\nBody\n").present


@pytest.mark.parametrize("gap", ["", "\xa0"])
def test_a_key_without_its_space_is_read_and_called_invalid(gap):
    header = parse_header(f"---\nname:{gap}bins\nmetadata:\n  type:{gap}user\n---\n")
    assert (header.get("name"), header.get("type"), header.field("name").fault) == ("bins", "user", "invalid")


def test_a_header_past_the_limit_keeps_its_first_fields():
    header = parse_header("---\nname: bins\n" + "a: *b\n" * 500_000 + "---\n")
    assert (header.get("name"), len(header.fields), header.fields[-1].fault) == ("bins", 2_000, "refused")


TAIL = "a1B2c3D4e5F6g7H8i9J0" * 3
PREFIXES = "ghp_ ghr_ github_pat_ glpat- sk- sk-ant- rk_live_ AIza xoxb- hf_ npm_ pypi-AgE".split()
PREFIXES += [
    "Bearer ",
    "hooks.slack.com/services/T0/B0/",
    f"eyJ{TAIL}.eyJ{TAIL}.",
    "İ API key: ",
    "secret_key=",
    "pwd: ",
]


@pytest.mark.parametrize("secret", [*(prefix + TAIL for prefix in PREFIXES), "AKIA" + TAIL[:16].upper()])
def test_no_shortcut_skips_a_kind_of_secret(secret):
    assert secret not in mask_secrets(f"Use {secret} here.")
    assert len(find_secrets(f"Use {secret} here.")) == 1


@given(values, st.sampled_from(["", '"']), st.sampled_from(["", "metadata:\n  "]))
def test_the_usual_header_reads_as_any_other(value, quote, nested):
    text = f"---\nname: bins\ndescription: {quote}{value}{quote}\n{nested}type: user\n---\n"
    assert parse_header(text).fields == parse_header(text.replace("name: ", "name:  ")).fields
