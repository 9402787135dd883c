"""Text to values with positions, and back: encodings, headers, Markdown blocks, sentences, links and secrets."""

from typing import TYPE_CHECKING

from memtend_engine.plugins import public_names

if TYPE_CHECKING:
    from memtend_engine.text.diff import merge_text, opcodes, shared_ends
    from memtend_engine.text.encoding import NotText, decode
    from memtend_engine.text.frontmatter import new_header
    from memtend_engine.text.index import HOOK_LIMIT, LineKind, Priority, format_entry, rank
    from memtend_engine.text.outline import find_sections
    from memtend_engine.text.ownership import ANNOTATIONS, Basis, OwnedSection, Owner
    from memtend_engine.text.patterns import Stage, empty_section
    from memtend_engine.text.secrets import masked_data, shown, visible
    from memtend_engine.text.sentences import first_sentence
    from memtend_engine.text.unmasking import masked_as_before
    from memtend_engine.text.words import (
        counted,
        digest,
        estimate_tokens,
        fold,
        listed,
        quoted,
        shorten,
        slug,
        utf16_length,
    )
else:
    __getattr__ = public_names(__name__)
