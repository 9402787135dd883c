from memtend_engine.model.harness import Harness

HARNESS = Harness("cursor", "Cursor", instructions=(".cursor/rules/**/*.mdc", ".cursorrules"))
