"""One folder to a feature, with its analysis, edits, word lists and rules. No feature imports another."""
