"""What the contract could not see."""

from collections.abc import Iterator

from guard import Code, ContractRule, Finding, Level, Review, Topic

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
    """The request has every body that the other rules of the contract need. It runs after them."""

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
            if (reading := review.after.reading(path)) and reading.is_too_hard:
                yield CONTRACT_UNVERIFIED.finding(
                    f"The Change cannot be verified, because {path} takes too much work to parse.",
                    fix="Look in it for text that is not code, or split it. Or else try again.",
                    path=path,
                )
