"""Django."""

import re

from ..project.project import Project
from ..project.shell import Step
from .framework import Convention, Framework, Listens, Row
from .recipe import Recipe

_SCRIPT = "manage.py"
# https://docs.djangoproject.com/en/stable/topics/settings/#designating-the-settings
_SETTINGS_MODULE = rb"""DJANGO_SETTINGS_MODULE["']\]?\s*+[,=]\s*+["']([\w.]++)"""


def settings_module(project: Project, path: str = _SCRIPT) -> str:
    """The dotted name of the Django settings that a file names. It is empty if the file names none."""
    found = re.search(_SETTINGS_MODULE, project.data(path) or b"")
    return found[1].decode() if found else ""


def _settings_loaded(project: Project, step: Step, path: str) -> str:
    """Django loads the settings that its script or its wsgi.py names, unless the command names others."""
    if "DJANGO_SETTINGS_MODULE" in " ".join(step.setup) or "--settings" in " ".join(step.words):
        return ""
    return settings_module(project, path)


def _complete(project: Project, recipe: Recipe) -> Recipe | None:
    if _SCRIPT in project.files and project.data(_SCRIPT) is None:
        return None
    package = settings_module(project).partition(".")[0]
    has_asgi = f"{package}/asgi.py" in project.files and "uvicorn" in recipe.packages
    has_wsgi = f"{package}/wsgi.py" in project.files
    if has_asgi and not (has_wsgi and "gunicorn" in recipe.packages):
        start = f"uvicorn {package}.asgi:application --host 0.0.0.0 --port $PORT"
    elif has_wsgi:
        start = f"gunicorn {package}.wsgi --bind 0.0.0.0:$PORT"
    else:
        return None
    settings = (project.data(path) or b"" for path in project.sources if path.startswith(f"{package}/"))
    collects = any(re.search(rb"(?m)^[ \t]*+STATIC_ROOT\b", data) for data in settings)
    build = "python manage.py collectstatic --noinput" if collects else ""
    return recipe._replace(build=build, start=start, start_file=_SCRIPT)


DJANGO = Framework(
    "Django",
    packages=("django",),
    # https://docs.djangoproject.com/en/stable/ref/django-admin/
    script=_SCRIPT,
    settings=_settings_loaded,
    # https://docs.djangoproject.com/en/stable/ref/applications/
    files=(
        Convention(
            r"(?:.+/)?(?:settings(?:/\w+)?|urls|wsgi|asgi|middleware|context_processors)\.py", is_central=True
        ),
        Convention(r"(?:.+/)?(?:models|admin|apps|management/commands/\w+)\.py"),
        Convention(r".+/(?:templatetags/\w+|migrations/\d\w*|models/__init__)\.py"),
    ),
    # https://docs.djangoproject.com/en/stable/ref/applications/#how-applications-are-loaded
    app_files=(
        ("__init__.py", "apps.py"),
        ("models.py", "models/__init__.py"),
        ("admin.py", "admin/__init__.py"),
    ),
    # https://docs.djangoproject.com/en/stable/intro/reusable-apps/#packaging-your-app
    plugin_prefix="django_",
    # https://docs.djangoproject.com/en/stable/ref/django-admin/#runserver
    listens=(Listens(("runserver",), host="127.0.0.1", port=8000, address_follows=True),),
    row=Row(
        "django",
        _complete,
        keep="`django` among the packages, manage.py and the project's wsgi.py",
        servers=("gunicorn", "uvicorn"),
    ),
)
