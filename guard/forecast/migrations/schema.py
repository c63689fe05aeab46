"""Follows the base's data through SQL migrations, from table to table, to learn which of it none keeps.

Nothing is run, so this serves every dialect. A statement that it does not know changes nothing.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from ...syntax.work import WALK, spend
from .sql import NAME, enclosed, key, plain_statements, split

# This stands for the columns of a table that no migration describes.
_UNKNOWN = "*"
_CONSTRAINT = r"(?:constraint|primary|foreign|unique|check|exclude|like|index|key(?= (?:\S+ )?\( \D))(?!\w)"
_ALWAYS = r"""(?:\( )*+(?:true|[1-9]\d*+|(\d++|'\w*+) = (?:= )?\1)(?: \))*+"""
_NEVER = r"false|0|1 = [02]|0 = 1"
_REFERS = rf"references ({NAME}).*? on delete (cascade|set null|set default)"


class Origin(NamedTuple):
    """A column of the base. It is not `sure` if the base may lack it."""

    table: str
    column: str
    sure: bool = True


class Removal(NamedTuple):
    """A statement that takes data out of a table. A cascade comes `through` the table that it names."""

    path: str
    offset: int
    how: Literal["table", "column", "rows", "cascade"]
    sure: bool
    through: str = ""


class Loss(NamedTuple):
    """Data that no table keeps: one `column` of a table, or all of them if that is empty.

    It is `agreed` if a comment in the migration says so.
    """

    table: str
    column: str
    removal: Removal
    sure: bool
    agreed: bool = False


class _Reference(NamedTuple):
    column: str
    parent: str
    deletes_row: bool


# The base's data that a column holds, each with whether it surely holds all of it.
Held = dict[Origin, bool]


@dataclass
class _Table:
    columns: dict[str, Held] = field(default_factory=dict)
    references: list[_Reference] = field(default_factory=list)
    is_temporary: bool = False


def _match(pattern: str, text: str) -> re.Match[str] | None:
    return re.match(pattern, text, re.IGNORECASE)


def _is_always(condition: str) -> bool:
    return any(_match(rf"{_ALWAYS}\Z", part) for part in split(condition, "or"))


class Schema:
    """The tables that the `base`'s migrations leave, full of data, for later migrations to be applied to.

    `exists` says whether the base surely has a table that its migrations do not describe.
    """

    def __init__(self, base: Iterable[bytes], exists: Callable[[str], bool]) -> None:
        self._tables: dict[str, _Table] = {}
        self._removals: dict[Origin, Removal] = {}
        self._dropped: set[str] = set()
        # The path and the offset of each statement that adds a column to a table with data of the base.
        self.widened: set[tuple[str, int]] = set()
        self._at = Removal("", 0, "table", True)
        self._cascades: bool | None = False
        self._exists: Callable[[str], bool] = lambda _: False
        for data in base:
            self.apply("", data, cascades=False)
        self._exists = exists
        self._removals.clear()
        self._tables = {name: table for name, table in self._tables.items() if not table.is_temporary}
        for name, table in self._tables.items():
            is_known = _UNKNOWN not in table.columns or exists(name)
            table.columns = {column: {Origin(name, column, is_known): True} for column in table.columns}

    def apply(self, path: str, data: bytes, cascades: bool | None) -> None:
        """Applies a migration. `cascades` is whether foreign keys act on a drop, or None if they may."""
        self._cascades = cascades
        for offset, sql, sure in plain_statements(data):
            spend(WALK, len(self._tables))
            self._at = Removal(path, offset, "table", sure)
            for pattern, action in _STATEMENTS:
                if found := _match(pattern, sql):
                    action(self, *found.groups(""))
                    break

    def losses(self) -> Iterator[Loss]:
        """What has been removed and has no whole copy. A column that is dropped by name is always told."""
        kept: Held = {}
        for table in self._tables.values():
            if not table.is_temporary:
                kept = _merged([kept, *table.columns.values()])
        by_table: dict[tuple[str, Removal], list[Origin]] = {}
        for origin, removal in self._removals.items():
            by_table.setdefault((origin.table, removal), []).append(origin)
        for (name, removal), origins in by_table.items():
            lost = [origin for origin in origins if removal.how == "column" or not kept.get(origin)]
            is_whole = lost == origins and removal.how != "column" and (removal.how != "cascade" or lost[1:])
            for group in [lost] if is_whole else [[origin] for origin in lost]:
                sure = removal.sure and any(origin.sure and origin not in kept for origin in group)
                column = "" if is_whole else group[0].column.strip(_UNKNOWN)
                yield Loss(name, column, removal, sure)

    def _table(self, name: str) -> _Table:
        """The table of this name. One that no migration made is taken to be the base's."""
        name = key(name)
        if name not in self._tables:
            held = {} if name in self._dropped else {Origin(name, _UNKNOWN, self._exists(name)): True}
            self._tables[name] = _Table({_UNKNOWN: held})
        return self._tables[name]

    def _create(self, temporary: str, if_new: str, name: str, rest: str) -> None:
        if if_new and key(name) in self._tables:
            return
        if key(name) not in self._dropped and if_new and self._exists(key(name)):
            self._table(name)
            return
        # Migrations that are meant to be run twice drop a table, in case it is there, before they make it.
        if Origin(key(name), _UNKNOWN, False) in self._removals and self._is_untouched(key(name)):
            del self._removals[Origin(key(name), _UNKNOWN, False)]
        table = self._tables[key(name)] = _Table(is_temporary=bool(temporary))
        if rest.startswith("("):
            for definition in split(enclosed(rest), ","):
                self._define(table, definition)
        else:
            table.columns = dict(self._selected(rest))
        table.columns = table.columns or {_UNKNOWN: {}}

    def _is_untouched(self, name: str) -> bool:
        columns = (held for table in self._tables.values() for held in table.columns.values())
        return not any(Origin(name, _UNKNOWN, False) in held for held in columns)

    def _define(self, table: _Table, definition: str) -> None:
        column = key(definition.partition(" ")[0])
        if foreign := _match(rf"(?:constraint \S+ )?foreign key \( ({NAME})", definition):
            column = key(foreign[1])
        elif not column or _match(_CONSTRAINT, definition) or _match(r".* as \(", definition):
            return
        else:
            table.columns.setdefault(column, {})
        if refers := _match(_REFERS, "references " + split(definition, "references")[-1]):
            table.references.append(_Reference(column, key(refers[1]), refers[2].lower() == "cascade"))

    def _selected(self, query: str) -> list[tuple[str, Held]]:
        """Each column that a query gives, by name, with the data that it draws on."""
        if whole := _match(rf"as table ({NAME})\Z", query):
            query = f"select * from {whole[1]}"
        start = _match(r".*?\bselect (distinct )?", query)
        listed, *sources = split(query[start.end() :], "from") if start else [""]
        if not start or not sources:
            return []
        source, *conditions = split(sources[0], "where")
        if any(_match(rf"(?:{_NEVER})\Z", condition) for condition in conditions):
            return []
        plain = _match(rf"({NAME})(?: (?:as )?{NAME})?(?: order by (?!.* limit ).*)?\Z", source)
        names = [plain[1]] if plain else [word for word in query.split() if key(word) in self._tables]
        tables = [self._table(name) for name in dict.fromkeys(names)]
        columns = [each for table in tables for each in table.columns.items()]
        is_whole = bool(plain) and not start[1] and all(map(_is_always, conditions))
        selected = []
        for item in split(listed, ","):
            spend(WALK, len(columns))
            if item == "*" or item.endswith(".*"):
                selected += [(name, _merged([held], is_whole)) for name, held in columns]
                continue
            words = [key(word).rpartition(".")[2] for word in item.split() if word[0] != "'"] or [item]
            read = {*words[:-2]} if words[-2:-1] == ["as"] else {*words}
            drawn = [_merged([held], is_whole) for name, held in columns if name in read]
            guessed = [_merged([held], False) for name, held in columns if name == _UNKNOWN]
            selected.append((words[-1], _merged(drawn + guessed)))
        return selected

    def _insert(self, name: str, listed: str, query: str) -> None:
        if selected := self._selected(query):
            columns = self._table(name).columns
            targets = [key(each) for each in split(listed, ",")] if listed else list(columns)
            # Where the columns cannot be paired, any of them may hold any of the data.
            if len(targets) != len(selected):
                selected = [("", _merged(held for _, held in selected))] * len(targets)
            for target, (_, held) in zip(targets, selected, strict=True):
                columns[target] = _merged([columns.get(target, {}), held])

    def _update(self, name: str, assignments: str) -> None:
        """A column that is set to another, perhaps as another type, may be a copy of it."""
        columns = self._table(name).columns
        for assignment in split(split(assignments, "where")[0], ","):
            copy = _match(rf"({NAME}) = (?:(?:cast|coalesce) \( )?({NAME})(?: as | , | : : |\Z)", assignment)
            if copy and key(copy[1]) in columns:
                copied = _merged([columns.get(key(copy[2]), {})], False)
                columns[key(copy[1])] = _merged([columns[key(copy[1])], copied])

    def _alter(self, name: str, actions: str) -> None:
        table = self._table(name)
        for action in split(actions, ","):
            if found := _match(rf"rename to ({NAME})", action):
                self._rename(key(name), key(found[1]))
            elif found := _match(rf"rename (?:column )?({NAME}) to ({NAME})", action):
                old, new = key(found[1]), key(found[2])
                table.columns = {new if each == old else each: held for each, held in table.columns.items()}
                table.references = [
                    r._replace(column=new) if r.column == old else r for r in table.references
                ]
            elif found := _match(r"add (?:column )?(?:if not exists )?(.+)", action):
                if any(origin.sure for held in table.columns.values() for origin in held):
                    self.widened.add((self._at.path, self._at.offset))
                self._define(table, found[1])
            elif found := _match(rf"drop (?!{_CONSTRAINT}|key )(?:column )?(?:if exists )?({NAME})", action):
                column = key(found[1])
                unknown = table.columns.get(_UNKNOWN, {})
                held = table.columns.pop(column, {each._replace(column=column): True for each in unknown})
                self._remove([held], self._at._replace(how="column"))

    def _rename(self, old: str, new: str) -> None:
        """Foreign keys follow the table to its new name."""
        self._tables[new] = self._tables.pop(old, _Table())
        self._dropped.add(old)
        for table in self._tables.values():
            table.references = [r._replace(parent=new) if r.parent == old else r for r in table.references]

    def _drop(self, names: str) -> None:
        for name in _names(names):
            self._empty(name, self._at)
            del self._tables[name]
            self._dropped.add(name)

    def _delete(self, name: str, rest: str) -> None:
        source, *conditions = split(split(rest, "returning")[0], "where")
        if _match(rf"(?:(?:as )?{NAME})?\Z", source) and all(map(_is_always, conditions)):
            self._truncate(name)

    def _truncate(self, names: str) -> None:
        for name in _names(names):
            self._empty(name, self._at._replace(how="rows"))

    def _empty(self, name: str, removal: Removal) -> None:
        """Takes out a table's rows, and what foreign keys take with them."""
        cascade = removal._replace(how="cascade", sure=removal.sure and bool(self._cascades), through=name)
        waiting = [(name, removal)]
        while waiting:
            parent, cause = waiting.pop()
            if not self._remove(self._table(parent).columns.values(), cause) or self._cascades is False:
                continue
            spend(WALK, len(self._tables))
            for child, table in self._tables.items():
                for column, refers_to, deletes_row in table.references:
                    if refers_to != parent or not table.columns.get(column):
                        continue
                    if deletes_row:
                        waiting.append((child, cascade))
                    else:
                        self._remove([table.columns[column]], cascade)

    def _remove(self, columns: Iterable[Held], removal: Removal) -> bool:
        """Empties the columns, and says whether they held anything."""
        had_data = False
        for held in columns:
            had_data = had_data or bool(held)
            self._removals.update(dict.fromkeys(held, removal))
            held.clear()
        return had_data


def _names(listed: str) -> list[str]:
    return [key(part.partition(" ")[0]) for part in split(listed, ",")]


def _merged(columns: Iterable[Held], is_whole: bool = True) -> Held:
    merged: Held = {}
    for held in columns:
        spend(WALK, len(held))
        for origin, has_all in held.items():
            merged[origin] = merged.get(origin, False) or (has_all and is_whole)
    return merged


_STATEMENTS: tuple[tuple[str, Callable[..., None]], ...] = (
    (rf"create (?:(temp|temporary) |unlogged )?table (if not exists )?({NAME}) (.+)", Schema._create),
    (rf"(?:insert (?:or \w+ )?|replace )into ({NAME}) (?:\( (?!select )([^()]*) \) )?(.+)", Schema._insert),
    (rf"update ({NAME}) set (.+)", Schema._update),
    (rf"alter table (?:if exists )?(?:only )?({NAME}) (.+)", Schema._alter),
    (r"drop table (?:if exists )?(.+)", Schema._drop),
    (rf"delete from (?:only )?({NAME}) ?(.*)", Schema._delete),
    (r"truncate (?:table )?(?:only )?(.+)", Schema._truncate),
)
