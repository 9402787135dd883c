from memtend_engine.model.harness import Harness
from memtend_engine.model.store import StoreKind

HARNESS = Harness("serena", "Serena", stores=((".serena/memories", StoreKind.NOTES),))
