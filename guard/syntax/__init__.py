"""Turns one file's bytes into facts. It runs nothing, and knows no other file and no tool."""
