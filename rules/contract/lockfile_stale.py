"""A lock file with which the frozen install stops."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from posixpath import basename, dirname

from guard import (
    Code,
    Codebase,
    ContractRule,
    Finding,
    Level,
    Mend,
    Operation,
    Proposal,
    Review,
    Source,
    Topic,
)
from guard.forecast.deploy.load import DeployError
from guard.forecast.locks import LostRuntime, StaleLock, locked_names, locked_part, lost_runtime, stale_locks
from guard.mends.locks import spare_locks
from guard.mends.relocked import steps_to
from guard.text.words import first_few
from guard.tools.lock_advice import RELOCK, without_lock
from guard.tools.managers import LOCK_FILES, MANAGERS
from guard.tools.relocking import UNREAD

from .relocking import unmended, with_failure

_NAMED = 3

LOCKFILE_STALE = Code(
    "lockfile_stale",
    "The lock file that Basemodo would use does not agree with package.json or pyproject.toml, so the frozen "
    "install of npm, pnpm, yarn, bun, uv or Poetry stops. It only warns where Basemodo may not install from "
    "that file: under a Dockerfile, or in a folder that is no member of the root's workspace.",
    topic=Topic.LOCK_FILE,
    relaxed=Level.WARN,
    forecasts=True,
    details={"lock_file": "The lock file's path.", "packages": "The names of the packages that differ."},
    spoken=("stale lockfile", "stale lock file"),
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
    bun.lockb only the names are. A lock file must also parse, and hold each package that it needs.

    `pnpm.overrides` counts unless `packageManager` names pnpm 11 or later, which reads pnpm-workspace.yaml
    instead. npm-shrinkwrap.json counts only beside package-lock.json, without which the install is
    `npm install`. With `--relock`, the refusal carries the package manager's own edit of the lock file.

    A Change may not delete the lock file of pnpm or a later yarn while `packageManager` names that manager,
    nor take Bun from an App whose commands run it.
    """

    id = "lockfile_stale"
    codes = (LOCKFILE_STALE,)

    def survey(self, code: Codebase) -> Iterator[Finding]:
        return map(_finding, stale_locks(code))

    def surveys(self, review: Review) -> tuple[list[Finding], list[Finding]]:
        before = list(map(_finding, stale_locks(review.before, review.changed)))
        after = list(map(_finding, stale_locks(review.after, review.changed)))
        _ask_for_bodies(review)
        return before, [_advised(each, review) if "fails" in each.details else each for each in after]

    def inspect(self, review: Review) -> Iterator[Finding]:
        if lost := lost_runtime(review.before, review.after):
            yield _runtime_lost(review, lost)

    def is_worse(self, before: Finding, after: Finding) -> bool:
        """A lock file that was stale counts against a Change that puts one more package at odds with it."""
        return not set(after.details["packages"]) <= set(before.details["packages"])

    def mends(self, proposal: Proposal, findings: Sequence[Finding]) -> Iterator[Mend]:
        if isinstance(proposal, Review):
            yield from _deletion(proposal, findings) or _renewed(proposal, findings)
            yield from _brought_back(proposal, findings)


def _advised(finding: Finding, review: Review) -> Finding:
    """Says if the stale lock file can give way to a fresh one, and why relocking failed."""
    is_picked = finding.details["lock_file"] == review.after.recipe.lock_file
    if is_picked and (spare := spare_locks(review.after, ())):
        instead = f"Or delete only {' and '.join(spare.paths)}: {spare.fresh} agrees, and keeps the versions."
        finding = replace(finding, fix=f"{finding.fix.partition(' Otherwise, ')[0]} {instead}")
    finding = with_failure(finding, review)
    if is_picked and review.wishes and _is_damaged(review):
        return unmended(finding, UNREAD)
    return finding


def _is_damaged(review: Review) -> bool:
    """To start from a lock file that the Change has damaged would lose every version in it."""
    code, lock_file = review.after, review.after.recipe.lock_file
    if lock_file not in review.written or MANAGERS[code.recipe.manager].is_binary(
        code.data(lock_file) or b""
    ):
        return False
    return locked_names(code) is None


def _deletion(review: Review, findings: Sequence[Finding]) -> list[Mend]:
    """Deletes the stale lock file, if another manager's is up to date and can take its place."""
    picked = review.after.recipe.lock_file
    stale = [each for each in findings if each.details["lock_file"] == picked]
    if not stale or not (spare := spare_locks(review.after, review.written)):
        return []
    fix = f"Delete {' and '.join(spare.paths)}, so that Basemodo installs from {spare.fresh}, which agrees."
    return [Mend(stale, [Operation("delete", path) for path in spare.paths], fix)]


