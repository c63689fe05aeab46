"""How much work a search may do. It counts steps, never time, so a verdict does not depend on the machine."""

# One step is a few microseconds of Python: a closer look at one match, or a pattern run over a kilobyte.
_AT_FIRST = 20_000
_FOR_EACH_FILE = 20
# Enough to look at every word of a Change that is nothing but decoys.
_CHANGE_BYTES = 2 * 1024 * 1024
_CHANGE_BYTES_A_STEP = 18
_OTHER_BYTES_A_STEP = 400
_GUESSES = 5_000


class BudgetSpentError(Exception):
    """The search has to stop before its end."""


class SearchBudget:
    """Counts the steps that the searches of one check have left, so that many files mean no long wait."""

    def __init__(self) -> None:
        self._steps = _AT_FIRST
        self._change_bytes_left = _CHANGE_BYTES
        self._guesses = _GUESSES
        # The size of each file that has yet to add its steps. Most files never need any.
        self.sizes: list[int] = []

    def _grow(self) -> None:
        size = sum(self.sizes)
        of_change = min(size, self._change_bytes_left)
        self._change_bytes_left -= of_change
        self._steps += _FOR_EACH_FILE * len(self.sizes)
        self._steps += size // _OTHER_BYTES_A_STEP + of_change // _CHANGE_BYTES_A_STEP
        self.sizes.clear()

    def spend(self, steps: int) -> None:
        if steps > self._steps:
            self._grow()
        self._steps -= steps
        if self._steps < 0:
            self._steps = 0
            raise BudgetSpentError

    def may_guess(self) -> bool:
        """Guesses have their own count and end in silence: they must never be why a Change is refused."""
        self._guesses -= 1
        return self._guesses >= 0
