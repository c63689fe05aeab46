"""Standard output and error, as they really are: piped, closed early, or not UTF-8."""

import os
from typing import TextIO

from ..reports.style import Style


def style_of(stream: TextIO | None) -> Style:
    if stream is None:
        return Style()
    colour = stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    return Style(colour, stream.encoding or "utf-8")


def write(stream: TextIO | None, text: str) -> None:
    """Writes text. If the reader has left, as `head` does, the exit status is still the verdict's."""
    if stream is None:
        return
    encoding = stream.encoding or "utf-8"
    try:
        stream.write(text.encode(encoding, "backslashreplace").decode(encoding))
        stream.flush()
    except OSError as error:
        # Or Python would try again as it exits, and then complain and change the exit status.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        if not isinstance(error, BrokenPipeError):
            raise
