"""Seeded fuzzers for the readers that the guard has of its own."""
