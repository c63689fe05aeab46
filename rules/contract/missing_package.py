"""Packages that the App's code or commands need, and that its install does not provide."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from guard import Code, Codebase, ContractRule, Finding, Level, Mend, Proposal, Review, Source
from guard.engine.code import Reach
from guard.forecast.packages.search import UnmetNeed, installed_packages, unmet_needs
from guard.mends.broken_imports import import_mends
from guard.mends.packages import addable, is_known
from guard.mends.relocked import steps_to
from guard.tools.lock_advice import RELOCK

from .lockfile_stale import LOCKFILE_STALE
from .relocking import with_failure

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
    import in a `try` or of a type, an alias, and an App with no list of packages get no finding. Nor does an
    App whose Dockerfile may install more than that list.

    With `--relock`, the refusal carries the edits that add a package which is locked already or well known.
    """

    id = "missing_package"
    reach = Reach.PACKAGES
    codes = (MISSING_PACKAGE,)

    def survey(self, code: Codebase) -> Iterator[Finding]:
        return (_finding(code, need) for need in unmet_needs(installed_packages(code), code.sources))

    def surveys(self, review: Review) -> tuple[list[Finding], list[Finding]]:
        before, after = review.before, review.after
        base = installed_packages(before)
        new = unmet_needs(installed_packages(after, base), after.sources)
        # Under the same recipe, the base matters only where a file changes or has a finding in the result.
        at_stake = sorted({*review.changed, *(need.path for need in new)})
        old = unmet_needs(base, at_stake if before.recipe == after.recipe else before.sources)
        return [_finding(before, need) for need in old], [_as_relocked(review, need) for need in new]

    def mends(self, proposal: Proposal, findings: Sequence[Finding]) -> Iterator[Mend]:
        if isinstance(proposal, Review):
            of_imports = list(import_mends(proposal.before, proposal.after, findings))
            yield from of_imports
            mended = {each.fingerprint for mend in of_imports for each in mend.findings}
            yield from _added(proposal, [each for each in findings if each.fingerprint not in mended])


def _added(review: Review, findings: Sequence[Finding]) -> Iterator[Mend]:
    """The edits with which the package manager adds those of the packages that are safe to add."""
    introduced = review.compared["introduced"]
    # Both mends edit the lock file, so this one waits for the next round.
    is_stale = any(each.code == LOCKFILE_STALE.name and "fails" in each.details for each in introduced)
    if not review.wishes or is_stale:
        return
    code = review.after
    add = addable(review.before, code, {each.path for each in findings})
    add &= {each.details["package"] for each in findings}
    if add and (files := review.wishes.relocked(code, sorted(add))):
        mended = [each for each in findings if each.details["package"] in add]
        fix = f"Add the package as {code.recipe.manager} does."
        yield Mend(mended, list(steps_to(code, files)), fix, is_awaited=True)


def _as_relocked(review: Review, need: UnmetNeed) -> Finding:
    """The finding in the result. In a call that relocks, it says why it has no operations."""
    finding, absence = _finding(review.after, need), need.absence
    if not review.wishes or absence.meant:
        return finding
    if is_known(review.after, absence):
        return with_failure(finding, review, absence.package)
    fix = (
        f"{absence.package} is not a well-known package, so it is not added on an import's word. Check its "
        f"name, and list it in {absence.listed_in} yourself."
    )
    then = f" The next refusal then carries the edit of {need.lock_file}." if need.lock_file else ""
    return replace(finding, fix=f"{fix}{then} Or do without the package.")


def _finding(code: Codebase, need: UnmetNeed) -> Finding:
    absence = need.absence
    why = absence.why or f"is not in {absence.listed_in}"
    doubt = "" if absence.sure else " Another package may provide it."
    fix = (
        f"Add {absence.package}, or the package that provides it, to the dependencies in {absence.listed_in}."
    )
    if lock_file := need.lock_file:
        fix += f" Then bring {lock_file} up to date in the same Change. {RELOCK}"
    fix += " Or do without the package."
    if absence.meant:
        fix = f"If it means the App's own module, import that by its whole name, {absence.meant}."
    return MISSING_PACKAGE.finding(
        f"{need.what} needs {absence.package}, which {why}.{doubt}",
        fix=fix,
        path=need.path,
        subject=absence.package,
        source=Source(code.data(need.path) or b"", need.offset),
        quotes_app=True,
        fails=need.fails or None,
        certain=None if need.certain else False,
        package=absence.package,
        listed_in=absence.listed_in,
    )
