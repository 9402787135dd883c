"""Masking a text while it is edited, when a key can take away the label or prefix that gave a secret away."""

from collections.abc import Collection

from memtend_engine.text.diff import opcodes
from memtend_engine.text.secrets import MASK, mask_secrets

# A shorter stretch that two texts share is chance.
_LEAST_KEPT = 3


def masked_as_before(opened: str, text: str, known: Collection[str] = ()) -> str:
    """`text` is an edit of `opened`. What was masked there and is still here stays masked, as does any new secret."""
    hidden, masked = mask_secrets(opened, known), mask_secrets(text, known)
    if hidden == opened:
        return masked
    old, new, old_masked, new_masked = (each.splitlines(keepends=True) for each in (opened, text, hidden, masked))
    result = ""
    for code in opcodes(old, new):
        was, now = slice(code.start, code.end), slice(code.new_start, code.new_end)
        result += _carried_over(*map("".join, (old[was], new[now], old_masked[was], new_masked[now])))
    return result


def _carried_over(old: str, new: str, old_masked: str, new_masked: str) -> str:
    if old == old_masked or old_masked == new_masked:
        return new_masked
    characters = list(new_masked)
    for code in opcodes(old, new):
        if code.equal and code.end - code.start >= _LEAST_KEPT:
            for at, character in enumerate(old_masked[code.start : code.end], code.new_start):
                if character == MASK:
                    characters[at] = MASK
    return "".join(characters)
