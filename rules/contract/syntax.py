"""Files that do not parse."""

import re
from collections.abc import Iterator

from guard import Code, Codebase, ContractRule, Finding, Level, Review, Skipped, Source

_FIXTURE = re.compile(
    r"(?:^|/)(?:_*fixtures?_*|test[-_]?data|_*(?:tests?|specs?)_*/.*\.(?:jsonc?|toml))(?:/|$)|\{\{",
    re.IGNORECASE,
)
_TEMPLATES = re.compile(r"(?:^|/)[_.]?(?:templates?|scaffolds?|generators?|blueprints?)/", re.IGNORECASE)
_TEMPLATE_TAG = re.compile(rb"\{%|<%|(?<!=)\{\{[#/ ]?[\w.]+[ |}]")
# The list of packages that each manager parses.
_LISTS = {
    **dict.fromkeys(("npm", "pnpm", "yarn", "bun"), "package.json"),
    **dict.fromkeys(("uv", "poetry"), "pyproject.toml"),
}


def _example(content: str) -> dict[str, object]:
    return {"change": {"operations": [{"op": "write", "path": "src/total.ts", "content": content}]}}


SYNTAX_ERROR = Code(
    "syntax_error",
    "A new or changed file surely does not parse: it is cut short, or a bracket, string or comment is "
    "left open.",
    relaxed=Level.WARN,
    forecasts=True,
    example=_example("export function total(prices: number[]) {\n  return prices.reduce((sum, price"),
)
POSSIBLE_SYNTAX_ERROR = Code(
    "possible_syntax_error",
    "A new or changed file has another parse error. The guard's grammar may be the one at fault.",
    level=Level.WARN,
    example=_example("export const total = 1 +* 2;\n"),
)


class Syntax(ContractRule):
    """TypeScript, JavaScript, Python, JSON and TOML files parse.

    A grammar lags its language, so its word alone only warns. A refusal takes evidence that needs no grammar,
    such as brackets that do not pair. Fixtures and templates may be broken on purpose, and only warn. A file
    above 1 MiB is not parsed, and is named among what was skipped.
    """

    id = "syntax"
    codes = (SYNTAX_ERROR, POSSIBLE_SYNTAX_ERROR)

    def survey(self, code: Codebase) -> Iterator[Finding]:
        for path in code.readable:
            if not ((reading := code.reading(path)) and (fault := reading.fault)):
                continue
            source = Source(code.data(path) or b"", fault.offset)
            fails = _fails(code, path) if fault.sure else None
            if fault.sure and (fails or not _may_be_meant(path, source.data)):
                message = f"{path} does not parse: {fault.what}."
                fix = "Mend it there. If the file was cut short, write all of it again."
                yield SYNTAX_ERROR.finding(message, fix=fix, path=path, source=source, fails=fails)
            else:
                message = f"{path} may not parse: {fault.what}."
                fix = "Check it with the App's own tools. If they accept it, there is nothing to do."
                yield POSSIBLE_SYNTAX_ERROR.finding(message, fix=fix, path=path, source=source)

    def inspect(self, review: Review) -> Iterator[Skipped]:
        for path in review.changed:
            if path in review.after.files and (reading := review.after.reading(path)) and reading.unread:
                yield self.skipped(f"{path} was not parsed: {reading.unread}.")


def _fails(code: Codebase, path: str) -> str | None:
    """How the Deploy ends because the file does not parse. None if it does not surely read the file."""
    recipe = code.recipe
    installed_from = (_LISTS.get(recipe.manager), recipe.lock_file)
    # A broken list of packages is itself a cause of doubt about the recipe.
    if path in installed_from and (not recipe.doubt or path in recipe.doubt):
        return "build_failed"
    return min((load.error for load in code.loading.of(path)), default=None)


def _may_be_meant(path: str, data: bytes) -> bool:
    return bool(_FIXTURE.search(path) or (_TEMPLATES.search(path) and _TEMPLATE_TAG.search(data)))
