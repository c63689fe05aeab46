"""Holds each language's record and reader. `table.py` lists the records."""
