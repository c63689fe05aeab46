"""How much one Change may do."""

from collections.abc import Iterator, Mapping

from guard import PLATFORM_DOCS, Code, Finding, Halt, Headroom, Proposal, Rule, Table, setting

CHANGE_TOO_LARGE = Code(
    "change_too_large",
    "The Change is past a limit; there is one finding for each. Its operations are not applied.",
    fixed=True,
    page=PLATFORM_DOCS,
    details={
        "limit": "`files`, `bytes`, `operations` or `searched_bytes`.",
        "max": "What the limit allows.",
        "actual": "What the Change has.",
    },
    example={
        "change": {
            "operations": [
                {"op": "write", "path": "home.html", "content": "<h1>CRM</h1>\n"},
                {"op": "delete", "path": "index.html"},
            ]
        }
    },
    example_policy="[rules.change_size]\nmax_files = 1\n",
)

_SPLIT = "Split it into several Changes. At a terminal, `basemodo deploy` sends a whole folder."
_WRITE_WHOLE = 'Join edits of one file into fewer, or send the file whole with `"op": "write"`.'
_WORDS = {
    "files": ("touches {:,} files", _SPLIT),
    "bytes": ("brings {:,} bytes", _SPLIT),
    "operations": ("has {:,} operations", _WRITE_WHOLE),
    "searched_bytes": ("has edits that search {:,} bytes", _WRITE_WHOLE),
}


class Limits(Table):
    max_files: int = setting(200, ge=1, description="Distinct paths that operations name, deletes included.")
    max_bytes: int = setting(
        2 * 1024**2,
        ge=1,
        description="Bytes of each `content`, `passage` and `replacement` in UTF-8, and `base64` decoded.",
    )
    max_operations: int = setting(2000, ge=1, description="Operations in one Change.")
    max_searched_bytes: int = setting(
        1024**3,
        ge=1,
        description="For each edit, its file's size in the base plus all that the Change writes into it.",
    )


class ChangeSize(Rule):
    """One Change touches only so many files, and brings only so much content."""

    id = "change_size"
    codes = (CHANGE_TOO_LARGE,)
    judges_code = False
    binds_push = False
    settings: Limits = Limits()

    def check(self, proposal: Proposal) -> Iterator[Finding | Halt]:
        limits, (files, size, searched) = self.settings, _measure(proposal)
        measured = (
            ("files", files, limits.max_files),
            ("bytes", size, limits.max_bytes),
            ("operations", len(proposal.change.operations), limits.max_operations),
            ("searched_bytes", searched, limits.max_searched_bytes),
        )
        exceeded = [(limit, actual, most) for limit, actual, most in measured if actual > most]
        for limit, actual, most in exceeded:
            what, fix = _WORDS[limit]
            message = f"The Change {what.format(actual)}; the limit is {most:,}."
            yield CHANGE_TOO_LARGE.finding(
                message, fix=fix, subject=limit, limit=limit, max=most, actual=actual
            )
        if exceeded:
            yield Halt("The Change is too large to apply.")

    def headroom(self, proposal: Proposal) -> Mapping[str, Headroom]:
        return {name.removeprefix("max_"): Headroom.of(most) for name, most in self.settings}


def _measure(proposal: Proposal) -> tuple[int, int, int]:
    """The number of files, the bytes brought, and the most that the edits could read. Nothing is applied."""
    written: dict[str, int] = {}
    edited, size = [], 0
    for operation in proposal.change.operations:
        brought = operation.written_size
        written[operation.path] = written.get(operation.path, 0) + brought
        size += operation.size if operation.passage else brought
        if operation.op == "edit":
            edited.append(operation.path)
    base, searched = proposal.base, 0
    for path in edited:
        searched += written[path] + (len(base[path].data or b"") if path in base else 0)
    return len(written), size, searched
