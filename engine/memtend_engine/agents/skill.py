"""The skill that is installed beside the hooks."""

from memtend_engine.text.words import digest

_TEXT = """\
---
name: memtend
description: Use before you save or update a memory, and when asked to tidy, check or consolidate memory files.
---

# Keeping memory with memtend

## Before you save a memory

1. Look for one that says it already: `memtend list --query "a few words"`. If there is one, update it.
2. If you are unsure where the fact belongs, `memtend route "the fact"` says where, and writes nothing.
3. Give a new memory its line in the index.

## Before you act on a memory

A memory tells how things were when it was written. Check the files, commands and values that it names.

## When you are asked to tidy

Leave the memory files as they are, and propose the changes, so that their owner can review each one.

1. `memtend brief` prints the work to do and the format of a proposal.
2. Pass your proposals as JSON to `memtend propose -`. It checks the evidence and queues them.
3. Correct any that it refuses, and tell the user that the rest are waiting in `memtend`.

"""
_MARK = "<!-- Added by memtend install ({}). Once you edit this file, memtend leaves it alone. -->\n"


def _marked(text: str) -> str:
    return text + _MARK.format(digest(text))


SKILL = _marked(_TEXT)


def is_unedited(text: str) -> bool:
    """Whether this or any other release wrote exactly that text."""
    return text == _marked(text.rpartition(_MARK.partition("{")[0])[0])
