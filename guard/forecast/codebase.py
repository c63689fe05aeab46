"""An App's code as a rule sees it."""

from collections.abc import Collection, Sequence

from ..imports.graph import Graph
from ..syntax.names import NameFault
from ..tools.recipe import Recipe
from .deploy.loading import Loading, loading_of
from .deploy.recipe import recipe_of
from .exports.linker import Linker, exports_of
from .names.faults import name_faults


class Codebase(Graph):
    """Answers questions about the code in one tree, and reads each file only when a question needs it.

    Its parts, such as `loading` and `exports`, refer back to it weakly, so that it and its files are freed as
    soon as a call ends. Keep the Codebase for as long as you use one of them.
    """

    # The names of the App's Secrets, if they are known.
    secrets: Sequence[str] | None = None
    # The files of a push that are not among `files`, because a .basemodoignore drops them.
    left_out: Collection[str] = ()

    @property
    def recipe(self) -> Recipe:
        """How Basemodo would install, build and start this tree."""
        return recipe_of(self)

    @property
    def loading(self) -> Loading:
        """Which files the build and the start surely load, and with which tool."""
        return loading_of(self)

    @property
    def exports(self) -> Linker:
        """Which names the files take from one another, and which of those are missing."""
        return exports_of(self)

    def name_faults(
        self, paths: Collection[str], with_loaded: bool = True, base: Graph | None = None
    ) -> Sequence[NameFault]:
        """The names that do not exist where they are used: in these files, and in what the Deploy runs.

        The `base` is the code before a Change, which may show where a name has come from.
        """
        return name_faults(self, base or self, paths, with_loaded)
