"""Tries each cause of a missing passage in turn."""

import re
from codecs import BOM_UTF8
from contextlib import suppress
from dataclasses import replace

from guard import MASK, Failure, File, Operation, Proposal

from . import folds
from .budget import DiagnosisBudget, OverBudgetError
from .candidates import with_context
from .carry import carry
from .causes import Cause, Diagnosis
from .matching import PassageMatch, Text
from .nearest import nearest
from .paths import NearPaths
from .readings import Reading, may_be_escaped, readings

_FOLDS = {
    Cause.LINE_ENDINGS: folds.LINE_ENDINGS,
    Cause.WHITESPACE: folds.WHITESPACE,
    Cause.UNICODE: folds.UNICODE,
    Cause.BLANK_LINES: folds.BLANK_LINES,
}
# A shorter replacement may be in the file by chance.
_TELLING_LENGTH = 20
_READING_COST = 200

# Copying a byte is this many times cheaper than searching one.
_COPIES_A_UNIT = 32

# Three dots on a line of their own, which may be a comment, or three that spread nothing.
_DOTS = re.compile(
    r"^[ \t]*+(?:#|//|/\*|<!--|\{/\*)[^\n.…]*+(?:\.\.\.|…).*$|\.\.\.(?![\w\[({])|…", re.MULTILINE
)
_MAX_ELISIONS = 8


