"""Finds the data of the base that a Change's migrations lose."""

import re
from collections.abc import Collection, Iterator
from functools import cache, partial

from ...imports.graph import Graph
from ...model.lazy import lazy_regex
from ...project.roles import is_test
from ...syntax.work import LOAD, PARSE, spend
from ...tools import migrators, sqlite
from .comments import STRING, agreements, without_comments
from .failures import MAX_BYTES
from .files import has_other_database, in_order, is_made_outside, place_of, runners, up_part
from .schema import Loss, Removal, Schema

_REMOVES = lazy_regex(rb"(?i)drop|(?<!on )delete(?!d)|truncate|remove_?(?:field|column)")
_KEYS_OFF = lazy_regex(rb"(?i)foreign_keys\s*+[=(]\s*+['\"]?(?:off|0|false|no)\b")
_BEGINS = lazy_regex(rb"(?im)^[ \t]*+begin(?: \w++){0,2};")

_UNDO = lazy_regex(
    rb"(?s)(?:\bdef down(?:grade)?\b|\bfunction down\b|\bdown\s*+[=(:]).*?"
    rb"(?=\bdef up(?:grade)?\b|\bfunction up\b|\bup\s*+[=(:]|\Z)"
)
_NAME = rb"""\\?["`]?+(?:\w++["`]?\.["`]?)?(\w++)"""
_IN_CODE = lazy_regex(
    rb"(?i)\b(?:%b|(?P<column>%b))"
    rb"""\((?:[^)"']{0,80}+["']\w++["']\s*+,(?=[^)"'=]{0,80}+(?:name=)?["']))?[^)"']{0,80}+["'](\w++)["']"""
    rb"""|\b(?:%b)\(\s*+(?:text\(|sql=?)?["'`]{1,3}\s*+(?:drop\s++table\s++(?:if\s++exists\s++)?%b"""
    rb"|(?P<altered>alter)\s++table\s++\S++\s++drop\s++column\s++(?:if\s++exists\s++)?%b"
    rb"""|(?P<rows>delete\s++from|truncate(?:\s++table)?)\s++%b(?=["'`;\s]++\)))|%b"""
    % (migrators.DROPS_TABLE, migrators.DROPS_COLUMN, migrators.RUNS_SQL, _NAME, _NAME, _NAME, STRING)
)
_MAY_COPY = lazy_regex(rb"(?i)%b|insert\s++into|\bupdate\b[^;]{0,200}?\bset\b|rename" % migrators.RUNS_CODE)


def losses(
    before: Graph, after: Graph, touched: Collection[str], never_ran: Collection[str]
) -> Iterator[Loss]:
    """What the migrations lose that are yet to run: the new ones, and those of the base that `never_ran`.

    An edit to any other is no sure loss, since a migration that has run does not run again.
    """
    is_agreed = cache(lambda path: bool(agreements(path, after.data(path) or b"")))
    for loss in _losses(before, after, touched, never_ran):
        yield loss._replace(agreed=is_agreed(loss.removal.path))


def _losses(
    before: Graph, after: Graph, touched: Collection[str], never_ran: Collection[str]
) -> Iterator[Loss]:
    changed = [path for path in in_order(touched) if after.data(path)]
    risky = [path for path in changed if _REMOVES.search(after.data(path) or b"")]
    if not risky:
        return
    ran = [path for path in in_order(before.files) if path not in never_ran]
    # A runner knows a migration by its name, so one that only moves with its folder does not run again.
    moved = {place_of(path).name for path in ran if path not in after.files}
    edited = {*ran} & {*changed}
    new = [path for path in changed if path not in edited and place_of(path).name not in moved]
    for folder in sorted({place_of(path).folder for path in risky}):
        base = [path for path in ran if place_of(path).folder == folder or path not in after.files]
        yield from _applied(before, base, after, [path for path in new if place_of(path).folder == folder])
        for index, path in enumerate(base):
            if path in edited and path in risky:
                known = {(loss.table, loss.column) for loss in _applied(before, base[:index], before, [path])}
                found = _applied(before, base[:index], after, [path])
                yield from (
                    each._replace(sure=False) for each in found if (each.table, each.column) not in known
                )


def _applied(before: Graph, base: list[str], after: Graph, paths: list[str]) -> Iterator[Loss]:
    for path in paths:
        if not path.endswith(".sql"):
            yield from _of_code(before, base, after, path)
    if not (paths := [path for path in paths if path.endswith(".sql")]):
        return
    bodies = [_readable(before, path) for path in base]
    schema = Schema((_sql(data) for data in bodies if data), partial(is_made_outside, before, base))
    for path in paths:
        data = _sql(after.data(path) or b"")
        schema.apply(path, data, _cascades(after, path, data))
    for loss in schema.losses():
        # A migration that could not be read may have dropped the column that a rebuild leaves out.
        is_in_doubt = None in bodies and loss.column and loss.removal.how != "column"
        yield loss._replace(sure=False) if is_in_doubt else loss


def _readable(code: Graph, path: str) -> bytes | None:
    """The SQL of a migration of the base, unless it is so large that it would use up the budget of work."""
    data = code.data(path)
    return data if path.endswith(".sql") and len(data or b"") <= MAX_BYTES else None


def _sql(data: bytes) -> bytes:
    spend(PARSE, len(data))
    return up_part(data)


def _cascades(code: Graph, path: str, data: bytes) -> bool | None:
    """Whether dropping a table sets off the foreign keys that refer to it. None if it may.

    Only SQLite does that, while foreign keys are on. A migration cannot turn them off inside a transaction.
    """
    turns_off = _KEYS_OFF.search(data) is not None
    is_bare = migrators.opens_no_transaction(path, place_of(path).folder, code.files)
    if has_other_database(code) or (turns_off and is_bare) or not _REMOVES.search(data):
        return False
    bodies = [code.data(each) or b"" for each in code.sources if not is_test(each)]
    spend(LOAD, sum(map(len, bodies)))
    if any(map(_KEYS_OFF.search, bodies)) or (turns_off and _BEGINS.search(data)):
        return None
    if any(b"sqlite" in body for body in bodies) and not any(map(sqlite.KEYS_ON.search, [data, *bodies])):
        return None
    own = [runner for runner in runners(code) if runner.folder == place_of(path).folder]
    return None if turns_off and own and not own[0].has_transaction else True


def _of_code(before: Graph, base: list[str], after: Graph, path: str) -> Iterator[Loss]:
    """The drops in a migration that is a program. One is sure if the base's migrations have its name."""
    data = after.data(path) or b""
    earlier = b"\n".join(before.data(each) or b"" for each in base)
    spend(LOAD, len(data) + len(earlier))
    known = {*re.findall(rb"\w++", earlier.lower())}
    text = _UNDO.sub(lambda undo: b" " * len(undo[0]), without_comments(path, data))
    may_copy = _MAY_COPY.search(text) is not None
    for found in _IN_CODE.finditer(text):
        if found.lastindex is None:
            continue
        name = found[found.lastindex]
        sure = name.lower() in known and not may_copy
        removal = Removal(path, found.start(), "rows" if found["rows"] else "table", sure)
        if found["column"] or found["altered"]:
            yield Loss("", name.decode(), removal._replace(how="column"), sure)
        else:
            yield Loss(name.decode(), "", removal, sure)
