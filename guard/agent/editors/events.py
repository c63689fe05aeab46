"""Reads what an editor sends to a hook. Claude Code and Codex share one form, and Cursor has its own."""

import re
from dataclasses import field
from pathlib import Path
from typing import Any

from ...model.errors import InputError
from ...model.frozen import frozen
from ...text import json_text
from .whereabouts import folder_of

_CHANGE_TOOL = re.compile(r"(mcp__.+__|MCP:(.+:)?)change")
_CURSORS_OWN = ("preToolUse", "stop")


@frozen()
class Event:
    """One event of an editor. Any of its `fields` may be missing, or of the wrong type."""

    name: str
    fields: dict[str, Any] = field(repr=False)

    @property
    def is_cursors(self) -> bool:
        return self.name in _CURSORS_OWN

    @property
    def is_before_tool(self) -> bool:
        return self.name in ("PreToolUse", "preToolUse")

    @property
    def is_stop(self) -> bool:
        """Whether the agent has finished. A turn that the person cut short, or that failed, has not."""
        return self.name in ("Stop", "stop") and self.fields.get("status", "completed") == "completed"

    @property
    def may_send_back(self) -> bool:
        """Only an event that says it is the first stop may be sent back, so that none can loop."""
        if self.is_cursors:
            return bool(self.fields.get("loop_count") == 0)
        return self.fields.get("stop_hook_active") is False

    @property
    def tool(self) -> str:
        return text_of(self.fields, "tool_name")

    @property
    def is_change_tool(self) -> bool:
        """Whether this is Basemodo's tool. People name its server freely, so its arguments decide."""
        return bool(_CHANGE_TOOL.fullmatch(self.tool)) and "operations" in self.input

    @property
    def input(self) -> dict[str, Any]:
        """The tool's arguments. Cursor may send those of an MCP tool as JSON text."""
        given = self.fields.get("tool_input")
        if isinstance(given, str):
            given = json_text.load(given.encode(errors="replace"), "The event's `tool_input`")
        if not isinstance(given, dict):
            raise _lacks("tool_input")
        return given

    @property
    def folder(self) -> Path:
        return folder_of(self.fields)


def read_event(data: bytes) -> Event:
    fields = json_text.load(data, "The event")
    if not isinstance(fields, dict):
        raise _lacks("hook_event_name")
    return Event(text_of(fields, "hook_event_name"), fields)


def text_of(fields: object, *names: str) -> str:
    """The first of these fields that is text."""
    for name in names:
        if isinstance(fields, dict) and isinstance(value := fields.get(name), str):
            return value
    raise _lacks(names[0])


def _lacks(name: str) -> InputError:
    return InputError(
        f"The event has no `{name}` that the guard can read.",
        "`guard hook` takes an event of Claude Code, Cursor or Codex: see docs/editors.md.",
    )
