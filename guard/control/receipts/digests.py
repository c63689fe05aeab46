"""Computes a receipt's digests. They cover what a request means, and not how it was spelled or sent."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import astuple
from datetime import datetime
from typing import NamedTuple

from ...engine.proposal import Proposal
from ...model.request import App
from ...model.tree import File


class Digests(NamedTuple):
    """The digests of a Change with its base, of that with the platform's facts, and of the resulting tree."""

    change: str
    request: str
    result: str


def digests_of(proposal: Proposal, applied: bool) -> Digests:
    request, app, actor = proposal.request, proposal.app, proposal.request.actor
    entries = {path: _entry(path, file) for path, file in proposal.base.items()}
    # Arguments that cannot be read are all the same empty Change.
    asked = request.change if proposal.argument_mistakes else astuple(proposal.change)
    mode = request.preflight, request.push, request.audit
    change = _of_values(asked, _of_tree(entries), app.id, actor.id, actor.role, mode)
    whole = _of_values(change, _facts(app), request.live_manifest, *(["agent"] if actor.agent else []))
    if not applied:
        return Digests(change, whole, "")
    entries |= {path: _entry(path, file) if file else b"" for path, file in proposal.changed.items()}
    return Digests(change, whole, _of_tree(entries))


def _facts(app: App) -> tuple[object, ...]:
    """A fact that is optional counts only when it is given, so that stored digests still match."""
    facts = app.id, app.name, app.github_repository, [astuple(deploy) for deploy in app.deploys]
    secrets = [] if app.secrets is None else [{"secrets": sorted(app.secrets.names)}]
    workspace = [{"workspace": app.workspace}] if app.workspace else []
    return *facts, app.recent_changes, astuple(app.billing), *secrets, *workspace


def _entry(path: str, file: File) -> bytes:
    name = path.encode(errors="surrogatepass")
    body = bytes(32) if file.data is None else hashlib.sha256(file.data).digest()
    return b"%d:%b%d%d%b" % (len(name), name, file.executable, file.symlink, body)


def _of_tree(entries: Mapping[str, bytes]) -> str:
    return hashlib.sha256(b"".join(entries[path] for path in sorted(entries))).hexdigest()


def _of_values(*values: object) -> str:
    return hashlib.sha256(json.dumps(values, default=datetime.timestamp).encode()).hexdigest()
