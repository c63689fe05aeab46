"""Installs an App's packages, and chooses its build and its start as Basemodo's page on runtimes describes.

It shares no code with the guard's own detection, which it is there to check. It knows no Dockerfiles.
"""

import fcntl
import hashlib
import json
import re
import shutil
import subprocess
import sys
import tempfile
import tomllib
from dataclasses import dataclass
from pathlib import Path

CACHE = Path(tempfile.gettempdir(), "guard-deploy-installs")
LOCKS = {"pnpm-lock.yaml": "pnpm", "bun.lock": "bun", "package-lock.json": "npm"}
SERVE = f"{sys.executable} -m http.server $PORT --directory"


class DeployError(Exception):
    """Its arguments are the platform's error code and the log."""


@dataclass
class Plan:
    start: str
    build: str = ""
    programs: Path | None = None


def prepare(app: Path) -> Plan:
    try:
        if (app / "package.json").exists():
            plan = _node(app)
        elif (app / "requirements.txt").exists() or (app / "pyproject.toml").exists():
            plan = _python(app)
        else:
            plan = Plan(f"{SERVE} ." if (app / "index.html").exists() else "")
        manifest = tomllib.loads(_text(app / "basemodo.toml"))
    except (json.JSONDecodeError, tomllib.TOMLDecodeError) as error:
        raise DeployError("build_failed", str(error)) from None
    plan.start = manifest.get("web", {}).get("command", plan.start)
    if not plan.start:
        raise DeployError("nothing_detected", "There is no command to start the App with.")
    return plan


def _node(app: Path) -> Plan:
    package = json.loads(_text(app / "package.json"))
    scripts = package.get("scripts", {})
    needs = {**package.get("dependencies", {}), **package.get("devDependencies", {})}
    locked = [tool for name, tool in LOCKS.items() if (app / name).exists()]
    tool = package.get("packageManager", "").partition("@")[0] or next(iter(locked), "npm")
    npm = "npm ci" if "npm" in locked else "npm install"
    files = {name: (app / name).read_bytes() for name in ("package.json", *LOCKS) if (app / name).exists()}
    modules = (
        _installed(files, npm if tool == "npm" else f"{tool} install --frozen-lockfile") / "node_modules"
    )
    if modules.exists():
        subprocess.run(["cp", "-al", modules, app], check=True)

    def script(name: str, otherwise: str = "") -> str:
        return f"{tool} run {name}" if name in scripts else otherwise

    if "next" in needs:
        start, build = script("start", "next start"), script("build", "next build")
    elif "astro" in needs:
        server = "HOST=0.0.0.0 node ./dist/server/entry.mjs"
        start, build = server if "@astrojs/node" in needs else f"{SERVE} dist", script("build", "astro build")
    elif "vite" in needs and "start" not in scripts:
        start, build = f"{SERVE} dist", script("build", "vite build")
    else:
        usual = (name for name in ("server.js", "index.js", "app.js", "main.js") if (app / name).exists())
        main = package.get("main") or next(usual, "")
        start, build = script("start", main and f"node {main}"), script("build")
    return Plan(start, build, app / "node_modules/.bin")


def _python(app: Path) -> Plan:
    has_list = (app / "requirements.txt").exists()
    project = {} if has_list else tomllib.loads(_text(app / "pyproject.toml")).get("project", {})
    listed = _text(app / "requirements.txt") or "\n".join(project.get("dependencies", []))
    plan = _python_commands(app, {name.lower() for name in re.findall(r"(?m)^\s*([\w.-]+)", listed)})
    server = plan.start.partition(" ")[0]
    if has_list:
        install = f"{sys.executable} -m venv venv && venv/bin/pip install -q -r requirements.txt {server}"
        plan.programs = _installed({"requirements.txt": listed.encode()}, install) / "venv/bin"
    else:
        # uv also installs the App's own package, so it runs in the App's folder. It has its own cache.
        locked = "--locked" if (app / "uv.lock").exists() else ""
        _install(f"uv sync --no-dev {locked} --python {sys.executable}", app)
        if server:
            _install(f"uv pip install --python .venv {server}", app)
        plan.programs = app / ".venv/bin"
    return plan


def _python_commands(app: Path, needs: set[str]) -> Plan:
    project = re.search(r"DJANGO_SETTINGS_MODULE['\"],\s*['\"](\w+)\.", _text(app / "manage.py"))
    if "django" in needs and project and (app / project[1] / "wsgi.py").exists():
        collects = any("STATIC_ROOT" in _text(path) for path in (app / project[1]).rglob("*.py"))
        build = "python manage.py collectstatic --noinput" if collects else ""
        return Plan(f"gunicorn {project[1]}.wsgi --bind 0.0.0.0:$PORT", build)
    if "fastapi" in needs and (target := _made(app, r"(\w+)(?:: \w+)? = FastAPI\(")):
        target = f"{target.removeprefix('src.')} --app-dir src" if target.startswith("src.") else target
        return Plan(f"uvicorn {target} --host 0.0.0.0 --port $PORT")
    if "flask" in needs:
        factory = _made(app, r"def (create_app)\(")
        made = _made(app, r"(\w+) = Flask\(") or _made(app, r"(\w+) = create_app\(")
        if target := made or (factory and f"'{factory}()'"):
            return Plan(f"gunicorn {target} --bind 0.0.0.0:$PORT")
    return Plan("")


def _made(app: Path, pattern: str) -> str:
    """The first module with a line that matches, as MODULE:NAME."""
    paths = sorted(str(path.relative_to(app)) for path in app.rglob("*.py"))
    for path in ("main.py", "app.py", "app/main.py", *paths):
        if "test" not in path and (found := re.search(rf"(?m)^{pattern}", _text(app / path))):
            return f"{path.removesuffix('.py').removesuffix('/__init__').replace('/', '.')}:{found[1]}"
    return ""


def _installed(files: dict[str, bytes], command: str) -> Path:
    """A folder in which `command` has run beside `files`. It is kept: most Changes leave packages alone."""
    folder = CACHE / hashlib.sha256(repr((sorted(files.items()), command)).encode()).hexdigest()[:16]
    CACHE.mkdir(exist_ok=True)
    with folder.with_suffix(".lock").open("w") as lock:
        # Another labeller may be installing the same packages.
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (folder / "done").exists():
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir(parents=True)
            for name, data in files.items():
                (folder / name).write_bytes(data)
            _install(command, folder)
            (folder / "done").touch()
    return folder


def _install(command: str, folder: Path) -> None:
    done = subprocess.run(command, shell=True, cwd=folder, capture_output=True, timeout=1200)
    log = (done.stdout + done.stderr).decode(errors="replace")
    if done.returncode == 127:
        sys.exit(f"A tool is missing here, which says nothing of the App: {log}")
    if done.returncode:
        raise DeployError("build_failed", log)


def _text(path: Path) -> str:
    return path.read_text("utf-8-sig", "replace") if path.exists() else ""
