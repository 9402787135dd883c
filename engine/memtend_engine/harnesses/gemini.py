from memtend_engine.model.harness import Harness

HARNESS = Harness("gemini", "Gemini CLI", instructions=("GEMINI.md",))
