"""Installed as a user would, with only its declared dependencies, the guard works away from the checkout."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

from tests.support.command import ROOT
from tests.support.git import needs_git
from tests.support.keys import STRIPE
from tests.support.wheelhouse import PACKAGES, commit_source, lend_bytecode

PIP = (sys.executable, "-m", "pip")
# Without what would let the checkout, or the developer's own git setup, take part.
ENVIRONMENT = {
    **{name: value for name, value in os.environ.items() if not name.startswith(("PYTHONPATH", "GIT_"))},
    "GIT_CONFIG_GLOBAL": os.devnull,
}


def run(*command, cwd, stdin="", status=0, **variables):
    env = {**ENVIRONMENT, "GUARD_CACHE": os.environ["GUARD_CACHE"], **variables}
    done = subprocess.run(command, cwd=cwd, input=stdin, env=env, capture_output=True, text=True)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout


# One test, since building and installing are nearly all of its time.
@needs_git
def test_an_installed_guard_judges_a_change(tmp_path, pip_variables):
    source, environment = tmp_path / "source", tmp_path / "environment"
    commit_source(source)
    address = f"git+file://localhost{source.as_posix()}"  # An older pip wants a host.
    run(*PIP, "wheel", "--no-deps", f"basemodo-guard @ {address}", cwd=tmp_path, **pip_variables)
    [wheel] = tmp_path.glob("*.whl")
    shutil.rmtree(source)
    venv.create(environment)
    paths = sysconfig.get_paths("venv", vars={"base": environment, "platbase": environment})
    site, guard, python = (
        Path(paths["purelib"]),
        Path(paths["scripts"], "guard"),
        Path(paths["scripts"], "python"),
    )

    def install(requirement):
        words = ("--python", environment, "install", "--constraint", ROOT / "constraints.txt", requirement)
        run(*PIP, *words, cwd=tmp_path, **pip_variables)

    def verify(content, status):
        change = {"description": "Pay", "operations": [{"op": "write", "path": "pay.ts", "content": content}]}
        request = json.dumps({"change": change, "preflight": True})
        return json.loads(
            run(guard, "verify", "--request=-", "--json", cwd=tmp_path, stdin=request, status=status)
        )

    install(wheel)
    for shipped in ("guard/py.typed", "guard_rules/py.typed", "guard/proto/guard/v1/guard.proto"):
        assert (site / shipped).is_file()
    for name, folder in PACKAGES.items():
        assert _modules(site / name) == _modules(folder)
    lend_bytecode(environment)
    assert verify("pay();", status=0)["allowed"]
    assert [finding["code"] for finding in verify(STRIPE, status=1)["refusals"]] == ["secret_in_code"]
    run(python, "-c", "import guard.client, guard.server.serve", cwd=tmp_path)
    _use_the_store_without_extras(guard, tmp_path)

    install("basemodo-guard[otel,postgresql,semantic]")
    run(python, "-c", "import fastembed, opentelemetry.sdk, psycopg", cwd=tmp_path)


def _use_the_store_without_extras(guard, folder):
    who = ("--app=a", "--actor=me", "--json")
    run(guard, "intent", "declare", "--purpose=Pay", "--allow=pay.ts", "--store=store.db", *who, cwd=folder)
    needs = run(guard, "intent", "list", "--store=postgresql:///guard", *who, cwd=folder, status=2)
    assert "[postgresql]" in needs
    needs = run(
        guard, "memory", "search", "pay", "--semantic", "--store=store.db", *who, cwd=folder, status=2
    )
    assert "[semantic]" in needs


def _modules(package):
    return {path.relative_to(package) for path in package.rglob("*.py")}
