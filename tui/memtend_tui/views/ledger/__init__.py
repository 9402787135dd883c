"""The status ledger."""
