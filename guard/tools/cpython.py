"""Python, as it loads modules."""

from .loader import RUN_FORMS, Loader

# Django imports its installed apps and middleware as it sets itself up:
# https://docs.djangoproject.com/en/stable/ref/applications/#how-applications-are-loaded
LOADER = Loader("python", RUN_FORMS | {"installed_app", "middleware"}, is_python=True)
