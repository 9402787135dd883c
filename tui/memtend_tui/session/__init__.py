"""What every view works with: the current report, the selection, questions and writes."""
