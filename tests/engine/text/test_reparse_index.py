from hypothesis import given, settings
from hypothesis import strategies as st

from memtend_engine.text import index
from memtend_engine.text.diff import shared_ends
from memtend_engine.text.index import parse_index, reparse_index
from memtend_engine.text.lines import split_lines

LINES = st.sampled_from(
    [
        *["- [Tides](tides.md) — High water is at noon", "- [Fares](fares.md) — Set each spring, see"] * 4,
        *["  [rules](rules.md)", "  and on this line,", "* [Crew](crew.md)", "Plain prose.", "", "## Harbour"],
        *["| File | About |", "|---|---|", "| [Dock](dock.md) | Berths |", "- [Web](https://example.com)"],
        *["```", "~~~", "<!--", "-->", "<!-- aside -->", "--> - [Late](late.md)", "`<!--`", "---", "name: index"],
    ]
)


def reparsed(parsed, old, new):
    return reparse_index(parsed, old, new, split_lines(new), shared_ends(split_lines(old), split_lines(new)))


@settings(max_examples=400, derandomize=True, deadline=None)
@given(
    st.lists(LINES, max_size=8),
    st.lists(LINES, max_size=3),
    st.lists(LINES, max_size=3),
    st.lists(LINES, max_size=6),
    st.sampled_from(["", "\n"]),
)
def test_an_edited_index_reads_as_if_it_were_parsed_afresh(head, removed, added, tail, ending):
    old, new = ("\n".join([*head, *middle, *tail]) + ending for middle in (removed, added))
    assert reparsed(parse_index(old), old, new) == parse_index(new)


def test_only_the_lines_beside_a_change_are_read_again(monkeypatch):
    lines = ["<!-- kept by hand -->", *(f"- [Note {n}](note-{n}.md) — About {n}" for n in range(100))]
    old, new = "\n".join(lines), "\n".join(lines[:50] + lines[51:])
    parsed, read = parse_index(old), []
    monkeypatch.setattr(index, "parse_index", lambda text: read.append(text) or parse_index(text))
    assert reparsed(parsed, old, new) == parse_index(new)
    assert read == [f"{lines[49]}\n{lines[51]}\n"]
