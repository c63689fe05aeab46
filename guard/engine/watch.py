"""Lets whoever waits for a check stop it, and see where its time went."""

from collections.abc import Callable

from ..model.errors import GuardError


class StoppedError(GuardError):
    """Nobody is waiting for the verdict any more."""


class Watch:
    """Lets a caller cancel a check, and records how long each rule took.

    `stopped` is asked between operations, files and rules, so it must be cheap. A Watch serves one check.
    """

    def __init__(self, stopped: Callable[[], bool] = bool) -> None:
        self._stopped = stopped
        self.seconds: dict[str, float] = {}

    def raise_if_cancelled(self) -> None:
        """Ends the check with an error once its caller has stopped waiting."""
        if self._stopped():
            raise StoppedError("The check was stopped before its end.", "Send it again, with more time.")

    go_on = raise_if_cancelled  # The name under which it was released.
