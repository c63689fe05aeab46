"""A command that starts a file which is not there."""

from collections.abc import Iterator

from guard import (
    MANIFEST,
    Code,
    Codebase,
    ContractRule,
    Finding,
    Level,
    Process,
    Review,
    Source,
    language_of,
    processes,
)

# Like the Dockerfile, this file can say that an entry point in that language is built or installed.
_PROVIDERS = {"javascript": ".gitignore", "python": "pyproject.toml"}

MISSING_ENTRY_POINT = Code(
    "missing_entry_point",
    "The command of the web process, a worker or a cron entry starts a source file that is not there.",
    relaxed=Level.WARN,
    details={
        "process": "`web`, `worker:NAME` or `cron:NAME`.",
        "command": "What starts the process.",
        "missing": "The file that is not there.",
    },
    example={
        "change": {
            "operations": [
                {"op": "write", "path": MANIFEST, "content": '[web]\ncommand = "node server.js"\n'}
            ]
        }
    },
)


class MissingEntryPoint(ContractRule):
    """Every process has the file that its command starts.

    Web's command is the manifest's, else package.json's `start` script, else the Dockerfile's or the
    Procfile's. Build output, installed tools and modules, and commands that are not understood are let be.
    """

    id = "missing_entry_point"
    codes = (MISSING_ENTRY_POINT,)

    def survey(self, code: Codebase) -> Iterator[Finding]:
        for process in processes(code):
            yield from (_finding(code, process, missing) for missing in process.missing)

    def inspect(self, review: Review) -> Iterator[Finding]:
        # One tree cannot tell `python -m jobs` from an installed module, but the base shows whose it was.
        if None not in review.changed.values():
            return
        before = {(old.name, old.command): old.named for old in processes(review.before)}
        for process in processes(review.after):
            named = before.get((process.name, process.command), {})
            for name, file in process.named.items():
                gone = None if file or process.missing else named.get(name)
                if gone and gone not in review.result and not _may_be_provided(review, gone):
                    yield _finding(review.after, process, gone)


def _may_be_provided(review: Review, gone: str) -> bool:
    """Whether the Change also says how to build it, or where else to find it."""
    language = language_of(gone)
    provider = _PROVIDERS.get(language.name) if language else None
    return "Dockerfile" in review.written or provider in review.written


def _finding(code: Codebase, process: Process, missing: str) -> Finding:
    return MISSING_ENTRY_POINT.finding(
        f"The command of {process.name} starts {missing}, and the App has no such file.",
        fix=f"Keep or add {missing}, or make the command in {process.file} name the right file.",
        path=process.file,
        subject=f"{process.name}\0{missing}",
        source=Source(code.data(process.file) or b"", process.offset),
        quotes_app=True,
        process=process.name,
        command=process.command,
        missing=missing,
    )
