"""One way in which a Deploy loads a file, and the errors in which a Deploy can end."""

from enum import StrEnum
from typing import NamedTuple

from ...tools.loader import Loader


class DeployError(StrEnum):
    """How a Deploy can fail, in the order in which it meets them."""

    NOTHING_DETECTED = "nothing_detected"
    BUILD_FAILED = "build_failed"
    WEB_EXITED = "web_exited"
    NOT_READY = "not_ready"


class Load(NamedTuple):
    """One way in which a Deploy loads a file. `error` is how the Deploy ends if that fails.

    If the loader `runs` the file, the top level is executed and not only bundled or checked. `calls` names
    the file's functions that are then called, such as a factory; `__main__` says that it is run as a script.
    """

    error: DeployError
    loader: Loader
    runs: bool
    calls: tuple[str, ...] = ()
