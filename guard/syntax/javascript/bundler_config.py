"""Reads what the configuration of Vite, or of a framework on top of it, says about imports. It is not run."""

import posixpath
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from ..language import Language
from .trees import script_tree

if TYPE_CHECKING:
    from tree_sitter import Node

_MAX_BYTES = 64 * 1024
_MAX_DEPTH = 8
_HERE = (b"__dirname", b"import.meta.dirname", b"process.cwd()")
_JOINS = re.compile(rb"(?:path\.(?:posix\.)?)?(?:resolve|join)")
_UNWRAPS = re.compile(rb"(?:url\.)?fileURLToPath")
_PLACES = ("root", "publicDir", "srcDir")


class Place(NamedTuple):
    """A path in the configuration: a plain string, or one that is `anchored` at the file's own folder."""

    path: str
    anchored: bool


class BundlerConfig(NamedTuple):
    """The `aliases` in order, and the `places` such as `root`. A value that is computed is None.

    Unless it is `whole`, there may be more aliases.
    """

    aliases: tuple[tuple[str, Place | None], ...] = ()
    places: tuple[tuple[str, Place | None], ...] = ()
    whole: bool = False


def read_config(data: bytes, language: Language) -> BundlerConfig:
    parsed = script_tree(data, language) if len(data) <= _MAX_BYTES else None
    if parsed is None or parsed[1].has_error:
        return BundlerConfig()
    entries: list[tuple[str | None, Place | None]] = []
    places = []
    for owner, key, value in _settings(parsed[1]):
        if key == "alias" and owner in ("", "resolve", "kit"):
            entries += _aliases(value)
        elif key in _PLACES and not owner:
            places.append((key, _place(value)))
        elif (key is None and owner in ("", "resolve")) or (key == "resolve" and value.type != "object"):
            entries.append((None, None))
    aliases = tuple((name, place) for name, place in entries if name)
    return BundlerConfig(aliases, tuple(places), whole=len(aliases) == len(entries))


def _settings(root: "Node") -> Iterator[tuple[str, str | None, "Node"]]:
    """Yields each property of each object: the key that holds the object, its own key and its value."""
    waiting = [("", root)]
    for owner, node in waiting:
        if node.type != "object":
            waiting += [(owner, child) for child in node.named_children]
            continue
        for key, value in _properties(node):
            yield owner, key, value
            waiting.append((key or "?", value))


def _properties(node: "Node") -> Iterator[tuple[str | None, "Node"]]:
    """Yields an object's keys and values. The key is None if it is computed or spread."""
    for child in _children(node):
        key = child.child_by_field_name("key") or child.child_by_field_name("name") or child
        name = _text(key).decode(errors="replace") if key.type.endswith("identifier") else _string(key)
        yield name, child.child_by_field_name("value") or child


def _aliases(node: "Node") -> Iterator[tuple[str | None, Place | None]]:
    if node.type == "object":
        yield from ((key, _place(value)) for key, value in _properties(node))
    elif node.type == "array":
        for entry in _children(node):
            fields = dict(_properties(entry)) if entry.type == "object" else {}
            is_plain = fields.keys() == {"find", "replacement"}
            yield (_string(fields["find"]), _place(fields["replacement"])) if is_plain else (None, None)
    else:
        yield None, None


def _place(node: "Node") -> Place | None:
    if (text := _string(node)) is not None:
        return Place(text, anchored=False)
    path = _anchored(node, _MAX_DEPTH)
    return None if path is None else Place(path, anchored=True)


def _anchored(node: "Node", depth: int) -> str | None:
    """The path that an expression builds from the file's own folder, in one of the usual ways."""
    if _text(node) in _HERE:
        return "."
    if not depth:
        return None
    if node.type == "member_expression" and _text(node).endswith(b".pathname"):
        return _anchored(node.named_children[0], depth - 1)
    if node.type not in ("call_expression", "new_expression") or len(_children(node)) != 2:
        return None
    callee, arguments = _text(_children(node)[0]), _children(_children(node)[1])
    if not arguments:
        return None
    if _UNWRAPS.fullmatch(callee):
        return _anchored(arguments[0], depth - 1)
    parts = [_string(each) for each in arguments]
    if callee == b"URL" and [_text(each) for each in arguments[1:]] == [b"import.meta.url"]:
        return parts[0]
    if not _JOINS.fullmatch(callee):
        return None
    if parts[0] is None:
        parts[0] = _anchored(arguments[0], depth - 1)
    # To `resolve`, a part that starts with a slash starts afresh at the machine's root.
    known = [part for part in parts if part is not None and not part.startswith("/")]
    return posixpath.normpath("/".join([".", *known])) if len(known) == len(parts) else None


def _string(node: "Node") -> str | None:
    is_plain = node.type in ("string", "template_string") and not re.search(rb"\\|\$\{", _text(node))
    return _text(node)[1:-1].decode(errors="replace") if is_plain else None


def _children(node: "Node") -> list["Node"]:
    return [child for child in node.named_children if child.type != "comment"]


def _text(node: "Node") -> bytes:
    return node.text or b""
