"""Packages that the App's code or commands need, and that its install does not provide."""

from collections.abc import Iterator

from guard import Code, Codebase, ContractRule, Finding, Level, Review, Source
from guard.forecast.packages.search import Search, Want

MISSING_PACKAGE = Code(
    "missing_package",
    "The App needs a package that nothing listed or locked provides, or that a Python App lists only for "
    "development. It is reported where the package is needed, whether or not the Change touches that file.",
    relaxed=Level.WARN,
    forecasts=True,
    details={"package": "The package to add.", "listed_in": "The list of packages that it belongs in."},
    example={
        "change": {
            "operations": [
                {"op": "write", "path": "package.json", "content": "{}\n"},
                {"op": "write", "path": "server.js", "content": 'require("dayjs");\n'},
            ]
        }
    },
)


class MissingPackage(ContractRule):
    """The install provides every package that the App imports, compiles its styles with, or runs.

    It asks no registry. An absence is sure if the lock file shows it, if a table of well-known packages says
    what all the listed ones bring, or if the Change removes a package that others do not bring. Otherwise it
    only warns, as it does in a branch and in a file that neither the build nor the web process leads to. An
    import in a `try` or of a type, an alias, and an App with a Dockerfile or with no list of packages get no
    finding.
    """

    id = "missing_package"
    codes = (MISSING_PACKAGE,)

    def survey(self, code: Codebase) -> Iterator[Finding]:
        return (_finding(code, want) for want in Search(code).wants(code.sources))

    def surveys(self, review: Review) -> tuple[list[Finding], list[Finding]]:
        before, after = review.before, review.after
        base = Search(before)
        wants = list(Search(after, base).wants(after.sources))
        # Under the same recipe, the base matters only where a file changes or has a finding in the result.
        at_stake = sorted({*review.changed, *(want.path for want in wants)})
        old = base.wants(at_stake if before.recipe == after.recipe else before.sources)
        return [_finding(before, want) for want in old], [_finding(after, want) for want in wants]

    def is_worse(self, before: Finding, after: Finding) -> bool:
        return "certain" in before.details and "certain" not in after.details


def _finding(code: Codebase, want: Want) -> Finding:
    lack = want.lack
    why = lack.why or f"is not in {lack.listed_in}"
    doubt = "" if lack.sure else " Another package may provide it."
    fix = f"Add {lack.package}, or the package that provides it, to the dependencies in {lack.listed_in}."
    if lock_file := code.recipe.lock_file:
        fix += f" Then bring {lock_file} up to date or, with no terminal, delete it in the same Change."
    fix += " Or do without the package."
    if lack.meant:
        fix = f"If it means the App's own module, import that by its whole name, {lack.meant}."
    return MISSING_PACKAGE.finding(
        f"{want.what} needs {lack.package}, which {why}.{doubt}",
        fix=fix,
        path=want.path,
        subject=lack.package,
        source=Source(code.data(want.path) or b"", want.offset),
        quotes_app=True,
        fails=want.fails or None,
        certain=None if want.certain else False,
        package=lack.package,
        listed_in=lack.listed_in,
    )
