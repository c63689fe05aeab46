"""A Change after which Basemodo finds nothing to start."""

from collections.abc import Iterator

from guard import MANIFEST, Code, Codebase, ContractRule, Finding, Level, Review
from guard.tools.table import PYTHON_FRAMEWORKS

NOTHING_DETECTED = Code(
    "nothing_detected",
    "Basemodo would find no runtime in the App, or nothing to start. It refuses if the base had both.",
    relaxed=Level.WARN,
    forecasts=True,
    details={"was": "The runtime of the base, if it had one."},
    example={"change": {"operations": [{"op": "delete", "path": "index.html"}]}},
)

_COMMAND = f"or set `command` under `[web]` in {MANIFEST}"
_PYTHON_ROWS = {each.name: each.row for each in PYTHON_FRAMEWORKS if each.row}
_NAMES = list(_PYTHON_ROWS)
_NEEDS = {
    "": "Add an index.html, a package.json, a requirements.txt or a Dockerfile at the App's root",
    "static": "Keep index.html at the App's root",
    "dockerfile": "Keep the Dockerfile at the App's root",
    "python": f"Make a top-level {', '.join(_NAMES[:-1])} or {_NAMES[-1]} application, {_COMMAND}",
    **{row.runtime: f"Keep {row.keep}; {_COMMAND}" for row in _PYTHON_ROWS.values()},
}
_OF_NODE = f"Keep package.json with its framework, give it a `start` script, {_COMMAND}"


class NothingDetected(ContractRule):
    """Basemodo still finds a runtime in the App, and something to start.

    An App in which it finds nothing before the Change either is not refused.
    """

    id = "nothing_detected"
    codes = (NOTHING_DETECTED,)

    def survey(self, code: Codebase) -> Iterator[Finding]:
        return _found(code, "")

    def surveys(self, review: Review) -> tuple[list[Finding], list[Finding]]:
        if not review.is_an_app:
            return [], []
        before = review.before.recipe
        after = list(_found(review.after, before.runtime if before.is_deployable else ""))
        # A base of which detection is in doubt may have had nothing to start either.
        return after if before.doubt else list(_found(review.before, "")), after


def _found(code: Codebase, was: str) -> Iterator[Finding]:
    recipe = code.recipe
    if recipe.is_deployable or recipe.doubt:
        return
    what = "nothing to start" if recipe.runtime else "no runtime"
    yield NOTHING_DETECTED.finding(
        f"Basemodo would find {what} in the App{f', where it found {was} before' if was else ''}.",
        fix=f"{_NEEDS.get(was or recipe.runtime, _OF_NODE)}.",
        fails="nothing_detected",
        was=was or None,
    )
