"""Reads pages, style sheets and components."""
