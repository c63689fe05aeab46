"""What is kept of a verdict or an error. Nothing here comes from a file's content or a description."""

import hashlib
import json
from bisect import bisect_right
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from itertools import accumulate
from typing import Any, NamedTuple

from ...engine.guard import Guard, keys_of_all_layers, rules_for
from ...engine.policy import Layer
from ...engine.ruleset import RuleSet
from ...engine.watch import Record
from ...keys.mask import Masker, mask_paths, shorten
from ...keys.search import KeySearch, OwnKeys
from ...model.change import Change
from ...model.request import Request
from ...model.verdict import Finding, Verdict
from ...text.patterns import matches

MAX_NAME = 80
MAX_PATH = 300
# This leaves room in a pipe's line for three ids in emoji, which take 12 bytes each.
MAX_ERROR_BYTES = 700
# The lists of a line, in the order in which they lose their ends.
_LISTS = ("paths", "opened", "findings", "waivers", "shadow_errors", "shadow", "waived", "warnings", "codes")

_json = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode
_DEFAULT = "default"


class Caller(NamedTuple):
    """The ids in a request as they came, and the guard whose policy knows how to mask them."""

    guard: Guard | None = None
    app: str = ""
    workspace: str = ""
    actor: str = ""


def failure(method: str, caller: Caller, status: str, code: str, text: str, seconds: float) -> dict[str, Any]:
    """The line of a call that ended in an error. Its Workspace may be the very fact that was missing."""
    masker = Masker(KeySearch(own=keys_of_all_layers(caller.guard) if caller.guard else OwnKeys()))
    message = masker.text(text)
    while len(_json(message)) > MAX_ERROR_BYTES:
        message = shorten(message, len(message) * 3 // 4)
    return {
        "time": _now(),
        **_masked({"app": caller.app, "workspace": caller.workspace, "actor": caller.actor}, masker),
        "method": method,
        "allowed": False,
        "status": status,
        "error": code,
        "message": message,
        "duration_ms": round(seconds * 1000, 3),
    }


def decision(
    method: str, guard: Guard, request: Request, verdict: Verdict, seconds: float, record: Record
) -> dict[str, Any]:
    """The line of a verdict."""
    ruleset = rules_for(guard, request.app)
    own = keys_of_all_layers(guard) if request.app.workspace is None else ruleset.own_keys
    change, app = Change() if isinstance(request.change, str) else request.change, request.app
    names = {"app": app.id, "workspace": app.workspace, "actor": request.actor.id, "base": change.base}
    names["approval"] = change.approval if record.charges else ""
    kinds = {"refusal": verdict.refusals, "warning": verdict.warnings, "waived": verdict.waived}
    findings = [(kind, finding) for kind, listed in kinds.items() for finding in listed]
    # Those with a finding come first, and so are the last to be left out.
    paths = [*(finding.path for _, finding in findings), *(file.path for file in verdict.files)]
    texts = [*paths, *record.opened]
    # The engine has masked these, but only for the layers that applied.
    masked = mask_paths(texts, own) if any(own) and own is not ruleset.own_keys else texts
    shown = {text: shorten(safe, MAX_PATH) for text, safe in zip(texts, masked, strict=True)}
    return {
        "id": verdict.id,
        "time": _now(),
        **_masked(names, Masker(KeySearch(own=own))),
        "method": method,
        "role": request.actor.role or "",
        "agent": bool(request.actor.agent),
        "allowed": verdict.allowed,
        "preflight": verdict.preflight,
        "codes": _codes(verdict.refusals),
        "warnings": _codes(verdict.warnings),
        "waived": _codes(verdict.waived),
        "findings": [
            {
                "code": finding.code,
                "kind": kind,
                "path": shown[finding.path],
                "line": finding.line,
                "fingerprint": finding.fingerprint,
                "layer": _layer_of(finding, ruleset),
            }
            for kind, finding in findings
        ],
        "shadow": list(dict.fromkeys(record.shadow)),
        "shadow_errors": record.shadow_errors,
        "waivers": record.waivers,
        "opened": [shown[path] for path in record.opened],
        "charges": record.charges,
        "files_digest": _files_digest(verdict),
        "layers": record.layers,
        "paths": [shown[path] for path in dict.fromkeys(paths) if path],
        "policy_digest": verdict.policy_digest,
        "duration_ms": round(seconds * 1000, 3),
    }


def as_line(record: dict[str, Any], limit: int) -> bytes:
    """One line of ASCII. Lists lose their ends until it is within `limit`, and `omitted` says how much."""
    line = _json(record)
    omitted: dict[str, int] = {}
    for field in _LISTS:
        if len(line) < limit:
            break
        if not (items := record.get(field)):
            continue
        omitted[field] = len(items)
        record = {**record, field: [], "omitted": omitted}
        sizes = list(accumulate(len(_json(item)) + 1 for item in items[:limit]))
        record[field] = items[: bisect_right(sizes, limit - len(_json(record)))]
        omitted[field] -= len(record[field])
        line = _json(record)
    return f"{line}\n".encode()


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")


def _masked(names: Mapping[str, str | None], masker: Masker) -> dict[str, str]:
    return {field: shorten(masker.text(name), MAX_NAME) if name else "" for field, name in names.items()}


def _files_digest(verdict: Verdict) -> str:
    """Whoever has the commit can work this out again, and so show that it is what was judged."""
    lines = (f"{file.blob_id} {file.executable:d} {file.path}\0" for file in verdict.files)
    return hashlib.sha256("".join(lines).encode(errors="replace")).hexdigest()


def _codes(findings: Iterable[Finding]) -> list[str]:
    return list({finding.code: None for finding in findings})


def _layer_of(finding: Finding, ruleset: RuleSet) -> str:
    """The last layer that set the finding's level or brought it about, or "default" if none did."""
    _, set_the_level = ruleset.chosen.get(finding.code, (None, _DEFAULT))
    for layer in reversed(ruleset.layers):
        if layer.place == set_the_level or _configures(layer, finding, ruleset) or _defines(layer, finding):
            return layer.place
    return _DEFAULT


def _configures(layer: Layer, finding: Finding, ruleset: RuleSet) -> bool:
    """Whether a setting of the layer is in force. Lists of `paths` add up, so one counts if it matches."""
    if paths := layer.values.rules.get(finding.rule, {}).get("paths"):
        return matches(paths, finding.path)
    return any(place == layer.place for _, place in ruleset.settings.get(finding.rule, {}).values())


def _defines(layer: Layer, finding: Finding) -> bool:
    """Whether the layer has the custom rule or the kind of key that was found."""
    has_rule = any(
        not each.paths or matches(each.paths, finding.path)
        for each in layer.values.custom
        if (each.code, each.message) == (finding.code, finding.message)
    )
    return has_rule or any(kind.name == finding.details.get("kind") for kind in layer.values.keys)
