"""What a tsconfig.json says about the build: which files `tsc` checks, and whether unused imports stay."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from itertools import groupby

from ...imports.graph import Graph
from ...imports.packages import Packages, match_steps, takes_in
from ...project.layout import join, parent
from ...project.project import once
from ...project.tsconfig import TSCONFIG, TsConfigs, config_at
from ...syntax.work import WALK, spend

_MAX_CONFIGS = 16


def checked_files(code: Graph, words: Sequence[str], folder: str) -> list[str] | None:
    """The files that a `tsc` command surely checks. None if that cannot be told."""
    operands = [word for word in words[1:] if not word.startswith("-")]
    is_build = not {"-b", "--build"}.isdisjoint(words)
    if (
        operands[1:]
        or "--noCheck" in words
        or (operands and not is_build and {"-p", "--project"}.isdisjoint(words))
    ):
        return None
    configs = _configs_of(code)
    paths = [config_at(join(folder, operands[0] if operands else "."))]
    found: list[str] = []
    # The list grows as it is walked, which follows the references of references.
    for path in paths:
        if path not in code.files or len(paths) > _MAX_CONFIGS or code.layout.settings(path) is None:
            return None
        if not (config := configs.at(path)).no_check:
            patterns = config.patterns()
            spend(WALK, match_steps(patterns, code.sources))
            found += [source for source in code.sources if takes_in(patterns, source)]
        if is_build:
            paths += [other for other in configs.references(path) if other not in paths]
    return found


@once
def keeps_unused_imports(code: Graph) -> Callable[[str], bool]:
    """Tells whether `verbatimModuleSyntax` surely holds for a file, so that no tool drops unused imports."""
    nearest = cache(lambda folder: code.layout.nearest(folder, TSCONFIG))

    def keeps(path: str) -> bool:
        config = nearest(parent(path))
        for patterns, is_on in _owners(code, config) if config else ():
            if takes_in(patterns, path):
                return is_on and not path.endswith(".astro")
        return False

    return cache(keeps)


def by_nearest_config(code: Graph, paths: Iterable[str]) -> dict[str, list[str]]:
    """Groups the files that have a tsconfig.json above them. It reads no file, and takes no work."""
    groups: dict[str, list[str]] = {}
    for folder, files in groupby(paths, parent):
        if config := code.layout.nearest(folder, TSCONFIG):
            groups.setdefault(config, []).extend(files)
    return groups


def verbatim_among(code: Graph, groups: Mapping[str, Sequence[str]]) -> frozenset[str]:
    """Those of the files, grouped `by_nearest_config`, that keep their unused imports."""
    paths = (path for config, files in groups.items() if _owners(code, config) for path in files)
    return frozenset(filter(keeps_unused_imports(code), paths))


@once
def _owners(code: Graph, nearest: str) -> list[tuple[list[str], bool]]:
    """The files and the setting of this config and of each that it refers to. Empty if none has it on."""
    configs = _configs_of(code)
    paths = filter(code.layout.find, [nearest, *configs.references(nearest)[:_MAX_CONFIGS]])
    found = list(map(configs.at, paths))
    is_on_anywhere = any(config.is_verbatim for config in found)
    return [(config.patterns(), config.is_verbatim) for config in found if is_on_anywhere]


@once
def _configs_of(code: Graph) -> TsConfigs:
    return TsConfigs(code.layout, Packages(code.layout).file_in)
