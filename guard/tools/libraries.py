"""What is known of well-known packages: the tables beside this file, and the facts that need a pattern."""

import re
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

from ..model.lazy import lazy_regex
from ..text.toml import parse_toml

# Among what a package brings, this stands for further packages, none of which the table knows.
OTHERS = "..."
# The files in which a name can be made an alias, left out of a bundle or declared as a module.
ALIAS_FILES = lazy_regex(
    r"(?:\.config\.\w+|config[^/]*\.json|\.babelrc|\.html|\.d\.ts|deno\.jsonc?|bunfig\.toml)$"
)
# The keys of package.json under which a bundler or a hook finds aliases.
ALIAS_KEYS = ("alias", "browser", "_moduleAliases")
_PLUGIN = lazy_regex(r"plugin|preset|vite.|/vite|unocss")
# These serve modules whose names are not like their own.
_INVENTS_ANY = lazy_regex(
    r"nuxt|docusaurus|qwik|gatsby|\bember\b|payload|federation|import-?map|cdn|external"
)
# Plugins name their modules so: https://vite.dev/guide/api-plugin#virtual-modules-convention
_VIRTUAL = lazy_regex(r"virtual|generated")
_COMMON_WORDS = frozenset(["vite", "vitejs", "plugin", "preset", "react", "vue", "svelte", "babel"])
# With one of these, any of the App's folders may be searched for a bare name.
SETS_MODULE_PATH = lazy_regex(
    rb"NODE_PATH|module-(?:alias|path|resolver)|modulePaths|\bmodules ?:|resolve\.modules"
)
# FastAPI 0.111 alone installs, unasked, what later became its `standard` extra.
# See https://fastapi.tiangolo.com/release-notes/#01120.
_STANDARD_UNASKED = lazy_regex(r"(?i)\s*+fastapi\b[^#]{0,40}0\.11[12]\b")


class Libraries:
    """What one ecosystem's table says. The table's own comments explain each part."""

    def __init__(self, ecosystem: str) -> None:
        data = parse_toml(Path(__file__).with_name(f"{ecosystem}_libraries.toml").read_bytes())
        self.builtin = frozenset(data["builtin"].split())
        self.common = frozenset(data["common"].split())
        self.chosen = frozenset(data["chosen"].split())
        self.well_known = frozenset(data["well_known"].split())
        self.brings: Mapping[str, list[str]] = {
            **{name: [] for name in data["alone"].split()},
            **{name: [OTHERS] for name in data["with_others"].split()},
            **_lists(data["brings"]),
        }
        self.providers = _lists(data["providers"])
        self.programs = _lists(data["programs"])
        self.shared = frozenset(data["shared"].split()).union(*self.brings.values())

    def closure(self, packages: Iterable[str]) -> set[str]:
        """The packages, and all that they are known to bring."""
        found, waiting = set(), list(packages)
        while waiting:
            if (name := waiting.pop()) not in found:
                found.add(name)
                waiting += self.brings.get(name, ())
        return found

    def knows(self, package: str) -> bool:
        return package in self.brings


def _lists(table: Mapping[str, str]) -> Mapping[str, list[str]]:
    return {name: words.split() for name, words in table.items()}


libraries_of = cache(Libraries)


def may_invent(package: str, module: str) -> bool:
    """Whether a package may serve a bundler a module of this name, as `unocss` serves `uno.css`."""
    if _INVENTS_ANY.search(package):
        return True
    if not _PLUGIN.search(package) or re.search("lint|prettier|vitest", package):
        return False
    first = re.split(r"[\W_]", module.removeprefix("@"))[0]
    words = set(re.findall(r"[a-z\d]+", package)) - _COMMON_WORDS
    return bool(_VIRTUAL.search(module)) or not words.isdisjoint((first, f"{first}css"))


def implied_extras(lines: Iterable[str]) -> set[tuple[str, str]]:
    """The extras that these requirements install without naming them, each with its package."""
    return {("fastapi", "standard")} if any(map(_STANDARD_UNASKED.match, lines)) else set()


class Feature(NamedTuple):
    """A file that imports `name` from one of `modules` needs `package`. `use` makes that sure."""

    name: str
    modules: tuple[str, ...]
    package: str
    use: re.Pattern[bytes]


def _in_route(parameter: bytes) -> re.Pattern[bytes]:
    """Matches a parameter of a top-level route, at which FastAPI looks as soon as the route is declared."""
    decorator = rb"(?m)^@\w++\.(?:post|put|patch)\([^\n]*+\n(?:[ \t)][^\n]*+\n){0,12}+"
    return re.compile(decorator + rb"(?:async )?def \w++\((?:(?!: ?\r?\n)[^#@]){0,2000}?" + parameter)


_FASTAPI = ("fastapi", "fastapi.params", "fastapi.security")
_PASSWORD_FORM = "OAuth2PasswordRequestForm"
# These need a package that their library does not install. See https://fastapi.tiangolo.com/#dependencies.
FEATURES = {
    feature.name: feature
    for feature in (
        Feature("Form", _FASTAPI, "python-multipart", _in_route(rb"\bForm\(")),
        Feature("File", _FASTAPI, "python-multipart", _in_route(rb"\bFile\(")),
        Feature("UploadFile", _FASTAPI, "python-multipart", _in_route(rb"\bUploadFile\b")),
        Feature(_PASSWORD_FORM, _FASTAPI, "python-multipart", _in_route(_PASSWORD_FORM.encode())),
        Feature(
            "EmailStr",
            ("pydantic", "pydantic.networks"),
            "email-validator",
            lazy_regex(rb"(?m)^(?: {2}| {4}|\t)\w++: ?(?:\w++\[)?EmailStr\b(?!,)"),
        ),
        Feature(
            "Jinja2Templates",
            ("fastapi.templating", "starlette.templating"),
            "jinja2",
            lazy_regex(rb"(?m)^\w++ ?= ?Jinja2Templates\("),
        ),
        Feature(
            "SessionMiddleware",
            ("starlette.middleware.sessions",),
            "itsdangerous",
            lazy_regex(rb"SessionMiddleware"),
        ),
    )
}
