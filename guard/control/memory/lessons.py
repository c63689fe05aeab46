"""Turns a receipt or an experience into a note."""

from collections.abc import Collection, Iterator, Mapping, Sequence

from ...apply.paths import path_mistake
from ...contract.receipt import Effect, FindingRecord, Receipt, Standing
from ...contract.scope import WHOLE_APP
from ...engine.code import Code
from ...keys.mask import shorten
from ...model.errors import RequestError
from ...model.excerpt import MASK
from ...model.verdict import Status
from .note import Confidence, NoteType, Origin
from .past import Run, folder_of
from .refresh import one_line
from .rows import NewNote
from .validation import MAX_CHARACTERS, MAX_PATHS, fit_text


def of_receipt(receipt: Receipt) -> NewNote:
    """Makes a note of a receipt.

    An allowed Change becomes a decision, on the files as it left them. A refused Change becomes a risk, on
    the files that were refused.
    """
    refusals = [each for each in receipt.findings if each.effect is Effect.REFUSED]
    left = {file.path: file.blob_id or None for file in receipt.files if file.status is not Status.DELETED}
    refused = [each.path for each in refusals if each.path]
    paths = _note_paths(refused) or _note_paths(left) or _note_paths([file.path for file in receipt.files])
    if not paths:
        fix = "Write the note with `guard memory add`."
        raise RequestError(f"The receipt {receipt.id} names no file that a note could be on.", fix)
    return NewNote(
        text=_within_bounds(" ".join(_sentences(receipt, refusals)), f" (Receipt {receipt.id}.)"),
        # A Change that was refused never landed, so its files are not the App's.
        paths={path: left.get(path) if receipt.allowed else None for path in paths},
        type=NoteType.DECISION if receipt.allowed else NoteType.RISK,
        confidence=Confidence.SUPPORTED,
        origin=Origin.RECEIPT,
    )


def of_experience(code: str, folder: str, runs: Sequence[Run], codes: Mapping[str, Code]) -> NewNote:
    """Makes a note of a recurring refusal. The text has no count, so it stays the same as that grows."""
    if folder == WHOLE_APP:
        # No note is on the whole App: it would be relevant to everything.
        refused = {path for run in runs for each, path in run.refusals if each == code}
        paths = _note_paths({path for path in refused if folder_of(path) == folder})
        paths = paths or _note_paths({path for run in runs for path in run.paths})
    else:
        paths = _note_paths([folder])
    if not paths:
        fix = "Write the note with `guard memory add`."
        raise RequestError("The experience names no file that a note could be on.", fix)
    where = "" if folder == WHOLE_APP else f" in {one_line(folder)}"
    meaning = f" {codes[code].meaning}" if code in codes else ""
    return NewNote(
        text=_within_bounds(f"Changes{where} keep being refused as `{code}`.{meaning}"),
        paths=dict.fromkeys(paths),
        type=NoteType.RISK,
        confidence=Confidence.SUPPORTED,
        origin=Origin.EXPERIENCE,
    )


def _sentences(receipt: Receipt, refusals: Sequence[FindingRecord]) -> Iterator[str]:
    ending = "Allowed" if receipt.allowed else "Refused"
    yield _sentence(ending, receipt.description or "a Change with no description")
    if receipt.intent:
        yield _sentence("Its purpose", receipt.intent.purpose)
    findings = {
        "It was refused for": refusals,
        "It was warned of": [each for each in receipt.findings if each.effect is Effect.WARNED],
        "It mended": [each for each in receipt.findings if each.standing is Standing.RESOLVED],
    }
    for lead, found in findings.items():
        if named := dict.fromkeys(
            f"{each.code} in {each.path}" if each.path else each.code for each in found
        ):
            yield _sentence(lead, ", ".join(named))
    if receipt.decisions.waivers:
        yield _sentence("Waived because", "; ".join(receipt.decisions.waivers))


def _sentence(lead: str, text: str) -> str:
    return f"{lead}: {one_line(' '.join(text.split())).rstrip('.')}."


def _within_bounds(text: str, end: str = "") -> str:
    return fit_text(shorten(text, MAX_CHARACTERS - len(end)) + end)


def _note_paths(paths: Collection[str]) -> list[str]:
    """Keeps the paths that a note can be on, or their folders if they are too many.

    Each is checked, because a path that was refused may be any text.
    """
    fit = {path for path in paths if path.isprintable() and not MASK.search(path)}
    fit = {path for path in fit if not path_mistake(path.removesuffix("/"))}
    if len(fit) > MAX_PATHS:
        fit = {folder_of(path) if "/" in path else path for path in fit}
    return sorted(fit)[:MAX_PATHS]
