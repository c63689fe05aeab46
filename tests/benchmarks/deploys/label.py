"""Labels each Change that has no `outcome`, by really installing, building and starting the result.

It stands in for the platform, and is not the platform. It needs Linux, root, Node 22 or later, and bun or uv
where an App uses them. Only the install reaches a registry.
"""

import argparse
import base64
import json
import os
import shutil
import subprocess
import sys
import tempfile
import textwrap
from pathlib import Path

from tests.benchmarks.deploys.runtimes import DeployError, prepare
from tests.benchmarks.deploys.sets import LIVE, SETS, App, apps

# It is no framework's default, so that a fixed port shows.
PORT = "8317"
QUIET = {"CI": "1", "NEXT_TELEMETRY_DISABLED": "1", "ASTRO_TELEMETRY_DISABLED": "1", "DO_NOT_TRACK": "1"}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tests.benchmarks.deploys.label", description=__doc__)
    parser.add_argument("set", choices=SETS)
    parser.add_argument("apps", nargs="*", metavar="APP", help="only these Apps")
    parser.add_argument("--again", action="store_true", help="also label the Changes that have an outcome")
    arguments = parser.parse_args()
    for app in apps(arguments.set):
        if app.name in (arguments.apps or [app.name]):
            _label(app, [change for change in app.changes if arguments.again or "outcome" not in change])


def _label(app: App, changes: list[dict]) -> None:
    """Each Change starts on a copy of the disk that the App's own Deploy left."""
    if not changes:
        return
    with tempfile.TemporaryDirectory() as disks:
        (live := Path(disks, "live")).mkdir()
        outcome, log = deploy(app, [], live)
        if outcome != LIVE:
            sys.exit(f"{app.name} itself: {outcome}\n{log}")
        for index, change in enumerate(changes):
            disk = shutil.copytree(live, Path(disks, str(index)))
            change["outcome"], log = deploy(app, change["operations"], disk)
            app.save()
            print(f"{app.name}: {change['name']}: {change['outcome']}", flush=True)
            if change["outcome"] != LIVE:
                print(textwrap.indent("\n".join(log.strip().splitlines()[-25:]), "    | "), flush=True)


def deploy(app: App, operations: list[dict], disk: Path) -> tuple[str, str]:
    """The outcome and the log."""
    with tempfile.TemporaryDirectory() as home:
        folder = Path(home, "app")
        for path, data in result(app, operations).items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_bytes(data)
        try:
            plan = prepare(folder)
        except DeployError as error:
            return error.args
        environment = {
            **QUIET,
            "PATH": f"{plan.programs or folder}:{os.environ['PATH']}",
            "HOME": home,
            "PORT": PORT,
            "BASEMODO_DATA": str(disk),
            "BASEMODO_DB": str(disk / "app.db"),
        }
        start = [sys.executable, Path(__file__).with_name("start.py"), plan.build, plan.start, *app.secrets]
        printed = subprocess.check_output(["unshare", "--net", *start], cwd=folder, env=environment)
        return tuple(json.loads(printed))


def result(app: App, operations: list[dict]) -> dict[str, bytes]:
    """The App's files after the operations, worked out without the guard."""
    files = {path: text.encode() for path, text in app.files.items()}
    for operation in operations:
        match operation:
            case {"op": "delete", "path": path}:
                del files[path]
            case {"op": "write", "path": path, "base64": encoded}:
                files[path] = base64.b64decode(encoded)
            case {"op": "write", "path": path, "content": content}:
                files[path] = content.encode()
            case {"path": path, "passage": passage} if files[path].count(passage.encode()) == 1:
                files[path] = files[path].replace(passage.encode(), operation["replacement"].encode())
            case _:
                sys.exit(f"{app.name}: this operation does not apply: {operation}")
    return files


if __name__ == "__main__":
    main()
