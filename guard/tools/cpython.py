"""Python, as it loads modules."""

import re
from collections.abc import Sequence

from ..project.shell import first_operand
from .framework import UNKNOWN, Launch, Program, Starts
from .loader import RUN_FORMS, Loader

# Django imports its installed apps and middleware as it sets itself up:
# https://docs.djangoproject.com/en/stable/ref/applications/#how-applications-are-loaded
LOADER = Loader("python", RUN_FORMS | {"installed_app", "middleware"}, is_python=True)


def _launches(_: str, arguments: Sequence[str]) -> list[Launch]:
    start = first_operand(arguments, ("-W", "-X"))
    options = arguments[:start]
    if start == len(arguments) or any(re.fullmatch(r"-[a-zA-Z]*c", flag) for flag in options):
        return [UNKNOWN]
    name = arguments[start]
    if any(re.fullmatch(r"-[a-zA-Z]*m", flag) for flag in options):
        return [Launch(Starts.MAIN, name, arguments=arguments[start + 1 :])]
    return [Launch(Starts.FILE, name, sure=name.endswith(".py"))]


# https://docs.python.org/3/using/cmdline.html
PROGRAM = Program(("python",), _launches, LOADER, runs_as_main=True)
