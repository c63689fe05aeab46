"""Tells the traits of the tool that loads a file, which decide what syntax the file may have."""

import posixpath
import re

from ..imports.graph import Graph
from ..project.package_json import NO_PACKAGE, module_type, package_json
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
    if not path.endswith((".js", ".cjs")):
        return False
    declared, version = module_type(code, path), recipe_of(code).version
    is_old = version.isdigit() and int(version) < loader.detects_modules_from
    return declared == "commonjs" or (declared == "" and is_old)


def asks_for(code: Graph, name: str, major: int) -> bool:
    """Whether the App asks for this major version of a package, or a later one."""
    lowest = _LOWEST_MAJOR.fullmatch((package_json(code) or NO_PACKAGE).packages.get(name, ""))
    return lowest is not None and int(lowest[1]) >= major


def _is_untransformed(code: Graph, loader: Loader) -> bool:
    """Whether the loader itself builds the App, with only its well-known plugins, as they come."""
    start = f"{loader.name}.config."
    configs = [code.data(path) for path in code.sources if posixpath.basename(path).startswith(start)]
    code.spend(len(code.sources) + sum(len(config or b"") for config in configs) // 16)
    return recipe_of(code).runtime == loader.name and not any(
        config is None or loader.may_transform(config) for config in configs
    )
