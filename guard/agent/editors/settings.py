"""What each editor's settings need, for it to start the guard's server and to call its hook."""

import re
from collections.abc import Mapping
from dataclasses import field
from itertools import pairwise
from pathlib import Path
from typing import Any

from ...model.frozen import frozen
from ...model.request import MAX_REHEARSE_SECONDS
from .settings_file import SettingsFile

_SERVER = "guard"
_HOOK = {"type": "command", "command": "guard hook"}
# The server ends a rehearsal itself, so an editor must outwait the longest that `guard mcp` can be given.
_TOOL_SECONDS = MAX_REHEARSE_SECONDS + 60


@frozen(kw_only=True)
class Editor:
    """Where an editor keeps a project's servers and hooks, and the entry that each of its events gets."""

    servers_file: str
    servers_key: str = "mcpServers"
    # What the server's entry needs beside its command.
    beside_server: Mapping[str, object] = field(default_factory=dict)
    hooks_file: str
    hooks: Mapping[str, Mapping[str, object]]
    # The tools that can deploy a folder, by one of their names, each with the matcher for all of them.
    deployers: Mapping[str, str] = field(
        default_factory=lambda: {"Bash": "Bash", "mcp__basemodo__deploy": "mcp__.+__deploy"}
    )
    beside_hooks: Mapping[str, object] = field(default_factory=dict)
    next: str


EDITORS = {
    "claude": Editor(
        servers_file=".mcp.json",
        # It is in milliseconds, and overrides a shorter MCP_TOOL_TIMEOUT of the user's.
        beside_server={"timeout": 1000 * _TOOL_SECONDS},
        hooks_file=".claude/settings.json",
        hooks={
            "PreToolUse": {
                "matcher": "^(Write|Edit|MultiEdit|NotebookEdit|Bash|mcp__.+__(change|deploy))$",
                "hooks": [_HOOK],
            },
            "Stop": {"hooks": [_HOOK]},
            "SessionStart": {"hooks": [_HOOK]},
        },
        next="Restart Claude Code in this folder, and approve the project's server when it asks.",
    ),
    "cursor": Editor(
        servers_file=".cursor/mcp.json",
        hooks_file=".cursor/hooks.json",
        hooks={
            "preToolUse": {**_HOOK, "matcher": "^(Write|Delete|Shell|MCP:(.+:)?(change|deploy))$"},
            "stop": {**_HOOK, "loop_limit": 1},
            "sessionStart": _HOOK,
        },
        deployers={"Shell": "Shell", "MCP:deploy": "MCP:(.+:)?deploy"},
        beside_hooks={"version": 1},
        next="Open this folder in Cursor as a trusted workspace, and turn the server on if it is off.",
    ),
    "codex": Editor(
        servers_file=".codex/config.toml",
        servers_key="mcp_servers",
        # Codex waits a minute for a tool, which is too short once the server is given --rehearse.
        beside_server={"tool_timeout_sec": _TOOL_SECONDS},
        hooks_file=".codex/hooks.json",
        hooks={
            "PreToolUse": {"matcher": "^(apply_patch|Bash|mcp__.+__(change|deploy))$", "hooks": [_HOOK]},
            "Stop": {"hooks": [_HOOK]},
            "SessionStart": {"hooks": [_HOOK]},
        },
        next="Start Codex in this folder, trust the project, and then trust the hooks with /hooks.",
    ),
}


def install(editor: Editor, folder: Path) -> list[str]:
    """Adds what is missing, and says what became of each file. Neither is written unless both can be read."""
    servers, hooks = SettingsFile(folder, editor.servers_file), SettingsFile(folder, editor.hooks_file)
    added = {servers: _add_server(servers, editor), hooks: _add_hooks(hooks, editor)}
    for file, data in [(file, file.rendered()) for file in added if added[file]]:
        file.save(data)
    return [
        f"Added the {what} to {file.name}." if added[file] else f"{file.name} has the {what} already."
        for file, what in ((servers, f"server `{_SERVER}`"), (hooks, "hooks"))
    ]


def _add_server(file: SettingsFile, editor: Editor) -> bool:
    """An entry that is there may have been given flags or a full path, so it stays as it is."""
    servers = file.part(file.values, editor.servers_key, {})
    if _SERVER in servers or any(_runs(entry, "mcp") for entry in servers.values()):
        return False
    file.add_table(editor.servers_key, _SERVER, {"command": "guard", "args": ["mcp"], **editor.beside_server})
    return True


def _add_hooks(file: SettingsFile, editor: Editor) -> bool:
    for key, value in editor.beside_hooks.items():
        file.values.setdefault(key, value)
    hooks, added = file.part(file.values, "hooks", {}), False
    for event, entry in editor.hooks.items():
        entries = file.part(hooks, event, [])
        if not _runs(entries, "hook"):
            entries.append(entry)
            added = True
        elif "matcher" in entry:
            added |= _widen(entries, editor.deployers)
    return added


def _widen(entries: list[dict[str, Any]], tools: Mapping[str, str]) -> bool:
    """Has the guard's hook called for these tools too, with the path and the flags that it was given."""
    ours = [each for each in entries if _runs(each, "hook")]
    missing = [matcher for tool, matcher in tools.items() if not any(_takes(each, tool) for each in ours)]
    if not missing:
        return False
    first, matcher = ours[0], f"^({'|'.join(missing)})$"
    if len(first.get("hooks", ())) > 1:
        # The entry's other hooks must not be called for more tools than before.
        entries.append(
            {"matcher": matcher, "hooks": [each for each in first["hooks"] if _runs(each, "hook")]}
        )
    else:
        first["matcher"] += f"|{matcher}"
    return True


def _takes(entry: dict[str, Any], tool: str) -> bool:
    """An entry without a matcher takes every tool. One whose matcher cannot be read here is left alone."""
    try:
        return bool(re.search(entry.get("matcher") or "", tool))
    except (re.error, TypeError):
        return True


def _runs(entry: object, command: str) -> bool:
    """Whether an entry, or one inside it, runs this command of the guard's by any path and with any flags."""
    if isinstance(entry, list):
        return any(_runs(each, command) for each in entry)
    if not isinstance(entry, dict):
        return False
    words = re.findall(r"[\w.-]+", f"{entry.get('command')} {entry.get('args')}")
    return bool({("guard", command), ("guard.exe", command)} & {*pairwise(words)}) or _runs(
        entry.get("hooks"), command
    )
