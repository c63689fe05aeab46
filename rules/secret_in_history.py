"""Keys that a branch's commits hold, though its result does not."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cache

from guard import Code, File, Finding, History, Key, Proposal, RequestError, Rule, Source, Topic

from .key_advice import describe, details
from .secret_in_code import DETAILS, SECRET_IN_CODE, as_refusal

_SHORT_ID = 12
_REWRITE = (
    "waive this finding by its fingerprint, or rewrite the branch so that no commit has it (`git rebase -i`)."
)

SECRET_IN_HISTORY = Code(
    "secret_in_history",
    "One commit of a branch adds a key that a later one takes out, or a commit's message holds one. Whoever "
    "can read the repository can read it there. The level, the lock and the waivers of `secret_in_code` hold "
    "for this code too. A version of a file that cannot be searched to its end counts as holding one.",
    topic=Topic.KEY,
    follows=SECRET_IN_CODE.name,
    details={
        **DETAILS,
        "commit": "The id of the first commit that has the key.",
        "found_in": "`message` or `path`, when it is not in a file's content.",
        "line": "Its line in the file, as that commit has it.",
    },
    example={"history": {"files": [{"path": "9fceb02:pay.js", "content": 'pay("sk_live_{alnum:24}");\n'}]}},
)


class SecretInHistory(Rule):
    """No commit of a branch holds a key, even one that is gone from the result."""

    id = "secret_in_history"
    codes = (SECRET_IN_HISTORY,)

    def check(self, proposal: Proposal) -> Iterator[Finding]:
        if (history := proposal.request.history) is None:
            return
        # Most branches hold no key, so the old files are searched only once one is found.
        not_new = cache(lambda: proposal.keys_found | _keys_before(history, proposal))
        reported = set()
        for key, finding in (*_in_files(history, proposal), *_in_messages(history, proposal)):
            if finding.fingerprint not in reported and not (key and key.secret in not_new()):
                reported.add(finding.fingerprint)
                yield finding


def _in_files(history: History, proposal: Proposal) -> Iterator[tuple[Key | None, Finding]]:
    for commit, path, data in _versions(history.files):
        where = f"Commit {commit[:_SHORT_ID]} has"
        keys, complete = proposal.keys.scan(data, path)
        for key in (key for key in keys if key.certainty == "key"):
            finding = _finding(f"{where} {describe(key)} in {path}.", key, commit, path)
            # The source lets the engine mask around the key. It has no place: the result's lines are others.
            line = data.count(b"\n", 0, key.start) + 1
            yield key, replace(finding, source=Source(data), details={**finding.details, "line": line})
        in_path, named_whole = proposal.keys.scan_path(path.encode(errors="replace"))
        if path not in proposal.base:
            for key in in_path:
                yield key, _finding(f"{where} {describe(key)} in a file's path.", key, commit, path, "path")
        if not (complete and named_whole):
            yield None, _unsearched(f"{where} a version of {path} that", commit, path)


def _in_messages(history: History, proposal: Proposal) -> Iterator[tuple[Key | None, Finding]]:
    for commit, text in history.messages.items():
        where = f"The message of commit {commit[:_SHORT_ID]}"
        keys, complete = proposal.keys.scan(text.encode(errors="replace"))
        for key in (key for key in keys if key.certainty == "key"):
            yield key, _finding(f"{where} holds {describe(key)}.", key, commit, "", "message")
        if not complete:
            yield None, _unsearched(where, commit, "")


def _finding(message: str, key: Key, commit: str, path: str, found_in: str | None = None) -> Finding:
    finding = SECRET_IN_HISTORY.finding(
        message,
        fix=f"Rotate the key at its provider: a later commit cannot take it back. Then {_REWRITE}",
        path=path,
        subject=key.identity,
        commit=commit,
        found_in=found_in,
        **details(key),
    )
    return replace(finding, formerly=as_refusal(key, path))


def _unsearched(what: str, commit: str, path: str) -> Finding:
    return SECRET_IN_HISTORY.finding(
        f"{what} could not be searched to its end: there is too much that looks like keys.",
        fix=f"Rotate any real key in it. Then {_REWRITE}",
        path=path,
        subject=commit,
        commit=commit,
    )


def _keys_before(history: History, proposal: Proposal) -> set[bytes]:
    """The keys in the files that the branch replaced. Taking one of those out is no fault of the branch."""
    changed = ((path, proposal.base[path].data or b"") for path in proposal.changed if path in proposal.base)
    replaced = ((path, data) for _, path, data in _versions(history.replaced))
    scans = (proposal.keys.scan(data, path) for files in (changed, replaced) for path, data in files)
    return {key.secret for scan in scans for key in scan.keys if key.certainty == "key"}


def _versions(files: Mapping[str, File]) -> Iterator[tuple[str, str, bytes]]:
    for name, file in files.items():
        commit, _, path = name.partition(":")
        if not path or file.data is None:
            raise RequestError(
                f"history lists {name} without a commit or a body.", "Send `COMMIT:PATH`, with `data`."
            )
        yield commit, path, file.data
