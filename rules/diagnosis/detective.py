"""Tries each cause of a missing passage in turn."""

import re
from codecs import BOM_UTF8
from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from heapq import nlargest

from guard import MASK, Failure, File, Operation, Proposal

from . import folds
from .budget import DiagnosisBudget, OverBudgetError
from .candidates import with_context
from .causes import Cause, Diagnosis
from .matching import PassageMatch, Text

_FOLDS = {
    Cause.LINE_ENDINGS: folds.LINE_ENDINGS,
    Cause.WHITESPACE: folds.WHITESPACE,
    Cause.UNICODE: folds.UNICODE,
}
# A shorter replacement may be in the file by chance.
_TELLING_LENGTH = 20
_NUMBERING_COST = 50

# Copying a byte is this many times cheaper than searching one.
_COPIES_A_UNIT = 32

_NUMBER = r"^[ \t]*+\d++(?::(?: |(?=\r?$))|\t| *+(?:[|│┃→]|->){gap})"
# A space after a bar or an arrow may be the viewer's or the file's.
_TIGHT, _SPACED = (re.compile(_NUMBER.format(gap=gap), re.MULTILINE) for gap in ("", " ?"))
_SPACE_BEFORE_BAR = re.compile(r"\s*+\d++ ")
_FILLED_LINE = re.compile(r"^[ \t\r]*+[^\n]", re.MULTILINE)

_MIN_SIMILARITY = 60
# Comparing costs the product of the two lengths, so the passage's start meets one part of the file.
_COMPARED = 128
_WINDOW = 4096
_ANCHORS = 4
_WORD = re.compile(rb"[\w\x80-\xff]{3,}")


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
        earlier = _taken_by(failure, self._proposal, self._budget)
        return None if earlier is None else Diagnosis(Cause.CHANGED_EARLIER, earlier_operation=earlier)

    def _near_miss(self, failure: Failure, data: bytes) -> Diagnosis | None:
        for cause, fold in _FOLDS.items():
            if match := self._text(data).find(failure.operation.passage or "", fold):
                return self._with_suggestion(cause, failure, failure.operation, data, match)
        return None

    def _line_numbers(self, failure: Failure, data: bytes) -> Diagnosis | None:
        self._budget.spend(failure.operation.size * _NUMBERING_COST)
        edits = _without_numbers(failure.operation)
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
        if (earlier := _withheld_by(failure, self._proposal, data, self._budget)) is not None:
            return Diagnosis(Cause.AFTER_FAILED_OPERATION, earlier_operation=earlier)
        return Diagnosis(Cause.DIFFERENT_TEXT, _most_similar(data, passage, self._budget))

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


def _without_numbers(edit: Operation) -> list[Operation]:
    """Gives the ways to take a viewer's line numbers out of an edit, the likelier first."""
    passage, replacement = edit.passage or "", edit.replacement or ""
    # The first line may have been copied from its middle.
    rest = passage.partition("\n")[2]
    if not _TIGHT.search(passage) or len(_TIGHT.findall(rest)) < len(_FILLED_LINE.findall(rest)):
        return []
    # Code can look numbered too, as `404: "Not found"` does: one such line among others is left alone.
    numbered = 2 * len(_TIGHT.findall(replacement)) >= len(_FILLED_LINE.findall(replacement))
    numbered = numbered or bool(_TIGHT.match(replacement))
    edits = (
        replace(
            edit,
            passage=prefix.sub("", passage),
            replacement=prefix.sub("", replacement) if numbered else replacement,
        )
        for prefix in ((_SPACED, _TIGHT) if _SPACE_BEFORE_BAR.match(passage) else (_TIGHT, _SPACED))
    )
    return [each for each in dict.fromkeys(edits) if (each.passage or "").strip()]


def _most_similar(data: bytes, passage: str, budget: DiagnosisBudget) -> int | None:
    """Gives the offset of the text that is most like the passage, or None if none is like enough."""
    # It is imported here, since only a refusal needs it.
    from rapidfuzz.fuzz import partial_ratio_alignment

    sought = passage.strip()[:_COMPARED]
    start = 0 if len(data) <= _WINDOW else max(_anchor(data, sought.encode(), budget) - _WINDOW // 2, 0)
    window = data[start : start + _WINDOW].decode(errors="surrogateescape")
    budget.spend(len(window) * len(sought))
    # The window is padded, or a short file would be sought in the passage instead.
    match = partial_ratio_alignment(sought, window.ljust(len(sought), "\0"), score_cutoff=_MIN_SIMILARITY)
    if not sought or match is None:
        return None
    # A match may begin a little early, on the line above the one that is like the passage's first.
    middle = match.dest_start + len(sought.partition("\n")[0]) // 2
    index = max(match.dest_start, window.rfind("\n", 0, min(middle, len(window) - 1)) + 1)
    return start + len(window[:index].encode(errors="surrogateescape"))


def _anchor(data: bytes, sought: bytes, budget: DiagnosisBudget) -> int:
    """Finds where the file has the rarest of the passage's halves and longest words."""
    half = len(sought) // 2
    pieces = [
        sought[:half],
        sought[half:],
        *nlargest(_ANCHORS, dict.fromkeys(_WORD.findall(sought)), key=len),
    ]
    budget.spend(len(data) * len(pieces))
    counts = {piece: count for piece in pieces if (count := data.count(piece))}
    return budget.find(data, min(counts, key=counts.__getitem__)) if counts else 0
