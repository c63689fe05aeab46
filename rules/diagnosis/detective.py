"""Tries each cause of a missing passage in turn."""

from codecs import BOM_UTF8
from collections import defaultdict
from contextlib import suppress
from dataclasses import replace

from guard import MASK, Failure, Operation, Proposal

from . import folds
from .budget import DiagnosisBudget, OverBudgetError
from .candidates import with_context
from .causes import Cause, Diagnosis
from .history import taken_by, withheld_by
from .matching import PassageMatch, Text
from .numbering import without_numbers
from .similar import most_similar

_FOLDS = {
    Cause.LINE_ENDINGS: folds.LINE_ENDINGS,
    Cause.WHITESPACE: folds.WHITESPACE,
    Cause.UNICODE: folds.UNICODE,
}
# A shorter replacement may be in the file by chance.
_TELLING_LENGTH = 20
_NUMBERING_COST = 50


class Detective:
    """Explains the missing passages of one Change, on one budget."""

    def __init__(self, proposal: Proposal, budget: DiagnosisBudget) -> None:
        self._proposal = proposal
        self._budget = budget
        self._texts: dict[tuple[bytes, str], Text] = {}
        self._spellings: defaultdict[str, set[str]] = defaultdict(set)

    def explain(self, failure: Failure) -> Diagnosis:
        file = failure.files.get(failure.operation.path)
        with suppress(OverBudgetError):
            if file is None:
                return Diagnosis(Cause.NO_SUCH_FILE, suggestion=self._in_other_case(failure))
            data = file.data or b""
            return (
                self._changed_earlier(failure)
                or self._near_miss(failure, data)
                or self._line_numbers(failure, data)
                or self._encoding(failure, data)
                or self._other_cause(failure, data)
            )
        return Diagnosis(Cause.DIFFERENT_TEXT if file else Cause.NO_SUCH_FILE)

    def _in_other_case(self, failure: Failure) -> Operation | None:
        if not self._spellings:
            named = [operation.path for operation in self._proposal.change.operations]
            wanted = set(map(str.casefold, named))
            for path in (*self._proposal.base, *named):
                if (folded := path.casefold()) in wanted:
                    self._spellings[folded].add(path)
        paths = [path for path in self._spellings[failure.operation.path.casefold()] if path in failure.files]
        return self._offered(failure, replace(failure.operation, path=paths[0])) if len(paths) == 1 else None

    def _changed_earlier(self, failure: Failure) -> Diagnosis | None:
        earlier = taken_by(failure, self._proposal, self._budget)
        return None if earlier is None else Diagnosis(Cause.CHANGED_EARLIER, earlier_operation=earlier)

    def _near_miss(self, failure: Failure, data: bytes) -> Diagnosis | None:
        for cause, fold in _FOLDS.items():
            if match := self._text(data).find(failure.operation.passage or "", fold):
                return self._with_suggestion(cause, failure, failure.operation, data, match)
        return None

    def _line_numbers(self, failure: Failure, data: bytes) -> Diagnosis | None:
        self._budget.spend(failure.operation.size * _NUMBERING_COST)
        edits = without_numbers(failure.operation)
        for fold in (folds.EXACT, *_FOLDS.values()):
            for edit in edits:
                if match := self._text(data).find(edit.passage or "", fold):
                    return self._with_suggestion(Cause.LINE_NUMBERS, failure, edit, data, match)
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
            return Diagnosis(Cause.ALREADY_APPLIED, self._offset(data, match))
        if (earlier := withheld_by(failure, self._proposal, data, self._budget)) is not None:
            return Diagnosis(Cause.AFTER_FAILED_OPERATION, earlier_operation=earlier)
        return Diagnosis(Cause.DIFFERENT_TEXT, most_similar(data, passage, self._budget))

    def _with_suggestion(
        self, cause: Cause, failure: Failure, edit: Operation, data: bytes, at: PassageMatch
    ) -> Diagnosis:
        text, offset = self._text(data).text, self._offset(data, at)
        suggestion = None
        if at.is_only:
            replacement = _with_line_ends(edit.replacement or "", text, at.start)
            edit = replace(edit, passage=text[at.start : at.end], replacement=replacement)
            # The file's own text can recur where the passage's edges rule it out. Its lines then settle it.
            with suppress(OverBudgetError):
                suggestion = self._offered(failure, edit) or self._offered(
                    failure, with_context(edit, data, offset, self._budget)
                )
        return Diagnosis(cause, offset, suggestion)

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

    def _offset(self, data: bytes, match: PassageMatch) -> int:
        before = self._text(data).text[: match.start].encode(errors="surrogateescape")
        return len(before) + (len(BOM_UTF8) if data.startswith(BOM_UTF8) else 0)


def _is_utf8(data: bytes) -> bool:
    return len(data.decode(errors="ignore").encode()) == len(data)


def _with_line_ends(replacement: str, text: str, at: int) -> str:
    """Gives the replacement the line end that the text has at this place, if it has any."""
    newline = text.find("\n", at)
    if newline < 0 and (newline := text.rfind("\n")) < 0:
        return replacement
    line_end = "\r\n" if text.endswith("\r", 0, newline) else "\n"
    return replacement.replace("\r\n", "\n").replace("\n", line_end)
