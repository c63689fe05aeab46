"""Files that do not parse."""

import re
from bisect import bisect
from collections.abc import Iterator
from itertools import accumulate

from guard import Code, Codebase, ContractRule, Finding, Level, Review, Skipped, Source, language_of
from guard.engine.code import Reach
from guard.forecast.loaders import is_rejected
from guard.tools.managers import MANAGERS

_FIXTURE = re.compile(
    r"(?:^|/)(?:_*fixtures?_*|test[-_]?data|_*(?:tests?|specs?)_*/.*\.(?:jsonc?|toml))(?:/|$)|\{\{",
    re.IGNORECASE,
)
_TEMPLATES = re.compile(r"(?:^|/)[_.]?(?:templates?|scaffolds?|generators?|blueprints?)/", re.IGNORECASE)
_TEMPLATE_TAG = re.compile(rb"\{%|<%|(?<!=)\{\{[#/ ]?[\w.]+[ |}]")
# The list of packages that each manager parses.
_LISTS = {name: manager.list_file for name, manager in MANAGERS.items()}
_IN_FULL = 256 * 1024
# What to do, by the first of these words that a fault has.
_FIXES = {
    "Markdown": "Write the file again without the lines of backticks around it.",
    "line numbers": "Write the file again without the numbers that a viewer put before its lines.",
    "twice": "Remove or rename one of the two.",
    "not `async`": "Put `async` before the innermost function around it, and await that where it is called.",
    "CommonJS": 'Use `require` and `module.exports`, or make the file a module: set `"type": "module"` in '
    "package.json, or end its name in `.mjs`.",
    "TypeScript's": "Remove the types, or end the file's name in `.ts` and correct what imports it.",
    "`enum`": "Use an object with `as const` in its place.",
    "has JSX": "Move the JSX to a `.jsx` or `.tsx` file that a bundler builds.",
    "levels of indentation": "Python allows fewer than 100. Move the inner blocks to functions of their own.",
    "not in UTF-8": "Save it in UTF-8.",
    "syntax was added": "Write it in older syntax, or name a later Python in .python-version.",
    "": "Mend it there. If the file was cut short, write all of it again.",
}


def _example(content: str) -> dict[str, object]:
    return {"change": {"operations": [{"op": "write", "path": "src/total.ts", "content": content}]}}


SYNTAX_ERROR = Code(
    "syntax_error",
    "A file surely does not parse: it is cut short, something is left open or declared twice, or the App's "
    "version of Python or the tool that loads it rejects it.",
    relaxed=Level.WARN,
    forecasts=True,
    spoken=("syntax error",),
    example=_example("export function total(prices: number[]) {\n  return prices.reduce((sum, price"),
)
POSSIBLE_SYNTAX_ERROR = Code(
    "possible_syntax_error",
    "A new or changed file has another parse error. The guard's grammar may be the one at fault.",
    level=Level.WARN,
    guess_of=SYNTAX_ERROR.name,
    example=_example("export const total = 1 +* 2;\n"),
)


class Syntax(ContractRule):
    """TypeScript, JavaScript, Python, JSON and TOML files parse.

    A grammar lags its language, so its word alone only warns. A refusal takes other evidence: brackets or
    tags that do not pair, a name declared or exported twice, `await` outside `async`, a saved Markdown fence
    or line numbers, a comma missing between two lines, or what Python rejects. What only some tools reject is
    refused where the Deploy loads the file with one of them: types or JSX in plain JavaScript, `import` in
    CommonJS, a repeated import or function, and syntax too new for the App's Python. Fixtures and templates
    that are not loaded only warn.

    Of the files that the Change leaves alone, the first 256 KiB that the Deploy loads are checked in full,
    and the rest only by the grammar. What was skipped says so, and names each changed file that is unread.
    """

    id = "syntax"
    reach = Reach.PACKAGES
    codes = (SYNTAX_ERROR, POSSIBLE_SYNTAX_ERROR)

    def survey(self, code: Codebase) -> Iterator[Finding]:
        return _examine_all(code, set(code.readable))

    def surveys(self, review: Review) -> tuple[list[Finding], list[Finding]]:
        after = list(_examine_all(review.after, {*review.changed, *_loaded(review.after)[0]}))
        return list(_examine_all(review.before, {*review.changed, *(each.path for each in after)})), after

    def inspect(self, review: Review) -> Iterator[Skipped]:
        for path in review.changed:
            if path in review.after.files and (reading := review.after.reading(path)) and reading.unread:
                yield self.skipped(f"{path} was not parsed: {reading.unread}.")
        if rest := set(_loaded(review.after)[1]).difference(review.changed):
            yield self.skipped(f"{Skipped.OF_UNCHANGED}, {len(rest):,} were checked only by a grammar.")


def _loaded(code: Codebase) -> tuple[list[str], list[str]]:
    """The loaded files that are checked in full, and the rest."""
    paths = list(code.loading.files)
    count = bisect(list(accumulate(len(code.data(path) or b"") for path in paths)), _IN_FULL)
    return paths[:count], paths[count:]


def _examine_all(code: Codebase, in_full: set[str]) -> Iterator[Finding]:
    for path in code.readable:
        if (reading := code.reading(path)) and (reading.fault or path in in_full):
            yield from _examine(code, path, parses=not reading.fault)


def _examine(code: Codebase, path: str, parses: bool) -> Iterator[Finding]:
    data, language = code.data(path) or b"", language_of(path)
    # A file that the Deploy does not load may be meant for another version of Python.
    is_run = (
        language
        and language.name == "python"
        and any(load.loader.is_python for load in code.loading.of(path))
    )
    for fault in code.faults(path, code.recipe.version if is_run else "") or ():
        errors: list[str] = [
            load.error for load in code.loading.of(path) if is_rejected(code, path, load, fault)
        ]
        if fault.sure and _is_installed_from(code, path):
            errors.append("build_failed")
        source = Source(data, fault.offset)
        if errors or (fault.sure and not _may_be_meant(path, data)):
            yield SYNTAX_ERROR.finding(
                f"{path} does not parse: {fault.what}.",
                fix=next(fix for words, fix in _FIXES.items() if words in fault.what),
                path=path,
                subject=fault.what if parses else "",
                source=source,
                quotes_app=parses,
                fails=min(errors, default=None),
            )
        elif fault.sure or not fault.trait:
            message = f"{path} may not parse: {fault.what}."
            fix = "Check it with the App's own tools. If they accept it, there is nothing to do."
            yield POSSIBLE_SYNTAX_ERROR.finding(message, fix=fix, path=path, source=source)
        else:
            continue
        if not parses:
            return


def _is_installed_from(code: Codebase, path: str) -> bool:
    recipe = code.recipe
    # A broken list of packages is itself a cause of doubt about the recipe.
    return path in (_LISTS.get(recipe.manager), recipe.lock_file) and (
        not recipe.doubt or path in recipe.doubt
    )


def _may_be_meant(path: str, data: bytes) -> bool:
    return bool(_FIXTURE.search(path) or (_TEMPLATES.search(path) and _TEMPLATE_TAG.search(data)))
