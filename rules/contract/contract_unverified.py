"""What the contract could not see."""

from collections.abc import Iterator

from guard import Code, Codebase, ContractRule, Finding, Level, Review, Topic

_NAMED = 5
_LISTED = 20

CONTRACT_UNVERIFIED = Code(
    "contract_unverified",
    "The contract cannot be verified: the request lists files without bodies that are needed, or a changed "
    "file takes too much work to parse.",
    topic=Topic.UNVERIFIED,
    relaxed=Level.WARN,
    details={"paths": f"The first {_LISTED} of the files.", "total": "How many there are."},
    example={
        "change": {"operations": [{"op": "delete", "path": "db.js"}]},
        "base_tree": [{"path": "app.js"}, {"path": "db.js", "content": "export {};\n"}],
    },
)


class ContractUnverified(ContractRule):
    """The request has every body that the contract needs, and each changed one is parsed.

    It runs after the other rules.
    """

    id = "contract_unverified"
    codes = (CONTRACT_UNVERIFIED,)
    judges_code = False

    def inspect(self, review: Review) -> Iterator[Finding]:
        if paths := sorted(review.unverified):
            more = f" and {len(paths) - _NAMED:,} more" if paths[_NAMED:] else ""
            yield CONTRACT_UNVERIFIED.finding(
                f"The Change cannot be verified without the body of {', '.join(paths[:_NAMED])}{more}.",
                fix="Send each one's `data` or `content` in `base_tree`. `contract.unverified` lists them.",
                paths=paths[:_LISTED],
                total=len(paths),
            )
        for path in sorted(review.changed):
            if _is_too_hard(review.after, path):
                yield CONTRACT_UNVERIFIED.finding(
                    f"The Change cannot be verified, because {path} takes too much work to parse.",
                    fix="Look in it for text that is not code, or split it. Or else try again.",
                    path=path,
                )


def _is_too_hard(code: Codebase, path: str) -> bool:
    """Whether a parse of the file was ended, be it the first or the one that looks for faults."""
    reading = code.reading(path)
    return reading is not None and (reading.is_too_hard if reading.unread else code.faults(path) is None)
