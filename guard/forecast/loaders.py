"""Tells the traits of the tool that loads a file, which decide what syntax the file may have."""

import posixpath
import re

from ..imports.graph import Graph
from ..project.values import load_json
from ..syntax.reading import SyntaxFault, Trait
from ..tools.loader import Loader
from .deploy.load import Load
from .deploy.recipe import recipe_of

_LOWEST_MAJOR = re.compile(r"(?:[~^]|>=)?([1-9]\d?)(?:\.[\w.-]*+)?")


def is_rejected(code: Graph, path: str, load: Load, fault: SyntaxFault) -> bool:
    """Whether a fault in a file surely fails one of its loads."""
    loader = load.loader
    if fault.trait is None:
        return fault.sure
    if fault.trait is Trait.FENCE:
        return load.runs
    rule = next((each for each in loader.rejects if each.trait is fault.trait), None)
    if rule is None or not path.endswith(rule.suffixes):
        return False
    if fault.trait is Trait.MODULE_SYNTAX:
        return _is_commonjs(code, path, loader)
    if rule.from_major:
        return asks_for(code, loader.name, rule.from_major)
    return not rule.unless_transformed or _is_untransformed(code, loader)


def _is_commonjs(code: Graph, path: str, loader: Loader) -> bool:
    if not path.endswith(".js"):
        return path.endswith(".cjs")
    folder = posixpath.dirname(path)
    while folder and posixpath.join(folder, "package.json") not in code.files:
        folder = posixpath.dirname(folder)
    package, version = _package(code, folder), recipe_of(code).version
    kind = "module" if package is None else package.get("type")
    return kind == "commonjs" or (
        kind is None and version.isdigit() and int(version) < loader.detects_modules_from
    )


def asks_for(code: Graph, name: str, major: int) -> bool:
    """Whether the App asks for this major version of a package, or a later one."""
    package = _package(code, "") or {}
    lists = (package.get(key) for key in ("dependencies", "devDependencies"))
    ranges = (_LOWEST_MAJOR.fullmatch(str(each.get(name))) for each in lists if isinstance(each, dict))
    return any(lowest and int(lowest[1]) >= major for lowest in ranges)


def _package(code: Graph, folder: str) -> dict[str, object] | None:
    return code.parsed(posixpath.join(folder, "package.json"), load_json)


def _is_untransformed(code: Graph, loader: Loader) -> bool:
    """Whether the loader itself builds the App, with only its well-known plugins, as they come."""
    start = f"{loader.name}.config."
    configs = [code.data(path) for path in code.sources if posixpath.basename(path).startswith(start)]
    code.spend(len(code.sources) + sum(len(config or b"") for config in configs) // 16)
    return recipe_of(code).runtime == loader.name and not any(
        config is None or loader.may_transform(config) for config in configs
    )
