"""Each case has a twin in which the evidence does decide the fix."""

import pytest

from support import INDEX

ROWS = "".join(f"- Row {n} is by the gate.\n" for n in range(5))


def is_recommended(box, rule):
    findings = box.findings(rule)
    assert any(finding.fixes for finding in findings)
    return any(fix.recommended for finding in findings for fix in finding.fixes)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"## Rows\n{ROWS}", True),
        (f"## Rows\n{ROWS}- ❌ Spraying in bloom\n", False),
        (f"## Rows\n{ROWS}- [ ] Gate shut?\n", False),
        (f"## Rows\n{ROWS}- Use the north gate.\n", False),
        (f"## Rows\n{ROWS}- Pickers should wear boots.\n", False),
        (f"## Places\n### Rows\n{ROWS}", False),
        (f"# Places to avoid\n## Rows\n{ROWS}", False),
        ("## Filas\n" + "".join(f"- Nunca regar fila {n}.\n" for n in range(5)), False),
    ],
)
def test_only_reference_text_leaves_a_full_index(box, text, expected):
    box.write(INDEX, "- [Bins](bins.md) — bins\n" * 185 + f"\n{text}")
    assert is_recommended(box, "index-content") is expected


def test_content_stays_in_a_small_index_that_is_made_of_it(box):
    box.write(INDEX, f"## Rows\n{ROWS}")
    assert not is_recommended(box, "index-content")


@pytest.mark.parametrize(
    ("opening", "expected"),
    [
        ("# Orchard\n", True),
        ("# Orchard (Codex CLI)\n", False),
        ("# Orchard\n\nGuidance for Codex in this repository.\n", False),
        ("# Orchard\n\nGuidance for Codex and other agents.\n", True),
        ("# Orchard, for Codex and Gemini\n", True),
    ],
)
def test_instructions_for_another_harness_are_not_imported(box, opening, expected):
    box.write("AGENTS.md", f"{opening}\n- Weigh every bin at the gate.\n")
    box.write(".gemini/settings.json", "{}\n")
    assert is_recommended(box, "not-loaded") is expected


@pytest.mark.parametrize(("title", "extra", "count"), [("", "", 1), (" for Codex", "", 0), ("", "See AGENTS.md.\n", 0)])
def test_a_deliberate_split_of_instructions_is_no_finding(box, title, extra, count):
    box.write("AGENTS.md", f"# Orchard{title}\n\n- Weigh every bin at the gate.\n")
    box.write("CLAUDE.md", ROWS + extra)
    assert len(box.findings("not-loaded")) == count


@pytest.mark.parametrize(("holder", "expected"), [("e2e/users.ts", False), ("deploy/env.sh", True)])
def test_a_password_that_the_tests_hold_is_not_redacted_unasked(box, holder, expected):
    box.memory("login", "The login", "password: Qu1nce-Jam7")
    box.write(holder, "login('Qu1nce-Jam7')\n")
    box.commit()
    assert is_recommended(box, "secret") is expected


def test_a_sample_password_is_no_secret(box):
    box.memory("hash", "Hashing", "password: MyNewPassword123!")
    assert box.findings("secret") == []


@pytest.mark.parametrize(("joint", "expected"), [(" and ", False), (". Also read ", True)])
def test_half_a_sentence_is_not_mended(box, joint, expected):
    box.write("src/press.py", "press = 1\n" * 9)
    box.write("src/scale.py", "scale = 2\n")
    box.write("CLAUDE.md", f"Types are in `src/press.py`{joint}`src/scale.py`.\n")
    box.commit(days_ago=9)
    box.git("mv", "src/press.py", "src/mill.py")
    box.git("rm", "-q", "src/scale.py")
    box.commit()
    assert is_recommended(box, "stale-path") is expected


@pytest.mark.parametrize(("also", "count"), [("", 1), ("@docs/rows.md\n", 0)])
def test_an_import_from_the_root_is_harmless_if_its_file_loads_anyway(box, also, count):
    box.write("docs/rows.md", ROWS)
    box.write("docs/day.md", "Tick off @docs/rows.md at dusk.\n")
    box.write("CLAUDE.md", f"@docs/day.md\n{also}")
    assert len(box.findings("import-broken")) == count
