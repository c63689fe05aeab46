"""Finds which Astro components a static build surely renders, and the names that their templates read."""

from collections.abc import Sequence

from ...imports.graph import Graph
from ...syntax.javascript.binder import Reach
from ...syntax.javascript.names import Names, names_in
from ...syntax.javascript.scopes import Reference
from ...tools.astro import TEMPLATE_SUFFIX, Part, static_pages, sure_parts
from ..deploy.loading import loading_of


class Rendered:
    """Maps each file that is surely rendered to the names that its template surely reads, in `files`."""

    def __init__(self, code: Graph) -> None:
        self._code = code
        self.files: dict[str, list[Reference]] = {}
        built = (path for path, load in loading_of(code).entries if load.runs and load.loader.prerenders)
        waiting = static_pages(code, built)
        for path in waiting:
            if path not in self.files:
                waiting += self._render(path)

    def _render(self, path: str) -> list[str]:
        """Notes the names that a file's template reads, and gives the components that it renders."""
        components = self._components(path)
        # A component's children are rendered only if it has a slot for them.
        with_slot = {name for name, file in components.items() if self._has_slot(file)}
        parts = [part for part in self._parts(path) if part.kind != "slot" and part.around <= with_slot]
        self.files[path] = [Reference(part.name, part.offset, True) for part in parts]
        return [components[part.name] for part in parts if part.kind == "tag" and part.name in components]

    def _components(self, path: str) -> dict[str, str]:
        """The Astro files that this one imports, by the name that it gives each."""
        files = {edge.statement.specifier: edge.target.files for edge in self._code.edges(path)}
        names = self._code.analysis(path, names_in, Reach.LOAD) or Names()
        found = ((name, files.get(specifier, ())) for name, specifier in names.defaults)
        return {name: to[0] for name, to in found if len(to) == 1 and to[0].endswith(TEMPLATE_SUFFIX)}

    def _has_slot(self, path: str) -> bool:
        return any(part.kind == "slot" and not part.around for part in self._parts(path))

    def _parts(self, path: str) -> Sequence[Part]:
        return self._code.parsed(path, sure_parts) or ()
