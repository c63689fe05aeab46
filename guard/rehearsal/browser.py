"""Drives a headless Chromium in the App's cell."""

import shutil
from collections.abc import Sequence
from pathlib import Path

_PROGRAMS = ("chromium-headless-shell", "chrome-headless-shell")


def find_browser() -> Path | None:
    found = next(filter(None, map(shutil.which, _PROGRAMS)), None)
    return Path(found).resolve() if found else None


def browser_mounts() -> Sequence[Path]:
    """What a room must have readable for the browser to run. Every cell sees /usr already."""
    program = find_browser()
    return [program.parent] if program and not program.is_relative_to("/usr") else []
