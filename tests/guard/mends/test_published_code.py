"""Published code gets random moves and renames, and the real compiler or interpreter takes what is mended."""

import json
import os
import random
import re
import shutil
import subprocess
import sys
from importlib.resources import files as installed
from posixpath import basename, dirname

import pytest

from guard.testing import write
from tests.benchmarks.apps import RXJS
from tests.support.moves import mended, moved

SEEDS = range(int(os.environ.get("MOVE_SEEDS", "1")))
OPTIONS = {"noEmit": True, "strict": False, "types": [], "lib": ["esnext", "dom"], "module": "preserve"}
TSCONFIG = json.dumps({"compilerOptions": OPTIONS | {"skipLibCheck": True}, "include": ["src"]})
BUILD = '{"scripts": {"build": "tsc"}, "devDependencies": {"typescript": "5"}}'


def random_moves(chance, paths, count):
    """Each of some files is renamed, moved to another folder or a new one, or both."""
    folders, moves = sorted({dirname(path) for path in paths}), {}
    for number, path in enumerate(chance.sample(sorted(paths), count)):
        folder = chance.choice([dirname(path), chance.choice(folders), f"{dirname(path)}/part{number}"])
        name = basename(path)
        is_renamed = f"{folder}/{name}" in {*paths, *moves.values()} or chance.random() < 0.5
        moves[path] = f"{folder}/new{number}_{name}" if is_renamed else f"{folder}/{name}"
    return moves


def random_renames(chance, tree, definition, count):
    """Writes that each rename, in its own file alone, a function or a class that another file imports."""
    writes = []
    for path in chance.sample(sorted(tree), len(tree)):
        text = tree[path]
        for name in re.findall(definition, text, re.MULTILINE)[:1]:
            imports = re.compile(rf"{basename(path).partition('.')[0]} import .*\b{name}\b|\b{name} }} from")
            # Where the word is also a member or a string, replacing it everywhere is more than a rename.
            is_plain = not re.search(
                rf"[.'\"]{name}\b|\b{name}(?:['\"]|\??: )|^ +{name}\(.*{{$", text, re.MULTILINE
            )
            if is_plain and len(writes) < count and any(map(imports.search, tree.values())):
                writes.append(write(path, re.sub(rf"(?<![/`])\b{name}\b", f"{name}2", text)))
    return writes


def run(folder, files, *command):
    for path, text in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text)
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.fixture(scope="module")
def rxjs():
    sources = {
        path.removeprefix("package/"): data.decode()
        for path, data in RXJS.files()
        if path.startswith("package/src/") and path.endswith(".ts")
    }
    # The DOM's types have become stricter than this one line.
    socket = "src/internal/observable/dom/WebSocketSubject.ts"
    sources[socket] = sources[socket].replace("serializer!(x!)", "serializer!(x!) as string")
    return {**sources, "tsconfig.json": TSCONFIG, "package.json": BUILD}


@pytest.mark.skipif(not all(map(shutil.which, ("npm", "tsc"))), reason="needs npm and tsc")
@pytest.mark.parametrize("seed", SEEDS)
def test_the_compiler_accepts_what_is_mended(tmp_path, rxjs, seed):
    chance = random.Random(seed)
    sources = [path for path in rxjs if path.endswith(".ts")]
    folder = chance.choice(["internal/scheduler", "internal/ajax", "internal/symbol", "operators", "testing"])
    whole = {path: path.replace(folder, "moved/here") for path in sources if dirname(path) == f"src/{folder}"}
    # Mending the importers of a file that most others import would make the Change too large.
    text = "".join(rxjs.values())
    sources = [path for path in sources if text.count(f"/{basename(path).removesuffix('.ts')}';") < 25]
    moves = random_moves(chance, sources, 12) | whole
    # One of the files has an export renamed as it moves.
    [renamed] = random_renames(chance, {path: rxjs[path] for path in moves}, r"^export function (\w+)", 1)
    run(tmp_path, mended(rxjs, *moved(rxjs | {renamed.path: renamed.content}, moves)), "tsc")


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("package", ["packaging", "tomlkit"])
def test_python_imports_what_is_mended(tmp_path, package, seed):
    root = installed(package)
    tree = {f"{package}/{path.relative_to(root)}": path.read_text() for path in root.rglob("*.py")}
    modules = [path for path in tree if path.count("/") == 1 and "__" not in path]
    files = mended(tree, *moved(tree, random_moves(random.Random(seed), modules, 5)))
    names = [path.removesuffix(".py").removesuffix("/__init__").replace("/", ".") for path in files]
    # Without `site`, the installed copy cannot stand in for a module that is lost.
    run(tmp_path, files, sys.executable, "-S", "-c", f"import {', '.join(names)}")


@pytest.mark.skipif(not all(map(shutil.which, ("npm", "tsc"))), reason="needs npm and tsc")
@pytest.mark.parametrize("seed", SEEDS)
def test_the_compiler_accepts_renamed_exports(tmp_path, rxjs, seed):
    writes = random_renames(random.Random(seed), rxjs, r"^export (?:function|class) (\w+)", 8)
    run(tmp_path, mended(rxjs, *writes), "tsc")


@pytest.mark.parametrize("seed", SEEDS)
def test_python_imports_renamed_names(tmp_path, seed):
    root = installed("tomlkit")
    tree = {f"tomlkit/{path.name}": path.read_text() for path in root.glob("*.py")}
    files = mended(tree, *random_renames(random.Random(seed), tree, r"^(?:def|class) (\w+)", 3))
    run(tmp_path, files, sys.executable, "-S", "-c", "import tomlkit; tomlkit.parse('a = [1]').unwrap()")
