"""The rows of Basemodo's table for Python: the installer, the version and the frameworks."""

import re

from ...imports.graph import Graph
from ...project.layout import table
from ...project.pyproject import NO_PYPROJECT, pyproject
from ...project.roles import is_test
from ...tools.managers import python_manager, requirements_of
from ...tools.poetry import poetry_settings
from .recipe import Recipe

# Basemodo takes the first of these that the App allows.
_VERSIONS = ("3.13", "3.14", "3.12", "3.11", "3.10", "3.9")
_CONVENTIONAL = ("main.py", "app.py", "app/main.py")
_NOT_SEARCHED = re.compile(r"(?:^|/)(?:\.[^/]+|venv|site-packages|node_modules)/")
_SETTINGS_MODULE = re.compile(rb"""DJANGO_SETTINGS_MODULE["']\]?\s*+[,=]\s*+["']([\w.]++)""")
_ASSIGNED = rb"(?m)^(?:\xef\xbb\xbf)?(\w++)(?:[ \t]*+:[ \t]*+[\w.]++)?[ \t]*+=[ \t]*+(?:\w++\.)?%b\("
_FASTAPI = re.compile(_ASSIGNED % b"FastAPI")
_FLASK = (
    re.compile(_ASSIGNED % b"Flask"),
    re.compile(_ASSIGNED % b"create_app"),
    re.compile(rb"(?m)^(?:\xef\xbb\xbf)?def (create_app)\("),
)
_STREAMLIT = re.compile(rb"(?m)^(?:\xef\xbb\xbf)?(?:import|from) (streamlit)\b")


def detect_python(code: Graph) -> Recipe | None:
    """The recipe of an App with a list of Python packages. None without one."""
    if not (manager := python_manager(code)):
        return None
    listed = requirements_of(code, manager)
    recipe = Recipe(
        "python",
        manager.install(code),
        start_file=manager.list_file,
        manager=manager.name,
        lock_file=manager.lock_file(code),
        version=_version(code),
        packages=listed.packages,
        extras=listed.extras,
        development=listed.development,
        installs_unnamed=listed.installs_unnamed,
    )
    if not listed.is_whole:
        return recipe._replace(doubt=f"the list of packages in {recipe.start_file} cannot be read whole")
    rows = (row(code, recipe) for name, row in _FRAMEWORKS.items() if name in recipe.packages)
    found = next(filter(None, rows), recipe)
    if not found.start and any(code.data(path) is None for path in _searched(code)):
        return found._replace(doubt="a file that may hold the application came without its body")
    return found


def settings_module(code: Graph, path: str = "manage.py") -> str:
    """The dotted name of the Django settings that a file names. It is empty if the file names none."""
    found = _SETTINGS_MODULE.search(code.data(path) or b"")
    return found[1].decode() if found else ""


def _version(code: Graph) -> str:
    pinned = (code.data(".python-version") or b"")[:100].decode(errors="replace")
    for text in (str(code.manifest.get("build", "python") or ""), pinned):
        if found := re.search(r"3\.\d{1,2}", text):
            return found[0]
    wanted = (pyproject(code) or NO_PYPROJECT).requires_python
    wanted = wanted or str(table(poetry_settings(code), "dependencies").get("python"))
    clauses = re.findall(r"([<>=!~^]{0,2}) ?3\.(\d{1,2})(\.\d+)?", str(wanted)[:200])
    allowed = (each for each in _VERSIONS if all(_allows(clause, int(each[2:])) for clause in clauses))
    return next(allowed, _VERSIONS[0])


def _allows(clause: tuple[str, str, str], candidate: int) -> bool:
    """Whether one clause, such as `>=3.11`, allows some release of Python 3.`candidate`."""
    operator, minor, patch = clause
    if operator == "<":
        return candidate < int(minor) + (patch not in ("", ".0"))
    if operator == "<=":
        return candidate <= int(minor)
    if operator == "!=":
        return bool(patch) or candidate != int(minor)
    if operator in (">", ">=", "^") or (operator == "~=" and not patch):
        return candidate >= int(minor)
    return candidate == int(minor)


