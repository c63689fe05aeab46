"""Finds the SQLite databases that an App's code keeps outside its disk."""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from ...imports.graph import Graph
from ...model.lazy import lazy_regex
from ...project.project import holding
from ...project.roles import is_test
from ...syntax.work import LOAD, spend
from ...tools import migrators, sqlite
from ..deploy.loading import loading_of
from ..deploy.recipe import recipe_of
from .comments import STRING, agreements, lines_beside, without_comments
from .files import has_other_database

# The last alternative passes over any other string.
_OPENS = lazy_regex(rb"(?P<call>%b)|(?P<setting>%b)|%b" % (sqlite.OPENS, sqlite.NAMES_FILE, STRING))
_BESIDE_CODE = (
    rb"(?:__dirname|import\.meta\.dir(?:name)?|process\.cwd\(\)|os\.getcwd\(\)|BASE_DIR"
    rb"|os\.path\.dirname\(__file__\)|Path\(__file__\)(?:\.resolve\(\)|\.parent)++)"
)
_PATH = lazy_regex(
    rb"""(?P<fallback>process\.env\.\w++\s*+(?:\|\||\?\?)\s*+|os\.(?:getenv|environ\.get)\(["']\w++["'],\s*+)?"""
    rb"(?:(?:(?:os\.)?path\.)?(?:join|resolve)\(|Path\((?!_))?(?:(?P<folder>%b)\s*+[,/]\s*+)?"
    rb"""["'`](?:sqlite(?:\+\w++)?:///|file:)?(?P<name>[\w./-]++)["'`](?![ \t]*+(?:[+%%/.]|if\b|\)\s*+/))"""
    rb"""(?P<more>(?:,\s*+["'][\w./-]++["'](?=\s*+[,)]))*+)""" % _BESIDE_CODE
)
_VARIABLE = lazy_regex(rb"(?:str\()?(\w++)\s*+[,)]")
_READ_ONLY = lazy_regex(rb"(?i)[^\n]{0,200}?readonly:\s*+true")
# With any of these, the Deploy may open another file than the one that is written out.
_MAY_DIFFER = lazy_regex(
    rb"""BASEMODO_D|\bchdir\(|NODE_ENV|dj_database_url|\benv(?:iron)?(?:\.get|\.db)?[.(\[]["']?\w*?(?:DATABASE|DB)"""
    rb"""|\bgetenv\(["']\w*?(?:DATABASE|DB)"""
)
# Any other name may be a folder, or no file at all, and one that climbs may lead to the disk.
_PLAIN_FILE = lazy_regex(r"(?!.*\.\./data/).*\.(?:db3?|sqlite3?)")
_MAIN = lazy_regex(rb"(?m)^if __name__ ==")


class Database(NamedTuple):
    """A database's file, and the `offset` in the code at `path` where it is, or may be, opened.

    Its loss is `agreed` if a comment says so, beside the line that opens it or the one that names it.
    """

    name: str
    path: str
    offset: int
    sure: bool
    agreed: bool


def databases(code: Graph) -> Iterator[Database]:
    """Those that the App opens for writing outside the disk, less any that is among its files."""
    schemas = [path for path in code.files if path.endswith(migrators.PRISMA_SCHEMA)]
    for path in [*holding(code, *sqlite.MENTIONS), *schemas]:
        data = code.data(path) or b""
        if any(word in data for word in sqlite.MENTIONS) and not is_test(path):
            yield from _opened_in(code, path, data)


def _opened_in(code: Graph, path: str, data: bytes) -> Iterator[Database]:
    text = without_comments(path, data)
    places = [found for found in _OPENS.finditer(text) if found.lastgroup]
    settings = sum(1 for place in places if place["setting"])
    for place in places:
        spend(LOAD, len(data) + len(code.files))
        written = _PATH.match(text, _value_at(text, place.end()))
        if not written or _READ_ONLY.match(text, place.end()) or b"BASEMODO_D" in written[0]:
            continue
        name = _name(written)
        is_on_disk = not written["folder"] and f"{posixpath.normpath(name)}/".startswith("/data/")
        if is_on_disk or _is_shipped(code, name) or (place["setting"] and b"BASEMODO_D" in text):
            continue
        is_one_of_several = place["setting"] and settings > 1
        may_differ = written["fallback"] or is_one_of_several or _MAY_DIFFER.search(text)
        is_in_doubt = may_differ or has_other_database(code) or not _PLAIN_FILE.fullmatch(name)
        sure = not is_in_doubt and _runs(code, path, text[: place.start()])
        beside = [lines_beside(text, offset) for offset in (place.start(), written.start())]
        agreed = any(offset in lines for offset in agreements(path, data) for lines in beside)
        yield Database(name, path, place.start(), sure, agreed)


def _value_at(text: bytes, offset: int) -> int:
    """Where an argument's value is written: in place, or at the one assignment to the variable it names."""
    if variable := _VARIABLE.match(text, offset):
        assigned = list(re.finditer(rb"(?<![\w.])%b(?:: *+\w++)? *+=(?!=)\s*+" % variable[1], text))
        if len(assigned) == 1 and not re.search(rb"[(,]\s*\Z", text[: assigned[0].start()][-80:]):
            return assigned[0].end()
    return offset


def _name(written: re.Match[bytes]) -> str:
    parts: list[str] = re.findall(r"[\w./-]+", (written["name"] + written["more"]).decode())
    return posixpath.join(*parts)


def _is_shipped(code: Graph, name: str) -> bool:
    """The path may be taken from any folder, so a file of that name anywhere will do."""
    return any(posixpath.basename(path) == posixpath.basename(name) for path in code.files)


def _runs(code: Graph, path: str, text_above: bytes) -> bool:
    """Whether the Deploy loads the code, which a script that someone runs by hand is not."""
    if path.endswith(migrators.PRISMA_SCHEMA):
        return migrators.PRISMA_CLIENT in recipe_of(code).packages
    loads = loading_of(code).of(path)
    if _MAIN.search(text_above):
        return any("__main__" in load.calls for load in loads)
    return any(load.loader.serves_pages or (load.runs and load.error == "web_exited") for load in loads)
