"""How Basemodo would deploy a tree, which each framework's row of its table fills in."""

from typing import NamedTuple


class Recipe(NamedTuple):
    """How Basemodo would deploy a tree. A command is empty where there is none.

    `runtime` is `dockerfile`, `nextjs`, `astro`, `vite`, `express`, `hono`, `node`, `django`, `fastapi`,
    `flask`, `streamlit`, `python` or `static`. It is empty if nothing matches.
    """

    runtime: str = ""
    install: str = ""
    build: str = ""
    start: str = ""
    # The folder that is served as files, in place of a start command.
    serves: str = ""
    # The file that decides the start command.
    start_file: str = ""
    # One of `npm`, `pnpm`, `yarn`, `bun`, `uv`, `poetry` and `pip`, and the lock file that it would use.
    manager: str = ""
    lock_file: str = ""
    # The version of Node or Python, such as `24` or `3.13`.
    version: str = ""
    # The packages that the App lists and that are installed. Python's names are normalised.
    packages: frozenset[str] = frozenset()
    # Python's extras that are installed, each as a package and the extra's name.
    extras: frozenset[tuple[str, str]] = frozenset()
    # The packages that a Python App lists only for development or as an option. They are not installed.
    development: frozenset[str] = frozenset()
    # The list also installs something that it does not name, such as a folder or a URL.
    installs_unnamed: bool = False
    # The names of the scripts in package.json.
    scripts: frozenset[str] = frozenset()
    # Why detection may be wrong, such as a body that was not sent. It is empty when detection is sure.
    doubt: str = ""

    @property
    def is_deployable(self) -> bool:
        """Whether Basemodo finds something to start or to serve."""
        return bool(self.start or self.serves or self.runtime == "dockerfile")

    def script_or(self, name: str, otherwise: str) -> str:
        """The command that runs a script of package.json, or `otherwise` if the App has no such script."""
        return f"{self.manager} run {name}" if name in self.scripts else otherwise
