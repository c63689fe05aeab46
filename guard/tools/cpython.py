"""Python, as it loads modules."""

from ..project.shell import Step
from .loader import RUN_FORMS, Loader

# Django imports its installed apps and middleware as it sets itself up:
# https://docs.djangoproject.com/en/stable/ref/applications/#how-applications-are-loaded
LOADER = Loader("python", RUN_FORMS | {"installed_app", "middleware"}, is_python=True)


def with_python(step: Step, path: str, is_compiled: bool) -> Loader:
    """The `runs_with` hook of a program that imports the App's modules."""
    return LOADER
