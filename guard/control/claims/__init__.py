"""Checks what a summary says about a Change against the Change's receipt."""
