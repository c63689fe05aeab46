"""Decides the claims about the findings that one code or fingerprint names."""

from collections.abc import Sequence

from ...contract.receipt import Effect, FindingRecord, Standing
from .answer import Fact
from .evidence import Evidence, described, some, with_folders


class Named:
    """The findings that one code or fingerprint names. Each public method decides one kind of claim.

    `within` keeps only the findings in those files or folders.
    """

    def __init__(self, evidence: Evidence, name: str, within: Sequence[str] = ()) -> None:
        self._evidence = evidence
        self._name = name
        self._where = f" in {', '.join(within)}" if within else ""
        paths = {path for each in within for path in evidence.paths(each)}
        self.found = [
            f for f in evidence.findings(name) if not within or paths.intersection(with_folders(f.path))
        ]
        self._left = [finding for finding in self.found if finding.standing is not Standing.RESOLVED]
        self._new = [finding for finding in self.found if finding.standing is Standing.INTRODUCED]

    def cites(self) -> Fact:
        return Fact(True, f"The receipt has {described(self.found)}.") if self.found else self._lacking()

    def fixes(self) -> Fact:
        if self._left:
            return Fact(False, f"The result still has {described(self._left)}.")
        if self.found:
            gap = self._guessed() or self._evidence.gap({finding.code for finding in self.found})
            return Fact(None, gap) if gap else Fact(True, f"The Change resolves {described(self.found)}.")
        if self._name in self._evidence.rule_of.keys() - self._evidence.contract_codes:
            return Fact(None, f"A receipt does not say whether the base had {self._name}.")
        return self._lacking()

    def has(self) -> Fact:
        if self._left:
            return Fact(True, f"The result has {described(self._left)}.")
        return self._denied(f"The Change resolves {described(self.found)}.")

    def new(self) -> Fact:
        if self._new:
            return Fact(True, f"The Change introduces {described(self._new)}.")
        return self._denied(f"The Change did not bring {described(self.found)}: it was there already.")

    def old(self) -> Fact:
        if not self.found:
            return self._lacking()
        if self._new and len(self._new) < len(self.found):
            return _some_of_each(self._new, "new")
        fact = self.new()
        return Fact(None if fact.true is None else not fact.true, fact.text)

    def blocker(self) -> Fact:
        if refused := [finding for finding in self.found if finding.effect is Effect.REFUSED]:
            return Fact(True, f"The Change was refused for {described(refused)}.")
        warned = any(finding.effect is Effect.WARNED for finding in self.found)
        return self._denied(f"{described(self.found)} {'only warned' if warned else 'refused nothing'}.")

    def warning(self) -> Fact:
        warned = [finding for finding in self.found if finding.effect is Effect.WARNED]
        if (blocker := self.blocker()).true:
            return _some_of_each(warned, "warnings") if warned else Fact(False, blocker.text)
        if self.found:
            return Fact(True if warned else None, blocker.text)
        return self._lacking()

    def _denied(self, fact: str) -> Fact:
        if not self.found:
            return self._lacking()
        gap = self._gap() if self._name in self._evidence.rule_of else None
        return Fact(None, gap) if gap else Fact(False, fact)

    def _lacking(self) -> Fact:
        gap = self._gap() or self._key_taken_out()
        return Fact(None if gap else False, gap or f"The receipt has no finding {self._name}{self._where}.")

    def _key_taken_out(self) -> str | None:
        paths = self._evidence.receipt.may_have_held_keys
        if not paths or self._name in self._evidence.rule_of:
            return None
        return f"The receipt has no finding {self._name}. It may be that of a key which {some(paths)} held."

    def _guessed(self) -> str | None:
        """A guess at such a finding leaves it open whether there is one."""
        guesses = self._evidence.findings(self._evidence.guesses.get(self._name, ""))
        left = [guess for guess in guesses if guess.standing is not Standing.RESOLVED]
        return f"The guard found what may be one: {described(left)}." if left else None

    def _gap(self) -> str | None:
        is_code = self._name in self._evidence.rule_of
        return self._guessed() or self._evidence.gap(
            [self._name] if is_code else self._evidence.contract_codes
        )


def _some_of_each(these: Sequence[FindingRecord], what: str) -> Fact:
    return Fact(None, f"Only some are {what}: {described(these)}. Name the file or the fingerprint.")
