"""What is kept of a verdict. Nothing here comes from a file's content, a description or a message."""

import hashlib
import json
from bisect import bisect_right
from collections.abc import Iterable
from datetime import UTC, datetime
from itertools import accumulate
from typing import Any

from ...engine.watch import Record
from ...keys.mask import Masker, shorten
from ...keys.search import KeySearch
from ...model.change import Change
from ...model.request import Request
from ...model.verdict import Finding, Verdict

MAX_NAME = 80
MAX_PATH = 300

_json = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


def decision(
    method: str, request: Request, verdict: Verdict, seconds: float, record: Record
) -> dict[str, Any]:
    masker = Masker(KeySearch())
    change, app = Change() if isinstance(request.change, str) else request.change, request.app
    names = {"app": app.id, "workspace": app.workspace, "actor": request.actor.id, "base": change.base}
    names["approval"] = change.approval if record.charges else ""
    # The engine has masked these. Those with a finding come first, and so are the last to be left out.
    paths = [finding.path for finding in (*verdict.refusals, *verdict.warnings, *verdict.waived)]
    paths += [file.path for file in verdict.files]
    return {
        "id": verdict.id,
        "time": datetime.now(UTC).isoformat(timespec="milliseconds"),
        **{field: shorten(masker.text(name), MAX_NAME) if name else "" for field, name in names.items()},
        "method": method,
        "role": request.actor.role or "",
        "agent": bool(request.actor.agent),
        "allowed": verdict.allowed,
        "preflight": verdict.preflight,
        "codes": _codes(verdict.refusals),
        "warnings": _codes(verdict.warnings),
        "waived": _codes(verdict.waived),
        "shadow": list(dict.fromkeys(record.shadow)),
        "shadow_errors": record.shadow_errors,
        "waivers": record.waivers,
        "opened": [shorten(path, MAX_PATH) for path in record.opened],
        "charges": record.charges,
        "files_digest": _files_digest(verdict),
        "layers": record.layers,
        "paths": [shorten(path, MAX_PATH) for path in dict.fromkeys(paths) if path],
        "policy_digest": verdict.policy_digest,
        "duration_ms": round(seconds * 1000, 3),
    }


def as_line(record: dict[str, Any], limit: int) -> bytes:
    """One line of ASCII. Lists lose their ends until it is within `limit`, and `omitted` says how much."""
    line = _json(record)
    omitted: dict[str, int] = {}
    for field in ("paths", "opened", "waivers", "shadow_errors", "shadow", "waived", "warnings", "codes"):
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


def _files_digest(verdict: Verdict) -> str:
    """Whoever has the commit can work this out again, and so show that it is what was judged."""
    lines = (f"{file.blob_id} {file.executable:d} {file.path}\0" for file in verdict.files)
    return hashlib.sha256("".join(lines).encode(errors="replace")).hexdigest()


def _codes(findings: Iterable[Finding]) -> list[str]:
    return list({finding.code: None for finding in findings})
