"""What the check before a write asks of the App's folder: its policy, and what git ignores."""

import os
from pathlib import Path

from ...sources import revisions
from ...sources.difference import OwnPolicy
from ...sources.files import read_bytes
from ...sources.layout import POLICY, top_of
from ...sources.objects import read_policy
from ...sources.repository import Repository, find_repository
from ...text.ignore import Ignores


class Checkout:
    """An App's folder, in a repository or not."""

    def __init__(self, tree: str) -> None:
        self.folder = Path(os.path.realpath(tree))
        self._repository: Repository | None = None
        if top_of(self.folder):
            self._repository, self._root = find_repository(tree)
        self.policy = self._read_policy()

    def path_of(self, file: Path) -> str | None:
        """The file's path from the App's root. None if it is not one of the App's files."""
        parts = file.relative_to(self.folder).parts if file.is_relative_to(self.folder) else ()
        return "/".join(parts) if parts and ".git" not in parts else None

    def _read_policy(self) -> OwnPolicy | None:
        """Reads the policy as HEAD has it, so that an agent cannot waive its own key."""
        if self._repository is None:
            file = self.folder / POLICY
            return OwnPolicy(POLICY, read_bytes(str(file))) if file.is_file() else None
        return read_policy(self._repository, self._root, POLICY, "HEAD", revisions.head(self._repository))

    def ignores(self, file: Path) -> bool:
        """Whether git ignores the file, which it does not do with one that it tracks."""
        if self._repository is not None:
            asked = self._repository.attempt("--no-literal-pathspecs", "check-ignore", "-q", "--", str(file))
            return asked.returncode == 0
        ignores, folder = Ignores(), self.folder
        for name in file.relative_to(folder).parts:
            if (patterns := folder / ".gitignore").is_file():
                ignores = ignores.with_file(patterns, read_bytes(str(patterns)))
            folder /= name
            if ignores.exclude(name, is_folder=folder != file):
                return True
            ignores = ignores.inside(name)
        return False
