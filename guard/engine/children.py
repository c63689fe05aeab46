"""Starts and reuses the child processes that evaluate CEL, which nothing can interrupt inside this one."""

import atexit
import os
import pickle
import subprocess
import sys
from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from . import evaluator

_MAX_IDLE = 2


class _Child:
    def __init__(self) -> None:
        from cel_expr_python import cel

        # -I keeps the working folder, which may be the App's, off the path. The argument is CEL's folder.
        command = [sys.executable, "-I", evaluator.__file__, str(Path(cel.__file__).parents[1])]
        # In its own session, it outlives the Ctrl-C that starts a drain. It ends when its input does.
        self.process: Any = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )

    def ask(self, *question: object) -> Any:
        pickle.dump(question, self.process.stdin)
        self.process.stdin.flush()
        return pickle.load(self.process.stdout)

    def close(self) -> None:
        with suppress(BrokenPipeError), self.process:
            self.process.kill()
        self.process.wait()


# By process id, so that a forked worker never uses its parent's children.
_idle: defaultdict[int, list[_Child]] = defaultdict(list)


def evaluate_in_child(
    source: evaluator.Source, values: Mapping[str, Any], seconds: float
) -> tuple[bool | str, float]:
    """What `evaluate` gives, and how much of so many seconds of processor time it took.

    A child that ends without an answer, as at either cap, has taken all of them. No call waits for another's.
    """
    try:
        child = _take()
    except OSError as error:
        return f"no process could be started for it ({error.strerror})", 0
    idle, is_fit = _idle[os.getpid()], False
    try:
        result, spent, is_fit = child.ask(source.text, source.types, values, seconds)
    except (EOFError, OSError, pickle.UnpicklingError):
        return "its process ended", seconds
    finally:
        if is_fit and len(idle) < _MAX_IDLE:
            idle.append(child)
        else:
            child.close()
    return result, spent


def _take() -> _Child:
    with suppress(IndexError):
        while (child := _idle[os.getpid()].pop()).process.poll() is not None:
            child.close()
        return child
    return _Child()


@atexit.register
def _close_idle() -> None:
    for child in _idle.pop(os.getpid(), ()):
        child.close()
