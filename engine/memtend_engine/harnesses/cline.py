from memtend_engine.model.harness import Harness
from memtend_engine.model.store import StoreKind

HARNESS = Harness(
    "cline",
    "Cline",
    instructions=(".clinerules", ".clinerules/**/*.md"),
    stores=(("memory-bank", StoreKind.NOTES),),
)
