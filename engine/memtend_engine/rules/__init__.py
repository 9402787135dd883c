"""One rule to a file. Each defines `RULE`, and is named after it."""
