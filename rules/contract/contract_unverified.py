"""What the contract could not see."""

from collections.abc import Iterator

from guard import Code, ContractRule, Finding, Level, Review, Topic, first_few
from guard.engine.code import Reach

_NAMED = 5
_LISTED = 20

CONTRACT_UNVERIFIED = Code(
    "contract_unverified",
    "The contract cannot be verified: the request lists files without bodies that are needed, or a changed "
    "file, or the App as a whole, takes too much work to read. So does a changed source file that is "
    "too large to parse or not in UTF-8, if it could be read before, or is new and the Deploy loads it.",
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
    reach = Reach.PACKAGES
    codes = (CONTRACT_UNVERIFIED,)
    judges_code = False

    def inspect(self, review: Review) -> Iterator[Finding]:
        if paths := sorted(review.unverified):
            yield CONTRACT_UNVERIFIED.finding(
                f"The Change cannot be verified without the body of {first_few(paths, _NAMED)}.",
                fix="Send each one's `data` or `content` in `base_tree`. `contract.unverified` lists them.",
                paths=paths[:_LISTED],
                total=len(paths),
            )
        # Asking what is unknown reads the rest of the App, which may use the budget up.
        review.within_budget(lambda: review.after.unknown)
        for path in sorted(review.changed):
            if review.after.is_too_hard(path) and not review.is_over_budget:
                yield CONTRACT_UNVERIFIED.finding(
                    f"The Change cannot be verified, because {path} takes too much work to parse.",
                    fix="Look in it for text that is not code, or split it. Or else try again.",
                    path=path,
                )
        for path, why in () if review.is_over_budget else review.newly_unread.items():
            yield CONTRACT_UNVERIFIED.finding(
                f"The Change cannot be verified, because {path} was not parsed: {why}.",
                fix=(
                    "Save it in UTF-8. If it is many megabytes long, take a library from its package, and "
                    "move data to a file of its own. Or ask for a waiver."
                ),
                path=path,
            )
        if review.is_over_budget:
            # It has no `path`, so that a waiver for a file does not let the whole Change through unread.
            paths = review.costly_files
            cause = f" The likeliest cause is in {first_few(paths, _NAMED)}." if paths else ""
            yield CONTRACT_UNVERIFIED.finding(
                f"The Change cannot be verified, because the App takes too much work to read.{cause}",
                fix="Shorten very long settings or generated text there, in this Change or in one before "
                "it. Or else split the Change.",
                paths=paths[:_LISTED],
                total=len(paths),
            )
