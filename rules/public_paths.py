"""Consent to the paths that a Change opens."""

import json
from collections.abc import Iterator
from typing import Any

from guard import (
    MANIFEST,
    PLATFORM_DOCS,
    Code,
    Finding,
    Level,
    Proposal,
    Role,
    Rule,
    Skipped,
    Source,
    Topic,
    first_few,
)

# Each list, by its name in `details` and its place in the manifest. Each is compared with its own live list.
_LISTS = {"public_paths": ("public_paths",), "callers_paths": ("callers", "paths")}
_PATHS_NAMED = 5
_CONSENT = "`allow_public` (`--allow-public`)"
_DETAILS = {
    "public_paths": "The entries of `public_paths` that the live manifest does not cover, sorted.",
    "callers_paths": "The same for `callers.paths`.",
    "inherited": "True when the base's manifest already had them all; otherwise absent.",
}
_OPENING: dict[str, Any] = {
    "operations": [{"op": "write", "path": MANIFEST, "content": 'public_paths = ["/hooks/*"]\n'}]
}

OPENS_PATHS_OWNER_ONLY = Code(
    "opens_paths_owner_only",
    "An Editor's Change opens paths beyond the live Deploy's. `allow_public` does not help.",
    topic=Topic.OPENING,
    page=PLATFORM_DOCS,
    details=_DETAILS,
    example={"change": _OPENING, "actor": {"role": "EDITOR"}},
)
ALLOW_PUBLIC_REQUIRED = Code(
    "allow_public_required",
    "The Change opens paths beyond the live Deploy's, and `allow_public` is not set.",
    topic=Topic.OPENING,
    page=PLATFORM_DOCS,
    details=_DETAILS,
    example={"change": _OPENING},
)
OPENS_PATHS = Code(
    "opens_paths",
    "The Change opens paths beyond the live Deploy's, with the Owner's consent.",
    topic=Topic.OPENING,
    level=Level.WARN,
    details=_DETAILS,
    example={"change": {**_OPENING, "allow_public": True}},
)


class PublicPaths(Rule):
    """Only the Owner opens paths beyond the live Deploy's, and only by saying so.

    The resulting manifest is compared with the live one, never with the base's: a failed Deploy may already
    hold the wider list. `public_paths` and `callers.paths` are each compared with their own live list.
    A live `/a` covers only `/a`. A live `/a/*` covers every entry that starts with `/a/`, but not `/a` or
    `/ab`. Letter case matters, and nothing else is a wildcard. Narrowing and removing need no consent.
    """

    id = "public_paths"
    codes = (OPENS_PATHS_OWNER_ONLY, ALLOW_PUBLIC_REQUIRED, OPENS_PATHS)

    def check(self, proposal: Proposal) -> Iterator[Finding | Skipped]:
        if proposal.is_manifest_unreadable:
            yield self.skipped(f"{MANIFEST} cannot be read.")
            return
        new, live = proposal.manifest, proposal.live_manifest
        if new.data == live.data:
            return
        # Nobody is asked to agree to a list that has a mistake of its own. That is refused in any case.
        mistaken = {mistake.key for mistake in proposal.manifest_mistakes}
        opened = {
            name: [] if ".".join(key) in mistaken else new.paths_beyond(live, *key)
            for name, key in _LISTS.items()
        }
        if any(opened.values()):
            yield _finding(proposal, opened)


def _finding(proposal: Proposal, opened: dict[str, list[str]]) -> Finding:
    manifest, base = proposal.manifest, proposal.base_manifest
    inherited = all(
        set(paths).isdisjoint(manifest.paths_beyond(base, *_LISTS[name])) for name, paths in opened.items()
    )
    key, first = next((_LISTS[name], paths[0]) for name, paths in opened.items() if paths)
    code, fix = _answer(proposal)
    if inherited and code is not OPENS_PATHS:
        fix = f"The base already had them, but is not live: if it is still deploying, wait for it. {fix}"
    if proposal.live_manifest.get() is None and proposal.live_manifest.mistakes:
        fix = f"The live manifest is not readable TOML, so every path counts as new. {fix}"
    audiences = zip(opened.values(), ("anyone", "other Apps"), strict=True)
    what = " and ".join(
        f"{first_few(paths, _PATHS_NAMED)} to {audience}" for paths, audience in audiences if paths
    )
    details: dict[str, Any] = {**opened, "inherited": inherited or None}
    return code.finding(
        f"The Change opens {what}, beyond what the live Deploy does.",
        fix=fix,
        path=MANIFEST,
        subject=json.dumps(opened),
        source=Source(manifest.data, manifest.offset(*key, manifest.get(*key).index(first))),
        quotes_app=True,
        **details,
    )


def _answer(proposal: Proposal) -> tuple[Code, str]:
    take_out = f"take them out of {MANIFEST}"
    if proposal.actor.role == Role.EDITOR:
        return OPENS_PATHS_OWNER_ONLY, f"Ask the Owner to open them with {_CONSENT}, or {take_out}."
    if proposal.change.allow_public:
        return OPENS_PATHS, f"If that is not meant, {take_out} and leave out {_CONSENT}."
    return ALLOW_PUBLIC_REQUIRED, f"Ask the Owner and, on a yes, set {_CONSENT}; or {take_out}."
