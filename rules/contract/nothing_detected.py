"""A Change after which Basemodo finds nothing to start."""

from collections.abc import Iterator

from guard import MANIFEST, Code, Codebase, ContractRule, Finding, Level, Review

NOTHING_DETECTED = Code(
    "nothing_detected",
    "Basemodo would find no runtime in the App, or nothing to start. It refuses if the base had both.",
    relaxed=Level.WARN,
    forecasts=True,
    details={"was": "The runtime of the base, if it had one."},
    example={"change": {"operations": [{"op": "delete", "path": "index.html"}]}},
)

_COMMAND = f"or set `command` under `[web]` in {MANIFEST}"
_NEEDS = {
    "": "Add an index.html, a package.json, a requirements.txt or a Dockerfile at the App's root",
    "static": "Keep index.html at the App's root",
    "dockerfile": "Keep the Dockerfile at the App's root",
    "django": f"Keep `django` among the packages, manage.py and the project's wsgi.py; {_COMMAND}",
    "fastapi": f"Keep `fastapi` among the packages, and a top-level `app = FastAPI()`; {_COMMAND}",
    "flask": f"Keep `flask` among the packages, and a top-level `app = Flask(…)` or `create_app`; {_COMMAND}",
    "streamlit": f"Keep `streamlit` among the packages, and a script at the root that imports it; {_COMMAND}",
    "python": f"Make a top-level Django, FastAPI, Flask or Streamlit application, {_COMMAND}",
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
