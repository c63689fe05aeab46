"""Refuses keys in the files, paths and description of a Change."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

from guard import (
    PLATFORM_DOCS,
    Code,
    File,
    Finding,
    Key,
    Level,
    Proposal,
    RequestError,
    Rule,
    Skipped,
    Source,
    Topic,
    counted,
)

from .key_advice import SecretNames, describe, details, replace_it, set_it
from .key_origins import Origins

# Seeking a key in the base takes a pass over a file, so only the first ones of each file are sought.
_KEYS_TRACED = 10
DETAILS = {
    "kind": "The kind of key; docs/key-kinds.md lists them.",
    "encoding": "`base64`, `utf-16-le` or `utf-16-be`, when the key is not stored as plain text.",
    "found_in": "`description` or `path`, when it is not in a file's content.",
}


def _writing(content: str) -> dict[str, Any]:
    return {"change": {"operations": [{"op": "write", "path": "src/pay.ts", "content": content}]}}


SECRET_IN_CODE = Code(
    "secret_in_code",
    "A file that the Change leaves added or modified holds a key, whether or not the key was there before; "
    "or the description or a new path does. Nothing in the App's code silences it, only a waiver.",
    topic=Topic.KEY,
    page=PLATFORM_DOCS,
    details=DETAILS,
    example=_writing('const stripe = new Stripe("sk_live_{alnum:24}");\n'),
)
EXISTING_SECRET = Code(
    "existing_secret",
    "A file that the Change leaves alone holds a key. In a push, so does a file that is only renamed, if the "
    "key refused at its old path too, and one whose key came with the branch that is being merged. Where a "
    "policy makes this refuse, a request must carry every file's body.",
    topic=Topic.OLD_KEY,
    level=Level.WARN,
    details=DETAILS,
    example={"base_tree": [{"path": "deploy.sh", "content": "TOKEN=ghp_{alnum:36}\n"}]},
)
PLACEHOLDER_KEY = Code(
    "placeholder_key",
    "A stand-in has a key's full shape: its body is filler, words or counting, or the base64 of those; it is "
    "a provider's published sample, or one line of a longer key in a comment; or it is marked by `your`, "
    "`example` or an ellipsis and is too short to be real without the mark.",
    level=Level.WARN,
    details=DETAILS,
    example=_writing('const key = "sk_live_yourKey{alnum:4}";\n'),
)
POSSIBLE_SECRET = Code(
    "possible_secret",
    "A guess: a password or token under a telling name, a URL or connection string with a password, "
    "or a Stripe test key.",
    topic=Topic.POSSIBLE_KEY,
    level=Level.WARN,
    details=DETAILS,
    example=_writing('const stripe = new Stripe("sk_test_{alnum:24}");\n'),
)
SCAN_INCOMPLETE = Code(
    "scan_incomplete",
    "A file holds so much that looks like keys that the search spent its budget before the end.",
    topic=Topic.UNSEARCHED,
    fixed=True,
    example=_writing("AKIA{upper:16} {times:30000}"),
    example_policy='[[waivers]]\ncode = "secret_in_code"\npaths = ["src/**"]\nreason = "Made-up keys"\n',
)


class SecretInCode(Rule):
    """A key is a Secret, and never part of the code."""

    id = "secret_in_code"
    codes = (SECRET_IN_CODE, EXISTING_SECRET, PLACEHOLDER_KEY, POSSIBLE_SECRET, SCAN_INCOMPLETE)

    def check(self, proposal: Proposal) -> Iterator[Finding | Skipped]:
        names, origins = SecretNames(), Origins(proposal, as_refusal)
        yield from _in_description(proposal)
        yield from _in_new_paths(proposal)
        for path, data in proposal.written.items():
            keys, complete = proposal.keys.scan(data, path)
            if keys:
                proposal.keys_found.update(key.secret for key in keys if key.certainty == "key")
                old = origins.old_keys(keys, path)
                yield from _in_written_file(
                    [key for key in keys if key.start not in old], path, proposal, names
                )
                yield from (_existing(key, path, data, names) for key in keys if key.start in old)
            if not complete:
                yield _incomplete(proposal, path, path)
        if proposal.levels[EXISTING_SECRET.name] is not Level.OFF:
            yield from self._in_other_files(proposal, names)

    def _in_other_files(self, proposal: Proposal, names: SecretNames) -> Iterator[Finding | Skipped]:
        required = proposal.levels[EXISTING_SECRET.name] is Level.REFUSE
        changed, searched, unfinished = proposal.changed, 0, []
        for path, data in proposal.base.bodies():
            if path not in changed:
                searched += 1
                keys, complete = proposal.keys.scan(data, path)
                for key in keys:
                    if key.certainty == "key":
                        proposal.keys_found.add(key.secret)
                        yield _existing(key, path, data, names)
                if not complete:
                    unfinished.append(path)
        unsent = len(proposal.base) - searched - sum(path in proposal.base for path in changed)
        if required and unsent:
            path = next(p for p, file in proposal.base.items() if file.data is None and p not in changed)
            message = f"base_tree lists a file without its body, though existing_secret refuses: {path}."
            raise RequestError(message, "Send every file's `data` or `content`.")
        if required:
            yield from (_incomplete(proposal, path, path) for path in unfinished)
        elif unfinished:
            yield self.skipped(f"The search did not finish in {_files(len(unfinished))}: {unfinished[0]}.")
        if unsent:
            yield self.skipped(
                f"The Change was searched in full. Older keys were not sought in {_files(unsent)}, "
                "since it does not need their bodies."
            )


def _in_description(proposal: Proposal) -> Iterator[Finding]:
    keys, complete = proposal.keys.scan(proposal.change.description.encode(errors="replace"))
    for key in keys:
        if key.certainty == "key":
            proposal.keys_found.add(key.secret)
            yield SECRET_IN_CODE.finding(
                f"The description, which becomes a commit message, holds {describe(key)}.",
                fix=f"Take it out of `description` (`--description`). {set_it(key.kind.variable)}",
                subject=key.identity,
                found_in="description",
                **details(key),
            )
    if not complete:
        yield _incomplete(proposal, "The description")


def _in_new_paths(proposal: Proposal) -> Iterator[Finding]:
    new = [path for path in proposal.written if path not in proposal.base]
    # One search says that all of them are clean, as they nearly always are.
    keys, complete = proposal.keys.scan_path("\0".join(new).encode())
    if complete and not keys:
        return
    for path in new:
        keys, complete = proposal.keys.scan_path(path.encode())
        for key in keys:
            proposal.keys_found.add(key.secret)
            yield SECRET_IN_CODE.finding(
                f"A new file's path holds {describe(key)}.",
                fix=f"Give the file another name. {set_it(key.kind.variable)}",
                path=path,
                subject=f"path {key.identity}",
                operation=proposal.last_operation[path],
                found_in="path",
                **details(key),
            )
        if not complete:
            yield _incomplete(proposal, "A new file's path", path)


def _in_written_file(
    keys: Sequence[Key], path: str, proposal: Proposal, names: SecretNames
) -> Iterator[Finding]:
    data, warned = proposal.written[path], set()
    for count, key in enumerate(keys):
        if key.certainty == "key":
            code, message = SECRET_IN_CODE, f"{path} holds {describe(key)}."
            fix = f"Take it out of the code. {set_it(names.of(key, data))}"
            if count < _KEYS_TRACED and _was_in_base(data[key.secret_start : key.end], path, proposal):
                fix = f"The base already had it, so rotate it. {replace_it(names.of(key, data))}"
        elif key.secret in warned:
            continue
        elif key.certainty == "placeholder":
            code, message = PLACEHOLDER_KEY, f"{path} holds a stand-in for {key.kind.title}."
            real = set_it(names.of(key, data), "the real one")
            fix = f"Shorten it, so that no scanner takes it for a key. {real}"
        else:
            code, message = POSSIBLE_SECRET, f"{path} may hold {key.kind.title}."
            fix = f"If it is a secret, take it out of the code. {set_it(names.of(key, data))}"
        warned.add(key.secret)
        source = Source(data, key.start, key.encoding)
        finding = code.finding(
            message,
            fix=fix,
            path=path,
            subject=key.identity,
            source=source,
            operation=proposal.last_operation[path],
            **details(key),
        )
        yield replace(finding, formerly=as_guess(key, path)) if key.guessed_as else finding


def as_guess(key: Key, path: str) -> Finding | None:
    """The guess that an earlier release made of this key, whose waivers still hold."""
    return POSSIBLE_SECRET.finding("", fix="", path=path, subject=key.guessed_as) if key.guessed_as else None


def as_refusal(key: Key, path: str) -> Finding:
    """The refusal of this key at a path, with only what a waiver looks at."""
    finding = SECRET_IN_CODE.finding("", fix="", path=path, subject=key.identity)
    return replace(finding, formerly=as_guess(key, path))


def _was_in_base(written: bytes, path: str, proposal: Proposal) -> bool:
    """Whether this file held the key before, or one that the Change deletes did."""
    deleted = (other for other, file in proposal.changed.items() if file is None)
    paths = (path, *islice(deleted, _KEYS_TRACED))
    return any(written in (proposal.base.get(each, File()).data or b"") for each in paths)


def _existing(key: Key, path: str, data: bytes, names: SecretNames) -> Finding:
    return EXISTING_SECRET.finding(
        f"{path} already holds {describe(key)}.",
        fix=replace_it(names.of(key, data)),
        path=path,
        subject=key.identity,
        source=Source(data, key.start, key.encoding),
        **details(key),
    )


def _incomplete(proposal: Proposal, what: str, path: str = "") -> Finding:
    fix = "Take out the keys and what imitates them; a test can make its own at run time."
    if proposal.keys.own.triggers:
        fix += " If there are none, the policy's `[[keys]]` need a rarer `prefix` or a simpler `body`."
    return SCAN_INCOMPLETE.finding(
        f"{what} could not be searched to its end: there is too much that looks like keys.",
        fix=fix,
        path=path,
    )


def _files(count: int) -> str:
    return f"{counted(count, 'file')} that the Change leaves alone"
