"""The engine behind memtend. `memtend_engine.workspace.Workspace` is the way in."""
