"""Evaluates CEL. Run as a script, it is the child process for expressions that may cost much.

It imports nothing of the guard, so that a child starts quickly.
"""

import faulthandler
import pickle
import signal
import sys
import time
from collections.abc import Mapping
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

MAX_MEGABYTES = 512
# A child that still holds this much after an answer is not used again.
_MEGABYTES_KEPT = 128
# By the clock, for a child that gets no processor time.
_LONGEST_WAIT = 30

Types = tuple[tuple[str, str], ...]


class Source(NamedTuple):
    """An expression's text, and the name and type of each variable that it may read."""

    text: str
    types: Types


@lru_cache(maxsize=2048)
def program(source: Source) -> Any:
    """The compiled expression, or a RuntimeError."""
    return _environment(source.types).compile(source.text)


def evaluate(compiled: Any, values: Mapping[str, Any]) -> bool | str:
    """True or false, or the text of an error."""
    try:
        result = compiled.eval(data=values).value()
    except RuntimeError as error:
        return str(error)
    # An error is a value too, and must never read as false.
    return result if isinstance(result, bool) else str(result)


@cache
def _environment(types: Types) -> Any:
    from cel_expr_python import cel
    from cel_expr_python.ext import ext_strings

    variables = {name: cel.Type(spelled) for name, spelled in types}
    return cel.NewEnv(variables=variables, extensions=[ext_strings.ExtStrings()])


def _serve() -> None:
    """Answers with each result, its processor time, and whether this process is fit to be used again."""
    _environment(())
    _cap_memory()
    while True:
        started = time.process_time()
        text, types, values, seconds = pickle.load(sys.stdin.buffer)
        _end_after(seconds)
        result = evaluate(program(Source(text, types)), values)
        del values
        _end_after(0)
        pickle.dump((result, time.process_time() - started, _is_small()), sys.stdout.buffer)
        sys.stdout.buffer.flush()


if sys.platform == "win32":

    def _cap_memory() -> None:
        """Windows has no such limit."""

    def _end_after(seconds: float) -> None:
        faulthandler.cancel_dump_traceback_later()
        if seconds:
            faulthandler.dump_traceback_later(seconds, exit=True)

    def _is_small() -> bool:
        return True

else:
    import resource

    def _cap_memory() -> None:
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with suppress(ValueError):  # macOS has no such limit, and one that is lower already stays.
            resource.setrlimit(resource.RLIMIT_AS, (MAX_MEGABYTES * 1024**2,) * 2)

    def _end_after(seconds: float) -> None:
        """Zero cancels. The signals have no handler, so they end the process even inside CEL's C++."""
        signal.setitimer(signal.ITIMER_PROF, seconds)
        signal.alarm(_LONGEST_WAIT if seconds else 0)

    def _is_small() -> bool:
        if sys.platform != "linux":
            return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss < _MEGABYTES_KEPT * 1024**2
        # On Linux, `ru_maxrss` starts at the size of the parent.
        pages = int(Path("/proc/self/statm").read_bytes().split()[1])
        return pages * resource.getpagesize() < _MEGABYTES_KEPT * 1024**2


if __name__ == "__main__":
    sys.path.append(sys.argv[1])
    with suppress(EOFError):
        _serve()
