"""The immutable values that pass between the layers. Those that every layer uses can be imported from here."""

from typing import TYPE_CHECKING

from memtend_engine.model.document import EVERY_ROLE, KNOWLEDGE, TOPIC_MARK, TYPES, Document, Role
from memtend_engine.model.project import Project, is_within, joined, path_from, relative
from memtend_engine.model.settings import Settings
from memtend_engine.model.snapshot import Progress, Snapshot
from memtend_engine.model.store import INDEX_NAME, Store, StoreKind
from memtend_engine.plugins import public_names

if TYPE_CHECKING:
    from memtend_engine.model.document import Draft
    from memtend_engine.model.evidence import reads
    from memtend_engine.model.load import Loaded
    from memtend_engine.model.project import Site
    from memtend_engine.model.repository import Presence
else:
    __getattr__ = public_names(__name__)
