"""The patch contract: the rules that `Verify` adds to `Check`, and what they are given."""
