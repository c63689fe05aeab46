"""Refuses options that cannot go together, or that are not safe where the command runs."""

import os

from ..model.errors import InputError
from .options import OF_CLIENT, Options


def require_sound(options: Options) -> None:
    if options.server is None and (flags := ", ".join(options.flags(OF_CLIENT))):
        fix = f"Add --server HOST:PORT, or leave out {flags}."
        raise InputError(f"--server is needed for {flags}.", fix)
    if options.server is not None and options.policy is not None:
        raise InputError(
            "--policy cannot go with --server: the server has its own policy.",
            "Leave one out, or give the file to `guard serve --policy FILE`.",
        )
    _require_sound_rehearsal(options)


def judges_strangers() -> bool:
    """Whether this is a job that has the repository's secrets, and that anybody's fork may set off."""
    return os.environ.get("GITHUB_EVENT_NAME") == "pull_request_target"


def _require_sound_rehearsal(options: Options) -> None:
    local = ("sandbox", "screenshots")
    idle = ("screenshots",) if options.relock else ("rehearse_seconds", *local)
    if not options.rehearse and (flags := ", ".join(options.flags(idle))):
        raise InputError(f"--rehearse is needed for {flags}.", f"Add --rehearse, or leave out {flags}.")
    if options.server is not None and (flags := ", ".join(options.flags(local))):
        message = (
            f"{flags} cannot go with --server, which rehearses in its own sandbox and sends no pictures."
        )
        raise InputError(message, "Leave one out.")
    if options.screenshots == "":
        raise InputError("There is no folder ``.", "Name one with --screenshots DIR.")
    if options.sandbox == "none" and judges_strangers():
        raise InputError(
            "A pull_request_target job holds the repository's secrets, so it runs no App without a sandbox.",
            "Install bubblewrap and leave the sandbox as it is, or rehearse in a pull_request job.",
        )
