"""Takes from an App's code all that a rehearsal needs, and says when there can be none."""

from ..forecast.codebase import Codebase
from ..forecast.processes import processes
from ..model.request import App
from ..text.words import first_few
from .model import Plan

_WORKER = "worker:"
_NAMED = 3


def plan_of(code: Codebase, app: App) -> Plan:
    """The plan of one tree. It keeps no reference to the code, and runs none of it."""
    workers = (each for each in processes(code) if each.name.startswith(_WORKER))
    return Plan(
        app_id=app.id,
        files=dict(code.files),
        recipe=code.recipe,
        workers={each.name.removeprefix(_WORKER): each.command for each in workers},
        secrets=sorted(app.secrets.names) if app.secrets else None,
        checks_types=any(load.loader.checks_types for _, load in code.loading.entries),
    )


def doubt_of(plan: Plan) -> str:
    """Why running the plan would say nothing sure of the real Deploy, as a clause. It may be empty."""
    if plan.recipe.runtime == "dockerfile":
        return "the App is built from a Dockerfile, which is not rehearsed"
    if unsent := sorted(path for path, file in plan.files.items() if file.data is None):
        return f"some files came without their bodies: {first_few(unsent, _NAMED)}"
    return plan.recipe.doubt
