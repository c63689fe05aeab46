"""Tunes the process to its command. A check spends most of its life starting and ending."""

import atexit
import gc
import os
import sys
import threading

_SEARCH_FOR_KEYS = ("check", "verify", "blast", "budget")
_M_ARENA_MAX = -8


def tune_process(command: str) -> None:
    # Or pydantic reads the metadata of every installed package, in search of plugins that we do not want.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")
    if command == "serve":
        _share_freed_memory()
        return
    # Imports make many objects and no garbage, and what is left at the end needs no collecting.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    if command in _SEARCH_FOR_KEYS:
        from ..keys.triggers import compile_triggers

        # hyperscan lets go of the interpreter, so this runs on another core beside the remaining imports.
        threading.Thread(target=compile_triggers, name="compile").start()


def _share_freed_memory() -> None:
    """glibc gives each thread a heap of its own, and each would keep the largest request that it has seen."""
    if sys.platform == "linux":
        import ctypes

        if mallopt := getattr(ctypes.CDLL(None), "mallopt", None):
            mallopt(_M_ARENA_MAX, 1)
