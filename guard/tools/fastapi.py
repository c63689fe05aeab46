"""FastAPI."""

from ..project.project import Project
from . import cpython
from .application import assignment_of, dotted, find_application, named_file
from .framework import Framework, Listens, Program, Row
from .recipe import Recipe


def _complete(project: Project, recipe: Recipe) -> Recipe | None:
    if not (app := find_application(project, assignment_of(b"FastAPI"))):
        return None
    folder = " --app-dir src" if app.path.startswith("src/") else ""
    start = f"uvicorn {dotted(app.path.removeprefix('src/'))}:{app.name}{folder} --host 0.0.0.0 --port $PORT"
    return recipe._replace(start=start, start_file=app.path, doubt=app.doubt)


FASTAPI = Framework(
    "FastAPI",
    packages=("fastapi",),
    # https://fastapi.tiangolo.com/fastapi-cli/
    default_entries=r"(?:app/)?(?:main|app|api)\.py",
    programs=(Program(("fastapi",), named_file, cpython.LOADER),),
    listens=(Listens(("fastapi", "run")), Listens(("fastapi", "dev"), host="127.0.0.1")),
    row=Row(
        "fastapi",
        _complete,
        keep="`fastapi` among the packages, and a top-level `app = FastAPI()`",
        servers=("uvicorn",),
    ),
)
