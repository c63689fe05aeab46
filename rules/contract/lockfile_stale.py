"""A lock file with which the frozen install stops."""

import posixpath
from collections import defaultdict
from collections.abc import Iterator

from guard import Code, Codebase, ContractRule, Finding, Level, Review, Source
from guard.forecast.locks import drifts
from guard.project.package_json import PACKAGE_JSON as PACKAGE
from guard.project.package_json import SECTIONS
from guard.project.values import at, load_json, load_toml
from guard.tools.lock_advice import without_lock
from guard.tools.manager import Drift
from guard.tools.managers import LOCK_FILES, MANAGERS

_PROJECT = "pyproject.toml"
_LISTS = (PACKAGE, _PROJECT)
_NAMED = 3
_MAX_FOLDERS = 20
# Where a list of packages says what a lock file records.
_LOCKED_KEYS = (
    *((key,) for key in (*SECTIONS[:3], "overrides", "resolutions", "dependency-groups")),
    *(("project", key) for key in ("dependencies", "optional-dependencies")),
    *(("tool", "poetry", key) for key in ("dependencies", "dev-dependencies", "group")),
    ("tool", "uv", "dev-dependencies"),
)

LOCKFILE_STALE = Code(
    "lockfile_stale",
    "The lock file that Basemodo would use does not agree with package.json or pyproject.toml, so the frozen "
    "install of npm, pnpm, yarn, bun, uv or Poetry stops. It only warns where Basemodo may not install from "
    "that file: under a Dockerfile, or in a folder that is no member of the root's workspace.",
    relaxed=Level.WARN,
    forecasts=True,
    details={"lock_file": "The lock file's path.", "packages": "The names of the packages that differ."},
    example={
        "base_tree": [
            {"path": "package.json", "content": "{}\n"},
            {"path": "package-lock.json", "content": '{"lockfileVersion": 3}\n'},
        ],
        "change": {
            "operations": [
                {"op": "write", "path": "package.json", "content": '{"dependencies": {"zod": "^4.0.0"}}\n'}
            ]
        },
    },
)


class LockfileStale(ContractRule):
    """The lock file agrees with the dependencies, as the App's package manager judges that.

    npm and Bun take a changed range that the locked version still meets, and the others do not. Only npm and
    yarn 1 let a dependency be removed. No registry is asked, so tags and addresses are not compared, and of
    bun.lockb only the names are.
    """

    id = "lockfile_stale"
    codes = (LOCKFILE_STALE,)

    def survey(self, code: Codebase) -> Iterator[Finding]:
        return _found(code, "", certain=_surely_installs(code))

    def surveys(self, review: Review) -> tuple[list[Finding], list[Finding]]:
        touched = (posixpath.split(path) for path in review.changed)
        folders = sorted({folder for folder, name in touched if name in _LISTS or name in LOCK_FILES})
        before, after = (
            [*self.survey(code), *_elsewhere(code, folders[:_MAX_FOLDERS])]
            for code in (review.before, review.after)
        )
        _ask_for_bodies(review)
        return before, after

    def is_worse(self, before: Finding, after: Finding) -> bool:
        """A lock file that was stale counts against a Change that puts one more package at odds with it."""
        return not set(after.details["packages"]) <= set(before.details["packages"])


def _surely_installs(code: Codebase) -> bool:
    """Whether no other runtime may be taken for the one whose lock file is read."""
    is_python = code.recipe.manager in ("uv", "poetry")
    rivals = [PACKAGE] if is_python else [_PROJECT, "requirements.txt"]
    if not code.recipe.start:
        rivals.append("index.html")  # With nothing to start, it may be served as a static site.
    return not code.recipe.doubt or not any(name in code.files for name in rivals)


def _elsewhere(code: Codebase, folders: list[str]) -> Iterator[Finding]:
    """Looks at folders with a lock file of their own, which a Dockerfile or a script may install from."""
    for folder in folders if "Dockerfile" in code.files else filter(None, folders):
        prefix = posixpath.join(folder, "")
        if any(prefix + name in code.files for name in LOCK_FILES):
            inside = (
                path for path in code.files if path.startswith(prefix) and path != f"{prefix}Dockerfile"
            )
            part = Codebase({path.removeprefix(prefix): code.files[path] for path in inside})
            yield from _found(part, prefix, certain=False)


def _found(code: Codebase, prefix: str, *, certain: bool) -> Iterator[Finding]:
    """One finding for each file that the lock file disagrees with. `prefix` is where `code` is in the App."""
    lock, by_path = code.recipe.lock_file, defaultdict(list)
    for drift in drifts(code):
        by_path[drift.path].append(drift)
    if not lock and code.recipe.packages and MANAGERS[code.recipe.manager].needs_lock(code):
        # Basemodo's pages leave open whether it installs frozen even then.
        lock = MANAGERS[code.recipe.manager].lock_files[0]
        by_path[PACKAGE], certain = [Drift(PACKAGE, "", "is missing")], False
    for path, found in by_path.items():
        reasons = list(dict.fromkeys(drift.why for drift in found))
        more = f"; and {len(reasons) - _NAMED:,} more" if reasons[_NAMED:] else ""
        outcome = f"`{code.recipe.install}` stops" if certain else "A frozen install from it would stop"
        data = code.data(path) or b""
        name = found[0].package.encode(errors="replace")
        yield LOCKFILE_STALE.finding(
            f"{prefix}{lock} does not agree with {prefix}{path}: it {'; it '.join(reasons[:_NAMED])}{more}. "
            f"{outcome}.",
            fix=_fix(code, prefix, lock, path, certain=certain),
            path=prefix + path,
            source=Source(
                data, offset if (offset := data.find(b'"%b"' % name)) > 0 else max(data.find(name), 0)
            ),
            quotes_app=True,
            fails="build_failed" if certain else None,
            certain=None if certain else False,
            lock_file=prefix + lock,
            packages=sorted({drift.package for drift in found} - {""}),
        )


def _fix(code: Codebase, prefix: str, lock: str, path: str, *, certain: bool) -> str:
    undo = f"undo any edit by hand to the lock file, and put {prefix}{path} back to what it records"
    ways = [undo] if lock in code.files else []
    # A Dockerfile or a script may well need the lock file.
    if (certain or not ways) and (edit := without_lock(code, MANAGERS[code.recipe.manager])):
        ways.append(f"{edit} (versions are then chosen afresh at each Deploy)")
    command = MANAGERS[code.recipe.manager].lock_command
    run = f"Run `{command}`{prefix and f' in {prefix}'}, and send {prefix}{lock} in the same Change."
    return f"{run} Without a terminal, {'; or '.join(ways)}." if ways else run


def _ask_for_bodies(review: Review) -> None:
    """Notes the lock file, or the list beside it, as needed if the Change alters the other."""
    recipe = review.after.recipe
    if not recipe.lock_file:
        return
    name = _PROJECT if recipe.manager in ("uv", "poetry") else PACKAGE
    if recipe.lock_file in review.changed:
        review.body(review.result, name)
    elif review.after.data(recipe.lock_file) is None:
        lists = (path for path in review.written if posixpath.basename(path) == name)
        if any(_locked_part(review.before, path) != _locked_part(review.after, path) for path in lists):
            review.body(review.result, recipe.lock_file)


def _locked_part(code: Codebase, path: str) -> list[object]:
    values = code.parsed(path, load_json if path.endswith(PACKAGE) else load_toml)
    return [at(values, *keys) for keys in _LOCKED_KEYS]
