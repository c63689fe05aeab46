"""Where the `guard` program starts. The hook's answer to most shell commands is given here."""

import gc
import sys
from collections.abc import Sequence


def main(argv: Sequence[str] | None = None) -> int:
    """Exits 0 when allowed, 1 when refused, and 2 when it could not judge."""
    if argv is None and sys.argv[1:2] not in (["serve"], ["mcp"]):
        # Imports make many objects and no garbage, and a command that ends makes little.
        gc.set_threshold(500_000)
    is_hook = argv is None and sys.argv[1:2] == ["hook"]
    if is_hook and not {"-h", "--help"} & {*sys.argv} and _has_nothing_to_judge():
        return 0
    from .commands import run_command

    return run_command(argv)


def _has_nothing_to_judge() -> bool:
    """Looks at the event, and leaves it on standard input. The command says what is wrong with a bad one."""
    import io
    import json

    from ..agent.editors.idle import is_other_command
    from ..agent.editors.trail import Trail
    from ..agent.editors.whereabouts import folder_of

    try:
        if sys.stdin is None or sys.stdin.isatty():
            return False
        data = sys.stdin.buffer.read()
        sys.stdin = io.TextIOWrapper(io.BytesIO(data))
        if not is_other_command(fields := json.loads(data)):
            return False
        # The command may be the session's first event, and may commit.
        Trail(fields).enter(folder_of(fields))
        return True
    except (OSError, ValueError, RecursionError):
        return False
