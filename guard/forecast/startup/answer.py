"""Says which variables an App's loading needs, and each place where its web process may listen."""

import re
from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING, NamedTuple

from ...project.project import once
from ...project.shell import Step
from ...syntax.language import Language
from ..deploy.loading import loading_of
from ..deploy.recipe import recipe_of
from .start import Listener, Need, Start

if TYPE_CHECKING:
    from ...imports.graph import Graph

_SCRIPT = re.compile(r"node(?:js|mon)?|bun|tsx|ts-node|python[\d.]*")
_STARTS_SERVER = re.compile(rb"\.listen\s*+\(|(?<!\w)serve\s*+[(<]")
_STARTS_PYTHON_SERVER = re.compile(
    rb"(?<!subprocess)(?<!asyncio)\.run\(|serve(?:_forever)?\(|\b(?:gunicorn|Thread)\b"
)


class _Server(NamedTuple):
    """The flags with which a program takes its host and port, and what it uses without them.

    If a file that matches `config` exists, or a variable with that `prefix` is set, the defaults are unknown.
    """

    host_flags: tuple[str, ...]
    port_flags: tuple[str, ...]
    host: str | None = None
    port: int | None = None
    prefix: str = ""
    config: str = ""


# Each is named by the words that start it.
_SERVERS = {
    ("uvicorn",): _Server(("--host",), ("--port",), "127.0.0.1", 8000, "UVICORN_"),
    ("flask", "run"): _Server(
        ("--host", "-h"), ("--port", "-p"), "127.0.0.1", 5000, "FLASK_RUN_", r"\.(?:flask)?env"
    ),
    ("fastapi", "run"): _Server(("--host",), ("--port",)),
    ("fastapi", "dev"): _Server(("--host",), ("--port",), "127.0.0.1"),
    ("streamlit", "run"): _Server(
        ("--server.address",), ("--server.port",), None, 8501, "STREAMLIT_", r"\.streamlit/.*"
    ),
    ("daphne",): _Server(("--bind", "-b"), ("--port", "-p")),
    ("next", "start"): _Server(("--hostname", "-H"), ("--port", "-p")),
    ("vite", "preview"): _Server(("--host",), ("--port",), "localhost", 4173, config=r"vite\.config\..*"),
    ("astro", "preview"): _Server(("--host",), ("--port",), "localhost", 4321, config=r"astro\.config\..*"),
}
_CONFIGURES = re.compile(rb"(?i)host|port\b(?<!import)(?<!export)|\.\.\.|mergeConfig")


class Startup(NamedTuple):
    """`listeners` holds every place where the web process may listen. It is empty unless all are known."""

    needs: Sequence[Need]
    listeners: Sequence[Listener]


@once
def startup_of(code: "Graph", secrets: Collection[str]) -> Startup:
    start, steps = Start(code, secrets), loading_of(code).start
    # A step that is not sure may have left a server running.
    if not steps or not all(step.sure for step in steps):
        return Startup(start.needs, ())
    if listeners := _of_command(code, steps[-1], secrets):
        return Startup(start.needs, listeners)
    is_known = _SCRIPT.fullmatch(steps[-1].program) and _are_all(code, start.listeners)
    return Startup(start.needs, start.listeners if is_known else ())


def _are_all(code: "Graph", listeners: Sequence[Listener]) -> bool:
    """Whether the walk met as many places that start a server as the loaded files spell out."""
    if not listeners:
        return False
    started = (path for path, loads in loading_of(code).files.items() if loads[-1].error == "web_exited")
    spelled = sum(code.analysis(path, _count_servers, walks=False) or 0 for path in started)
    calls = {(each.path, each.offset) for each in listeners}
    return spelled <= sum(
        not (code.data(path) or b"").startswith(b"export default", at) for path, at in calls
    )


def _count_servers(data: bytes, language: Language) -> int:
    return len((_STARTS_SERVER if language.script else _STARTS_PYTHON_SERVER).findall(data))


def _of_command(code: "Graph", step: Step, secrets: Collection[str]) -> list[Listener]:
    """Where a well-known server listens, by its command line."""
    words = (step.program, *step.words[1:])
    words = words[2:] if step.program.startswith("python") and words[1:2] == ("-m",) else words
    path = recipe_of(code).start_file
    at = max((code.data(path) or b"").find(b'"start"' if path == "package.json" else b"command"), 0)
    if words[:1] in (("gunicorn",), ("hypercorn",)):
        return [Listener(path, at, *_address(bind)) for bind in _values(words, ("--bind", "-b"))]
    if "runserver" in words:
        operands = [word for word in words[words.index("runserver") + 1 :] if not word.startswith("-")]
        port, host = _address(operands[0] if operands else "8000")
        return [Listener(path, at, port, host if ":" in "".join(operands) or not port else "127.0.0.1")]
    for names, server in _SERVERS.items():
        if words[:1] == names[:1] and {*names} <= {*words} and not {"--uds", "--fd", "--config"} & {*words}:
            defaults = not _is_configured(code, server, [*step.setup, *secrets])
            hosts, ports = _values(words, server.host_flags), _values(words, server.port_flags)
            port = _address(ports[-1])[0] if ports else server.port if defaults else None
            return [Listener(path, at, port, hosts[-1] if hosts else server.host if defaults else None)]
    return []


def _is_configured(code: "Graph", server: _Server, variables: Sequence[str]) -> bool:
    files = filter(re.compile(server.config).fullmatch, code.files)
    is_set = bool(server.prefix) and any(name.startswith(server.prefix) for name in variables)
    return is_set or any(_CONFIGURES.search(code.data(path) or b"host") for path in files)


def _values(words: Sequence[str], flags: Sequence[str]) -> list[str]:
    """What follows each use of one of the flags, as `--flag value` or `--flag=value`."""
    pairs = ((*word.partition("="), after) for word, after in zip(words, [*words[1:], ""], strict=True))
    return [value if equals else after for flag, equals, value, after in pairs if flag in flags]


def _address(address: str) -> tuple[int | None, str]:
    """The port, if it is fixed, and the host of `host:port`."""
    host, _, port = re.sub(r"\$\{[^}]*+\}?", "$", address).rpartition(":")
    return int(port) if port.isdecimal() and len(port) < 6 else None, host
