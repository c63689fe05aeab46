"""The programs that import a Python App and serve it, or run its tasks."""

import re
from collections.abc import Sequence
from itertools import pairwise

from ..project.shell import flag_value, flags_in
from . import cpython
from .application import app_option
from .calls import KnownCall, ServesByKeywords
from .framework import FOLDER_FLAGS, UNKNOWN, Framework, Launch, Listens, Program, Starts

_APPLICATION = r"[A-Za-z_][\w.]*(?::[A-Za-z_].*|\.[aw]sgi)"
# Code with one of these may start a server.
STARTS_SERVER = re.compile(
    rb"(?<!subprocess)(?<!asyncio)\.run\(|serve(?:_forever)?\(|\b(?:gunicorn|Thread)\b"
)
# The values of these flags can look like an application.
_VALUED = ("-c", "--config", "-b", "--bind", "-k", "--worker-class")


def _served(_: str, arguments: Sequence[str]) -> list[Launch]:
    pairs = pairwise(["", *arguments])
    apps = [word for before, word in pairs if re.fullmatch(_APPLICATION, word) and before not in _VALUED]
    if not apps:
        return [UNKNOWN]
    # A file of settings can name another folder.
    sure = not {"-c", "--config"} & flags_in(arguments)
    return [Launch(Starts.MODULE, apps[-1].partition(":")[0], flag_value(arguments, FOLDER_FLAGS), sure)]


def _tasks(_: str, arguments: Sequence[str]) -> list[Launch]:
    """Celery also takes `module.attribute`, and looks for `celery` in a package."""
    found = app_option(arguments)
    if not found or found[0].kind is not Starts.MODULE:
        return found or [UNKNOWN]
    app = found[0]
    names = (app.name, app.name.rpartition(".")[0], f"{app.name}.celery")
    return [app._replace(name=name, sure=False) for name in names if name]


def _server(name: str, *listens: Listens, calls: tuple[KnownCall, ...] = ()) -> Framework:
    return Framework(
        name, programs=(Program((name,), _served, cpython.LOADER),), listens=listens, calls=calls
    )


SERVERS = (
    # https://docs.gunicorn.org/en/stable/run.html
    _server("gunicorn", Listens(("gunicorn",), address_flags=("--bind", "-b"))),
    # https://www.uvicorn.org/settings/
    _server(
        "uvicorn",
        Listens(("uvicorn",), host="127.0.0.1", port=8000, prefix="UVICORN_"),
        calls=(KnownCall(r"uvicorn\.run", ServesByKeywords("127.0.0.1", 8000)),),
    ),
    # https://hypercorn.readthedocs.io/en/latest/how_to_guides/configuring.html
    _server("hypercorn", Listens(("hypercorn",), address_flags=("--bind", "-b"))),
    # https://github.com/django/daphne#running
    _server("daphne", Listens(("daphne",), ("--bind", "-b"), ("--port", "-p"))),
    # https://github.com/emmett-framework/granian#options
    _server("granian"),
    # https://docs.pylonsproject.org/projects/waitress/en/stable/runner.html
    _server("waitress-serve"),
)
# https://docs.celeryq.dev/en/stable/getting-started/next-steps.html#about-the-app-argument
CELERY = Framework("Celery", programs=(Program(("celery",), _tasks),))
