"""Files that do not parse."""

from collections.abc import Collection, Iterator

from guard import Code, Codebase, ContractRule, Finding, Level, Review, Skipped, Source, Topic
from guard.engine.code import Reach
from guard.forecast.syntax_faults import loaded_files, unparsed
from guard.syntax.reading import Cause, Trait

# What to do, by a fault's trait or else by its cause.
FIXES: dict[Trait | Cause | None, str] = {
    Cause.FENCE: "Write the file again without the lines of backticks around it.",
    Cause.LINE_NUMBERS: "Write the file again without the numbers that a viewer put before its lines.",
    Cause.EDIT_MARKER: "Take out the markers, and the old lines that the edit was to replace.",
    Cause.ESCAPES: "Write the file again with real line breaks. Its text was escaped once too often.",
    Cause.REPEATED_NAME: "Remove or rename one of the two.",
    Cause.NOT_ASYNC: "Put `async` before the innermost function around it, "
    "and await that where it is called.",
    Trait.MODULE_SYNTAX: "Use `require` and `module.exports`, or make the file a module: "
    'set `"type": "module"` in package.json, or end its name in `.mjs`.',
    Trait.TYPES_IN_JAVASCRIPT: "Remove the types, or end the file's name in "
    "`.ts` and correct what imports it.",
    Trait.ENUM: "Use an object with `as const` in its place.",
    Trait.JSX_IN_JAVASCRIPT: "Move the JSX to a `.jsx` or `.tsx` file that a bundler builds.",
    Cause.TOO_DEEP: "Python allows fewer than 100. Move the inner blocks to functions of their own.",
    Cause.ENCODING: "Save it in UTF-8.",
    Cause.TOO_NEW: "Write it in older syntax, or name a later Python in .python-version.",
    Cause.OTHER: "Mend it there. If the file was cut short, write all of it again.",
}


def _example(content: str) -> dict[str, object]:
    return {"change": {"operations": [{"op": "write", "path": "src/total.ts", "content": content}]}}


SYNTAX_ERROR = Code(
    "syntax_error",
    "A file surely does not parse: it is cut short, something is left open or declared twice, or the App's "
    "version of Python or the tool that loads it rejects it.",
    topic=Topic.BROKEN_FILE,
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
    or line numbers, an edit tool's marker, a comma missing between two lines, tokens that no grammar takes
    (quotes inside a string, `import A as B`), or what Python rejects. What only some tools reject
    is refused where the Deploy loads the file with one of them: types or JSX in plain JavaScript, `import` in
    CommonJS, a repeated import or function, and syntax too new for the App's Python. Fixtures and templates
    that are not loaded only warn.

    Of the files that the Change leaves alone, the first 256 KiB that the Deploy loads are checked in full,
    and the rest only by the grammar. What was skipped says so, and names each changed file that is unread.
    """

    id = "syntax"
    reach = Reach.PACKAGES
    looks_closely = True
    codes = (SYNTAX_ERROR, POSSIBLE_SYNTAX_ERROR)

    def survey(self, code: Codebase) -> Iterator[Finding]:
        return _findings(code, set(code.readable))

    def survey_closely(self, code: Codebase, paths: Collection[str]) -> Iterator[Finding]:
        return _findings(code, {*paths, *loaded_files(code)[0]})

    def surveys(self, review: Review) -> tuple[list[Finding], list[Finding]]:
        after = list(_findings(review.after, {*review.changed, *loaded_files(review.after)[0]}))
        found = {each.path for each in after}
        return list(_findings(review.before, found | review.to_compare(found))), after

    def inspect(self, review: Review) -> Iterator[Skipped]:
        for path in review.changed:
            if path in review.after.files and (reading := review.after.reading(path)) and reading.unread:
                yield self.skipped(f"{path} was not parsed: {reading.unread}.")
        if rest := set(loaded_files(review.after)[1]).difference(review.changed):
            yield self.skipped(f"{Skipped.OF_UNCHANGED}, {len(rest):,} were checked only by a grammar.")


def _findings(code: Codebase, in_full: Collection[str]) -> Iterator[Finding]:
    for path, fault, is_certain, fails, is_subtle in unparsed(code, in_full):
        source = Source(code.data(path) or b"", fault.offset)
        if is_certain:
            yield SYNTAX_ERROR.finding(
                f"{path} does not parse: {fault.what}.",
                fix=FIXES.get(fault.trait) or FIXES[fault.cause],
                path=path,
                subject=fault.what if is_subtle else "",
                source=source,
                quotes_app=is_subtle,
                fails=fails,
            )
        else:
            message = f"{path} may not parse: {fault.what}."
            fix = "Check it with the App's own tools. If they accept it, there is nothing to do."
            yield POSSIBLE_SYNTAX_ERROR.finding(message, fix=fix, path=path, source=source)
