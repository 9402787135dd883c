from memtend_engine.instructions import start_sections, start_tokens

TEXT = """\
# Orchard

## Rules

- Never prune in frost.
- Do not shake the trees.
- The old pear never fruits.

## Audit of 2026-02-03

### Presses

See `press/screw.py` and `press/parts/plate.py`.

## Layout

```
press/    the cider press, with all of its parts
shed/     saws, ladders and crates
```

## Bottling

1. Rinse.
2. Fill.
3. Cap.

<!-- FRAMEWORK-OWNED -->
## Theirs

Text.
"""


def test_sections_have_their_costs_and_signs(box):
    box.write("CLAUDE.md", TEXT)
    box.write(".claude/rules/later.md", "---\npaths: [shed/**]\n---\n# Later\n")
    snapshot = box.snapshot()
    found = {section.heading: section for section in start_sections(snapshot)}
    assert {heading: section.signs for heading, section in found.items() if section.level > 1} == {
        "Rules": ("2 prohibitions",),
        "Audit of 2026-02-03": ("dated Feb 2026", "names only press/"),
        "Presses": ("names only press/",),
        "Layout": ("mostly code and tables",),
        "Bottling": ("numbered steps",),
        "Theirs": (),
    }
    assert [heading for heading, section in found.items() if section.is_guarded] == ["Orchard", "Theirs"]
    assert found["Presses"].tokens < found["Audit of 2026-02-03"].tokens < start_tokens(snapshot)
