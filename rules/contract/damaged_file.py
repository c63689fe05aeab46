"""A file that an agent's tools have damaged, and that no grammar rejects."""

from collections.abc import Iterator

from guard import Code, Codebase, Finding, Level, Review, Source
from guard.contract.file_rule import FileRule
from guard.engine.code import Reach
from guard.forecast.damage import damage_of, failure_of, is_blank, is_entry_or_page

from .syntax import FIXES

_FENCED = "```css\np { color: red }\n```\n"

DAMAGED_FILE = Code(
    "damaged_file",
    "A file holds an edit tool's marker, a Markdown fence around it, or `\\n` as text in place of line "
    "breaks. Or an entry file or a page is emptied.",
    relaxed=Level.WARN,
    forecasts=True,
    example={"change": {"operations": [{"op": "write", "path": "style.css", "content": _FENCED}]}},
)


class DamagedFile(FileRule):
    """A Change saves a file's text, and not the wrapping in which an agent's tools carried it.

    Documents, prompts and fixtures may show such things, and so may strings and comments. Where the damage
    keeps a file from parsing, it is a `syntax_error`.
    """

    id = "damaged_file"
    reach = Reach.PACKAGES
    codes = (DAMAGED_FILE,)

    def examine(self, code: Codebase, path: str) -> Iterator[Finding]:
        if damage := damage_of(code, path):
            yield DAMAGED_FILE.finding(
                f"{path} is damaged: {damage.what}.",
                fix=FIXES[damage.cause],
                path=path,
                source=Source(code.data(path) or b"", damage.offset),
                fails=failure_of(code, path),
            )

    def inspect(self, review: Review) -> Iterator[Finding]:
        for path, after in review.written.items():
            is_emptied = is_blank(after) and path in review.base and not is_blank(review.before.data(path))
            if not is_emptied:
                continue
            # Detection may go by the very text that is lost.
            if is_entry_or_page(review.after if review.after.recipe.is_deployable else review.before, path):
                yield DAMAGED_FILE.finding(
                    f"{path} is an entry file or a page, and the Change leaves it empty.",
                    fix="Write all of the file again. If the App does without it, delete it.",
                    path=path,
                    fails=failure_of(review.after, path),
                )
