"""Makes findings fit to leave the engine: every one placed, every key masked, every text cut."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from ..apply.arguments import written_bytes
from ..apply.paths import MAX_PATH_BYTES
from ..keys.encodings import is_binary
from ..keys.mask import Masker, shorten
from ..model.change import Operation
from ..model.errors import RuleError
from ..model.excerpt import cut_around
from ..model.tree import File
from ..model.verdict import Finding, Source
from ..text.encoding import without_bom
from .code import OWN_DOCS
from .proposal import Proposal

# No path that can exist is cut, and a verdict stays well within gRPC's default 4 MiB.
_MAX_TEXT = MAX_PATH_BYTES + 400
_EDIT_TEXTS = ("passage", "replacement")
# Enough bytes for the longest excerpt, in the widest encoding.
_REACH = 2000


class Publisher:
    def __init__(self, proposal: Proposal, docs_url: str = OWN_DOCS) -> None:
        self._proposal = proposal
        self._docs_url = docs_url
        self._masker = Masker(proposal.keys)

    def lists(self, lists: Sequence[Sequence[Finding]]) -> list[list[Finding]]:
        """The lists of one answer, with each finding fit to be shown."""
        self._learn([finding for findings in lists for finding in findings])
        return [[self._finding(finding) for finding in findings] for findings in lists]

    def _learn(self, findings: Sequence[Finding]) -> None:
        """Notes the keys near every finding before any is masked: one may quote part of another's key."""
        quoted = set()
        for finding in findings:
            if finding.source:
                self._masker.learn_around(finding.source.data, finding.source.offset or 0)
                quoted |= {finding.path, finding.suggestion.path if finding.suggestion else finding.path}
        for data in self._history(quoted):
            self._masker.learn(data)

    def _history(self, paths: set[str]) -> Iterator[bytes]:
        """The old bytes of each edited file and its operations' texts, where a split key is still whole."""
        if not paths:
            return
        operations = self._proposal.change.operations
        edited = dict.fromkeys(each.path for each in operations if each.op == "edit" and each.path in paths)
        for operation in operations:
            if operation.path in edited:
                yield from filter(None, _bodies(operation))
        for path in edited:
            yield self._proposal.base.get(path, File()).data or b""

    def _finding(self, finding: Finding) -> Finding:
        details = dict(finding.details)
        candidates = details.pop("candidates") if _are_edits(details.get("candidates")) else None
        nearest = details.pop("nearest") if _is_passage(details.get("nearest"), finding) else None
        details = self._value(details, finding.rule)
        if nearest and self._may_offer({"passage": nearest, "replacement": ""}, finding):
            details["nearest"] = nearest
        if candidates is not None:
            details["candidates"] = [
                {**self._value(each, finding.rule), **{name: each[name] for name in _EDIT_TEXTS}}
                for each in candidates
                if self._may_offer(each, finding)
            ]
        suggestion = finding.suggestion
        if suggestion and not self._is_safe(suggestion, finding):
            suggestion = None
        line, column, excerpt = finding.line, finding.column, self.text(finding.excerpt)
        if finding.source and finding.source.offset is not None:
            line, column, excerpt = locate(finding.source, self._masker)
        return replace(
            finding,
            message=self.text(finding.message),
            fix=self.text(finding.fix),
            docs=self._docs(finding.docs),
            path=self.text(finding.path),
            details=details,
            suggestion=suggestion,
            operations=(),
            line=line,
            column=column,
            excerpt=excerpt,
            quotes_app=finding.quotes_app
            or bool(excerpt or suggestion or nearest or details.get("candidates")),
            source=None,
            formerly=None,
        )

    def _docs(self, docs: str) -> str:
        page, _, code = docs.partition("#")
        return f"{self._docs_url}#{code}" if page == OWN_DOCS else docs

    def _may_offer(self, candidate: Mapping[str, Any], finding: Finding) -> bool:
        passage, replacement = candidate["passage"], candidate["replacement"]
        edit = Operation("edit", finding.path, passage=passage, replacement=replacement)
        return max(len(passage), len(replacement)) <= _MAX_TEXT and self._is_safe(edit, finding)

    def _is_safe(self, operation: Operation, finding: Finding) -> bool:
        """An operation cannot be masked or cut, since it would then write that. It is whole, or left out."""
        if self.repeats_key(operation):
            return False
        if operation.passage and finding.source:
            passage = operation.passage.encode()
            start = finding.source.data.find(passage)
            return not self.overlaps_key(finding.source.data, start, start + len(passage))
        return True

    def repeats_key(self, operation: Operation) -> bool:
        """Whether any text of the operation holds a key, or a fragment of one."""
        texts = [operation.op, operation.path, *(body.decode("latin-1") for body in _bodies(operation))]
        return any(map(self._masker.holds_key, filter(None, texts)))

    def overlaps_key(self, data: bytes, start: int, end: int) -> bool:
        """Whether a stretch of a file has any part of a key."""
        return self._masker.overlaps_key(data, start, end)

    def _value(self, value: Any, rule: str) -> Any:
        if isinstance(value, str):
            return self.text(value)
        if isinstance(value, Mapping):
            return {self.text(str(key)): self._value(item, rule) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return [self._value(item, rule) for item in value]
        if value is None or isinstance(value, int | float):
            return value
        raise RuleError(f"The rule {rule} gave a {type(value).__name__} as a detail.", "Use JSON's types.")

    def text(self, text: str) -> str:
        """The text, masked and cut."""
        return shorten(self._masker.text(text), _MAX_TEXT)


def _are_edits(candidates: object) -> bool:
    """Whether a detail lists edits to choose from. Like a suggestion, each is shown whole or not at all."""
    return isinstance(candidates, list | tuple) and all(
        isinstance(each, Mapping) and all(isinstance(each.get(name), str) for name in _EDIT_TEXTS)
        for each in candidates
    )


def _is_passage(nearest: object, finding: Finding) -> bool:
    """Whether a detail is a stretch of the finding's file, which is of use only if it is exact."""
    source = finding.source
    return isinstance(nearest, str) and source is not None and nearest.encode(errors="replace") in source.data


def _bodies(operation: Operation) -> Iterator[bytes]:
    for text in (operation.content, operation.base64, operation.passage, operation.replacement):
        yield (text or "").encode(errors="replace")
    if operation.base64:
        with suppress(ValueError):
            yield written_bytes(operation)


def locate(source: Source, masker: Masker) -> tuple[int, int, str]:
    """Turns an offset in a file's bytes into a line, a column and a masked excerpt."""
    data, offset, encoding = source.data, source.offset or 0, source.encoding
    newline = "\n".encode(encoding)
    # UTF-16 inside a binary file may start at an odd offset.
    first = offset % len(newline)
    found = data.rfind(newline, 0, offset)
    start = first if found < 0 else found + len(newline)
    found = data.find(newline, offset, offset + _REACH)
    end = min(len(data), offset + _REACH) if found < 0 else found
    line = data.count(newline, 0, offset) + 1
    column = len(without_bom(data[start:offset].decode(encoding, "replace"))) + 1
    # A binary file has no words, so a neighbouring key could not be told from what surrounds it.
    if is_binary(data, encoding) or is_binary(data[max(start, offset - _REACH) : end], encoding):
        return line, column, ""
    before, after = masker.quote(data, max(start, offset - _REACH), offset, end, encoding)
    excerpt = cut_around(without_bom(before), after.removesuffix("\r"), start < offset - _REACH)
    return line, column, excerpt
