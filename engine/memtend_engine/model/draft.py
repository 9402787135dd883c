"""Text that has been typed and not yet saved."""

from typing import NamedTuple


class Draft(NamedTuple):
    """`opened` is the file's text when editing began, and None for a file that does not exist yet."""

    path: str
    opened: str | None
    text: str