class Detective:
    """Explains the missing passages of one Change, on one budget."""

    def __init__(self, proposal: Proposal, budget: DiagnosisBudget) -> None:
        self._proposal = proposal
        self._budget = budget
        self._texts: dict[tuple[bytes, str], Text] = {}
        self._paths = NearPaths(proposal)

    def explain(self, failure: Failure) -> Diagnosis:
        file = failure.files.get(failure.operation.path)
        with suppress(OverBudgetError):
            if file is None:
                return self._no_such_file(failure)
            data = file.data or b""
            return (
                self._changed_earlier(failure)
                or self._near_miss(failure, data)
                or self._misread(failure, data)
                or self._encoding(failure, data)
                or self._other_cause(failure, data)
            )
        return Diagnosis(Cause.DIFFERENT_TEXT if file else Cause.NO_SUCH_FILE)

    def _no_such_file(self, failure: Failure) -> Diagnosis:
        edit, near = failure.operation, self._paths.of(failure)
        spellings = [path for path in near if path.casefold() == edit.path.casefold()]
        return Diagnosis(
            Cause.NO_SUCH_FILE,
            suggestion=self._offered(failure, replace(edit, path=spellings[0]))
            if len(spellings) == 1
            else None,
            near_paths=near,
            passage_in=self._paths.holding(failure, near),
        )

    def _changed_earlier(self, failure: Failure) -> Diagnosis | None:
        earlier = _taken_by(failure, self._proposal, self._budget)
        return None if earlier is None else Diagnosis(Cause.CHANGED_EARLIER, earlier_operation=earlier)

    def _near_miss(self, failure: Failure, data: bytes) -> Diagnosis | None:
        for cause, fold in _FOLDS.items():
            if match := self._text(data).find(failure.operation.passage or "", fold):
                return self._with_suggestion(Reading(cause, failure.operation), failure, data, match)
        return None

    def _misread(self, failure: Failure, data: bytes) -> Diagnosis | None:
        self._budget.spend(failure.operation.size * _READING_COST)
        others = readings(failure.operation)
        for fold in (folds.EXACT, *_FOLDS.values()):
            for reading in others:
                if match := self._text(data).find(reading.edit.passage or "", fold):
                    return self._with_suggestion(reading, failure, data, match)
        return None

    def _encoding(self, failure: Failure, data: bytes) -> Diagnosis | None:
        self._budget.spend(len(data) // 4)
        encodings = [] if _is_utf8(data) else ["cp1252"]
        # ASCII in UTF-16 without a BOM is valid UTF-8, but for all its zero bytes.
        if encodings or b"\0" in data:
            encodings += ["utf-16-le", "utf-16-be"]
        for encoding in encodings:
            if self._text(data, encoding).find(failure.operation.passage or "", folds.LINE_ENDINGS):
                return Diagnosis(Cause.ENCODING)
        return None

    def _other_cause(self, failure: Failure, data: bytes) -> Diagnosis:
        passage, replacement = failure.operation.passage or "", failure.operation.replacement or ""
        if MASK.search(passage):
            return Diagnosis(Cause.MASKED_KEY)
        if len(replacement) >= _TELLING_LENGTH and (
            match := self._text(data).find(replacement, folds.LINE_ENDINGS)
        ):
            return Diagnosis(Cause.ALREADY_APPLIED, self._offset(data, match.start))
        if (earlier := _withheld_by(failure, self._proposal, data, self._budget)) is not None:
            return Diagnosis(Cause.AFTER_FAILED_OPERATION, earlier_operation=earlier)
        return self._elided(passage, data) or self._different_text(passage, data)

    def _elided(self, passage: str, data: bytes) -> Diagnosis | None:
        self._budget.spend(len(passage) * _READING_COST)
        parts = [part.strip() for part in _DOTS.split(passage, _MAX_ELISIONS) if part.strip()]
        if len(parts) < 2:
            return None
        found = [self._text(data).find(part, folds.BLANK_LINES) for part in parts]
        return Diagnosis(Cause.ELIDED, self._offset(data, found[0].end)) if found[0] and all(found) else None

    def _different_text(self, passage: str, data: bytes) -> Diagnosis:
        if (near := nearest(self._text(data).text, passage, self._budget)) is None:
            return Diagnosis()
        text = near.text if near.text and _is_utf8(near.text.encode(errors="surrogateescape")) else None
        self._budget.offer(len(text or ""))
        return Diagnosis(offset=self._offset(data, near.differs), nearest=text)

    def _with_suggestion(
        self, reading: Reading, failure: Failure, data: bytes, at: PassageMatch
    ) -> Diagnosis:
        suggestion = None
        with suppress(OverBudgetError):
            if at.is_only and reading.is_certain and self._is_only_place(reading.edit, data):
                suggestion = self._carried(reading.edit, failure, data, at)
        return Diagnosis(reading.cause, self._offset(data, at.start), suggestion)

    def _is_only_place(self, edit: Operation, data: bytes) -> bool:
        """A passage with one slip may have more, and so stand for a place that is a little less like it."""
        match = self._text(data).find(edit.passage or "", folds.BLANK_LINES)
        return match is None or match.is_only

    def _carried(self, edit: Operation, failure: Failure, data: bytes, at: PassageMatch) -> Operation | None:
        self._budget.spend(edit.size * _READING_COST)
        if may_be_escaped(edit) or (carried := carry(edit, self._text(data).text, at, self._budget)) is None:
            return None
        offset = self._offset(data, at.end - len(carried.passage or ""))
        # The file's own text can recur where the passage's edges rule it out. Its lines then settle it.
        return self._offered(failure, carried) or self._offered(
            failure, with_context(carried, data, offset, self._budget)
        )

    def _offered(self, failure: Failure, edit: Operation | None) -> Operation | None:
        if edit is None:
            return None
        self._budget.spend(len(failure.files[edit.path].data or b""))
        if not failure.files.applies(edit):
            return None
        self._budget.offer(edit.size)
        return edit

    def _text(self, data: bytes, encoding: str = "utf-8-sig") -> Text:
        if (data, encoding) not in self._texts:
            self._budget.spend(len(data) * (1 if data.isascii() else 4))
            errors = "surrogateescape" if encoding == "utf-8-sig" else "replace"
            self._texts[data, encoding] = Text(data.decode(encoding, errors), self._budget)
        return self._texts[data, encoding]

    def _offset(self, data: bytes, index: int) -> int:
        before = self._text(data).text[:index].encode(errors="surrogateescape")
        return len(before) + (len(BOM_UTF8) if data.startswith(BOM_UTF8) else 0)


def _is_utf8(data: bytes) -> bool:
    return len(data.decode(errors="ignore").encode()) == len(data)


def _taken_by(failure: Failure, proposal: Proposal, budget: DiagnosisBudget) -> int | None:
    """Gives the index of the last earlier operation that touched the passage, if the base had it."""
    steps = [(index, step) for index, step in proposal.earlier_steps(failure) if not step.fault]
    passage = (failure.operation.passage or "").encode()
    data = proposal.base.get(failure.operation.path, File()).data
    if not steps or not data or budget.find(data, passage) < 0:
        return None
    culprit = None
    for index, step in steps:
        touched = data
        if edited := step.operation.passage:
            reach = len(passage) - 1
            touched = data[max(step.offset - reach, 0) : step.offset + len(edited.encode()) + reach]
        if budget.find(touched, passage) >= 0:
            culprit = index
        budget.spend(len(data) // _COPIES_A_UNIT)
        data = step.after(data)
    return culprit


def _withheld_by(failure: Failure, proposal: Proposal, data: bytes, budget: DiagnosisBudget) -> int | None:
    """Finds the last failed operation that would have written the passage, or its missing part."""
    passage = failure.operation.passage or ""
    for index, step in reversed(proposal.earlier_steps(failure)):
        old, new = step.operation.passage, step.operation.replacement or step.operation.content
        if not step.fault or not new:
            continue
        if budget.find(new, passage) >= 0:
            return index
        if old and budget.find(passage, new) >= 0:
            undone = passage.replace(new, old, 1).encode(errors="surrogatepass")
            if budget.find(data, undone) >= 0:
                return index
    return None
