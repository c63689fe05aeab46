"""Holds the patch contract to published code: it resolves as the toolchains do, and refuses none of it."""

import sys

from guard.syntax.table import is_source
from guard.testing import verify, write
from tests.benchmarks.packages import Package
from tests.benchmarks.table import print_table
from tests.support.resolvers import by_grimp, by_guard, by_typescript

DJANGO = Package("pypi", "django", "5.1.2")
# Each with the folder of its sources.
PACKAGES = {
    Package("npm", "effect", "3.10.0"): "src/",
    Package("npm", "zod", "3.25.76"): "",
    Package("npm", "rxjs", "7.8.1"): "src/",
    Package("npm", "three", "0.169.0"): "src/",
    DJANGO: "django/",
    Package("pypi", "networkx", "3.4.2"): "networkx/",
    Package("pypi", "sqlalchemy", "2.0.36"): "sqlalchemy/",
}
TEMPLATES = {
    "Vite": (Package("npm", "create-vite", "7.1.3"), "template-react-ts/"),
    "Next.js": (Package("npm", "create-next-app", "15.5.4"), "dist/templates/app/ts/"),
    "Django": (DJANGO, "django/conf/project_template/"),
}
# What the scaffolding tools rename.
RENAMED = {"_gitignore": ".gitignore", "gitignore": ".gitignore"}
# Within the limits on one Change.
BATCH_FILES, BATCH_BYTES = 200, 1_500_000


def run() -> None:
    rows, faults = [], []
    for package, folder in PACKAGES.items():
        files = _files(package, "")
        sources = sorted(path for path in files if path.startswith(folder) and is_source(path))
        refusals = [refusal for batch in _batches(files, sources) for refusal in _refusals(files, batch)]
        theirs = by_typescript(files) if package.registry == "npm" else by_grimp(files, package.name)
        ours, theirs = (
            {pair for pair in side if pair[0].startswith(folder)} for side in (by_guard(files), theirs)
        )
        rows.append(_row(package.name, sources, refusals, ours & theirs, ours - theirs, theirs - ours))
        # grimp does not know Cython's files, and takes their package for them.
        cython = {(one, other.rpartition("/")[0] + "/__init__.py") for one, other in ours if ".pyx" in other}
        faults += [*refusals, *(f"Not resolved: {pair}" for pair in sorted(theirs - ours - cython))]
    for name, (package, folder) in TEMPLATES.items():
        files = {_scaffolded(path): body for path, body in _files(package, folder).items()}
        files = {path: body.replace(b"{{ project_name }}", b"project_name") for path, body in files.items()}
        refusals = _refusals(files, list(files))
        rows.append(_row(f"a new {name} app", files, refusals))
        faults += refusals
    print("Contract: published files written as Changes, and imports against TypeScript's and grimp's\n")
    print_table(rows)
    if faults:
        sys.exit("\n".join(faults))


def _files(package: Package, folder: str) -> dict[str, bytes]:
    start = f"package/{folder}" if package.registry == "npm" else folder
    return {path.removeprefix(start): body for path, body in package.files() if path.startswith(start)}


def _batches(files: dict[str, bytes], paths: list[str]) -> list[list[str]]:
    batches = [[]]
    for path in paths:
        size = sum(len(files[each]) for each in (*batches[-1], path))
        if len(batches[-1]) == BATCH_FILES or size > BATCH_BYTES:
            batches.append([])
        batches[-1].append(path)
    return batches


def _scaffolded(path: str) -> str:
    return RENAMED.get(path, path).removesuffix("-tpl")


def _refusals(files: dict[str, bytes], batch: list[str]) -> list[str]:
    """When the batch is written to a tree that has all the rest."""
    written = set(batch)
    tree = {path: body for path, body in files.items() if path not in written}
    answer = verify(*(write(path, files[path]) for path in batch), tree=tree)
    if answer.contract.status.name == "ACCEPTED":
        return []
    refusals = [f"Refused: {found.path}: {found.code}: {found.message}" for found in answer.verdict.refusals]
    return refusals or [f"Not verified: {batch[0]}"]


def _row(name, files, refusals, *pairs) -> dict[str, str]:
    figures = [f"{len(each):,}" for each in (files, refusals, *pairs)] + ["", "", ""]
    headings = ("Files", "Refusals", "Imports agreed", "Only ours", "Only theirs")
    return {"Package": name, **dict(zip(headings, figures, strict=False))}
