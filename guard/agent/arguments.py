"""Turns away an argument that a tool would otherwise drop in silence."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from ..model.errors import InputError
from ..model.frozen import frozen
from ..text.words import nearest

Schema = Mapping[str, Any]


@frozen()
class Uses:
    """The arguments of each action or mode of a tool, with spaces between. `selector` names the choice."""

    selector: str
    takes: Mapping[str, str]


def require_known(tool: str, arguments: Mapping[str, Any], schema: Schema) -> None:
    if faults := list(_unknown(tool, arguments, schema, schema.get("$defs", {}))):
        raise InputError(" ".join(faults), "Nothing was done.")


def _unknown(owner: str, given: Mapping[str, Any], schema: Schema, definitions: Schema) -> Iterator[str]:
    known = schema["properties"]
    for name, value in given.items():
        if name not in known:
            yield f"`{owner}` takes no `{name}`. {nearest(name, known)}"
        elif isinstance(value, dict):
            for choice in known[name].get("anyOf", [known[name]]):
                if "$ref" in choice:
                    yield from _unknown(name, value, definitions[choice["$ref"].split("/")[-1]], definitions)


def require_used(uses: Uses, arguments: Mapping[str, Any], schema: Schema) -> None:
    """An argument at its default asks for nothing, and some clients send every one."""
    chosen = str(arguments.get(uses.selector))
    if chosen not in uses.takes:
        return
    taken, faults = uses.takes[chosen].split(), []
    for name, value in arguments.items():
        unset: tuple[object, ...] = (None, [], {}, schema["properties"][name].get("default"))
        if name not in (uses.selector, "root", *taken) and value not in unset:
            others = ", ".join(f"`{each}`" for each, names in uses.takes.items() if name in names.split())
            advice = nearest(name, taken) if taken else "Leave it out."
            faults.append(f"`{name}` does not apply to `{chosen}`, only to {others}. {advice}")
    if faults:
        raise InputError(" ".join(faults), "Nothing was done.")


def require_served(root: object, folder: str) -> None:
    """A `root` never chooses the folder. A relative one starts at the served folder."""
    try:
        is_served = Path(folder, str(root or "")).samefile(folder)
    except (OSError, ValueError):
        is_served = False
    if not is_served:
        raise InputError(
            f"`root` is not the folder that this server serves, {Path(folder).resolve()}.",
            "Leave it out, or start `guard mcp` in the other folder.",
        )
