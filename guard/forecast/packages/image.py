"""Lets an App with a plain Dockerfile be judged by the list of packages that the Dockerfile installs."""

from ...imports.graph import Graph
from ...tools.docker import plain_installer, runs_build_script
from ...tools.managers import LOCK_FILES
from ..deploy.load import DeployError
from ..deploy.loading import loading_of
from ..deploy.recipe import recipe_of
from ..locks import drifts
from ..processes import processes


def as_installed(code: Graph) -> Graph | None:
    """The App without its Dockerfile and the lock files that it does not use. None if it may install more."""
    if not (manager := plain_installer(code)):
        return None
    unused = {"Dockerfile", *LOCK_FILES}.difference(manager.lock_files)
    plain = code.after({path: None for path in unused if path in code.files})
    # An install that is not frozen renews a stale lock file, which then says too little.
    return plain if recipe_of(plain).manager == manager.name and not any(drifts(plain)) else None


def image_entries(code: Graph, plain: Graph) -> list[str]:
    """The files that the image's web process starts from, and those that its build does."""
    entries = [path for process in processes(code) if process.name == "web" for path in process.entries]
    if runs_build_script(code):
        entries += (
            path
            for path, load in loading_of(plain).entries
            if load.error is DeployError.BUILD_FAILED and not load.loader.checks_types
        )
    return entries
