"""What git leaves in a file when a merge is not finished."""

import re
from collections.abc import Iterable, Iterator

from guard import Code, Codebase, Finding, Level, Source, Topic
from guard.contract.file_rule import FileRule
from guard.engine.code import Reach
from guard.project.project import holding
from guard.syntax.damage import without_fenced
from guard.syntax.work import RESOLUTION, spend
from guard.text.encoding import OPTIONAL_BOM

_PROSE = (".md", ".mdx", ".markdown", ".mdc", ".txt", ".adoc")
_MARKER = re.compile(rb"^" + OPTIONAL_BOM + rb"(<{7}|={7}(?=[ \t]*\r?$)|>{7})(?!\S)", re.MULTILINE)
_GIT_SNIFFS = 8000
_CONFLICT = "<<<<<<< HEAD\n<h1>CRM</h1>\n=======\n<h1>Clients</h1>\n>>>>>>> rename\n"

CONFLICT_MARKERS = Code(
    "conflict_markers",
    "A text file holds git's three conflict markers, in order, each at the start of a line.",
    topic=Topic.BROKEN_FILE,
    relaxed=Level.WARN,
    spoken=("merge conflict marker", "conflict marker"),
    example={"change": {"operations": [{"op": "write", "path": "index.html", "content": _CONFLICT}]}},
)


class ConflictMarkers(FileRule):
    """A Change leaves no unfinished merge in a file.

    An example in a fenced block of documentation is none.
    """

    id = "conflict_markers"
    reach = Reach.PACKAGES
    codes = (CONFLICT_MARKERS,)

    def suspects(self, code: Codebase) -> Iterable[str]:
        return {*code.files}.difference(code.sources).union(holding(code, b"<<<<<<<"))

    def examine(self, code: Codebase, path: str) -> Iterator[Finding]:
        data = code.data(path)
        if not data or b"<<<<<<<" not in data or b"\0" in data[:_GIT_SNIFFS]:
            return
        spend(RESOLUTION, data.count(b"<<<<<<<"))
        for offset in _conflicts(without_fenced(data) if path.lower().endswith(_PROSE) else data):
            yield CONFLICT_MARKERS.finding(
                f"{path} still holds both sides of a merge conflict.",
                fix="Keep the lines that you want, and take out the others with the `<<<<<<<`, `=======` "
                "and `>>>>>>>` lines.",
                path=path,
                source=Source(data, offset),
            )


def _conflicts(data: bytes) -> Iterator[int]:
    """Where each whole set of markers starts."""
    start, divided = None, False
    for marker in _MARKER.finditer(data):
        if marker[1] == b"<<<<<<<":
            start, divided = marker.start(1), False
        elif marker[1] == b"=======":
            divided = True
        elif start is not None and divided:
            yield start
            start = None
