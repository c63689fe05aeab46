"""Flask."""

from collections.abc import Sequence

from ..project.project import Project
from . import cpython
from .application import LINE_START, app_option, assignment_of, dotted, find_application, named_file
from .calls import Effect, KnownCall, ServesByKeywords
from .framework import Framework, Launch, Listens, Program, Row
from .recipe import Recipe

# Each way of making the application, in the order in which Basemodo tries them, with gunicorn's name for it.
_APPLICATIONS = (
    (assignment_of(b"Flask"), "{module}:{name}"),
    (assignment_of(b"create_app"), "{module}:{name}"),
    (LINE_START + rb"def (create_app)\(", "'{module}:{name}()'"),
)


def _complete(project: Project, recipe: Recipe) -> Recipe | None:
    for pattern, target in _APPLICATIONS:
        if app := find_application(project, pattern):
            start = f"gunicorn {target.format(module=dotted(app.path), name=app.name)} --bind 0.0.0.0:$PORT"
            return recipe._replace(start=start, start_file=app.path, doubt=app.doubt)
    return None


def _launches(name: str, arguments: Sequence[str]) -> list[Launch]:
    return app_option(arguments) or named_file(name, arguments)


FLASK = Framework(
    "Flask",
    packages=("flask",),
    # https://flask.palletsprojects.com/en/stable/cli/
    default_entries=r"(?:app|wsgi|app/__init__)\.py",
    programs=(Program(("flask",), _launches, cpython.LOADER),),
    listens=(
        Listens(
            ("flask", "run"),
            ("--host", "-h"),
            ("--port", "-p"),
            host="127.0.0.1",
            port=5000,
            prefix="FLASK_RUN_",
            config=r"\.(?:flask)?env",
        ),
    ),
    calls=(
        # https://flask.palletsprojects.com/en/stable/api/#flask.Flask.run
        KnownCall(r"flask\.Flask\(\)\.run", ServesByKeywords("127.0.0.1", 5000, takes_positions=True)),
        # https://flask.palletsprojects.com/en/stable/api/#flask.Config.from_object
        KnownCall(r"flask\.Flask\(\)\.config\.from_object", Effect.COPIES_FIELDS),
    ),
    row=Row(
        "flask",
        _complete,
        keep="`flask` among the packages, and a top-level `app = Flask(…)` or `create_app`",
        servers=("gunicorn",),
    ),
)
