"""Finds the names that code uses although they do not exist, or do not exist yet."""