def _renewed(review: Review, findings: Sequence[Finding]) -> Iterator[Mend]:
    """The edit with which the package manager brings the App's own lock file up to date."""
    code, lock_file = review.after, review.after.recipe.lock_file
    own = [each for each in findings if each.details["lock_file"] == lock_file and "fails" in each.details]
    if own and review.wishes and not _is_damaged(review) and (files := review.wishes.relocked(code)):
        fix = f"Renew {lock_file} as {code.recipe.manager} does."
        yield Mend(own, list(steps_to(code, files)), fix, is_awaited=True)


def _brought_back(review: Review, findings: Sequence[Finding]) -> Iterator[Mend]:
    """Renews the base's lock file, if the Change deletes it and leaves an install that stops without one."""
    code, lock_file = review.after, review.before.recipe.lock_file
    own = [each for each in findings if each.details["lock_file"] == lock_file and "fails" in each.details]
    # A Change that writes another manager's lock file may mean to move to that one.
    if not (own and review.wishes) or code.recipe.lock_file or set(LOCK_FILES) & set(review.written):
        return
    if files := review.wishes.relocked(code.after({lock_file: review.base[lock_file]})):
        fix = f"Keep {lock_file}: the install stops without it."
        yield Mend(own, list(steps_to(code, files)), fix, is_awaited=True)


def _finding(stale: StaleLock) -> Finding:
    lock_file, path = stale.prefix + stale.lock_file, stale.prefix + stale.path
    reasons = first_few(dict.fromkeys(drift.why for drift in stale.drifts), _NAMED, "; it ", "; and ")
    install = stale.manager.install(stale.code)
    outcome = f"`{install}` stops" if stale.certain else "A frozen install from it would stop"
    data, name = stale.code.data(stale.path) or b"", stale.drifts[0].package.encode(errors="replace")
    quoted_at = data.find(b'"%b"' % name)
    return LOCKFILE_STALE.finding(
        f"{lock_file} does not agree with {path}: it {reasons}. {outcome}.",
        fix=_fix(stale),
        path=path,
        source=Source(data, quoted_at if quoted_at > 0 else max(data.find(name), 0)),
        quotes_app=True,
        fails=DeployError.BUILD_FAILED if stale.certain else None,
        certain=None if stale.certain else False,
        lock_file=lock_file,
        packages=sorted({drift.package for drift in stale.drifts} - {""}),
    )


def _fix(stale: StaleLock) -> str:
    prefix, lock_file = stale.prefix, stale.prefix + stale.lock_file
    undo = f"undo any edit by hand to the lock file, and put {prefix}{stale.path} back to what it records"
    ways = [undo if stale.lock_file in stale.code.files else f"keep {lock_file} if the App has one"]
    # A Dockerfile or a script may well need the lock file.
    if stale.certain and (edit := without_lock(stale.code, stale.manager)):
        ways.append(f"as a last resort, {edit} (versions are then chosen afresh at each Deploy)")
    where = f" in {prefix}" if prefix else ""
    run = f"Run `{stale.manager.lock_command}`{where}, and send {lock_file} in the same Change."
    return f"{run} {RELOCK} Otherwise, {'; or, '.join(ways)}."


def _runtime_lost(review: Review, lost: LostRuntime) -> Finding:
    old, new, step = review.before.recipe, review.after.recipe, lost.step
    manager = MANAGERS[old.manager]
    keep = f"Keep {old.lock_file} as the only lock file, or set" if old.lock_file else "Set"
    return LOCKFILE_STALE.finding(
        f"After the Change, Basemodo installs with {new.manager}, and the App has no {old.manager} to run "
        f"`{' '.join((*step.setup, *step.words))}`.",
        fix=f'{keep} `"packageManager": "{manager.pin}"` in {manager.list_file}.',
        path=manager.list_file,
        subject=old.manager,
        quotes_app=True,
        fails=lost.error,
        lock_file=old.lock_file or manager.lock_files[0],
        packages=[],
    )


def _ask_for_bodies(review: Review) -> None:
    """Notes the lock file, or the list beside it, as needed if the Change alters the other."""
    before, after, recipe = review.before, review.after, review.after.recipe
    if not recipe.lock_file:
        return
    manager = MANAGERS[recipe.manager]
    if recipe.lock_file in review.changed:
        review.body(review.result, manager.list_file)
    elif after.data(recipe.lock_file) is None:
        folders = (dirname(path) for path in review.written if basename(path) == manager.list_file)
        if any(locked_part(before, each, manager) != locked_part(after, each, manager) for each in folders):
            review.body(review.result, recipe.lock_file)
