"""A file's text made safe to show: no terminal escape, and no secret."""

import re

from memtend_engine.text.secrets import mask_secrets

# C0 but tab and newline, DEL, C1, line separators, direction overrides, and undecodable file name bytes.
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def visible(text: str) -> str:
    """One character for one, so that positions hold."""
    return _CONTROL.sub(lambda match: chr(0x2400 + ord(match[0])) if match[0] < " " else "\ufffd", text)


def shown(text: str) -> str:
    return visible(mask_secrets(text))
