"""`bun test`, as a step of a build: https://bun.com/docs/test/discovery."""

import posixpath
import re
from dataclasses import replace

from ..project.layout import join
from ..project.shell import flags_in
from . import bun
from .framework import Build

_TESTS = r"(?:(?!\.|node_modules/)[^/]+/)*[^/]+[._](?:test|spec)\.[jt]sx?"
_PLAIN_FLAGS = {"--bail", "--coverage", "--dots", "--only-failures", "--pass-with-no-tests"}
_MOVES_TESTS = re.compile(rb"\broot\b|pathIgnorePatterns")
# A mock or a plugin may stand in for a module, in every test file: https://bun.com/docs/test/mocks
_REPLACES_MODULES = re.compile(rb"\b(?:mock\.module|(?:jest|vi)\.mock|plugin)\(")

# It gives its own module to a test that imports another runner's.
_LOADER = replace(bun.LOADER, own_packages=(*bun.LOADER.own_packages, "vitest", "@jest/globals"))


def build_with_tests(build: Build) -> bool:
    """Notes the test files, whose imports must load. What they do then is not followed."""
    step, project = build.step, build.project
    if step.words[1:2] != ("test",) or not flags_in(step.words) <= _PLAIN_FLAGS:
        return False
    settings = project.script(join(step.folder, "bunfig.toml"))
    tests = [path for path in build.matching(_TESTS) if _is_chosen(path, step.folder, step.operands[1:])]
    preloaded = [path for path in project.sources if posixpath.basename(path).encode() in settings]
    bodies = map(project.script, [*tests, *preloaded])
    if _MOVES_TESTS.search(settings) or any(map(_REPLACES_MODULES.search, bodies)):
        return False
    build.add(tests, _LOADER)
    build.unchecked.append("Whether the build's tests pass: the guard checks only that they load.")
    return True


def _is_chosen(path: str, folder: str, filters: list[str]) -> bool:
    """A filter that starts with `./` is a file or a folder, and any other is a part of the path."""
    inner = path.removeprefix(f"{folder}/")
    return not filters or any(
        f"./{inner}/".startswith(each.rstrip("/") + "/") if each.startswith("./") else each in inner
        for each in filters
    )
