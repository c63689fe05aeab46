"""Refuses writes, edits and deletes that cannot be done, for any reason but an edit's passage."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate
from pathlib import PureWindowsPath
from typing import Any

from guard import (
    PLATFORM_DOCS,
    Code,
    Failure,
    Fault,
    File,
    Finding,
    Level,
    Operation,
    Proposal,
    Rule,
    Source,
    Topic,
)

from .diagnosis.budget import SHOWN
from .diagnosis.paths import NearPaths

OPERATIONS_REQUIRED = Code(
    "operations_required",
    "The Change has no operations. A push may have none.",
    topic=Topic.OPERATION,
    fixed=True,
    example={"change": {"operations": []}},
)
INVALID_OPERATION = Code(
    "invalid_operation",
    "An operation has an unknown `op`, lacks a field, has one that its `op` does not take, or has bad "
    "base64 or an empty `passage`; or it edits a symbolic link.",
    topic=Topic.OPERATION,
    fixed=True,
    example={"change": {"operations": [{"op": "write", "path": "notes.txt"}]}},
)
INVALID_PATH = Code(
    "invalid_path",
    "A path is empty, absolute or too long; has a `.`, `..` or empty segment, a backslash or a control "
    "character; lies in `.git`, however git lets that be spelled (`git~1`, `.git.`), or in the root's "
    "`.basemodo`; or is written where a folder is, or below a file. "
    "A path is never tidied silently: where its meaning is plain, `suggestion` has the clean one.",
    topic=Topic.OPERATION,
    fixed=True,
    example={"change": {"operations": [{"op": "write", "path": "./src/a.ts", "content": "export {};\n"}]}},
)
NOTHING_TO_DELETE = Code(
    "nothing_to_delete",
    "A delete names no file that exists at that point of the Change. A folder is not a file.",
    topic=Topic.OPERATION,
    fixed=True,
    page=PLATFORM_DOCS,
    details={
        "files": "For a folder, the first 200 of its files.",
        "near_paths": "Otherwise, up to five paths that differ in letter case, extension or folders.",
    },
    example={"change": {"operations": [{"op": "delete", "path": "old.ts"}]}},
)
NOTHING_TO_CHANGE = Code(
    "nothing_to_change",
    "Every operation applies, and the files end up as they were.",
    topic=Topic.NO_CHANGE,
    level=Level.WARN,
    example={
        "change": {"operations": [{"op": "write", "path": "a.txt", "content": "same\n"}]},
        "base_tree": [{"path": "a.txt", "content": "same\n"}],
    },
)

_EVERY_FAULT = tuple(Fault)
_FILES_LISTED = 200
# One list holds this many characters, so that a verdict stays within what gRPC lets a message be.
_CHARACTERS_LISTED = 20_000
_FORMS = (
    "A `write` takes `path`, one of `content` and `base64`, and maybe `executable`. An `edit` takes `path`, "
    "`passage` and `replacement`. A `delete` takes `path`."
)


class Operations(Rule):
    """Each operation is well formed, names a usable path, and has a file to act on."""

    id = "operations"
    codes = (OPERATIONS_REQUIRED, INVALID_OPERATION, INVALID_PATH, NOTHING_TO_DELETE, NOTHING_TO_CHANGE)

    def check(self, proposal: Proposal) -> Iterator[Finding]:
        if not proposal.change.operations:
            if not proposal.push:
                fix = f"List at least one in `operations`. {_FORMS}"
                yield OPERATIONS_REQUIRED.finding("The Change has no operations.", fix=fix)
            return
        if not any(proposal.failures(*_EVERY_FAULT)):
            if not proposal.changed:
                yield NOTHING_TO_CHANGE.finding(
                    "The operations leave every file as it was.",
                    fix="Check that `base` is the Deploy that you meant: it has this Change already.",
                )
            return
        bad_paths = deletes = 0
        near = NearPaths(proposal)
        for failure in proposal.failures(
            Fault.BAD_OPERATION, Fault.BAD_PATH, Fault.PATH_BLOCKED, Fault.NOTHING_TO_DELETE
        ):
            if failure.fault is Fault.BAD_OPERATION:
                message = f"Operation {failure.index} is not valid: {failure.reason}."
                yield _finding(INVALID_OPERATION, failure, message, f"Mend it, or take it out. {_FORMS}")
            elif failure.fault in (Fault.BAD_PATH, Fault.PATH_BLOCKED):
                bad_paths += 1
                yield _invalid_path(failure, _tidied(failure) if bad_paths <= SHOWN else None)
            else:
                deletes += 1
                yield _nothing_to_delete(failure, proposal, near if deletes <= SHOWN else None)


def _finding(code: Code, failure: Failure, message: str, fix: str, **details: Any) -> Finding:
    # An invalid operation's path may hold a lone surrogate, which no verdict can carry.
    path = failure.operation.path.encode(errors="backslashreplace").decode()
    return code.finding(
        message, fix=fix, path=path, subject=str(failure.index), operation=failure.index, **details
    )


def _invalid_path(failure: Failure, tidied: Operation | None) -> Finding:
    message = f"Operation {failure.index} cannot use its path: {failure.reason}."
    if tidied:
        finding = _finding(INVALID_PATH, failure, message, f"Set `path` to {tidied.path}.")
        if not failure.files.applies(tidied):
            return finding
        data = failure.files.get(tidied.path, File()).data if tidied.passage else None
        return replace(finding, suggestion=tidied, source=Source(data) if data else None)
    fix = "Set `path` to a file's path from the App's root, with `/` between its segments: src/main.ts."
    if failure.fault is Fault.PATH_BLOCKED:
        fix = "Choose another `path`, or delete the files in its way in earlier operations."
    return _finding(INVALID_PATH, failure, message, fix)


def _tidied(failure: Failure) -> Operation | None:
    """The operation with the path that was plainly meant, if it then applies or finds its file."""
    path = failure.operation.path.replace("\\", "/")
    # A drive or a share is no place in the App, and a last slash or dot names a folder.
    if PureWindowsPath(path).drive or path.endswith(("/", "/.")):
        return None
    clean = "/".join(segment for segment in path.split("/") if segment not in ("", "."))
    tidied = replace(failure.operation, path=clean)
    return tidied if clean in failure.files or failure.files.applies(tidied) else None


def _nothing_to_delete(failure: Failure, proposal: Proposal, near: NearPaths | None) -> Finding:
    """Without `near`, the finding will only be counted, and so gets no details."""
    path, files, paths = failure.operation.path, None, None
    if (failure.files.in_the_way(path) or "").startswith(f"{path}/"):
        why, fix = "it is a folder", "Delete each of its files: a folder goes with the last one."
        files = near and _files_below(failure)
    elif path in proposal.base or path in failure.files.touched:
        why, fix = "an earlier operation deleted it", "Take this operation out."
    else:
        why, fix = "there is no such file", "Check `path`, letter case too, or take this operation out."
        if paths := near and near.of(failure):
            fix = f"Did you mean {paths[0]}? {fix}"
    message = f"Operation {failure.index} cannot delete {path}: {why}."
    return _finding(
        NOTHING_TO_DELETE,
        failure,
        message,
        fix,
        quotes_app=bool(files or paths),
        files=files,
        near_paths=paths or None,
    )


def _files_below(failure: Failure) -> list[str]:
    files = failure.files.below(failure.operation.path, _FILES_LISTED)
    return [
        path
        for path, size in zip(files, accumulate(map(len, files)), strict=True)
        if size <= _CHARACTERS_LISTED
    ]