def _searched(code: Graph) -> list[str]:
    """The modules in which Basemodo looks for the application, the conventional ones first."""
    paths = (path for path in code.sources if path.endswith(".py") and not _NOT_SEARCHED.search(path))
    own = [path for path in paths if not is_test(path)]
    return [*(path for path in _CONVENTIONAL if path in own), *(p for p in own if p not in _CONVENTIONAL)]


def _application(code: Graph, pattern: re.Pattern[bytes]) -> tuple[str, str, str]:
    """The file and the name that match, and why another file might be taken. All are empty for none."""
    found = [
        (path, at[1].decode()) for path in _searched(code) if (at := pattern.search(code.data(path) or b""))
    ]
    is_clear = len(found) < 2 or found[0][0] in _CONVENTIONAL
    doubt = "" if is_clear else f"both {found[0][0]} and {found[1][0]} make an application"
    return (*found[0], doubt) if found else ("", "", "")


def _dotted(path: str) -> str:
    return path.removesuffix(".py").removesuffix("/__init__").replace("/", ".")


def _django(code: Graph, recipe: Recipe) -> Recipe | None:
    project = settings_module(code).partition(".")[0]
    if "manage.py" in code.files and code.data("manage.py") is None:
        return None
    asgi = f"{project}/asgi.py" in code.files and "uvicorn" in recipe.packages
    if asgi and ("gunicorn" not in recipe.packages or f"{project}/wsgi.py" not in code.files):
        start = f"uvicorn {project}.asgi:application --host 0.0.0.0 --port $PORT"
    elif f"{project}/wsgi.py" in code.files:
        start = f"gunicorn {project}.wsgi --bind 0.0.0.0:$PORT"
    else:
        return None
    settings = (code.data(path) or b"" for path in code.sources if path.startswith(f"{project}/"))
    collects = any(re.search(rb"(?m)^[ \t]*+STATIC_ROOT\b", data) for data in settings)
    build = "python manage.py collectstatic --noinput" if collects else ""
    return recipe._replace(runtime="django", build=build, start=start, start_file="manage.py")


def _fastapi(code: Graph, recipe: Recipe) -> Recipe | None:
    path, name, doubt = _application(code, _FASTAPI)
    target = f"{_dotted(path.removeprefix('src/'))}:{name}{' --app-dir src' * path.startswith('src/')}"
    start = f"uvicorn {target} --host 0.0.0.0 --port $PORT"
    return recipe._replace(runtime="fastapi", start=start, start_file=path, doubt=doubt) if path else None


def _flask(code: Graph, recipe: Recipe) -> Recipe | None:
    for pattern in _FLASK:
        path, name, doubt = _application(code, pattern)
        if path:
            target = f"'{_dotted(path)}:{name}()'" if pattern is _FLASK[-1] else f"{_dotted(path)}:{name}"
            start = f"gunicorn {target} --bind 0.0.0.0:$PORT"
            return recipe._replace(runtime="flask", start=start, start_file=path, doubt=doubt)
    return None


def _streamlit(code: Graph, recipe: Recipe) -> Recipe | None:
    scripts = [
        path for path in _searched(code) if "/" not in path and _STREAMLIT.search(code.data(path) or b"")
    ]
    if not scripts:
        return None
    script = "streamlit_app.py" if "streamlit_app.py" in scripts else scripts[0]
    start = f"streamlit run {script} --server.port $PORT --server.address 0.0.0.0 --server.headless true"
    return recipe._replace(runtime="streamlit", start=start, start_file=script)


_FRAMEWORKS = {"django": _django, "fastapi": _fastapi, "flask": _flask, "streamlit": _streamlit}
