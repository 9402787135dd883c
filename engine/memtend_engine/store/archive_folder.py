"""The folders in which a store keeps what it has put away."""

import re

from memtend_engine.memo import remembered
from memtend_engine.model import Document, Role, relative

ARCHIVE_FOLDER = "archive"
ARCHIVABLE = (Role.MEMORY, Role.PAGE, Role.NOTE)
ARCHIVE_NAMES = r"[._]?(?:archived?s?|old|retired|superseded|attic)"


def is_archive_folder(name: str) -> bool:
    return re.fullmatch(ARCHIVE_NAMES, name, re.IGNORECASE) is not None


@remembered
def is_put_away(document: Document) -> bool:
    """Whether it lies in an archive folder, and so can be restored. Its status may be ARCHIVED without that."""
    if document.folder == document.store.path or document.role not in ARCHIVABLE:
        return False
    return any(map(is_archive_folder, relative(document.path, document.store.path).split("/")[:-1]))
