"""What every feature asks of a store: where links lead, index entries, status, age and habits, and edits to them."""
