"""Reads the small formats that every part needs: globs, ignore files, JSON and TOML."""
