- id: memtend
  name: memtend
  description: Check the agent memory that is kept in this repository.
  # With no Claude Code folder, the committer's private memory stays out, as it does in CI.
  entry: env CLAUDE_CONFIG_DIR=/dev/null memtend audit
  language: python
  # Moving a source file can make a memory stale, so every commit is checked.
  always_run: true
  pass_filenames: false
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: "3.2.0"
